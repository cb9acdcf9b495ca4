"""Programs far larger than real ones are answered, and those past a limit are refused.

Each runs under caps that work in proportion to the square of its size would break.
"""

import json
import resource
import sys

import pytest

from robustness.large_files import DYLIB, Writer
from support import run_objcload

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="macOS does not cap memory")

MIB = 1 << 20
EVERY_COMMAND = ["list --all", "categories", "images", "check"]


def run(path, command, *, seconds=3, memory=512 * MIB):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

    return run_objcload(*command.split(), "--file", path, preexec_fn=cap, timeout=600)


def answer(path, command, **caps):
    finished = run(path, f"{command} --json", **caps)
    assert finished.returncode in (0, 1), f"{command}: {finished.returncode} {finished.stderr}"
    return json.loads(finished.stdout)


def answers_all(path, *commands):
    for command in *EVERY_COMMAND, *commands:
        assert answer(path, command)["problems"] == []
        assert run(path, command).returncode in (0, 1), command


def numbered(prefix, count):
    return [f"{prefix}{number}" for number in range(count)]


def with_root(links=(), name="Root"):
    writer = Writer(links)
    load = writer.method_lists(writer.strings(["load"]))[0]
    return writer, writer.classes([name], class_methods=load)[0], load


def test_a_million_classes(tmp_path):
    writer, root, _ = with_root()
    writer.section("__objc_classlist", writer.classes(numbered("C", 1_000_000), root))
    path, caps = writer.save(tmp_path / "app"), {"seconds": 30, "memory": 3000 * MIB}
    listing = answer(path, "list C99999?", **caps)
    assert [cls["name"] for cls in listing["classes"]] == numbered("C99999", 10)
    assert listing["omitted"]["classes"] == 1_000_000 - 10
    assert "out of memory" in run(path, "list", memory=400 * MIB).stderr
    path.unlink()


def test_more_classes_than_the_limit(tmp_path):
    writer, root, _ = with_root()
    writer.sections["__objc_classlist"] = writer.table(4_194_305, root)
    refused = run(writer.save(tmp_path / "app"), "list")
    assert refused.returncode == 2
    assert "limit of 4194304" in refused.stderr


def test_a_deep_hierarchy(tmp_path):
    writer, root, load = with_root()
    names = numbered("C", 50_000)
    classes = writer.classes(names, root, chained=True, class_methods=load)
    writer.section("__objc_classlist", classes)
    writer.section("__objc_nlclslist", classes[::-1])
    path = writer.save(tmp_path / "app")
    answers_all(path, "class C49999", "method +[C49999 load]", "why C0 C49999")
    assert [load["class"] for load in answer(path, "list --loads")["loads"]] == ["Root", *names]


@pytest.mark.parametrize("shape", ["on one class", "of one name", "on a class each"])
def test_many_categories(tmp_path, shape):
    count = 20_000
    writer, root, _ = with_root()
    classes = writer.classes(numbered("C", count), root)
    categories = writer.categories(
        ["Same"] * count if shape == "of one name" else numbered("G", count),
        classes if shape == "on a class each" else classes[0],
        writer.method_lists(writer.strings(["clash"] * count)),
        writer.method_lists(writer.strings(["load"] * count)),
    )
    writer.section("__objc_classlist", classes)
    writer.section("__objc_catlist", categories)
    writer.section("__objc_nlcatlist", categories)
    path = writer.save(tmp_path / "app")
    answers_all(path, "class C0", "method -[C0 clash]")
    assert len(answer(path, "categories")["categories"]) == count


def save_libraries(directory, count, *, chained=False):
    """Each has a class of its own, and ten of the same names as every other's."""
    names = numbered("lib", count)
    for number, name in enumerate(names):
        writer, root, _ = with_root(names[number + 1 :][:chained], f"Root{number}")
        writer.section("__objc_classlist", [root, *writer.classes(numbered("Twin", 10), root)])
        writer.section("__objc_nlclslist", [root])
        writer.save(directory / name, DYLIB)
    return Writer(names[:1] if chained else names).save(directory / "app")


def test_thousands_of_images(tmp_path):
    path = save_libraries(tmp_path, 4000)
    answers_all(path, "class Root3999", "why Root0 Root3999")
    loads = answer(path, "list --loads")["loads"]
    assert [load["class"] for load in loads] == numbered("Root", 4000)


def test_a_long_chain_of_images(tmp_path):
    loads = answer(save_libraries(tmp_path, 990, chained=True), "list --loads")["loads"]
    assert [load["class"] for load in loads] == numbered("Root", 990)[::-1]


@pytest.mark.parametrize(("count", "chained", "limit"), [(4097, False, 4096), (1001, True, 1000)])
def test_more_images_than_the_limit(tmp_path, count, chained, limit):
    refused = run(save_libraries(tmp_path, count, chained=chained), "list")
    assert refused.returncode == 2
    assert "limit" in refused.stderr
    assert str(limit) in refused.stderr


def test_one_long_name_does_not_widen_every_row(tmp_path):
    writer, root, _ = with_root()
    writer.section("__objc_classlist", writer.classes([*numbered("C", 20_000), "x" * 15], root))
    at = writer.data.index(b"x" * 15)
    name = writer.strings(["y" * 16_000], 16_008)[0]
    at = writer.data.index((writer.start + at).to_bytes(8, "little"))
    writer.data[at : at + 8] = name.to_bytes(8, "little")
    shown = run(writer.save(tmp_path / "app"), "list --classes").stdout
    assert "y" * 16_000 in shown
    assert len(shown) < 20_000 * 300


def test_a_saved_list_over_the_limit(tmp_path):
    with open(tmp_path / "saved.json", "wb") as saved:
        saved.truncate(1024 * MIB + 1)
    refused = run(tmp_path / "app", f"diff {saved.name}")
    assert refused.returncode == 2
    assert "is over 1 GiB" in refused.stderr
