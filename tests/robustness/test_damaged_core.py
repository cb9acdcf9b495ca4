"""A core that lacks any one page gives no wrong row."""

import struct

import pytest

from robustness import sample, truth
from sandbox import macho
from support import debug, run_lldb

pytestmark = pytest.mark.sandbox

PAGE, LC_SEGMENT_64, EXECUTABLE = 4096, 0x19, 4
EXTENT_AT, PROTECTION_AT = 24, 60


def cores_less_a_page(core):
    """Yield the address and the start of the file, for each page of data."""
    segments = {
        at: struct.unpack_from("<4Q", core, at + EXTENT_AT)
        for command, at in macho.load_commands(core)
        if command == LC_SEGMENT_64 and not core[at + PROTECTION_AT] & EXECUTABLE
    }
    # A hole splits a segment in two. The app's __LINKEDIT gives up its load command for that.
    spare = next(
        at
        for at, (_, _, offset, size) in segments.items()
        if b"_mh_execute_header" in core[offset : offset + min(size, 16 * PAGE)]
    )
    del segments[spare]
    for at, (address, _, offset, size) in segments.items():
        for before in range(0, size, PAGE):
            if core[offset + before : offset + before + PAGE].strip(b"\0\xaa"):
                start = bytearray(core[: 32 + struct.unpack_from("<I", core, 20)[0]])
                for command, low, n in (
                    (at, 0, before),
                    (spare, before + PAGE, size - before - PAGE),
                ):
                    extent = (address + low, n, offset + low, n) if n > 0 else (PAGE, 1, 0, 1)
                    struct.pack_into("<4Q", start, command + EXTENT_AT, *extent)
                yield address + before, start


@pytest.mark.parametrize("stop", ["plugin_constructor", "inspect"])
def test_each_page_missing_in_turn(tmp_path, stop, add_to_totals):
    app, path = sample.build(tmp_path), tmp_path / "core"
    with debug(app) as lldb:
        lldb.run_to(stop)
        lldb.output(f"process save-core -s full {path}")
        commands = sample.commands(sample.printed(lldb.program_output()))
    faults, answered = {}, 0
    with run_lldb() as lldb:
        lldb.output(f"target create {app} --core {path}")
        assert truth.faults(lldb, stop) == []
        for address, header in cores_less_a_page(path.read_bytes()):
            lldb.output("target delete")
            with path.open("r+b") as file:
                file.write(header)
            lldb.output(f"target create {app} --core {path}")
            for command in commands:
                result = lldb.run(f"objcload {command} --json")
                assert result.json["schema"] if result.succeeded else result.error
            if lldb.run("objcload list").succeeded:
                answered += 1
                faults[hex(address)] = truth.faults(lldb, stop, truth.ANY)
    add_to_totals(missing_pages=answered)
    assert {address: found for address, found in faults.items() if found} == {}
    assert answered > 10
