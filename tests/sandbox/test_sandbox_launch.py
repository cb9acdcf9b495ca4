"""What LLDB sees of the launch."""

import pytest
from lldb_views import functions, headers

import sandbox
from support.lldb import debug, run_lldb

pytestmark = pytest.mark.sandbox


def test_libobjc_arrives_after_dyld_has_moved(scenario):
    with debug(scenario("diamond"), load_plugin=False) as lldb:
        at_entry = headers(lldb)
        assert set(at_entry) == {"app", "dyld"}
        assert functions(lldb) == ["dyld`_dyld_start"]
        lldb.run_to("main")
        at_main = headers(lldb)
        assert "libobjc.A.dylib" in at_main
        assert at_main["app"] == at_entry["app"]
        assert at_main["dyld"] != at_entry["dyld"]
        assert not lldb.run(f"memory read {at_entry['dyld']}").succeeded
        assert functions(lldb) == ["app`main", "dyld`start", "dyld`_dyld_start"]


def test_images_at_entry(scenario):
    with debug(scenario("diamond"), options=["--images-at-entry"], load_plugin=False) as lldb:
        at_entry = headers(lldb)
        lldb.run_to("main")
        assert headers(lldb) == at_entry


def test_breakpoints_set_before_the_launch_are_hit(scenario):
    app = scenario("dlopen_in_class_load")
    names = ["_objc_init", "+[Follower load]", "plugin_constructor", "main"]
    with sandbox.serve(app) as session, run_lldb([app], load_plugin=False) as lldb:
        for name in names:
            lldb.output(f"breakpoint set --name '{name}'")
        for command in session.lldb_commands:
            lldb.output(command)
        stops = []
        while lldb.resume():
            stops.append(functions(lldb)[0].partition("`")[2])
    assert stops == ["_objc_init", "plugin_constructor", "+[Follower", "main"]
