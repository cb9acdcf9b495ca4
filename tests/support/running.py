"""Run a test program with no debugger."""

import subprocess
import sys

import toolchain
from support.processes import TIMEOUT
from support.product import REPOSITORY

# On a zeroed heap, a reader that scans until nil would pass by luck.
BASE_ENVIRONMENT = {"MallocScribble": "1"}


def run_program(app, env=None, *, libobjc=None, options=(), status=0):
    """Return standard output and error, interleaved. `status=None` accepts any exit status."""
    variables = {**BASE_ENVIRONMENT, **(env or {})}
    arguments = [*options, *(f"--env={name}={value}" for name, value in variables.items())]
    if libobjc:
        arguments += ["--libobjc", libobjc]
    if toolchain.NATIVE:
        arguments.append("--env=STDBUF=L")  # printf must keep its place among the runtime's lines
    run = subprocess.run(
        [sys.executable, REPOSITORY / "test-apps" / "run", *arguments, app],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=TIMEOUT,
    )
    assert status in (None, run.returncode), f"{app} exited with {run.returncode}:\n{run.stdout}"
    return run.stdout
