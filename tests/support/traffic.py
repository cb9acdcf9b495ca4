"""The sandbox's count of gdb-remote packets."""

import re
from collections import Counter
from dataclasses import dataclass

# Writes to memory or registers, allocation, and every way to resume.
TOUCHING_PACKETS = {"M", "X", "P", "G", "_M", "_m", "c", "C", "s", "S", "vCont"}


@dataclass(frozen=True)
class Traffic:
    counts: Counter  # by packet name
    bytes_out: int  # from the target to LLDB

    @classmethod
    def parse(cls, report):
        match = re.search(r"bytes_out=(\d+).*\[(.*)\]", report)
        assert match, f"not a traffic report: {report!r}"
        counts = Counter({name: int(n) for name, n in re.findall(r"(\S+)=(\d+)", match[2])})
        return cls(counts, int(match[1]))

    @property
    def total(self):
        return sum(self.counts.values())

    @property
    def touching(self):
        """The counts of those packets that change or run the target."""
        return {name: n for name, n in self.counts.items() if name in TOUCHING_PACKETS}
