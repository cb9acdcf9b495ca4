"""`check` finds each bug that a test program was written to have, and nothing in healthy ones."""

import json

import pytest

import programs
from programs import Image, executable, generator
from support import debug, run_objcload, run_program, runtimes
from support.answers import unwrapped
from support.sources import MAIN

ALL_KINDS = {
    *("method-replaced", "duplicate-class", "duplicate-category", "swift-class-load"),
    *("load-skipped", "swizzled-twice", "used-before-load", "load-deferred"),
    *("load-repeated", "swizzle-undone"),
}
NEED_A_TRACE = {"used-before-load", "load-deferred", "load-repeated", "swizzle-undone"}
IN_FILES = {"method-replaced", "duplicate-class", "duplicate-category", "swift-class-load"}
WEAK_MISSING = ["Dish", "SmallDish", "Antenna(Tuning)", "Dish(Mount)"]

# What each program has by construction, once it has run to its last stop.
BUGS = {
    "tutorial": set(),
    "diamond": set(),
    "subclass_first": set(),
    "category_on_lazy_class": set(),
    "slow_launch": set(),
    "message_before_load": {("used-before-load", "Roster")},
    "three_categories": {("method-replaced", "-[Flag color]")},
    "duplicate_class": {("duplicate-class", "Ledger")},
    "double_swizzle": {("swizzled-twice", "-[Door open]")},
    "two_sdks": {("swizzled-twice", "-[Screen appear]")},
    "weak_missing": {("load-skipped", f"+[{name} load]") for name in WEAK_MISSING},
    "dlopen_in_class_load": {
        ("load-deferred", "+[Cartridge load]"),
        ("load-deferred", "+[Cartridge(Label) load]"),
    },
    "super_load": {("load-repeated", "+[Screen load]"), ("swizzle-undone", "-[Screen appear]")},
    "category_clash": {
        ("method-replaced", "-[Screen appear]"),
        ("method-replaced", "+[Screen initialize]"),
    },
    "linked_twice": {
        ("duplicate-category", "Screen(Metrics)"),
        ("swizzled-twice", "-[Screen appear]"),
    },
}


def last_stop(name):
    return "run_tests" if name == "linked_twice" else "main"


def found(report):
    return {(finding["kind"], finding["subject"]) for finding in report["findings"]}


def check_file(app):
    return found(json.loads(run_objcload("check", "--json", "--file", app).stdout))


def unchecked(report):
    return {gap["kind"] for gap in report["not_checked"]}


@pytest.mark.parametrize("name", BUGS)
def test_a_traced_launch_shows_every_bug(name, scenario):
    with debug(scenario(name)) as lldb:
        lldb.output("objcload trace start")
        lldb.run_to(last_stop(name))
        report = lldb.json("objcload check")
    assert found(report) == BUGS[name]
    assert report["not_checked"] == report["problems"] == []


@pytest.mark.parametrize("options", [{}, {"stripped": True, "relative_method_lists": True}])
@pytest.mark.parametrize("name", BUGS)
def test_without_a_trace_it_says_what_it_could_not_look_for(name, options, scenario):
    if options.get("relative_method_lists"):
        runtimes.need_818("relative method lists")
        runtimes.need_local_symbols()
    bugs = BUGS[name]
    with debug(scenario(name, **options)) as lldb:
        lldb.run_to(last_stop(name))
        report = lldb.json("objcload check")
    assert found(report) == {bug for bug in bugs if bug[0] not in NEED_A_TRACE}
    assert unchecked(report) >= {kind for kind, _ in bugs} & NEED_A_TRACE
    assert NEED_A_TRACE >= unchecked(report) >= {"load-repeated", "swizzle-undone"}


@pytest.mark.parametrize("name", sorted(set(BUGS) - {"linked_twice"}))
def test_files_show_the_bugs_that_they_can(name, scenario):
    result = run_objcload("check", "--json", "--file", scenario(name))
    report = json.loads(result.stdout)
    assert found(report) == {bug for bug in BUGS[name] if bug[0] in IN_FILES}
    assert unchecked(report) == ALL_KINDS - IN_FILES
    assert result.returncode == bool(report["findings"])


@pytest.mark.parametrize(
    ("name", "stop"),
    [("message_before_load", "+[Roster enroll]"), ("dlopen_in_class_load", "+[Follower load]")],
)
def test_a_pending_load_shows_its_bug_without_a_trace(name, stop, scenario):
    with debug(scenario(name)) as lldb:
        lldb.run_to(stop)
        assert found(lldb.json("objcload check")) == BUGS[name]


def test_a_category_load_on_a_swift_class_is_found_before_and_at_the_abort(scenario):
    app = scenario("swift_category_load")
    bug = {("swift-class-load", "+[App.Model(Registry) load]")}
    assert check_file(app) == bug
    with debug(app) as lldb:
        assert "SIGABRT" in lldb.output("process continue")
        assert "Swift class" in lldb.program_output()
        assert found(lldb.json("objcload check")) == bug


def test_the_undone_swizzle_is_really_off(scenario):
    assert "logged_appear" not in run_program(scenario("super_load"))


