"""What --file takes, and what it says of the rest."""

import os
import plistlib
import shutil
import struct
import subprocess
import zipfile

import pytest
import rewriting
from predictions import load_names, predict, refusal

import programs
import toolchain
from support.product import run_objcload
from support.sources import MAIN, loading_class

LOADS = ["+[OnArm load]"]


@pytest.fixture(scope="module")
def apps(tmp_path_factory):
    """By architecture."""

    def build(arch, name):
        program = programs.Program([programs.executable([loading_class(name) + MAIN])])
        return programs.build(program, tmp_path_factory.mktemp(arch), programs.Options(arch=arch))

    return {"arm64": build("arm64", "OnArm"), "x86_64": build("x86_64", "OnIntel")}


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("plist_format", [plistlib.FMT_XML, plistlib.FMT_BINARY, None])
@pytest.mark.parametrize(
    ("bundle", "info", "binaries"),
    [
        ("Mac.app", "Contents", "Contents/MacOS"),
        ("Phone App.app", ".", "."),
        ("Flat.framework", ".", "."),
        ("Deep.framework", "Versions/A/Resources", "Versions/A"),
        ("Tests.xctest", "Contents", "Contents/MacOS"),
        ("Share.v2.appex", ".", "."),
    ],
)
def test_bundle(apps, tmp_path, bundle, info, binaries, plist_format):
    bundle = tmp_path / bundle
    name = "Café & <Bar> 🍵" if plist_format else bundle.stem
    put(bundle / binaries / name, apps["arm64"].read_bytes())
    if plist_format:
        keys = {"A": {"CFBundleExecutable": "nested"}, "CFBundleExecutable": name}
        put(bundle / info / "Info.plist", plistlib.dumps(keys, fmt=plist_format))
    assert [row["image"] for row in predict(bundle)["loads"]] == [name]


def test_framework_has_its_current_version_read(apps, tmp_path):
    versions = tmp_path / "Kit.framework" / "Versions"
    put(versions / "A" / "Kit", apps["x86_64"].read_bytes())
    put(versions / "B" / "Kit", apps["arm64"].read_bytes())
    (versions / "Current").symlink_to("B")
    assert load_names(predict(versions.parent)) == LOADS


def test_every_spelling_of_a_path_gives_the_same_answer(scenario, tmp_path):
    app = scenario("diamond")
    bundle = tmp_path / "déjà vu" / "app.app"
    shutil.copytree(app.parent, bundle)
    (tmp_path / "to-bundle").symlink_to(bundle)
    (tmp_path / "to-binary").symlink_to(bundle / "app")
    expected = predict(app)
    for path in bundle, f"{bundle}/", "../../to-bundle/", "~/to-binary", ".", "app":
        assert predict(path, cwd=bundle, env={**os.environ, "HOME": str(tmp_path)}) == expected


@pytest.mark.parametrize("wide", [False, True])
def test_fat_file(apps, tmp_path, wide):
    slices = [apps[arch].read_bytes() for arch in ("x86_64", "arm64")]
    path = put(tmp_path / "fat", rewriting.fat(slices, wide))
    assert load_names(predict(path)) == LOADS
    assert load_names(predict(path, "--arch", "x86_64")) == ["+[OnIntel load]"]
    assert "has no arm64e slice; it has x86_64, arm64" in refusal(path, "--arch", "arm64e")


def test_thin_file_of_another_architecture(apps):
    assert "has no x86_64 slice; it has arm64" in refusal(apps["arm64"], "--arch", "x86_64")


I386_HEADER = struct.pack("<7I", 0xFEEDFACE, 7, 3, 2, 0, 0, 0)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "is empty"),
        (b"#!/bin/sh\n", "is not a Mach-O file"),
        (b"\x7fELF\2\1\1", "is an ELF file"),
        (b"\xca\xfe\xba\xbe\0\0\0\x41", "is not a Mach-O file"),  # a Java class
        (b"!<arch>\n", "is a static library"),
        (b"--- !tapi-tbd\n", "is a text stub"),
        (I386_HEADER, "is 32-bit"),
        (rewriting.fat([I386_HEADER]), "has i386, but only 64-bit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_file(tmp_path, contents, message):
    path = put(tmp_path / "input", contents)
    assert f"{path} {message}" in refusal(path)


@pytest.mark.parametrize("size", [6, 100, 20000, -1])
def test_truncated(apps, tmp_path, size):
    data = apps["arm64"].read_bytes()
    assert "is truncated" in refusal(put(tmp_path / "thin", data[:size]))
    assert "is truncated" in refusal(put(tmp_path / "fat", rewriting.fat([data])[: len(data)]))


def test_encrypted(apps, tmp_path):
    data = bytearray(apps["arm64"].read_bytes())
    rewriting.mark_encrypted(data)
    assert "is encrypted" in refusal(put(tmp_path / "app", data))


def test_other_build_products(apps, tmp_path):
    app, dsym = apps["arm64"], tmp_path / "app.dSYM"
    assert "is an object file" in refusal(next(app.parent.rglob("*.o")))
    subprocess.run([toolchain.llvm_tool("dsymutil"), app, "-o", dsym], check=True)
    assert "is a dSYM" in refusal(dsym)
    assert "is a dSYM" in refusal(dsym / "Contents/Resources/DWARF/app")
    with zipfile.ZipFile(tmp_path / "app.ipa", "w") as archive:
        archive.write(app, "Payload/app.app/app")
    assert "is a zip archive" in refusal(tmp_path / "app.ipa")


def test_no_file(tmp_path):
    assert "No such file" in refusal(tmp_path / "absent")
    assert "is a directory" in refusal(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert "is not a regular file" in refusal(tmp_path / "pipe")
    put(tmp_path / "A.app" / "Info.plist", plistlib.dumps({"CFBundleExecutable": "Gone"}))
    assert "Info.plist names, Gone" in refusal(tmp_path / "A.app")
    assert "give --file" in run_objcload("list").stderr
