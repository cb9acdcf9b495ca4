"""In a process whose system is a shared cache, the commands agree with the runtime itself."""

import os
import re
from collections import defaultdict
from dataclasses import replace

import pytest
from logged_launch import LoggedLaunch

import programs
import toolchain
from programs import cached_system
from support import debug, runtimes

pytestmark = pytest.mark.sandbox

EXTENSIONS = ("Linked", "Opened", "Sleepy")  # Unused is in the cache too, and is never loaded
NO_PREATTACHING = {"OBJC_DISABLE_PREATTACHED_CATEGORIES": "YES"}
LAUNCHES = {
    "plain": ([], {}),
    "prebuilt": (["--prebuilt"], {}),
    "no-preattaching": ([], NO_PREATTACHING),
    "no-files": (["--prebuilt", "--no-cache-files"], {}),
    "delayed-images-listed": (["--list-delayed"], {}),
    "simulator": (["--simulator"], {}),
}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return programs.build(
        cached_system.PROGRAM, tmp_path_factory.mktemp("cached"), cached_system.OPTIONS
    )


def launch_of(app, name, **more_env):
    options, env = LAUNCHES[name]
    delayed = ["+[SleepyThing load]", "+[View(Sleepy) load]"] if "--list-delayed" in options else []
    return LoggedLaunch(app, ["--shared-cache", *options], {**env, **more_env}, delayed)


def imp_is_knowable(launch, selector):
    """What replaced a relative method is in a table that only a local symbol leads to."""
    return launch.has_local_symbols or not selector.endswith("layout")


def originals_are_knowable(launch):
    """On x86_64 the lists hold pointers, so only a file or a symbol has the compiled IMP."""
    return launch.has_local_symbols or toolchain.ARCH != "x86_64"


def reported(launch):
    """What the program printed just before this checkpoint: rows of words, by class and kind."""
    text = re.split(r"^checkpoint: .*$", launch.lldb.program_output(), flags=re.M)[-2]
    facts = defaultdict(lambda: defaultdict(list))
    for kind, name, rest in re.findall(r"^# (\w+) (\w+) (.*)$", text, re.M):
        facts[name][kind].append(rest.split(" ", 2))
    return facts


def check_classes(launch):
    for name, facts in reported(launch).items():
        cls = launch.json(f"class {name}")["class"]
        assert [[cls["address"]]] == facts["class"]
        assert [method["name"] for method in cls["methods"]] == [row[0] for row in facts["method"]]
        for method, (selector, imp) in zip(cls["methods"], facts["method"]):
            assert method["imp"] == imp or not imp_is_knowable(launch, selector)
        signs = {False: "-", True: "+"}
        properties = [[signs[p["class_property"]] + p["name"]] for p in cls["properties"]]
        assert properties == facts["property"]
        assert [[protocol] for protocol in cls["protocols"]] == facts["protocol"]
        for method in cls["methods"]:
            category = method["category"]
            if category in EXTENSIONS or method["name"].endswith(EXTENSIONS):
                assert method["image"] == category
                assert method["name"] in ("-draw", "+load", f"-from{category}", f"+for{category}")


def check_methods(launch):
    for name, facts in reported(launch).items():
        for selector, imp, answer in dict.fromkeys(map(tuple, facts["sent"])):
            method = launch.json(f"method {selector[0]}[{name} {selector[1:]}]")
            if not imp_is_knowable(launch, selector):
                assert method["imp"] == imp or method["problems"]
                continue
            assert method["imp"] == imp
            own = [row["imp"] for row in method["definitions"] if row["class"] == name]
            assert own == [address for listed, address in facts["method"] if listed == selector]
            winner = method["definitions"][0]
            assert winner["original_imp"] or not originals_are_knowable(launch)
            if winner["original_imp"] in (winner["imp"], None):
                category = f"({winner['category']})" if winner["category"] else ""
                assert answer == f"{selector[0]}[{name}{category} {selector[1:]}]"
                assert method["chain"][0]["kind"] != "function"
            else:
                assert answer == method["chain"][0]["symbol"]


def check_categories(launch):
    output, realized = launch.lldb.program_output(), launch.class_states()

    # A pre-attached category is in effect from the start, even where a dlopen also queues it.
    queued = r"found category -Blank\(Linked\)|unattached category \(Linked\) .* Blank$"
    is_preattached = not re.search(queued, output, re.M)

    def state(cls):
        return "attached" if is_preattached or cls in realized else "waiting"

    expected = {("View", "App", "app", "attached")} | {
        (cls, name, name, state(cls))
        for name in launch.known_images().intersection(EXTENSIONS)
        for cls in ("View", "Label", "Blank")
    }
    rows = [
        (row["class"], row["category"], row["image"], row["state"])
        for row in launch.json("categories --all")["categories"]
        if row["image"] in launch.known_images() or row["state"] != "unread"
    ]
    assert sorted(rows) == sorted(expected)


