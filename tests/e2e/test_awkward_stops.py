"""The answers are true before the runtime starts, inside it, and under its locks."""

import re

import pytest

from programs import executable
from support import apps, debug, run_program, runtimes
from support.answers import column, states, traced_loads, unwrapped

pytestmark = pytest.mark.sandbox

FAMILY = """
@interface Elder : NSObject @end
@interface Parent : Elder @end
@interface Child : Parent @end
@implementation Elder @end
@implementation Parent @end
@implementation Child @end
int main(void) { return !objc_getClass("Elder") || !objc_getClass("Child"); }
"""
STUCK = """
@interface Cache : NSObject @end
@interface Boot : NSObject @end
@interface Later : NSObject @end
static volatile int entered;
void stuck(void) { TRACE(); }

@implementation Cache
+ (void)initialize {
    entered = 1;
    for (int i = 0; i < 20; i++) usleep(1000);
    stuck();
}
@end

static void *warm(void *unused) { return [Cache class]; }

@implementation Boot
+ (void)load {
    pthread_t thread;
    pthread_create(&thread, NULL, warm, NULL);
    while (!entered) usleep(100);
    [Cache class];
    TRACE();
}
@end

@implementation Later
+ (void)load { TRACE(); }
@end
int main(void) { return 0; }
"""


@pytest.fixture(scope="module")
def shop_loads():
    return [name for name in traced_loads(run_program(apps.shop())) if "Vendor" not in name]


def assert_nothing_has_happened(lldb, phase, shop_loads):
    answer = lldb.json("objcload list")
    assert answer["phase"] == phase
    assert list(states(answer["loads"]).items()) == [(name, "upcoming") for name in shop_loads]
    assert set(column(answer["classes"], "state")) == {"unrealized"}
    assert len(answer["classes"]) == 5
    assert column(lldb.json("objcload categories")["categories"], "state") == ["unread"]
    assert set(column(lldb.json("objcload images")["images"], "state")) == {"pending"}
    assert lldb.json("objcload class Lamp")["class"]["rw"] is None
    assert lldb.json("objcload why Lamp DeskLamp")["rule"] == "superclass-first"
    return answer


@pytest.mark.parametrize("options", [[], ["--images-at-entry"]], ids=["default", "images-at-entry"])
def test_at_the_first_instruction_everything_is_to_come(options, shop_loads):
    with debug(apps.shop(), options=options) as lldb:
        assert_nothing_has_happened(lldb, "before-objc", shop_loads)


def test_on_entering_map_images_everything_is_to_come(shop_loads):
    runtimes.need_local_symbols()
    with debug(apps.shop()) as lldb:
        lldb.run_to("map_images")
        assert assert_nothing_has_happened(lldb, "mapping", shop_loads)["problems"] == []


def test_inside_realization_the_states_are_those_of_the_log_and_the_lock_is_held():
    runtimes.need_local_symbols()
    with debug(apps.build(executable([FAMILY])), env={"OBJC_PRINT_CLASS_SETUP": "YES"}) as lldb:
        lldb.run_to("main")
        assert lldb.json("objcload runtime")["locks"]["runtimeLock"]["state"] == "free"
        lldb.output("breakpoint set --func-regex ^realizeClassWithoutSwift --skip-prologue false")
        most_at_once = 0
        while lldb.resume():
            expected = dict.fromkeys(["Elder", "Parent", "Child"], "unrealized")
            # Methodizing is the last step, and makes no further call.
            for step, name in re.findall(
                r"(realiz|methodiz)ing class '(\w+)'(?! \(meta)", lldb.program_output()
            ):
                if name in expected:
                    expected[name] = "realizing" if step == "realiz" else "realized"
            answer = lldb.json("objcload list")
            assert (answer["phase"], answer["problems"]) == ("launched", [])
            assert states(answer["classes"]) == expected, lldb.output("bt")
            lock = lldb.json("objcload runtime")["locks"]["runtimeLock"]
            assert (lock["state"], lock["thread"]) == ("held", 1)
            most_at_once = max(most_at_once, list(expected.values()).count("realizing"))
        assert most_at_once == 2


class TestLoadWaitingForInitializeOnAnotherThread:
    @pytest.fixture(scope="class")
    def lldb(self):
        with debug(apps.build(executable([STUCK]))) as lldb:
            lldb.run_to("stuck")
            assert "+[Boot load]" not in lldb.program_output()
            yield lldb

    @pytest.mark.parametrize("selected", [2, 1])
    def test_the_schedule_is_the_same_whichever_thread_is_selected(self, lldb, selected):
        lldb.output(f"thread select {selected}")
        answer = lldb.json("objcload list")
        assert answer["phase"] == "loading"
        assert states(answer["loads"]) == {"+[Boot load]": "running", "+[Later load]": "queued"}
        assert states(answer["classes"])["Cache"] == "initializing"
        assert re.search(rf"^\* thread #{selected}", lldb.output("thread list"), re.M)

    def test_list_names_both_threads(self, lldb):
        runtimes.need_local_symbols()
        threads = {row["thread"]: row for row in lldb.json("objcload list")["threads"]}
        assert (threads[1]["load"], threads[1]["initializing"]) == ("+[Boot load]", [])
        assert threads[1]["waiting_for_initialize"] == "Cache"
        assert (threads[2]["load"], threads[2]["initializing"]) == (None, ["Cache"])
        text = unwrapped(lldb.output("objcload list"))
        assert "thread 1 is running +[Boot load], waiting for +[Cache initialize]" in text
        assert "thread 2 is inside +[Cache initialize]" in text

    def test_runtime_names_the_thread_that_holds_the_load_lock(self, lldb):
        runtimes.need_local_symbols()
        locks = lldb.json("objcload runtime")["locks"]
        assert (locks["loadMethodLock"]["state"], locks["loadMethodLock"]["thread"]) == ("held", 1)
        assert locks["runtimeLock"]["state"] == "free"
