"""The built plugin and program."""

import os
import subprocess
import sys
from pathlib import Path

from support.processes import TIMEOUT

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OBJCLOAD_BUILD") or REPOSITORY / "build").resolve()
PLUGIN_LOADER = BUILD / "lib" / "objcload" / "objcload.py"
PLUGIN_LIBRARY = PLUGIN_LOADER.with_name(
    "libobjcload" + (".dylib" if sys.platform == "darwin" else ".so")
)
PROGRAM = BUILD / "bin" / "objcload"
# The two LLDB commands that load the plugin.
IMPORT_LOADER = f'command script import "{PLUGIN_LOADER}"'
LOAD_LIBRARY = f'plugin load "{PLUGIN_LIBRARY}"'


def run_objcload(*arguments, timeout=TIMEOUT, **run_options):
    """Run the objcload program and return the CompletedProcess, whatever its exit status."""
    return subprocess.run(
        [PROGRAM, *arguments], capture_output=True, text=True, timeout=timeout, **run_options
    )
