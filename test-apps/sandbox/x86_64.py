"""The x86_64 CPU and the System V calling convention."""

from __future__ import annotations

import unicorn
from unicorn import x86_const as x86

from .cpu import Cpu, NextArgument, Register, Stop


def register_id(name: str) -> int:
    return int(getattr(x86, f"UC_X86_REG_{name.upper()}"))


RIP, RSP, RBP, FLAGS = map(register_id, ("rip", "rsp", "rbp", "eflags"))
ARGUMENTS = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"]
DWARF_ORDER = ["rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp"]
DWARF_ORDER += [*(f"r{n}" for n in range(8, 16)), "rip"]
TRAP_FLAG = 0x100
VECTOR_DEBUG, VECTOR_BREAKPOINT, VECTOR_HOST = 1, 3, 0x80
EXC_I386_SGL, EXC_I386_BPT = 1, 2
GENERAL_SAVE_END, VECTOR_SAVE_END = 48, 176  # in a va_list's register save area


class X86_64(Cpu):
    name, subtype, page_size, commpage = "x86_64", 3, 0x1000, 0x7FFFFFE00000
    pc, fp = RIP, RBP
    breakpoint_code, trap_code, return_code = b"\xcc", bytes([0xCD, VECTOR_HOST]), b"\xc3"

    def __init__(self) -> None:
        super().__init__(unicorn.Uc(unicorn.UC_ARCH_X86, unicorn.UC_MODE_64))
        self.arguments = [register_id(name) for name in ARGUMENTS]
        self.results = [register_id("rax"), register_id("rdx")]
        roles = {"rip": "pc", "rsp": "sp", "rbp": "fp"}
        roles.update((name, f"arg{n}") for n, name in enumerate(ARGUMENTS, 1))
        self.general_registers = [
            *(
                Register(name, register_id(name), 8, number, roles.get(name, ""))
                for number, name in enumerate(DWARF_ORDER)
            ),
            Register("rflags", FLAGS, 8, generic="flags"),
            # No segment registers: restoring gs after an expression would clear its base.
        ]
        self.vector_registers = [
            Register(f"xmm{n}", register_id(f"xmm{n}"), 16, 17 + n) for n in range(16)
        ]

    def start_thread(self, stack_top: int, thread_data: int) -> None:
        self.set(RSP, stack_top - 8)
        self.set(FLAGS, 0x202)
        self.set(register_id("gs_base"), thread_data)

    def return_address(self) -> int:
        return int(self.memory.load(self.get(RSP))[0])

    def variadic_arguments(self, va_list: int) -> NextArgument:
        general, vector, stack, saved = self.memory.load(va_list, "<IIQQ")

        def next_argument(layout: str) -> float:
            nonlocal general, vector, stack
            if layout == "<d" and vector < VECTOR_SAVE_END:
                addr, vector = saved + vector, vector + 16
            elif layout != "<d" and general < GENERAL_SAVE_END:
                addr, general = saved + general, general + 8
            else:
                addr, stack = stack, stack + 8
            value: float = self.memory.load(addr, layout)[0]
            return value

        return next_argument

    def classify(self, exception: int) -> Stop:
        pc = self.get(RIP)
        if exception == VECTOR_HOST:
            return Stop("trap", pc - len(self.trap_code))
        if exception == VECTOR_BREAKPOINT:
            if pc - 1 in self.memory.breakpoints:  # debugserver backs up over its own int3 only
                self.set(RIP, pc - 1)
            return Stop("breakpoint", pc - 1)
        return Stop("step") if exception == VECTOR_DEBUG else Stop("bad-instruction", pc)

    def begin_step(self) -> frozenset[int]:
        pc = self.get(RIP)
        if self.memory.peek(pc, len(self.trap_code)) == self.trap_code:  # it pre-empts the flag
            return frozenset([pc + len(self.trap_code)])
        self.set(FLAGS, self.get(FLAGS) | TRAP_FLAG)
        return frozenset()

    def end_step(self) -> None:
        self.set(FLAGS, self.get(FLAGS) & ~TRAP_FLAG)

    def breakpoint_codes(self, stop: Stop) -> list[int]:
        return [EXC_I386_SGL if stop.reason == "step" else EXC_I386_BPT, 0]
