"""dlopen and its family. A handle is the image's address."""

from __future__ import annotations

from .dyld import Dyld
from .hostcalls import Task, export
from .image import Image
from .integers import U64
from .macho import LoadError

RTLD_LOCAL, RTLD_NOLOAD, RTLD_NODELETE = 0x4, 0x10, 0x80
RTLD_DEFAULT = -2 & U64


class Dlfcn:
    def __init__(self, dyld: Dyld) -> None:
        self.dyld, self.images, self.binder = dyld, dyld.images, dyld.binder
        self.machine, self.memory = dyld.machine, dyld.memory
        self.lock = self.memory.keep_words(0)
        self.errors: dict[int, str] = {}  # by thread
        self.collecting = False

    def caller(self) -> Image:
        return self.images.at(self.machine.cpu.return_address()) or self.images.main

    def fail(self, message: str) -> None:
        self.errors[self.machine.thread.tid] = message

    def locked(self, task: Task) -> Task:
        """dyld holds one recursive lock throughout, initializers included. The launch does not."""
        yield self.dyld.call("os_unfair_recursive_lock_lock", self.lock)
        result = yield from task
        yield self.dyld.call("os_unfair_recursive_lock_unlock", self.lock)
        return result

    @export()
    def dlopen(self, path: int, mode: int) -> Task:
        self.errors.pop(self.machine.thread.tid, None)
        if not path:
            return RTLD_DEFAULT
        name, caller = self.memory.string_at(path), self.caller()
        if not mode & RTLD_NOLOAD:
            return (yield from self.locked(self.open(name, mode, caller)))
        image = self.images.by_path.get(self.images.locate(name, caller) or "")
        if not image:
            self.fail(f"dlopen({name}): not loaded")
            return 0
        image.open_count += 1
        return image.address

    def open(self, name: str, mode: int, caller: Image) -> Task:
        known = len(self.images.loaded)
        try:
            image = self.images.load(name, caller)
            self.images.load_dependencies(image)
            added = self.images.loaded[known:]
            image.hidden = bool(mode & RTLD_LOCAL) and (image.hidden or image in added)
            self.binder.index([image, *added])
            for new in added:
                self.binder.bind(new)
        except LoadError as error:
            self.images.remove(self.images.loaded[known:])
            self.binder.reindex()
            self.fail(f"dlopen({name}): {error}")
            return 0
        image.open_count += 1
        image.permanent |= bool(mode & RTLD_NODELETE)
        activated = self.images.activate([image], added)
        yield from self.dyld.announce([*activated, *added])
        yield from self.dyld.notifiers.mapped(activated)
        if self.dyld.image_list.libsystem_initialized:
            yield from self.dyld.initialize(image)
        return image.address

    @export()
    def dlclose(self, handle: int) -> Task:
        return 0 if handle == RTLD_DEFAULT else (yield from self.locked(self.close(handle)))

    def close(self, handle: int) -> Task:
        image = self.images.by_address.get(handle)
        if not image:
            self.fail(f"dlclose({handle:#x}): invalid handle")
            return -1
        image.open_count = max(image.open_count - 1, 0)
        if not self.collecting:  # else a destructor has called, and the loop below sees to it
            self.collecting = True
            while unused := self.images.unused():
                yield from self.unload(unused)
            self.collecting = False
        return 0

    def unload(self, images: list[Image]) -> Task:
        for image in images:
            yield self.dyld.call("sandbox_finalize", image.address, image.end)
        yield from self.dyld.notifiers.unloading(images)
        yield self.dyld.image_list.remove(images)
        self.images.remove(images)
        self.binder.reindex()
        return None

    @export()
    def dlsym(self, handle: int, name: int) -> int:
        symbol, image = "_" + self.memory.string_at(name), self.images.by_address.get(handle)
        addr = search(image, symbol) if image else self.binder.find_flat(symbol, self.caller())
        if addr is None:
            self.fail(f"dlsym({handle:#x}, {symbol[1:]}): symbol not found")
        return addr or 0

    @export()
    def dlerror(self) -> int:
        error = self.errors.pop(self.machine.thread.tid, None)
        return self.memory.c_string(error) if error else 0

    @export()
    def dladdr(self, addr: int, info: int) -> bool:
        image, c_string = self.images.at(addr), self.memory.c_string
        if image:
            start, name = image.symbol_at(addr)
            symbol = start and c_string(name.removeprefix("_"))
            self.memory.store(info, c_string(image.path), image.address, symbol, start)
        return bool(image)


def search(root: Image, symbol: str) -> int | None:
    """Look in an image and then in all that it links."""
    pending, seen = [root], {root}
    for image in pending:
        if (addr := image.find_export(symbol)) is not None:
            return addr
        children = [child for _, child in image.links() if child not in seen]
        seen.update(children)
        pending.extend(children)
    return None
