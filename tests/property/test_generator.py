"""The generator keeps its promises, without which the other properties would prove little."""

from dataclasses import fields

import pytest

import programs
from programs.generator import Features, generate

SEEDS = range(1, 201)


def describe(seed, features=None):
    program, options = generate(seed, features)
    return f"{program} {options}"


MARKS = {
    "missing_library": "absent_at_run=True",
    "reexports": "kind='reexported'",
    "upward_links": "kind='upward'",
    "inserted_library": "inserted=True",
    "bundles": "kind='bundle'",
    "constructor_only_images": ".c', text=",
    "categories": "(Extra",
    "non_lazy_attribute": "objc_nonlazy_class",
    "initialize": "initialize",
    "constructors": "((constructor))",
    "messages": "look_up_class",
    "run_time_classes": "make_class",
    "threads": "checkpoint_on_thread",
    "dlopen": "dlopen",
    "dlopen_linked": "@executable_path/libLinked",
    "optimized": "optimization=2",
    "stripped": "stripped=True",
    "opcode_fixups": "chained_fixups=False",
    "relative_method_lists": "relative_method_lists=True",
}


def test_a_seed_always_gives_the_same_program():
    assert generate(7) == generate(7) != generate(8)


@pytest.mark.parametrize(("feature", "mark"), MARKS.items())
def test_a_feature_appears_unless_turned_off(feature, mark):
    assert sum(mark in describe(seed) for seed in SEEDS) >= 10
    assert not any(mark in describe(seed, Features(**{feature: False})) for seed in SEEDS)


def test_a_program_with_no_features_still_builds(tmp_path):
    program, options = generate(1, Features(**{field.name: False for field in fields(Features)}))
    assert programs.build(program, tmp_path, options).exists()
