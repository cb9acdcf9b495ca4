"""`objcload list` is never wrong, and seldom unsure, at any instruction of a launch.

OBJCLOAD_SWEEP=all sweeps every program at every instruction, which takes some minutes each.
"""

import os

import pytest

from programs import Image, executable
from support import sweep
from support.sources import MAIN

pytestmark = pytest.mark.sandbox

EVERYTHING = os.environ.get("OBJCLOAD_SWEEP") == "all"
SCENARIOS = ["dlopen_in_class_load", "diamond", "category_on_lazy_class", "message_before_load"]
STRIDE = 1 if EVERYTHING else 7


def classes(prefix, count):
    return "".join(
        f"@interface {prefix}{i} : NSObject\n@end\n"
        f"@implementation {prefix}{i}\n+ (void)load {{ TRACE(); }}\n@end\n"
        for i in range(count)
    )


def categories(prefix, count, body="TRACE();"):
    return "".join(
        f"@implementation NSObject ({prefix}{i})\n+ (void)load {{ {body} }}\n@end\n"
        for i in range(count)
    )


def check_launch(app, tmp_path, add_to_totals, options=()):
    verdict = sweep.judge(sweep.record_steps(app, tmp_path, options, STRIDE))
    add_to_totals(steps=verdict.steps, wrong=len(verdict.wrong), unknown=verdict.unknown)
    assert not verdict.wrong, "\n".join([f"{len(verdict.wrong)} wrong:", *verdict.wrong[:40]])
    assert verdict.unknown < verdict.steps / 10


@pytest.mark.parametrize("name", SCENARIOS if EVERYTHING else SCENARIOS[:1])
def test_scenario(name, scenario, tmp_path, add_to_totals):
    check_launch(scenario(name), tmp_path, add_to_totals)


@pytest.mark.skipif(not EVERYTHING, reason="only with OBJCLOAD_SWEEP=all")
def test_queues_that_grow_on_a_heap_that_keeps_old_entries(build_program, tmp_path, add_to_totals):
    opens = 'printf("opening\\n"); dlopen("@executable_path/libLate.dylib", RTLD_NOW);'
    app = build_program(
        Image("libLate.dylib", [classes("Late", 2), categories("Late", 2)]),
        Image("libMany.dylib", [classes("Many", 18)]),
        Image("libOnly.dylib", [categories("Only", 2)]),
        executable(
            [
                classes("App", 2),
                categories("Opens", 1, opens),
                categories("App", 2),
                MAIN,
            ],
            links=["libMany.dylib", "libOnly.dylib"],
        ),
        optimization=2,
    )
    check_launch(app, tmp_path, add_to_totals, options=["--keep-freed"])
