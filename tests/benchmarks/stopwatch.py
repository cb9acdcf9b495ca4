"""Runs inside LLDB: times one command, without the cost of passing its output to the caller."""

import ctypes
import json
import re
import time
from pathlib import Path

import lldb
from command_server import selected_context


def kilobytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1])


def measure(debugger, command, report):
    ctypes.CDLL(None).malloc_trim(0)  # or what an earlier command freed would go uncounted
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    result, context, before = (
        lldb.SBCommandReturnObject(),
        selected_context(debugger),
        kilobytes("VmRSS"),
    )
    start = time.perf_counter()
    debugger.GetCommandInterpreter().HandleCommand(command, context, result)
    seconds = time.perf_counter() - start
    memory = (kilobytes("VmHWM") - before) * 1024
    error = None if result.Succeeded() else result.GetError()
    lines = (result.GetOutput() or "").count("\n")
    Path(report).write_text(json.dumps([seconds, memory, lines, error]))
