"""Load objcload's native commands: `command script import objcload.py`.

`plugin load` works too, but when the library will not load it hides the reason.
"""

from __future__ import annotations

import ctypes
import os
import sys

import lldb


def __lldb_init_module(debugger: lldb.SBDebugger, _session: dict[str, object]) -> None:
    name = "libobjcload.dylib" if sys.platform == "darwin" else "libobjcload.so"
    path = os.path.join(os.path.dirname(os.path.realpath(__file__)), name)
    try:
        # The plugin takes the SB API from whichever LLDB is running. When that is Python's
        # `import lldb`, its symbols are private until it is opened again like this.
        host = getattr(lldb._lldb, "__file__", None)
        if host:
            ctypes.CDLL(host, os.RTLD_GLOBAL | os.RTLD_NOLOAD)
        register = ctypes.CDLL(path).objcload_register
    except OSError as error:
        raise ImportError(f"objcload cannot load its library: {error}") from None
    register.restype = ctypes.c_bool
    if not register(debugger.GetID()):
        raise ImportError("objcload cannot add its commands to this debugger")
