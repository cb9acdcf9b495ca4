"""Parse a run's output: the runtime's OBJC_PRINT_* lines among those of checkpoint.h."""

import re

from support.running import run_program

LOGGING = {f"OBJC_PRINT_{x}": "YES" for x in ("LOAD_METHODS", "CLASS_SETUP", "INITIALIZE_METHODS")}

EVENTS = {
    "scheduled": r"objc\S*: LOAD: (?:class|category) '(?P<name>.+)' scheduled for \+load",
    "load": r"objc\S*: LOAD: (?P<name>\+\[.+ load\])",
    "realized": r"objc\S*: CLASS: realizing class '(?P<name>.+)' (?P<at>0x\w+) (?P<ro>0x\w+).*",
    "disabled": r"objc\S*: CLASS: IGNORING class '(?P<name>.+)' with missing weak-linked.*",
    "initializing": r"objc\S*: INITIALIZE: thread \w+: calling \+\[(?P<name>.+) initialize\]",
    "initialized": r"objc\S*: INITIALIZE: thread \w+: (?P<name>.+) is fully \+initialized",
    "checkpoint": r"checkpoint: (?P<label>.+?)(?P<loading> \(loading\))?",
    "opening": r"opening: .*/(?P<image>.+)",
    "made": r"made: (?P<name>\w+) (?P<superclass>\w+) (?P<at>0x\w+)",
    "root": r"NSObject: (?P<at>0x\w+)",
}
PATTERNS = {kind: re.compile(pattern) for kind, pattern in EVENTS.items()}


def events(output):
    """A (kind, fields) pair for each line that matters."""
    return [
        (kind, match.groupdict())
        for line in output.splitlines()
        for kind, pattern in PATTERNS.items()
        if (match := pattern.fullmatch(line.strip()))
    ]


def of_run(app, env=None, **run_options):
    """The events of a run with the runtime's log on."""
    return events(run_program(app, {**LOGGING, **(env or {})}, **run_options))


def of_kind(wanted, parsed):
    return [fields for kind, fields in parsed if kind == wanted]


def called_loads(parsed):
    return [load["name"] for load in of_kind("load", parsed)]
