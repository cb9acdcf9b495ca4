"""What dyld tells a debugger: dyld_all_image_infos, and calls to the image notifier."""

from __future__ import annotations

from collections.abc import Sequence

from .hostcalls import Call
from .image import Image
from .memory import Memory

ADDING, REMOVING, DYLD_MOVED = 0, 1, 3
VERSION = 17
SELF_OFFSET = 104  # of the field that holds the structure's own address


class ImageList:
    def __init__(self, memory: Memory, dyld: Image, main: Image, is_old: bool) -> None:
        self.memory, self.dyld, self.is_old = memory, dyld, is_old
        self.images = [main]  # in the order announced; dyld has a field of its own
        self.state = "not_started"
        self.publish()

    @property
    def address(self) -> int:
        return self.dyld.exports["_dyld_all_image_infos"]

    @property
    def libsystem_initialized(self) -> bool:
        return self.state in ("libSystem_initialized", "program_running")

    def infos(self, images: Sequence[Image]) -> int:
        rows = ((image.address, self.memory.c_string(image.path), 0) for image in images)
        return self.memory.keep_words(*(word for row in rows for word in row))

    def publish(self) -> None:
        self.memory.store(
            self.address,
            VERSION | len(self.images) << 32,
            self.infos(self.images),
            self.dyld.exports["_lldb_image_notifier"],
            self.libsystem_initialized << 8,
            self.dyld.address,
        )
        self.memory.store(self.address + SELF_OFFSET, self.address)

    def set_state(self, state: str) -> None:
        self.state = state
        self.publish()

    def notice(self, mode: int, images: Sequence[Image]) -> Call:
        if self.is_old:
            headers = self.memory.keep_words(*(image.address for image in images))
            notifier = self.dyld.exports["__dyld_debugger_notification"]
            return Call(notifier, (mode, len(images), headers))
        notifier = self.dyld.exports["_lldb_image_notifier"]
        return Call(notifier, (mode, len(images), self.infos(images)))

    def move_to(self, dyld: Image) -> Call:
        """The notice goes to the old notifier. The debugger then waits for one from the new."""
        farewell = self.notice(DYLD_MOVED, [dyld])
        self.dyld = dyld
        self.publish()
        return farewell

    def add(self, images: Sequence[Image]) -> Call:
        self.images += images
        self.publish()
        return self.notice(ADDING, images)

    def remove(self, images: Sequence[Image]) -> Call:
        self.images = [image for image in self.images if image not in images]
        self.publish()
        return self.notice(REMOVING, images)
