"""Choose the cache's images, map and bind them, and write the files that a debugger may have."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

import toolchain

from ..binder import Binder
from ..images import Images
from ..integers import align
from ..macho import MH_DYLIB, LoadError, MachO
from ..memory import READ, WRITE
from ..system import ALIASES, LIBOBJC, LIBSYSTEM, is_system
from .area import AREA_LIMIT, Area
from .dylib import CachedImage
from .layout import BASE, LINKEDIT, SLIDE, lay_out
from .objc_tables import ObjcTables
from .selectors import BASE_SELECTOR


def eligible_files(images: Images) -> list[MachO]:
    """libobjc, libSystem, and the dylibs under the root that need nothing outside the cache."""
    system, archs = images.system, [images.cpu.name]
    files = {name: MachO(system.files[name], archs) for name in (LIBOBJC, LIBSYSTEM)}
    if BASE_SELECTOR not in files[LIBOBJC].data:
        raise LoadError(
            "this libobjc cannot use the shared cache: that takes objc4-841 or later, "
            "or the stand-in's cache variant"
        )
    for path in sorted(filter(Path.is_file, system.root.rglob("*"))):
        try:
            file = MachO(str(path), archs)
        except LoadError:
            continue  # a resource
        if file.filetype == MH_DYLIB and file.install_name == f"/{path.relative_to(system.root)}":
            files.setdefault(file.install_name, file)

    def is_outside(name: str) -> bool:
        name = ALIASES.get(name, name)
        return name not in files and (not is_system(name) or bool(system.path(name)))

    while left_out := [
        name for name, file in files.items() if any(is_outside(link.name) for link in file.links)
    ]:
        for name in left_out:
            del files[name]
    return list(files.values())


class SharedCache:
    def __init__(self, images: Images, binder: Binder, with_files: bool) -> None:
        self.memory = images.memory
        files = eligible_files(images)
        layout = lay_out(files)
        self.images = [
            CachedImage(file, addresses, layout.linkedit)
            for file, addresses in zip(files, layout.segments)
        ]
        self.start, images_end = BASE + SLIDE, layout.linkedit.stop + SLIDE
        self.memory.reserve_pool(self.start, images_end - self.start)
        self.memory.map(layout.linkedit.start + SLIDE, len(layout.linkedit), READ)
        for image in self.images:
            self.map(image, local_symbols=with_files)
        self.bind(binder)

        writable, constant = Area(images_end, READ | WRITE), Area(images_end + AREA_LIMIT, READ)
        with_objc = [image for image in self.images if image.has_objc]
        self.objc = ObjcTables(self.memory, with_objc, constant, writable)
        writable.map(self.memory)
        self.end = constant.map(self.memory)

        if with_files and images.system.runtime_root:
            self.write_linked_files()
        elif with_files:
            self.write_files()
        for image in self.images:
            images.cached[image.path] = images.cached[image.file.install_name] = image

    def map(self, image: CachedImage, local_symbols: bool) -> None:
        for segment in image.segments:
            if segment.name != LINKEDIT:
                size = align(segment.vmsize, 0x1000)
                self.memory.map(segment.vmaddr + SLIDE, size, segment.initprot)
        for start, data in image.contents(local_symbols):
            self.memory.write(start, data)

    def bind(self, binder: Binder) -> None:
        by_name = {image.file.install_name: image for image in self.images}
        for image in self.images:
            names = (ALIASES.get(link.name, link.name) for link in image.file.links)
            image.dependencies = [by_name.get(name, by_name[LIBSYSTEM]) for name in names]
        binder.index(self.images)
        for image in self.images:
            binder.apply_fixups(image)
        binder.flat.clear()

    def write_linked_files(self) -> None:
        """A simulator's cache is made from dylibs that stay on disk: same UUIDs, other layout."""
        paths = {image: "RuntimeRoot" + image.path for image in self.images}
        digests = [hashlib.sha256(image.linked.data).hexdigest() for image in self.images]

        def write(directory: Path) -> None:
            for image, path in paths.items():
                (directory / path).parent.mkdir(parents=True, exist_ok=True)
                (directory / path).write_bytes(image.linked.data)

        directory = toolchain.cached_build("simulator-root", digests, write)
        for image, path in paths.items():
            image.path = str(directory / path)

    def write_files(self) -> None:
        """Sparse copies of each image's memory, which is how LLDB reads its host's own cache."""
        digest, pieces = hashlib.sha256(), {}
        for image in self.images:
            for segment in image.linked.segments:
                start = image.addresses[segment.name] + SLIDE
                pieces[image, start] = self.memory.read(start, segment.filesize).rstrip(b"\0")
                digest.update(pieces[image, start])

        def write(directory: Path) -> None:
            for (image, start), data in pieces.items():
                path = directory / image.path.lstrip("/")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()
                with path.open("r+b") as file:
                    file.truncate(image.linkedit.stop + SLIDE - image.address)
                    os.pwrite(file.fileno(), data, start - image.address)

        directory = toolchain.cached_build("shared-cache", [digest.hexdigest()], write)
        for image in self.images:
            image.path = str(directory / image.path.lstrip("/"))
