"""Decode a Mach-O file's rebases and binds, from opcodes or from chains."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import NamedTuple

from .integers import U64, bits
from .macho import LoadError, MachO, Reader

SELF, MAIN_EXECUTABLE, FLAT_LOOKUP, WEAK_LOOKUP = 0, -1, -2, -3  # special library ordinals
POINTER = struct.Struct("<Q")


class Import(NamedTuple):
    name: str
    ordinal: int
    weak: bool
    addend: int


def fixups(file: MachO) -> Iterator[tuple[int, Import | int]]:
    """Yield (address, target). Addresses, and targets that are not imports, are unslid."""
    yield from rebases(file)
    yield from binds(file, file.bind)
    yield from binds(file, file.lazy_bind)
    yield from binds(file, file.weak_bind, WEAK_LOOKUP)
    if file.chains:
        yield from chained_fixups(file)


def rebases(file: MachO) -> Iterator[tuple[int, int]]:
    reader, segment, offset = Reader(file.rebase), file.segments[0], 0
    while reader.pos < len(file.rebase):
        op, imm = divmod(reader.byte(), 16)
        if op == 2:
            segment, offset = file.segments[imm], reader.leb()
        elif op in (3, 4):
            offset += reader.leb() if op == 3 else imm * 8
        elif op >= 5:
            count = imm if op == 5 else 1 if op == 7 else reader.leb()
            stride = 8 + (reader.leb() if op >= 7 else 0)
            for at in range(offset, offset + count * stride, stride):
                yield segment.vmaddr + at, POINTER.unpack_from(file.data, segment.fileoff + at)[0]
            offset += count * stride


def binds(file: MachO, opcodes: bytes, ordinal: int = SELF) -> Iterator[tuple[int, Import]]:
    reader, addr, name, weak, addend = Reader(opcodes), 0, "", False, 0
    while reader.pos < len(opcodes):
        op, imm = divmod(reader.byte(), 16)
        if op in (1, 2):
            ordinal = imm if op == 1 else reader.leb()
        elif op == 3:
            ordinal = imm - 16 if imm else SELF
        elif op == 4:
            name, weak = reader.string(), bool(imm & 1)
        elif op == 6:
            addend = reader.leb(signed=True)
        elif op == 7:
            addr = file.segments[imm].vmaddr + reader.leb()
        elif op == 8:
            addr = (addr + reader.leb()) & U64
        elif op == 13:
            raise LoadError("threaded binds are not supported")
        elif op >= 9:
            count = reader.leb() if op == 12 else 1
            skip = reader.leb() if op in (10, 12) else imm * 8 if op == 11 else 0
            wanted = Import(name, ordinal, weak, addend)
            for _ in range(count):
                yield addr, wanted
                addr = (addr + 8 + skip) & U64


def chained_imports(chains: bytes) -> Iterator[Import]:
    table, names, count, kind = struct.unpack_from("<4I", chains, 8)
    layout = struct.Struct({1: "<I", 2: "<Ii", 3: "<Qq"}[kind])
    width, name_shift = (16, 32) if kind == 3 else (8, 9)
    for word, *addend in layout.iter_unpack(chains[table : table + count * layout.size]):
        ordinal = bits(word, 0, width)
        if ordinal > (1 << width) - 16:  # only the special ordinals are negative
            ordinal -= 1 << width
        name = Reader(chains, names + (word >> name_shift)).string()
        yield Import(name, ordinal, bool(bits(word, width, 1)), sum(addend))


def chained_fixups(file: MachO) -> Iterator[tuple[int, Import | int]]:
    chains, imports = file.chains, list(chained_imports(file.chains))
    (starts,) = struct.unpack_from("<I", chains, 4)
    (count,) = struct.unpack_from("<I", chains, starts)
    for segment, info in zip(file.segments, struct.unpack_from(f"<{count}I", chains, starts + 4)):
        if not info:
            continue
        page_size, kind, pages = struct.unpack_from("<4xHH12xH", chains, starts + info)
        for page, first in enumerate(struct.unpack_from(f"<{pages}H", chains, starts + info + 22)):
            offset, step = page * page_size + first, int(first != 0xFFFF)
            while step:
                (raw,) = POINTER.unpack_from(file.data, segment.fileoff + offset)
                target, step = decode_link(kind, raw, file.base, imports)
                yield segment.vmaddr + offset, target
                offset += step


def plus(wanted: Import, addend: int) -> Import:
    return wanted._replace(addend=wanted.addend + addend) if addend else wanted


def decode_link(kind: int, raw: int, base: int, imports: list[Import]) -> tuple[Import | int, int]:
    """Return (target, bytes to the next link). arm64e pointers are left unsigned."""
    if kind in (2, 6):
        step = (raw >> 51 & 0xFFF) * 4
        if raw >> 63:
            return plus(imports[raw & 0xFFFFFF], raw >> 24 & 0xFF), step
        return (raw & 0xFFFFFFFFF) + ((raw >> 36 & 0xFF) << 56) + base * (kind == 6), step
    if kind in (1, 9, 12):
        step, authenticated = bits(raw, 51, 11) * 8, raw >> 63
        if bits(raw, 62, 1):
            addend = 0 if authenticated else bits(raw, 32, 19, signed=True)
            return plus(imports[bits(raw, 0, 24 if kind == 12 else 16)], addend), step
        if authenticated:
            return base + bits(raw, 0, 32), step
        return bits(raw, 0, 43) + (bits(raw, 43, 8) << 56) + base * (kind != 1), step
    raise LoadError(f"chained pointer format {kind} is not supported")
