"""Replay the runtime's log to find what was true at each stop."""

import functools
from dataclasses import dataclass

from support.oracle import log


@dataclass(frozen=True)
class Stop:
    """At a checkpoint, or at the first instruction of a +load."""

    label: str
    phase: str
    loads: list  # (name, state) in execution order
    images: set  # those of the program that are mapped
    opened_images: set  # those that a dlopen has named, and their dependencies
    class_states: dict  # by name, of every class that the log has mentioned
    made_classes: dict  # superclass by name
    logged_addresses: dict  # (class, ro) by name, relative to NSObject


def expected_stops(built, libobjc=None):
    @functools.cache
    def logged_run(dlopen_limit=None):
        limit = {} if dlopen_limit is None else {"DLOPEN_LIMIT": str(dlopen_limit)}
        return log.of_run(built.app, {**built.environment, **limit}, libobjc=libobjc)

    def load_order(dlopens):
        """A stop cannot foresee later dlopens, so ask the runtime what happens without them."""
        is_last = dlopens == len(log.of_kind("opening", logged_run()))
        run = logged_run() if is_last else logged_run(dlopens)
        return [name for name in log.called_loads(run) if name in built.loads]

    replay = _Replay(built, load_order, logged_run())
    return [stop for kind, fields in logged_run() if (stop := replay.apply(kind, fields))]


class _Replay:
    def __init__(self, built, load_order, events):
        self.built, self.load_order = built, load_order
        self.scheduled, self.called, self.opened = set(), [], []
        self.class_states, self.made_classes = {}, {}
        self.reached_main = False
        root = int(log.of_kind("root", events)[0]["at"], 16)
        self.logged_addresses = {
            cls["name"]: (int(cls["at"], 16) - root, int(cls["ro"], 16) - root)
            for cls in log.of_kind("realized", events)
        }

    def apply(self, kind, fields):
        """Return a Stop if the debugger stops at this event."""
        name = fields.get("name")
        if kind == "scheduled":
            self.scheduled.add(f"+[{name} load]")
        elif kind in ("realized", "disabled", "initializing", "initialized"):
            self.class_states[name] = kind
        elif kind == "made":
            self.class_states[name] = "realized"
            self.made_classes[name] = fields["superclass"]
        elif kind == "opening":
            self.opened.append(fields["image"])
        elif kind == "load" and name in self.built.loads:
            self.called.append(name)
            return self.stop(f"first instruction of {name}", loading=True)
        elif kind == "checkpoint":
            self.reached_main |= fields["label"] == "main"
            return self.stop(fields["label"], loading=bool(fields["loading"]))
        return None

    def stop(self, label, loading):
        opened_images = self.built.with_dependencies(self.opened)
        images = self.built.launch_images() | opened_images
        return Stop(
            label,
            "loading" if loading else "launched" if self.reached_main else "initializers",
            self.loads(images, loading),
            images,
            opened_images,
            dict(self.class_states),
            dict(self.made_classes),
            self.logged_addresses,
        )

    def loads(self, images, loading):
        rows = [(name, "done") for name in self.called]
        if loading:
            rows[-1] = (self.called[-1], "running")
        order = self.load_order(len(self.opened))
        assert order[: len(self.called)] == self.called, "two runs differed before any dlopen did"
        for name in order[len(self.called) :]:
            rows.append((name, "queued" if name in self.scheduled else "upcoming"))
        for load in self.built.loads.values():
            if load.image in images and load.name not in order:
                assert self.built.depends_on_missing_class(load.class_name), f"{load} never ran"
                rows.append((load.name, "skipped"))
        return rows
