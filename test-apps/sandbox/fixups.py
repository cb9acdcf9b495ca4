"""Decode a Mach-O file's rebases and binds, from opcodes or from chains."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import NamedTuple

from .integers import U64, bits
from .macho import LoadError, MachO, Reader

SELF, MAIN_EXECUTABLE, WEAK_LOOKUP = 0, -1, -3  # special library ordinals
POINTER = struct.Struct("<Q")

# The high four bits of an opcode. The low four are its immediate.
REBASE_SET_SEGMENT, REBASE_ADD, REBASE_ADD_SCALED = 2, 3, 4
REBASE_IMM_TIMES, REBASE_TIMES, REBASE_THEN_ADD, REBASE_TIMES_SKIPPING = 5, 6, 7, 8
BIND_SET_ORDINAL_IMM, BIND_SET_ORDINAL, BIND_SET_SPECIAL_ORDINAL, BIND_SET_SYMBOL = 1, 2, 3, 4
BIND_SET_ADDEND, BIND_SET_SEGMENT, BIND_ADD = 6, 7, 8
BIND_ONCE, BIND_THEN_ADD, BIND_THEN_ADD_SCALED, BIND_TIMES_SKIPPING, BIND_THREADED = range(9, 14)

# The formats of a chain's links.
PTR_ARM64E, PTR_64, PTR_64_OFFSET, PTR_ARM64E_USERLAND, PTR_ARM64E_USERLAND24 = 1, 2, 6, 9, 12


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
        if op == REBASE_SET_SEGMENT:
            segment, offset = file.segments[imm], reader.leb()
        elif op in (REBASE_ADD, REBASE_ADD_SCALED):
            offset += reader.leb() if op == REBASE_ADD else imm * 8
        elif op in (REBASE_IMM_TIMES, REBASE_TIMES, REBASE_THEN_ADD, REBASE_TIMES_SKIPPING):
            count = imm if op == REBASE_IMM_TIMES else 1 if op == REBASE_THEN_ADD else reader.leb()
            stride = 8 + (reader.leb() if op in (REBASE_THEN_ADD, REBASE_TIMES_SKIPPING) else 0)
            for at in range(offset, offset + count * stride, stride):
                yield segment.vmaddr + at, POINTER.unpack_from(file.data, segment.fileoff + at)[0]
            offset += count * stride


def binds(file: MachO, opcodes: bytes, ordinal: int = SELF) -> Iterator[tuple[int, Import]]:
    reader, addr, name, weak, addend = Reader(opcodes), 0, "", False, 0
    while reader.pos < len(opcodes):
        op, imm = divmod(reader.byte(), 16)
        if op in (BIND_SET_ORDINAL_IMM, BIND_SET_ORDINAL):
            ordinal = imm if op == BIND_SET_ORDINAL_IMM else reader.leb()
        elif op == BIND_SET_SPECIAL_ORDINAL:
            ordinal = imm - 16 if imm else SELF
        elif op == BIND_SET_SYMBOL:
            name, weak = reader.string(), bool(imm & 1)
        elif op == BIND_SET_ADDEND:
            addend = reader.leb(signed=True)
        elif op == BIND_SET_SEGMENT:
            addr = file.segments[imm].vmaddr + reader.leb()
        elif op == BIND_ADD:
            addr = (addr + reader.leb()) & U64
        elif op == BIND_THREADED:
            raise LoadError("threaded binds are not supported")
        elif op in (BIND_ONCE, BIND_THEN_ADD, BIND_THEN_ADD_SCALED, BIND_TIMES_SKIPPING):
            count = reader.leb() if op == BIND_TIMES_SKIPPING else 1
            skip = imm * 8 if op == BIND_THEN_ADD_SCALED else 0 if op == BIND_ONCE else reader.leb()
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
    if kind in (PTR_64, PTR_64_OFFSET):
        step = (raw >> 51 & 0xFFF) * 4
        if raw >> 63:
            return plus(imports[raw & 0xFFFFFF], raw >> 24 & 0xFF), step
        target = (raw & 0xFFFFFFFFF) + ((raw >> 36 & 0xFF) << 56)
        return target + base * (kind == PTR_64_OFFSET), step
    if kind in (PTR_ARM64E, PTR_ARM64E_USERLAND, PTR_ARM64E_USERLAND24):
        step, authenticated = bits(raw, 51, 11) * 8, raw >> 63
        if bits(raw, 62, 1):
            addend = 0 if authenticated else bits(raw, 32, 19, signed=True)
            index = bits(raw, 0, 24 if kind == PTR_ARM64E_USERLAND24 else 16)
            return plus(imports[index], addend), step
        if authenticated:
            return base + bits(raw, 0, 32), step
        return bits(raw, 0, 43) + (bits(raw, 43, 8) << 56) + base * (kind != PTR_ARM64E), step
    raise LoadError(f"chained pointer format {kind} is not supported")
