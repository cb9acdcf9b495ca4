"""The files of the guest's operating system: dyld, libSystem, libobjc and the root."""

from __future__ import annotations

import contextlib
import os
import struct
from collections.abc import Iterable
from pathlib import Path

import toolchain

from . import macho

SOURCES = Path(__file__).resolve().parent / "guest"
FLAGS = [
    *("-dynamiclib", "-O2", "-Wall", "-ffreestanding", "-fno-stack-protector"),
    *("-Wl,-undefined,dynamic_lookup", "-Wl,-fixup_chains"),
]
LIBSYSTEM, LIBOBJC = "/usr/lib/libSystem.B.dylib", "/usr/lib/libobjc.A.dylib"
TRAMPOLINES = "/usr/lib/libobjc-trampolines.dylib"
DYLD, DYLD_SIM = "/usr/lib/dyld", "/usr/lib/dyld_sim"
ALIASES = {"/usr/lib/libobjc.dylib": LIBOBJC, "/usr/lib/libSystem.dylib": LIBSYSTEM}


def is_system(install_name: str) -> bool:
    return install_name.startswith(("/usr/lib/", "/System/"))


def mark_as_dylinker(path: Path) -> None:
    """ld64.lld has no -dylinker, and LLDB recognizes dyld by its file type."""
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, 12, macho.MH_DYLINKER)
    for command, pos in macho.load_commands(data):
        if command == macho.LC_ID_DYLIB:
            struct.pack_into("<I", data, pos, macho.LC_ID_DYLINKER)
    path.write_bytes(data)


def build(install_name: str, arch: str, stubs: str) -> str:
    """Compile dyld, dyld_sim or libSystem, once per version of the sources."""
    name, is_dyld = os.path.basename(install_name), install_name != LIBSYSTEM
    sources: Iterable[Path] = [SOURCES / "dyld.c"] if is_dyld else SOURCES.glob("libsystem/*.c")

    def compile_into(work: Path) -> None:
        (work / "stubs.S").write_text(stubs)
        inputs = [*sorted(sources), work / "stubs.S"]
        output = ["-install_name", install_name, "-o", str(work / name)]
        flags = [*FLAGS, f"-I{SOURCES}", f"-DIS_DYLD_SIM={install_name == DYLD_SIM:d}"]
        platform = "ios16-simulator" if install_name == DYLD_SIM else "macos13"
        toolchain.clang(*flags, *output, *inputs, arch=arch, platform=platform)
        if is_dyld:
            mark_as_dylinker(work / name)

    files = sorted(path for path in SOURCES.rglob("*") if path.is_file())
    inputs: list[Path | str] = [stubs, Path(__file__), *files]
    return str(toolchain.cached_build(f"sandbox-{arch}-{name}", inputs, compile_into) / name)


class System:
    """Finds the file behind a system install name."""

    def __init__(self, files: dict[str, str], root: Path, simulator: bool) -> None:
        """`files` has the stand-ins and libobjc, by install name. The rest is under `root`."""
        self.files, self.root = files, root.resolve()
        self.runtime_root: Path | None = None
        if simulator:
            key = [*files.values(), str(self.root) if root.is_dir() else ""]
            self.runtime_root = toolchain.cached_build("simulator", key, lambda _: None)
            self.runtime_root /= "RuntimeRoot"

    def path(self, install_name: str) -> str | None:
        install_name = ALIASES.get(install_name, os.path.normpath(install_name))
        file = self.files.get(install_name) or f"{self.root}{install_name}"
        if not os.path.isfile(file):
            return None
        if not self.runtime_root or install_name == DYLD:  # the first dyld is the host's
            return file
        link = self.runtime_root / install_name.lstrip("/")  # LLDB must find a file there
        link.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):
            link.symlink_to(file)
        return str(link)
