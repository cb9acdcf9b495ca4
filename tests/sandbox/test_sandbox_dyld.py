"""The sandbox's dyld follows the rules of Apple's."""

import re

import pytest
from lldb_views import headers

from programs import Image, executable, reexported, upward
from support.lldb import debug
from support.running import run_program

pytestmark = pytest.mark.sandbox


def announce(name):
    return f'__attribute__((constructor)) static void init_{name}(void) {{ puts("{name}"); }}\n'


def library(name, *links, source=""):
    return Image(f"lib{name}.dylib", [announce(name) + source], links=links)


def app(*links, source="int main(void) {}"):
    return executable([announce("app") + source], links=links)


def announced_names(lldb):
    """The images of dyld_all_image_infos, in order."""
    query = 'jGetLoadedDynamicLibrariesInfos:{"fetch_all_solibs":true}]'
    return re.findall(
        r'"pathname":"[^"]*/(.*?)"', lldb.output(f"process plugin packet send '{query}'")
    )


def test_inserted_libraries(build_program):
    path = build_program(
        library("Deep"),
        library("Linked", "libDeep.dylib"),
        library("Helper"),
        library("First", "libHelper.dylib"),
        library("Second"),
        app("libLinked.dylib"),
    )
    inserted = (str(path.parent / f"lib{name}.dylib") for name in ("First", "Second", "First"))
    env = {"DYLD_INSERT_LIBRARIES": ":".join(inserted)}
    with debug(path, env=env, load_plugin=False) as lldb:
        lldb.run_to("main")
        names = re.findall(r"\bapp\b|lib[A-Z]\w+", " ".join(announced_names(lldb)))
        order = lldb.program_output().split()
    assert order == ["Helper", "First", "Second", "Deep", "Linked", "app"]
    expected = ["app", "libFirst", "libSecond", "libLinked", "libSystem", "libDeep", "libHelper"]
    assert names == expected


def test_upward_links_get_two_more_passes(build_program):
    path = build_program(
        library("D"),
        library("C", upward("libD.dylib")),
        library("B", upward("libC.dylib")),
        library("A", upward("libB.dylib")),
        app("libA.dylib"),
    )
    assert run_program(path).split() == ["A", "app", "B", "C"]


def test_a_symbol_is_found_through_a_reexport(build_program):
    main = 'extern int which; int main(void) { printf("%d", which); }'
    decoy = "int which = 1; int decoy;"
    path = build_program(
        library("Inner", source="int which = 2;"),
        library("Outer", reexported("libInner.dylib")),
        library("Decoy", source=decoy),
        app("libOuter.dylib", "libDecoy.dylib", source=main),
    )
    assert run_program(path).split() == ["Inner", "Outer", "Decoy", "app", "2"]


PLUGIN = """
@interface Plugin : NSObject
@end
@implementation Plugin
+ (void)load { puts("load"); }
- (void)onlyInPlugin {}
@end
__attribute__((destructor)) static void finish(void) { puts("destructor"); }
"""
OPENER = """
void opened(void) {}
void closed(void) {}
static void show(void) { puts(objc_lookUpClass("Plugin") ? "present" : "absent"); }
int main(void) {
    void *first = dlopen("@rpath/Plugin", RTLD_NOW), *second = dlopen("@rpath/Plugin", RTLD_NOW);
    opened();
    dlclose(first);
    show();
    dlclose(second);
    show();
    closed();
    puts(sel_getName(sel_registerName("onlyInPlugin")));
    dlopen("@rpath/Plugin", RTLD_NOW);
    show();
}
"""


def test_dlclose_unloads_a_bundle(build_program):
    path = build_program(Image("Plugin", [PLUGIN], "bundle"), executable([OPENER]))
    with debug(path, load_plugin=False) as lldb:
        lldb.run_to("opened")
        header = headers(lldb)["Plugin"]
        lldb.output(f"memory read {header}")
        lldb.run_to("closed")
        assert "Plugin" not in headers(lldb)
        assert not lldb.run(f"memory read {header}").succeeded
        assert not lldb.resume()
        assert lldb.program_output().split() == [
            *("load", "present", "destructor", "absent", "onlyInPlugin"),
            *("load", "present", "destructor"),
        ]


def test_dlclose_keeps_a_dylib_with_objective_c(build_program):
    path = build_program(Image("Plugin", [PLUGIN]), executable([OPENER]))
    expected = ["load", "present", "present", "onlyInPlugin", "present", "destructor"]
    assert run_program(path).split() == expected


def test_dlopen_waits_for_another_threads_initializers(build_program):
    slow = """__attribute__((constructor)) static void slow(void) {
        for (int i = 0; i < 5; i++) sched_yield();
        dlopen("@rpath/libNested.dylib", RTLD_NOW);
    }"""
    main = """
    static void *open_other(void *_) { return dlopen("@rpath/libOther.dylib", RTLD_NOW); }
    int main(void) {
        pthread_t thread;
        pthread_create(&thread, NULL, open_other, NULL);
        dlopen("@rpath/libSlow.dylib", RTLD_NOW);
        pthread_join(thread, NULL);
    }"""
    images = library("Slow", source=slow), library("Nested"), library("Other"), app(source=main)
    assert run_program(build_program(*images)).split() == ["app", "Slow", "Nested", "Other"]


def test_a_failed_dlopen_leaves_nothing_behind(build_program):
    main = """int main(void) {
        printf("%p ", dlopen("@rpath/libBroken.dylib", RTLD_NOW));
        puts(dlerror());
        printf("%p", dlopen("@rpath/libBroken.dylib", RTLD_NOW | RTLD_NOLOAD));
    }"""
    gone = Image("libGone.dylib", ["int gone;"], absent_at_run=True)
    output = run_program(
        build_program(gone, library("Broken", "libGone.dylib"), executable([main]))
    )
    assert re.fullmatch(r"0x0 .*Library not loaded: @rpath/libGone.dylib\n0x0", output)


@pytest.mark.parametrize("function", ["+[Opener load]", "app_constructor"])
def test_dylds_frame_holds_the_image_being_initialized(scenario, function):
    with debug(scenario("dlopen_in_class_load"), load_plugin=False) as lldb:
        lldb.run_to(function)
        header = headers(lldb)["app"]
        number = re.search(r"frame #(\d+): \S+ dyld`", lldb.output("bt"))[1]
        lldb.output(f"frame select {number}")
        slots = lldb.output("memory read --format x --size 8 --count 12 $sp")
    assert f"{header:#018x}" in slots
