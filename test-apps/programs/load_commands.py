"""Change the kind of a dylib load command in a linked image."""

from __future__ import annotations

import struct
from pathlib import Path

from programs.model import LinkKind

LC_LOAD_DYLIB = 0xC
COMMANDS: dict[LinkKind, int] = {"reexported": 0x8000001F, "upward": 0x80000023}
MH_NO_REEXPORTED_DYLIBS = 0x100000
COMMAND_COUNT_OFFSET, FLAGS_OFFSET, HEADER_SIZE = 16, 24, 32


def set_link_kind(image: Path, install_name: str, kind: LinkKind) -> None:
    """This spoils the code signature, which only a Mac would check."""
    data = bytearray(image.read_bytes())
    struct.pack_into("<I", data, _find_link(data, install_name), COMMANDS[kind])
    if kind == "reexported":
        (flags,) = struct.unpack_from("<I", data, FLAGS_OFFSET)
        struct.pack_into("<I", data, FLAGS_OFFSET, flags & ~MH_NO_REEXPORTED_DYLIBS)
    image.write_bytes(data)


def _find_link(data: bytearray, install_name: str) -> int:
    (count,) = struct.unpack_from("<I", data, COMMAND_COUNT_OFFSET)
    position = HEADER_SIZE
    for _ in range(count):
        command, size, name_offset = struct.unpack_from("<3I", data, position)
        if command == LC_LOAD_DYLIB and data.startswith(
            install_name.encode() + b"\0", position + name_offset
        ):
            return position
        position += size
    raise LookupError(f"no LC_LOAD_DYLIB names {install_name}")
