"""What only a process has, in bulk: swizzles, added methods, waiting categories and frames.

Nothing is freed during a command, so work that grows with the square shows in LLDB's memory.
"""

import pytest

from programs import executable
from robustness.memory import Memory
from support import debug
from support.answers import column

pytestmark = pytest.mark.sandbox

GROWTH_LIMIT = 100 << 10  # KiB


def answers_within_limit(app, *commands):
    with debug(app, timeout=300) as lldb:
        lldb.run_to("exit")
        peak = "__import__('resource').getrusage(0).ru_maxrss"
        before = Memory(lldb).evaluate(peak)
        answers = [lldb.json(f"objcload {command}") for command in commands]
        assert Memory(lldb).evaluate(peak) - before < GROWTH_LIMIT
    assert not any(answer["problems"] for answer in answers)
    return answers


def test_thousands_of_categories_waiting_for_one_class(build_program):
    source = "@interface Lazy : NSObject @end @implementation Lazy @end int main(void) { exit(0); }"
    source += "".join(f"@implementation Lazy (C{n}) - (void)m{n} {{}} @end\n" for n in range(5000))
    app = build_program(executable([source]), debug_info=False)
    listing, shown, _ = answers_within_limit(app, "categories", "class Lazy", "check")
    assert [category["state"] for category in listing["categories"]] == ["waiting"] * 5000
    assert len(shown["class"]["methods"]) == 5000


HOOKS = """
static void hook(void) {}
int main(void) {
    for (int i = 0; i < 1500; i++) {
        char name[16];
        snprintf(name, sizeof name, "C%d", i);
        Class cls = objc_getClass(name);
        method_setImplementation(class_getInstanceMethod(cls, @selector(ring)), hook);
        class_addMethod(objc_getClass("C0"), sel_registerName(name), hook, "v@:");
    }
    exit(0);
}
"""


def test_thousands_of_hooks_with_no_symbols(build_program):
    source = HOOKS + "".join(
        f"@interface C{n} : NSObject @end @implementation C{n} - (void)ring {{}} @end\n"
        for n in range(1500)
    )
    app = build_program(executable([source]), stripped=True)
    assert answers_within_limit(app, "check")[0]["findings"] == []


DEEP = """
void bottom(void) {}
static void descend(int depth) { depth ? descend(depth - 1) : bottom(); }
@interface Diver : NSObject @end @implementation Diver + (void)load { descend(%d); } @end
@interface Later : NSObject @end @implementation Later + (void)load {} @end
int main(void) { return 0; }
"""


@pytest.mark.parametrize(
    ("depth", "loads"), [(8100, ["running", "queued"]), (8200, ["unknown"] * 2)]
)
def test_a_stack_on_either_side_of_the_limit(build_program, depth, loads):
    with debug(build_program(executable([DEEP % depth])), timeout=300) as lldb:
        lldb.run_to("bottom")
        listing = lldb.json("objcload list")
    assert column(listing["loads"], "state") == loads
    assert ("more than 8192 frames" in str(listing["problems"])) == (depth > 8192)
