"""Keep linked arm64 code pointing at its data when the image's segments move apart."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator

from ..integers import bits
from ..macho import MachO

CODE_SECTIONS = ("__text", "__stubs", "__stub_helper", "__objc_stubs")
ADR_MASK, ADR, ADRP = 0x9F000000, 0x10000000, 0x90000000
LITERAL_LOAD_MASK, LITERAL_LOAD = 0x3B000000, 0x18000000
ADR_IMMEDIATE = 0x60FFFFE0
PAGE_SHIFT = 12


def instructions(file: MachO) -> Iterator[tuple[int, int]]:
    """Yield (address, instruction)."""
    for section in file.sections:
        if section.segment == "__TEXT" and section.name in CODE_SECTIONS:
            words = file.unpack(f"<{section.size // 4}I", section.addr - file.base)
            yield from zip(range(section.addr, section.addr + section.size, 4), words)


def adr_immediate(word: int) -> int:
    return bits(word, 5, 19, signed=True) << 2 | bits(word, 29, 2)


def in_data(file: MachO, addr: int) -> bool:
    return any(0 <= addr - s.vmaddr < s.vmsize for s in file.segments if s.name != "__TEXT")


def can_split(file: MachO) -> bool:
    """Not if the linker has shortened a reference to data to one that reaches only a megabyte."""
    return file.arch == "arm64" and not any(
        (word & ADR_MASK == ADR and in_data(file, addr + adr_immediate(word)))
        or (
            word & LITERAL_LOAD_MASK == LITERAL_LOAD
            and in_data(file, addr + 4 * bits(word, 5, 19, signed=True))
        )
        for addr, word in instructions(file)
    )


def retarget(file: MachO, data: bytearray, move: Callable[[int], int]) -> None:
    """Segments move by whole pages, so only the page of a reference changes."""
    for addr, word in instructions(file):
        if word & ADR_MASK == ADRP:
            target = (addr >> PAGE_SHIFT) + adr_immediate(word) << PAGE_SHIFT
            if in_data(file, target):
                pages = (move(target) >> PAGE_SHIFT) - (move(addr) >> PAGE_SHIFT)
                patched = word & ~ADR_IMMEDIATE | bits(pages, 0, 2) << 29 | bits(pages, 2, 19) << 5
                struct.pack_into("<I", data, addr - file.base, patched)
