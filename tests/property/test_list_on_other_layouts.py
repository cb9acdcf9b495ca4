"""`list` stays exact on a runtime that signs pointers, has moved fields, or has no symbols."""

import pytest

from programs import generator
from support import oracle, runtimes
from support.seeds import seeds

pytestmark = pytest.mark.sandbox


@pytest.fixture(scope="module", params=seeds(7, 8))
def built(request, tmp_path_factory):
    program, options = generator.generate(request.param)
    return oracle.BuiltProgram(program, tmp_path_factory.mktemp("program"), options)


@pytest.mark.parametrize("variant", ["signed", "moved", "moved-ro", "stripped"])
def test_every_stop_matches_the_log(built, variant, add_to_totals):
    library = runtimes.stand_in(variant)
    stops = oracle.expected_stops(built, library)
    observation = oracle.observe(built, stops, library)
    for stop, listing in zip(stops, observation.listings):
        assert oracle.differences(built, stop, listing, observation) == [], stop.label
    add_to_totals(programs=1, stops=len(stops))
