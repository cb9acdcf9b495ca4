"""Drive the real lldb program, in batch mode and without the user's init file.

with debug(app) as lldb:
    lldb.run_to("+[Opener load]")
    assert lldb.json("objcload list")["phase"] == "loading"
"""

import contextlib
import json
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import sandbox
import toolchain
from support.processes import TIMEOUT
from support.product import IMPORT_LOADER, PLUGIN_LOADER
from support.running import BASE_ENVIRONMENT
from support.traffic import Traffic

COMMAND_SERVER = Path(__file__).with_name("command_server.py")


@dataclass(frozen=True)
class Result:
    command: str
    output: str
    error: str
    succeeded: bool

    def check(self):
        assert self.succeeded, f"`{self.command}` failed: {self.error}{self.output}"
        return self

    @property
    def json(self):
        return json.loads(self.check().output)


class Lldb:
    """One lldb process. Leaving its `with` block fails if LLDB does not end cleanly."""

    def __init__(self, arguments, timeout):
        self.timeout = timeout
        self.program = None  # the sandbox.Session, when there is one
        self._console = tempfile.NamedTemporaryFile("ab", prefix="lldb-")  # noqa: SIM115
        self._channel, theirs = socket.socketpair()
        self._channel.settimeout(timeout)
        self._replies = self._channel.makefile("r")
        with theirs:
            self._process = subprocess.Popen(
                [
                    toolchain.llvm_tool("lldb"),
                    *("--no-lldbinit", "--batch", "--no-use-colors"),
                    *("-o", f'command script import "{COMMAND_SERVER}"'),
                    *("-o", f"script command_server.serve(lldb.debugger, {theirs.fileno()})"),
                    *arguments,
                ],
                stdin=subprocess.DEVNULL,
                stdout=self._console,
                stderr=self._console,
                pass_fds=[theirs.fileno()],
            )

    def __enter__(self):
        return self

    def __exit__(self, exception_type, *_):
        self._replies.close()
        self._channel.close()
        try:
            if exception_type is None:
                status = self._process.wait(self.timeout)
                assert status == 0, f"LLDB ended with status {status}:\n{self.console()}"
        finally:
            self._process.kill()
            self._process.wait()
            self._console.close()

    def run(self, command):
        """Return the command's Result, whether it succeeded or not."""
        try:
            self._channel.sendall(json.dumps(command).encode() + b"\n")
            reply = self._replies.readline()
        except socket.timeout:
            raise AssertionError(f"`{command}` timed out:\n{self.console()}") from None
        except ConnectionError:
            reply = ""
        if not reply:
            status = self._process.wait(self.timeout)
            raise AssertionError(f"LLDB died ({status}) in `{command}`:\n{self.console()}")
        return Result(command, *json.loads(reply))

    def output(self, command):
        """The output of a command that must succeed."""
        return self.run(command).check().output

    def json(self, command):
        """The parsed output of an objcload command, adding --json if it is not there."""
        return self.run(command if "--json" in command.split() else f"{command} --json").json

    def load_plugin(self):
        assert PLUGIN_LOADER.exists(), f"{PLUGIN_LOADER} is missing: build, or set OBJCLOAD_BUILD"
        self.output(IMPORT_LOADER)

    def connect(self, program):
        """Take over a sandbox.Session."""
        self.program = program
        for command in program.lldb_commands:
            self.output(command)

    def resume(self):
        """Continue to the next stop. Return False if the process exits instead."""
        return "exited with status" not in self.output("process continue")

    def resume_in_background(self):
        """Leave the process running, and return once LLDB knows that it is."""
        self.output("script lldb.debugger.SetAsync(True)")
        self.output("process continue")
        self._await_status(lambda status: "is running" in status)

    def end_process(self, command):
        """Run a command that ends the process, and return once LLDB knows that it has ended."""
        self.output(command)
        self._await_status(lambda status: "stopped" not in status)

    def _await_status(self, is_awaited):
        """LLDB learns of a change of state on another thread."""
        deadline = time.monotonic() + self.timeout
        while not is_awaited(status := self.run("process status").output):
            assert time.monotonic() < deadline, f"the status is still: {status}"
            time.sleep(0.01)

    def run_to(self, function):
        """Continue to a function's next call.

        LLDB takes `+[Foo load]` to name the methods of Foo's categories too, so match exactly."""
        pattern = "".join(f"[{c}]" if c in "+[]().*$" else c for c in function)
        created = self.output(f"breakpoint set --func-regex '^{pattern}$'")
        assert self.resume(), f"the process exited before it reached {function}"
        self.output(f"breakpoint delete {created.split()[1].rstrip(':')}")

    def register(self, name):
        return int(self.output(f"register read {name}").split()[2], 16)

    def image_address(self, name):
        return int(self.output(f"image list -h {name}").split()[-1], 16)

    def packets(self):
        """The Traffic since the last call. Sandbox only."""
        return Traffic.parse(self.output("process plugin packet monitor stats"))

    def program_output(self):
        return self.program.output()

    def console(self):
        """What LLDB printed outside any command's result, such as a crash report."""
        return Path(self._console.name).read_text(errors="replace")


def run_lldb(arguments=(), commands=None, *, load_plugin=True):
    """LLDB with no sandbox: no target, a file or a core.

    Return one Result for each of `commands` or, without them, a context manager for an Lldb."""
    session = _session(arguments, load_plugin, TIMEOUT)
    if commands is None:
        return session
    with session as lldb:
        return [lldb.run(command) for command in commands]


@contextlib.contextmanager
def debug(app, *, env=None, libobjc=None, options=(), load_plugin=True, timeout=TIMEOUT):
    """An Lldb with `app` stopped at dyld's first instruction.

    `env` is the program's environment, and `options` are those of test-apps/run."""
    with (
        sandbox.serve(app, libobjc, {**BASE_ENVIRONMENT, **(env or {})}, options) as program,
        _session([app], load_plugin, timeout) as lldb,
    ):
        lldb.connect(program)
        yield lldb


@contextlib.contextmanager
def _session(arguments, load_plugin, timeout):
    with Lldb(arguments, timeout) as lldb:
        # By default LLDB gives up on a packet after a few seconds, which a busy sandbox can take.
        lldb.output(f"settings set plugin.process.gdb-remote.packet-timeout {timeout}")
        if load_plugin:
            lldb.load_plugin()
        yield lldb
