"""A part of the cache that belongs to no image."""

from __future__ import annotations

from ..integers import align
from ..macho import LoadError
from ..memory import Memory

AREA_LIMIT = 0x2000000


class Area:
    """Filled first and mapped afterwards, since its size is not known until then."""

    def __init__(self, start: int, prot: int) -> None:
        self.start, self.prot, self.data = start, prot, bytearray()

    def next_address(self, alignment: int = 8) -> int:
        return self.start + align(len(self.data), alignment)

    def add(self, data: bytes, alignment: int = 8) -> int:
        addr = self.next_address(alignment)
        self.data += bytes(addr - self.start - len(self.data)) + data
        return addr

    def map(self, memory: Memory) -> int:
        """Return where it ends."""
        if len(self.data) > AREA_LIMIT:
            raise LoadError("the system has too much Objective-C metadata for the shared cache")
        size = align(len(self.data))
        memory.write(memory.map(self.start, size, self.prot), bytes(self.data))
        return self.start + size
