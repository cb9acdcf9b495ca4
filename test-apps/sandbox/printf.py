"""C's formatted output, on guest arguments."""

from __future__ import annotations

import re

from .cpu import Cpu
from .integers import bits

CONVERSION = re.compile(rb"%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|l|z|t|j|q)?(.)", re.S)


def formatted(cpu: Cpu, template: int, va_list: int) -> bytes:
    argument = cpu.variadic_arguments(va_list)

    def number(text: bytes) -> bytes:
        return b"%d" % argument("<i") if text == b"*" else text

    def convert(match: re.Match[bytes]) -> bytes:
        flags, width, precision, length, kind = match.groups()
        if kind == b"%":
            return b"%"
        spec: bytes = b"%" + flags + number(width)
        if precision is not None:
            spec += b"." + number(precision)
        value: bytes | float
        if kind in b"eEfgG":
            value = argument("<d")
        elif kind in b"diuxXoc":
            size = 8 if kind == b"c" else {None: 32, b"h": 16, b"hh": 8}.get(length, 64)
            value = bits(int(argument("<Q")), 0, size, signed=kind in b"di")
        elif kind == b"s":
            pointer = int(argument("<Q"))
            value = cpu.memory.bytes_at(pointer) if pointer else b"(null)"
        else:
            kind, value = b"s", b"0x%x" % int(argument("<Q"))
        return bytes((spec + kind) % value)

    return CONVERSION.sub(convert, cpu.memory.bytes_at(template))
