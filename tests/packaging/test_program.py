"""The objcload program's own options, its manual, and `lldbinit`."""

import contextlib
import os
import pty
import re
import signal
import subprocess

import pytest

from programs import bulk, executable
from support import run_lldb, run_objcload
from support.answers import subcommands, unwrapped
from support.product import PROGRAM
from support.sources import MAIN


def test_version():
    assert re.fullmatch(r"objcload \d+\.\d+\.\d+\n", run_objcload("--version").stdout)


def test_manual_has_every_command_and_option():
    page = run_objcload("manpage").stdout
    lint = subprocess.run(["mandoc", "-Tlint", "-Werror"], input=page, text=True)
    assert lint.returncode == 0
    shown = subprocess.check_output(["mandoc", "-Tascii", "-Owidth=999"], input=page, text=True)
    shown = unwrapped(re.sub(".\b", "", shown))
    [listing] = run_lldb(commands=["help objcload"])
    names = subcommands(listing.output)
    assert "list" in names
    for name in names:
        for word in run_objcload(name, "--help").stdout.split():
            assert word in shown or word in ("Usage:", "Options:"), name


def lldbinit(home):
    done = run_objcload("lldbinit", env={"HOME": str(home)})
    assert done.returncode == 0 and done.stdout.startswith("\ncommand script import ")
    return done


@pytest.mark.parametrize("program", ["Xcode", "lldb", "lldb-rpc-server"])
def test_lldbinit_tells_of_a_file_that_shadows_it(tmp_path, program):
    assert lldbinit(tmp_path).stderr == ""
    shadow = tmp_path / f".lldbinit-{program}"
    shadow.write_text("# objcload is not loaded here\n")
    warned = lldbinit(tmp_path)
    assert f"objcload lldbinit >> ~/{shadow.name}\n" in warned.stderr
    shadow.write_text(warned.stdout)
    assert lldbinit(tmp_path).stderr == ""


def read_until_closed(terminal):
    shown = b""
    with contextlib.suppress(OSError):  # Linux ends a terminal with EIO
        while more := terminal.read(65536):
            shown += more
    return shown


def heed_ctrl_c():
    """Tests that a shell has put in the background ignore it, and so would the program."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_ctrl_c_ends_it_and_leaves_no_colour_on(build_program):
    app = build_program(executable([bulk.classes("App", 3000), MAIN]))
    ours, theirs = pty.openpty()
    command = [PROGRAM, "list", "--classes", "--file", app]
    with (
        subprocess.Popen(command, stdout=theirs, env={}, preexec_fn=heed_ctrl_c) as program,
        open(ours, "rb", buffering=0) as terminal,
    ):
        os.close(theirs)
        shown = terminal.read(100)  # the rest is more than a terminal holds, so it is blocked
        program.send_signal(signal.SIGINT)
        shown += read_until_closed(terminal)
        status = program.wait()
    assert status == -signal.SIGINT
    assert shown.endswith(b"\x1b[0m\r\n")
