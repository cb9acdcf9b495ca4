"""The oracle reads the log correctly, and notices a wrong answer."""

import pytest

import programs
from programs.checkpoint import with_checkpoints
from support import oracle
from support.oracle.observed import Observation

pytestmark = pytest.mark.sandbox  # the truthful listing below has no system classes of a Mac

BASE = 0x10000000


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    program = with_checkpoints(programs.load_scenario("dlopen_in_class_load"))
    return oracle.BuiltProgram(program, tmp_path_factory.mktemp("oracle"))


@pytest.fixture(scope="module")
def stops(built):
    return {stop.label: stop for stop in oracle.expected_stops(built)}


def test_an_image_is_absent_until_it_is_opened(stops):
    assert stops["+[Opener load]"].loads == [
        ("+[Opener load]", "running"),
        ("+[Follower load]", "queued"),
        ("+[Opener(Extra) load]", "queued"),
    ]


def test_a_constructor_can_be_inside_a_load_or_after_it(stops):
    assert stops["plugin_constructor"].loads == [
        ("+[Opener load]", "running"),
        ("+[Follower load]", "queued"),
        ("+[Cartridge load]", "queued"),
        ("+[Opener(Extra) load]", "queued"),
        ("+[Cartridge(Label) load]", "queued"),
    ]
    phases = [stops[label].phase for label in ("plugin_constructor", "app_constructor", "main")]
    assert phases == ["loading", "initializers", "launched"]


def truthful_listing(built, stop):
    loads = [
        {
            "name": name,
            "state": state,
            "class": built.loads[name].class_name,
            "category": built.loads[name].category,
            "image": built.loads[name].image,
            "imp": hex(BASE + built.loads[name].offset),
        }
        for name, state in stop.loads
    ]
    classes = []
    for name, state in sorted(stop.class_states.items()):
        offsets, fields = stop.logged_addresses[name], {"image": "libobjc.A.dylib"}
        if cls := built.classes.get(name):
            offsets = cls.offset, cls.ro_offset
            fields = {"image": cls.image, "superclass": cls.superclass, "lazy": cls.lazy}
        address, ro = (hex(BASE + offset) for offset in offsets)
        classes.append(dict(name=name, state=state, address=address, ro=ro, rw="0x10", **fields))
    return {"problems": [], "phase": stop.phase, "loads": loads, "classes": classes}


MISTAKES = {
    "none": lambda listing: None,
    "phase": lambda listing: listing.update(phase="initializers"),
    "problem": lambda listing: listing["problems"].append({"message": "unreadable"}),
    "load missing": lambda listing: listing["loads"].pop(),
    "load order": lambda listing: listing["loads"].insert(1, listing["loads"].pop()),
    "load state": lambda listing: listing["loads"][1].update(state="upcoming"),
    "imp": lambda listing: listing["loads"][0].update(imp="0x4"),
    "approximate": lambda listing: listing["loads"][2].update(approximate_position=True),
    "class missing": lambda listing: listing["classes"].pop(0),
    "class twice": lambda listing: listing["classes"].append(listing["classes"][0]),
    "class state": lambda listing: listing["classes"][0].update(state="initialized"),
    "ro": lambda listing: listing["classes"][0].update(ro="0x8"),
    "rw": lambda listing: listing["classes"][0].update(rw=None),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_only_the_truth_passes(built, stops, mistake):
    stop = stops["plugin_constructor"]
    listing = truthful_listing(built, stop)
    MISTAKES[mistake](listing)
    observation = Observation([listing], dict.fromkeys(stop.images, BASE), {}, BASE)
    assert bool(oracle.differences(built, stop, listing, observation)) == (mistake != "none")
