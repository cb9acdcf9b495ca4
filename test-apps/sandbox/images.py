"""Find images, map them and their dependencies in dyld's order, and unmap them."""

from __future__ import annotations

import bisect
import os
import struct
from collections.abc import Iterable, Iterator

from . import macho
from .cpu import Cpu
from .macho import Export, Link, LoadError, MachO, Reexport
from .memory import align
from .system import LIBSYSTEM, System, is_system

FIRST_IMAGE_ADDRESS, IMAGES_END, IMAGE_GAP = 0x104A8C000, 0x150000000, 0x14000
PROTECTED_IMAGES = (
    32  # later ones share a pool, since Unicorn slows and then fails with many regions
)
S_MOD_INIT_FUNC_POINTERS, S_INIT_FUNC_OFFSETS = 0x9, 0x16


class Image:
    def __init__(self, path: str, file: MachO, address: int, loader: Image | None) -> None:
        self.path, self.file, self.address = path, file, address
        self.loader = loader  # the image that asked for this one, whose rpaths it inherits
        self.slide = address - file.base
        self.segments = [s for s in file.segments if s.vmsize and s.name != "__PAGEZERO"]
        self.end = align(max(s.vmaddr + s.vmsize for s in self.segments) + self.slide)
        self.exports: dict[str, int] = {}
        self.reexports: dict[str, Reexport] = {}
        for name, symbol in file.exports():
            if isinstance(symbol, Export):
                self.exports[name] = symbol.value + (0 if symbol.absolute else self.slide)
            else:
                self.reexports[name] = symbol
        self.dependencies: list[Image | None] = []  # one per link; None if weak and missing
        self.bound_to: set[Image] = set()  # besides those, what a flat lookup found
        self.dependencies_loaded = self.initialized = False
        self.open_count = 0
        self.hidden = False  # from flat lookups, by RTLD_LOCAL
        self.has_objc = bool(file.section("__objc_imageinfo"))
        self.may_have_load = any(
            file.section(name, "__DATA") for name in ("__objc_nlclslist", "__objc_nlcatlist")
        )
        # Of the images with Objective-C or Swift, dyld unloads only bundles without Swift.
        self.permanent = bool(
            (self.has_objc and file.filetype != macho.MH_BUNDLE)
            or any(section.name.startswith("__swift5_") for section in file.sections)
            or file.flags & macho.MH_HAS_TLV_DESCRIPTORS
        )

    def links(self) -> Iterator[tuple[Link, Image]]:
        return ((link, image) for link, image in zip(self.file.links, self.dependencies) if image)

    def find_export(self, name: str, visited: tuple[Image, ...] = ()) -> int | None:
        """Look in this image and in what it re-exports."""
        if name in self.exports or self in visited:
            return self.exports.get(name)
        if name in self.reexports:
            ordinal, name = self.reexports[name]
            libraries = [self.dependencies[ordinal - 1]]
        else:
            libraries = [image for link, image in self.links() if link.reexport]
        found = (image.find_export(name, (*visited, self)) for image in libraries if image)
        return next((addr for addr in found if addr is not None), None)

    def symbol_at(self, addr: int) -> tuple[int, str]:
        """The address and name of the nearest symbol at or below addr."""
        symbols = ((value + self.slide, name) for name, value, _ in self.file.symbols())
        return max((symbol for symbol in symbols if symbol[0] <= addr), default=(0, ""))


class Images:
    def __init__(self, cpu: Cpu, system: System, path: str, executable: MachO) -> None:
        self.cpu, self.memory, self.system = cpu, cpu.memory, system
        self.loaded: list[Image] = []  # in the order of flat lookups; dyld is not among them
        self.by_path: dict[str, Image] = {}
        self.by_name: dict[str, Image] = {}  # by install name
        self.by_address: dict[int, Image] = {}
        self.addresses: list[int] = []  # sorted
        self.next_address = FIRST_IMAGE_ADDRESS
        self.main = self.add(os.path.realpath(path), executable, None)

    def at(self, addr: int) -> Image | None:
        index = bisect.bisect_right(self.addresses, addr)
        image = self.by_address[self.addresses[index - 1]] if index else None
        return image if image and addr < image.end else None

    def constructors(self, image: Image) -> Iterator[int]:
        layouts = {S_INIT_FUNC_OFFSETS: ("<I", image.address), S_MOD_INIT_FUNC_POINTERS: ("<Q", 0)}
        for section in image.file.sections:
            if section.type in layouts:
                layout, base = layouts[section.type]
                table = self.memory.read(section.addr + image.slide, section.size)
                yield from (base + entry for (entry,) in struct.iter_unpack(layout, table))

    # Mapping

    def map(self, image: Image) -> Image:
        for segment in image.segments:
            start = segment.vmaddr + image.slide
            self.memory.map(start, align(segment.vmsize, self.cpu.page_size), segment.initprot)
            end = segment.fileoff + segment.filesize
            self.memory.write(start, image.file.data[segment.fileoff : end])
        self.by_address[image.address] = image
        bisect.insort(self.addresses, image.address)
        return image

    def unmap(self, image: Image) -> None:
        for segment in image.segments:
            self.memory.unmap(segment.vmaddr + image.slide)
        del self.by_address[image.address]
        self.addresses.remove(image.address)

    def add(self, path: str, file: MachO, loader: Image | None) -> Image:
        image = Image(path, file, self.next_address, loader)
        if image.end > IMAGES_END:
            raise LoadError(f"{path}: no room is left for images")
        if len(self.loaded) == PROTECTED_IMAGES and not self.memory.pool:
            self.memory.reserve_pool(image.address, IMAGES_END - image.address)
        self.next_address = image.end + IMAGE_GAP
        self.loaded.append(self.map(image))
        self.by_path[path] = image
        if file.install_name:
            self.by_name.setdefault(file.install_name, image)
        return image

    def remove(self, images: Iterable[Image]) -> None:
        for image in images:
            self.loaded.remove(image)
            del self.by_path[image.path]
            if self.by_name.get(image.file.install_name) is image:
                del self.by_name[image.file.install_name]
            self.unmap(image)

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
        if is_system(name):
            return self.system.path(name)
        found = filter(os.path.isfile, self.candidates(name, loader))
        return next((os.path.realpath(path) for path in found), None)

    def load(self, name: str, loader: Image) -> Image:
        """Map one image, unless it is mapped already."""
        path = self.locate(name, loader)
        if not path:
            raise LoadError(f"Library not loaded: {name}")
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
        """Map all of an image's direct dependencies, then descend into each in turn."""
        pending = [root]
        while pending:
            image = pending.pop()
            if not image.dependencies_loaded:
                image.dependencies = [self.load_link(link, image) for link in image.file.links]
                image.dependencies_loaded = True
                pending += filter(None, reversed(image.dependencies))
