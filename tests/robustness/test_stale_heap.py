"""A heap that leaves old +load entries in freed and reused blocks changes no answer."""

import pytest

from programs import generator
from support import oracle
from support.seeds import seeds

pytestmark = pytest.mark.sandbox


@pytest.mark.parametrize("seed", seeds(101, 103))
def test_generated_program(seed, tmp_path):
    program, options = generator.generate(seed, generator.Features())
    built = oracle.BuiltProgram(program, tmp_path, options)
    stops = oracle.expected_stops(built)
    seen = oracle.observe(built, stops, options=["--keep-freed"])
    for stop, listing in zip(stops, seen.listings):
        assert not oracle.differences(built, stop, listing, seen), stop.label
