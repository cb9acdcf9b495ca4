"""Drive the stepper."""

import json
from pathlib import Path

from support.lldb import debug

STEPPER = Path(__file__).with_name("stepper.py")


def record_steps(app, directory, options, stride):
    """Return a dict for each instruction. Every `stride`th has the "listing" taken there."""
    path = directory / "steps.jsonl"
    with debug(app, options=options, timeout=3600) as lldb:
        lldb.output("breakpoint set --name map_images --skip-prologue false --one-shot true")
        lldb.resume()
        lldb.output(f'command script import "{STEPPER}"')
        lldb.output(f"script stepper.sweep(lldb.debugger, {str(path)!r}, {stride})")
    steps = [json.loads(line) for line in path.read_text().splitlines()]
    latest = None
    for step in steps:
        if "listing" in step:
            latest = step["listing"] = step["listing"] or latest
    return steps
