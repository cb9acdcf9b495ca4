"""The files of the guest's operating system: dyld, libSystem and libobjc."""

from __future__ import annotations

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
DYLD = "/usr/lib/dyld"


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
    """Compile dyld or libSystem, once per version of the sources."""
    name, is_dyld = os.path.basename(install_name), install_name != LIBSYSTEM
    sources: Iterable[Path] = [SOURCES / "dyld.c"] if is_dyld else SOURCES.glob("libsystem/*.c")

    def compile_into(work: Path) -> None:
        (work / "stubs.S").write_text(stubs)
        inputs = [*sorted(sources), work / "stubs.S"]
        output = ["-install_name", install_name, "-o", str(work / name)]
        toolchain.clang(*FLAGS, f"-I{SOURCES}", *output, *inputs, arch=arch)
        if is_dyld:
            mark_as_dylinker(work / name)

    files = sorted(path for path in SOURCES.rglob("*") if path.is_file())
    inputs: list[Path | str] = [stubs, Path(__file__), *files]
    return str(toolchain.cached_build(f"sandbox-{arch}-{name}", inputs, compile_into) / name)


class System:
    """Finds the file behind a system install name."""

    def __init__(self, arch: str, libobjc: str, dyld_stubs: str, libsystem_stubs: str) -> None:
        macho.MachO(libobjc, [arch])  # refuse a wrong file now, not halfway through the launch
        self.dyld = build(DYLD, arch, dyld_stubs)
        self.files = {
            LIBSYSTEM: build(LIBSYSTEM, arch, libsystem_stubs),
            LIBOBJC: os.path.abspath(libobjc),
        }

    def path(self, install_name: str) -> str | None:
        aliases = {"/usr/lib/libobjc.dylib": LIBOBJC, "/usr/lib/libSystem.dylib": LIBSYSTEM}
        install_name = aliases.get(install_name, install_name)
        return self.files.get(install_name)
