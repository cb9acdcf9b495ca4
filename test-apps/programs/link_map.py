"""Where the linker put each symbol, including those it then stripped."""

from __future__ import annotations

import re
from pathlib import Path

from programs.model import Image

EXECUTABLE_BASE = 0x1_0000_0000
SYMBOL_LINE = re.compile(r"^0x([0-9A-F]+)\s+0x[0-9A-F]+\s+\[ *\d+\] (.+)$", re.MULTILINE)


def link_map_path(image: Image, out_dir: Path) -> Path:
    return image.intermediates(out_dir) / "link.map"


def symbol_offsets(image: Image, out_dir: Path) -> dict[str, int]:
    """Offsets from the Mach-O header, by linker name: `+[Foo load]`, `_OBJC_CLASS_$_Foo`."""
    base = EXECUTABLE_BASE if image.kind == "exe" else 0
    text = link_map_path(image, out_dir).read_text(errors="replace")
    return {name: int(address, 16) - base for address, name in SYMBOL_LINE.findall(text)}
