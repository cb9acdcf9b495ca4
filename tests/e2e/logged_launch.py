"""Stop a program at each checkpoint, and hold `objcload list` to the runtime's log so far."""

import contextlib
import functools
import re
from pathlib import Path

from support import debug
from support.oracle import log

CLASS_STATES = ("realized", "initializing", "initialized")


class LoggedLaunch:
    def __init__(self, app, options=(), env=None, delayed_loads=()):
        """`delayed_loads` are those of delay-init images that the debugger can see."""
        self.app, self.options, self.delayed_loads = app, options, delayed_loads
        self.has_local_symbols = "--no-cache-files" not in options
        self.env = {**log.LOGGING, "OBJC_PRINT_IMAGES": "YES", **(env or {})}
        # A stop cannot foresee later dlopens, so ask the runtime what happens without them.
        self.load_order = functools.cache(self._load_order)

    def _load_order(self, dlopens):
        env = {**self.env, "DLOPEN_LIMIT": str(dlopens)}
        order = log.called_loads(log.of_run(self.app, env, options=self.options))
        return order + [name for name in self.delayed_loads if name not in order]

    @contextlib.contextmanager
    def debugged(self):
        with debug(self.app, env=self.env, options=self.options) as self.lldb:
            yield self.lldb

    def checkpoints(self):
        """Yield the label of each, while stopped just after it has been printed."""
        self.lldb.output("breakpoint set --name checkpoint --skip-prologue false")
        while self.lldb.resume():
            self.lldb.output("thread step-out")
            yield log.of_kind("checkpoint", self.events())[-1]["label"]

    def events(self):
        return log.events(self.lldb.program_output())

    def json(self, command):
        result = self.lldb.json(f"objcload {command}")
        for problem in result["problems"]:
            assert not self.has_local_symbols and "local symbols" in problem["message"], problem
        return result

    def known_images(self):
        """Those that the runtime has been told of."""
        paths = re.findall(r"IMAGES: loading image for (\S+)", self.lldb.program_output())
        return {Path(path).name for path in paths}

    def phase(self):
        reached = log.of_kind("checkpoint", self.events())
        if reached and reached[-1]["loading"]:
            return "loading"
        return "launched" if any(c["label"] == "main" for c in reached) else "initializers"

    def loads(self):
        """(name, state) in execution order."""
        events = self.events()
        scheduled = {f"+[{load['name']} load]" for load in log.of_kind("scheduled", events)}
        called = log.called_loads(events)
        running = called[-1] if self.phase() == "loading" else None
        later = self.load_order(len(log.of_kind("opening", events)))[len(called) :]
        return [(name, "running" if name == running else "done") for name in called] + [
            (name, "queued" if name in scheduled else "upcoming") for name in later
        ]

    def class_states(self):
        """Of the classes that are not unrealized."""
        return {fields["name"]: kind for kind, fields in self.events() if kind in CLASS_STATES}

    def check_list(self):
        """Return the listing, once it has proved to be right."""
        listing = self.json("list --all")
        assert listing["phase"] == self.phase(), listing["phase"]
        unplaced = {row["name"] for row in listing["loads"] if row.get("approximate_position")}

        def ordered(loads):
            return [load for load in loads if load[0] not in unplaced], sorted(loads)

        listed = [(row["name"], row["state"]) for row in listing["loads"]]
        assert ordered(listed) == ordered(self.loads()), f"{listed}, not {self.loads()}"
        states = {row["name"]: row["state"] for row in listing["classes"]}
        assert len(states) == len(listing["classes"])
        assert {k: v for k, v in states.items() if v != "unrealized"} == self.class_states(), states
        addresses = {row["name"]: (row["address"], row["ro"]) for row in listing["classes"]}
        for cls in log.of_kind("realized", self.events()):
            assert addresses[cls["name"]] == (cls["at"], cls["ro"]), cls
        return listing
