"""Compile and link a Program."""

from __future__ import annotations

from pathlib import Path

import toolchain
from programs import load_commands, system_libraries
from programs.link_map import link_map_path
from programs.model import Image, Kind, Link, LinkKind, Options, Program, Source

COMPILE_FLAGS = ["-Wall", "-nostdinc", "-fno-builtin", "-fno-objc-arc", "-fno-stack-protector"]
KIND_FLAGS: dict[Kind, list[str]] = {"exe": [], "dylib": ["-dynamiclib"], "bundle": ["-bundle"]}
LINK_OPTIONS: dict[LinkKind, str] = {
    "weak": "-weak_library",
    "reexported": "-reexport_library",
    "upward": "-upward_library",
    "delayed": "-delay_library",
}
# ld64.lld has no upward or delay-init links, and writes a re-export as two load commands where
# Apple's linker writes one. These are linked as normal, then patched.
PATCHED_KINDS = () if toolchain.NATIVE else ("reexported", "upward", "delayed")


def build(program: Program, out_dir: Path, options: Options | None = None) -> Path:
    """Build every image into `out_dir` and return the path of the executable.

    The images refer to their debug info by absolute path, so the directory must not move."""
    out_dir = out_dir.resolve()
    _Builder(program, out_dir, options or Options()).build()
    return program.main_image.path(out_dir)


def _linker(*arguments: str | Path) -> list[str]:
    """Unlike -Wl, this leaves commas in paths alone."""
    return [word for argument in arguments for word in ("-Xlinker", str(argument))]


def _switch(name: str, enabled: bool) -> str:
    return f"-{name}" if enabled else f"-no_{name}"


class _Builder:
    def __init__(self, program: Program, out_dir: Path, options: Options) -> None:
        self.program, self.out_dir, self.options = program, out_dir, options
        self.header_dir = out_dir / "intermediates"
        self.objects: dict[str, list[Path]] = {}

    def build(self) -> None:
        self.header_dir.mkdir(parents=True, exist_ok=True)
        for name, text in self.program.headers.items():
            (self.header_dir / name).write_text(text)
        for image in self.program.images:
            self.objects[image.name] = self.compile(image)
        self.link_all()
        for image in self.program.images:
            if image.absent_at_run:
                image.path(self.out_dir).unlink()

    def compile(self, image: Image) -> list[Path]:
        directory = image.intermediates(self.out_dir)
        directory.mkdir(exist_ok=True)
        flags = [*COMPILE_FLAGS, f"-O{self.options.optimization}"]
        flags += [f"-I{system_libraries.INCLUDE}", f"-I{self.header_dir}", *image.compile_flags]
        if self.options.debug_info and not self.options.stripped:
            flags.append("-g")
        objects = []
        for index, source in enumerate(image.sources):
            prelude = []
            if isinstance(source, str):
                stem = "main" if image.kind == "exe" else Path(image.name).stem
                source = Source(f"{stem}{index or ''}.m", source)
                prelude = ["-include", "mini_objc.h"]
            if isinstance(source, Source):
                (directory / source.name).write_text(source.text)
                source = directory / source.name
            objects.append(directory / f"{source.name}.o")
            toolchain.clang(
                "-c", *flags, *prelude, source, "-o", objects[-1], arch=self.options.arch
            )
        return objects

    def link_all(self) -> None:
        """Link in the order given. An image that is needed early stands in as a stub."""
        linkable: set[str] = set()
        for image in self.program.images:
            for link in image.dependencies:
                if link.image not in linkable:
                    stub_flags = _linker("-undefined", "dynamic_lookup")
                    self.link(self.program.image(link.image), stub_flags)
                    linkable.add(link.image)
            libraries = [flag for link in image.dependencies for flag in self.library(link)]
            self.link(image, [*libraries, *image.link_flags])
            self.patch_links(image)
            linkable.add(image.name)

    def library(self, link: Link) -> list[str]:
        path = self.program.image(link.image).path(self.out_dir)
        if link.kind == "normal" or link.kind in PATCHED_KINDS:
            return _linker(path)
        return _linker(LINK_OPTIONS[link.kind], path)

    def link(self, image: Image, extra_flags: list[str]) -> None:
        path, options = image.path(self.out_dir), self.options
        path.parent.mkdir(parents=True, exist_ok=True)
        way_up = "/".join([".."] * (len(path.relative_to(self.out_dir).parts) - 1))
        # ld64.lld 19 crashes if asked for them on x86_64.
        relative_lists = options.relative_method_lists and (
            toolchain.NATIVE or options.arch != "x86_64"
        )
        flags: list[str | Path] = [
            *("-rpath", f"@loader_path/{way_up}"),  # ld64.lld needs the slash to find re-exports
            *("-map", link_map_path(image, self.out_dir)),
            _switch("fixup_chains", options.chained_fixups),
            _switch("objc_relative_method_lists", relative_lists),
        ]
        if not toolchain.NATIVE:
            flags += ["--threads=1", "-syslibroot", self.out_dir / "root"]
        if not (toolchain.NATIVE and options.category_merging):  # Apple's default, with no flag
            flags.append(_switch("objc_category_merging", options.category_merging))
        if image.kind == "dylib":
            flags += ["-install_name", _install_name(image)]
        if any(link.kind == "delayed" for link in image.dependencies):
            flags += ["-headerpad", "0x200"]  # such a load command is longer
        if options.stripped:
            flags += ["-x", "-S"]
        inputs = [*self.objects[image.name], *extra_flags, *system_libraries.link_arguments()]
        driver_flags = [*KIND_FLAGS[image.kind], *_linker(*flags)]
        toolchain.clang(*driver_flags, *map(str, inputs), "-o", path, arch=options.arch)

    def patch_links(self, image: Image) -> None:
        for link in image.dependencies:
            if link.kind in PATCHED_KINDS:
                library = _install_name(self.program.image(link.image))
                load_commands.set_link_kind(image.path(self.out_dir), library, link.kind)


def _install_name(image: Image) -> str:
    return image.install_name or f"@rpath/{image.name}"
