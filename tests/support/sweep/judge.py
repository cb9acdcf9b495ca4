"""The truth at each instruction, from which functions had been entered and had returned."""

from dataclasses import dataclass, field

# By then a function has done its work and is restoring its caller's registers.
EPILOGUE = 16
PHASES = {"map_images": "mapping", "load_images": "loading"}
CLASS_STATES = ["unrealized", "realizing", "realized", "initializing", "initialized"]


@dataclass
class Call:
    function: str
    pc: int
    argument: int
    sp: int
    returns_to: list
    start: int
    end: float = float("inf")  # the first step back in the caller

    def covers(self, number):
        return self.start <= number < self.end


@dataclass
class Verdict:
    steps: int = 0
    unknown: int = 0
    wrong: list = field(default_factory=list)


def find_calls(steps):
    calls, unfinished = [], []
    for number, step in enumerate(steps):
        while unfinished and unfinished[-1].returns_to == [step["pc"], step["sp"]]:
            unfinished.pop().end = number
        if "returns_to" in step:
            name = (step["function"] or "").partition("(")[0]
            calls.append(
                Call(name, step["pc"], step["argument"], step["sp"], step["returns_to"], number)
            )
            unfinished.append(calls[-1])
    return calls


class Truth:
    def __init__(self, steps):
        self.steps, calls = steps, find_calls(steps)
        self.first_call, self.realizations, self.initializations, self.first_queued = {}, {}, {}, {}
        self.callbacks = [call for call in calls if call.function in PHASES]
        for call in calls:
            self.first_call.setdefault(call.pc, call)
            if call.function == "realizeClassWithoutSwift":
                self.realizations.setdefault(call.argument, call)
            if call.function == "initializeNonMetaClass":
                self.initializations.setdefault(call.argument, call)
        for number, step in enumerate(steps):
            for imp in step["queued"]:
                self.first_queued.setdefault(imp, number)

    def phases(self, number):
        allowed = {"initializers"}
        for call in self.callbacks:
            if call.covers(number):
                # After a tail call it has no frame, and nothing left to do.
                is_gone = any(
                    step["sp"] == call.sp
                    and step["offset"] == 0
                    and step["function"] not in (call.function, "map_images_nolock")
                    for step in self.steps[max(call.start + 1, number - 4 * EPILOGUE) : number + 1]
                )
                allowed = {PHASES[call.function], *(allowed if is_gone else ())}
        return allowed

    def load_state(self, imp, number):
        call = self.first_call.get(imp)
        if call and call.start <= number:
            return "running" if call.covers(number) else "done"
        if imp in self.first_queued and self.first_queued[imp] <= number:
            return "queued"
        return "upcoming" if call else "skipped"

    def class_states(self, address, number):
        initialization = self.initializations.get(address)
        if initialization and initialization.start <= number:
            # A class waits for its superclass's +initialize to finish.
            return CLASS_STATES[2 if initialization.covers(number) else 3 :]
        realization = self.realizations.get(address)
        if not realization or number < realization.start:
            return ["unrealized", "disabled"]
        if not realization.covers(number):
            return ["realized"]
        return CLASS_STATES[: 3 if realization.end - number <= EPILOGUE else 2]

    def faults(self, number, listing):
        if isinstance(listing, str):
            yield f"it failed: {listing}"
            return
        if listing["phase"] not in {*self.phases(number), "unknown"}:
            yield f"the phase is {listing['phase']}, not {self.phases(number)}"
        starts = []
        for row in listing["loads"]:
            imp = int(row["imp"], 16)
            if row["state"] not in (expected := self.load_state(imp, number), "unknown"):
                yield f"{row['name']} is {row['state']}, not {expected}"
            if (
                row["state"] in ("done", "running", "queued")
                and not row.get("approximate_position")
                and imp in self.first_call
            ):
                starts.append(self.first_call[imp].start)
        if starts != sorted(starts):
            yield "the loads are out of order"
        shown = {int(row["imp"], 16) for row in listing["loads"]}
        if any(
            first <= number and imp not in shown
            for imp, first in self.first_queued.items()
            if imp in self.first_call
        ):
            yield "a +load that has been queued is missing"
        for row in listing["classes"]:
            expected = self.class_states(int(row["address"], 16), number)
            if row["image"] and row["state"] not in [*expected, "unknown"]:
                yield f"{row['name']} is {row['state']}, not one of {expected}"


def says_unknown(listing):
    rows = [*listing["loads"], *listing["classes"]]
    return (
        listing["phase"] == "unknown"
        or listing["problems"]
        or any(row["state"] == "unknown" for row in rows)
    )


def judge(steps):
    truth, verdict = Truth(steps), Verdict()
    for number, step in enumerate(steps):
        if "listing" not in step:
            continue
        verdict.steps += 1
        if faults := list(truth.faults(number, step["listing"])):
            verdict.wrong.append(
                f"step {number}, {step['function']}+{step['offset']}: {'; '.join(faults)}"
            )
        else:
            verdict.unknown += bool(says_unknown(step["listing"]))
    return verdict
