"""On generated programs, `trace` and `next` agree with the runtime's own log.

OBJCLOAD_SEEDS=FIRST:LAST chooses the programs, both ends included.
"""

import pytest
from driving import breakpoint_numbers, events_of

import libobjc
import toolchain
from programs import generator
from support import debug, oracle
from support.oracle import log
from support.seeds import seeds

SEEDS = seeds(1, 3)


class LoggedProgram(oracle.BuiltProgram):
    def __init__(self, seed, out_dir, runtime=None):
        program, options = generator.generate(seed)
        super().__init__(program, out_dir, options)
        self.runtime = runtime
        self.log = log.of_run(self.app, self.environment, libobjc=runtime)
        self.order = [name for name in log.called_loads(self.log) if name in self.loads]


@pytest.fixture(scope="module", params=SEEDS)
def built(request, tmp_path_factory):
    return LoggedProgram(request.param, tmp_path_factory.mktemp("generated"))


def possible_causes(events, kind):
    """For each class, the +load that was running, or None.

    The log has no line for the end of a +load. If the checkpoints before and after an event
    disagree, it lies at the end of the +load or just after, and either answer is accepted."""
    causes, latest, inside, undecided = {}, None, False, []
    for event, fields in events:
        if event == "load":
            latest, inside, undecided = fields["name"], True, []
        elif event == "checkpoint":
            inside = bool(fields["loading"])
            causes.update({name: {latest} for name in undecided if inside})
            undecided = []
        elif event == kind:
            causes[fields["name"]] = {latest, None} if inside else {None}
            undecided += [fields["name"]] * inside
    return causes


def check_trace(built):
    with debug(built.app, env=built.environment, libobjc=built.runtime) as lldb:
        lldb.output("objcload trace start")
        assert not lldb.resume()
        report = lldb.json("objcload trace report")
    assert events_of(report, "load") == [("load", name, None) for name in built.order]
    opened = [e["image"] for e in log.of_kind("opening", built.log)]
    assert [name.rpartition("/")[2] for _, name, _ in events_of(report, "dlopen")] == opened
    exact = 0
    for kind, logged in [("realize", "realized"), ("initialize", "initializing")]:
        causes = possible_causes(built.log, logged)
        ours = {name for name in causes if name in built.classes or name.startswith("Made")}
        events = events_of(report, kind)
        assert sorted(name for _, name, _ in events) == sorted(ours), kind
        assert not [
            (event, causes[event[1]]) for event in events if event[2] not in causes[event[1]]
        ]
        exact += sum(len(causes[name]) == 1 for name in ours)
    return report, exact


def test_trace(built, add_to_totals):
    report, exact = check_trace(built)
    add_to_totals(
        programs=1,
        loads=len(built.order),
        class_events=len(events_of(report, "realize", "initialize")),
        with_one_possible_cause=exact,
    )


@pytest.mark.sandbox
@pytest.mark.parametrize("variant", ["stripped", "moved", "signed"])
def test_trace_on_other_runtimes(variant, tmp_path):
    if variant == "signed" and toolchain.ARCH != "arm64":
        pytest.skip("only arm64 has signed pointers")
    check_trace(LoggedProgram(SEEDS[0], tmp_path, libobjc.build(variant=variant)))


def test_next(built, add_to_totals):
    visited = []
    with debug(built.app, env=built.environment) as lldb:
        while (result := lldb.json("objcload next --wait"))["stop"] == "load":
            assert int(result["load"]["imp"], 16) == lldb.register("pc")
            visited.append(result["load"]["name"])
        assert result["stop"] == "exited"
        assert not breakpoint_numbers(lldb)
    assert visited == built.order
    add_to_totals(programs=1, loads=len(visited))