def test_a_finding_names_the_parties_and_their_images(scenario):
    with debug(scenario("two_sdks")) as lldb:
        lldb.run_to("main")
        (finding,) = lldb.json("objcload check")["findings"]
        text = unwrapped(lldb.output("objcload check"))
        lldb.resume()
        outer, inner, _ = lldb.program_output().splitlines()[-3:]
    assert finding["message"].index(outer) < finding["message"].index(inner)
    assert set(finding["images"]) == {"libMetrics.dylib", "libCrashes.dylib"}
    assert finding["remedy"] in text


def test_list_names_both_threads_of_a_deadlock(scenario):
    runtimes.need_local_symbols()
    with debug(scenario("initialize_deadlock")) as lldb:
        lldb.run_to("watchdog_fired")
        loader, initializer = lldb.json("objcload list")["threads"]
        text = unwrapped(lldb.output("objcload list"))
    assert (loader["load"], loader["waiting_for_initialize"]) == ("+[Startup load]", "Player")
    assert (initializer["initializing"], initializer["waiting_for_loads"]) == (["Player"], True)
    assert "thread 1 is running +[Startup load], waiting for +[Player initialize]" in text
    assert "thread 2 is inside +[Player initialize], waiting in dlopen" in text


DOOR = "@interface Door : NSObject\n- (void)open;\n@end\n"
DOOR_BODY = DOOR + "@implementation Door\n- (void)open { TRACE(); }\n@end\n"


def category(name, method):
    return DOOR + f"@implementation Door ({name})\n- (void){method} {{ TRACE(); }}\n@end\n"


def test_a_category_that_the_linker_merged_is_still_a_clash(build_program):
    runtimes.need_category_merging()
    sources = [DOOR_BODY, category("Late", "open"), MAIN]
    flags = ["-Wno-objc-protocol-method-implementation"]
    app = build_program(executable(sources, compile_flags=flags), category_merging=True)
    assert (
        json.loads(run_objcload("categories", "--json", "--file", app).stdout)["categories"] == []
    )
    assert check_file(app) == {("method-replaced", "-[Door open]")}


def test_unrelated_categories_of_one_name_and_overrides_are_no_finding(build_program):
    subclass = DOOR + "@interface Gate : Door\n@end\n@implementation Gate\n- (void)open {}\n@end\n"
    app = build_program(
        Image("libDoor.dylib", [DOOR_BODY]),
        Image("libLock.dylib", [category("Private", "lock")], links=["libDoor.dylib"]),
        executable(
            [category("Private", "knock"), subclass, MAIN],
            links=["libDoor.dylib", "libLock.dylib"],
        ),
    )
    assert check_file(app) == set()


@pytest.mark.sandbox
def test_a_clash_within_the_system_is_reported_only_on_request(build_program):
    flags = ["-Wno-objc-protocol-method-implementation"]
    app = build_program(
        Image(
            "libDoor.dylib",
            [DOOR_BODY, category("Late", "open")],
            install_name="/usr/lib/libDoor.dylib",
            compile_flags=flags,
        ),
        executable([MAIN], links=["libDoor.dylib"]),
    )
    with debug(app) as lldb:
        lldb.run_to("main")
        assert found(lldb.json("objcload check")) == set()
        assert found(lldb.json("objcload check --all")) == {("method-replaced", "-[Door open]")}


HOOKS = {
    "exchange": """
        @implementation Door (NAME)
        + (void)load {
            method_exchangeImplementations(class_getInstanceMethod(self, @selector(NAME_open)),
                                           class_getInstanceMethod(self, @selector(open)));
        }
        - (void)NAME_open { [self NAME_open]; }
        @end""",
    "function": """
        static IMP NAME_original;
        static void NAME_hook(id self, SEL _cmd) { ((void (*)(id, SEL))NAME_original)(self, _cmd); }
        @implementation Door (NAME)
        + (void)load {
            Method open = class_getInstanceMethod(self, @selector(open));
            NAME_original = method_setImplementation(open, (IMP)NAME_hook);
        }
        @end""",
}


@pytest.mark.parametrize("traced", [False, True])
@pytest.mark.parametrize(
    "hooks",
    [["exchange"], ["function"], ["exchange", "function"], ["function", "exchange"]],
    ids="-".join,
)
def test_one_hook_is_healthy_and_two_are_not(hooks, traced, build_program):
    sources = [DOOR + HOOKS[kind].replace("NAME", f"Sdk{i}") for i, kind in enumerate(hooks)]
    with debug(build_program(executable([DOOR_BODY, *sources, MAIN]))) as lldb:
        if traced:
            lldb.output("objcload trace start")
        lldb.run_to("main")
        expected = {("swizzled-twice", "-[Door open]")} if len(hooks) > 1 else set()
        assert found(lldb.json("objcload check")) == expected


@pytest.mark.parametrize("seed", range(1, 9))
def test_generated_programs_have_no_clash_in_their_files(seed, tmp_path):
    program, options = generator.generate(seed, generator.Features())
    assert check_file(programs.build(program, tmp_path, options)) == set()
