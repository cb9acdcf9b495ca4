"""A stopped process's memory, found by LLDB's symbols and objc4's published layout."""

import ast
import contextlib
import tempfile

MASK = 0x7FFFFFFFFFF8
UNMAPPED = 0x7654321000
ISA, SUPERCLASS, BITS = 0, 8, 32
RW_RO, RW_FIRST_SUBCLASS, RW_NEXT_SIBLING = 8, 16, 24
RO_NAME, RO_METHODS, RO_PROTOCOLS, RO_IVARS, RO_PROPERTIES = 24, 32, 40, 48, 64


class Memory:
    def __init__(self, lldb):
        self.lldb, self._undo = lldb, []

    def evaluate(self, expression):
        """In LLDB's Python, with `target` bound."""
        value = f"(lambda target: {expression})(lldb.debugger.GetSelectedTarget())"
        with tempfile.NamedTemporaryFile("r") as file:
            self.lldb.output(
                f"script import pathlib; pathlib.Path({file.name!r}).write_text(repr({value}))"
            )
            return ast.literal_eval(file.read())

    def symbol(self, name, kind="eSymbolTypeAny"):
        found = f"target.FindSymbols({name!r}, lldb.{kind})[0].symbol"
        return self.evaluate(f"{found}.addr.GetLoadAddress(target)")

    def section(self, image, name):
        sections = f"(s for segment in target.module[{image!r}].sections for s in segment)"
        return self.evaluate(
            f"next(s for s in {sections} if s.name == {name!r}).GetLoadAddress(target)"
        )

    def word(self, address):
        return int(self.lldb.output(f"memory read -fx -s8 -c1 {address:#x}").split()[1], 16)

    def pointer(self, address):
        return self.word(address) & MASK

    def cls(self, name):
        return self.symbol(name, "eSymbolTypeObjCClass")

    def data(self, cls):
        return self.pointer(cls + BITS)

    def ext(self, cls):
        assert self.word(self.data(cls) + RW_RO) & 1
        return self.pointer(self.data(cls) + RW_RO)

    def ro(self, cls):
        data = self.data(cls)
        if not self.word(data) >> 31 & 1:
            return data
        return self.pointer(self.ext(cls) if self.word(data + RW_RO) & 1 else data + RW_RO)

    def write(self, address, value, size=8):
        self.write_bytes(address, value.to_bytes(size, "little"))

    def write_bytes(self, address, data):
        old = f"target.process.ReadMemory({address}, {len(data)}, lldb.SBError())"
        self._undo.append((address, self.evaluate(old)))
        self._put(address, data)

    def _put(self, address, data):
        self.lldb.output(f"memory write {address:#x} {data.hex(' ')}")

    @contextlib.contextmanager
    def restored(self):
        try:
            yield self
        finally:
            while self._undo:
                self._put(*self._undo.pop())
