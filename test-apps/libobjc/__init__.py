"""Find the Objective-C runtime to test against, building the stand-in if need be."""

from __future__ import annotations

import os
from pathlib import Path

import toolchain

FILE_NAME = "libobjc.A.dylib"


def path(arch: str = toolchain.ARCH) -> Path:
    """The runtime that $OBJCLOAD_LIBOBJC names, or else the stand-in."""
    chosen = os.environ.get("OBJCLOAD_LIBOBJC")
    if not chosen:
        return build(arch)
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
    raise NotImplementedError(
        f"there is no {variant} stand-in for {arch} yet; set OBJCLOAD_LIBOBJC to a real runtime"
    )
