"""Start a program for LLDB to take over, stopped at its first instruction."""

from __future__ import annotations

import contextlib
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import toolchain

from . import native

RUN = Path(__file__).resolve().parent.parent / "run"


class StartError(RuntimeError):
    """The sandbox ended before it could take a debugger."""


@dataclass(frozen=True)
class Session:
    lldb_commands: list[str]  # to be run after `lldb APP`
    output: Callable[[], str]  # the program's standard output and error so far, interleaved
    port: int | None = None  # of the gdb-remote server; a native program has none


@contextlib.contextmanager
def serve(
    app: Path | str,
    libobjc: Path | str | None = None,
    env: Mapping[str, str] | None = None,
    options: Sequence[Path | str] = (),
) -> Iterator[Session]:
    """Offer `app` to one debugger. `options` are those of test-apps/run."""
    if toolchain.NATIVE:
        if options:
            raise ValueError("sandbox options do not apply to a native program")
        with native.captured_terminal() as (name, output):
            launch = native.launch_command(env or {}, "--stdout", name, "--stderr", name)
            yield Session([launch], output)
        return
    arguments = [*options, *(f"--env={name}={value}" for name, value in (env or {}).items())]
    if libobjc:
        arguments += ["--libobjc", libobjc]
    with tempfile.NamedTemporaryFile("ab", prefix="sandbox-") as log:

        def logged() -> str:
            return Path(log.name).read_text(errors="replace")

        with contextlib.ExitStack() as stack:
            try:
                port = stack.enter_context(listening([*arguments, app], log.fileno()))
            except StartError:
                raise StartError(logged().strip()) from None
            yield Session([attach_command(port)], logged, port)


def attach_command(port: int) -> str:
    return f"gdb-remote 127.0.0.1:{port}"


@contextlib.contextmanager
def listening(arguments: Sequence[Path | str], output: int | None = None) -> Iterator[int]:
    """Run the sandbox as a subprocess and yield its port."""
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            process = subprocess.Popen(
                [sys.executable, RUN, "--port=0", f"--parent-fd={theirs.fileno()}", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C at LLDB's prompt is not meant for the sandbox
            )
        try:
            port = ours.recv(16)
            if not port:
                process.wait()
                raise StartError("the sandbox did not start")
            yield int(port)
        finally:
            process.kill()
            process.wait()
