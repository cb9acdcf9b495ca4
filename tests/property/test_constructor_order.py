"""`list` puts constructors where the program's output shows that they ran."""

import re
from dataclasses import replace

import pytest

from programs import generator
from support import debug, oracle, run_objcload, run_program, runtimes
from support.oracle import log
from support.seeds import seeds


@pytest.mark.parametrize("seed", seeds(1, 3))
def test_constructors_stand_where_they_ran_live_and_from_files(seed, tmp_path):
    visible_in_files = runtimes.features(dlopen=False, inserted_library=False)
    program, options = generator.generate(seed, visible_in_files)
    built = oracle.BuiltProgram(program, tmp_path, replace(options, stripped=False))
    labels = [
        each["label"] for each in log.of_kind("checkpoint", log.events(run_program(built.app)))
    ]
    ran = [label for label in labels if re.fullmatch(r"\S+ load\]|constructor \d of [^,]+", label)]

    def in_text(text):
        rows = re.findall(r"  (\+\[\S+ load\])|constructor constructor(\d) +(\S+)", text)
        skipped = re.findall(r"skipped +(\+\[\S+ load\])", text)
        names = [load or f"constructor {n} of {image}" for load, n, image in rows]
        return [name for name in names if name not in skipped]

    assert in_text(run_objcload("list", "--loads", "--file", built.app).stdout) == ran
    with debug(built.app) as lldb:
        lldb.output("settings set term-width 300")
        lldb.output("breakpoint set --name checkpoint")
        for label in labels:
            assert lldb.resume()
            if label not in ran and label != "main":
                continue
            assert in_text(lldb.output("objcload list --loads")) == ran
            now = ran.index(label) if label in ran else len(ran)
            expected = [
                (name, "done" if at < now else "running" if at == now else "upcoming")
                for at, name in enumerate(ran)
                if name.startswith("constructor")
            ]
            assert expected == [
                (f"constructor {row['name'][-1]} of {row['image']}", row["state"])
                for row in lldb.json("objcload list --loads")["constructors"]
            ], label
