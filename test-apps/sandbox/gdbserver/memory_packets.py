"""Reading, writing and allocating memory, and breakpoints."""

from __future__ import annotations

from ..memory import EXECUTE, READ, WRITE, Memory
from .fields import hex_fields, pairs

PERMISSIONS = {"r": READ, "w": WRITE, "x": EXECUTE}


class MemoryPackets:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def on_x(self, arguments: str) -> str | bytes:
        addr, size = hex_fields(arguments)
        return (self.memory.peek(addr, size) or "E08") if size else "OK"

    def on_m(self, arguments: str) -> str:
        return self.memory.peek(*hex_fields(arguments)).hex() or "E08"

    def on_M(self, arguments: str) -> str:
        where, data = arguments.split(":", 1)
        self.memory.poke(hex_fields(where)[0], bytes.fromhex(data))
        return "OK"

    def on_X(self, arguments: str) -> str:
        where, data = arguments.split(":", 1)
        self.memory.poke(hex_fields(where)[0], data.encode("latin-1"))
        return "OK"

    def on__M(self, arguments: str) -> str:
        size, letters = arguments.split(",")
        return f"{self.memory.allocate(int(size, 16), sum(PERMISSIONS[c] for c in letters)):x}"

    def on__m(self, arguments: str) -> str:
        self.memory.unmap(int(arguments, 16))
        return "OK"

    def on_qMemoryRegionInfo(self, arguments: str) -> str:
        if not arguments:
            return "OK"
        addr = int(arguments[1:], 16)
        region = self.memory.region_at(addr)
        if not region:
            return pairs(start=f"{addr:x}", size=f"{self.memory.next_start(addr) - addr:x}")
        return pairs(
            start=f"{region.start:x}",
            size=f"{region.end - region.start:x}",
            permissions="".join(c for c, bit in PERMISSIONS.items() if region.prot & bit),
            type=region.kind,
        )

    def on_Z(self, arguments: str) -> str:
        kind, addr, _ = hex_fields(arguments)
        if kind > 1:
            return ""  # no watchpoints
        self.memory.add_breakpoint(addr)
        return "OK"

    def on_z(self, arguments: str) -> str:
        self.memory.remove_breakpoint(hex_fields(arguments)[1])
        return "OK"
