"""The plugin builds alone, installs anywhere, and loads in both ways or says why not."""

import os
import shutil
import subprocess

import pytest

import toolchain
from support import apps, run_lldb
from support.processes import checked_output
from support.product import (
    BUILD,
    IMPORT_LOADER,
    LOAD_LIBRARY,
    PLUGIN_LIBRARY,
    PLUGIN_LOADER,
    REPOSITORY,
)


def assert_starts_with_lldb(prefix, home):
    (home / ".lldbinit").write_text("settings set term-width 77")  # no final newline
    with (home / ".lldbinit").open("a") as init_file:
        init_file.write(checked_output(prefix / "bin" / "objcload", "lldbinit"))
    lldb = toolchain.llvm_tool("lldb")
    commands = ["-o", "settings show term-width", "-o", "objcload list"]
    output = checked_output(
        lldb, "--batch", apps.shop(), *commands, env={**os.environ, "HOME": str(home)}
    )
    assert "= 77" in output
    assert "+[Lamp(Dimming) load]" in output


@pytest.mark.parametrize(
    "commands",
    [[IMPORT_LOADER, IMPORT_LOADER, LOAD_LIBRARY], [LOAD_LIBRARY, LOAD_LIBRARY, IMPORT_LOADER]],
    ids=["import-first", "plugin-load-first"],
)
def test_loading_again_in_either_way_is_harmless(commands):
    with run_lldb([apps.shop()], load_plugin=False) as lldb:
        for command in commands:
            assert lldb.run(command).check().error == ""
            assert lldb.json("objcload list")["phase"] == "not-launched"
        assert lldb.output("help objcload").count(" categories ") == 1


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(None, "no such file"), (b"not a library" * 100, "invalid elf header")],
    ids=["missing", "broken"],
)
def test_the_loader_shows_the_real_error(tmp_path, contents, cause):
    loader = shutil.copy(PLUGIN_LOADER, tmp_path)
    if contents:
        (tmp_path / PLUGIN_LIBRARY.name).write_bytes(contents)
    commands = ["-o", f'command script import "{loader}"', "-o", "help objcload"]
    done = subprocess.run(
        [toolchain.llvm_tool("lldb"), "--no-lldbinit", "--batch", *commands],
        capture_output=True,
        text=True,
    )
    said = done.stdout + done.stderr
    assert "'objcload' is not a known command" in said
    assert str(tmp_path / PLUGIN_LIBRARY.name) in said
    assert cause in said.lower() or (toolchain.NATIVE and "mach-o" in said)


def test_the_library_does_not_link_lldb():
    headers = checked_output(toolchain.llvm_tool("objdump"), "--private-headers", PLUGIN_LIBRARY)
    needed = [line for line in headers.splitlines() if "NEEDED" in line or " name " in line]
    assert needed
    assert [line for line in needed if "lldb" in line.lower()] == []


@pytest.mark.parametrize("name", ["Zoë's Tools", "US$"])
def test_lldbinit_loads_the_installed_plugin_whatever_the_prefix(tmp_path, name):
    checked_output("cmake", "--install", BUILD, "--prefix", tmp_path / name)
    assert_starts_with_lldb(tmp_path / name, tmp_path)


def test_a_build_without_tests_installs_and_needs_no_build_tree(tmp_path):
    build = tmp_path / "build"
    checked_output(
        "cmake", "-S", REPOSITORY, "-B", build, "-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=None"
    )
    checked_output("cmake", "--build", build, "--parallel", "2")
    checked_output("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    shutil.rmtree(build)
    assert_starts_with_lldb(tmp_path / "prefix", tmp_path)
