"""Real binaries give the classes, categories and +loads that their own symbol tables show."""

import re
import subprocess
from pathlib import Path

import apple_built
import pytest
from predictions import own_problems, predict

import toolchain

pytestmark = pytest.mark.xdist_group("downloads")  # the clients keep caches that workers share

CLASS_RO = re.compile(r"(?:__OBJC_CLASS_RO_\$_|__DATA_)(\w+)")  # from clang, and from Swift
CATEGORY = re.compile(r"__OBJC_\$_CATEGORY_(?![A-Z]+_METHODS_)(\w+)_\$_(\w*)")
SWIFT_CATEGORY = re.compile(r"__CATEGORY_(?![A-Z]+_METHODS_|PROPERTIES_|PROTOCOLS_)(\w+)_\$_(\w*)")
LOAD = re.compile(r"\+\[\S+ load\]")


def tool(name, *arguments):
    return subprocess.check_output([toolchain.llvm_tool(name), *arguments], text=True)


def check_slice(path, arch):
    lines = [line.split(" ", 2) for line in tool("nm", "-U", "-arch", arch, path).splitlines()]
    symbols = [(int(address, 16), name) for address, _, name in lines]
    sizes = dict(re.findall(r"Section (\w+): (\d+)", tool("size", "-m", "-arch", arch, path)))

    def matching(*patterns):
        return [(at, m) for at, name in symbols for p in patterns if (m := p.fullmatch(name))]

    def entries(*sections):
        return sum(int(sizes.get(f"__objc_{section}", 0)) for section in sections) // 8

    listing = predict(path, "--arch", arch)
    classes, loads = listing["classes"], listing["loads"]
    categories = predict(path, "--arch", arch, command="categories")["categories"]

    assert all("was not found" in problem for problem in own_problems(listing))
    assert len(classes) == entries("classlist")
    assert {(int(row["ro"], 16), row.get("mangled_name", row["name"])) for row in classes} == {
        (at, match[1]) for at, match in matching(CLASS_RO)
    }
    assert all(row["superclass"] and row["state"] == "unrealized" for row in classes)
    assert sum(not row["lazy"] for row in classes) == entries("nlclslist")

    assert len(categories) == entries("catlist", "catlist2")
    assert {(int(row["address"], 16), row["class"], row["category"]) for row in categories} == {
        (at, *match.groups()) for at, match in matching(CATEGORY, SWIFT_CATEGORY)
    }

    assert sorted((int(row["imp"], 16), row["name"]) for row in loads) == sorted(
        (at, match[0]) for at, match in matching(LOAD)
    )
    assert sum(row["category"] is not None for row in loads) == entries("nlcatlist")
    return {"classes": len(classes), "categories": len(categories), "loads": len(loads)}


@pytest.mark.parametrize("binary", apple_built.BINARIES, ids=lambda row: Path(row["path"]).name)
def test_every_slice(binary, add_to_totals):
    path = apple_built.fetch(binary)
    for arch in tool("lipo", "-archs", path).split():
        add_to_totals(slices=1, **check_slice(path, arch))
