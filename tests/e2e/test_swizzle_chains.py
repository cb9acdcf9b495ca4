"""`method` shows the chain of hooks in the order that a message goes through them."""

from types import SimpleNamespace

import pytest

import programs
from programs import executable
from support import apps, debug, runtimes
from support.answers import column, records

SOURCE = """
#define RAN() printf("ran|%s|%s\\n", message, __func__)
#define HOOK(name) - (void)name { RAN(); [self name]; }
#define METHOD(cls, name) class_getInstanceMethod([cls class], @selector(name))
static const char *message;
static IMP kept;

@interface Door : NSObject @end
@implementation Door
- (void)plain { RAN(); }
- (void)once { RAN(); }
- (void)twice { RAN(); }
- (void)undone { RAN(); }
- (void)inherited { RAN(); }
- (void)foreign { RAN(); }
- (void)function { RAN(); }
- (void)block { RAN(); }
+ (void)shared { RAN(); }
@end

@implementation Door (First)
HOOK(first_once)
HOOK(first_twice)
HOOK(first_undone)
+ (void)first_shared { RAN(); [self first_shared]; }
@end

@implementation Door (Second)
HOOK(second_twice)
@end

@interface Gate : Door @end
@implementation Gate
HOOK(gate_inherited)
@end

@interface Spy : NSObject @end
@implementation Spy
- (void)spy_foreign { RAN(); method_getImplementation(METHOD(Spy, spy_foreign))(); }
@end

static void replacement(void) { RAN(); kept(); }
void swizzled(void) {}

#define SEND(text, receiver, name) message = text; [receiver name]; \\
    printf("imp|%s|%p\\n", text, \\
           class_getMethodImplementation(object_getClass(receiver), @selector(name)))

int main(void) {
    method_exchangeImplementations(METHOD(Door, once), METHOD(Door, first_once));
    method_exchangeImplementations(METHOD(Door, twice), METHOD(Door, first_twice));
    method_exchangeImplementations(METHOD(Door, twice), METHOD(Door, second_twice));
    for (int i = 0; i < 2; i++)
        method_exchangeImplementations(METHOD(Door, undone), METHOD(Door, first_undone));
    method_exchangeImplementations(METHOD(Door, foreign), METHOD(Spy, spy_foreign));
    method_exchangeImplementations(class_getClassMethod([Door class], @selector(shared)),
                                   class_getClassMethod([Door class], @selector(first_shared)));
    IMP original = method_getImplementation(METHOD(Gate, inherited));
    class_addMethod([Gate class], @selector(inherited),
                    method_getImplementation(METHOD(Gate, gate_inherited)), "v@:");
    class_replaceMethod([Gate class], @selector(gate_inherited), original, "v@:");
    kept = method_setImplementation(METHOD(Door, function), replacement);
    if (getenv("WITH_BLOCK"))
        method_setImplementation(METHOD(Door, block),
                                 imp_implementationWithBlock(^(id self) { RAN(); }));

    id door = [Door new], gate = [Gate new];
    SEND("-[Door plain]", door, plain);
    SEND("-[Door once]", door, once);
    SEND("-[Gate once]", gate, once);
    SEND("-[Door twice]", door, twice);
    SEND("-[Door undone]", door, undone);
    SEND("-[Door inherited]", door, inherited);
    SEND("-[Gate inherited]", gate, inherited);
    SEND("-[Door foreign]", door, foreign);
    SEND("+[Gate shared]", [Gate class], shared);
    SEND("-[Door function]", door, function);
    SEND("-[Door block]", door, block);
    swizzled();
    return 0;
}
"""
APP = executable([SOURCE])
BUILDS = {
    "pointer-lists": {},
    "relative-lists": {"relative_method_lists": True},
    "stripped": {"stripped": True},
    "stripped-relative": {"stripped": True, "relative_method_lists": True},
}


def observe(env=None, **options):
    app = apps.build(APP, **options)
    with debug(app, env=env) as lldb:
        lldb.run_to("swizzled")
        output = lldb.program_output()
        imps = dict(records(output, "imp"))
        base = lldb.image_address("app")
        offsets = programs.symbol_offsets(APP, app.parent)
        return SimpleNamespace(
            is_stripped=options.get("stripped"),
            imps=imps,
            ran={each: [name for m, name in records(output, "ran") if m == each] for each in imps},
            address={name.removeprefix("_"): hex(base + at) for name, at in offsets.items()},
            answers={each: lldb.json(f"objcload method {each}") for each in imps},
            text={each: lldb.output(f"objcload method '{each}'") for each in imps},
        )


@pytest.fixture(scope="module", params=BUILDS)
def run(request):
    options = BUILDS[request.param]
    if options.get("relative_method_lists"):
        runtimes.need_818("relative method lists")
        runtimes.need_local_symbols()
    return observe(**options)


def test_the_chain_is_the_way_that_the_message_went(run):
    assert len(run.ran["-[Door twice]"]) == 3
    for message in run.imps.keys() - {"-[Door function]"}:
        answer, ran = run.answers[message], run.ran[message]
        assert answer["imp"] == run.imps[message]
        for problem in answer["problems"]:  # NSObject's own lists may be relative
            assert not runtimes.has_local_symbols()
            assert "swizzled relative methods" in problem["message"]
        assert column(answer["chain"], "imp") == [run.address[name] for name in ran]
        assert column(answer["chain"], "symbol") == ran
        assert set(column(answer["chain"], "image")) == {"app"}
        assert "earlier_links" not in answer["chain"][-1]
        assert ("swizzle chain" in run.text[message]) == (len(ran) > 1)


def test_a_definition_has_the_imp_that_it_was_compiled_with(run):
    for message in "-[Door plain]", "-[Door once]", "-[Door twice]", "-[Door function]":
        (definition,) = run.answers[message]["definitions"]
        assert definition["imp"] == run.imps[message]
        assert definition["original_imp"] == run.address[message]
    added, compiled = run.answers["-[Gate inherited]"]["definitions"]
    assert (added["class"], added["image"], added["original_imp"]) == ("Gate", None, None)
    assert compiled["imp"] == compiled["original_imp"] == run.address["-[Door inherited]"]


def test_a_c_function_ends_the_chain_with_earlier_links_unknown(run):
    (link,) = run.answers["-[Door function]"]["chain"]
    assert (link["imp"], link["kind"]) == (run.address["replacement"], "function")
    assert link["symbol"] == (None if run.is_stripped else "replacement")
    assert link["earlier_links"] == "unknown"
    assert "Earlier links are unknown" in run.text["-[Door function]"]


def test_a_block_is_named_by_its_code():
    runtimes.need_blocks()
    run = observe({"WITH_BLOCK": "1"})
    (link,) = run.answers["-[Door block]"]["chain"]
    assert (link["imp"], link["kind"]) == (run.imps["-[Door block]"], "block")
    assert (link["image"], link["earlier_links"]) == ("app", "unknown")
    assert "main_block_invoke" in link["symbol"]
