"""Find images, map them and their dependencies in dyld's order, and unmap them."""

from __future__ import annotations

import bisect
import os
import struct
from collections.abc import Iterable, Iterator, Sequence

from . import macho
from .cpu import Cpu
from .image import Image
from .integers import align
from .macho import Link, LoadError, MachO
from .system import ALIASES, LIBSYSTEM, System, is_system

FIRST_IMAGE_ADDRESS, IMAGES_END, IMAGE_GAP = 0x104A8C000, 0x150000000, 0x14000
# Later images share a pool, since Unicorn slows and then fails with many regions.
PROTECTED_IMAGES = 32
S_MOD_INIT_FUNC_POINTERS, S_INIT_FUNC_OFFSETS = 0x9, 0x16


class Images:
    def __init__(self, cpu: Cpu, system: System, path: str, executable: MachO) -> None:
        self.cpu, self.memory, self.system = cpu, cpu.memory, system
        self.loaded: list[Image] = []  # in the order of flat lookups; dyld is not among them
        self.by_path: dict[str, Image] = {}
        self.by_name: dict[str, Image] = {}  # by install name
        self.by_address: dict[int, Image] = {}
        self.cached: dict[str, Image] = {}  # loaded or not, by install name and by path
        self.spans: dict[int, tuple[range, Image]] = {}  # by start
        self.starts: list[int] = []  # sorted
        self.mapped_count = 0
        self.next_address = FIRST_IMAGE_ADDRESS
        self.main = self.add(os.path.realpath(path), executable, None)

    def at(self, addr: int) -> Image | None:
        index = bisect.bisect_right(self.starts, addr)
        span, image = self.spans[self.starts[index - 1]] if index else (range(0), None)
        return image if addr in span else None

    def active(self) -> list[Image]:
        return [image for image in self.loaded if not image.delayed]

    def constructors(self, image: Image) -> Iterator[int]:
        layouts = {S_INIT_FUNC_OFFSETS: ("<I", image.address), S_MOD_INIT_FUNC_POINTERS: ("<Q", 0)}
        for section in image.file.sections:
            if section.type in layouts:
                layout, base = layouts[section.type]
                table = self.memory.read(section.addr + image.slide, section.size)
                yield from (base + entry for (entry,) in struct.iter_unpack(layout, table))

    # Mapping

    def map(self, image: Image) -> Image:
        for segment in () if image.in_cache else image.segments:
            start = segment.vmaddr + image.slide
            self.memory.map(start, align(segment.vmsize, self.cpu.page_size), segment.initprot)
            end = segment.fileoff + segment.filesize
            self.memory.write(start, image.file.data[segment.fileoff : end])
        self.by_address[image.address] = image
        for span in image.spans():
            self.spans[span.start] = span, image
            bisect.insort(self.starts, span.start)
        return image

    def unmap(self, image: Image) -> None:
        for segment in () if image.in_cache else image.segments:
            self.memory.unmap(segment.vmaddr + image.slide)
        del self.by_address[image.address]
        for span in image.spans():
            del self.spans[span.start]
            self.starts.remove(span.start)

    def add(self, path: str, file: MachO, loader: Image | None) -> Image:
        image = Image(path, file, self.next_address, loader)
        if image.end > IMAGES_END:
            raise LoadError(f"{path}: no room is left for images")
        if self.mapped_count == PROTECTED_IMAGES:
            self.memory.reserve_pool(image.address, IMAGES_END - image.address)
        self.next_address = image.end + IMAGE_GAP
        self.mapped_count += 1
        return self.admit(image)

    def admit(self, image: Image) -> Image:
        self.loaded.append(self.map(image))
        self.by_path[image.path] = image
        if image.file.install_name:
            self.by_name.setdefault(image.file.install_name, image)
        return image

    def remove(self, images: Iterable[Image]) -> None:
        for image in images:
            self.loaded.remove(image)
            del self.by_path[image.path]
            if self.by_name.get(image.file.install_name) is image:
                del self.by_name[image.file.install_name]
            self.unmap(image)
            image.dependencies_loaded = False  # one from the cache may be loaded again

    def activate(self, roots: Iterable[Image], added: Sequence[Image]) -> list[Image]:
        """Delay the added images that the roots do not need at once, and wake those they do.

        Return the images that the runtime is now to hear of."""
        sleeping = [image for image in self.loaded if image.delayed]
        for image in added:
            image.delayed = True
        pending = list(roots)
        while pending:
            image = pending.pop()
            if image.delayed:
                image.delayed = False
                pending += (child for link, child in image.links() if not link.delayed)
                pending += image.bound_to
        woken = [image for image in sleeping if not image.delayed]
        self.loaded.sort(key=lambda image: image in woken)
        return woken + [image for image in added if not image.delayed]

    def unused(self) -> list[Image]:
        """The images that nothing permanent or still open needs."""
        pending = [image for image in self.loaded if image.permanent or image.open_count]
        used = set(pending)
        while pending:
            image = pending.pop()
            needed = {*filter(None, image.dependencies), *image.bound_to} - used
            used |= needed
            pending += needed
        return [image for image in self.loaded if image not in used]

    # Searching

    def candidates(self, name: str, loader: Image) -> Iterator[str]:
        def expand(path: str, image: Image) -> str:
            path = path.replace("@loader_path", os.path.dirname(image.path))
            return path.replace("@executable_path", os.path.dirname(self.main.path))

        image: Image | None = loader
        while image and name.startswith("@rpath/"):
            yield from (name.replace("@rpath", expand(path, image)) for path in image.file.rpaths)
            image = image.loader
        yield expand(name, loader)
        yield os.path.join(os.path.dirname(self.main.path), os.path.basename(name))

    def locate(self, name: str, loader: Image) -> str | None:
        if name in self.by_name and name.startswith(("/", "@rpath/")):
            return self.by_name[name].path
        if cached := self.cached.get(ALIASES.get(name, name)):
            return cached.path
        if is_system(name):
            return self.system.path(name)
        found = filter(os.path.isfile, self.candidates(name, loader))
        return next((os.path.realpath(path) for path in found), None)

    def load(self, name: str, loader: Image) -> Image:
        """Map one image, unless it is mapped already."""
        path = self.locate(name, loader)
        if not path:
            raise LoadError(f"Library not loaded: {name}")
        if path in self.cached and path not in self.by_path:
            return self.admit(self.cached[path])
        return self.by_path.get(path) or self.add(path, MachO(path, [self.cpu.name]), loader)

    def load_link(self, link: Link, loader: Image) -> Image | None:
        if not self.locate(link.name, loader):
            if is_system(link.name):
                return self.load(LIBSYSTEM, loader)  # it stands in for libc++ and the rest too
            if link.weak:
                return None
        image = self.load(link.name, loader)
        if image.file.filetype != macho.MH_DYLIB:
            raise LoadError(f"Library not loaded: {link.name} is not a dylib")
        return image

    def load_dependencies(self, root: Image) -> None:
        """Map all of an image's direct dependencies, then descend into each in turn.

        One from the cache takes its place in the list only when the descent, or a link from
        another of the cache's images, reaches it."""
        pending = [root]
        unplaced: set[Image] = set()

        def place(image: Image | None) -> None:
            if image and image in unplaced:
                unplaced.remove(image)
                self.loaded.remove(image)
                self.loaded.append(image)

        while pending:
            image = pending.pop()
            place(image)
            if not image.dependencies_loaded:
                known = len(self.loaded)
                image.dependencies = [self.load_link(link, image) for link in image.file.links]
                image.dependencies_loaded = True
                unplaced.update(added for added in self.loaded[known:] if added.in_cache)
                for child in image.dependencies if image.in_cache else ():
                    place(child)
                pending += filter(None, reversed(image.dependencies))
