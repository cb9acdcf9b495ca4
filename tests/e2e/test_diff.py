"""`diff` reports what changed between two stops or two builds, and only that."""

import json
import shutil
from pathlib import Path

import pytest

from programs import Image, executable
from support import apps, debug, run_objcload
from support.answers import column, refusal, unwrapped
from support.sources import MAIN

# Saved from the build that OLD describes. Never save it again.
SCHEMA_1 = Path(__file__).with_name("saved_list_schema_1.json")

OLD = ["Alpha+", "Beta+", "Gamma+", "Delta+", "Gone+", "Idle"]
NEW = ["Delta+", "Alpha+", "Beta+", "Gamma+", "Gone", "Idle+", "Spare"]
APP_CHANGES = {
    ("load-moved", "+[Delta load]"),
    ("load-added", "+[Idle load]"),
    ("load-removed", "+[Gone load]"),
    ("class-non-lazy", "Idle"),
    ("class-lazy", "Gone"),
}
KIT_CHANGES = {("load-added", "+[NSObject(Tracking) load]")}
TRACKING = "@implementation NSObject (Tracking) + (void)load {} @end"


def source(classes):
    """A name that ends in + has a +load."""
    return "".join(
        f"@interface {name.rstrip('+')} : NSObject @end @implementation {name.rstrip('+')} "
        f"{'+ (void)load {}' * name.endswith('+')} @end\n"
        for name in classes
    )


def build(classes, more_in_kit="", **options):
    kit = Image("Frameworks/libKit.dylib", [source(["Kit+"]) + more_in_kit])
    main = executable([source(classes) + MAIN], links=[kit.name])
    return apps.build(kit, main, **options)


@pytest.fixture(scope="module")
def old():
    return build(OLD)


@pytest.fixture(scope="module")
def new():
    return build(NEW, TRACKING)


def save(app, path, *options):
    done = run_objcload("list", "--json", "--file", app, "--output", path, *options)
    assert done.returncode == 0, done.stderr
    return path


def changes_in(answer):
    return {(change["kind"], change["subject"]) for change in answer["changes"]}


def diff(*arguments):
    done, text = run_objcload("diff", "--json", *arguments), run_objcload("diff", *arguments)
    assert done.stdout, done.stderr
    changes = changes_in(json.loads(done.stdout))
    assert done.returncode == text.returncode == (1 if changes else 0)
    assert all(kind in text.stdout and subject in text.stdout for kind, subject in changes)
    return changes


def test_builds_and_saved_lists_compare_alike(old, new, tmp_path):
    before, after = save(old, tmp_path / "old.json"), save(new, tmp_path / "new.json")
    for sides in [old, new], [before, after], [before, "--file", new], [old, after]:
        assert diff(*sides) == APP_CHANGES | KIT_CHANGES


def test_addresses_and_the_way_of_building_make_no_difference(old):
    assert diff(old, build(OLD, optimization=2, stripped=True, chained_fixups=False)) == set()


def test_a_list_of_schema_1_still_opens(old, new):
    assert diff(SCHEMA_1, "--file", old) == set()
    assert diff(SCHEMA_1, "--file", new) == APP_CHANGES | KIT_CHANGES


def test_kind_and_image_decide_the_exit_status(old, new):
    assert diff(old, new, "--image", "libKit") == KIT_CHANGES
    assert diff(old, new, "--kind", "load-removed", "--image", "libKit") == set()
    assert diff(old, new, "--kind", "load-removed") == {("load-removed", "+[Gone load]")}
    assert "load-added" in refusal(run_objcload("diff", old, new, "--kind", "added"))
    assert "libKit.dylib" in refusal(run_objcload("diff", old, new, "--image", "libKot.dylib"))


