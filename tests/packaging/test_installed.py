"""What a user gets from a git URL or an archive, with no checkout left and the tree moved."""

import json
import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.lldb import debug
from support.processes import checked_output
from support.product import BUILD, REPOSITORY

pytestmark = pytest.mark.xdist_group("installed")  # so that the clone is built once


@dataclass
class Tree:
    root: Path
    origins: list[Path]  # where it was built and first installed


def from_git(scratch):
    source, prefix = scratch / "checkout", scratch / "prefix"
    checked_output("git", "clone", "--quiet", REPOSITORY.as_uri(), source)
    checked_output(
        "cmake", "-S", source, "-B", source / "build", "-G", "Ninja", "-DBUILD_TESTING=OFF"
    )
    checked_output("cmake", "--build", source / "build")
    checked_output("cmake", "--install", source / "build", "--prefix", prefix)
    shutil.rmtree(source)
    return Tree(prefix, [scratch])


def from_archive(scratch):
    checked_output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", scratch / "packed")
    [archive] = (scratch / "packed").glob("objcload-*.tar.gz")
    checked_output("tar", "xzf", archive, "-C", scratch)
    shutil.rmtree(scratch / "packed")
    [unpacked] = scratch.iterdir()
    return Tree(unpacked, [scratch, BUILD, REPOSITORY])


@pytest.fixture(scope="module", params=[from_archive, from_git])
def tree(request, tmp_path_factory):
    installed = request.param(tmp_path_factory.mktemp("origin"))
    installed.root = installed.root.rename(tmp_path_factory.mktemp("moved") / "new place")
    return installed


def predicted_loads(tree, app):
    return json.loads(checked_output(tree.root / "bin/objcload", "list", "--json", "--file", app))[
        "loads"
    ]


def test_list_in_lldb_and_from_the_file(tree, scenario):
    app = scenario("dlopen_in_class_load")
    assert predicted_loads(tree, app)[0]["name"] == "+[Opener load]"
    with debug(app, load_plugin=False) as lldb:
        lldb.output(checked_output(tree.root / "bin/objcload", "lldbinit").strip())
        lldb.run_to("+[Opener load]")
        first = lldb.json("objcload list")["loads"][0]
    assert (first["name"], first["state"]) == ("+[Opener load]", "running")


def test_program_finds_the_plugin_through_a_link(tree, tmp_path):
    (tmp_path / "objcload").symlink_to(tree.root / "bin/objcload")
    assert str(tree.root.resolve()) in checked_output(tmp_path / "objcload", "lldbinit")


def test_no_file_names_where_it_came_from(tree):
    for file in filter(Path.is_file, tree.root.rglob("*")):
        assert not [origin for origin in tree.origins if bytes(origin) in file.read_bytes()], file


def test_manual_and_licences(tree):
    assert ".TH OBJCLOAD 1" in (tree.root / "share/man/man1/objcload.1").read_text()
    assert {f.name for f in (tree.root / "share/doc/objcload").iterdir()} == {"LICENSE", "NOTICES"}


EXAMPLE = REPOSITORY / "examples" / "print-loads"


def pkg_config(tree, *arguments):
    env = {**os.environ, "PKG_CONFIG_PATH": str(tree.root / "lib/pkgconfig")}
    return shlex.split(checked_output("pkg-config", *arguments, "objcload", env=env))


def with_cmake(tree, out):
    checked_output(
        "cmake", "-S", EXAMPLE, "-B", out, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={tree.root}"
    )
    checked_output("cmake", "--build", out)


def with_pkg_config(tree, out):
    # Off a Mac this is not the compiler that built the library.
    compiler = shutil.which("clang-19") or "cc"
    flags = pkg_config(tree, "--cflags", "--libs")
    checked_output(
        compiler, "-std=c11", EXAMPLE / "print_loads.c", *flags, "-o", out / "print-loads"
    )


@pytest.mark.parametrize("build", [with_cmake, with_pkg_config])
def test_example(tree, build, scenario, tmp_path):
    app = scenario("diamond")
    build(tree, tmp_path)
    expected = [f"{load['name']}\t{load['image']}" for load in predicted_loads(tree, app)]
    assert expected and checked_output(tmp_path / "print-loads", app).splitlines() == expected


def test_each_header_stands_alone(tree):
    headers = sorted((tree.root / "include").rglob("*.h"))
    assert headers
    checked_output(
        "cc", "-std=c11", "-fsyntax-only", *pkg_config(tree, "--cflags"), "-xc", *headers
    )
