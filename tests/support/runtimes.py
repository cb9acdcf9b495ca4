"""What the runtime under test has, going by its symbol table."""

import functools
import subprocess

import pytest

import libobjc
import toolchain
from programs import generator


@functools.cache
def symbols(library=None):
    listing = subprocess.check_output(
        [toolchain.llvm_tool("nm"), "--defined-only", "-j", library or libobjc.path()], text=True
    )
    return set(listing.split())


def has_local_symbols():
    return toolchain.NATIVE or "_runtimeLock" in symbols()


def is_818_or_later():
    return toolchain.NATIVE or "_objc_debug_constant_cfstring_tag_bits" in symbols()


def need_local_symbols():
    if not has_local_symbols():
        pytest.skip("this libobjc has no local symbols")


def need_818(feature):
    if not is_818_or_later():
        pytest.skip(f"{feature} came with objc4-818")


def need_blocks():
    if not toolchain.NATIVE and not libobjc.path().with_name("libobjc-trampolines.dylib").exists():
        pytest.skip("this libobjc has no library of trampolines beside it")


def need_category_merging():
    if not toolchain.NATIVE and toolchain.ARCH == "x86_64":
        pytest.skip("ld64.lld 19 crashes when it merges x86_64 categories")


def features(**changes):
    """What a generated program may contain on this runtime."""
    return generator.Features(relative_method_lists=is_818_or_later(), **changes)


def stand_in(variant):
    if variant == "signed" and toolchain.ARCH != "arm64":
        pytest.skip("only arm64 has signed pointers")
    return libobjc.build(toolchain.ARCH, variant)


def patched_stand_in(directory, *replacements):
    data = stand_in("plain").read_bytes()
    for old, new in replacements:
        data = data.replace(old, new)
    library = directory / "libobjc.A.dylib"
    library.write_bytes(data)
    return library
