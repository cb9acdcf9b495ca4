"""Programs that several test files debug. Each is built once: do not modify a build."""

import atexit
import functools
import shutil
import tempfile
from pathlib import Path

import programs
from programs import Image, Options, Program, executable
from support import runtimes
from support.answers import records

HERE = Path(__file__).resolve().parent


def build(*images, headers=None, **options):
    out_dir = Path(tempfile.mkdtemp(prefix="objcload-app-"))
    atexit.register(shutil.rmtree, out_dir, ignore_errors=True)
    return programs.build(Program(images, headers or {}), out_dir, Options(**options))


@functools.cache
def shop():
    """+loads, constructors and lazy classes in a system image, a library and the app."""
    vendor = "libVendor.dylib"
    return build(
        Image(vendor, [HERE / "shop_vendor.m"], install_name=f"/usr/lib/{vendor}"),
        Image("libShelf.dylib", [HERE / "shop_shelf.m"], links=[vendor]),
        executable([HERE / "shop.m"], links=["libShelf.dylib"]),
    )


@functools.cache
def garage(**options):
    """Stops in `untouched`, prints what the runtime's API says, and stops in `reported`."""
    return build(
        Image("libVehicle.dylib", [HERE / "garage_vehicle.m"], compile_flags=["-DGROWN"]),
        executable([HERE / "garage.m", HERE / "api_report.m"], links=["libVehicle.dylib"]),
        **options,
    )


# Commands that only look, with operands that suit the garage.
GARAGE_COMMANDS = [
    "list",
    "list --all",
    "class Truck",
    "class Trailer",
    "class NSObject",
    "categories",
    "images --all",
    "runtime",
    "runtime named",
    "why Vehicle Vehicle(Paint)",
    "why Vehicle",
    "method -[Truck honk]",
    "method -[Truck start]",
    "diff",
]


def all_garage_commands(output):
    """GARAGE_COMMANDS, and those that depend on the runtime or on what the garage has printed."""
    tables = ["selectors", "protocols", "remapped"] if runtimes.has_local_symbols() else []
    return [
        *GARAGE_COMMANDS,
        "check",
        *(f"runtime {table}" for table in tables),
        *(f"object {address}" for (address,) in records(output, "instance")),
    ]
