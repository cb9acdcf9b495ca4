"""What the cache, and dyld for a prebuilt app, work out so that the runtime need not."""

from __future__ import annotations

import struct
from collections import defaultdict
from collections.abc import Sequence

from ..image import Image
from ..macho import LoadError
from ..memory import Memory
from . import categories
from . import metadata as md
from .area import Area
from .dylib import CachedImage
from .metadata import Metadata
from .selectors import Selectors

TABLE_HEADER_SIZE, LOADED = 8, 1
PROTOCOL_SIZE, PROTOCOL_FLAGS, PROTOCOL_DEMANGLED_NAME = 96, 68, 80
PROTOCOL_FIXED_UP, PROTOCOL_CANONICAL = 1 << 30, 1 << 29
# The header in libobjc's __objc_opt_ro.
OPT_FLAGS, OPT_HEADERS_RO, OPT_HEADERS_RW, OPT_SELECTOR_BASE = 4, 12, 24, 40
NO_MISSING_WEAK_SUPERCLASSES = 2

Definitions = dict[bytes, list[tuple[int, Image]]]


class ObjcTables:
    def __init__(
        self, memory: Memory, images: Sequence[CachedImage], constant: Area, writable: Area
    ) -> None:
        """`images` have Objective-C, are in address order, and start with libobjc."""
        self.memory, self.constant, self.writable = memory, constant, writable
        self.libobjc = images[0]
        self.indices: dict[Image, int] = {image: index for index, image in enumerate(images)}
        # From objc4-906 on, which is also when dyld began to tell it what is optimized.
        self.has_lists_of_lists = "_objc_debug_headerInfoRWs" in self.libobjc.exports
        self.classes: Definitions = defaultdict(list)
        self.protocols: Definitions = defaultdict(list)
        self.selectors = Selectors(memory, constant)

        everything = [Metadata(memory, image) for image in images]
        for objc, image in zip(everything, images):
            if objc.lacks_a_superclass():
                raise LoadError(f"{image.path}: a class in the shared cache has no superclass")
            objc.add_flags(md.OPTIMIZED_IN_CACHE)
            self.selectors.optimize(objc, image)
            self.add_classes(objc)
        self.protocol_class = self.classes[b"Protocol"][0][0]
        self.make_canonical_protocols(everything)
        if self.has_lists_of_lists:
            categories.preattach(memory, everything, constant)
        self.headers_ro = self.add_headers_ro(everything)
        self.headers_rw = writable.add(struct.pack("<II", len(images), 8) + bytes(8 * len(images)))
        self.fill_in_opt_header(everything[0].slots("__objc_opt_ro")[0])

    def is_loaded(self, image: Image) -> bool:
        """For an image in the cache, dyld takes the runtime's word for it."""
        if image not in self.indices:
            return not image.delayed
        state = self.memory.word(self.headers_rw + TABLE_HEADER_SIZE + 8 * self.indices[image])
        return bool(state & LOADED)

    def add_classes(self, objc: Metadata) -> None:
        for name, cls in objc.named_classes():
            self.classes[name].append((cls, objc.image))

    def make_canonical_protocols(self, everything: Sequence[Metadata]) -> None:
        """Each name gets one copy outside every image, and all references lead to that."""
        for objc in everything:
            for protocol in objc.protocols:
                users = self.protocols[objc.protocol_name(protocol)]
                users.append((users[0][0] if users else self.copy_protocol(protocol), objc.image))
        for objc in everything:
            for slot in set(objc.protocol_references()):
                name = objc.protocol_name(self.memory.word(slot))
                self.memory.store(slot, self.protocols[name][0][0])

    def copy_protocol(self, protocol: int) -> int:
        data = bytearray(self.memory.read(protocol, PROTOCOL_SIZE))
        name = self.memory.word(protocol + md.PROTOCOL_NAME)
        struct.pack_into("<Q", data, 0, self.protocol_class)
        struct.pack_into("<I", data, PROTOCOL_FLAGS, PROTOCOL_FIXED_UP | PROTOCOL_CANONICAL)
        struct.pack_into("<Q", data, PROTOCOL_DEMANGLED_NAME, name)
        return self.writable.add(bytes(data))

    def add_headers_ro(self, everything: Sequence[Metadata]) -> int:
        words = 3 if self.has_lists_of_lists else 2
        table = self.constant.add(struct.pack("<II", len(everything), 8 * words))
        for objc in everything:
            # The third is dyld's handle for the image, which here is its header again.
            for target in (objc.image.address, objc.info, objc.image.address)[:words]:
                self.constant.add(struct.pack("<q", target - self.constant.next_address()))
        return table

    def fill_in_opt_header(self, header: int) -> None:
        for field, layout, value in (
            (OPT_FLAGS, "<I", NO_MISSING_WEAK_SUPERCLASSES),
            (OPT_HEADERS_RO, "<i", self.headers_ro - header),
            (OPT_HEADERS_RW, "<i", self.headers_rw - header),
            (OPT_SELECTOR_BASE, "<q", self.selectors.base - header),
        ):
            self.memory.write(header + field, struct.pack(layout, value))

    def prebuild(self, images: Sequence[Image]) -> None:
        """Do the Objective-C fixups of these launch images, as dyld's prebuilt loaders do."""
        for image in images:
            if image.in_cache or not image.has_objc:
                continue
            objc = Metadata(self.memory, image)
            if objc.lacks_a_superclass():  # the runtime must see that for itself
                continue
            self.selectors.prebuild(objc)
            self.add_classes(objc)
            for protocol in objc.protocols:
                self.memory.store(protocol, self.protocol_class)
                self.protocols[objc.protocol_name(protocol)].append((protocol, image))
            image.objc_optimized = True
            if not self.has_lists_of_lists:
                objc.add_flags(md.PREBUILT)
