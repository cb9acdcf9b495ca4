"""The programs that the benchmarks and the packet budgets run. Each stops in `measure_here`."""

from pathlib import Path

import programs
import toolchain
from programs import Options, Program, bulk, executable

STOP = "measure_here"
ISLANDS = 500
CLASS_TABLE = "objcload list --all --classes"
# Commands whose cost should not grow with the process.
NARROW = ["list --loads", "class Late", "method -[Late number]", "why Late", "list"]
OPTIONS = Options(debug_info=False)
MAIN = """
__attribute__((noinline)) void measure_here(void) { __asm__ volatile("nop\\n nop\\n nop\\n nop"); }

void realize_in_order(void) { free(objc_copyClassList(NULL)); }

// `gap` is the most that is allocated after each `run` of classes.
void realize_at_random(unsigned count, unsigned run, size_t gap) {
    unsigned *order = calloc(count, sizeof *order), seed = 1;
    for (unsigned i = 0; i < count; i++) {
        unsigned j = ((seed = seed * 1664525 + 1013904223) >> 8) % (i + 1);
        order[i] = order[j];
        order[j] = i;
    }
    for (unsigned i = 0; i < count; i++) {
        char name[32] = "AppClass", *end = name + 8;
        for (unsigned rest = order[i] / 10; rest; rest /= 10)
            end++;
        for (unsigned rest = order[i]; end >= name + 8; rest /= 10)
            *end-- = '0' + rest % 10;
        objc_getClass(name);
        if (i % run == 0)
            calloc(1, gap / 2 + ((seed = seed * 1664525 + 1013904223) >> 8) % (gap / 2));
    }
}

@interface Early : NSObject
@end
@implementation Early
+ (void)load { REALIZE; measure_here(); }
@end

@interface Late : NSObject
@end
@implementation Late
+ (void)load { __asm__ volatile("nop"); }
- (int)number { return 0; }
@end

int main(void) { return 0; }
"""


def _build(name, sources, realize="realize_in_order()", system=None, options=OPTIONS):
    main = MAIN.replace("REALIZE", realize)

    def build(directory):
        links = (
            bulk.system_images(directory, *system, class_prefix=bulk.varied_prefix)
            if system
            else []
        )
        programs.build(
            Program([executable([main, *sources], link_flags=links)]), directory, options
        )

    key = [Path(bulk.__file__), main, *sources, repr((system, options))]
    return toolchain.cached_build(name, key, build) / "app"


def dense(count=20_000, **options):
    return _build(
        "dense", [bulk.classes("App", count)], options=Options(debug_info=False, **options)
    )


def scattered(count=20_000):
    """Realized in random order, between other allocations."""
    return _build("scattered", [bulk.classes("App", count)], f"realize_at_random({count}, 1, 512)")


def thin_heap(count=20_000):
    """The rw's lie in islands over 4 GB."""
    realize = f"realize_at_random({count}, {count // ISLANDS}, 8 << 20)"
    return _build("thin", [bulk.classes("App", count)], realize)


def many_images(images=600, classes=200_000):
    """Every image has a +load, and its other classes are unrealized."""
    return _build(
        "images", [bulk.classes("App", 100)], "(void)0", system=(images, classes // images, 1)
    )


def deep(count=4_000):
    source = "".join(
        f"@interface AppClass{n} : {f'AppClass{n - 1}' if n else 'NSObject'}\n@end\n"
        f"@implementation AppClass{n}\n- (int)number {{ return {n}; }}\n@end\n"
        for n in range(count)
    )
    return _build("deep", [source])


def many_categories(count=5_000):
    source = "".join(
        f"@implementation NSObject (Extra{n})\n+ (void)load {{}}\n- (void)extra{n} {{}}\n@end\n"
        for n in range(count)
    )
    return _build("categories", [bulk.classes("App", 100), source])


def busy_loads(loads, each, action="objc_getClass(name)", stride=1):
    """Each +load does `action` to `each` classes, which lie `stride` apart in link order."""
    count = loads * each
    touch = f"""
static void touch(unsigned first) {{
    for (unsigned i = first; i < first + {each}; i++) {{
        char name[32];
        snprintf(name, sizeof name, "AppClass%u", i * {stride} % {count});
        {action};
    }}
}}
"""
    eager = "".join(
        f"@interface Eager{n} : NSObject\n@end\n"
        f"@implementation Eager{n}\n+ (void)load {{ touch({n * each}); }}\n@end\n"
        for n in range(loads)
    )
    return _build("busy", [bulk.classes("App", count), touch + eager], "(void)0")
