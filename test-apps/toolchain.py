"""Build Mach-O with clang: natively on a Mac, and with no Apple SDK anywhere else."""

from __future__ import annotations

import hashlib
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

NATIVE = sys.platform == "darwin"
ARCH = os.environ.get("OBJCLOAD_ARCH") or (platform.machine() if NATIVE else "arm64")
CACHE = Path(__file__).resolve().parent.parent / "build" / "test-apps-cache"


def llvm_tool(name: str) -> str:
    """The command for clang, lldb, nm, strip, dsymutil and the like."""
    if name == "lldb" and os.environ.get("OBJCLOAD_LLDB"):
        return os.environ["OBJCLOAD_LLDB"]
    if NATIVE:
        return name
    return f"{name}-19" if name in ("clang", "lldb", "dsymutil") else f"llvm-{name}-19"


def clang(*arguments: str | Path, arch: str = ARCH, platform: str = "macos13") -> None:
    """Compile or link for Darwin."""
    cross = [] if NATIVE else ["-fuse-ld=lld", "-nostdlib", "-Wno-unused-command-line-argument"]
    target = f"{arch}-apple-{platform}"
    subprocess.run([llvm_tool("clang"), "-target", target, *cross, *arguments], check=True)


def cached_build(name: str, inputs: Iterable[Path | str], build: Callable[[Path], None]) -> Path:
    """Return a directory that `build` has filled, once per content of `inputs`."""
    digest = hashlib.sha256()
    for item in inputs:
        digest.update(item.read_bytes() if isinstance(item, Path) else item.encode())
    built = CACHE / f"{name}-{digest.hexdigest()[:12]}"
    if not built.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            work = Path(scratch, name)
            work.mkdir()
            build(work)
            try:
                work.rename(built)
            except OSError:
                if not built.exists():  # otherwise a parallel test built the same thing first
                    raise
    return built
