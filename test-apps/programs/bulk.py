"""Many classes and many system images, made quickly, for tests of scale and for benchmarks.

links = bulk.system_images(out_dir, 600, classes_each=30)
app = build(Program([executable([bulk.classes("App", 2000), MAIN], link_flags=links)]), out_dir)
"""

from __future__ import annotations

import hashlib
import random
import string
import struct
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from programs import system_libraries
from programs.builder import build
from programs.model import Image, Options, Program

LC_UUID_HEADER = struct.pack("<II", 0x1B, 24)


def classes(prefix: str, count: int, loads: int = 0) -> str:
    """Source text for PREFIXClass0 and so on. The first `loads` of them have a +load."""
    return "".join(
        f"@interface {prefix}Class{n} : NSObject\n@end\n@implementation {prefix}Class{n}\n"
        f"{'+ (void)load {}' if n < loads else ''}\n- (int)number {{ return {n}; }}\n@end\n"
        for n in range(count)
    )


def image_name(index: int) -> str:
    """All have the same length, so that one can be written over another."""
    return f"Sys{index:05}"


def varied_prefix(index: int) -> str:
    """Names that differ only in digits collide in libobjc's table and slow a large launch."""
    return "".join(random.Random(index).choices(string.ascii_letters, k=8))


def install_name(name: str) -> str:
    return f"/System/Library/Frameworks/{name}.framework/{name}"


def system_images(
    out_dir: Path,
    count: int,
    classes_each: int = 1,
    loads_each: int = 0,
    options: Options | None = None,
    class_prefix: Callable[[int], str] = image_name,
) -> list[str]:
    """Put frameworks in the root of `out_dir`, and return the flags that link them all.

    One is compiled. The rest are copies with another name, class names and UUID."""
    first, work = image_name(0), out_dir.resolve() / "intermediates" / "bulk"
    source = classes(class_prefix(0), classes_each, loads_each)
    program = Program([Image(first, [source], install_name=install_name(first))])
    template = build(program, work, replace(options or Options(), debug_info=False)).read_bytes()
    uuid = template[template.index(LC_UUID_HEADER) + len(LC_UUID_HEADER) :][:16]
    stubs = []
    for index in range(count):
        name, prefix = image_name(index), class_prefix(index)
        path = out_dir / "root" / install_name(name).lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        copy = template.replace(uuid, hashlib.sha256(uuid + name.encode()).digest()[:16])
        copy = copy.replace(class_prefix(0).encode(), prefix.encode())
        path.write_bytes(copy.replace(first.encode(), name.encode()))
        stubs.append(work / f"{name}.tbd")
        symbols = f"'_OBJC_CLASS_$_{prefix}Class0'"
        stubs[-1].write_text(
            system_libraries.STUB.format(path=install_name(name), version=1, symbols=symbols)
        )
    return list(map(str, stubs))
