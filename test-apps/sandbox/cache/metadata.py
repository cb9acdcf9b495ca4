"""Walk the Objective-C structures of an image that is mapped and bound but has not been run."""

from __future__ import annotations

from collections.abc import Iterator

from ..image import Image
from ..memory import Memory

CLASS_SUPERCLASS, CLASS_BITS = 8, 32
RO_NAME, RO_METHODS, RO_PROTOCOLS, RO_PROPERTIES = 24, 32, 40, 64
CATEGORY_CLASS, CATEGORY_METHODS, CATEGORY_CLASS_METHODS = 8, 16, 24
CATEGORY_PROTOCOLS, CATEGORY_PROPERTIES, CATEGORY_CLASS_PROPERTIES = 32, 40, 48
PROTOCOL_NAME, PROTOCOL_ADOPTED, PROTOCOL_METHOD_LISTS = 8, 16, (24, 32, 40, 48)
PROTOCOL_EXTENDED_TYPES = 72
RO_ROOT = 2
# Flags of __objc_imageinfo.
CATEGORIES_PREATTACHED, OPTIMIZED_IN_CACHE, HAS_CLASS_PROPERTIES, PREBUILT = 0x1, 0x8, 0x40, 0x80
LIST_HEADER_SIZE, RELATIVE_LIST = 8, 0x80000000


class Metadata:
    def __init__(self, memory: Memory, image: Image) -> None:
        self.memory, self.image = memory, image
        self.info = self.slots("__objc_imageinfo")[0]
        self.classes = self.pointers("__objc_classlist")
        self.categories = self.pointers("__objc_catlist")
        self.protocols = self.pointers("__objc_protolist")

    def slots(self, name: str) -> range:
        section = self.image.file.section(name)
        start = section.addr + self.image.slide if section else 0
        return range(start, start + section.size if section else 0, 8)

    def pointers(self, name: str) -> list[int]:
        return [self.memory.word(slot) for slot in self.slots(name)]

    @property
    def flags(self) -> int:
        return self.memory.word(self.info) >> 32

    def add_flags(self, flags: int) -> None:
        self.memory.store(self.info, self.memory.word(self.info) | flags << 32)

    def ro(self, cls: int) -> int:
        return self.memory.word(cls + CLASS_BITS) & ~7

    def ros(self) -> Iterator[int]:
        """Of the classes and their metaclasses."""
        for cls in self.classes:
            yield from (self.ro(cls), self.ro(self.memory.word(cls)))

    def named_classes(self) -> Iterator[tuple[bytes, int]]:
        for cls in self.classes:
            if name := self.memory.word(self.ro(cls) + RO_NAME):
                yield self.memory.bytes_at(name), cls

    def lacks_a_superclass(self) -> bool:
        word = self.memory.word
        return any(
            not word(cls + CLASS_SUPERCLASS) and not word(self.ro(cls)) & RO_ROOT
            for cls in self.classes
        )

    def protocol_name(self, protocol: int) -> bytes:
        return self.memory.bytes_at(self.memory.word(protocol + PROTOCOL_NAME))

    def method_lists(self) -> Iterator[tuple[int, int]]:
        """Yield each list and, for a protocol's, the array of extended types that parallels it."""
        word = self.memory.word
        fields = [ro + RO_METHODS for ro in self.ros()]
        for category in (*self.categories, *self.pointers("__objc_catlist2")):
            fields += category + CATEGORY_METHODS, category + CATEGORY_CLASS_METHODS
        yield from ((methods, 0) for methods in dict.fromkeys(map(word, fields)) if methods)
        for protocol in self.protocols:
            types = word(protocol + PROTOCOL_EXTENDED_TYPES)
            for methods in filter(None, (word(protocol + at) for at in PROTOCOL_METHOD_LISTS)):
                yield methods, types
                types = types and types + 8 * (word(methods) >> 32)

    def protocol_references(self) -> Iterator[int]:
        """The address of every pointer to a protocol."""
        fields = [ro + RO_PROTOCOLS for ro in self.ros()]
        fields += (category + CATEGORY_PROTOCOLS for category in self.categories)
        fields += (protocol + PROTOCOL_ADOPTED for protocol in self.protocols)
        for adopted in filter(None, map(self.memory.word, fields)):
            yield from range(adopted + 8, adopted + 8 + 8 * self.memory.word(adopted), 8)
        yield from self.slots("__objc_protorefs")
        yield from self.slots("__objc_protolist")
