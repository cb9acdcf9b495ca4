"""Compile the sources in guest/ into dyld, dyld_sim and libSystem."""

from __future__ import annotations

import os
import struct
from pathlib import Path

import toolchain

from . import macho
from .system import DYLD_SIM, LIBSYSTEM

SOURCES = Path(__file__).resolve().parent / "guest"
FLAGS = [
    *("-dynamiclib", "-O2", "-Wall", "-ffreestanding", "-fno-stack-protector"),
    *("-Wl,-undefined,dynamic_lookup", "-Wl,-fixup_chains"),
]


def mark_as_dylinker(path: Path) -> None:
    """ld64.lld has no -dylinker, and LLDB recognizes dyld by its file type."""
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, 12, macho.MH_DYLINKER)
    for command, pos in macho.load_commands(data):
        if command == macho.LC_ID_DYLIB:
            struct.pack_into("<I", data, pos, macho.LC_ID_DYLINKER)
    path.write_bytes(data)


def build(install_name: str, arch: str, stubs: str) -> str:
    """Return the file, which is compiled once per version of the sources."""
    name, is_dyld = os.path.basename(install_name), install_name != LIBSYSTEM
    sources = sorted(SOURCES.glob("dyld.c" if is_dyld else "libsystem/*.c"))

    def compile_into(work: Path) -> None:
        (work / "stubs.S").write_text(stubs)
        inputs = [*sources, work / "stubs.S"]
        output = ["-install_name", install_name, "-o", str(work / name)]
        flags = [*FLAGS, f"-I{SOURCES}", f"-DIS_DYLD_SIM={install_name == DYLD_SIM:d}"]
        platform = "ios16-simulator" if install_name == DYLD_SIM else "macos13"
        toolchain.clang(*flags, *output, *inputs, arch=arch, platform=platform)
        if is_dyld:
            mark_as_dylinker(work / name)

    files = sorted(path for path in SOURCES.rglob("*") if path.is_file())
    inputs: list[Path | str] = [stubs, Path(__file__), *files]
    return str(toolchain.cached_build(f"sandbox-{arch}-{name}", inputs, compile_into) / name)
