"""Each variant breaks the assumptions that it claims to, and no others."""

import subprocess

import pytest
from recordings import DIRECTORY, FLAGS

import libobjc
import toolchain
from programs import executable
from support.running import run_program

pytestmark = pytest.mark.sandbox


@pytest.fixture
def probe(build_program):
    app = build_program(executable([DIRECTORY / "layout_probe.m"], **FLAGS), arch="arm64")

    def facts(variant, env=None):
        output = run_program(app, env, libobjc=libobjc.build("arm64", variant))
        return {key: value == "1" for key, value in (x.split("=") for x in output.splitlines())}

    return facts


@pytest.mark.parametrize(
    ("variant", "moved"),
    [
        ("plain", set()),
        ("signed", set()),
        ("moved", {"links", "buckets"}),
        ("moved-ro", {"links", "buckets", "ro"}),
    ],
)
def test_what_has_moved(probe, variant, moved):
    facts = probe(variant)
    assert facts == {key: key not in moved for key in ("flags", "ro", "links", "buckets")}


@pytest.mark.parametrize("variant", ["plain", "signed"])
def test_signatures(probe, variant):
    facts = probe(variant, {"SIGNATURES": "1"})
    signatures = {key: value for key, value in facts.items() if key.startswith("signed")}
    assert len(signatures) == 14
    assert signatures == dict.fromkeys(signatures, variant == "signed")


def symbols(library):
    command = [toolchain.llvm_tool("nm"), "--defined-only", "--just-symbol-name", library]
    return set(subprocess.run(command, check=True, capture_output=True, text=True).stdout.split())


@pytest.mark.parametrize("arch", ["arm64", "x86_64"])
def test_frames_are_those_of_apples_build(arch):
    names = symbols(libobjc.build(arch))
    assert names >= {
        "_map_images",
        "_map_images_nolock",
        "_load_images",
        "_lookUpImpOrForward",
        "_initializeNonMetaClass",
        "_CALLING_SOME_+initialize_METHOD",
        "__ZL9readClassP10objc_classbb",
        "__ZL19schedule_class_loadP10objc_class",
        "__ZL24realizeClassWithoutSwiftP10objc_classS0_",
        "__ZL16attachCategoriesP10objc_classPK21locstamped_category_tji",
    }
    assert not names & {"_call_load_methods", "_call_class_loads", "_call_category_loads"}


def test_stripped_keeps_only_exports():
    names = symbols(libobjc.build("arm64", "stripped"))
    assert {"__objc_init", "_gdb_objc_realized_classes"} <= names
    assert not [name for name in names if name.startswith("__Z") or name == "_load_images"]


@pytest.mark.parametrize(("arch", "variant"), [("arm64", "unheard-of"), ("x86_64", "signed")])
def test_impossible_variants_are_refused(arch, variant):
    with pytest.raises(ValueError, match=variant):
        libobjc.build(arch, variant)
