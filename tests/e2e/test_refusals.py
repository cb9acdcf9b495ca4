"""A target that cannot be read gets one sentence that says why, from every command."""

import pytest

import toolchain
from programs import executable
from support import apps, debug, run_lldb, run_objcload, runtimes
from support.answers import refusal
from support.sources import MAIN

COMMANDS = [
    "list",
    "list --json",
    "class Lamp",
    "categories",
    "images",
    "runtime",
    "why Lamp",
    "method +[Lamp load]",
]


def assert_all_refused(lldb, said):
    for command in COMMANDS:
        assert said in refusal(lldb.run(f"objcload {command}")), command


def test_no_target():
    with run_lldb() as lldb:
        assert_all_refused(lldb, "there is no target")


def test_no_file_in_a_shell():
    assert "--file" in refusal(run_objcload("list"))


def test_a_running_process(build_program):
    app = build_program(executable(["int main(void) { for (;;) usleep(1000); }"]))
    with debug(app) as lldb:
        lldb.run_to("main")
        lldb.resume_in_background()
        assert_all_refused(lldb, "the process is running")


@pytest.mark.sandbox
def test_a_process_without_libobjc(tmp_path, build_program):
    # The sandbox always loads a runtime, so this one goes by another name.
    library = runtimes.patched_stand_in(tmp_path, (b"libobjc.A.dylib", b"libelse.A.dylib"))
    app = build_program(executable([MAIN]))
    with debug(app, libobjc=library.rename(tmp_path / "libelse.A.dylib")) as lldb:
        lldb.run_to("main")
        assert_all_refused(lldb, "has not loaded libobjc")


@pytest.mark.sandbox
def test_a_runtime_older_than_781(tmp_path):
    # Each name in the symbol table and in the export trie, which holds only its tail.
    tails = [b"ide_tables_map", b"cfstring_tag_bits", b"abi_version", b"DyldNotifyRegister"]
    tails.append(b"smallMethodIMPMap")
    library = runtimes.patched_stand_in(tmp_path, *((tail, tail.upper()) for tail in tails))
    with debug(apps.shop(), libobjc=library) as lldb:
        lldb.run_to("main")
        assert_all_refused(lldb, "older than objc4-781")


@pytest.mark.parametrize(
    "target", ["armv7-apple-ios9", "i386-apple-macos10.13", "arm64_32-apple-watchos5"]
)
def test_a_32_bit_target(tmp_path, target):
    source, binary = tmp_path / "old.c", tmp_path / "old"
    source.write_text(MAIN)
    arch, _, platform = target.split("-")
    toolchain.clang("-c", source, "-o", binary, arch=arch, platform=platform)
    data = bytearray(binary.read_bytes())
    data[12] = 2  # MH_EXECUTE: today's linkers make no 32-bit programs
    binary.write_bytes(data)
    assert "32-bit" in refusal(run_objcload("list", "--file", binary))
    with run_lldb([binary]) as lldb:
        assert_all_refused(lldb, "32-bit")
