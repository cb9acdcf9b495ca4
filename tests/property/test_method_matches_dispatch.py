"""`method` names the implementation that a message really reaches, live and from files."""

import pytest

import programs
from support import clashes, debug, runtimes
from support.answers import records, refusal
from support.seeds import seeds


def origin(definition):
    return definition["class"], definition["category"], definition["image"]


def reached_origin(owner, image):
    cls, _, category = owner.rstrip(")").partition("(")
    return cls, category or None, image


@pytest.mark.parametrize("merging", [False, True], ids=["separate", "merged"])
@pytest.mark.parametrize("seed", seeds(1, 2))
def test_every_message(seed, merging, tmp_path, add_to_totals):
    if merging:
        runtimes.need_category_merging()
    planned = clashes.generate(seed)
    options = programs.Options(
        category_merging=merging,
        relative_method_lists=seed % 2 == 0 and runtimes.is_818_or_later(),
        chained_fixups=seed % 3 != 0,
    )
    app = programs.build(planned.program, tmp_path, options)

    def ask(lldb, more=""):
        return {m: lldb.run(f"objcload method {m} --json {more}") for m in planned.messages()}

    with debug(app) as lldb:
        moments = {"files": ask(lldb, f"--file {app}")}
        for stop in "untouched", "sent":
            lldb.run_to(stop)
            moments[stop] = ask(lldb)
        reached = {message: rest for message, *rest in records(lldb.program_output(), "reached")}

    for moment, results in moments.items():
        for message, result in results.items():
            where = f"{message} at {moment}"
            if message not in reached:
                if moment == "files":  # libobjc is not on disk, and might define it
                    assert result.json["imp"] is None and result.json["incomplete"], where
                else:
                    assert "nothing defines" in refusal(result), where
                continue
            owner, image, imp = reached[message]
            found, expected = (
                list(map(origin, result.json["definitions"])),
                planned.candidates(message),
            )
            assert found[0] == reached_origin(owner, image), where
            assert sorted(found, key=str) == sorted(expected, key=str), where
            assert [each[0] for each in found] == [each[0] for each in expected], where
            assert moment == "files" or result.json["imp"] == imp, where
    add_to_totals(programs=1, messages=len(reached))
