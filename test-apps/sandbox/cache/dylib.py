"""An image as the cache holds it: segments moved, with load commands and symbols to match."""

from __future__ import annotations

import bisect
import copy
import struct
from collections.abc import Iterator

from .. import macho
from ..fixups import Import, fixups
from ..image import Image
from ..macho import FLAGS_OFFSET, SYMBOL, Export, MachO, Segment
from . import arm64_code
from .layout import BASE, LINKEDIT, SLIDE

MH_DYLIB_IN_CACHE = 0x80000000
LC_DYSYMTAB, LC_CODE_SIGNATURE, LC_SEGMENT_SPLIT_INFO = 0xB, 0x1D, 0x1E
LC_FUNCTION_STARTS, LC_DATA_IN_CODE = 0x26, 0x29
# The fields of each command that are offsets into __LINKEDIT.
LINKEDIT_FIELDS = {
    macho.LC_SYMTAB: (8, 16),
    LC_DYSYMTAB: (56,),
    LC_FUNCTION_STARTS: (8,),
    LC_DATA_IN_CODE: (8,),
}
# These describe the image as it was linked. A debugger finds the exports in the symbol table too.
EMPTIED_COMMANDS = {
    *(macho.LC_DYLD_INFO, macho.LC_DYLD_INFO_ONLY, macho.LC_DYLD_CHAINED_FIXUPS),
    *(macho.LC_DYLD_EXPORTS_TRIE, LC_CODE_SIGNATURE, LC_SEGMENT_SPLIT_INFO),
}
N_STAB, INDIRECT_SYMBOL_SPECIAL = 0xE0, 0xC0000000


def add_to_field(data: bytearray, pos: int, amount: int) -> None:
    """Zero, which means "none", stays."""
    (value,) = struct.unpack_from("<I", data, pos)
    struct.pack_into("<I", data, pos, value and value + amount)


class CachedImage(Image):
    def __init__(self, linked: MachO, addresses: dict[str, int], linkedit: range) -> None:
        self.linked, self.addresses, self.linkedit = linked, addresses, linkedit
        self.linked_starts = [segment.vmaddr for segment in linked.segments]
        file = copy.copy(linked)
        file.base, file.flags = addresses["__TEXT"], linked.flags | MH_DYLIB_IN_CACHE
        file.segments = [self.placed(segment) for segment in linked.segments]
        file.sections = [s._replace(addr=self.move(s.addr)) for s in linked.sections]
        file.data = self.relinked()
        super().__init__(linked.install_name, file, file.base + SLIDE, None)
        for name, symbol in linked.exports():
            if isinstance(symbol, Export) and not symbol.absolute:
                self.exports[name] = self.move(symbol.value) + SLIDE
        self.end = self.spans()[0].stop
        self.in_cache = self.permanent = self.objc_optimized = True

    def move(self, addr: int) -> int:
        """From an address as linked to the unslid one in the cache."""
        segment = self.linked.segments[max(bisect.bisect_right(self.linked_starts, addr) - 1, 0)]
        # ld64.lld gives the bounds of an absent section as -1, which code takes from __TEXT.
        if addr > segment.vmaddr + segment.vmsize:
            segment = self.linked.segments[0]
        return addr - segment.vmaddr + self.addresses[segment.name]

    def text_relative(self, field: int, offset: int) -> int:
        """What an offset that the linker left at this address in __TEXT now leads to."""
        return self.move(field - self.address + self.linked.base + offset) + SLIDE

    def placed(self, segment: Segment) -> Segment:
        start = self.addresses[segment.name]
        if segment.name == LINKEDIT:
            start, size = self.linkedit.start, len(self.linkedit)
            segment = segment._replace(vmsize=size, filesize=size)
        return segment._replace(vmaddr=start, fileoff=start - BASE)

    def spans(self) -> list[range]:
        own = (s for s in self.segments if s.name != LINKEDIT)
        return [range(s.vmaddr + SLIDE, s.vmaddr + s.vmsize + SLIDE) for s in own]

    def fixups(self) -> Iterator[tuple[int, Import | int]]:
        for addr, target in fixups(self.linked):
            yield self.move(addr), self.move(target) if isinstance(target, int) else target

    def contents(self, local_symbols: bool) -> Iterator[tuple[int, bytes]]:
        """Yield the address and the bytes of each segment, before any fixup."""
        data = bytearray(self.file.data)
        if not local_symbols:
            self.drop_local_symbols(data)
        self.rewrite_commands(data)
        for s in self.linked.segments:
            yield self.addresses[s.name] + SLIDE, bytes(data[s.fileoff : s.fileoff + s.filesize])

    def relinked(self) -> bytes:
        data = bytearray(self.linked.data)
        if self.linked.arch == "arm64":
            arm64_code.retarget(self.linked, data, self.move)
        table, count, _ = self.linked.symtab
        for pos in range(table, table + count * SYMBOL.size, SYMBOL.size):
            name, kind, section, description, value = SYMBOL.unpack_from(data, pos)
            if section and (value or not kind & N_STAB):
                SYMBOL.pack_into(data, pos, name, kind, section, description, self.move(value))
        return bytes(data)

    def drop_local_symbols(self, data: bytearray) -> None:
        """They come first in the table, so it can simply start later."""
        positions = dict(macho.load_commands(data))
        symtab, dysymtab = positions[macho.LC_SYMTAB], positions[LC_DYSYMTAB]
        (dropped,) = struct.unpack_from("<I", data, dysymtab + 12)
        add_to_field(data, symtab + 8, dropped * SYMBOL.size)
        for pos in symtab + 12, dysymtab + 12, dysymtab + 16, dysymtab + 24:
            add_to_field(data, pos, -dropped)
        table, count = struct.unpack_from("<II", data, dysymtab + 56)
        for pos in range(table, table + 4 * count, 4):
            (index,) = struct.unpack_from("<I", data, pos)
            if not index & INDIRECT_SYMBOL_SPECIAL:
                index = index - dropped if index >= dropped else INDIRECT_SYMBOL_SPECIAL
                struct.pack_into("<I", data, pos, index)

    def rewrite_commands(self, data: bytearray) -> None:
        struct.pack_into("<I", data, FLAGS_OFFSET, self.file.flags)
        segments, sections = iter(self.file.segments), iter(self.file.sections)
        linked_offset = next(s.fileoff for s in self.linked.segments if s.name == LINKEDIT)
        for command, pos in macho.load_commands(data):
            (size,) = struct.unpack_from("<I", data, pos + 4)
            if command == macho.LC_SEGMENT_64:
                struct.pack_into("<4Q", data, pos + 24, *next(segments)[1:5])
                for at in range(pos + 72, pos + size, 80):
                    addr, (offset,) = next(sections).addr, struct.unpack_from("<I", data, at + 48)
                    struct.pack_into("<Q", data, at + 32, addr)
                    struct.pack_into("<I", data, at + 48, offset and addr - BASE)
            elif command in EMPTIED_COMMANDS:
                data[pos + 8 : pos + size] = bytes(size - 8)
            for field in LINKEDIT_FIELDS.get(command, ()):
                add_to_field(data, pos + field, self.addresses[LINKEDIT] - BASE - linked_offset)
