"""Make the fuzzers' seeds and snapshots: seeds.py DIRECTORY. All come from our own programs."""

import re
import shutil
import struct
import sys
from pathlib import Path

import libobjc
import programs
import toolchain
from files import rewriting
from robustness import sample
from support import debug
from support.product import REPOSITORY

CAPTURE = Path(__file__).with_name("capture.py")
BUILDS = {
    "pointers": {},
    "relative": {"relative_method_lists": True, "optimization": 2},
    "opcodes": {"chained_fixups": False, "arch": "x86_64"},
    "stripped": {"stripped": True, "category_merging": True},
}
SNAPSHOTS = {
    "pointers": ["map_images", "realizeClassWithoutSwift.*", *sample.STOPS],
    "relative": ["+[Base(Hook) load]"],
    "opcodes": ["plugin_constructor", "inspect"],
}
DRIVEN = 0xF0  # as in fuzz_runtime.c
LISTS = ["", "--all", "--loads --pending", "--classes --realized", "--image app --state done *e*"]


def write_all(directory, seeds):
    directory.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (directory / f"seed{number}").write_bytes(seed)


def binaries(apps, scratch):
    for app in apps.values():
        yield app.read_bytes()
        yield app.with_name("libBase.dylib").read_bytes()
    yield rewriting.fat([apps["opcodes"].read_bytes(), apps["stripped"].read_bytes()])
    for kind, imports in (rewriting.ARM64E, 1), (rewriting.USERLAND24, 3), (rewriting.PLAIN_64, 2):
        rewriting.rechain(shutil.copy(apps["pointers"], scratch) and scratch, kind, imports)
        yield scratch.read_bytes()
    threaded = sample.build(scratch.with_name("threaded"), chained_fixups=False, arch="arm64")
    rewriting.thread_binds(threaded)
    yield threaded.read_bytes()


def encodings(scratch):
    """Whatever strings the compiler wrote for a program with an ivar of every kind."""
    source = REPOSITORY / "tests" / "e2e" / "object_programs" / "values.m"
    app = programs.build(programs.Program([programs.executable([source])]), scratch)
    strings = re.findall(rb"(?<=\0)[ -~]{1,200}(?=\0)", app.read_bytes())
    return sorted(
        {text for text in strings if re.match(rb"[{(\[^@]|.\d+@0:8|.$|b\d|[jAr].$", text)}
    )


def capture(apps, directory):
    """Return the commands that the last snapshot takes, and what `list` printed at each stop."""
    directory.mkdir()
    lists, number = [], 0
    for build, stops in SNAPSHOTS.items():
        runtime = libobjc.build(BUILDS[build].get("arch", toolchain.ARCH))
        with debug(apps[build], libobjc=runtime) as lldb:
            lldb.output(f'command script import "{CAPTURE}"')
            for stop in stops:
                if stop.endswith(".*"):
                    lldb.output(f"breakpoint set --one-shot true --func-regex {stop}")
                    lldb.resume()
                    lldb.output("thread step-inst --count 40")
                else:
                    lldb.run_to(stop)
                commands = sample.commands(sample.printed(lldb.program_output()))
                path = str(directory / str(number))
                lldb.output(f"script capture.save(lldb.debugger, {path!r}, {commands!r})")
                lists.append(lldb.output(f"objcload list --json {LISTS[number % len(LISTS)]}"))
                number += 1
    return commands, lists


def main(out):
    apps = {name: sample.build(out / "programs" / name, **how) for name, how in BUILDS.items()}
    commands, lists = capture(apps, out / "snapshots")
    seeds = out / "seeds"
    write_all(seeds / "macho", binaries(apps, out / "programs" / "rewritten"))
    write_all(seeds / "types", encodings(out / "programs" / "values"))
    write_all(
        seeds / "runtime",
        (
            struct.pack("4B", stop, command, stop + command, 0 if command else DRIVEN)
            for stop in range(len(lists))
            for command in range(len(commands))
        ),
    )
    commands += ["list --file APP --arch arm64 --output out", "diff APP APP --kind load-added"]
    commands += ["list --state done --image lib* --json B*", "why Twin@app -- +[Base load]@x"]
    write_all(seeds / "words", (f"\0{command}".replace(" ", "\n").encode() for command in commands))
    pairs = zip(lists, [*lists[1:], ""])
    write_all(
        seeds / "diff", (f"{n % 8:c}{old}\0{new}".encode() for n, (old, new) in enumerate(pairs))
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
