"""Rewrite a linked image into forms that Apple's linker writes and ld64.lld does not."""

import struct
from collections import defaultdict

from sandbox import macho
from sandbox.fixups import Import, fixups

ARM64E, PLAIN_64, PLAIN_64_OFFSET, USERLAND, USERLAND24 = 1, 2, 6, 9, 12
PAGE, NO_CHAIN = 0x1000, 0xFFFF
LC_ENCRYPTION_INFO_64, LC_UUID = 0x2C, 0x1B


def uleb(value):
    more = uleb(value >> 7) if value >> 7 else b""
    return bytes([value & 0x7F | (0x80 if more else 0)]) + more


def command_at(data, wanted):
    return next(at for command, at in macho.load_commands(data) if command == wanted)


def replace_table(data, command, table, field=8):
    """Append `table`, and point the load command's offset and size at it."""
    struct.pack_into("<II", data, command_at(data, command) + field, len(data), len(table))
    data += table


def mark_encrypted(data):
    struct.pack_into("<6I", data, command_at(data, LC_UUID), LC_ENCRYPTION_INFO_64, 24, 0, 1, 1, 0)


def single_reexport_trie(symbol, ordinal):
    terminal = bytes([0x08, ordinal, 0])
    root = b"\0\1" + symbol.encode() + b"\0"
    return root + uleb(len(root) + 1) + bytes([len(terminal)]) + terminal + b"\0"


def fat(slices, wide=False):
    entries, contents = b"", b""
    for data in slices:
        cpu = struct.unpack_from("<II", data, 4)
        layout = ">IIQQI4x" if wide else ">5I"
        entries += struct.pack(layout, *cpu, PAGE + len(contents), len(data), 12)
        contents += data + bytes(-len(data) % PAGE)
    header = struct.pack(">II", 0xCAFEBABE + wide, len(slices)) + entries
    return header.ljust(PAGE, b"\0") + contents


def _encode(kind, target, step, signed, base):
    """`target` is an address, or a tuple of an import's index."""
    if kind in (PLAIN_64, PLAIN_64_OFFSET):
        if isinstance(target, tuple):
            return 1 << 63 | step // 4 << 51 | target[0]
        return step // 4 << 51 | target - base * (kind == PLAIN_64_OFFSET)
    common = step // 8 << 51 | (1 << 63 | 0x56AE1 << 32 if signed else 0)  # key and diversity
    if isinstance(target, tuple):
        return common | 1 << 62 | target[0]
    return common | target - base * (signed or kind != ARM64E)


def _thread_pointers(path, kind):
    """Return the bytes, the imports, and each segment's first fixup by page."""
    file = macho.MachO(str(path), ["arm64"])
    data, targets = bytearray(file.data), dict(fixups(file))
    imports = sorted({target for target in targets.values() if isinstance(target, Import)})
    starts = defaultdict(dict)
    addresses = sorted(targets)
    for number, (address, following) in enumerate(zip(addresses, [*addresses[1:], 0])):
        index, segment = next(
            (i, s) for i, s in enumerate(file.segments) if 0 <= address - s.vmaddr < s.vmsize
        )
        offset, target = address - segment.vmaddr, targets[address]
        starts[index].setdefault(offset // PAGE, offset % PAGE)
        step = following - address if following // PAGE == address // PAGE else 0
        target = (imports.index(target),) if isinstance(target, Import) else target
        raw = _encode(kind, target, step, number % 3 == 0, file.base)
        struct.pack_into("<Q", data, segment.fileoff + offset, raw)
    return file, data, imports, starts


def _import_table(imports, import_format):
    table, names = b"", b""
    for item in imports:
        if import_format == 3:
            table += struct.pack("<hHIq", item.ordinal, item.weak, len(names), item.addend)
        else:
            table += struct.pack("<I", item.ordinal & 0xFF | item.weak << 8 | len(names) << 9)
            table += struct.pack("<i", item.addend) * (import_format == 2)
        names += item.name.encode() + b"\0"
    return table, names


def rechain(path, kind, import_format):
    """For an image with chained fixups."""
    file, data, imports, starts = _thread_pointers(path, kind)
    offsets, segments = [], b""
    for index, segment in enumerate(file.segments):
        offsets.append(4 + 4 * len(file.segments) + len(segments) if index in starts else 0)
        if index in starts:
            pages = [starts[index].get(n, NO_CHAIN) for n in range(max(starts[index]) + 1)]
            fields = 22 + 2 * len(pages), PAGE, kind, segment.vmaddr - file.base, 0, len(pages)
            segments += struct.pack(f"<IHHQIH{len(pages)}H", *fields, *pages)
    image = struct.pack(f"<I{len(offsets)}I", len(offsets), *offsets) + segments
    table, names = _import_table(imports, import_format)
    ends = 28 + len(image), 28 + len(image) + len(table)
    header = struct.pack("<7I", 0, 28, *ends, len(imports), import_format, 0)
    replace_table(data, macho.LC_DYLD_CHAINED_FIXUPS, header + image + table + names)
    path.write_bytes(data)


def thread_binds(path):
    """For an image with opcodes: the form of the first arm64e binaries."""
    _, data, imports, starts = _thread_pointers(path, ARM64E)
    opcodes = b"\xd0" + uleb(len(imports))
    for item in imports:
        opcodes += bytes([0x10 | item.ordinal, 0x40 | item.weak]) + item.name.encode() + b"\0\x90"
    for index, pages in starts.items():
        for page, first in pages.items():
            opcodes += bytes([0x70 | index]) + uleb(page * PAGE + first) + b"\xd1"
    replace_table(data, macho.LC_DYLD_INFO_ONLY, b"")
    replace_table(data, macho.LC_DYLD_INFO_ONLY, opcodes + b"\0", field=16)
    path.write_bytes(data)
