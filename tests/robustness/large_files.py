"""Write Mach-O files with more classes than a compiler could build in the time of a test."""

import struct
from array import array

from files.rewriting import uleb

BASE, PAGE = 0x100000000, 0x4000
RO_META, RO_ROOT = 1, 2
EXECUTABLE, DYLIB = 2, 6
LC_LOAD_DYLIB, LC_ID_DYLIB, LC_SEGMENT_64, LC_DYLD_INFO_ONLY = 0xC, 0xD, 0x19, 0x80000022


class Pointers:
    """A column of a table that is to be rebased: one address, or one for each row."""

    def __init__(self, values):
        self.values = values


class Writer:
    """One data segment, made of tables. A table is known by the range of its rows' addresses."""

    def __init__(self, links=()):
        self.links = [library_command(LC_LOAD_DYLIB, name) for name in links]
        self.start = BASE + PAGE * (1 + sum(map(len, self.links)) // PAGE + 1)
        self.data, self.rebases, self.sections = bytearray(), bytearray(), {}

    @property
    def end(self):
        return self.start + len(self.data)

    def strings(self, texts, width=16):
        start = self.end
        self.data += b"".join(text.encode().ljust(width, b"\0") for text in texts)
        return range(start, self.end, width)

    def table(self, count, *columns):
        words, width = array("Q", bytes(8 * count * len(columns))), len(columns)
        for index, column in enumerate(columns):
            if isinstance(column, Pointers):
                self.rebases += b"\x21" + uleb(len(self.data) + 8 * index)
                self.rebases += b"\x80" + uleb(count) + uleb(8 * (width - 1))
                column = column.values
            if column:
                many = array("Q", [column]) * count if isinstance(column, int) else column
                words[index::width] = array("Q", many)
        start = self.end
        self.data += words.tobytes()
        return range(start, self.end, 8 * width)

    def section(self, name, addresses):
        self.sections[name] = self.table(len(addresses), Pointers(addresses))

    def method_lists(self, selectors):
        """A list of one method for each. No command reads the code, so its name serves as it."""
        header = len(selectors) and 1 << 32 | 24
        return self.table(len(selectors), header, Pointers(selectors), 0, Pointers(selectors))

    def classes(self, names, superclass=None, *, chained=False, class_methods=0):
        """With `chained`, each inherits from the one before."""
        count, flags = len(names), 0 if superclass else RO_ROOT
        ro = self.table(count, flags, 8, 0, Pointers(self.strings(names)), 0, 0, 0, 0, 0)
        methods = Pointers(class_methods) if class_methods else 0
        meta_ro = self.table(1, flags | RO_META, 40, 0, Pointers(ro[0] + 72), methods, 0, 0, 0, 0)
        metaclasses = self.table(count, 0, 0, 0, 0, Pointers(meta_ro[0]))
        above = [superclass, *range(self.end, self.end + 40 * (count - 1), 40)]
        above = Pointers(above if chained else superclass) if superclass else 0
        return self.table(count, Pointers(metaclasses), above, 0, 0, Pointers(ro))

    def categories(self, names, classes, methods, class_methods):
        columns = map(Pointers, (self.strings(names), classes, methods, class_methods))
        return self.table(len(names), *columns, 0, 0)

    def save(self, path, kind=EXECUTABLE):
        offset, size = self.start - BASE, len(self.data)
        sections = b"".join(
            struct.pack(
                "<16s16sQQ8I", name.encode(), b"__DATA", rows.start, len(rows) * 8, *[0] * 8
            )
            for name, rows in self.sections.items()
        )
        commands = [
            segment(b"__TEXT", 0, offset, 5),
            segment(b"__DATA", offset, size, 3, sections),
            struct.pack("<4I32x", LC_DYLD_INFO_ONLY, 48, offset + size, len(self.rebases)),
            *([library_command(LC_ID_DYLIB, path.name)] if kind == DYLIB else []),
            *self.links,
        ]
        body = b"".join(commands)
        header = struct.pack("<8I", 0xFEEDFACF, 0x100000C, 0, kind, len(commands), len(body), 0, 0)
        with path.open("wb") as file:
            file.write(header + body)
            file.seek(offset)
            file.write(self.data)
            file.write(self.rebases or b"\0")
        return path


def segment(name, offset, size, protection, sections=b""):
    extent = BASE + offset, size, offset, size
    fields = *extent, protection, protection, len(sections) // 80, 0
    return struct.pack("<II16s4Q4I", LC_SEGMENT_64, 72 + len(sections), name, *fields) + sections


def library_command(command, name):
    return struct.pack("<6I40s", command, 64, 24, 0, 0, 0, f"@loader_path/{name}".encode())
