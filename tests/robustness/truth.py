"""What is true of the sample at each stop, by its source and by what it has printed."""

# In order of execution, which test_the_sample_runs_in_this_order holds to the program's output.
LOADS = [
    "+[Base load]",
    "+[Child load]",
    "+[Opener load]",
    "+[Follower load]",
    "+[Cartridge load]",
    "+[Base(Hook) load]",
    "+[Opener(Late) load]",
    "+[Base(Plugin) load]",
]
SKIPPED = ["+[Orphan load]", "+[Absent(Extra) load]"]


def loads_at(stop):
    running = {"plugin_constructor": LOADS.index("+[Opener load]"), "inspect": len(LOADS)}[stop]
    states = ["done"] * running + ["running"] + ["queued"] * len(LOADS)
    return {**dict(zip(LOADS, states)), **dict.fromkeys(SKIPPED, "skipped")}


def classes_at(stop):
    """Only a message initializes a class, and the runtime calls a +load without one."""
    messaged = "initialized" if stop == "inspect" else "realized"
    return {
        **dict.fromkeys(["Base", "Child"], messaged),
        **dict.fromkeys(["Opener", "Follower", "Cartridge"], "realized"),
        **dict.fromkeys(["Lazy", "Twin"], "unrealized"),
        "Orphan": "disabled",
        **({"Made": "initialized"} if stop == "inspect" else {}),
    }


CATEGORIES = {
    **dict.fromkeys(["Shared", "Plugin", "Hook", "Late"], "attached"),
    "Waiting": "waiting",
    "Extra": "ignored",
}


def faults_in(answer, rows, key, expected, optional=()):
    """Rows with a wrong state, and rows that are missing, which `optional` may excuse."""
    named = [row for row in answer[rows] if row[key] in expected]
    faults = [
        f"{row[key]} is {expected[row[key]]}, not {row['state']}"
        for row in named
        if row["state"] not in (expected[row[key]], "unknown")
    ]
    known = {row[key] for row in named if row["state"] != "unknown"}
    for name in expected.keys() - known:
        says_why = answer["problems"] or any(row.get("reason") for row in named if row[key] == name)
        if not says_why:
            faults.append(f"{name} is lost without a word")
        elif optional is not ANY and name not in optional:
            faults.append(f"{name} is lost, though it is intact")
    return faults


ANY = object()


def faults(lldb, stop, victims=()):
    """What `list` and `categories` get wrong. Only the rows of `victims` may be lost."""
    listing, categories = lldb.json("objcload list"), lldb.json("objcload categories")
    return [
        *faults_in(listing, "loads", "name", loads_at(stop), victims),
        *faults_in(listing, "classes", "name", classes_at(stop), victims),
        *faults_in(categories, "categories", "category", CATEGORIES, victims),
    ]
