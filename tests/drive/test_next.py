"""`objcload next` visits the +load methods one by one."""

import pytest
from driving import LAUNCH_SHAPES, breakpoint_numbers, launched, logged_loads

import libobjc
from programs import Image, executable
from support import debug, run_lldb
from support.answers import unwrapped
from support.prompt import at_the_prompt
from support.sources import MAIN


def loader(name, body=""):
    return (
        f"@interface {name} : NSObject @end\n"
        f"@implementation {name} + (void)load {{ TRACE(); {body} }} @end\n"
    )


def visit_all(lldb, words=""):
    names = []
    while (result := lldb.json(f"objcload next {words}"))["stop"] == "load":
        assert int(result["load"]["imp"], 16) == lldb.register("pc")
        assert not breakpoint_numbers(lldb)
        names.append(result["load"]["name"])
    assert result["stop"] == "none-left"
    assert not breakpoint_numbers(lldb)
    return names


@pytest.mark.parametrize("options", LAUNCH_SHAPES)
def test_it_visits_each_load_and_goes_no_further_than_main(options, scenario):
    app = scenario("dlopen_in_class_load", stripped=True)
    with debug(app, options=options) as lldb:
        assert visit_all(lldb) == logged_loads(app)
        assert "main" not in lldb.program_output().splitlines()
        lldb.packets()
        assert "No +load is left" in lldb.output("objcload next")
        assert not lldb.packets().touching


@pytest.mark.sandbox
def test_it_only_sets_breakpoints_and_resumes(scenario):
    with debug(scenario("dlopen_in_class_load")) as lldb:
        lldb.packets()
        lldb.output("objcload trace start")
        for _ in range(3):
            lldb.json("objcload next")
        assert set(lldb.packets().touching) <= {"c", "s", "vCont"}


@pytest.mark.sandbox
def test_it_needs_no_local_symbols_in_libobjc(scenario):
    app = scenario("dlopen_in_class_load")
    with debug(app, libobjc=libobjc.build(variant="stripped")) as lldb:
        assert visit_all(lldb) == logged_loads(app)


def test_the_last_load_may_open_another_image(build_program):
    def opening(name):
        return f'dlopen("@executable_path/{name}", RTLD_NOW);'

    app = build_program(
        *(Image(f"{name}.dylib", [loader(name)]) for name in ("Second", "Fourth")),
        Image("Third.dylib", [loader("Third", opening("Fourth.dylib"))]),
        executable(
            [
                loader("First", opening("Second.dylib")),
                f'int main(void) {{ {opening("Third.dylib")} puts("end"); return 0; }}',
            ]
        ),
    )
    with debug(app) as lldb:
        assert visit_all(lldb) == ["+[First load]", "+[Second load]"]
        assert lldb.json("objcload next --wait")["load"]["name"] == "+[Third load]"
        assert visit_all(lldb) == ["+[Fourth load]"]
        assert "end" not in lldb.program_output()
        assert lldb.json("objcload next --wait")["stop"] == "exited"
        assert not breakpoint_numbers(lldb)


@pytest.mark.sandbox
@pytest.mark.parametrize(
    ("words", "wanted"),
    [("", ["Ours"]), ("--all", ["Theirs", "Ours"]), ("--image libKit", ["Theirs"])],
)
def test_system_images_are_passed_over(words, wanted, build_program):
    app = build_program(
        Image("libKit.dylib", [loader("Theirs")], install_name="/usr/lib/libKit.dylib"),
        executable([loader("Ours"), MAIN], links=["libKit.dylib"]),
    )
    with debug(app) as lldb:
        visited = [name for name in visit_all(lldb, words) if "NSObject" not in name]
        assert visited == [f"+[{name} load]" for name in wanted]


def test_it_says_when_another_breakpoint_comes_first(scenario):
    with debug(scenario("dlopen_in_class_load")) as lldb:
        lldb.output("breakpoint set --name plugin_constructor")
        shown = lldb.output("objcload next")
        assert "stop reason = breakpoint" in shown
        assert "+[Opener load] in app (main.m:" in shown
        assert "by breakpoint 1.1 before the next +load, +[Follower load]" in unwrapped(
            lldb.output("objcload next")
        )
        assert breakpoint_numbers(lldb) == [1]
        assert lldb.json("objcload next 'Cart*'")["load"]["name"] == "+[Cartridge load]"


def test_it_needs_a_process_and_works_in_each(scenario):
    app = scenario("diamond")
    with run_lldb([app]) as lldb:
        assert "there is no process" in lldb.run("objcload next").error
        for _ in range(2):
            with launched(lldb, app):
                assert visit_all(lldb) == logged_loads(app)


def test_at_the_prompt_it_shows_the_stop_and_cleans_up(scenario):
    app = scenario("dlopen_in_class_load")
    with at_the_prompt(app) as prompt:
        shown = ""
        for name in logged_loads(app)[:3]:
            shown += prompt.type("objcload next", f"{name} in ", "stop reason = breakpoint")
        shown += prompt.type("breakpoint list", "No breakpoints")
        shown += prompt.type("target stop-hook list", "State: disabled")
        shown += prompt.type("objcload next --wait NoSuchClass", "exited with status")
        shown += prompt.type("breakpoint list", "No breakpoints")
        shown += prompt.type("target stop-hook list", "No stop hooks")
    assert "has been deleted" not in shown
