"""What the tests of break, next and trace share."""

import contextlib
import re

import pytest

import sandbox
from support import run_program
from support.oracle import log
from support.running import BASE_ENVIRONMENT

LAUNCH_SHAPES = [
    pytest.param((), id="dyld-moves"),
    pytest.param(("--images-at-entry",), id="images-at-entry", marks=pytest.mark.sandbox),
    pytest.param(("--simulator",), id="simulator", marks=pytest.mark.sandbox),
]


def logged_loads(app):
    """Those that the runtime called and the program printed, which leaves out the system's."""
    output = run_program(app, log.LOGGING)
    names = log.called_loads(log.events(output))
    return [name for name in names if name in output.splitlines()]


@contextlib.contextmanager
def launched(lldb, app, **serve_options):
    """Give an LLDB that already has the target a process, stopped at its first instruction."""
    with sandbox.serve(app, env=BASE_ENVIRONMENT, **serve_options) as program:
        lldb.connect(program)
        yield
        lldb.run("process kill")


def running_load(lldb):
    loads = lldb.json("objcload list --loads")["loads"]
    return next((load for load in loads if load["state"] == "running"), None)


def stops_at_loads(lldb):
    """Continue to the end, and name the +load at whose first instruction each stop was."""
    names = []
    while lldb.resume():
        load = running_load(lldb)
        assert load and int(load["imp"], 16) == lldb.register("pc"), lldb.output("bt")
        names.append(load["name"])
    return names


def breakpoint_numbers(lldb):
    return [int(n) for n in re.findall(r"^(\d+): ", lldb.output("breakpoint list -b"), re.M)]


def events_of(report, *kinds):
    return [(e["kind"], e["name"], e["during"]) for e in report["events"] if e["kind"] in kinds]
