"""The simulated shared cache, and delay-init links."""

import os
import re
from pathlib import Path

import pytest

import libobjc
import programs
from programs import Image, cached_system, delayed, executable
from support.lldb import debug
from support.running import run_program

pytestmark = pytest.mark.sandbox

# What the program printed on a build of objc4-951.1, through `transcript`.
RECORDING = Path(__file__).with_name("cached_system-objc4-951.1.log")
NAMED_LOAD = """
@interface NAME : NSObject
@end
@implementation NAME
+ (void)load { puts("+NAME"); }
@end
__attribute__((constructor)) static void construct(void) { puts("NAME"); }
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    out_dir = tmp_path_factory.mktemp("cached")
    return programs.build(cached_system.PROGRAM, out_dir, cached_system.OPTIONS)


def transcript(output):
    return re.sub(r" 0x[0-9a-f]+", "", output)


@pytest.mark.parametrize("more", [[], ["--prebuilt"], ["--no-cache-files", "--images-at-entry"]])
def test_the_stand_in_dispatches_through_the_cache_as_objc4_does(app, more):
    runtime = libobjc.build(variant="cache")
    output = run_program(app, libobjc=runtime, options=["--shared-cache", *more])
    assert transcript(output) == RECORDING.read_text()


def test_messages_reach_the_categories_of_loaded_images_only(app):
    output = run_program(app, options=["--shared-cache"])
    before, _, after = output.split("opening: ")
    assert "-[Label(Linked) draw]" in before and "-[Label(Opened) fromOpened]" in after
    assert "Opened" not in before and "Sleepy" not in before and "Unused" not in output


@pytest.mark.skipif("OBJCLOAD_LIBOBJC" not in os.environ, reason="the stand-in has no such log")
def test_objc4_accepts_the_cache(app):
    env = {"OBJC_PRINT_PREOPTIMIZATION": "YES"}
    output = run_program(app, env, options=["--shared-cache", "--prebuilt"])
    assert "PREOPTIMIZATION: is ENABLED" in output
    assert re.search(r"honoring preoptimized header info at \w+ for \S*Kit", output)
    assert re.search(r"\(100%\) classes pre-registered", output)


def test_segments_are_grouped_by_kind_and_the_files_match_memory(app, tmp_path):
    with debug(app, options=["--shared-cache"], load_plugin=False) as lldb:
        lldb.run_to("main")
        starts = {}
        for name in "Kit", "Linked":
            sections = lldb.output(f"image dump sections {name}")
            for start, end, segment in re.findall(r"container +\[(\w+)-(\w+)\).*\.(\w+)", sections):
                starts[name, segment] = int(start, 16)
                if segment == "__TEXT":
                    dump = tmp_path / name
                    lldb.output(f"memory read --force --binary --outfile {dump} {start} {end}")
                    file = Path(lldb.output(f"image list -f {name}").split()[-1])
                    assert file.read_bytes().startswith(dump.read_bytes())
        order = [segment for _, segment in sorted(starts, key=starts.get)]
        assert order[:6] == ["__TEXT"] * 2 + ["__DATA_CONST"] * 2 + ["__DATA"] * 2


def test_without_files_the_debugger_has_only_exported_symbols(app):
    with debug(app, options=["--shared-cache", "--no-cache-files"], load_plugin=False) as lldb:
        lldb.run_to("report")
        assert " /usr/lib/libobjc.A.dylib" in lldb.output("image list -f")
        assert lldb.output("image lookup --symbol objc_getClass")
        assert not lldb.run("image lookup --symbol load_images").output


def test_a_runtime_that_cannot_use_the_cache_is_refused(app):
    output = run_program(app, libobjc=libobjc.build(), options=["--shared-cache"], status=1)
    assert "cannot use the shared cache" in output


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        # Shared is reached through the delayed image, and so comes before Plain.
        ([delayed("Late"), "Plain", "Shared"], "Shared Plain main Deep Late"),
        ([delayed("Late"), "Plain"], "Plain main Deep Shared Late"),
        ([delayed("Late"), "Eager"], "Deep Shared Late Eager main"),
    ],
)
def test_delay_init_links(build_program, links, expected):
    def image(name, *its_links):
        return Image(name, [NAMED_LOAD.replace("NAME", name)], links=its_links)

    main = """int main(void) {
        dlopen("@rpath/Late", RTLD_NOLOAD);
        puts("main");
        return !dlopen("@rpath/Late", RTLD_NOW);
    }"""
    app = build_program(
        *map(image, ["Deep", "Shared", "Plain"]),
        image("Late", "Deep", "Shared"),
        image("Eager", "Late"),
        executable([main], links=links),
    )
    lines = run_program(app).split()
    assert [line for line in lines if line[0] != "+"] == expected.split()
    assert [line[1:] for line in lines if line[0] == "+"] == expected.replace("main", "").split()
