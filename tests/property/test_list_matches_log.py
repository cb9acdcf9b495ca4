"""At every stop, `objcload list` says what the runtime's own log says was true.

OBJCLOAD_SEEDS=FIRST:LAST chooses the generated programs, both ends included.
OBJCLOAD_WITHOUT=dlopen,threads turns off fields of generator.Features, to narrow a failure down.
"""

import os

import pytest

import programs
from programs import generator
from programs.checkpoint import with_checkpoints
from support import oracle
from support.seeds import seeds

STOPS_SHOWN = 2
# The log names a class but not its image.
AMBIGUOUS_SCENARIOS = {"duplicate_class"}


def chosen_features():
    names = os.environ.get("OBJCLOAD_WITHOUT", "").replace(",", " ").split()
    return generator.Features(**dict.fromkeys(names, False))


def check_every_stop(title, built, add_to_totals):
    stops = oracle.expected_stops(built)
    observation = oracle.observe(built, stops)
    failures = []
    for number, (stop, listing) in enumerate(zip(stops, observation.listings), 1):
        if found := oracle.differences(built, stop, listing, observation):
            failures.append("\n    ".join([f"stop {number}, {stop.label}:", *found]))
    add_to_totals(
        programs=1,
        stops=len(stops),
        load_rows=sum(len(listing["loads"]) for listing in observation.listings),
        class_rows=sum(len(listing["classes"]) for listing in observation.listings),
        wrong_stops=len(failures),
    )
    if failures:
        heading = f"{title}: wrong at {len(failures)} of {len(stops)} stops of {built.app}"
        pytest.fail("\n".join([heading, *failures[:STOPS_SHOWN]]), pytrace=False)


@pytest.mark.parametrize("seed", seeds(1, 6))
def test_generated_program(seed, tmp_path, add_to_totals):
    program, options = generator.generate(seed, chosen_features())
    check_every_stop(f"seed {seed}", oracle.BuiltProgram(program, tmp_path, options), add_to_totals)


@pytest.mark.parametrize("name", sorted(set(programs.scenario_names()) - AMBIGUOUS_SCENARIOS))
def test_scenario(name, tmp_path, add_to_totals):
    program = with_checkpoints(programs.load_scenario(name))
    check_every_stop(name, oracle.BuiltProgram(program, tmp_path), add_to_totals)
