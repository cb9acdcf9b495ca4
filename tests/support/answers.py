"""Small readers for objcload's answers and for what test programs print."""

import re


def column(rows, key="name"):
    return [row[key] for row in rows]


def by_name(rows):
    named = {row["name"]: row for row in rows}
    assert len(named) == len(rows), f"a name is listed twice: {column(rows)}"
    return named


def states(rows):
    return {name: row["state"] for name, row in by_name(rows).items()}


def unwrapped(text):
    return " ".join(text.split())


def subcommands(help_text):
    """The names in what `help objcload` printed."""
    return re.findall(r"^ +(\w+) +-- ", help_text, re.MULTILINE)


def records(output, kind):
    """The fields of each line that a program printed as KIND|FIELD|FIELD..."""
    return [line.split("|")[1:] for line in output.splitlines() if line.startswith(f"{kind}|")]


def traced_loads(output):
    return re.findall(r"^\+\[\S+ load\]$", output, re.MULTILINE)


def refusal(result):
    """The one line with which a command failed in LLDB, or the program did in a shell."""
    if hasattr(result, "returncode"):
        assert (result.returncode, result.stdout) == (2, ""), result
        (line,) = result.stderr.splitlines()
        return line.removeprefix("objcload: ")
    assert (result.succeeded, result.output) == (False, ""), result
    (line,) = result.error.splitlines()
    return line.removeprefix("error: ")
