"""Compare one `objcload list --all --json` with what was true at its stop."""

import difflib
from collections import Counter

import toolchain

HAS_RW = ("realized", "initializing", "initialized")


def differences(built, stop, listing, observation):
    """Lines that say what is wrong with the listing: none, if it is right."""
    found = [f"problem: {problem}" for problem in listing["problems"]]
    if listing["phase"] != stop.phase:
        found.append(f"phase is {listing['phase']}, not {stop.phase}")
    loads = listing["loads"]
    if toolchain.NATIVE:  # only there do system images have +loads
        loads = [row for row in loads if row["image"] in stop.images]
    found += _schedule_differences(stop, loads)
    found += _load_differences(built, stop, loads, observation)
    found += _class_differences(built, stop, listing["classes"], observation)
    return found


def _schedule_differences(stop, rows):
    approximate = {row["name"] for row in rows if row.get("approximate_position")}

    def lines(loads):
        """Rows whose order is not promised are sorted: the approximate and the skipped."""
        unplaced = sorted(load for load in loads if load[0] in approximate)
        placed = [load for load in loads if load[0] not in approximate]
        end = len(placed)
        while end and placed[end - 1][1] == "skipped":
            end -= 1
        return [
            *(f"{state:9}{name} (approximate)" for name, state in unplaced),
            *(f"{state:9}{name}" for name, state in placed[:end] + sorted(placed[end:])),
        ]

    listed = [(row["name"], row["state"]) for row in rows]
    yield from difflib.unified_diff(lines(stop.loads), lines(listed), "log", "list", lineterm="")
    done = [state == "done" for _, state in listed]
    if approximate and done != sorted(done, reverse=True):
        yield "a finished +load is listed after one that is not"


def _load_differences(built, stop, rows, observation):
    for row in rows:
        if row.get("approximate_position") and not (
            row["state"] == "done" and row["image"] in stop.opened_images
        ):
            yield f"{row['name']}: is not a finished +load whose position a dlopen could decide"
        load = built.loads.get(row["name"])
        if load and load.image in stop.images:
            expected = {
                "class": load.class_name,
                "category": load.category,
                "image": load.image,
                "imp": hex(observation.image_addresses[load.image] + load.offset),
            }
            yield from _field_differences(row, expected)


def _class_differences(built, stop, rows, observation):
    counts = Counter(row["name"] for row in rows)
    compiled = {name for name, cls in built.classes.items() if cls.image in stop.images}
    for name in sorted(compiled | set(stop.class_states)):
        if counts[name] != 1:
            yield f"{name}: is listed {counts[name]} times"
    for row in rows:
        name = row["name"]
        if name in built.classes and name not in compiled:
            yield f"{name}: is listed before its image is opened"
            continue
        state = stop.class_states.get(name, "unrealized")
        expected = {"state": state, **_expected_fields(built, stop, row, observation)}
        yield from _field_differences(row, expected)
        if (row["rw"] is not None) != (state in HAS_RW) or row["ro"] is None:
            yield f"{name}: is {state}, with ro {row['ro']} and rw {row['rw']}"
        if name not in compiled and row["image"] in stop.images:
            yield f"{name}: is not a class of {row['image']}"


def _expected_fields(built, stop, row, observation):
    name = row["name"]
    if name in stop.made_classes:
        address = hex(observation.made_addresses[name])
        return {"image": None, "superclass": stop.made_classes[name], "address": address}
    logged = stop.logged_addresses.get(name)
    if cls := built.classes.get(name):
        assert not logged or logged[1] - logged[0] == cls.ro_offset - cls.offset, cls
        base = observation.image_addresses[cls.image]
        # The runtime clears a disabled class's superclass, so its name is optional.
        is_cleared = stop.class_states.get(name) == "disabled" and row["superclass"] is None
        return {
            "image": cls.image,
            "superclass": None if is_cleared else cls.superclass,
            "lazy": cls.lazy,
            "address": hex(base + cls.offset),
            "ro": hex(base + cls.ro_offset),
        }
    if logged and row["image"] == "libobjc.A.dylib":
        address, ro = (hex(observation.root_address + offset) for offset in logged)
        return {"address": address, "ro": ro}
    return {} if toolchain.NATIVE else {"image": "libobjc.A.dylib"}


def _field_differences(row, expected):
    for key, value in expected.items():
        actual = row.get(key, "absent")
        if isinstance(actual, str) and actual.startswith("0x"):
            actual = hex(int(actual, 16))
        if actual != value:
            yield f"{row['name']}: {key} is {actual}, not {value}"
