"""A core gives the answers of the live stop; a partial one what it has, naming the rest."""

import struct
from types import SimpleNamespace

import pytest

from support import apps, debug, run_lldb
from support.answers import by_name, refusal, states

pytestmark = pytest.mark.sandbox  # a Mac's full core takes gigabytes

LC_SEGMENT_64 = 0x19
STOPS = ["+[Vehicle load]", "reported"]


def all_answers(lldb, commands):
    return {
        command: (lldb.json(f"objcload {command}"), lldb.output(f"objcload {command}"))
        for command in commands
    }


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    stops = {}
    with debug(apps.garage()) as lldb:
        for stop in STOPS:
            lldb.run_to(stop)
            core = tmp_path_factory.mktemp("core") / "core"
            lldb.output(f"process save-core -s full {core}")
            commands = apps.all_garage_commands(lldb.program_output())
            stops[stop] = SimpleNamespace(core=core, answers=all_answers(lldb, commands))
        stops["stack"] = lldb.register("sp")
    yield stops
    for stop in STOPS:
        stops[stop].core.unlink()


def open_core(core):
    return run_lldb([apps.garage(), "--core", core])


def without_segment(core, address, directory):
    """A copy in which the segment that holds `address` is a load command of no meaning."""
    data, position = bytearray(core.read_bytes()), 32
    for _ in range(struct.unpack_from("<I", data, 16)[0]):
        command, size, start, length = struct.unpack_from("<II16xQQ", data, position)
        if command == LC_SEGMENT_64 and start <= address < start + length:
            struct.pack_into("<I", data, position, 0x7F)
            (directory / "partial").write_bytes(data)
            return directory / "partial"
        position += size
    raise AssertionError(f"no segment holds {address:#x}")


@pytest.mark.parametrize("stop", STOPS)
def test_every_command_answers_as_it_did_live(saved, stop):
    with open_core(saved[stop].core) as lldb:
        for command, answer in all_answers(lldb, saved[stop].answers.keys()).items():
            assert answer == saved[stop].answers[command], command


def test_without_the_heap_unrealized_classes_remain(saved, tmp_path):
    stop = saved["+[Vehicle load]"]
    live = by_name(stop.answers["list"][0]["classes"])
    with open_core(without_segment(stop.core, int(live["Vehicle"]["rw"], 16), tmp_path)) as lldb:
        answer = lldb.json("objcload list")
        rows = {row["address"]: row for row in answer["classes"]}
        assert len(rows) == len(live)
        assert rows[live["Trailer"]["address"]] == live["Trailer"]
        vehicle = rows[live["Vehicle"]["address"]]
        assert vehicle["state"] == "unknown" and vehicle["reason"]
        assert vehicle["address"] in [problem["address"] for problem in answer["problems"]]
        assert "cannot be read" in lldb.output("objcload list")
        trailer = lldb.json("objcload class Trailer")["class"]
        assert trailer["ivars"] == stop.answers["class Trailer"][0]["class"]["ivars"]
        assert_right_or_says_so(lldb, stop)


def test_without_the_stack_the_classes_remain_and_no_load_is_misplaced(saved, tmp_path):
    stop = saved["+[Vehicle load]"]
    live = stop.answers["list"][0]
    with open_core(without_segment(stop.core, saved["stack"], tmp_path)) as lldb:
        answer = lldb.json("objcload list")
        assert answer["classes"] == live["classes"]
        assert answer["phase"] in ("unknown", live["phase"])
        for name, state in states(answer["loads"]).items():
            assert state in ("unknown", states(live["loads"])[name]), name


def test_without_a_librarys_data_the_app_remains(saved, tmp_path):
    stop = saved["reported"]
    live = by_name(stop.answers["list"][0]["classes"])
    with open_core(
        without_segment(stop.core, int(live["Vehicle"]["address"], 16), tmp_path)
    ) as lldb:
        answer = lldb.json("objcload list")
        assert answer["problems"]
        truck = next(row for row in answer["classes"] if row["name"] == "Truck")
        assert {**truck, "superclass": "Vehicle"} == live["Truck"]
        assert_right_or_says_so(lldb, stop)


def assert_right_or_says_so(lldb, stop):
    for command in apps.GARAGE_COMMANDS:
        result = lldb.run(f"objcload {command} --json")
        if not result.succeeded:
            assert "be read" in refusal(result), command
        elif result.json != stop.answers[command][0]:
            assert result.json["problems"], command
