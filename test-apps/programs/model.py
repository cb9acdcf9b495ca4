"""What a program is made of, and the ways it can be built."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import toolchain

Kind = Literal["exe", "dylib", "bundle"]
LinkKind = Literal["normal", "weak", "reexported", "upward", "delayed"]


@dataclass(frozen=True)
class Source:
    """Source text under a file name, whose suffix picks the language."""

    name: str
    text: str


@dataclass(frozen=True)
class Link:
    """A load command naming another image of the program."""

    image: str
    kind: LinkKind = "normal"


def weak(image: str) -> Link:
    return Link(image, "weak")


def reexported(image: str) -> Link:
    return Link(image, "reexported")


def upward(image: str) -> Link:
    return Link(image, "upward")


def delayed(image: str) -> Link:
    """A delay-init link. The program must dlopen the image before it uses it."""
    return Link(image, "delayed")


@dataclass(frozen=True)
class Image:
    # The path below the output directory, and what other images call it in their links.
    name: str
    # In link order. A string is Objective-C text, compiled with mini_objc.h already included.
    sources: Sequence[Path | Source | str]
    kind: Kind = "dylib"
    # In load command order. A string is a normal link.
    links: Sequence[Link | str] = ()
    # The default is @rpath/NAME, and every image has the output directory as an rpath.
    install_name: str | None = None
    # Linked against, then deleted.
    absent_at_run: bool = False
    # Named in DYLD_INSERT_LIBRARIES by Program.environment.
    inserted: bool = False
    compile_flags: Sequence[str] = ()
    link_flags: Sequence[str] = ()

    @property
    def dependencies(self) -> list[Link]:
        return [Link(link) if isinstance(link, str) else link for link in self.links]

    def path(self, out_dir: Path) -> Path:
        """Where it is built. One with an absolute install name has that path below root/."""
        if self.install_name and self.install_name.startswith("/"):
            return out_dir / "root" / self.install_name.lstrip("/")
        return out_dir / self.name

    def intermediates(self, out_dir: Path) -> Path:
        """The directory of its objects, which hold the debug info, and of its link map."""
        return out_dir / "intermediates" / (self.name.replace("/", "_") + ".build")


def executable(sources: Sequence[Path | Source | str], name: str = "app", **fields: Any) -> Image:
    return Image(name, sources, "exe", **fields)


@dataclass(frozen=True)
class Program:
    images: Sequence[Image]
    # Text by file name, on every image's include path.
    headers: Mapping[str, str] = field(default_factory=dict)

    def image(self, name: str) -> Image:
        return {image.name: image for image in self.images}[name]

    @property
    def main_image(self) -> Image:
        """The executable or, in a program without one, the last image."""
        return next((image for image in self.images if image.kind == "exe"), self.images[-1])

    def environment(self, out_dir: Path) -> dict[str, str]:
        """The variables that the program built in `out_dir` is meant to be launched with."""
        inserted = [str(image.path(out_dir.resolve())) for image in self.images if image.inserted]
        return {"DYLD_INSERT_LIBRARIES": ":".join(inserted)} if inserted else {}


@dataclass(frozen=True)
class Options:
    arch: str = toolchain.ARCH
    optimization: int = 0
    # No local symbols, and so no debug info either.
    stripped: bool = False
    # Otherwise rebase and bind opcodes.
    chained_fixups: bool = True
    # Ignored for x86_64 off a Mac.
    relative_method_lists: bool = False
    category_merging: bool = False
    debug_info: bool = True