@pytest.mark.parametrize(
    ("options", "keeps"),
    [
        (["--loads"], lambda kind, subject: kind.startswith("load")),
        (["--loads", "--pending"], lambda kind, subject: kind.startswith("load")),
        (["--classes"], lambda kind, subject: kind.startswith("class")),
        (["--image", "app"], lambda kind, subject: "Tracking" not in subject),
        (["--image", "*/app"], lambda kind, subject: "Tracking" not in subject),
        (["--image", "*/Frameworks/*"], lambda kind, subject: "Tracking" in subject),
        (["I*"], lambda kind, subject: "Idle" in subject),
        (["--all"], lambda kind, subject: True),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_what_either_side_filtered_out_is_not_a_change(old, new, tmp_path, options, keeps):
    expected = {change for change in APP_CHANGES | KIT_CHANGES if keeps(*change)}
    assert diff(save(old, tmp_path / "old.json", *options), new) == expected
    assert diff(old, save(new, tmp_path / "new.json", *options)) == expected


def test_a_build_with_a_library_missing_is_not_taken_for_a_whole_one(old, tmp_path):
    partial = shutil.copy(old, tmp_path)
    for sides in [old, partial], [partial, old], [save(partial, tmp_path / "saved.json"), old]:
        answer = json.loads(run_objcload("diff", "--json", *sides).stdout)
        (message,) = (
            each
            for each in answer["incomplete"] + column(answer["problems"], "message")
            if "libKit.dylib" in each
        )
        assert unwrapped(message) in unwrapped(run_objcload("diff", *sides).stdout)


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
    ],
    ids=["crlf", "byte-order-mark", "reformatted"],
)
def test_a_list_saved_in_another_way_gives_the_same_answer(new, tmp_path, encode):
    path = tmp_path / "ligne de départ.json"
    path.write_bytes(encode(SCHEMA_1.read_text()))
    assert diff(path, new) == APP_CHANGES | KIT_CHANGES


@pytest.mark.parametrize(
    ("contents", "said"),
    [
        (None, "No such file"),
        (b"", "is empty"),
        (b'{"schema": 1, "loads": [', "is not JSON"),
        (b"+load  1 running\n", "is not JSON"),
        (b"[]", "is not the output of"),
        (b'{"schema": 1, "images": []}', "is not the output of"),
        (b'{"schema": 2, "phase": "launched", "loads": []}', "newer objcload"),
        (b'{"schema": 1, "phase": "launched", "loads": 3}', "is not a list"),
        (b'{"schema": 1, "phase": "launched", "loads": [{}]}', "entry 1"),
        ("{}".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_bad_file_is_an_error_that_names_it(old, tmp_path, contents, said):
    path = tmp_path / "bad.json"
    if contents is not None:
        path.write_bytes(contents)
    for sides in [path, old], [old, path]:
        message = refusal(run_objcload("diff", *sides))
        assert said in message and "bad.json" in message


def test_between_stops_it_is_what_the_program_did(tmp_path):
    with debug(apps.shop()) as lldb:
        lldb.run_to("+[DeskLamp load]")
        assert "no earlier list" in refusal(lldb.run("objcload diff"))
        lldb.output(f"objcload list --pending --realized --json --output {tmp_path}/pending.json")
        lldb.output(f"objcload list --json --output {tmp_path}/all.json")
        assert lldb.json("objcload diff")["changes"] == []
        lldb.run_to("main")
        lldb.output("thread step-out")
        loads = {
            ("load-state", "+[DeskLamp load]", "running", "done"),
            ("load-state", "+[Lamp(Dimming) load]", "queued", "done"),
        }
        drawer = ("class-state", "Drawer", "unrealized", "initialized")
        for operand, expected in [
            ("", {*loads, drawer}),
            (tmp_path / "all.json", {*loads, drawer}),
            (tmp_path / "pending.json", loads),
        ]:
            changes = lldb.json(f"objcload diff {operand}")["changes"]
            assert {(c["kind"], c["subject"], c["from"], c["to"]) for c in changes} == expected
        lldb.output("objcload list")
        assert lldb.json("objcload diff")["changes"] == []
