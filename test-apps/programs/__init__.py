"""Describe small Objective-C programs and build them into Mach-O images.

program = Program([
    Image("libShelf.dylib", [SHELF_SOURCE]),
    executable([MAIN_SOURCE], links=["libShelf.dylib"]),
])
app = build(program, tmp_path, Options(optimization=2))
"""

from programs.builder import build
from programs.link_map import symbol_offsets
from programs.model import (
    Image,
    Kind,
    Link,
    LinkKind,
    Options,
    Program,
    Source,
    delayed,
    executable,
    reexported,
    upward,
    weak,
)
from programs.scenarios import SCENARIOS, build_scenario, load_scenario, scenario_names

__all__ = [
    "SCENARIOS",
    "Image",
    "Kind",
    "Link",
    "LinkKind",
    "Options",
    "Program",
    "Source",
    "build",
    "build_scenario",
    "delayed",
    "executable",
    "load_scenario",
    "reexported",
    "scenario_names",
    "symbol_offsets",
    "upward",
    "weak",
]
