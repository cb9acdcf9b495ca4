"""The questions that libobjc asks dyld about the cache. With no cache, every answer is "none"."""

from __future__ import annotations

from ..hostcalls import Call, Task, export
from ..memory import Memory
from .builder import SharedCache
from .objc_tables import Definitions, ObjcTables

BLOCK_INVOKE = 16


class CacheQueries:
    def __init__(self, memory: Memory, cache: SharedCache | None) -> None:
        self.memory, self.cache = memory, cache
        self.stop = memory.keep_words(0) if cache else 0

    @export()
    def _dyld_get_shared_cache_range(self, size: int) -> int:
        self.memory.store(size, self.cache.end - self.cache.start if self.cache else 0)
        return self.cache.start if self.cache else 0

    @export()
    def _dyld_for_objc_header_opt_ro(self) -> int:
        return self.cache.objc.headers_ro if self.cache else 0

    @export()
    def _dyld_for_objc_header_opt_rw(self) -> int:
        return self.cache.objc.headers_rw if self.cache else 0

    @export()
    def _dyld_objc_class_count(self) -> int:
        return len(self.cache.objc.classes) if self.cache else 0

    @export()
    def _dyld_get_objc_selector(self, name: int) -> int:
        if not self.cache:
            return 0
        return self.cache.objc.selectors.by_name.get(self.memory.bytes_at(name), 0)

    @export()
    def _dyld_for_each_objc_class(self, name: int, block: int) -> Task:
        if self.cache:
            yield from self.visit(self.cache.objc, self.cache.objc.classes, name, block)
        return None

    @export()
    def _dyld_for_each_objc_protocol(self, name: int, block: int) -> Task:
        if self.cache:
            yield from self.visit(self.cache.objc, self.cache.objc.protocols, name, block)
        return None

    def visit(self, objc: ObjcTables, definitions: Definitions, name: int, block: int) -> Task:
        invoke = self.memory.word(block + BLOCK_INVOKE)
        for addr, image in definitions.get(self.memory.bytes_at(name), ()):
            self.memory.store(self.stop, 0)
            yield Call(invoke, (block, addr, objc.is_loaded(image), self.stop))
            if self.memory.word(self.stop):
                break
        return None
