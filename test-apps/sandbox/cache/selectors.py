"""Unique selectors ahead of the runtime, in references and in method lists."""

from __future__ import annotations

import struct

from ..memory import Memory
from .area import Area
from .dylib import CachedImage
from .metadata import LIST_HEADER_SIZE, RELATIVE_LIST, Metadata

BASE_SELECTOR = "\N{SHOCKED FACE WITH EXPLODING HEAD}".encode()
UNIQUED_AND_SORTED, DIRECT_SELECTORS = 3, 0x40000000
POINTER_ENTRY, RELATIVE_ENTRY = struct.Struct("<3Q"), struct.Struct("<3i")


class Selectors:
    def __init__(self, memory: Memory, strings: Area) -> None:
        self.memory, self.strings = memory, strings
        self.base = strings.add(BASE_SELECTOR + b"\0")
        self.by_name = {BASE_SELECTOR: self.base}
        self.names = {self.base: BASE_SELECTOR}  # the area cannot be read until it is mapped

    def pooled(self, text: int) -> int:
        """The cache's copy of the name at this address."""
        name = self.names.get(text) or self.memory.bytes_at(text)
        if name not in self.by_name:
            self.by_name[name] = self.strings.add(name + b"\0", 1)
            self.names[self.by_name[name]] = name
        return self.by_name[name]

    def optimize(self, objc: Metadata, image: CachedImage) -> None:
        for slot in objc.slots("__objc_selrefs"):
            self.memory.store(slot, self.pooled(self.memory.word(slot)))
        for methods, extended_types in objc.method_lists():
            flags, count = self.memory.load(methods, "<II")
            first = methods + LIST_HEADER_SIZE
            if flags & RELATIVE_LIST:
                flags, order = flags | DIRECT_SELECTORS, self.sort_relative(image, first, count)
            else:
                order = self.sort_pointers(first, count)
            self.memory.write(methods, struct.pack("<I", flags | UNIQUED_AND_SORTED))
            if extended_types:
                types = self.memory.load(extended_types, f"<{count}Q")
                self.memory.store(extended_types, *(types[index] for index in order))

    def sort_pointers(self, first: int, count: int) -> list[int]:
        """Return the old index of each entry."""
        entries = POINTER_ENTRY.iter_unpack(self.memory.read(first, count * POINTER_ENTRY.size))
        rows = sorted((self.pooled(name), i, rest) for i, (name, *rest) in enumerate(entries))
        self.memory.write(first, b"".join(POINTER_ENTRY.pack(sel, *rest) for sel, _, rest in rows))
        return [index for _, index, _ in rows]

    def sort_relative(self, image: CachedImage, first: int, count: int) -> list[int]:
        """Also turn each offset to a selector reference into one from the base selector."""
        size, rows = RELATIVE_ENTRY.size, []
        entries = RELATIVE_ENTRY.iter_unpack(self.memory.read(first, count * size))
        for index, (name, types, imp) in enumerate(entries):
            selector = self.memory.word(image.text_relative(first + index * size, name))
            rows.append((self.pooled(selector) - self.base, index, types, imp))
        rows.sort()
        for place, (name, index, types, imp) in enumerate(rows):
            moved = (place - index) * size
            entry = RELATIVE_ENTRY.pack(name, types and types - moved, imp and imp - moved)
            self.memory.write(first + place * size, entry)
        return [row[1] for row in rows]

    def prebuild(self, objc: Metadata) -> None:
        """Outside the cache only pointers change, and a new selector stays in its image."""
        slots = list(objc.slots("__objc_selrefs"))
        for methods, _ in objc.method_lists():
            flags, count = self.memory.load(methods, "<II")
            if not flags & RELATIVE_LIST:
                first = methods + LIST_HEADER_SIZE
                slots += range(first, first + count * POINTER_ENTRY.size, POINTER_ENTRY.size)
        for slot in slots:
            text = self.memory.word(slot)
            self.memory.store(slot, self.by_name.setdefault(self.memory.bytes_at(text), text))
