"""Finding libraries, binding to them, and doing without them."""

import pytest
import rewriting
from predictions import load_names, own_problems, predict, superclasses

from programs import Image, executable, reexported
from sandbox import macho
from support.sources import DYNAMIC_LOOKUP, MAIN, declared, loading_class

BASE = loading_class("Base")
DERIVED = declared("Base") + loading_class("Derived", "Base")
BOTH = ["+[Base load]", "+[Derived load]"]


def move(path, to):
    to.parent.mkdir(parents=True, exist_ok=True)
    return path.rename(to)


def test_rpaths_are_inherited_along_the_chain_of_loaders(build_program):
    app = build_program(
        Image("libBase.dylib", [BASE]),
        Image("libMiddle.dylib", [DERIVED], links=["libBase.dylib"]),
        executable([MAIN], links=["libMiddle.dylib"], link_flags=["-Wl,-rpath,@executable_path/F"]),
    )
    move(app.with_name("libBase.dylib"), app.parent / "F" / "libBase.dylib")
    assert load_names(predict(app)) == BOTH


@pytest.mark.parametrize("install_name", ["@loader_path/libBase", "@executable_path/lib/libBase"])
def test_relative_install_name(build_program, install_name):
    app = build_program(
        Image("lib/libBase", [BASE], install_name=install_name),
        Image("lib/libMiddle", [DERIVED], links=["lib/libBase"]),
        executable([MAIN], links=["lib/libMiddle"]),
    )
    assert load_names(predict(app)) == BOTH


def test_framework_on_its_own_finds_its_neighbours(build_program):
    built = build_program(
        Image("Base.framework/Base", [BASE]),
        Image("Kit", [DERIVED], links=["Base.framework/Base"]),
    )
    kit = move(built, built.parent / "Kit.framework" / "Kit")
    assert load_names(predict(kit.parent)) == BOTH


@pytest.mark.parametrize("linked", [True, False])
def test_debug_dylib(build_program, linked):
    app = build_program(
        Image("app.debug.dylib", [BASE]), executable([MAIN], links=["app.debug.dylib"] * linked)
    )
    assert load_names(predict(app, "--image", "app")) == ["+[Base load]"]


@pytest.mark.parametrize("single_symbol", [False, True])
def test_reexport(build_program, single_symbol):
    app = build_program(
        Image("libBase.dylib", [BASE]),
        Image("libUmbrella.dylib", [BASE], links=[reexported("libBase.dylib")]),
        executable([DERIVED + MAIN], links=["libUmbrella.dylib"]),
    )
    # The class has moved out of the umbrella since the app was linked.
    umbrella = app.with_name("libUmbrella.dylib")
    data = bytearray(umbrella.read_bytes())
    links = [link.name for link in macho.MachO(str(umbrella), ["arm64", "x86_64"]).links]
    symbol = "_OBJC_CLASS_$_Base" if single_symbol else "_unrelated"
    trie = rewriting.single_reexport_trie(symbol, links.index("@rpath/libBase.dylib") + 1)
    rewriting.replace_table(data, macho.LC_DYLD_EXPORTS_TRIE, trie)
    umbrella.write_bytes(data)
    listing = predict(app)
    assert superclasses(listing)["Derived"] == "Base"
    assert not [problem for problem in own_problems(listing) if "_OBJC_CLASS_" in problem]


@pytest.mark.parametrize("chained", [True, False])
def test_flat_lookup(build_program, chained):
    app = build_program(
        Image("libEarly.dylib", [DERIVED], link_flags=DYNAMIC_LOOKUP),
        executable([BASE + MAIN], links=["libEarly.dylib"]),
        chained_fixups=chained,
    )
    assert load_names(predict(app)) == BOTH


def test_test_bundle_without_its_host(build_program):
    host = build_program(executable([BASE + MAIN]))
    tests = build_program(
        Image("Tests", [DERIVED], "bundle", link_flags=["-bundle_loader", str(host)])
    )
    listing = predict(tests)
    assert (superclasses(listing), own_problems(listing)) == ({"Derived": "Base"}, [])


CLIENT = DERIVED + "@implementation Base (Extra) + (void)load {} @end" + MAIN
CLIENT_LOADS = ["+[Derived load]", "+[Base(Extra) load]"]


def test_system_libraries_are_one_problem(build_program):
    libraries = [
        Image(f"Kit{n}", ["" if n else BASE], install_name=f"/System/Library/Kit{n}")
        for n in range(3)
    ]
    app = build_program(*libraries, executable([CLIENT], links=["Kit0", "Kit1", "Kit2"]))
    listing = predict(app, "--all")
    assert (load_names(listing), superclasses(listing)) == (CLIENT_LOADS, {"Derived": "Base"})
    [problem] = listing["problems"]
    assert problem["message"].endswith("Kit0, Kit1, Kit2 and 2 more")


@pytest.mark.parametrize(("contents", "message"), [(None, "was not found"), (b"", "is empty")])
def test_bad_library_costs_only_itself(build_program, contents, message):
    app = build_program(
        Image("libBase.dylib", [BASE], absent_at_run=True),
        Image("libOther.dylib", [""], links=["libBase.dylib"]),
        executable([CLIENT], links=["libBase.dylib", "libOther.dylib"]),
        stripped=True,
    )
    if contents is not None:
        app.with_name("libBase.dylib").write_bytes(contents)
    listing = predict(app)
    assert load_names(listing) == CLIENT_LOADS
    [problem] = own_problems(listing)
    assert "libBase.dylib" in problem and message in problem


def test_missing_symbol_is_reported(build_program):
    app = build_program(Image("libBase", [BASE]), executable([CLIENT], links=["libBase"]))
    build_program(Image("libBase", [""])).replace(app.with_name("libBase"))
    assert any("needs _OBJC_CLASS_$_Base from libBase" in p for p in own_problems(predict(app)))


@pytest.mark.parametrize("chained", [True, False])
def test_missing_weak_library(scenario, chained):
    listing = predict(scenario("weak_missing", stripped=True, chained_fixups=chained))
    assert load_names(listing) == ["+[Radio load]"]
    assert "+[Antenna(Tuning) load]" in load_names(listing, "skipped")
    disabled = [row["name"] for row in listing["classes"] if row["state"] == "disabled"]
    assert disabled == ["Dish", "SmallDish"]
