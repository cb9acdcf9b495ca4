"""`objcload trace` records what each +load sets off."""

import json
import re

import pytest
from driving import LAUNCH_SHAPES, breakpoint_numbers, events_of, launched, logged_loads

from programs import Image, executable
from support import debug, run_lldb
from support.answers import unwrapped
from support.sources import MAIN


def cls(name, body="", superclass="NSObject"):
    return f"@interface {name} : {superclass} @end\n@implementation {name}\n{body}\n@end\n"


def trace(app, words="", **options):
    with debug(app, **options) as lldb:
        lldb.output(f"objcload trace start {words}")
        assert not lldb.resume()
        return lldb.json("objcload trace report"), lldb.program_output()


def find(report, kind, name):
    (event,) = (e for e in report["events"] if (e["kind"], e["name"]) == (kind, name))
    return event


def load_names(report):
    return [name for _, name, _ in events_of(report, "load")]


@pytest.mark.parametrize("options", LAUNCH_SHAPES)
def test_a_dlopen_inside_a_load(options, scenario):
    app = scenario("dlopen_in_class_load")
    report, _ = trace(app, options=options)
    assert report["from_start"]
    assert load_names(report) == logged_loads(app)
    for kind, name in [
        ("dlopen", "@rpath/libPlugin.dylib"),
        ("realize", "Cartridge"),
        ("attach", "Cartridge(Label)"),
        ("constructor", "plugin_constructor"),
    ]:
        assert find(report, kind, name)["during"] == "+[Opener load]"
    assert find(report, "constructor", "app_constructor")["during"] is None
    deferred = [e["name"] for e in report["events"] if e.get("deferred_by") == "+[Opener load]"]
    assert deferred == ["+[Cartridge load]", "+[Cartridge(Label) load]"]


@pytest.mark.parametrize("optimization", [0, 2])
def test_super_load_is_marked(optimization, scenario):
    report, _ = trace(scenario("inherited_load", optimization=optimization))
    repeated = [(e["name"], e["during"]) for e in report["events"] if e.get("repeated")]
    assert repeated == [("+[Vessel load]", "+[Ferry load]")]
    assert not [e for e in report["events"] if e.get("before_load") or e.get("running")]


def test_a_class_used_before_its_load_is_marked(scenario):
    event = find(trace(scenario("message_before_load"))[0], "initialize", "Roster")
    assert (event["during"], event["before_load"]) == ("+[Guest load]", True)


def test_a_tail_call_ends_its_load(build_program):
    source = (
        cls("Inside") + cls("After") + cls("Jumper", '+ (void)load { objc_getClass("Inside"); }')
    )
    main = 'int main(void) { return !objc_getClass("After"); }'
    report, _ = trace(build_program(executable([source, main]), optimization=2))
    assert find(report, "realize", "Inside")["during"] == "+[Jumper load]"
    assert find(report, "realize", "After")["during"] is None


def test_folded_loads_keep_their_names(build_program):
    source = "".join(cls(name, "+ (void)load { sched_yield(); }") for name in "ABC")
    app = build_program(executable([source, MAIN], link_flags=["-Wl,--icf=all"]), optimization=2)
    assert load_names(trace(app)[0]) == ["+[A load]", "+[B load]", "+[C load]"]


SWIZZLER = """
static void hook(void) {}
static void show(Class cls, SEL name)
{
    printf("imp %p\\n", method_getImplementation(class_getInstanceMethod(cls, name)));
}
+ (void)load
{
    Class door = objc_getClass("Door"), meta = object_getClass(door);
    SEL open = sel_registerName("open"), shut = sel_registerName("shut");
    SEL knock = sel_registerName("knock"), make = sel_registerName("make");
    show(door, open);
    show(door, shut);
    show(meta, make);
    printf("imp %p\\n", hook);
    class_addMethod(door, open, hook, "v@:");
    class_addMethod(door, knock, hook, "v@:");
    class_replaceMethod(meta, make, hook, "v@:");
    method_exchangeImplementations(class_getInstanceMethod(door, open),
                                   class_getInstanceMethod(door, shut));
    method_exchangeImplementations(class_getInstanceMethod(door, knock),
                                   class_getInstanceMethod(door, shut));
    method_setImplementation(class_getInstanceMethod(door, open), hook);
}
"""


