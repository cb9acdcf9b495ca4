"""The built plugin and program."""

import os
import subprocess
from pathlib import Path

from support.processes import TIMEOUT

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OBJCLOAD_BUILD") or REPOSITORY / "build").resolve()
PLUGIN_LOADER = BUILD / "lib" / "objcload" / "objcload.py"
PROGRAM = BUILD / "bin" / "objcload"


def run_objcload(*arguments, timeout=TIMEOUT, **run_options):
    """Run the objcload program and return the CompletedProcess, whatever its exit status."""
    return subprocess.run(
        [PROGRAM, *arguments], capture_output=True, text=True, timeout=timeout, **run_options
    )
