"""System images: the root directory and the simulator."""

import re
import shutil

import pytest

import toolchain
from programs import Image, executable
from support.lldb import debug
from support.running import run_program

pytestmark = pytest.mark.sandbox

KIT = "/System/Library/Frameworks/Kit.framework/Kit"
LOADER = """
@interface NAME : NSObject
@end
@implementation NAME
+ (void)load { puts("NAME"); }
@end
"""


def system_image(name, install_name):
    return Image(name, [LOADER.replace("NAME", name)], install_name=install_name)


@pytest.fixture
def app(build_program):
    main = LOADER.replace("NAME", "App") + "int main(void) {}"
    return build_program(
        system_image("Kit", KIT),
        system_image("Low", "/usr/lib/system/liblow.dylib"),
        executable([main], links=["Kit", "Low"]),
    )


def test_system_images_come_from_the_root(app, tmp_path):
    expected = ["Low", "Kit", "App"]  # the parts of libSystem go first, whatever the link order
    assert run_program(app).split() == expected
    shutil.move(app.parent / "root", tmp_path / "elsewhere")
    assert run_program(app).split() == ["App"]
    assert run_program(app, options=["--root", tmp_path / "elsewhere"]).split() == expected


@pytest.mark.parametrize("more", [[], ["--images-at-entry"]])
def test_the_simulator_has_dyld_sim_and_a_runtime_root(app, more):
    with debug(app, options=["--simulator", *more], load_plugin=False) as lldb:
        lldb.run_to("+[App load]")
        paths = lldb.output("image list --fullpath")
        for name in KIT, "/usr/lib/libobjc.A.dylib", "/usr/lib/dyld_sim":
            assert re.search(rf"/RuntimeRoot{name}\s*$", paths, re.M)
        callers = re.findall(r"frame #\d+: \S+ (\S+)`", lldb.output("bt"))
        assert list(dict.fromkeys(callers)) == ["app", "libobjc.A.dylib", "dyld_sim", "dyld"]
        assert not lldb.resume()
        assert lldb.program_output().split() == ["Low", "Kit", "App"]


def test_a_program_built_for_the_simulator_stops_at_entry(tmp_path):
    source, path = tmp_path / "main.c", tmp_path / "app"
    source.write_text("int main(void) {}")
    toolchain.clang(source, "-o", path, platform="ios16-simulator")
    with debug(path, options=["--simulator"], load_plugin=False) as lldb:
        lldb.run_to("main")
        assert "dyld_sim`start_sim" in lldb.output("bt")


def test_six_hundred_system_images(build_program):
    """Copies of one image, each with the next as its dependency."""
    path = build_program(
        Image("next", ["int last;"], install_name="/usr/lib/libNext.dylib"),
        Image(
            "K000", [LOADER.replace("NAME", "K000")], "dylib", ["next"], "/usr/lib/libK000.dylib"
        ),
        executable(["int main(void) {}"], links=["K000"]),
    )
    directory = path.parent / "root/usr/lib"
    template = (directory / "libK000.dylib").read_bytes()
    uuid = template[template.index(b"\x1b\0\0\0\x18\0\0\0") + 8 :][:16]
    names = [f"K{n:03}" for n in range(601)]
    for name, following in zip(names, names[1:]):
        copy = template.replace(b"K000", name.encode()).replace(uuid, name.encode() + uuid[4:])
        (directory / f"lib{name}.dylib").write_bytes(copy.replace(b"Next", following.encode()))
    with debug(path, load_plugin=False) as lldb:
        lldb.run_to("+[K300 load]")
        assert lldb.output("image list --basename").count("libK") == 600
        assert not lldb.resume()
        assert lldb.program_output().split() == names[599::-1]
