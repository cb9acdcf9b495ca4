"""A Mach-O file at an address, with what dyld records about it."""

from __future__ import annotations

from collections.abc import Iterator

from . import macho
from .fixups import Import, fixups
from .integers import align
from .macho import Export, Link, MachO, Reexport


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
        self.delayed = False  # mapped and bound, but so far reached only by delay-init links
        self.in_cache = False
        self.objc_optimized = False  # by the cache, or by dyld for a prebuilt app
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

    def spans(self) -> list[range]:
        """The addresses that are this image's."""
        return [range(self.address, self.end)]

    def fixups(self) -> Iterator[tuple[int, Import | int]]:
        return fixups(self.file)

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