def check_images(launch):
    images, known = launch.json("images --all")["images"], launch.known_images()
    assert {row["name"] for row in images if row["classes"]} - {"Sleepy"} <= known
    assert known <= {row["name"] for row in images}
    for row in images:
        assert row["system"] == (row["name"] != "app")
        assert (row["state"] == "delayed") == (row["name"] == "Sleepy" and "Sleepy" not in known)
    if "Sleepy" not in known:  # the later stops have a test of their own
        check_image_order(launch)


def check_image_order(launch):
    images = launch.json("images --all")["images"]
    assert "inserted" not in [row["origin"] for row in images]
    loads = launch.json("list --all --loads")["loads"]
    in_load_order = list(dict.fromkeys(load["image"] for load in loads))
    assert [row["name"] for row in images if row["name"] in in_load_order] == in_load_order


def check_runtime(launch):
    runtime = launch.json("runtime")
    assert runtime["phase"] == launch.phase()
    state = "held" if launch.phase() == "loading" else "free"
    allowed = [state] if launch.has_local_symbols else [state, "unknown"]
    assert runtime["locks"]["loadMethodLock"]["state"] in allowed
    assert not [row for row in runtime["layout"]["assumptions"] if row["state"] == "fails"]


CHECKS = {
    "list": LoggedLaunch.check_list,
    "class": check_classes,
    "method": check_methods,
    "categories": check_categories,
    "images": check_images,
    "runtime": check_runtime,
}


def check_every_stop(launch):
    """Fail with the first disagreement of each command."""
    wrong, labels = {}, []
    with launch.debugged():
        for label in launch.checkpoints():
            labels.append(label)
            for command, check in CHECKS.items():
                try:
                    check(launch)
                except AssertionError as error:
                    wrong.setdefault(command, f"{command}, at {label}: {error}")
    assert labels[0] == "+[View load]" and labels[-1] == "end"
    assert not wrong, "\n".join(wrong.values())


@pytest.mark.parametrize("name", LAUNCHES)
def test_every_stop(app, name):
    runtimes.need_local_symbols()
    check_every_stop(launch_of(app, name))


@pytest.mark.parametrize("name", ["plain", "delayed-images-listed"])
def test_image_order_once_a_delay_init_library_has_woken(app, name):
    launch = launch_of(app, name)
    with launch.debugged():
        for _ in launch.checkpoints():
            check_image_order(launch)


@pytest.mark.parametrize("name", ["plain", "delayed-images-listed"])
def test_a_delay_init_library_woken_after_another_dlopen(app, name):
    launch = launch_of(app, name, WAKE_LAST="1")
    with launch.debugged():
        for _ in launch.checkpoints():
            launch.check_list()


@pytest.mark.skipif("OBJCLOAD_LIBOBJC" in os.environ, reason="that runtime has one architecture")
def test_every_stop_on_x86_64(tmp_path):
    options = replace(cached_system.OPTIONS, arch="x86_64")
    app = programs.build(cached_system.PROGRAM, tmp_path, options)
    check_every_stop(launch_of(app, "prebuilt"))


@pytest.mark.parametrize("name", ["plain", "no-files", "delayed-images-listed"])
def test_before_the_runtime_has_started(app, name):
    launch = launch_of(app, name)
    with launch.debugged() as lldb:
        lldb.run_to("_objc_init")
        listing = launch.json("list --all")
        assert listing["phase"] == "before-objc"
        assert [(row["name"], row["state"]) for row in listing["loads"]] == launch.loads()
        assert {row["state"] for row in listing["classes"]} == {"unrealized"}


@pytest.mark.parametrize("name", ["plain", "no-files", "delayed-images-listed"])
def test_preattached_methods_before_the_runtime_has_started(app, name):
    launch = launch_of(app, name)
    with launch.debugged() as lldb:
        lldb.run_to("_objc_init")
        methods = launch.json("class Label")["class"]["methods"]
        assert {method["image"] for method in methods} <= {"Kit", "Linked"}
        assert ("-draw", None) in [(method["name"], method["category"]) for method in methods]


@pytest.mark.parametrize(("name", "named"), [("plain", ["Screen", "Spare"]), ("prebuilt", [])])
def test_classes_that_the_named_table_lacks_are_listed(app, name, named):
    launch = launch_of(app, name)
    with launch.debugged() as lldb:
        lldb.run_to("main")
        assert sorted(row["name"] for row in launch.json("runtime named --all")["named"]) == named
        listing = launch.json("list")
        assert sorted(row["name"] for row in listing["classes"]) == ["Screen", "Spare"]
        assert [row["name"] for row in listing["loads"]] == ["+[Screen load]", "+[View(App) load]"]
        assert listing["omitted"]["loads"] == 3
        assert not lldb.run("objcload class UnusedThing").succeeded


def test_a_method_whose_original_cannot_be_known_is_not_called_swizzled(tmp_path):
    options = replace(cached_system.OPTIONS, relative_method_lists=False)
    app = programs.build(cached_system.PROGRAM, tmp_path, options)
    with debug(app, options=["--shared-cache", *LAUNCHES["no-files"][0]]) as lldb:
        lldb.run_to("main")
        shown = lldb.output("objcload method -[View draw]")
    assert "Whether it is swizzled is unknown" in shown
    assert "hook" not in shown
