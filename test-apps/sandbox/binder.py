"""Resolve an image's imports and apply its fixups."""

from __future__ import annotations

import struct
import sys
from collections.abc import Callable, Iterable

from .cpu import Stop
from .fixups import MAIN_EXECUTABLE, SELF, Import
from .image import Image
from .images import Images
from .integers import U64, align
from .machine import Machine
from .macho import LoadError
from .memory import EXECUTE, READ
from .system import LIBSYSTEM, is_system

THUNKS_SIZE = 0x10000


class Binder:
    def __init__(self, machine: Machine, images: Images) -> None:
        self.machine, self.memory, self.cpu = machine, machine.memory, machine.cpu
        self.images = images
        self.flat: dict[str, Image] = {}  # the first image that exports each name
        self.dyld_exports: dict[str, int] = {}
        self.missing: dict[str, int] = {}
        self.next_thunk = self.thunks_end = 0

    def index(self, images: Iterable[Image]) -> None:
        """Offer these images' exports to flat lookups, after all earlier ones."""
        for image in images:
            if not image.hidden:
                self.flat.update(dict.fromkeys(image.exports.keys() - self.flat.keys(), image))

    def reindex(self) -> None:
        self.flat.clear()
        self.index(self.images.loaded)

    def find_flat(self, name: str, client: Image) -> int | None:
        if name in self.flat:
            client.bound_to.add(self.flat[name])
            return self.flat[name].exports[name]
        return client.exports.get(name, self.dyld_exports.get(name))

    def find(self, image: Image, wanted: Import) -> int | None:
        if wanted.ordinal < MAIN_EXECUTABLE:
            return self.find_flat(wanted.name, image)
        if wanted.ordinal > SELF:
            library = image.dependencies[wanted.ordinal - 1]
        else:
            library = image if wanted.ordinal == SELF else self.images.main
        if not library:
            return 0
        addr = library.find_export(wanted.name)
        if addr is None and is_system(library.file.install_name):
            # The stand-ins do not divide the system's symbols as Apple's libraries do.
            return self.find_flat(wanted.name, image)
        if addr is None and not wanted.weak:
            raise LoadError(f"Symbol not found: {wanted.name}, expected in {library.path}")
        return addr

    def resolve(self, image: Image, wanted: Import) -> int:
        addr = self.find(image, wanted)
        if addr is None:
            return 0 if wanted.weak else self.missing_symbol(wanted.name)
        return addr and (addr + wanted.addend) & U64

    def bind(self, image: Image) -> None:
        # The cache is bound already. Only libSystem calls dyld, which may have moved since.
        if not image.in_cache or image.file.install_name == LIBSYSTEM:
            self.apply_fixups(image)

    def apply_fixups(self, image: Image) -> None:
        resolved: dict[Import, int] = {}
        store, slide = struct.Struct("<Q").pack_into, image.slide
        start, end, data = 0, 0, memoryview(b"")  # unslid bounds of the segment last written
        for addr, target in image.fixups():
            if not start <= addr < end:
                region = self.memory.region_at(addr + slide)
                if not region:
                    raise LoadError(f"{image.path}: a fixup lies outside the image")
                start, end, data = region.start - slide, region.end - slide, region.data
            if isinstance(target, int):
                store(data, addr - start, (target + slide) & U64)
            else:
                if target not in resolved:
                    resolved[target] = self.resolve(image, target)
                store(data, addr - start, resolved[target])

    def missing_symbol(self, name: str) -> int:
        """A system symbol with no stand-in is an error only if it gets called."""

        def complain() -> Stop:
            print(f"sandbox: call to unimplemented {name}", file=sys.stderr)
            return Stop("abort")

        if name not in self.missing:
            self.missing[name] = self.add_thunk(complain)
        return self.missing[name]

    def add_thunk(self, on_trap: Callable[[], Stop]) -> int:
        code = self.cpu.trap_code + self.cpu.return_code
        if self.next_thunk + len(code) > self.thunks_end:
            self.next_thunk = self.memory.allocate(THUNKS_SIZE, READ | EXECUTE)
            self.thunks_end = self.next_thunk + THUNKS_SIZE
        addr = self.next_thunk
        self.next_thunk += align(len(code), 8)
        self.memory.write(addr, code)
        self.machine.traps[addr] = (on_trap, 0)
        return addr
