"""An app on a small system that has each thing a shared cache does to Objective-C.

Build PROGRAM with OPTIONS and run it with --shared-cache. At each checkpoint it prints what the
runtime's own functions say: see report.m.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from programs.checkpoint import LIBRARY
from programs.model import Image, Options, Program, delayed, executable

HERE = Path(__file__).resolve().parent
OPTIONS = Options(relative_method_lists=True)


def framework(name: str, source: str, *links: Any, flags: tuple[str, ...] = ()) -> Image:
    return Image(
        name,
        [HERE / source],
        links=[*links, "libReport.dylib", LIBRARY.name],
        install_name=f"/System/Library/Frameworks/{name}.framework/{name}",
        compile_flags=flags,
    )


def extension(name: str) -> Image:
    """A framework with a class of its own and a category on each class of Kit."""
    return framework(name, "extension.m", "Kit", flags=(f"-DNAME={name}",))


PROGRAM = Program(
    [
        Image(LIBRARY.name, LIBRARY.sources, install_name=f"/usr/lib/{LIBRARY.name}"),
        Image(
            "libReport.dylib",
            [HERE / "report.m"],
            links=[LIBRARY.name],
            install_name="/usr/lib/libReport.dylib",
        ),
        framework("Kit", "kit.m"),
        *map(extension, ["Linked", "Opened", "Sleepy", "Unused"]),
        executable(
            [HERE / "main.m"],
            links=["Kit", "Linked", delayed("Sleepy"), "libReport.dylib", LIBRARY.name],
        ),
    ]
)