@pytest.mark.parametrize("relative", [False, True])
def test_swizzles_name_their_methods_and_imps(relative, build_program):
    door = cls("Door", '- (void)open { puts("o"); } - (void)shut { puts("s"); } + (void)make {}')
    app = build_program(
        Image("libDoor.dylib", [door]),
        executable([cls("Swizzler", SWIZZLER), MAIN], links=["libDoor.dylib"]),
        optimization=2,
        stripped=True,
        relative_method_lists=relative,
    )
    report, output = trace(app)
    opening, shutting, making, hook = re.findall(r"imp (0x\w+)", output)
    swizzles = [e for e in report["events"] if e["kind"] == "swizzle"]
    assert {(e["during"], e["image"]) for e in swizzles} == {("+[Swizzler load]", "app")}
    assert [
        (e["function"], *((m["name"], m["imp_before"], m["imp_after"]) for m in e["methods"]))
        for e in swizzles
    ] == [
        ("class_addMethod", ("-[Door knock]", None, hook)),
        ("class_replaceMethod", ("+[Door make]", making, hook)),
        (
            "method_exchangeImplementations",
            ("-[Door open]", opening, shutting),
            ("-[Door shut]", shutting, opening),
        ),
        (
            "method_exchangeImplementations",
            ("-[Door knock]", hook, opening),
            ("-[Door shut]", opening, hook),
        ),
        ("method_setImplementation", ("-[Door open]", shutting, hook)),
    ]


def test_a_slow_load_heads_the_ranking_and_the_timeline_has_it(build_program, tmp_path):
    quick = [cls(f"Quick{i}", "+ (void)load {}") for i in range(20)]
    slow = cls("Slow", "+ (void)load { for (volatile int i = 0; i < 100000000; i++) {} }")
    with debug(build_program(executable(["".join([*quick, slow]), MAIN]))) as lldb:
        lldb.output("objcload trace start")
        assert not lldb.resume()
        report = lldb.json(f"objcload trace report --chrome {tmp_path}/timeline.json")
        assert "below noise" in lldb.output("objcload trace report")
    assert report["ranking"][0]["name"] == "+[Slow load]"
    timeline = json.loads((tmp_path / "timeline.json").read_text())["traceEvents"]
    spans = [event for event in timeline if event["ph"] == "X"]
    assert [span["name"] for span in spans] == load_names(report)
    assert max(spans, key=lambda span: span["dur"])["name"] == "+[Slow load]"
    assert all(a["ts"] + a["dur"] <= b["ts"] for a, b in zip(spans, spans[1:]))


@pytest.mark.sandbox
def test_system_images_are_counted_unless_asked_for(build_program):
    kit = cls("Theirs", "+ (void)load {}") + cls("Lazy")
    ours = cls("Ours", '+ (void)load { objc_getClass("Lazy"); }')
    app = build_program(
        Image("libKit.dylib", [kit], install_name="/usr/lib/libKit.dylib"),
        executable([ours, MAIN], links=["libKit.dylib"]),
    )
    report, _ = trace(app)
    assert [e["name"] for e in report["events"]] == ["Ours", "+[Ours load]"]
    assert report["omitted"]["events"] >= 2
    assert (report["ranking"][0]["name"], report["ranking"][0]["realized"]) == ("+[Ours load]", 1)
    report, _ = trace(app, "--all")
    assert load_names(report)[-2:] == ["+[Theirs load]", "+[Ours load]"]
    assert find(report, "realize", "Lazy")["during"] == "+[Ours load]"


def test_the_report_takes_filters(scenario):
    with debug(scenario("dlopen_in_class_load")) as lldb:
        lldb.output("objcload trace start")
        assert not lldb.resume()
        assert load_names(lldb.json("objcload trace report Follower")) == ["+[Follower load]"]
        report = lldb.json("objcload trace report --image libPlugin")
        assert {event["image"] for event in report["events"]} == {"libPlugin.dylib"}


