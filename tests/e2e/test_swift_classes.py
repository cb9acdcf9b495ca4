"""Swift classes, stubs and lazily named classes, from metadata that is spelled out in C."""

import json
import re

import pytest

from programs import Image, executable
from support import apps, debug, run_objcload, runtimes
from support.answers import column, refusal
from support.product import REPOSITORY
from support.sources import DYNAMIC_LOOKUP

pytestmark = pytest.mark.sandbox  # a Mac's Swift runtime would not take this metadata

CASES = REPOSITORY / "tests" / "standin" / "cases"
FLAGS = {"compile_flags": [f"-I{CASES}"], "link_flags": DYNAMIC_LOOKUP}
LISTED = {
    "Main.Plain": "_TtC4Main5Plain",
    "Main.Back": "_TtC4Main4Back",
    "Main.Resilient": "_TtC4Main9Resilient",
}
COMMANDS = [
    "list",
    "categories",
    "class Main.Plain",
    "class _TtC4Main5Plain",
    "class Main.Stubbed",
    "method -[Main.Stubbed greet]",
    "method +[Main.Stubbed greet]",
]


@pytest.fixture(scope="module")
def app():
    missing = [] if runtimes.is_818_or_later() else ["BOOL _class_isSwift(Class cls) { return 1; }"]
    return apps.build(
        Image("libExtension.dylib", [CASES / "swift" / "extension.m"], **FLAGS),
        executable([CASES / "swift" / "main.m", *missing], **FLAGS),
        debug_info=False,  # or LLDB, to print an argument, has the runtime name the class
    )


@pytest.fixture(scope="module")
def stops(app):
    last = ["name_generic", "dlopen"] if runtimes.is_818_or_later() else []
    with debug(app) as lldb:
        found = {}
        for stop in "main", "greet", *last:
            lldb.run_to(stop)
            found[stop] = {each: lldb.run(f"objcload {each} --json") for each in COMMANDS}
            found[stop]["text"] = lldb.output("objcload list")
        found["output"] = lldb.program_output()
        listed = lldb.output("image dump symtab app")
        for symbol in "stubbed", "generic", "greet":
            found[f"&{symbol}"] = hex(
                int(re.search(rf"0x\w+ (0x\w+) 0x\w+ 0x\w+ {symbol}$", listed, re.M)[1], 16)
            )
    return found


def swift_rows(answer):
    assert answer["problems"] == [] or answer["phase"] == "not-launched"
    return {row["name"]: row for row in answer["classes"] if row["name"] != "OS_object"}


def test_names_are_readable_live_and_from_files(app, stops):
    predicted = json.loads(run_objcload("list", "--json", "--file", app).stdout)
    for answer in stops["main"]["list"].json, predicted:
        rows = swift_rows(answer)
        assert {name: row["mangled_name"] for name, row in rows.items()} == LISTED
        assert set(column(rows.values(), "state")) == {"unrealized"}
    assert "Main.Resilient" in stops["main"]["text"]


def test_a_class_answers_to_both_of_its_names(stops):
    row = stops["main"]["class Main.Plain"].json["class"]
    assert row["swift"]
    assert stops["main"]["class _TtC4Main5Plain"].json["class"] == row


def test_a_category_on_a_stub_waits_until_swift_makes_the_class(stops):
    assert "no class is named" in refusal(stops["main"]["class Main.Stubbed"])
    (before,), (after,) = (stops[at]["categories"].json["categories"] for at in ("main", "greet"))
    expected = ("waiting", "attached") if runtimes.has_local_symbols() else ("unknown", "unknown")
    assert (before["state"], after["state"]) == expected


def test_a_class_made_from_a_stub_has_the_methods_of_its_category(stops):
    row = swift_rows(stops["greet"]["list"].json)["Main.Stubbed"]
    assert (row["address"], row["state"]) == (stops["&stubbed"], "initialized")
    for sign in "-+":
        answer = stops["greet"][f"method {sign}[Main.Stubbed greet]"].json
        assert answer["imp"] == stops["&greet"]
        assert column(answer["definitions"], "category") == ["Greeting"]
    assert column(stops["greet"]["class Main.Stubbed"].json["class"]["categories"], "category") == [
        "Greeting"
    ]


def test_a_lazily_named_class_is_listed_before_and_after_it_is_named(stops):
    runtimes.need_818("lazy names")
    assert swift_rows(stops["name_generic"]["list"].json)[None]["address"] == stops["&generic"]
    assert f"(unnamed {stops['&generic']})" in stops["name_generic"]["text"]
    rows = swift_rows(stops["dlopen"]["list"].json)
    (row,) = (row for row in rows.values() if row["address"] == stops["&generic"])
    assert row.get("mangled_name", row["name"]) == "_TtGC4Main3BoxSi_"
    # From objc4-838 on, objc_copyClassList has Swift expand the second stub too.
    assert ("Main.Listed" in rows) == (stops["output"].count("expand_stub") == 2)
