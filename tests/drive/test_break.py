"""`objcload break` stops at the moment asked for, and says why."""

import re

import pytest
from driving import LAUNCH_SHAPES, breakpoint_numbers, launched, logged_loads, stops_at_loads

import libobjc
import programs
from support import debug, run_lldb
from support.answers import unwrapped
from support.oracle import log
from support.sources import MAIN


def explanations(lldb):
    return re.findall(r"objcload: (\S+(?: of \S+)?) \(\S+\) is ", unwrapped(lldb.console()))


def count_stops(lldb):
    stops = 0
    while lldb.resume():
        stops += 1
    return stops


@pytest.mark.parametrize("options", LAUNCH_SHAPES)
@pytest.mark.parametrize("stripped", [False, True])
def test_load_stops_at_each_first_instruction(options, stripped, scenario):
    app = scenario("dlopen_in_class_load", stripped=stripped)
    with debug(app, options=options) as lldb:
        lldb.output("objcload break load")
        assert stops_at_loads(lldb) == logged_loads(app)


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("Opener", ["+[Opener load]", "+[Opener(Extra) load]"]),
        ("'Opener(Extra)'", ["+[Opener(Extra) load]"]),
        ("+[Follower load]", ["+[Follower load]"]),
        ("--image libPlugin", ["+[Cartridge load]", "+[Cartridge(Label) load]"]),
    ],
)
def test_load_takes_filters(words, wanted, scenario):
    with debug(scenario("dlopen_in_class_load")) as lldb:
        lldb.output(f"objcload break load {words}")
        assert stops_at_loads(lldb) == wanted


def test_known_loads_need_no_callback(scenario):
    app = scenario("diamond", stripped=True)
    with run_lldb([app]) as lldb:
        made = lldb.json("objcload break load")
        lldb.output(f"breakpoint delete {made['breakpoint']}")
        for _ in range(2):
            with launched(lldb, app):
                assert stops_at_loads(lldb) == logged_loads(app)


def test_it_works_from_an_init_file_and_after_a_relaunch(scenario):
    app = scenario("dlopen_in_class_load", stripped=True)
    with run_lldb() as lldb:
        for _ in range(2):  # as Xcode may read it
            lldb.output("objcload break load 'C*'")
        lldb.output(f'target create "{app}"')
        assert len(breakpoint_numbers(lldb)) == 1
        for _ in range(2):
            with launched(lldb, app):
                assert stops_at_loads(lldb) == ["+[Cartridge load]", "+[Cartridge(Label) load]"]
        assert len(breakpoint_numbers(lldb)) == 3


def test_breakpoints_can_be_disabled_and_deleted(scenario):
    app = scenario("dlopen_in_class_load")
    with debug(app) as lldb:
        made = lldb.json("objcload break load")
        numbers = {load["name"]: load["breakpoint"] for load in made["loads"]}
        lldb.output(f"breakpoint delete {numbers['+[Opener load]']}")
        lldb.output(f"breakpoint disable {numbers['+[Follower load]']}")
        assert stops_at_loads(lldb) == logged_loads(app)[2:]
        lldb.output(f"breakpoint delete {made['name']}")
        assert not breakpoint_numbers(lldb)


def test_a_rebuilt_app_gets_new_breakpoints(tmp_path):
    def build(*names):
        source = "".join(
            f"@interface {n} : NSObject @end @implementation {n} + (void)load {{ TRACE(); }} @end\n"
            for n in names
        )
        image = programs.executable([source + MAIN])
        return programs.build(programs.Program([image]), tmp_path)

    app = build("Old")
    with run_lldb([app]) as lldb:
        lldb.output("objcload break load 'Old'")
        with launched(lldb, app):
            assert stops_at_loads(lldb) == ["+[Old load]"]
        build("New", "Newer", "Old")
        with launched(lldb, app):
            assert stops_at_loads(lldb) == ["+[Old load]"]


@pytest.mark.parametrize(
    ("moment", "logged"), [("realize", "realized"), ("initialize", "initializing")]
)
def test_it_stops_once_for_each_class_in_the_log(moment, logged, scenario):
    app = scenario("inherited_load", stripped=True)
    ours = {"Vessel", "Boat", "Canoe", "Raft", "Ferry"}
    wanted = [cls["name"] for cls in log.of_kind(logged, log.of_run(app)) if cls["name"] in ours]
    with debug(app) as lldb:
        lldb.output(f"objcload break {moment}")
        assert count_stops(lldb) == len(wanted)
        assert explanations(lldb) == wanted


def test_realize_stops_before_the_class_has_an_rw(scenario):
    with debug(scenario("inherited_load")) as lldb:
        lldb.output("objcload break realize Raft")
        assert lldb.resume()
        assert lldb.json("objcload list --classes Raft")["classes"][0]["rw"] is None
        assert re.search(
            r"Raft \(app\) is about to be realized, called from main \(app, main.m:\d+\), outside",
            unwrapped(lldb.console()),
        )


def test_read_stops_in_an_image_that_is_opened(scenario):
    with debug(scenario("dlopen_in_class_load")) as lldb:
        lldb.output("objcload break read Cartridge")
        assert lldb.resume()
        assert lldb.json("objcload list --loads")["phase"] == "mapping"
        assert "during +[Opener load]" in unwrapped(lldb.console())
        assert not lldb.resume()


@pytest.mark.parametrize("glob", ["Crate", "'Crate(Quiet)'"])
def test_attach_names_the_category(glob, scenario):
    with debug(scenario("category_on_lazy_class")) as lldb:
        lldb.output(f"objcload break attach {glob}")
        assert count_stops(lldb) == 1
        assert "given Crate(Quiet), called from main" in unwrapped(lldb.console())


def test_used_before_load_stops_at_the_message(scenario):
    with debug(scenario("message_before_load")) as lldb:
        lldb.output("objcload break used-before-load")
        assert count_stops(lldb) == 1
        assert explanations(lldb) == ["Roster"]
        assert re.search(
            r"from \+\[Guest load\] \(app, guest.m:\d+\), during \+\[Guest load\]",
            unwrapped(lldb.console()),
        )


def test_used_before_load_passes_over_a_class_that_messages_itself(scenario):
    with debug(scenario("inherited_load")) as lldb:
        lldb.output("objcload break used-before-load")
        assert not lldb.resume()


def test_system_classes_need_all(scenario):
    with debug(scenario("inherited_load")) as lldb:
        lldb.output("objcload break initialize NSObject")
        lldb.output("objcload break initialize NSObject --all")
        assert count_stops(lldb) == 1
        assert explanations(lldb) == ["NSObject"]


@pytest.mark.sandbox
def test_without_local_symbols_load_works_and_the_rest_say_so(scenario):
    app = scenario("dlopen_in_class_load", stripped=True)
    with debug(app, libobjc=libobjc.build(variant="stripped")) as lldb:
        lldb.output("objcload break realize")
        lldb.output("objcload break load")
        assert lldb.resume()
        assert "no symbol for realizeClassWithoutSwift" in unwrapped(lldb.console())
        assert "no symbol for readClass" in lldb.run("objcload break read").error
        assert stops_at_loads(lldb) == logged_loads(app)[1:]


def test_a_mistyped_moment_is_refused():
    (result,) = run_lldb(commands=["objcload break realise"])
    assert not result.succeeded
    assert "realize" in result.error
