"""A name from the target stays text, and is never run as a command."""

import json
import re

import pytest

from programs import Image, executable
from support import debug, run_objcload
from support.sources import MAIN

pytestmark = pytest.mark.sandbox

TRAP = "script open('sprung','w')"
ESCAPES = b"\x1b]0;title\x07\x1b[31m\r\nforged\xc2\x9b\xe2\x80\xae"
QUOTES = f"\"'\\`{TRAP}`%n%s${{ansi.fg.red}}\n{TRAP}\n".encode()
NOT_UTF8 = b"\xff\xc0\x80\xed\xa0\x80\xe2\x82"
# The compiler takes only identifiers, so the file is patched: each of these becomes its value.
NAMES = {
    f"{kind}_".ljust(len(text) + 1, "x").encode(): kind[0].encode() + text
    for kind, text in [
        ("Class", ESCAPES + QUOTES + NOT_UTF8),
        ("Group", QUOTES + NOT_UTF8 + ESCAPES),
        ("selector", NOT_UTF8 + ESCAPES + QUOTES),
        ("ivar", ESCAPES + NOT_UTF8),
    ]
}
CLASS, GROUP, SELECTOR, IVAR = (name.decode() for name in NAMES)
LIBRARY = "lib\x1b[31m'`1`\n;.dylib"
SOURCE = f"""
@interface {CLASS} : NSObject {{ int {IVAR}; }} @end
@implementation {CLASS}
+ (void)load {{ [self new]; }}
+ (void)initialize {{}}
- (void){SELECTOR} {{}}
@end
@implementation {CLASS} ({GROUP})
+ (void)load {{
    method_exchangeImplementations(class_getInstanceMethod(self, @selector({SELECTOR})),
                                   class_getInstanceMethod(self, @selector(hook)));
}}
- (void){SELECTOR} {{}}
- (void)hook {{}}
@end
@interface Plain : {CLASS} @end
@implementation Plain
+ (void)load {{ NOTE("%p", [self new]); }}
@end
"""
CONTROLS = re.compile("[\0-\t\x0b-\x1f\x7f-\x9f\u202e]|^forged", re.MULTILINE)
FROM_FILES = ["list", "categories", "images", "check", "class Plain", "why Plain"]


@pytest.fixture
def app(build_program, monkeypatch):
    placeholder = "L" * len(LIBRARY)
    app = build_program(
        Image(placeholder, [SOURCE], compile_flags=["-w", "-fvisibility=hidden"]),
        executable([MAIN], links=[placeholder]),
        debug_info=False,
    )
    for path, patched in (app, app), (app.with_name(placeholder), app.with_name(LIBRARY)):
        data = path.read_bytes().replace(placeholder.encode(), LIBRARY.encode())
        for old, new in NAMES.items():
            data = data.replace(old, new)
        patched.write_bytes(data)
    monkeypatch.chdir(app.parent)
    yield app
    assert not app.with_name("sprung").exists()


def assert_harmless(text):
    assert not CONTROLS.search(text), text


def test_in_a_process(app):
    with debug(app) as lldb:
        lldb.output("objcload trace start")
        lldb.run_to("main")
        instance = lldb.program_output().split()[1]
        for command in [
            *FROM_FILES,
            *(f"object {instance}", "method -[Plain hook]", "runtime named", "runtime selectors"),
            "trace report",
        ]:
            assert_harmless(lldb.output(f"objcload {command}"))
            assert_harmless(json_text := lldb.output(f"objcload {command} --json"))
            assert json.loads(json_text)["problems"] == []
        load = lldb.json("objcload list")["loads"][0]
        assert load["image"] == LIBRARY
        assert load["class"].startswith("C" + (ESCAPES + QUOTES).decode() + "\ufffd")
        error = lldb.run("objcload why Plain@app").error
        assert "lib\\x1b[31m" in error
        assert_harmless(error)


@pytest.mark.parametrize("command", ["break load", "break initialize C*", "break attach", "next"])
def test_stopping_at_them(app, command):
    with debug(app) as lldb:
        said = lldb.output(f"objcload {command}")
        if command != "next":
            assert_harmless(said)
            assert lldb.resume()
        assert lldb.json("objcload list")["phase"] == "loading"
        # LLDB's own report of the stop shows symbols as they are.
        ours = (said + lldb.console()).splitlines()
        assert_harmless("\n".join(line for line in ours if line.startswith("objcload")))


@pytest.mark.parametrize("command", FROM_FILES)
def test_in_a_shell(app, command):
    for format_options in [], ["--json"]:
        run = run_objcload(*command.split(), "--file", app, *format_options)
        assert run.returncode < 2
        assert_harmless(run.stdout + run.stderr)


def test_a_saved_list_reads_back(app):
    run_objcload("list", "--file", app, "--json", "--output", "saved.json", check=True)
    run = run_objcload("diff", "saved.json", "--file", app)
    assert run.returncode == 0, run.stdout
