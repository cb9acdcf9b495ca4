"""Attach the cache's categories to its classes ahead of the runtime, as lists of lists."""

from __future__ import annotations

import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..memory import Memory
from . import metadata as md
from .area import Area
from .metadata import Metadata
from .selectors import DIRECT_SELECTORS, RELATIVE_ENTRY, UNIQUED_AND_SORTED

ENTRY_SIZE, IS_LIST_OF_LISTS = 8, 1
EMPTY_METHOD_LIST = md.RELATIVE_LIST | DIRECT_SELECTORS | UNIQUED_AND_SORTED | RELATIVE_ENTRY.size


def contributions(objc: Metadata, cls: int) -> Iterator[tuple[int, int, int]]:
    """Yield (ro, its field, the category's field that adds to it)."""
    ro, meta_ro = objc.ro(cls), objc.ro(objc.memory.word(cls))
    yield ro, md.RO_METHODS, md.CATEGORY_METHODS
    yield ro, md.RO_PROTOCOLS, md.CATEGORY_PROTOCOLS
    yield ro, md.RO_PROPERTIES, md.CATEGORY_PROPERTIES
    yield meta_ro, md.RO_METHODS, md.CATEGORY_CLASS_METHODS
    if objc.flags & md.HAS_CLASS_PROPERTIES:
        yield meta_ro, md.RO_PROPERTIES, md.CATEGORY_CLASS_PROPERTIES


def preattach(memory: Memory, images: Sequence[Metadata], area: Area) -> None:
    """`images` is in the order of the header table, and starts with libobjc."""
    owners = {ro: index for index, objc in enumerate(images) for ro in objc.ros()}
    additions: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for index, objc in enumerate(images):
        objc.add_flags(md.CATEGORIES_PREATTACHED)
        for category in objc.categories:
            cls = memory.word(category + md.CATEGORY_CLASS)
            for ro, field, source in contributions(objc, cls) if cls else ():
                if added := memory.word(category + source):
                    additions[ro, field].insert(0, (index, added))

    no_methods = area.add(struct.pack("<II", EMPTY_METHOD_LIST, 0))
    for (ro, field), lists in additions.items():
        # The class's own list is last. Where it has none of properties or protocols, the entry
        # is zero: that leads to itself, reads as an empty list, and counts as libobjc's.
        own = memory.word(ro + field) or (no_methods if field == md.RO_METHODS else 0)
        lists.append((owners[ro], own))
        memory.store(
            ro + field, area.add(struct.pack("<II", ENTRY_SIZE, len(lists))) + IS_LIST_OF_LISTS
        )
        for index, members in lists:
            area.add(struct.pack("<q", members and (members - area.next_address()) << 16 | index))
