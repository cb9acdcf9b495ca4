"""`list` keeps the rows that its options ask for, in text as in JSON, and counts the rest."""

import json
import re

import pytest

from support import apps, debug, run_objcload, run_program
from support.answers import by_name, column, refusal, states, traced_loads

pytestmark = pytest.mark.sandbox  # only there can a test supply a system image

SHELF, LAMP, DESK, DIMMING = (
    f"+[{name} load]" for name in ("Shelf", "Lamp", "DeskLamp", "Lamp(Dimming)")
)
VENDOR = ["+[VendorKit load]", "+[VendorKit(Late) load]"]
LOADS = [SHELF, LAMP, DESK, DIMMING]
CLASSES = ["Shelf", "ShelfLabel", "Lamp", "DeskLamp", "Drawer"]

# In +[DeskLamp load]: the options, and the loads and classes that they keep.
FILTERS = [
    ("", LOADS, CLASSES),
    ("--loads", LOADS, None),
    ("--classes", None, CLASSES),
    ("--pending", [DESK, DIMMING], CLASSES),
    ("--realized", LOADS, ["Shelf", "Lamp", "DeskLamp"]),
    ("--loads --state done", [SHELF, LAMP], None),
    ("--loads --state done --state queued", [SHELF, LAMP, DIMMING], None),
    ("--loads --state=upcoming", [], None),
    ("--classes --state unrealized", None, ["ShelfLabel", "Drawer"]),
    ("--classes --state initialized", None, ["Shelf"]),
    ("--state running --state realized", [DESK], ["Lamp", "DeskLamp"]),
    ("--image app", [LAMP, DESK, DIMMING], ["Lamp", "DeskLamp", "Drawer"]),
    ("--image libShelf.dylib --image app", LOADS, CLASSES),
    ("--classes --image libShelf", None, ["Shelf", "ShelfLabel"]),
    ("--classes --image 'lib[SV]*'", None, ["VendorKit", "Shelf", "ShelfLabel"]),
    ("--classes --image libVendor.dylib", None, ["VendorKit"]),
    ("--loads --image libVendor.dylib --image app", [*VENDOR, LAMP, DESK, DIMMING], None),
    ("'*Lamp'", [LAMP, DESK, DIMMING], ["Lamp", "DeskLamp"]),
    ("D* --realized", [DESK, DIMMING], ["DeskLamp"]),
    ("--classes Shelf", None, ["Shelf"]),
    ("--classes Vendor*", None, []),
    ("--classes --all Vendor*", None, ["VendorKit"]),
]


@pytest.fixture(scope="module")
def lldb():
    with debug(apps.shop()) as lldb:
        lldb.run_to(DESK)
        lldb.output("settings set term-width 200")
        yield lldb


@pytest.fixture(scope="module")
def real_order():
    return run_program(apps.shop()).splitlines()


def schedule_in(text):
    return re.findall(r"^[>~ ] +\d* +[a-z]+ +(?:constructor )?(\+\[.*?\]|\w+)  ", text, re.M)


def classes_in(text):
    return re.findall(r"^ +(\w+) +[a-z]+ +(?:yes|no) +0x", text, re.M)


@pytest.mark.parametrize(("options", "loads", "classes"), FILTERS, ids=column(FILTERS, 0))
def test_options_keep_their_rows_and_count_the_others(lldb, options, loads, classes):
    everything = lldb.json("objcload list --all")
    answer, text = lldb.json(f"objcload list {options}"), lldb.output(f"objcload list {options}")
    assert (answer["schema"], answer["problems"], answer["phase"]) == (1, [], "loading")
    assert ("loads" in answer, "classes" in answer) == (loads is not None, classes is not None)
    assert column(answer.get("loads", [])) == (loads or [])
    assert [name for name in schedule_in(text) if name.startswith("+")] == (loads or [])
    assert sorted(column(answer.get("classes", []))) == sorted(classes or [])
    assert sorted(classes_in(text)) == sorted(classes or [])
    for table in {"loads", "classes", "constructors"} & set(answer):
        assert len(answer[table]) + answer["omitted"][table] == len(everything[table])
    for title, table in ("+load", "loads"), ("classes", "classes"):
        for summary in re.findall(rf"^{re.escape(title)} .*", text, re.M):
            assert sum(map(int, re.findall(r"\d+", summary))) == len(everything[table])


def test_all_adds_the_system_images_in_their_place(lldb, real_order):
    everything = lldb.json("objcload list --all")
    ours = [row["name"] for row in everything["loads"] if row["image"] != "libobjc.A.dylib"]
    assert ours == traced_loads("\n".join(real_order))
    assert "NSObject" in column(everything["classes"])
    assert "more in system images (--all)" in lldb.output("objcload list")


def test_a_running_system_load_is_shown_without_all():
    with debug(apps.shop()) as lldb:
        lldb.run_to(VENDOR[0])
        for options in "", "--loads", "--pending":
            rows = lldb.json(f"objcload list {options}")["loads"]
            assert states(rows) == {VENDOR[0]: "running", **dict.fromkeys(LOADS, "upcoming")}
            assert schedule_in(lldb.output(f"objcload list {options}"))[0] == VENDOR[0]


def test_constructors_stand_among_the_loads_live_and_from_files(lldb, real_order):
    expected = [line for line in real_order if line not in [*VENDOR, "main"]]
    assert schedule_in(lldb.output("objcload list")) == expected
    assert schedule_in(run_objcload("list", "--file", apps.shop()).stdout) == expected
    constructors = lldb.json("objcload list")["constructors"]
    assert states(constructors) == {"stock_shelf": "done", "open_shop": "upcoming"}


def test_loads_have_the_file_and_line_of_their_source(lldb):
    lines = (apps.HERE / "shop.m").read_text().splitlines()
    starts = [number for number, line in enumerate(lines, 1) if line.startswith("+ (void)load")]
    rows, text = by_name(lldb.json("objcload list")["loads"]), lldb.output("objcload list")
    for name, start in zip([LAMP, DESK, DIMMING], starts):
        assert rows[name]["file"] == "shop.m"
        assert rows[name]["line"] in (start, start + 1)  # the declaration, or its brace
        assert re.search(rf"{re.escape(name)} +app +shop.m:{rows[name]['line']}\b", text)


def test_output_writes_the_answer_to_a_file_in_place_of_its_contents(lldb, tmp_path):
    path = tmp_path / "état du jour.json"
    path.write_text("x" * 100_000)
    printed = lldb.output(f"objcload list --json --output '{path}'")
    assert json.loads(path.read_text()) == lldb.json("objcload list")
    assert "Lamp" not in printed
    lldb.output(f"objcload list --output '{path}'")
    assert path.read_text().split() == lldb.output("objcload list").split()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--pendng", "did you mean --pending"),
        ("-x", "no option -x"),
        ("--state", "--state needs a value"),
        ("--state finished", "finished"),
        ("--all=yes", "takes no value"),
        ("--image libShlef.dylib", "libShelf.dylib"),
        ("--loads --classes", "exclude each other"),
        ("Lamp Shelf", "unexpected argument 'Shelf'"),
        ("--json --output /no/such/folder/out.json", "No such file or directory"),
    ],
)
def test_a_mistake_gets_one_sentence_that_names_it(lldb, options, said):
    assert said in refusal(lldb.run(f"objcload list {options}"))
