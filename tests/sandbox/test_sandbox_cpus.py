"""Calls, threads and debugging on each architecture."""

import os
import socket

import pytest
from lldb_views import frames, headers

import libobjc
import sandbox
from programs import executable
from sandbox.macho import LoadError, MachO
from support.lldb import TIMEOUT, debug, run_lldb
from support.running import run_program

pytestmark = pytest.mark.sandbox


@pytest.fixture(params=["arm64", "x86_64"])
def arch(request):
    if os.environ.get("OBJCLOAD_LIBOBJC"):
        try:
            MachO(str(libobjc.path(request.param)), [request.param])
        except LoadError:
            pytest.skip(f"OBJCLOAD_LIBOBJC has no {request.param} slice")
    return request.param


def pc(lldb):
    return int(lldb.output("register read pc").split()[2], 16)


def test_variadic_arguments_beyond_the_registers(build_program, arch):
    template = " ".join(["%d %.1f"] * 10) + " %s %*ld"
    arguments = ", ".join(f"{-n}, {n}.5" for n in range(10))
    source = f'int main(void) {{ printf("{template}", {arguments}, "end", 15, 1L << 40); }}'
    expected = " ".join(f"{-n} {n}.5" for n in range(10)) + f" end {1 << 40:15}"
    assert run_program(build_program(executable([source]), arch=arch)) == expected


def test_each_thread_has_its_own_storage(build_program, arch):
    source = """
    static void *run(void *_) { sched_yield(); return [NSObject new] ? pthread_self() : NULL; }
    int main(void) {
        pthread_t thread;
        void *its_self, *mine = pthread_self();
        pthread_create(&thread, NULL, run, NULL);
        pthread_join(thread, &its_self);
        return !(its_self == thread && thread != mine && pthread_self() == mine);
    }"""
    run_program(build_program(executable([source]), arch=arch))


def test_stepping_follows_the_same_path_as_running(scenario, arch):
    app = scenario("dlopen_in_class_load", arch=arch)
    with debug(app, load_plugin=False) as lldb:
        lldb.run_to("+[Opener load]")
        caller, _ = frames(lldb)[1]
        lldb.output("thread step-out")
        assert pc(lldb) == caller
        while "+[Follower load]" not in lldb.program_output():  # branches, calls and a host trap
            before = pc(lldb)
            assert "instruction step into" in lldb.output("thread step-inst")
            assert pc(lldb) != before
        assert not lldb.resume()
        assert lldb.program_output() == run_program(app)


def test_a_full_core_has_the_images_and_the_backtrace(scenario, arch, tmp_path):
    app, core = scenario("dlopen_in_class_load", arch=arch), tmp_path / "core"
    with debug(app, load_plugin=False) as lldb:
        lldb.run_to("plugin_constructor")
        live = frames(lldb), headers(lldb)
        lldb.output(f"process save-core -s full {core}")
    with run_lldb([app, "--core", core], load_plugin=False) as lldb:
        assert (frames(lldb), headers(lldb)) == live
    assert any(function == "dyld`start" for _, function in live[0])


def test_a_large_read_is_exact(build_program, arch, tmp_path):
    source = """
    unsigned char bytes[1 << 19];
    void filled(void) {}
    int main(void) { for (int i = 0; i < sizeof bytes; i++) bytes[i] = i; filled(); }"""
    app, dump = build_program(executable([source]), arch=arch), tmp_path / "dump"
    for options in [], ["--disable-packet=x"]:
        with debug(app, options=options, load_plugin=False) as lldb:
            lldb.run_to("filled")
            lldb.output(f"memory read --force --binary --count {1 << 19} -o {dump} &bytes")
        assert dump.read_bytes() == bytes(range(256)) * (1 << 11)
        dump.unlink()


def test_an_endless_loop_can_be_interrupted(build_program, arch):
    app = build_program(executable(["int main(void) { for (;;) {} }"]), arch=arch)
    with (
        sandbox.serve(app) as session,
        socket.create_connection(("127.0.0.1", session.port), timeout=TIMEOUT) as peer,
    ):
        for _ in range(2):
            peer.sendall(b"$c#63\x03")
            reply = b""
            while b"#" not in reply:
                received = peer.recv(4096)
                assert received, session.output()
                reply += received
            assert b"$T11" in reply
