"""Debug a program, with the runtime's log off, and run `objcload list` at every stop."""

import re
from dataclasses import dataclass
from pathlib import Path

from programs import checkpoint
from support.lldb import debug
from support.oracle import log

MAPPED_IMAGE = re.compile(r"^\[ *\d+\] (0x\w+) +(.+?) *$", re.MULTILINE)
# LLDB's own breakpoints have negative numbers.
OUR_BREAKPOINT = re.compile(r"stop reason = (one-shot )?breakpoint \d")


@dataclass(frozen=True)
class Observation:
    listings: list  # one for each stop
    # Addresses in the debugged run, according to LLDB and to the program
    image_addresses: dict
    made_addresses: dict
    root_address: int


def observe(built, stops, libobjc=None, options=()):
    with debug(built.app, env=built.environment, libobjc=libobjc, options=options) as lldb:
        stepper = Stepper(lldb, built)
        listings = []
        for stop in stops:
            assert stepper.next_stop(), f"exited before {stop.label}:\n{lldb.program_output()}"
            listings.append(lldb.json("objcload list --all"))
        assert not stepper.next_stop(), f"a stop that the log lacks:\n{lldb.output('bt')}"
        events = log.events(lldb.program_output())
    return Observation(
        listings,
        stepper.image_addresses,
        {made["name"]: int(made["at"], 16) for made in log.of_kind("made", events)},
        int(log.of_kind("root", events)[0]["at"], 16),
    )


class Stepper:
    """Moves a freshly attached LLDB through the stops that expected_stops describes."""

    def __init__(self, lldb, built):
        self.lldb, self.built = lldb, built
        self.image_addresses = {}
        lldb.output("breakpoint set --name checkpoint --skip-prologue false")
        # A stripped +load can only be named by address, which waits until its image is mapped.
        lldb.output("settings set target.process.stop-on-sharedlibrary-events true")
        self._break_in_new_images()

    def next_stop(self):
        """Return False if the process exits instead."""
        while "exited with status" not in (report := self.lldb.output("process continue")):
            if OUR_BREAKPOINT.search(report):
                return True
            in_dyld = "dyld`" in report or "stop reason" not in report  # LLDB 22 describes none
            assert in_dyld, f"stopped neither at a breakpoint nor in dyld:\n{report}"
            self._break_in_new_images()
        return False

    def _break_in_new_images(self):
        images = MAPPED_IMAGE.findall(self.lldb.run("image list -h -f").output)
        # Early in the launch dyld moves, and LLDB forgets every image and its breakpoints.
        if not any(path.endswith(checkpoint.LIBRARY.name) for _, path in images):
            return
        for address, path in images:
            name, base = Path(path).name, int(address, 16)
            if name not in self.image_addresses:
                self.image_addresses[name] = base
                for load in self.built.loads.values():
                    if load.image == name:
                        # Once only: the log has no line for a second call, by [super load].
                        self.lldb.output(f"tbreak {base + load.offset:#x}")
