"""What Xcode really launches, held to the runtime's own log at every checkpoint."""

import launch_programs
import pytest
from logged_launch import LoggedLaunch

import programs
from programs import bulk
from support.answers import column

pytestmark = pytest.mark.sandbox

APP_LOADS = ["+[Editor load]", "+[Responder(Notes) load]"]


@pytest.mark.parametrize("more", [[], ["--shared-cache"]], ids=["files", "cache"])
def test_the_simulator(tmp_path, more):
    app = programs.build(launch_programs.program(launch_programs.app()), tmp_path)
    launch = LoggedLaunch(app, ["--simulator", *more])
    with launch.debugged():
        for label in launch.checkpoints():
            launch.check_list()
            # Kit's path is under the runtime root, yet it is a system image.
            listing = launch.json("list")
            running = [label] if label == "+[Responder load]" else []
            assert column(listing["loads"]) == [*running, *APP_LOADS]
            assert column(listing["classes"]) == ["Editor", "Page"]
            assert column(launch.json("images")["images"]) == ["Notes"]
        assert label == "main"


@pytest.mark.parametrize("more", [[], ["--simulator"]], ids=["device", "simulator"])
def test_an_inserted_library_beside_the_cache(tmp_path, more):
    program = launch_programs.checker_program()
    app = programs.build(program, tmp_path)
    launch = LoggedLaunch(app, ["--shared-cache", *more], program.environment(tmp_path))
    with launch.debugged():
        for _ in launch.checkpoints():
            loads = launch.check_list()["loads"]
            first = ["+[Checker load]", "+[Responder load]", "+[Helper load]"]
            assert column(loads) == [*first, *APP_LOADS]
            assert not any(row.get("approximate_position") for row in loads)


def test_a_debug_dylib_counts_as_the_app(tmp_path):
    launch = LoggedLaunch(programs.build(launch_programs.debug_dylib_program(), tmp_path))
    with launch.debugged():
        for _ in launch.checkpoints():
            launch.check_list()
            for name in "", "--image Notes", "--image Notes.debug.dylib":
                helper = [] if name else ["Helper"]
                listing = launch.json(f"list {name}")
                assert sorted(column(listing["classes"])) == ["Editor", *helper, "Page"]
                assert column(listing["loads"])[-2:] == APP_LOADS
                categories = launch.json(f"categories {name}")["categories"]
                assert [row["image"] for row in categories] == ["Notes.debug.dylib"]
                assert "Notes.debug.dylib" in column(launch.json(f"images {name}")["images"])
            assert launch.json("class Editor@Notes")["class"]["image"] == "Notes.debug.dylib"
        assert launch.phase() == "launched"


@pytest.mark.parametrize("opener", ["constructor", "load"])
def test_an_injected_test_bundle(tmp_path, opener):
    program = launch_programs.xctest_program(opener)
    env = {**program.environment(tmp_path), "XCTestBundlePath": tmp_path / launch_programs.BUNDLE}
    launch = LoggedLaunch(programs.build(program, tmp_path), env=env)
    labels = []
    with launch.debugged():
        for label in launch.checkpoints():
            labels.append(label)
            launch.check_list()
            if label == "main":
                tests = launch.json("list --image NotesTests")
                assert column(tests["loads"]) == ["+[EditorTests load]", "+[Editor(Testing) load]"]
                assert column(tests["classes"]) == ["EditorTests"]
    # From inside a +load, dlopen returns before the bundle's +loads have run.
    assert (labels.index("injected") < labels.index("+[EditorTests load]")) == (opener == "load")
    assert labels[-1] == "main"


@pytest.mark.parametrize("options", [[], ["--shared-cache"]], ids=["files", "cache"])
def test_six_hundred_system_images(tmp_path, options):
    links = bulk.system_images(tmp_path, 600, classes_each=3, loads_each=1)
    app = programs.build(launch_programs.program(launch_programs.app(link_flags=links)), tmp_path)
    launch = LoggedLaunch(app, options)
    with launch.debugged() as lldb:
        next(label for label in launch.checkpoints() if label == "+[Editor load]")
        everything = launch.check_list()
        assert sum(name.startswith("Sys") for name in column(everything["classes"])) == 1800
        listing = launch.json("list")
        assert column(listing["loads"]) == APP_LOADS
        assert column(listing["classes"]) == ["Editor", "Page"]
        omitted = {key: len(everything[key]) - 2 for key in ("loads", "classes")}
        assert {key: listing["omitted"][key] for key in omitted} == omitted
        text = lldb.output("objcload list")
        assert "Sys0" not in text and len(text.splitlines()) < 20
        for count in omitted.values():
            assert (
                sum(str(count) in line.replace(",", "").split() for line in text.splitlines()) == 1
            )
        assert lldb.output("objcload list --all").count("Class2 ") == 600
        one = launch.json(f"list --image {bulk.image_name(300)}")
        assert (len(one["loads"]), len(one["classes"])) == (1, 3)
