"""The plugin builds alone, installs anywhere, and loads in both ways or says why not."""

import os
import shutil
import subprocess
import sys

import pytest

import toolchain
from support import apps, run_lldb
from support.product import BUILD, PLUGIN_LOADER, REPOSITORY

LIBRARY = PLUGIN_LOADER.with_name(f"libobjcload.{'dylib' if sys.platform == 'darwin' else 'so'}")
IMPORT, LOAD = f'command script import "{PLUGIN_LOADER}"', f'plugin load "{LIBRARY}"'


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_starts_with_lldb(prefix, home):
    (home / ".lldbinit").write_text("settings set term-width 77")  # no final newline
    with (home / ".lldbinit").open("a") as init_file:
        init_file.write(run(prefix / "bin" / "objcload", "lldbinit"))
    lldb = os.environ.get("OBJCLOAD_LLDB") or toolchain.llvm_tool("lldb")
    commands = ["-o", "settings show term-width", "-o", "objcload list"]
    output = run(lldb, "--batch", apps.shop(), *commands, env={**os.environ, "HOME": str(home)})
    assert "= 77" in output
    assert "+[Lamp(Dimming) load]" in output


@pytest.mark.parametrize(
    "commands",
    [[IMPORT, IMPORT, LOAD], [LOAD, LOAD, IMPORT]],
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
        (tmp_path / LIBRARY.name).write_bytes(contents)
    commands = ["-o", f'command script import "{loader}"', "-o", "help objcload"]
    done = subprocess.run(
        [toolchain.llvm_tool("lldb"), "--no-lldbinit", "--batch", *commands],
        capture_output=True,
        text=True,
    )
    said = done.stdout + done.stderr
    assert "'objcload' is not a known command" in said
    assert str(tmp_path / LIBRARY.name) in said
    assert cause in said.lower() or (toolchain.NATIVE and "mach-o" in said)


def test_the_library_does_not_link_lldb():
    headers = run(toolchain.llvm_tool("objdump"), "--private-headers", LIBRARY)
    needed = [line for line in headers.splitlines() if "NEEDED" in line or " name " in line]
    assert needed
    assert [line for line in needed if "lldb" in line.lower()] == []


@pytest.mark.parametrize(
    "name",
    [
        "Zoë's Tools",
        "US$",
    ],
)
def test_lldbinit_loads_the_installed_plugin_whatever_the_prefix(tmp_path, name):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / name)
    assert_starts_with_lldb(tmp_path / name, tmp_path)


def test_a_build_without_tests_installs_and_needs_no_build_tree(tmp_path):
    build = tmp_path / "build"
    run("cmake", "-S", REPOSITORY, "-B", build, "-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=None")
    run("cmake", "--build", build, "--parallel", "2")
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    shutil.rmtree(build)
    assert_starts_with_lldb(tmp_path / "prefix", tmp_path)
