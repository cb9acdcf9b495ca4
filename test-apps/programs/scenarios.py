"""The fixed programs in test-apps/scenarios and test-apps/bugs.

Each is described by its scenario.json. Those in scenarios/ come with recordings of real runtimes.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from programs.builder import build
from programs.model import Image, Options, Program, weak

SCENARIOS = Path(__file__).resolve().parent.parent / "scenarios"
BUGS = SCENARIOS.with_name("bugs")


def scenario_names(directory: Path = SCENARIOS) -> list[str]:
    return sorted(path.parent.name for path in directory.glob("*/scenario.json"))


def load_scenario(name: str) -> Program:
    """An image's keys are the fields of Image, and "weak_links", which come after "links"."""
    directory = (BUGS if name in scenario_names(BUGS) else SCENARIOS) / name
    images = []
    for fields in json.loads((directory / "scenario.json").read_text())["images"]:
        fields["sources"] = [directory / source for source in fields["sources"]]
        fields["links"] = [*fields.get("links", []), *map(weak, fields.pop("weak_links", []))]
        images.append(Image(**fields))
    return Program(images)


def build_scenario(name: str, out_dir: Path, **options: Any) -> Path:
    """Return the path of the executable. `options` are the fields of Options."""
    return build(load_scenario(name), out_dir, Options(**options))
