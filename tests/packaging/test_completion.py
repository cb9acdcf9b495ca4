"""Loading the plugin, and what the Tab key offers."""

import ast
import re
import tempfile

import pytest

from programs import executable
from support import debug, run_lldb
from support.product import IMPORT_LOADER, LOAD_LIBRARY


def offers(lldb, line):
    """The candidates with the cursor at the end of `line`. LLDB lists their common part first."""
    with tempfile.NamedTemporaryFile("r") as reply:
        lldb.output(
            "script import pathlib; found = lldb.SBStringList(); "
            "lldb.debugger.GetCommandInterpreter()"
            f".HandleCompletion({line!r}, {len(line)}, 0, -1, found); "
            f"pathlib.Path({reply.name!r}).write_text(repr(list(found)[1:]))"
        )
        return ast.literal_eval(reply.read())


def require_completion(lldb):
    if "<value>" not in lldb.output("help objcload list"):
        assert not re.search(r"lldb version [2-9]\d\.", lldb.output("version"))
        pytest.skip("this LLDB lets no plugin complete arguments")


@pytest.mark.parametrize(
    "loads", [[LOAD_LIBRARY, IMPORT_LOADER], [IMPORT_LOADER, IMPORT_LOADER, LOAD_LIBRARY]]
)
def test_however_it_is_loaded(scenario, loads):
    with run_lldb([scenario("three_categories")], load_plugin=False) as lldb:
        for command in loads:
            lldb.output(command)
        assert offers(lldb, "objcload cl") == ["class"]
        assert "objcload list [OPTIONS] [GLOB]" in lldb.output("help objcload list")
        assert "classes" not in lldb.json("objcload list --json --loads")
        for method in ("-[Flag color]", "'-[Flag color]'", "--json -[Flag color]"):
            assert "Blue" in lldb.output(f"objcload method {method}")
        assert lldb.run("objcload list --lods").error.count("error:") == 1


def test_what_needs_no_target(tmp_path):
    (tmp_path / "Demo.app").mkdir()
    with run_lldb() as lldb:
        require_completion(lldb)
        assert offers(lldb, "objcload list --pen") == ["--pending"]
        assert offers(lldb, "objcload list --loads --a") == ["--all", "--arch"]
        assert offers(lldb, "objcload list --state un") == ["unknown", "unrealized"]
        assert offers(lldb, "objcload diff --kind load-a") == ["load-added"]
        assert offers(lldb, "objcload trace ") == ["report", "start", "stop"]
        assert offers(lldb, "objcload break --all re") == ["read", "realize"]
        assert offers(lldb, "objcload runtime ") == ["named", "protocols", "remapped", "selectors"]
        assert offers(lldb, f"objcload list --file {tmp_path}/D") == [f"{tmp_path}/Demo.app/"]
        assert offers(lldb, "objcload class ") == []
        assert offers(lldb, "objcload list --file /missing A") == []


def test_names_from_a_file(scenario):
    with run_lldb() as lldb:
        require_completion(lldb)
        assert offers(lldb, f"objcload class --file {scenario('three_categories')} F") == ["Flag"]


@pytest.mark.parametrize("function", [None, "main"])
def test_names_from_a_process(scenario, function):
    with debug(scenario("three_categories")) as lldb:
        require_completion(lldb)
        if function:
            lldb.run_to(function)
        assert offers(lldb, "objcload class F") == ["Flag"]
        assert offers(lldb, "objcload break load F") == ["Flag"]
        assert offers(lldb, "objcload list --image ap") == ["app"]
        assert offers(lldb, "objcload method -[Flag col") == ["color]"]
        assert offers(lldb, "objcload method -[F") == ["-[Flag"]
        assert offers(lldb, "objcload class Flag ") == []


@pytest.mark.sandbox
def test_a_running_process_is_left_alone(build_program):
    spin = "@interface Top : NSObject @end\n@implementation Top @end\nint main(void) { for (;;); }"
    with debug(build_program(executable([spin]))) as lldb:
        require_completion(lldb)
        lldb.run_to("main")
        assert offers(lldb, "objcload class T") == ["Top"]
        lldb.resume_in_background()
        assert offers(lldb, "objcload class T") == []
        assert offers(lldb, "objcload class --js") == ["--json"]


def test_loads(scenario):
    with run_lldb([scenario("dlopen_in_class_load")]) as lldb:
        require_completion(lldb)
        assert offers(lldb, "objcload why Follower Op") == ["Opener", "Opener(Extra)"]