def test_other_breakpoints_work_at_the_same_addresses(scenario):
    app = scenario("dlopen_in_class_load")
    with debug(app) as lldb:
        lldb.output("objcload trace start")
        lldb.output("breakpoint set --name dlopen --skip-prologue false")
        users = breakpoint_numbers(lldb)[-1:]
        assert lldb.json("objcload next")["load"]["name"] == "+[Opener load]"
        assert lldb.json("objcload trace report")["events"][-1]["running"]
        assert lldb.resume()
        assert lldb.json("objcload trace report")["events"][-1]["kind"] == "dlopen"
        while lldb.json("objcload next")["stop"] == "load":
            pass
        lldb.output("objcload trace stop")
        assert breakpoint_numbers(lldb) == users
        report = lldb.json("objcload trace report")
        assert load_names(report) == logged_loads(app)
        assert not lldb.resume()
        assert lldb.json("objcload trace report") == report


def test_a_report_reaches_the_present_stop(scenario):
    with debug(scenario("message_before_load")) as lldb:
        lldb.output("objcload next")
        lldb.output("objcload trace start")
        lldb.run_to("+[Roster enroll]")
        report = lldb.json("objcload trace report")
        assert report["from_start"]
        assert find(report, "load", "+[Guest load]")["running"]
        assert find(report, "initialize", "Roster")["before_load"]
    with debug(scenario("category_on_lazy_class")) as lldb:
        lldb.run_to("main")
        lldb.output("objcload trace start")
        lldb.run_to("+[Crate(Quiet) slots]")
        report = lldb.json("objcload trace report")
        assert not report["from_start"]
        assert events_of(report, "realize") == [("realize", "Crate", None)]


def test_each_launch_is_recorded_afresh(scenario):
    app = scenario("dlopen_in_class_load")
    with run_lldb([app]) as lldb:
        assert "has not been traced" in lldb.run("objcload trace report").error
        lldb.output("objcload trace start")
        for _ in range(2):
            with launched(lldb, app):
                assert not lldb.json("objcload trace report")["events"]
                assert not lldb.resume()
            assert load_names(lldb.json("objcload trace report")) == logged_loads(app)
        with launched(lldb, app):
            assert not lldb.resume()
        assert load_names(lldb.json("objcload trace report")) == logged_loads(app)
        lldb.output("objcload trace stop")
        assert not breakpoint_numbers(lldb)
        with launched(lldb, app):
            assert "has not been traced" in lldb.run("objcload trace report").error


@pytest.mark.parametrize("ending", ["detach", "kill"])
def test_the_report_outlives_the_process(ending, scenario):
    with debug(scenario("dlopen_in_class_load")) as lldb:
        lldb.output("objcload trace start")
        lldb.run_to("+[Follower load]")
        lldb.end_process(f"process {ending}")
        assert load_names(lldb.json("objcload trace report"))[0] == "+[Opener load]"
        assert "without calling exit" in unwrapped(lldb.output("objcload trace report"))
        lldb.output("objcload trace stop")
        assert not breakpoint_numbers(lldb)


@pytest.mark.sandbox
@pytest.mark.parametrize(
    ("action", "budget"), [("objc_getClass(name)", 800), ("[objc_getClass(name) class]", 4000)]
)
def test_packets_do_not_grow_with_realizations(action, budget, build_program):
    loads, each = 10, 200
    body = f"""+ (void)load {{
        char name[16];
        for (int i = 0; i < {each}; i++) {{
            snprintf(name, sizeof name, "Lazy%d", FIRST + i);
            {action};
        }}
    }}"""
    lazy = "".join(cls(f"Lazy{i}") for i in range(loads * each))
    eager = "".join(cls(f"Eager{i}", body.replace("FIRST", str(i * each))) for i in range(loads))
    with debug(build_program(executable([lazy, eager, MAIN]), debug_info=False)) as lldb:
        lldb.output("objcload trace start")
        lldb.output("breakpoint set --name main")
        lldb.packets()
        assert lldb.resume()
        report = lldb.json("objcload trace report 'Lazy*'")
        assert lldb.packets().total <= budget
    for kind in ["realize", "initialize"] if "class]" in action else ["realize"]:
        assert sorted(events_of(report, kind)) == sorted(
            (kind, f"Lazy{i}", f"+[Eager{i // each} load]") for i in range(loads * each)
        )
