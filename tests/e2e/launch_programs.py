"""Programs in the shapes that Xcode launches."""

from programs import Image, Program, Source, executable
from programs.checkpoint import LIBRARY
from support.sources import DYNAMIC_LOOKUP

HEADERS = {
    "launch.h": """
#include "checkpoint.h"
#include "mini_objc.h"
#define LOAD + (void)load { LOAD_BEGAN(); checkpoint(__func__); }
@interface Responder : NSObject
@end
@interface Editor : Responder
@end
"""
}
KIT = """
@implementation Responder
LOAD
@end
"""
APP = """
@implementation Editor
LOAD
@end
@interface Page : NSObject
@end
@implementation Page
@end
@implementation Responder (Notes)
LOAD
@end
int ENTRY(void) { checkpoint("main"); return 0; }
"""
STUB_EXECUTOR = "int debug_entry(void);\nint main(void) { return debug_entry(); }\n"
TESTS = """
@interface EditorTests : Editor
@end
@implementation EditorTests
LOAD
@end
@implementation Editor (Testing)
LOAD
@end
"""
INJECTOR = """
static void inject(void)
{
    const char *path = getenv("XCTestBundlePath");
    if (may_open(path) && !dlopen(path, RTLD_NOW))
        abort();
    checkpoint("injected");
}
"""
INJECTOR_CALLS = {
    "constructor": "__attribute__((constructor)) static void start(void) { inject(); }",
    "load": """
@interface Injector : NSObject
@end
@implementation Injector
+ (void)load { LOAD_BEGAN(); inject(); }
@end
""",
}
BUNDLE = "PlugIns/NotesTests.xctest/NotesTests"
LINKS = ["Kit", LIBRARY.name]


def source(text):
    return [Source("source.m", f'#include "launch.h"\n{text}\n')]


def program(*images):
    kit = Image(
        "Kit",
        source(KIT),
        links=[LIBRARY.name],
        install_name="/System/Library/Frameworks/Kit.framework/Kit",
    )
    support = Image(LIBRARY.name, LIBRARY.sources, install_name=f"/usr/lib/{LIBRARY.name}")
    return Program([support, kit, *images], HEADERS)


def app(links=LINKS, **fields):
    return executable(source(APP.replace("ENTRY", "main")), "Notes", links=links, **fields)


def library(name, **fields):
    text = f"@interface {name} : NSObject\n@end\n@implementation {name}\nLOAD\n@end"
    return Image(f"lib{name}.dylib", source(text), **fields)


def checker_program():
    """Xcode inserts libraries into an app that links the system's first, and then its own."""
    return program(
        library("Helper", links=[LIBRARY.name]),
        app(links=[*LINKS, "libHelper.dylib"]),
        library("Checker", links=[LIBRARY.name], inserted=True),
    )


def debug_dylib_program():
    """The executable is a stub, and all of the app's code is in NAME.debug.dylib."""
    return program(
        library("Helper", links=LINKS),
        Image(
            "Notes.debug.dylib",
            source(APP.replace("ENTRY", "debug_entry")),
            links=[*LINKS, "libHelper.dylib"],
        ),
        executable([STUB_EXECUTOR], "Notes", links=["Notes.debug.dylib"]),
    )


def xctest_program(opener):
    """An inserted library opens the test bundle, which subclasses one of the app's classes."""
    injector = source(INJECTOR + INJECTOR_CALLS[opener])
    return program(
        app(),
        Image("libXCTestBundleInject.dylib", injector, links=LINKS, inserted=True),
        Image(BUNDLE, source(TESTS), "bundle", links=LINKS, link_flags=DYNAMIC_LOOKUP),
    )
