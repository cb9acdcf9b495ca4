"""Threads and their registers."""

from __future__ import annotations

import itertools

from ..machine import Machine, Thread
from .fields import pairs


class ThreadPackets:
    def __init__(self, machine: Machine) -> None:
        self.machine, self.cpu = machine, machine.cpu
        self.registers = self.cpu.general_registers + self.cpu.vector_registers
        self.general_numbers = range(len(self.cpu.general_registers))
        self.saved_registers: dict[int, list[int]] = {}
        self.save_ids = itertools.count(1)

    def with_id(self, tid: str) -> Thread:
        return {thread.tid: thread for thread in self.machine.threads}[int(tid, 16)]

    def select_thread(self, arguments: str) -> str:
        """Honour a ";thread:ID;" suffix and return what precedes it."""
        rest, _, tid = arguments.partition(";thread:")
        if tid:
            self.machine.switch_to(self.with_id(tid.rstrip(";")))
        return rest

    def on_H(self, arguments: str) -> str:
        if arguments[0] == "g" and int(arguments[1:], 16) > 0:
            self.machine.switch_to(self.with_id(arguments[1:]))
        return "OK"

    def on_qfThreadInfo(self, _: str) -> str:
        return "m" + self.ids()

    def on_qsThreadInfo(self, _: str) -> str:
        return "l"

    def in_order(self) -> list[Thread]:
        return sorted(self.machine.threads, key=lambda thread: thread.tid)

    def ids(self) -> str:
        return ",".join(f"{thread.tid:x}" for thread in self.in_order())

    def register_hex(self, number: int) -> str:
        register = self.registers[number]
        return self.cpu.get(register.id).to_bytes(register.size, "little").hex()

    def general_values(self) -> dict[int, str]:
        """The current thread's general registers, by number."""
        return {number: self.register_hex(number) for number in self.general_numbers}

    def on_qRegisterInfo(self, arguments: str) -> str:
        number = int(arguments, 16)
        if number >= len(self.registers):
            return "E45"
        register, general = self.registers[number], number in self.general_numbers
        return pairs(
            name=register.name,
            bitsize=8 * register.size,
            offset=sum(earlier.size for earlier in self.registers[:number]),
            encoding="uint" if general else "vector",
            format="hex" if general else "vector-uint8",
            set="General Purpose Registers" if general else "Floating Point Registers",
            ehframe=register.dwarf,
            dwarf=register.dwarf,
            generic=register.generic,
        )

    def on_p(self, arguments: str) -> str:
        return self.register_hex(int(self.select_thread(arguments), 16))

    def on_P(self, arguments: str) -> str:
        number, value = self.select_thread(arguments).split("=")
        self.cpu.set(
            self.registers[int(number, 16)].id, int.from_bytes(bytes.fromhex(value), "little")
        )
        return "OK"

    def on_QSaveRegisterState(self, arguments: str) -> str:
        self.select_thread(arguments)
        number = next(self.save_ids)
        self.saved_registers[number] = [self.cpu.get(register.id) for register in self.registers]
        return str(number)

    def on_QRestoreRegisterState(self, arguments: str) -> str:
        values = self.saved_registers.pop(int(self.select_thread(arguments).strip(":;")))
        for register, value in zip(self.registers, values):
            self.cpu.set(register.id, value)
        return "OK"
