"""Where each segment of each image lies in the cache."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..integers import align
from ..macho import MachO
from . import arm64_code

BASE, SLIDE = 0x180000000, 0x4A244000
LINKEDIT = "__LINKEDIT"


class Layout(NamedTuple):
    """Unslid addresses."""

    segments: list[dict[str, int]]  # of each image, by segment name
    linkedit: range  # one segment that all images name, though each has its own part of it


def lay_out(files: Sequence[MachO]) -> Layout:
    """Group the segments by kind. An image whose code cannot be patched stays in one piece."""
    placed: list[dict[str, int]] = [{} for _ in files]
    end = BASE
    for file, addresses in zip(files, placed):
        whole, start = not arm64_code.can_split(file), end
        for segment in file.segments:
            if segment.name == "__TEXT" or (whole and segment.name != LINKEDIT):
                addresses[segment.name] = start + segment.vmaddr - file.base
                end = align(addresses[segment.name] + segment.vmsize)
    others = {s.name for file in files for s in file.segments} - {LINKEDIT, "__DATA_CONST"}
    for name in "__DATA_CONST", *sorted(others), LINKEDIT:
        start = end
        for file, addresses in zip(files, placed):
            for segment in file.segments:
                if segment.name == name and name not in addresses:
                    addresses[name] = end
                    end += align(segment.filesize, 8) if name == LINKEDIT else align(segment.vmsize)
    return Layout(placed, range(start, align(end)))
