"""Ask the objcload program about a file."""

import json

from support.product import run_objcload

MAIN = "\nint main(void) { return 0; }"


def loading_class(name, superclass="NSObject"):
    """The source of a class that has a +load."""
    return f"""
        @interface {name} : {superclass} @end
        @implementation {name} + (void)load {{}} @end
    """


def declared(name):
    return f"@interface {name} : NSObject @end\n"


def predict(path, *options, command="list", **run_options):
    run = run_objcload(command, "--json", "--file", path, *options, **run_options)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def refusal(path, *options):
    run = run_objcload("list", "--file", path, *options)
    assert (run.returncode, run.stdout) == (2, "")
    return run.stderr


def load_names(listing, state="upcoming"):
    return [row["name"] for row in listing["loads"] if row["state"] == state]


def superclasses(listing):
    return {row["name"]: row["superclass"] for row in listing["classes"]}


def own_problems(listing):
    """All but the one about system libraries, which every prediction has."""
    messages = [problem["message"] for problem in listing["problems"]]
    return [message for message in messages if not message.startswith("system libraries")]
