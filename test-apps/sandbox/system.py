"""The files of the guest's operating system: dyld, libSystem, libobjc and the root."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

import toolchain

LIBSYSTEM, LIBOBJC = "/usr/lib/libSystem.B.dylib", "/usr/lib/libobjc.A.dylib"
TRAMPOLINES = "/usr/lib/libobjc-trampolines.dylib"
DYLD, DYLD_SIM = "/usr/lib/dyld", "/usr/lib/dyld_sim"
ALIASES = {"/usr/lib/libobjc.dylib": LIBOBJC, "/usr/lib/libSystem.dylib": LIBSYSTEM}


def is_system(install_name: str) -> bool:
    return install_name.startswith(("/usr/lib/", "/System/"))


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
