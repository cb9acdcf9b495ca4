"""What Apple's tools and dyld do and ours do not, made by altering a binary or a process."""

import pytest

from programs import Image, executable
from robustness.memory import Memory
from sandbox import macho
from support import debug, runtimes
from support.answers import by_name, column

pytestmark = pytest.mark.sandbox

SYMBOL_TABLE_SIZES = {0x2: 24, 0xB: 80}  # of LC_SYMTAB and LC_DYSYMTAB
HOOKS = "void exported(void) {}\n static void hidden_xx(void) {}\n void *hidden = hidden_xx;"
HOOKED = """
@interface Door : NSObject @end
@implementation Door - (void)open {} - (void)shut {} @end
void exported(void), inspect(void);
extern void *hidden;
void inspect(void) {}
int main(void) {
    method_setImplementation(class_getInstanceMethod([Door class], @selector(open)), exported);
    method_setImplementation(class_getInstanceMethod([Door class], @selector(shut)), hidden);
    inspect();
    return 0;
}
"""


def hooked_program(build_program):
    hooks = Image("libHooks.dylib", [HOOKS])
    app = build_program(hooks, executable([HOOKED], links=[hooks.name]), debug_info=False)
    return app, app.with_name(hooks.name)


def hook_names(app):
    with debug(app) as lldb:
        lldb.run_to("inspect")
        chains = [
            lldb.json(f"objcload method -[Door {name}]")["chain"] for name in ("open", "shut")
        ]
    return [chain[0]["symbol"] for chain in chains]


def test_a_name_that_only_the_export_trie_has(build_program):
    app, library = hooked_program(build_program)
    data = bytearray(library.read_bytes())
    for command, at in list(macho.load_commands(data)):
        if command in SYMBOL_TABLE_SIZES:
            data[at + 8 : at + SYMBOL_TABLE_SIZES[command]] = bytes(SYMBOL_TABLE_SIZES[command] - 8)
    library.write_bytes(data)
    assert hook_names(app) == ["exported", None]


def test_a_redacted_name_is_no_name(build_program):
    app, library = hooked_program(build_program)
    assert hook_names(app) == ["exported", "hidden_xx"]
    library.write_bytes(library.read_bytes().replace(b"_hidden_xx", b"<redacted>"))
    assert hook_names(app) == ["exported", None]


def test_classes_in_arm64es_segment(build_program, tmp_path):
    library = runtimes.patched_stand_in(tmp_path, (b"__DATA\0\0", b"__AUTH\0\0"))
    with debug(hooked_program(build_program)[0], libobjc=library) as lldb:
        lldb.run_to("inspect")
        tried = by_name(lldb.json("objcload runtime")["layout"]["assumptions"])
    assert tried["class_rw_t ro"]["state"] == "holds"  # which takes NSObject's symbol


def test_an_image_with_no_uuid(build_program):
    with debug(build_program(executable([HOOKED, HOOKS], link_flags=["-Wl,-no_uuid"]))) as lldb:
        lldb.run_to("inspect")
        listing = lldb.json("objcload list")
    assert (column(listing["classes"]), listing["problems"]) == (["Door"], [])


def test_dyld2_tells_the_runtime_of_images_in_another_order(build_program, tmp_path):
    def categories():
        return column(lldb.json("objcload class NSObject")["class"]["categories"], "category")

    names = ["libOne.dylib", "libTwo.dylib"]
    source = "@implementation NSObject (%s) - (void)clash {} @end"
    libraries = [Image(name, [source % name[3:6]]) for name in names]
    app = build_program(*libraries, executable([HOOKED, HOOKS], links=names))
    objc4_818 = runtimes.patched_stand_in(tmp_path, (b"ide_tables_map", b"IDE_TABLES_MAP"))
    with debug(app, libobjc=objc4_818) as lldb:
        lldb.run_to("inspect")
        before, memory = categories(), Memory(lldb)
        # Reverse the list. A header_info's link is its 11th word, and has flags in its low bits.
        header, previous = memory.pointer(memory.symbol("FirstHeader")), 0
        while header:
            link = memory.word(header + 80)
            memory.write(header + 80, previous | link & 3)
            header, previous = link & ~3, header
        memory.write(memory.symbol("FirstHeader"), previous)
        assert sorted(before) == ["One", "Two"]
        assert categories() == before[::-1]


def test_a_simulators_dyld_names_a_decoy_as_its_notifier(build_program):
    plain = Image("libPlain.dylib", ["__attribute__((constructor)) void set_up(void) {}"])
    source = 'int main(void) { dlopen("@rpath/libPlain.dylib", RTLD_NOW); return 0; }'
    with debug(build_program(plain, executable([source]))) as lldb:
        lldb.run_to("main")
        memory = Memory(lldb)
        with memory.restored():
            memory.write(memory.section("dyld", "__all_image_info") + 16, memory.symbol("main"))
            lldb.output("objcload trace start")
        assert not lldb.resume()
        assert "set_up" in column(lldb.json("objcload trace report")["events"])
