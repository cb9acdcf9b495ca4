"""The objcload program's own options, its manual, and `lldbinit`."""

import os
import pty
import re
import select
import signal
import subprocess

import pytest

from programs import executable
from support import run_lldb, run_objcload
from support.product import PROGRAM


def test_version():
    assert re.fullmatch(r"objcload \d+\.\d+\.\d+\n", run_objcload("--version").stdout)


def test_manual_has_every_command_and_option():
    page = run_objcload("manpage").stdout
    lint = subprocess.run(["mandoc", "-Tlint", "-Werror"], input=page, text=True)
    assert lint.returncode == 0
    shown = subprocess.check_output(["mandoc", "-Tascii", "-Owidth=999"], input=page, text=True)
    shown = " ".join(re.sub(".\b", "", shown).split())
    [listing] = run_lldb(commands=["help objcload"])
    names = re.findall(r"^ +(\w+) +-- ", listing.output, re.M)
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


def test_ctrl_c_ends_it_and_leaves_no_colour_on(build_program):
    classes = "".join(
        f"@interface C{i} : NSObject @end\n@implementation C{i} @end\n" for i in range(3000)
    )
    app = build_program(executable([classes + "int main(void) { return 0; }"]))
    ours, terminal = pty.openpty()
    command = [PROGRAM, "list", "--classes", "--file", app]
    with subprocess.Popen(command, stdout=terminal, env={}) as program:
        shown = os.read(ours, 100)  # the rest is more than a terminal holds, so it is blocked
        program.send_signal(signal.SIGINT)
        while select.select([ours], [], [], 0.1)[0] or program.poll() is None:
            shown += os.read(ours, 65536) if select.select([ours], [], [], 0)[0] else b""
    os.close(ours)
    os.close(terminal)
    assert program.returncode == -signal.SIGINT
    assert shown.endswith(b"\x1b[0m\r\n")
