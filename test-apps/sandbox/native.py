"""On a Mac there is no sandbox: LLDB launches the program itself."""

from __future__ import annotations

import contextlib
import os
import shlex
import threading
import tty
from collections.abc import Callable, Iterator, Mapping
from select import select


def launch_command(env: Mapping[str, str], *more: str) -> str:
    variables = (
        word for name, value in env.items() for word in ("--environment", f"{name}={value}")
    )
    return shlex.join(["process", "launch", "--stop-at-entry", *variables, *more])


@contextlib.contextmanager
def captured_terminal() -> Iterator[tuple[str, Callable[[], str]]]:
    """Yield a terminal's name and its contents. Unlike a file, it keeps printf line-buffered."""
    reader, writer = os.openpty()
    tty.setraw(writer)
    text, lock, finished = bytearray(), threading.Lock(), threading.Event()

    def drain() -> None:
        with lock:
            while select([reader], [], [], 0)[0]:
                text.extend(os.read(reader, 1 << 16))

    def keep_draining() -> None:
        while not finished.is_set():
            select([reader], [], [], 0.05)
            drain()

    def output() -> str:
        if not finished.is_set():
            drain()
        return text.decode(errors="replace")

    thread = threading.Thread(target=keep_draining, daemon=True)
    thread.start()
    try:
        yield os.ttyname(writer), output
    finally:
        finished.set()
        thread.join()
        drain()
        os.close(reader)
        os.close(writer)
