"""Type at LLDB's interactive prompt, through a terminal."""

import contextlib
import os
import pty
import select
import signal
import subprocess
from dataclasses import dataclass

import sandbox
import toolchain
from support.processes import TIMEOUT
from support.product import IMPORT_LOADER

POISON_FREED_MEMORY = {"MALLOC_PERTURB_": "165", "MallocScribble": "1"}


@dataclass(frozen=True)
class Prompt:
    """Each method returns what was shown, once that includes all of `awaited`."""

    lldb: subprocess.Popen
    terminal: int

    def type(self, line, *awaited):
        os.write(self.terminal, line.encode() + b"\n")
        return self._read_until(awaited)

    def press_ctrl_c(self, *awaited):
        self.lldb.send_signal(signal.SIGINT)
        return self._read_until(awaited)

    def _read_until(self, awaited):
        shown = ""
        while not all(text in shown for text in awaited):
            is_ready = select.select([self.terminal], [], [], TIMEOUT)[0]
            assert is_ready, f"{awaited} never came:\n{shown}"
            shown += os.read(self.terminal, 1 << 16).decode(errors="replace")
        return shown


@contextlib.contextmanager
def at_the_prompt(app, options=()):
    """A Prompt with `app` stopped at dyld's first instruction."""
    ours, theirs = pty.openpty()
    with sandbox.serve(app, options=options) as program:
        commands = [IMPORT_LOADER, *program.lldb_commands]
        arguments = [word for command in commands for word in ("-o", command)]
        with subprocess.Popen(
            [toolchain.llvm_tool("lldb"), "--no-lldbinit", "--no-use-colors", app, *arguments],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env={**os.environ, **POISON_FREED_MEMORY},
        ) as lldb:
            try:
                yield Prompt(lldb, ours)
            finally:
                lldb.kill()
                os.close(ours)
                os.close(theirs)
