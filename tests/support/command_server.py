"""Runs inside LLDB: takes one command a line from a socket and answers with its result."""

import json
import socket

import lldb


def selected_context(debugger):
    """What LLDB's prompt would give a command. The default is that of the enclosing `script`."""
    target = debugger.GetSelectedTarget()
    process = target.GetProcess()
    if process.GetState() in (lldb.eStateStopped, lldb.eStateCrashed):
        return lldb.SBExecutionContext(process.GetSelectedThread().GetSelectedFrame())
    return lldb.SBExecutionContext(process if process.IsValid() else target)


def serve(debugger, descriptor):
    with socket.socket(fileno=descriptor) as channel, channel.makefile("rw") as stream:
        channel.setblocking(True)
        for line in stream:
            result = lldb.SBCommandReturnObject()
            debugger.GetCommandInterpreter().HandleCommand(
                json.loads(line), selected_context(debugger), result
            )
            reply = [result.GetOutput() or "", result.GetError() or "", result.Succeeded()]
            print(json.dumps(reply), file=stream, flush=True)
