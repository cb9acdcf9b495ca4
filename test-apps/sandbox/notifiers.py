"""The callbacks through which libobjc and the program hear of images."""

from __future__ import annotations

from collections.abc import Sequence

from .hostcalls import Call, Task, export
from .images import Image, Images
from .system import LIBSYSTEM


class Notifiers:
    def __init__(self, images: Images) -> None:
        self.images, self.memory = images, images.memory
        self.objc_mapped = self.objc_init = self.objc_unmapped = 0
        self.objc_takes_infos = False  # records, where the older interface has paths and headers
        self.on_add: list[int] = []
        self.on_remove: list[int] = []

    @export()
    def _dyld_objc_notify_register(self, mapped: int, init: int, unmapped: int) -> Task:
        self.objc_mapped, self.objc_init, self.objc_unmapped = mapped, init, unmapped
        return (yield from self.tell_objc_mapped(self.images.active()))

    @export()
    def _dyld_objc_register_callbacks(self, callbacks: int) -> Task:
        version, mapped, init, unmapped = self.memory.load(callbacks, "<4Q")
        self.objc_takes_infos = version > 1
        return (yield from self._dyld_objc_notify_register(mapped, init, unmapped))

    @export()
    def _dyld_register_func_for_add_image(self, callback: int) -> Task:
        self.on_add.append(callback)
        for image in self.images.active():
            yield Call(callback, (image.address, image.slide))
        return None

    @export()
    def _dyld_register_func_for_remove_image(self, callback: int) -> None:
        self.on_remove.append(callback)

    def path(self, image: Image) -> int:
        return self.memory.c_string(image.path)

    def objc_infos(self, images: Sequence[Image]) -> int:
        # The third word is dyld's handle for the image, which libobjc only hands back.
        rows = ((i.address, self.path(i), i.address, i.objc_optimized) for i in images)
        return self.memory.keep_words(*(word for row in rows for word in row))

    def tell_objc_mapped(self, images: Sequence[Image]) -> Task:
        images, keep_words = [image for image in images if image.has_objc], self.memory.keep_words
        if not images or not self.objc_mapped:
            return None
        if self.objc_takes_infos:
            do_nothing = self.images.load(LIBSYSTEM, self.images.main).exports["_sandbox_nothing"]
            make_writable = keep_words(0, 0, do_nothing, 0)  # a block
            details = (self.objc_infos(images), make_writable)
        else:
            headers = (image.address for image in images)
            details = (keep_words(*map(self.path, images)), keep_words(*headers))
        return (yield Call(self.objc_mapped, (len(images), *details)))

    def loaded(self, images: Sequence[Image]) -> Task:
        for callback in list(self.on_add):
            for image in images:
                yield Call(callback, (image.address, image.slide))
        return (yield from self.tell_objc_mapped(images))

    def initializing(self, image: Image) -> Task:
        if not image.may_have_load or not self.objc_init:
            return None
        if self.objc_takes_infos:
            return (yield Call(self.objc_init, (self.objc_infos([image]),), image.address))
        return (yield Call(self.objc_init, (self.path(image), image.address), image.address))

    def unloading(self, images: Sequence[Image]) -> Task:
        images = [image for image in images if not image.delayed]
        for callback in list(self.on_remove):
            for image in images:
                yield Call(callback, (image.address, image.slide))
        for image in images:
            if image.has_objc and self.objc_unmapped:
                yield Call(self.objc_unmapped, (self.path(image), image.address))
        return None
