"""What is predicted from the files is what the runtime's own log then says."""

import pytest
from predictions import load_names, predict

from programs import generator
from support import oracle
from support.oracle import log
from support.seeds import seeds

# Files say nothing of either.
FORESEEABLE = generator.Features(dlopen=False, inserted_library=False)


@pytest.mark.parametrize("seed", seeds(1, 6))
def test_generated_program(seed, tmp_path, add_to_totals):
    program, options = generator.generate(seed, FORESEEABLE)
    built = oracle.BuiltProgram(program, tmp_path, options)
    events = log.of_run(built.app)
    called = [name for name in log.called_loads(events) if name in built.loads]
    disabled = {cls["name"] for cls in log.of_kind("disabled", events)}
    images = built.launch_images()

    listing = predict(built.app)

    assert listing["phase"] == "not-launched"
    assert load_names(listing) == called
    mapped = {load.name for load in built.loads.values() if load.image in images}
    assert sorted(load_names(listing, "skipped")) == sorted(mapped - set(called))
    classes = {row["name"]: row for row in listing["classes"]}
    assert set(classes) == {name for name, cls in built.classes.items() if cls.image in images}
    for name, row in classes.items():
        cls = built.classes[name]
        assert (row["image"], row["lazy"]) == (cls.image, cls.lazy)
        assert row["state"] == ("disabled" if name in disabled else "unrealized")
        assert row["superclass"] == cls.superclass or name in disabled
    add_to_totals(programs=1, loads=len(listing["loads"]), classes=len(classes))
