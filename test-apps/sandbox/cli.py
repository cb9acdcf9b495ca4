"""The command line of test-apps/run."""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import toolchain

from . import native, session


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="Run a Mach-O program: in the sandbox, or natively on a Mac.",
        usage="%(prog)s [OPTIONS] APP [ARGS]\n"
        "       %(prog)s [OPTIONS] --debug APP [ARGS] [-- LLDB ARGS]",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--debug", action="store_true", help="start LLDB, stopped at the first instruction")
    add("--env", action="append", default=[], metavar="K=V", help="set a variable for APP")
    add("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    if toolchain.NATIVE:
        return parser

    add = parser.add_argument_group("the process").add_argument
    add("--libobjc", metavar="PATH", help="the runtime (default: $OBJCLOAD_LIBOBJC or stand-in)")
    add("--root", type=Path, metavar="DIR", help="more system images (default: root beside APP)")
    add("--simulator", action="store_true", help="launch through dyld_sim, in a runtime root")
    add("--shared-cache", action="store_true", help="put the system's images in a shared cache")
    add("--no-cache-files", action="store_true", help="leave the debugger no files of the cache")
    add("--prebuilt", action="store_true", help="let dyld do the app's Objective-C fixups")
    add("--list-delayed", action="store_true", help="show the debugger delay-init images too")
    add("--images-at-entry", action="store_true", help="map every image before the first stop")
    add(
        "--old-dyld",
        action="store_true",
        default="OBJCLOAD_OLD_DYLD" in os.environ,
        help="a dyld that LLDB 16 can follow (default: $OBJCLOAD_OLD_DYLD)",
    )
    add("--keep-freed", action="store_true", help="freed blocks keep their bytes, also if reused")

    add = parser.add_argument_group("the debug server").add_argument
    add("--port", type=int, metavar="N", help="wait for a debugger on 127.0.0.1 (0: any port)")
    add("--latency-ms", type=float, default=0, metavar="N", help="delay every reply")
    add(
        "--disable-packet",
        action="append",
        default=[],
        metavar="NAME",
        help="answer this packet as unsupported (_M models a target that forbids JIT)",
    )
    add("--parent-fd", type=int, help=argparse.SUPPRESS)  # see session.listening
    return parser


def run_lldb(app: str, command: str, lldb_arguments: Sequence[str]) -> int:
    """Hand the user's terminal to LLDB."""
    # A handler, unlike SIG_IGN, is not inherited: LLDB gets Ctrl-C and this process outlives it.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call([toolchain.llvm_tool("lldb"), app, "-o", command, *lldb_arguments])
    finally:
        signal.signal(signal.SIGINT, previous)


def debug(flags: list[str], command: list[str], env: dict[str, str]) -> int:
    split = command.index("--") if "--" in command else len(command)
    (app, *arguments), lldb_arguments = command[:split], command[split + 1 :]
    if toolchain.NATIVE:
        launch = native.launch_command(env, *(["--", *arguments] if arguments else []))
        return run_lldb(app, launch, lldb_arguments)
    flags = [flag for flag in flags if flag != "--debug"]
    try:
        with session.listening([*flags, app, *arguments]) as port:
            return run_lldb(app, session.attach_command(port), lldb_arguments)
    except session.StartError:
        return 1  # the sandbox has said why


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    if not options.command or options.command[0] == "--":
        parser.error("APP is missing")
    env = {name: value for name, _, value in (item.partition("=") for item in options.env)}
    if options.debug:
        return debug(sys.argv[1 : -len(options.command)], options.command, env)
    if toolchain.NATIVE:
        os.execve(options.command[0], options.command, {**os.environ, **env})

    if (options.no_cache_files or options.prebuilt) and not options.shared_cache:
        parser.error("--no-cache-files and --prebuilt need --shared-cache")

    from . import process  # needs Unicorn, which a Mac does not

    return process.run(options, env)
