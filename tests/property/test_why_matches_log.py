"""For every pair of +loads, `why` gives the log's order and the rule that the sources imply."""

import itertools
import json
import re

import pytest

from programs import generator
from support import debug, oracle, run_program, runtimes
from support.oracle import log
from support.seeds import seeds

GUARANTEED = {"superclass-first", "class-before-category", "image-dependency"}


def logged_order(built):
    names = log.called_loads(log.of_run(built.app, built.environment))
    return [built.loads[name] for name in names if name in built.loads]


def ancestors(built, name):
    while name in built.classes:
        name = built.classes[name].superclass
        yield name


def links(built, image, wanted):
    direct = [
        each.image for each in built.program.image(image).dependencies if each.kind != "upward"
    ]
    return wanted in direct or any(links(built, each, wanted) for each in direct)


def place_in_source(built, load):
    (source,) = built.program.image(load.image).sources
    return re.search(rf"@implementation {load.class_name}\n", source.text).start()


def possible_rules(built, first, second):
    """The table of rules, for a program that calls no dlopen."""
    if not first.category:
        if not second.category and first.class_name in ancestors(built, second.class_name):
            return {"superclass-first"}
        if second.category and second.class_name == first.class_name:
            return {"class-before-category"}
    if first.image != second.image:
        if links(built, second.image, first.image):
            return {"image-dependency"}
        # Behind an upward link, a subclass in an earlier image can pull a class ahead of its own.
        has_foreign_subclass = not first.category and any(
            first.class_name in ancestors(built, cls.name) and cls.image != first.image
            for cls in built.classes.values()
        )
        return {"image-order", "pulled-by-subclass"} if has_foreign_subclass else {"image-order"}
    if not first.category and second.category:
        return {"classes-before-categories"}
    if not first.category and place_in_source(built, first) > place_in_source(built, second):
        return {"pulled-by-subclass"}
    return {"section-order"}


def ask(lldb, first, second, turn):
    """The way that the operands are written and ordered must not matter."""
    operands = [f"'{first.name}'", second.name[2:].removesuffix(" load]")]
    return lldb.json("objcload why " + " ".join(operands[:: -1 if turn % 2 else 1]))


def check_pair(answer, first, second, rules):
    assert (answer["first"], answer["second"]) == (first.name, second.name)
    assert answer["rule"] in rules, answer
    assert answer["guaranteed"] == (answer["rule"] in GUARANTEED), answer
    assert answer["cause"] and answer["to_reverse"]
    assert "(null)" not in json.dumps(answer)


@pytest.mark.parametrize("seed", seeds(1, 4))
def test_every_pair_before_during_and_after_the_launch(seed, tmp_path, add_to_totals):
    program, options = generator.generate(seed, runtimes.features(dlopen=False))
    built = oracle.BuiltProgram(program, tmp_path, options)
    pairs = list(itertools.combinations(logged_order(built), 2))
    with debug(built.app, env=built.environment) as lldb:
        # At the first instruction, dyld has not yet said that a library is inserted.
        for stop in [None] * (not built.environment) + ["load_began", "main"] * bool(pairs):
            if stop:
                lldb.run_to(stop)
            for turn, pair in enumerate(pairs):
                check_pair(ask(lldb, *pair, turn), *pair, possible_rules(built, *pair))
    add_to_totals(programs=1, pairs=len(pairs))


@pytest.mark.parametrize("seed", seeds(5, 8))
def test_with_dlopen_the_order_is_right_or_marked_approximate(seed, tmp_path, add_to_totals):
    program, options = generator.generate(seed, runtimes.features())
    built = oracle.BuiltProgram(program, tmp_path, options)
    pairs = list(itertools.combinations(logged_order(built), 2))
    stops = log.of_kind("checkpoint", log.events(run_program(built.app, built.environment)))
    with debug(built.app, env=built.environment) as lldb:
        lldb.output(f"breakpoint set --name checkpoint --ignore-count {len(stops) - 1}")
        assert lldb.resume()
        for turn, (first, second) in enumerate(pairs):
            answer = ask(lldb, first, second, turn)
            if not answer.get("approximate_position"):
                rules = possible_rules(built, first, second)
                if not rules & {"superclass-first", "class-before-category"}:
                    rules.add("nested-dlopen")
                check_pair(answer, first, second, rules)
    add_to_totals(programs=1, pairs=len(pairs))


def test_a_load_that_a_nested_dlopen_put_off(scenario):
    with debug(scenario("dlopen_in_class_load")) as lldb:
        lldb.run_to("plugin_constructor")
        answer = lldb.json("objcload why Cartridge Follower")
        assert (answer["rule"], answer["guaranteed"]) == ("nested-dlopen", False)
        lldb.run_to("main")
        ran = lldb.program_output().splitlines()
        assert ran.index(answer["first"]) < ran.index(answer["second"])
