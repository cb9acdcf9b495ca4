"""LLDB predicts from the files until the runtime can answer."""

import sys

import pytest
from predictions import load_names, predict

from programs import Image, executable
from support.lldb import debug, run_lldb
from support.oracle import log
from support.sources import MAIN, loading_class


def test_target_with_no_process(scenario):
    app, other = scenario("diamond"), scenario("subclass_first")
    with run_lldb([app]) as lldb:
        assert lldb.json("objcload list") == predict(app)
        assert lldb.json(f"objcload list --file '{other}'") == predict(other)


@pytest.mark.sandbox
def test_target_that_is_not_mach_o():
    [result] = run_lldb([sys.executable], ["objcload list"])
    assert "is an ELF file, not Mach-O" in result.error


@pytest.mark.sandbox
def test_stops_inside_dyld(build_program):
    app = build_program(
        Image("libInserted.dylib", [loading_class("Inserted")]),
        Image("libLinked.dylib", [loading_class("Linked")]),
        executable([loading_class("Own") + MAIN], links=["libLinked.dylib"]),
    )
    env = {"DYLD_INSERT_LIBRARIES": str(app.with_name("libInserted.dylib"))}
    called = [name for name in log.called_loads(log.of_run(app, env)) if "NS" not in name]

    with debug(app, env=env) as lldb:
        lldb.output("settings set target.process.stop-on-sharedlibrary-events true")
        lldb.output("breakpoint set --name main")
        early = []
        while True:
            result = lldb.run("objcload list --json")
            if not result.succeeded:
                assert "knows none of this process's images" in result.error
            elif result.json["phase"] == "before-objc":
                early.append(result.json)
            else:
                break
            assert lldb.resume()

    imps = {row["name"]: row["imp"] for row in result.json["loads"]}
    first, *_, inserting, last = early
    assert [(row["name"], row["imp"]) for row in first["loads"]] == [
        ("+[Linked load]", None),
        ("+[Own load]", imps["+[Own load]"]),
    ]
    assert load_names(inserting) == load_names(last) == called
    assert {row["name"]: row["imp"] for row in last["loads"]} == imps


def test_process_gets_a_missing_class_name_from_the_file(scenario):
    with debug(scenario("weak_missing", stripped=True)) as lldb:
        lldb.run_to("main")
        assert "+[Antenna(Tuning) load]" in load_names(lldb.json("objcload list"), "skipped")
