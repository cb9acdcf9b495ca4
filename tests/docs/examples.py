"""The examples in the manual: find them, run them, and put their output back.

An example is a fenced block after `<!-- example: SCENARIO -->`, or after `<!-- example -->` to go
on with the same program. Lines that begin with `(lldb) ` or `$ ` are run; the rest is what
objcload's commands print. What LLDB's own commands print is left out.
"""

import contextlib
import re
import shlex

import programs
from support import debug, run_objcload

BLOCK = re.compile(r"(<!-- example(?:: (\w+))? -->\n```text\n)(.*?)(```)", re.DOTALL)
SETTINGS = ["stop-line-count-before 0", "stop-line-count-after 0", "term-width 80"]
STOP_DESCRIPTION = r"Process \d+ (?:resuming\n|stopped\n(?:[* ] .*\n)+)"
# What differs from one runtime, machine or run to the next.
VARIABLE = [
    (STOP_DESCRIPTION, ""),
    (r"objc4-[\d.]+(?: to \d+| or later)? \w+,", "RUNTIME"),
    (r"0x[0-9a-f]+", "ADDRESS"),
    (r"; [\d,]+ more\s+in\s+system\s+images\s+\(--all\)", ""),
    (r"(?:over\s+)?[\d.,]+\s+m?s\b|below\s+noise|not\s+timed", "TIME"),
    (r"costliest, .*\n| +TIME +\S+ load\]\n", ""),  # a quick +load is ranked only on a busy machine
    (r"realized\s+2,0\d\d\s+classes", "realized MANY"),
    (r"\s+", " "),
]


def normalized(text):
    for pattern, replacement in VARIABLE:
        text = re.sub(pattern, replacement, text)
    return text


class Runner:
    """Runs one page's examples in turn."""

    def __init__(self, directory):
        self.directory, self.sessions = directory, contextlib.ExitStack()
        self.app = self.lldb = None

    def attached(self):
        if not self.lldb:
            self.lldb = self.sessions.enter_context(debug(self.app))
            for setting in SETTINGS:
                self.lldb.output(f"settings set {setting}")
        return self.lldb

    def output_of(self, line):
        if line.startswith("$ "):
            result = run_objcload(*shlex.split(line)[2:], cwd=self.app.parent)
            assert result.returncode in (0, 1), result.stderr
            return result.stdout
        output = self.attached().output(line.removeprefix("(lldb) "))
        output = re.sub(STOP_DESCRIPTION, "", output)  # it has paths of the build
        return output if line.startswith("(lldb) objcload") else ""

    def rerun(self, block):
        opening, scenario, text, closing = block.groups()
        if scenario:
            self.sessions.close()
            self.app, self.lldb = programs.build_scenario(scenario, self.directory / scenario), None
        commands = [line for line in text.splitlines() if line.startswith(("(lldb) ", "$ "))]
        return opening + "".join(f"{line}\n{self.output_of(line)}" for line in commands) + closing


def with_present_output(page, directory):
    runner = Runner(directory)
    with runner.sessions:
        return BLOCK.sub(runner.rerun, page)
