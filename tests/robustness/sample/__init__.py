"""One small program with some of everything that the commands read."""

from pathlib import Path

import programs
from programs import Image, Options, Program, executable, weak

HERE = Path(__file__).resolve().parent
PROGRAM = Program(
    [
        Image("libBase.dylib", [HERE / "base.m"]),
        Image("libAbsent.dylib", [HERE / "absent.m"], absent_at_run=True),
        Image("libPlugin.dylib", [HERE / "plugin.m"], links=["libBase.dylib"]),
        executable([HERE / "main.m"], links=["libBase.dylib", weak("libAbsent.dylib")]),
    ]
)
# In order of execution.
STOPS = ["+[Child load]", "plugin_constructor", "+[Base(Hook) load]", "inspect"]


def build(out_dir, **options):
    return programs.build(PROGRAM, out_dir, Options(**options))


def printed(output):
    """The addresses that the program has printed, by their labels."""
    lines = (line.split() for line in output.splitlines() if line.startswith("# "))
    return {label: int(address, 16) for _, label, address in lines}


def commands(addresses):
    """Every command that only reads, in the forms that take different paths."""
    return [
        "list",
        "list --all",
        "list --loads --pending",
        "categories --all",
        "images --all",
        "check",
        "class Base",
        "class Lazy",
        "class Made",
        "class Chidl",
        f"class {addresses.get('metaclass', 8):#x}",
        f"object {addresses.get('instance', 8):#x}",
        "method -[Child ring]",
        "method +[Lazy spare]",
        "method -[Child rign]",
        "why Child",
        "why Base Cartridge",
        "why Opener(Late) Follower",
        "runtime",
        "runtime selectors",
        "runtime protocols",
        "runtime named",
        "runtime remapped",
        "diff",
    ]
