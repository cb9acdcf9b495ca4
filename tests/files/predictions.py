"""Ask the objcload program about a file."""

import json

from support import answers
from support.product import run_objcload


def predict(path, *options, command="list", **run_options):
    run = run_objcload(command, "--json", "--file", path, *options, **run_options)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def refusal(path, *options):
    return answers.refusal(run_objcload("list", "--file", path, *options))


def load_names(listing, state="upcoming"):
    return [row["name"] for row in listing["loads"] if row["state"] == state]


def superclasses(listing):
    return {row["name"]: row["superclass"] for row in listing["classes"]}


def own_problems(listing):
    """All but the one about system libraries, which every prediction has."""
    messages = [problem["message"] for problem in listing["problems"]]
    return [message for message in messages if not message.startswith("system libraries")]
