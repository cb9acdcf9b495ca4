"""Change the kind of a dylib load command in a linked image."""

from __future__ import annotations

import struct
from pathlib import Path

from programs.model import LinkKind
from sandbox import macho
from sandbox.macho import COMMANDS_SIZE_OFFSET, FLAGS_OFFSET, HEADER_SIZE, LC_LOAD_DYLIB

COMMANDS: dict[LinkKind, int] = {
    "reexported": macho.LC_REEXPORT_DYLIB,
    "upward": macho.LC_LOAD_UPWARD_DYLIB,
}
MH_NO_REEXPORTED_DYLIBS = 0x100000


def set_link_kind(image: Path, install_name: str, kind: LinkKind) -> None:
    """This spoils the code signature, which only a Mac would check."""
    data = bytearray(image.read_bytes())
    position = _find_link(data, install_name)
    if kind == "delayed":
        _make_delayed(data, position, install_name)
    else:
        struct.pack_into("<I", data, position, COMMANDS[kind])
    if kind == "reexported":
        (flags,) = struct.unpack_from("<I", data, FLAGS_OFFSET)
        struct.pack_into("<I", data, FLAGS_OFFSET, flags & ~MH_NO_REEXPORTED_DYLIBS)
    image.write_bytes(data)


def _make_delayed(data: bytearray, position: int, install_name: str) -> None:
    """Rewrite it as a dylib_use_command, which has flags. The later commands move into padding."""
    size, current, compatible = struct.unpack_from("<4xI8xII", data, position)
    (commands_size,) = struct.unpack_from("<I", data, COMMANDS_SIZE_OFFSET)
    fields = struct.Struct("<7I")
    growth, end = 8, HEADER_SIZE + commands_size
    command = fields.pack(
        LC_LOAD_DYLIB,
        size + growth,
        fields.size,
        macho.DYLIB_USE_MARKER,
        current,
        compatible,
        macho.DELAYED,
    )
    del data[end : end + growth]
    data[position : position + size] = (command + install_name.encode()).ljust(size + growth, b"\0")
    struct.pack_into("<I", data, COMMANDS_SIZE_OFFSET, commands_size + growth)


def _find_link(data: bytearray, install_name: str) -> int:
    for command, position in macho.load_commands(data):
        if command == LC_LOAD_DYLIB:
            (name_offset,) = struct.unpack_from("<I", data, position + 8)
            if data.startswith(install_name.encode() + b"\0", position + name_offset):
                return position
    raise LookupError(f"no LC_LOAD_DYLIB names {install_name}")
