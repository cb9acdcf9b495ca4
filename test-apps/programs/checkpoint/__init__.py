"""The library behind include/checkpoint.h."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from programs.model import Image, Program

HERE = Path(__file__).resolve().parent
LIBRARY = Image("libCheckpoint.dylib", [HERE / "checkpoint.m"])


def with_checkpoints(scenario: Program) -> Program:
    """The same scenario, with a checkpoint in place of every TRACE."""
    prelude = ["-include", str(HERE / "scenario_prelude.h")]
    images = [
        replace(
            image,
            links=[*image.links, LIBRARY.name],
            compile_flags=[*image.compile_flags, *prelude],
        )
        for image in scenario.images
    ]
    return replace(scenario, images=[LIBRARY, *images])
