"""Load objcload's commands: `command script import objcload.py`.

`plugin load` works too, but it hides the reason when the library will not load, and its commands
cannot complete their arguments.
"""

from __future__ import annotations

import ctypes
import os
import sys
from ctypes import CFUNCTYPE, c_bool, c_char_p, c_int, c_void_p

import lldb

# The types of plugin.cpp's callbacks.
_Adopt = CFUNCTYPE(c_bool, c_void_p, c_char_p, c_char_p, c_char_p, c_bool)
_Receive = CFUNCTYPE(None, c_char_p)


def _c_words(words: list[str]) -> ctypes.Array[c_char_p]:
    return (c_char_p * (len(words) + 1))(*map(os.fsencode, words))


class _Command:
    """A native command behind a Python one, which is the only kind that LLDB lets complete.

    It declares no options, so LLDB parses none and passes on every word, `-[Foo` too.
    """

    next: _Command  # see _construct()

    def __init__(
        self, library: ctypes.CDLL, owner: int, native: int, summary: str, help: str, repeats: bool
    ) -> None:
        self.library, self.owner, self.native = library, c_int(owner), c_void_p(native)
        self.summary, self.help, self.repeats = summary, help, repeats

    def __del__(self) -> None:
        self.library.objcload_release(self.native)

    def get_short_help(self) -> str:
        return self.summary

    def get_long_help(self) -> str:
        return self.help

    def get_args_definition(self) -> list[list[dict[str, object]]]:
        return [[{"arg_type": lldb.eArgTypeValue, "repeat": "star"}]]

    def get_repeat_command(self, _line: str) -> str | None:
        return None if self.repeats else ""

    def __call__(
        self,
        _debugger: lldb.SBDebugger,
        arguments: lldb.SBStructuredData,
        _context: lldb.SBExecutionContext,
        result: lldb.SBCommandReturnObject,
    ) -> None:
        items = map(arguments.GetItemAtIndex, range(arguments.GetSize()))
        words = [item.GetStringValue(1 << 16) or "" for item in items]
        self.library.objcload_execute(
            self.native, self.owner, _c_words(words), c_void_p(int(result.this))
        )

    def handle_argument_completion(self, words: list[str], index: int, column: int) -> object:
        typed = [*words[:index], "".join(words[index : index + 1])[:column]]
        found: list[str] = []
        receive = _Receive(lambda lines: found.extend(lines.decode().splitlines()))
        self.library.objcload_complete(self.native, self.owner, _c_words(typed), receive)
        if len(found) == 1:
            return {
                "completion": found[0],
                "mode": "partial" if found[0][-1] == "/" else "complete",
            }
        return {"values": found} if found else True


def _construct(_debugger: lldb.SBDebugger, _session: dict[str, object]) -> _Command:
    """What LLDB takes for the command's class. It can pass that no arguments of ours."""
    command = _Command.next
    del _Command.next
    return command


def _open_library() -> ctypes.CDLL:
    name = "libobjcload.dylib" if sys.platform == "darwin" else "libobjcload.so"
    # The plugin takes the SB API from whichever LLDB is running. When that is Python's
    # `import lldb`, its symbols are private until it is opened again like this.
    host = getattr(lldb._lldb, "__file__", None)
    if host:
        ctypes.CDLL(host, os.RTLD_GLOBAL | os.RTLD_NOLOAD)
    return ctypes.CDLL(os.path.join(os.path.dirname(os.path.realpath(__file__)), name))


def _can_complete() -> bool:
    try:
        from lldb.plugins.parsed_cmd import LLDBOptionValueParser
    except ImportError:
        return False
    return hasattr(LLDBOptionValueParser, "dest_for_option")  # it came with custom completion


def __lldb_init_module(debugger: lldb.SBDebugger, _session: dict[str, object]) -> None:
    try:
        library, owner = _open_library(), debugger.GetID()
    except OSError as error:  # LLDB would bury an exception in a traceback, and still succeed
        print(f"error: objcload cannot load its library: {error}", file=sys.stderr, flush=True)
        return

    def adopt(native: int, name: bytes, summary: bytes, help: bytes, repeats: bool) -> bool:
        _Command.next = _Command(library, owner, native, summary.decode(), help.decode(), repeats)
        result = lldb.SBCommandReturnObject()
        debugger.GetCommandInterpreter().HandleCommand(
            "command script add --parsed --synchronicity current "
            f"--class {__name__}._construct objcload {name.decode()}",
            result,
        )
        return bool(result.Succeeded())

    library.objcload_register.restype = c_bool
    if not library.objcload_register(owner, _Adopt(adopt) if _can_complete() else None):
        raise ImportError("objcload cannot add its commands to this debugger")
