"""The callbacks through which libobjc hears of images."""

from __future__ import annotations

from collections.abc import Sequence

from .hostcalls import Call, Task, export
from .image import Image
from .images import Images
from .system import LIBSYSTEM


class Notifiers:
    def __init__(self, images: Images) -> None:
        self.images, self.memory = images, images.memory
        self.objc_mapped = self.objc_init = self.objc_unmapped = 0
        self.objc_takes_infos = False  # records, where the older interface has paths and headers

    @export()
    def _dyld_objc_notify_register(self, mapped: int, init: int, unmapped: int) -> Task:
        self.objc_mapped, self.objc_init, self.objc_unmapped = mapped, init, unmapped
        return (yield from self.mapped(self.images.active()))

    @export()
    def _dyld_objc_register_callbacks(self, callbacks: int) -> Task:
        version, mapped, init, unmapped = self.memory.load(callbacks, "<4Q")
        self.objc_takes_infos = version > 1
        return (yield from self._dyld_objc_notify_register(mapped, init, unmapped))

    def path(self, image: Image) -> int:
        return self.memory.c_string(image.path)

    def objc_infos(self, images: Sequence[Image]) -> int:
        # The third word is dyld's handle for the image, which libobjc only hands back.
        rows = ((i.address, self.path(i), i.address, i.objc_optimized) for i in images)
        return self.memory.keep_words(*(word for row in rows for word in row))

    def mapped(self, images: Sequence[Image]) -> Task:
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

    def initializing(self, image: Image) -> Task:
        if not image.may_have_load or not self.objc_init:
            return None
        if self.objc_takes_infos:
            return (yield Call(self.objc_init, (self.objc_infos([image]),), image.address))
        return (yield Call(self.objc_init, (self.path(image), image.address), image.address))

    def unloading(self, images: Sequence[Image]) -> Task:
        for image in images:
            if image.has_objc and not image.delayed and self.objc_unmapped:
                yield Call(self.objc_unmapped, (self.path(image), image.address))
        return None
