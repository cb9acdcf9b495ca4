"""test-apps/run and sandbox.serve."""

import subprocess
import sys

import pytest

import programs
import sandbox
from programs import executable
from sandbox.session import RUN, StartError
from support.running import run_program

pytestmark = pytest.mark.sandbox


def run(*arguments):
    command = [sys.executable, RUN, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_arguments_environment_and_status(build_program):
    source = """int main(int argc, char **argv) {
        printf("%d %s %s", argc, argv[1], getenv("K"));
        return 7;
    }"""
    result = run("--env", "K=a=b", build_program(executable([source])), "--flag")
    assert (result.returncode, result.stdout) == (7, "2 --flag a=b")


@pytest.mark.parametrize("size", [None, 0, 20, 2000])
def test_a_bad_file_gets_one_sentence(scenario, tmp_path, size):
    if size is not None:
        (tmp_path / "app").write_bytes(scenario("diamond").read_bytes()[:size])
    result = run(tmp_path / "app")
    assert result.returncode == 1
    assert result.stderr.startswith(f"sandbox: {tmp_path}/app: ")
    assert result.stderr.count("\n") == 1


def test_a_crash_is_reported_with_a_backtrace(build_program):
    app = build_program(executable(["int main(void) { return *(volatile int *)8; }"]))
    output = run_program(app, status=139)
    assert "bad-access 0x8" in output
    assert "_main + " in output


def test_a_missing_library_is_named(build_program):
    library = programs.Image("libGone.dylib", ["int gone;"], absent_at_run=True)
    app = build_program(library, executable(["int main(void) {}"], links=["libGone.dylib"]))
    assert "Library not loaded: @rpath/libGone.dylib" in run_program(app, status=None)


def test_serve_says_why_it_cannot_start(tmp_path):
    with pytest.raises(StartError, match="No such file"), sandbox.serve(tmp_path / "app"):
        pass


def test_serve_ends_a_sandbox_that_no_debugger_took(scenario, monkeypatch):
    """Its port would not tell: a sandbox of another test may have that by now."""
    app, started = scenario("diamond"), []

    class Recorded(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    with sandbox.serve(app) as session:
        (process,) = started
        assert session.output() == ""
        assert process.poll() is None
    assert process.poll() is not None


def test_debug_shows_the_output(scenario):
    result = run("--debug", scenario("diamond"), "--", "-x", "-b", "-o", "continue")
    assert result.returncode == 0
    assert "\nmain\n" in result.stdout


def test_ctrl_c_does_not_reach_the_sandbox(scenario):
    """A terminal sends it to the whole foreground process group."""
    script = """if True:
        import os, signal, socket, sys
        import sandbox
        signal.signal(signal.SIGINT, lambda *_: None)
        with sandbox.serve(sys.argv[1]) as session:
            os.killpg(os.getpid(), signal.SIGINT)
            with socket.create_connection(("127.0.0.1", session.port)) as peer:
                peer.sendall(b"$qC#b4")
                assert peer.recv(1) == b"+"
    """
    command = [sys.executable, "-c", script, scenario("diamond")]
    subprocess.run(command, cwd=RUN.parent, start_new_session=True, check=True, timeout=60)
