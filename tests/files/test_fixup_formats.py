"""Every way of writing down rebases and binds gives the pointers that the linker meant."""

import random
import struct

import pytest
import rewriting
from predictions import load_names, own_problems, predict, superclasses

import programs
from programs import Image, executable
from programs.link_map import EXECUTABLE_BASE
from sandbox import macho
from sandbox.fixups import fixups
from support.product import run_objcload
from support.sources import MAIN, declared, loading_class

CATEGORY = "@implementation Base (Extra) + (void)load {} @end"
LIBRARY = Image("libBase.dylib", [loading_class("Base")])
APP = executable(
    [declared("Base") + loading_class("Derived", "Base") + CATEGORY + MAIN], links=[LIBRARY.name]
)


def check(app):
    listing = predict(app)
    symbols = programs.symbol_offsets(APP, app.parent)
    assert load_names(listing) == ["+[Base load]", "+[Derived load]", "+[Base(Extra) load]"]
    assert superclasses(listing) == {"Derived": "Base", "Base": "NSObject"}
    for row in listing["loads"][1:]:
        assert int(row["imp"], 16) == EXECUTABLE_BASE + symbols[row["name"]]
    address = EXECUTABLE_BASE + symbols["_OBJC_CLASS_$_Derived"]
    assert int(listing["classes"][0]["address"], 16) == address
    assert not own_problems(listing)


@pytest.mark.parametrize("arch", ["arm64", "x86_64"])
@pytest.mark.parametrize("chained", [True, False])
def test_as_linked(build_program, arch, chained):
    check(build_program(LIBRARY, APP, arch=arch, chained_fixups=chained))


@pytest.mark.parametrize(
    ("kind", "import_format"),
    [
        (rewriting.PLAIN_64, 3),
        (rewriting.PLAIN_64_OFFSET, 2),
        (rewriting.ARM64E, 1),
        (rewriting.USERLAND, 2),
        (rewriting.USERLAND24, 3),
    ],
)
def test_chained_formats(build_program, kind, import_format):
    app = build_program(LIBRARY, APP, arch="arm64")
    for path in app, app.with_name(LIBRARY.name):
        meant = dict(fixups(macho.MachO(str(path), ["arm64"])))
        rewriting.rechain(path, kind, import_format)
        assert dict(fixups(macho.MachO(str(path), ["arm64"]))) == meant
    check(app)


def test_threaded_binds(build_program):
    app = build_program(LIBRARY, APP, arch="arm64", chained_fixups=False)
    rewriting.thread_binds(app)
    check(app)


def test_pointers_on_many_pages(build_program):
    names = [f"Class{n}" for n in range(300)]
    app = build_program(executable(["".join(map(loading_class, names)) + MAIN]))
    assert load_names(predict(app, "--loads")) == [f"+[{name} load]" for name in names]


def test_library_without_export_trie(build_program):
    app = build_program(LIBRARY, APP)
    data = bytearray(app.with_name(LIBRARY.name).read_bytes())
    rewriting.replace_table(data, macho.LC_DYLD_EXPORTS_TRIE, b"")
    app.with_name(LIBRARY.name).write_bytes(data)
    check(app)


def test_damaged_binds_do_not_pass_for_a_missing_superclass(build_program):
    app = build_program(LIBRARY, APP, chained_fixups=False)
    data = bytearray(app.read_bytes())
    rewriting.replace_table(data, macho.LC_DYLD_INFO_ONLY, b"\xf0", field=16)
    app.write_bytes(data)
    listing = predict(app)
    assert not load_names(listing, "skipped")
    assert "app is damaged: a fixup opcode is not known" in own_problems(listing)


@pytest.mark.parametrize("chained", [True, False])
def test_damage_anywhere_is_survived(build_program, chained):
    app = build_program(LIBRARY, APP, chained_fixups=chained)
    original, dice = app.read_bytes(), random.Random(1)
    used = [at for at in range(0, len(original) - 4, 4) if any(original[at : at + 4])]
    for attempt in range(150):
        data = bytearray(original)
        for at in dice.sample(used, 4):
            struct.pack_into("<I", data, at, dice.choice([0, 2**32 - 1, dice.getrandbits(12)]))
        app.write_bytes(data)
        run = run_objcload("list", "--file", app, errors="replace")
        assert run.returncode in (0, 2), f"attempt {attempt}: {run.stderr}"
