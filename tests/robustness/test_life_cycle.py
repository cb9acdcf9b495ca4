"""No answer outlives the process, target or image that it was about."""

import json
import re

import pytest

import sandbox
from programs import Image, executable
from robustness import sample, truth
from support import debug
from support.answers import states
from support.product import IMPORT_LOADER
from support.prompt import at_the_prompt
from support.running import BASE_ENVIRONMENT

pytestmark = pytest.mark.sandbox


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return sample.build(tmp_path_factory.mktemp("sample"))


@pytest.mark.parametrize("ending", ["process continue", "process kill", "process detach"])
def test_after_the_process_has_gone_and_come_again(app, ending):
    with debug(app) as lldb, sandbox.serve(app, None, BASE_ENVIRONMENT, ()) as second:
        lldb.output("objcload trace start")
        lldb.run_to("inspect")
        assert truth.faults(lldb, "inspect") == []
        instance = sample.printed(lldb.program_output())["instance"]
        lldb.end_process(ending)

        listing = lldb.json("objcload list")
        assert listing["phase"] == "not-launched"
        assert set(states(listing["loads"]).values()) == {"upcoming", "skipped"}
        assert not any(cls["rw"] for cls in listing["classes"])
        assert not lldb.run(f"objcload object {instance}").succeeded

        lldb.connect(second)
        lldb.run_to("plugin_constructor")
        assert truth.faults(lldb, "plugin_constructor") == []
        report = lldb.run("objcload trace report --json")
        events = report.json["events"] if report.succeeded else []
        assert "+[Follower load]" not in [event["name"] for event in events]


def test_two_targets(app):
    with debug(app) as lldb, sandbox.serve(app, None, BASE_ENVIRONMENT, ()) as second:
        lldb.run_to("inspect")
        lldb.output(f"target create {app}")
        assert lldb.json("objcload list")["phase"] == "not-launched"
        lldb.connect(second)
        lldb.run_to("plugin_constructor")
        for number, stop in [(0, "inspect"), (1, "plugin_constructor")] * 2:
            lldb.output(f"target select {number}")
            assert truth.faults(lldb, stop) == []
        lldb.output("target delete 1")
        lldb.output("target select 0")
        assert truth.faults(lldb, "inspect") == []


def test_two_debuggers_in_one_process(app, tmp_path):
    def in_other(command):
        lldb.output(f"script other.HandleCommand({command!r})")

    saved = tmp_path / "saved.json"
    with debug(app) as lldb:
        lldb.run_to("inspect")
        lldb.output("objcload list")
        lldb.output("script other = lldb.SBDebugger.Create(False)")
        in_other(IMPORT_LOADER)
        in_other(f"target create {app}")
        in_other(f"objcload list --json --output {saved}")
        assert json.loads(saved.read_text())["phase"] == "not-launched"
        assert lldb.json("objcload diff")["changes"] == []
        lldb.output("script lldb.SBDebugger.Destroy(other); del other")
        assert truth.faults(lldb, "inspect") == []


GUEST = """
@interface Guest : NSObject @end
@implementation Guest
+ (void)load {}
@end
@implementation NSObject (Guest)
+ (void)load {}
@end
"""
HOST = """
void opened(void) {}
void closed(void) {}
int main(void) {
    for (int i = 0; i < 2; i++) {
        void *handle = dlopen("@rpath/guest.bundle", RTLD_NOW);
        opened();
        dlclose(handle);
        closed();
    }
    return 0;
}
"""


def test_an_unloaded_image(build_program):
    with debug(build_program(Image("guest.bundle", [GUEST], "bundle"), executable([HOST]))) as lldb:
        lldb.output("objcload trace start")
        for _ in range(2):
            lldb.run_to("opened")
            assert states(lldb.json("objcload list")["loads"]) == dict.fromkeys(
                ["+[Guest load]", "+[NSObject(Guest) load]"], "done"
            )
            lldb.run_to("closed")
            listing = lldb.json("objcload list")
            assert listing["loads"] == listing["classes"] == listing["problems"] == []
            assert lldb.json("objcload categories")["categories"] == []
            assert "no class is named Guest" in lldb.run("objcload class Guest").error
        events = lldb.json("objcload trace report")["events"]
        assert [event["name"] for event in events].count("+[Guest load]") == 2


def test_a_slow_command_shows_progress_and_ctrl_c_ends_it(app):
    with at_the_prompt(app, ["--latency-ms", "5"]) as prompt:
        prompt.type("breakpoint set --name inspect", "Breakpoint 1")
        prompt.type("continue", "stop reason = breakpoint")
        # Tiny packets make a small process take as long to read as a large one.
        prompt.type("process plugin packet xfer-size 32")
        prompt.type("objcload check --all", "Ctrl-C stops it")
        assert "duplicate-class" not in prompt.press_ctrl_c("nterrupted")
        prompt.type("process plugin packet xfer-size 65536")
        prompt.type("objcload check --all", "duplicate-class Twin")


def test_frames_that_lldb_kept_from_another_moment(app):
    def frame_pc():
        return int(re.search(r"frame #0: (0x\w+)", lldb.output("frame info"))[1], 16)

    with debug(app) as lldb:
        if "show-statusline" not in lldb.output("settings show"):
            pytest.skip("this LLDB is older than the status line, which is what keeps them")
        lldb.run_to("inspect")
        moved = frame_pc() + 4
        # Unlike `register write`, this leaves the frames as they were.
        frame = "lldb.debugger.GetSelectedTarget().process.selected_thread.frames[0]"
        lldb.output(f"script {frame}.FindRegister('pc').SetValueFromCString('{moved}')")
        assert f"{moved:x}" in lldb.output("register read pc")
        assert frame_pc() != moved
        assert truth.faults(lldb, "inspect") == []
        assert frame_pc() == moved
