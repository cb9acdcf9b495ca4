"""The guest's address space. The host owns the bytes, so reading them costs no emulator call."""

from __future__ import annotations

import bisect
import ctypes
import mmap
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import unicorn

from .integers import PAGE, U64, align

READ, WRITE, EXECUTE = 1, 2, 4
ANONYMOUS_BASE = 0x160000000
ARENA_SIZE = 0x40000


class Fault(Exception):
    def __init__(self, address: int) -> None:
        super().__init__(f"nothing is mapped at {address:#x}")
        self.address = address


class Region(NamedTuple):
    start: int
    end: int
    prot: int
    kind: str
    data: memoryview


class Memory:
    def __init__(self, emulator: unicorn.Uc, breakpoint_code: bytes) -> None:
        self.emulator, self.breakpoint_code = emulator, breakpoint_code
        self.regions: dict[int, Region] = {}
        self.starts: list[int] = []  # sorted
        self.next_anonymous = ANONYMOUS_BASE
        self.breakpoints: dict[int, bytes] = {}  # the bytes that each one replaced
        self.pools: dict[int, memoryview] = {}  # by start
        self.pooled: set[int] = set()
        self.arena = self.arena_end = 0
        self.strings: dict[str, int] = {}

    # Regions

    def back(self, start: int, size: int, prot: int) -> memoryview:
        data = memoryview(mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE))
        pointer = ctypes.addressof(ctypes.c_char.from_buffer(data))
        self.emulator.mem_map_ptr(start, size, prot, pointer)
        return data

    def reserve_pool(self, start: int, size: int) -> None:
        """Let the regions in this range share one of the emulator's, of which there are few.

        A debugger still sees holes and protections there, but the guest does not."""
        self.pools[start] = self.back(start, size, READ | WRITE | EXECUTE)

    def map(self, start: int, size: int, prot: int, kind: str = "") -> int:
        for pool_start, pool in self.pools.items():
            if 0 <= (offset := start - pool_start) <= len(pool) - size:
                data = pool[offset : offset + size]
                self.pooled.add(start)
                break
        else:
            data = self.back(start, size, prot)
        self.regions[start] = Region(start, start + size, prot, kind, data)
        bisect.insort(self.starts, start)
        return start

    def allocate(self, size: int, prot: int = READ | WRITE, kind: str = "") -> int:
        start, size = self.next_anonymous, align(max(size, 1))
        self.next_anonymous += size + PAGE  # leave a guard page
        return self.map(start, size, prot, kind)

    def unmap(self, start: int) -> None:
        region = self.regions.pop(start)
        self.starts.remove(start)
        for site in [site for site in self.breakpoints if start <= site < region.end]:
            del self.breakpoints[site]
        if start in self.pooled:
            self.pooled.remove(start)
        else:
            self.emulator.mem_unmap(start, region.end - start)

    def remap(self, start: int, source: int, size: int) -> None:
        """Replace part of a region with a copy of other memory, and give it that protection."""
        old, original = self.region_at(start), self.region_at(source)
        if not old or not original:
            raise Fault(source if old else start)
        data, end = self.peek(source, size), start + size
        self.unmap(old.start)
        for low, high in (old.start, start), (end, old.end):
            if low < high:
                self.map(low, high - low, old.prot, old.kind)
                self.write(low, bytes(old.data[low - old.start : high - old.start]))
        self.write(self.map(start, size, original.prot), data)

    def region_at(self, addr: int) -> Region | None:
        index = bisect.bisect_right(self.starts, addr)
        region = self.regions[self.starts[index - 1]] if index else None
        return region if region and addr < region.end else None

    def next_start(self, addr: int) -> int:
        index = bisect.bisect_right(self.starts, addr)
        return self.starts[index] if index < len(self.starts) else U64

    def pieces(self, addr: int, size: int) -> Iterator[memoryview]:
        """The range's bytes, region by region, as far as the first hole."""
        end = addr + size
        while addr < end and (region := self.region_at(addr)):
            yield region.data[addr - region.start : end - region.start]
            addr = region.end

    # The stand-ins' access, which ignores protections

    def read(self, addr: int, size: int) -> bytes:
        data = b"".join(self.pieces(addr, size))
        if len(data) < size:
            raise Fault(addr + len(data))
        return data

    def write(self, addr: int, data: bytes) -> None:
        done = 0
        for piece in self.pieces(addr, len(data)):
            piece[:] = data[done : done + len(piece)]
            done += len(piece)
        if done < len(data):
            raise Fault(addr + done)

    def load(self, addr: int, layout: str = "<Q") -> tuple[Any, ...]:
        return struct.unpack(layout, self.read(addr, struct.calcsize(layout)))

    def word(self, addr: int) -> int:
        return int.from_bytes(self.read(addr, 8), "little")

    def store(self, addr: int, *words: int) -> None:
        self.write(addr, struct.pack(f"<{len(words)}Q", *(word & U64 for word in words)))

    def bytes_at(self, addr: int) -> bytes:
        text = b""
        while b"\0" not in text:
            text += self.read(addr + len(text), 128 - (addr + len(text)) % 128)
        return text[: text.index(0)]

    def string_at(self, addr: int) -> str:
        return self.bytes_at(addr).decode(errors="surrogateescape")

    # Data that the stand-ins hand to the guest for good. It stays off the malloc heap.

    def keep(self, data: bytes) -> int:
        size = align(len(data) or 1, 16)
        if self.arena + size > self.arena_end:
            self.arena = self.allocate(max(size, ARENA_SIZE))
            self.arena_end = self.arena + max(size, ARENA_SIZE)
        self.arena += size
        self.write(self.arena - size, data)
        return self.arena - size

    def keep_words(self, *words: int) -> int:
        return self.keep(struct.pack(f"<{len(words)}Q", *words))

    def c_string(self, text: str) -> int:
        if text not in self.strings:
            self.strings[text] = self.keep(text.encode(errors="surrogateescape") + b"\0")
        return self.strings[text]

    # A debugger's access

    def peek(self, addr: int, size: int) -> bytes:
        """May be short, and does not show breakpoints."""
        data = b"".join(self.pieces(addr, size))
        first, end = addr - len(self.breakpoint_code), addr + len(data)
        sites = [site for site in self.breakpoints if first < site < end]
        if not sites:
            return data
        patched = bytearray(data)
        for site in sites:
            for at, byte in enumerate(self.breakpoints[site], site):
                if addr <= at < end:
                    patched[at - addr] = byte
        return bytes(patched)

    def poke(self, addr: int, data: bytes) -> None:
        """Also drops stale translated code."""
        self.write(addr, data)
        region = self.region_at(addr)
        if data and region and region.prot & EXECUTE:
            self.emulator.ctl_remove_cache(addr, addr + len(data))

    def add_breakpoint(self, addr: int) -> None:
        if addr not in self.breakpoints:
            self.breakpoints[addr] = self.read(addr, len(self.breakpoint_code))
            self.poke(addr, self.breakpoint_code)

    def remove_breakpoint(self, addr: int) -> None:
        if addr in self.breakpoints:
            self.poke(addr, self.breakpoints.pop(addr))
