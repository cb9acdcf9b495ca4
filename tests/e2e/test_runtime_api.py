"""`class`, `method`, `categories`, `images` and `runtime` agree with the runtime's own API."""

import re
from types import SimpleNamespace

import pytest

import libobjc
import toolchain
from support import apps, debug, runtimes
from support.answers import by_name, column, refusal, states, unwrapped
from support.api_report import ApiReport, methods_of, properties_of

OPTIONS = ["OBJC_PRINT_CLASS_SETUP", "OBJC_PRINT_IVAR_SETUP"]
SETUPS = {
    "pointer-lists": (None, {}),
    "relative-lists": (None, {"relative_method_lists": True}),
    "stripped-app": (None, {"stripped": True, "chained_fixups": False}),
    **{
        f"stand-in-{variant}": (variant, {"relative_method_lists": variant != "stripped"})
        for variant in ("signed", "moved", "moved-ro", "stripped")
    },
}


def snapshot(lldb):
    return SimpleNamespace(
        truck=lldb.json("objcload class Truck")["class"],
        text=unwrapped(lldb.output("objcload class Truck")),
        assumptions=states(lldb.json("objcload runtime")["layout"]["assumptions"]),
        categories={row["category"]: row for row in lldb.json("objcload categories")["categories"]},
    )


@pytest.fixture(scope="module", params=SETUPS)
def run(request):
    variant, options = SETUPS[request.param]
    if variant and toolchain.NATIVE:
        pytest.skip("the stand-in needs the sandbox")
    library = runtimes.stand_in(variant) if variant else None
    is_relative = options.get("relative_method_lists")
    if is_relative and not variant:
        runtimes.need_818("relative method lists")
    app, env = apps.garage(**options), dict.fromkeys(OPTIONS, "YES")
    with debug(app, libobjc=library, env=env) as lldb:
        run = SimpleNamespace(lldb=lldb, variant=variant)
        run.has_symbols = variant != "stripped" if variant else runtimes.has_local_symbols()
        run.hides_swizzles = is_relative and not run.has_symbols
        lldb.run_to("untouched")
        run.before = snapshot(lldb)
        lldb.run_to("realized")
        run.after = snapshot(lldb)
        lldb.run_to("reported")
        run.api = ApiReport(lldb.program_output())
        yield run


def test_class_agrees_for_every_class(run):
    for name in run.api.classes:
        answer = run.lldb.json(f"objcload class {name}")
        if run.hides_swizzles and name == "Truck":
            assert "swizzled relative methods" in answer["problems"][0]["message"]
            continue
        run.api.check_class(answer["class"])
        assert answer["problems"] == [] or not run.has_symbols or run.variant == "moved"


def test_a_class_can_be_named_by_its_address_or_its_metaclass(run):
    for name, (address, metaclass, *_) in run.api.classes.items():
        named = run.lldb.json(f"objcload class {name}")["class"]
        assert run.lldb.json(f"objcload class {address}")["class"] == named
        assert run.lldb.json(f"objcload class {metaclass}")["class"] == named


def test_method_gives_what_class_get_method_implementation_does(run):
    for name in "Vehicle", "Truck", "KitCar":
        for method, imp in run.api.of("reaches", name):
            answer = run.lldb.json(f"objcload method {method[0]}[{name} {method[1:]}]")
            if answer["imp"] != imp:
                assert run.hides_swizzles and "start" in method and answer["problems"], answer


def test_an_unrealized_class_shows_its_ro_and_what_realization_will_do(run):
    before, after = run.before.truck, run.after.truck
    assert (before["state"], before["rw"], before["rw_ext"]) == ("unrealized", None, None)
    assert before["rw_flags"] == before["metaclass"]["rw_flags"] == []
    assert "slide its ivars" in run.before.text
    assert "attach Loud, Logged" in run.before.text
    logged = rf"realizing class 'Truck' {before['address']} {before['ro']}\b"
    assert re.search(logged, run.api.output)
    assert after["state"] == "realized"
    assert {"RW_REALIZED", "RW_COPIED_RO"} <= set(after["rw_flags"])
    assert "RO_META" in after["metaclass"]["ro_flags"]
    # Realization sorts each list.
    assert sorted(methods_of(before)) == sorted(methods_of(after))
    assert properties_of(before) == properties_of(after)
    assert before["protocols"] == after["protocols"]


