"""The stand-in prints and logs what Apple's runtime did, line for line."""

import pytest
from recordings import CASES, LAUNCH_LOG, build_case, case_transcript, recording, transcript

import libobjc
import programs

pytestmark = pytest.mark.sandbox

# "tables" reads private memory by objc4-841's offsets, which the variants exist to break.
PUBLIC_CASES = [name for name in CASES if name != "tables"]


@pytest.fixture(scope="module")
def check_case(tmp_path_factory):
    apps = {}

    def check(name, arch="arm64", variant="plain", **options):
        key = name, arch, *options.items()
        if key not in apps:
            apps[key] = build_case(name, tmp_path_factory.mktemp(name), arch=arch, **options)
        lines = case_transcript(name, apps[key], libobjc.build(arch, variant))
        assert lines == recording(name).read_text().splitlines()

    return check


@pytest.mark.parametrize("arch", ["arm64", "x86_64"])
@pytest.mark.parametrize("name", programs.scenario_names())
def test_scenario(scenario, name, arch):
    expected = (programs.SCENARIOS / name / "objc4-841.13.log").read_text().splitlines()
    assert transcript(scenario(name, arch=arch), libobjc.build(arch), LAUNCH_LOG) == expected


@pytest.mark.parametrize("name", CASES)
def test_case(check_case, name):
    check_case(name)


@pytest.mark.parametrize("name", PUBLIC_CASES)
def test_case_on_x86_64(check_case, name):
    check_case(name, arch="x86_64")


@pytest.mark.parametrize("name", ["introspection", "nested_loads", "swizzling"])
def test_case_with_relative_method_lists(check_case, name):
    check_case(name, relative_method_lists=True)


@pytest.mark.parametrize("variant", ["moved-ro", "signed"])
@pytest.mark.parametrize("name", PUBLIC_CASES)
def test_variants_behave_alike(check_case, name, variant):
    check_case(name, variant=variant)
