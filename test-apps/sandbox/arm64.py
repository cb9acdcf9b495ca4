"""The arm64 CPU and Apple's calling convention for it."""

from __future__ import annotations

import itertools
import struct

import unicorn
from unicorn import arm64_const as arm

from .cpu import Cpu, NextArgument, Register, Stop
from .integers import bits

X: list[int] = [getattr(arm, f"UC_ARM64_REG_X{n}") for n in range(31)]
FP, LR, SP, PC = X[29], X[30], arm.UC_ARM64_REG_SP, arm.UC_ARM64_REG_PC
EXCEPTION_SVC, EXCEPTION_BRK = 2, 7


class Arm64(Cpu):
    name, subtype, page_size, commpage = "arm64", 0, 0x4000, 0xFFFFFC000
    pc, fp, arguments, results = PC, FP, X[:8], X[:2]
    breakpoint_code = struct.pack("<I", 0xD4200000)  # brk #0
    trap_code = struct.pack("<I", 0xD4001001)  # svc #0x80
    return_code = struct.pack("<I", 0xD65F03C0)

    def __init__(self) -> None:
        emulator = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
        emulator.ctl_set_cpu_model(arm.UC_CPU_ARM64_MAX)  # LSE atomics, RCpc loads
        super().__init__(emulator)
        self.set(arm.UC_ARM64_REG_CPACR_EL1, 3 << 20)  # enable FP and SIMD
        self.general_registers = [
            *(Register(f"x{n}", X[n], 8, n, f"arg{n + 1}" if n < 8 else "") for n in range(29)),
            Register("fp", FP, 8, 29, "fp"),
            Register("lr", LR, 8, 30, "ra"),
            Register("sp", SP, 8, 31, "sp"),
            Register("pc", PC, 8, 32, "pc"),
            Register("cpsr", arm.UC_ARM64_REG_NZCV, 4, 33, "flags"),
        ]
        self.vector_registers = [
            Register(f"v{n}", getattr(arm, f"UC_ARM64_REG_Q{n}"), 16, 64 + n) for n in range(32)
        ]

    def start_thread(self, stack_top: int, thread_data: int) -> None:
        self.set(SP, stack_top)
        self.set(LR, 0)
        self.set(arm.UC_ARM64_REG_TPIDRRO_EL0, thread_data)

    def return_address(self) -> int:
        return self.get(LR)

    def variadic_arguments(self, va_list: int) -> NextArgument:
        slots = itertools.count(va_list, 8)  # every variadic argument is on the stack

        def next_argument(layout: str) -> float:
            value: float = self.memory.load(next(slots), layout)[0]
            return value

        return next_argument

    def classify(self, exception: int) -> Stop:
        pc = self.get(PC)
        if exception == EXCEPTION_SVC:
            return Stop("trap", pc - 4)
        return Stop("breakpoint" if exception == EXCEPTION_BRK else "bad-instruction", pc)

    def begin_step(self) -> frozenset[int]:
        """Breakpoints, unlike Unicorn's instruction count, leave translated code cached."""
        pc = self.get(PC)
        word = int.from_bytes(self.memory.peek(pc, 4), "little")
        if word & 0x7C000000 == 0x14000000:  # b, bl
            targets = [pc + 4 * bits(word, 0, 26, signed=True)]
        elif word & 0xFF000000 == 0x54000000 or word & 0x7E000000 == 0x34000000:  # b.cond, cbz
            targets = [pc + 4, pc + 4 * bits(word, 5, 19, signed=True)]
        elif word & 0x7E000000 == 0x36000000:  # tbz
            targets = [pc + 4, pc + 4 * bits(word, 5, 14, signed=True)]
        elif word & 0xFE000000 == 0xD6000000:  # br, blr, ret; retab encodes 31 for lr
            targets = [self.get(X[min(bits(word, 5, 5), 30)])]
        else:
            targets = [pc + 4]
        return frozenset(targets)

    def end_step(self) -> None:
        pass

    def breakpoint_codes(self, stop: Stop) -> list[int]:
        return [1, stop.value]