def test_ivars_slide_as_the_runtime_logs(run):
    moves = re.findall(r"IVARS: +offset (\d+) -> (\d+) for (_axles|_bed|_towed)", run.api.output)
    before, after = by_name(run.before.truck["ivars"]), by_name(run.after.truck["ivars"])
    assert len(moves) == 3
    for old, new, name in moves:
        assert (before[name]["offset"], after[name]["offset"]) == (int(old), int(new))
    assert column(after.values(), "size") == [1, 8, 8, 8]
    assert after["_towed"]["type"] == "Vehicle *"


def test_methods_name_their_category_and_image(run):
    def origins(name, method):
        rows = run.lldb.json(f"objcload class {name}")["class"]["methods"]
        return [(row["category"], row["image"]) for row in rows if row["name"] == method]

    assert origins("Truck", "-honk") == [("Loud", "app"), (None, "app")]
    assert origins("Truck", "-wash") == [(None, None)]
    assert origins("Vehicle", "+load") == [("Paint", "app"), (None, "libVehicle.dylib")]


def test_categories_wait_until_their_class_is_realized(run):
    def summary(rows):
        return {name: (row["class"], row["state"]) for name, row in rows.items()}

    for stop, state in (run.before, "waiting"), (run.after, "attached"):
        on_truck = dict.fromkeys(["Loud", "Logged"], ("Truck", state))
        assert summary(stop.categories) == {**on_truck, "Paint": ("Vehicle", "attached")}
    kept = run.lldb.json("objcload categories Lo*")
    assert column(kept["categories"], "category") == ["Loud", "Logged"]
    assert kept["omitted"]["categories"] >= 1


def test_list_has_the_classes_of_objc_copy_class_list(run):
    rows = run.lldb.json("objcload list --all --classes")["classes"]
    assert {row["name"]: row["address"] for row in rows} == run.api.addresses("listed")
    assert by_name(rows)["KitCar"]["image"] is None


def test_images_have_their_order_counts_and_addresses(run):
    rows = run.lldb.json("objcload images")["images"]
    keys = "name", "state", "classes", "categories", "loads", "loads_done", "constructors"
    assert [[row[key] for key in keys] for row in rows] == [
        ["libVehicle.dylib", "initialized", 1, 0, 1, 1, 0],
        ["app", "initialized", 3, 3, 1, 1, 0],
    ]
    for row in rows:
        assert int(row["address"], 16) == run.lldb.image_address(row["name"])


@pytest.mark.sandbox  # on a Mac, the shared cache holds most entries
@pytest.mark.parametrize(
    ("table", "kind"), [("named", "listed"), ("protocols", "protocol"), ("selectors", "selector")]
)
def test_runtime_tables_hold_what_the_api_finds(run, table, kind):
    result = run.lldb.run(f"objcload runtime {table} --all --json")
    if not run.has_symbols and table != "named":
        assert "local symbols" in refusal(result)
        return
    found = {row["name"]: row["address"] for row in result.json[table]}
    expected = run.api.addresses(kind)
    assert expected.items() <= found.items() if table == "selectors" else expected == found
    assert result.json["table_sizes"][table] == len(found)


def test_runtime_shows_the_options_and_locks(run):
    answer = run.lldb.json("objcload runtime")
    assert [name for name in sorted(answer["options"]) if "PRINT" in name] == OPTIONS
    assert answer["uuid"] in run.lldb.output(f"image list -u {libobjc.FILE_NAME}")
    assert set(column(answer["locks"].values(), "state")) == {
        "free" if run.has_symbols else "unknown"
    }


def test_runtime_says_which_assumptions_fail(run):
    moved = {"subclass links", "unattached categories"}
    expected = {"moved": moved, "moved-ro": {*moved, "class_rw_t ro"}}.get(run.variant, set())
    tried = run.before.assumptions  # while some categories wait
    assert {name for name, state in tried.items() if state == "fails"} == expected
    assert ("unknown" in tried.values()) == (not run.has_symbols)
