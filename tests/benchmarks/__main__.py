"""Time objcload beside LLDB's own class table, on the same process. It prints Markdown."""

import argparse
import statistics
import subprocess
import time

import toolchain
from benchmarks import workloads
from benchmarks.meter import median_cost, stopped
from benchmarks.workloads import CLASS_TABLE, NARROW
from support.lldb import debug
from support.product import PROGRAM

LLDBS_CLASS_TABLE = "language objc class-table dump"
BROAD = ["list --all", "categories --all", "images --all", "runtime named --all", "check", "diff"]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def cells(cost):
    megabytes = [f"{size / 1e6:.1f}" for size in (cost.transferred, cost.memory)]
    return f"{cost.seconds:.3f}", f"{cost.packets:,}", *megabytes


def against_lldb(runs):
    table(
        "20,000 realized classes",
        "heap, link",
        "tool",
        "s",
        "packets",
        "MB read",
        "peak MB",
        "ratio",
    )
    for name, app, latency in [
        ("dense, local", workloads.dense(), 0),
        ("dense, 1 ms", workloads.dense(), 1),
        ("scattered, 1 ms", workloads.scattered(), 1),
    ]:
        ours, lldbs = [], []
        for _ in range(runs):
            with stopped(app, latency) as meter:
                ours.append(meter.cold(CLASS_TABLE))
                lldbs.append(meter.cold(LLDBS_CLASS_TABLE))
        ours, lldbs = median_cost(ours), median_cost(lldbs)
        assert min(ours.lines, lldbs.lines) > 20_000
        row(name, "LLDB", *cells(lldbs), "")
        row("", "objcload", *cells(ours), f"**{lldbs.seconds / ours.seconds:.0f}x**")


def at_scale(runs):
    table(
        "200,000 classes in 600 images, 1 ms",
        "command",
        "s",
        "packets",
        "MB read",
        "peak MB",
        "share of `list --all`",
    )
    with stopped(workloads.many_images(), 1) as meter:
        full = meter.repeated("objcload list --all", runs)
        row("`list --all`", *cells(full), "")
        for command in [*NARROW, "next"]:
            cost = meter.repeated(f"objcload {command}", 1 if command == "next" else runs)
            row(f"`{command}`", *cells(cost), f"1/{full.seconds / cost.seconds:.0f}")


def growth(runs):
    table(
        "From 20,000 classes to 200,000, local",
        "command",
        "s",
        "then",
        "times",
        "peak MB",
        "then",
        "JSON / text",
    )
    sizes = []
    for app in workloads.many_images(60, 20_000), workloads.many_images():
        with stopped(app) as meter:
            commands = [command + form for command in BROAD + NARROW for form in ("", " --json")]
            sizes.append(
                {command: meter.repeated(f"objcload {command}", runs) for command in commands}
            )
    for command in BROAD + NARROW:
        small, large = (size[command] for size in sizes)
        row(
            f"`{command}`",
            f"{small.seconds:.3f}",
            f"{large.seconds:.3f}",
            f"{large.seconds / small.seconds:.1f}",
            f"{small.memory / 1e6:.1f}",
            f"{large.memory / 1e6:.1f}",
            f"{sizes[1][command + ' --json'].seconds / large.seconds:.2f}",
        )


def shapes(runs):
    commands = [
        "list --all",
        "list --all --json",
        "class NSObject",
        "method -[AppClass99 number]",
        "check",
    ]
    table(
        "Other shapes, 1 ms: seconds (packets)", "shape", *(f"`{command}`" for command in commands)
    )
    for name, app, options in [
        ("20,000 realized, dense", workloads.dense(), ()),
        ("the same, rw's over 4 GB", workloads.thin_heap(), ()),
        ("4,000 classes deep", workloads.deep(), ()),
        ("5,000 categories on NSObject", workloads.many_categories(), ()),
        ("600 images of 3 classes", workloads.many_images(600, 1800), ()),
        (
            "100 of them in a cache, no files",
            workloads.many_images(100, 300),
            ("--shared-cache", "--no-cache-files"),
        ),
    ]:
        with stopped(app, 1, options) as meter:
            costs = [meter.repeated(f"objcload {command}", runs) for command in commands]
        row(name, *(f"{cost.seconds:.3f} ({cost.packets:,})" for cost in costs))


def launch_traffic(app, command):
    with debug(app, timeout=900) as lldb:
        lldb.output(command)
        lldb.output("breakpoint set --name main")
        lldb.packets()
        assert lldb.resume()
        return lldb.packets()


def tracing(_runs):
    table("500 +loads that realize 100 classes each", "launch under", "packets", "MB read")
    for name, action, stride in [
        ("classes looked up in link order", "objc_getClass(name)", 1),
        ("classes sent a message", "[objc_getClass(name) class]", 1),
        ("classes looked up in scattered order", "objc_getClass(name)", 7919),
    ]:
        app = workloads.busy_loads(500, 100, action, stride)
        traffic = launch_traffic(app, "objcload trace start")
        row(f"`trace`, {name}", f"{traffic.total:,}", f"{traffic.bytes_out / 1e6:.0f}")
    each_one = "breakpoint set --name realizeClassWithoutSwift --auto-continue true"
    traffic = launch_traffic(workloads.busy_loads(10, 100), each_one)
    row("a breakpoint on each realization: 10 +loads, times 50", f"{50 * traffic.total:,}", "")


def seconds_of(arguments, runs):
    times = []
    for _ in range(5 * runs):
        start = time.perf_counter()
        status = subprocess.run(arguments, stdout=subprocess.DEVNULL, check=False).returncode
        times.append(time.perf_counter() - start)
        assert status == 0
    return statistics.median(times)


def files(runs):
    table(
        "A file of 20,000 classes: seconds",
        "fixups",
        "`llvm-objdump`",
        "`list --classes`",
        "ratio",
        "with `--json`",
        "`check`",
    )
    for name, chained in [("opcodes", False), ("chained", True)]:
        app = workloads.dense(chained_fixups=chained)
        theirs = seconds_of(
            [toolchain.llvm_tool("objdump"), "--macho", "--objc-meta-data", app], runs
        )
        text, as_json, check = (
            seconds_of([PROGRAM, *command.split(), "--file", app], runs)
            for command in ("list --classes", "list --classes --json", "check")
        )
        row(
            name,
            f"{theirs:.3f}",
            f"{text:.3f}",
            f"**{theirs / text:.1f}x**",
            f"{as_json:.3f}",
            f"{check:.3f}",
        )


PARTS = {part.__name__: part for part in (against_lldb, at_scale, growth, shapes, tracing, files)}

parser = argparse.ArgumentParser(prog="tools/benchmark", description=__doc__)
parser.add_argument("--runs", type=int, default=3, help="each figure is the median of so many")
parser.add_argument("--only", choices=PARTS, action="append")
arguments = parser.parse_args()
for name in arguments.only or PARTS:
    PARTS[name](arguments.runs)
