"""What the sandbox needs from an architecture."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple

import unicorn

from .memory import Memory


class Register(NamedTuple):
    name: str
    id: int  # Unicorn's
    size: int
    dwarf: int | None = None
    generic: str = ""  # its role, as gdb-remote names it


class Stop(NamedTuple):
    """A debugger sees breakpoint, step, interrupt, bad-access, bad-instruction, abort and exit.

    The machine itself consumes trap, resume, yield and thread-exit."""

    reason: str
    value: int = 0


# Takes the struct format of a variadic call's next argument, and returns that argument.
NextArgument = Callable[[str], float]


class Cpu(ABC):
    name: str
    subtype: int
    page_size: int
    commpage: int
    general_registers: list[Register]
    vector_registers: list[Register]
    pc: int
    fp: int
    arguments: list[int]
    results: list[int]
    breakpoint_code: bytes
    trap_code: bytes  # enters the host; guest/stubs.inc has the same instruction
    return_code: bytes

    def __init__(self, emulator: unicorn.Uc) -> None:
        self.emulator = emulator
        self.get: Callable[[int], int] = emulator.reg_read
        self.set: Callable[[int, int], None] = emulator.reg_write
        self.memory = Memory(emulator, self.breakpoint_code)

    def frame_records(self, limit: int) -> Iterator[tuple[int, bytes]]:
        """Yield the address and the bytes of each (caller's frame, return address) pair."""
        addr = self.get(self.fp)
        for _ in range(limit):
            if len(record := self.memory.peek(addr, 16)) < 16:
                return
            yield addr, record
            addr = int.from_bytes(record[:8], "little")

    @abstractmethod
    def start_thread(self, stack_top: int, thread_data: int) -> None:
        """Set up the stack as if after a call from address 0, and the thread-local base."""

    @abstractmethod
    def return_address(self) -> int:
        """Valid at a function's first instruction."""

    @abstractmethod
    def variadic_arguments(self, va_list: int) -> NextArgument: ...

    @abstractmethod
    def classify(self, exception: int) -> Stop:
        """Interpret an emulator exception, leaving the pc where a debugger expects it."""

    @abstractmethod
    def begin_step(self) -> frozenset[int]:
        """Prepare to run one instruction. Return where breakpoints are needed to end it."""

    @abstractmethod
    def end_step(self) -> None: ...

    @abstractmethod
    def breakpoint_codes(self, stop: Stop) -> list[int]:
        """The data of the EXC_BREAKPOINT that Darwin raises for a breakpoint or a step."""
