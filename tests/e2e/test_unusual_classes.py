"""Classes that are not simply compiled and listed: future, duplicated, disabled, unloaded."""

import pytest

from programs import Image, executable
from support import apps, debug, run_program, runtimes
from support.answers import by_name, column, records, refusal, states

PRELUDE = """
#define SHOW(cls) printf("at|%s|%p\\n", class_getName(cls), cls)
@interface Latecomer : NSObject @end
@interface Follower : Latecomer @end
"""
# No +load: objc4-951 crashes when it schedules that of a future class.
LATECOMER = """
@implementation Latecomer
- (void)pour {}
@end
@implementation Follower @end
"""
BUNDLE = """
@interface Visitor : NSObject @end
@implementation Visitor
+ (void)load { TRACE(); }
@end
@implementation NSObject (Visit)
+ (void)load { TRACE(); }
@end
"""
MAIN = """
@interface Mould : NSObject @end
@implementation Mould
- (void)pour {}
@end
void stop(void) {}
static void spill(void) {}
int main(void) {
    Class cast = objc_allocateClassPair([Mould class], "Cast", 0);
    SHOW(cast);
    stop();
    objc_registerClassPair(cast);
    Class root = objc_allocateClassPair(Nil, "Root", 0);
    objc_registerClassPair(root);
    SHOW(root);
    Class twin = objc_duplicateClass([Mould class], "Twin", 0);
    class_replaceMethod(twin, @selector(pour), spill, "v@:");
    SHOW(twin);
    printf("imp|Twin|%p\\n", class_getMethodImplementation(twin, @selector(pour)));
    printf("imp|Mould|%p\\n", class_getMethodImplementation([Mould class], @selector(pour)));
    Class future = objc_getFutureClass("Latecomer");
    SHOW(future);
    void *bundle = dlopen("@rpath/visitor.bundle", RTLD_NOW);
    stop();
    objc_disposeClassPair(cast);
    dlclose(bundle);
    dlopen("@rpath/libLatecomer.dylib", RTLD_NOW);
    printf("present|Visitor|%d\\n", objc_getClass("Visitor") != Nil);
    stop();
    return 0;
}
"""


@pytest.fixture(scope="module")
def stops():
    """At each stop, a function that gives the result of any of these commands."""
    app = apps.build(
        Image("libLatecomer.dylib", [PRELUDE + LATECOMER]),
        Image("visitor.bundle", [BUNDLE], "bundle"),
        executable([PRELUDE + MAIN]),
    )
    names = ["Cast", "Root", "Twin", "Latecomer", "Visitor"]
    commands = ["list", "categories", "images", "runtime remapped"]
    commands += [f"class {name}" for name in names]
    commands += [f"method -[{name} pour]" for name in ("Twin", "Mould", "Follower")]
    with debug(app) as lldb:
        found = {}
        for stop in "allocated", "opened", "closed":
            lldb.run_to("stop")
            found[stop] = {each: lldb.run(f"objcload {each} --json") for each in commands}
        for kind in "at", "imp", "present":
            found[kind] = dict(records(lldb.program_output(), kind))
    return found


def classes(stops, stop):
    answer = stops[stop]["list"].json
    assert answer["problems"] == []
    return by_name(answer["classes"])


def test_a_class_pair_is_listed_from_allocation_to_disposal(stops):
    for stop, flag in ("allocated", "RW_CONSTRUCTING"), ("opened", "RW_CONSTRUCTED"):
        row = classes(stops, stop)["Cast"]
        assert (row["address"], row["superclass"]) == (stops["at"]["Cast"], "Mould")
        assert row["image"] is None
        assert flag in stops[stop]["class Cast"].json["class"]["rw_flags"]
    assert "Cast" not in classes(stops, "closed")
    assert "no class is named Cast" in refusal(stops["closed"]["class Cast"])


def test_a_root_class_made_at_run_time_is_not_disabled(stops):
    row = classes(stops, "opened")["Root"]
    assert (row["address"], row["superclass"]) == (stops["at"]["Root"], None)
    assert row["state"] == "realized"


def test_a_duplicated_class_has_methods_of_its_own(stops):
    row = classes(stops, "opened")["Twin"]
    assert (row["address"], row["image"]) == (stops["at"]["Twin"], None)
    for name, imp in stops["imp"].items():
        assert stops["opened"][f"method -[{name} pour]"].json["imp"] == imp


def test_a_future_class_takes_the_place_of_the_compiled_one(stops):
    rows = classes(stops, "closed")
    row = rows["Latecomer"]
    assert (row["address"], row["image"]) == (stops["at"]["Latecomer"], "libLatecomer.dylib")
    assert (row["lazy"], rows["Follower"]["superclass"]) == (True, "Latecomer")
    assert stops["closed"]["class Latecomer"].json["class"]["address"] == row["address"]
    assert stops["closed"]["method -[Follower pour]"].json["definitions"][0]["class"] == "Latecomer"
    if runtimes.has_local_symbols():
        remapped = stops["closed"]["runtime remapped"].json["remapped"]
        assert [(each["name"], each["replacement"]) for each in remapped] == [
            ("Latecomer", row["address"])
        ]


@pytest.mark.sandbox  # a Mac may keep the bundle
def test_an_unloaded_bundle_leaves_nothing_behind(stops):
    assert stops["present"] == {"Visitor": "0"}
    for command in "list", "categories", "images":
        assert "visitor.bundle" in stops["opened"][command].output
        assert "isit" not in stops["closed"][command].output
        assert stops["closed"][command].json["problems"] == []
    assert "RO_FROM_BUNDLE" in stops["opened"]["class Visitor"].json["class"]["ro_flags"]
    assert classes(stops, "opened")["Visitor"]["state"] == "realized"


def test_a_missing_weak_superclass_disables_classes_and_their_categories(scenario):
    app = scenario("weak_missing")
    assert "# Dish is missing" in run_program(app)
    with debug(app) as lldb:
        lldb.run_to("main")
        found = states(lldb.json("objcload list")["classes"])
        assert found == {"Dish": "disabled", "SmallDish": "disabled", "Radio": "realized"}
        assert lldb.json("objcload class Dish")["class"]["state"] == "disabled"
        assert column(lldb.json("objcload categories")["categories"], "state") == ["ignored"] * 2
        assert "disabled" in refusal(lldb.run("objcload method +[Dish load]"))
        assert "never runs" in refusal(lldb.run("objcload why Dish Radio"))


def test_two_classes_of_one_name_are_told_apart_by_image(scenario):
    with debug(scenario("duplicate_class")) as lldb:
        lldb.run_to("main")
        rows = [row for row in lldb.json("objcload list")["classes"] if row["name"] == "Ledger"]
        assert sorted(column(rows, "image")) == ["libNorth.dylib", "libSouth.dylib"]
        for row in rows:
            symbol = lldb.output(f"image lookup --address {row['address']}")
            assert row["image"] in symbol and "Ledger" in symbol
            chosen = lldb.json(f"objcload class Ledger@{row['image']}")["class"]
            assert chosen["address"] == row["address"]
        assert "Ledger@libNorth.dylib" in refusal(lldb.run("objcload class Ledger"))
        order = lldb.json("objcload why Ledger@libSouth.dylib Ledger@libNorth.dylib")
        assert (order["first_image"], order["rule"]) == ("libNorth.dylib", "image-order")
