"""Measure commands at a workload's stop."""

import contextlib
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks import workloads
from support.lldb import debug

STOPWATCH = Path(__file__).with_name("stopwatch.py")


@dataclass(frozen=True)
class Cost:
    seconds: float
    packets: int
    transferred: int  # bytes
    memory: int  # bytes by which LLDB's resident size peaked above where it began
    lines: int


def median_cost(costs):
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]


class Meter:
    def __init__(self, lldb):
        self.lldb = lldb

    def cost(self, command):
        self.lldb.packets()
        with tempfile.NamedTemporaryFile() as report:
            self.lldb.output(
                f"script stopwatch.measure(lldb.debugger, {command!r}, {report.name!r})"
            )
            seconds, memory, lines, error = json.load(report)
        assert error is None, f"`{command}` failed: {error}"
        traffic = self.lldb.packets()
        return Cost(seconds, traffic.total, traffic.bytes_out, memory, lines)

    def cold(self, command):
        self.forget()
        return self.cost(command)

    def repeated(self, command, runs):
        return median_cost([self.cold(command) for _ in range(runs)])

    def forget(self):
        """Make LLDB drop the memory that it has read, as a step does, and stay where we are."""
        pc = self.lldb.register("pc")
        self.lldb.output("thread step-inst")
        self.lldb.output(f"register write pc {pc:#x}")


@contextlib.contextmanager
def stopped(app, latency_ms=0, options=()):
    with debug(app, options=[f"--latency-ms={latency_ms}", *options], timeout=900) as lldb:
        lldb.output(f'command script import "{STOPWATCH}"')
        lldb.run_to(workloads.STOP)
        yield Meter(lldb)
