"""Find the Objective-C runtime to test against, building the stand-in if need be."""

from __future__ import annotations

import os
from pathlib import Path

import toolchain

FILE_NAME = "libobjc.A.dylib"
TRAMPOLINES = "libobjc-trampolines.dylib"  # built beside it
HERE = Path(__file__).resolve().parent

# The extra compiler flags of each variant. README.md says what they stand for.
VARIANTS: dict[str, list[str]] = {
    "plain": [],
    "moved": ["-DMOVED_LINKS"],
    "moved-ro": ["-DMOVED_LINKS", "-DMOVED_RO"],
    "signed": ["-DPRETEND_SIGNATURES"],
    # The hints would tie its code to its data, which the cache moves away.
    "cache": ["-DSHARED_CACHE", "-Wl,-ignore_optimization_hints"],
    "stripped": ["-Wl,-x"],
}

_FLAGS = [
    *("-std=c11", "-ffreestanding", "-nostdlibinc", "-Wall", "-Wextra", "-Werror"),
    *("-O2", "-fno-stack-protector", "-fvisibility=hidden"),
    # NSObject implements the calls that clang would turn its own messages into.
    "-fno-objc-convert-messages-to-runtime-calls",
    *("-dynamiclib", "-nostdlib"),
    *("-install_name", f"/usr/lib/{FILE_NAME}", "-current_version", "228"),
]


def path(arch: str = toolchain.ARCH, variant: str = "plain") -> Path:
    """The runtime that $OBJCLOAD_LIBOBJC names, or else this variant of the stand-in."""
    chosen = os.environ.get("OBJCLOAD_LIBOBJC")
    if not chosen:
        return build(arch, variant)
    library = Path(chosen).absolute()
    if not library.is_file():
        raise FileNotFoundError(f"OBJCLOAD_LIBOBJC names {library}, which is not a file")
    if library.name != FILE_NAME:
        raise ValueError(
            f"OBJCLOAD_LIBOBJC names {library}, but LLDB only recognizes a runtime "
            f"in a file called {FILE_NAME}"
        )
    return library


def build(arch: str = toolchain.ARCH, variant: str = "plain") -> Path:
    """Build the stand-in, or reuse an earlier build of the same sources."""
    if variant not in VARIANTS:
        raise ValueError(f"the stand-in has no variant {variant!r}, only {', '.join(VARIANTS)}")
    if variant == "signed" and arch != "arm64":
        raise ValueError(f"only arm64 has signed pointers, not {arch}")
    flags = [*_FLAGS, *VARIANTS[variant]]
    if arch == "arm64":  # as in Apple's build; lld 19 crashes on this flag for x86_64
        flags.append("-Wl,-objc_relative_method_lists")
    files = [*sorted((HERE / "src").iterdir()), HERE / "libSystem.tbd"]
    trampolines = HERE / "trampolines.S"
    inputs = [file for file in files if file.suffix in (".c", ".m", ".S", ".tbd")]

    def link(directory: Path) -> None:
        toolchain.clang(*flags, *map(str, inputs), "-o", directory / FILE_NAME, arch=arch)
        naming = ["-install_name", f"/usr/lib/{TRAMPOLINES}", "-o", str(directory / TRAMPOLINES)]
        toolchain.clang("-dynamiclib", "-nostdlib", *naming, trampolines, arch=arch)

    key: list[Path | str] = [*flags, *files, trampolines]
    return toolchain.cached_build(f"libobjc-{arch}-{variant}", key, link) / FILE_NAME
