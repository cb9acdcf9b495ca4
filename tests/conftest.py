"""Fixtures and markers for every test."""

import os
from collections import Counter, defaultdict

import pytest

import programs
import toolchain
from sandbox.session import StartError


def pytest_configure(config):
    config.addinivalue_line("markers", "sandbox: needs the sandbox itself, so skipped on macOS")


def pytest_runtest_setup(item):
    if toolchain.NATIVE and item.get_closest_marker("sandbox"):
        pytest.skip("programs run natively on macOS, not in the sandbox")


def pytest_terminal_summary(terminalreporter):
    totals = defaultdict(Counter)
    for outcome in ("passed", "failed"):
        for report in terminalreporter.getreports(outcome):
            for key, counts in report.user_properties:
                if key == "totals":
                    totals[report.nodeid.partition("[")[0]].update(counts)
    for test, counts in sorted(totals.items()):
        figures = ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in counts.items())
        terminalreporter.write_line(f"{test}: {figures}")


@pytest.fixture
def add_to_totals(record_property):
    """`add_to_totals(stops=12)` counts toward the sums printed for this test function."""
    return lambda **counts: record_property("totals", counts)


@pytest.fixture(scope="session")
def scenario(tmp_path_factory):
    """`scenario("diamond", stripped=True)` is the app's path. Builds are shared: do not modify."""
    built = {}

    def build(name, **options):
        key = name, programs.Options(**options)
        if key not in built:
            built[key] = programs.build_scenario(name, tmp_path_factory.mktemp(name), **options)
        return built[key]

    return build


@pytest.fixture
def build_program(tmp_path_factory):
    """`build_program(image, ..., headers={}, **options)` is the app's path."""

    def build(*images, headers=None, **options):
        program = programs.Program(images, headers or {})
        out_dir = tmp_path_factory.mktemp("program")
        return programs.build(program, out_dir, programs.Options(**options))

    return build


@pytest.hookimpl(hookwrapper=True, specname="pytest_runtest_makereport")
def pytest_skip_runtimes_without_a_cache(item, call):
    """Only the sandbox can tell that a real libobjc is too old for the simulated cache."""
    report = (yield).get_result()
    refusal = "this libobjc cannot use the shared cache"
    is_refused = call.excinfo and call.excinfo.errisinstance(StartError)
    if is_refused and refusal in str(call.excinfo.value) and os.environ.get("OBJCLOAD_LIBOBJC"):
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, refusal)
