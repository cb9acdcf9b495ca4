"""libobjc and libSystem at link time: the SDK's on a Mac, elsewhere stubs made from our headers."""

from __future__ import annotations

import functools
import re
from pathlib import Path

import toolchain

INCLUDE = Path(__file__).resolve().parent / "include"
FUNCTION_DECLARATION = re.compile(r"^(?!typedef)\w[\w *]*?(\w+)\(", re.MULTILINE)

# What compiled code refers to without a declaration.
IMPLICIT_OBJC = """
    _objc_empty_cache objc_alloc objc_allocWithZone objc_alloc_init objc_autorelease
    objc_autoreleasePoolPop objc_autoreleasePoolPush objc_autoreleaseReturnValue objc_copyStruct
    objc_destroyWeak objc_getProperty objc_initWeak objc_loadWeakRetained objc_msgSend
    objc_msgSendSuper2 objc_msgSend_fpret objc_msgSend_stret objc_opt_class objc_opt_isKindOfClass
    objc_opt_new objc_opt_respondsToSelector objc_opt_self objc_release objc_retain
    objc_retainAutoreleasedReturnValue objc_setProperty objc_setProperty_atomic
    objc_setProperty_atomic_copy objc_setProperty_nonatomic objc_setProperty_nonatomic_copy
    objc_storeStrong objc_storeWeak objc_sync_enter objc_sync_exit
    OBJC_CLASS_$_NSObject OBJC_METACLASS_$_NSObject OBJC_CLASS_$_Protocol
"""
IMPLICIT_SYSTEM = """
    _Block_object_assign _Block_object_dispose _NSConcreteGlobalBlock _NSConcreteStackBlock
    __cxa_atexit bzero
"""

STUB = """--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos, arm64e-macos ]
install-name: '{path}'
current-version: {version}
exports:
  - targets: [ x86_64-macos, arm64-macos, arm64e-macos ]
    symbols: [ {symbols} ]
...
"""


def _symbols(header: str, implicit: str) -> list[str]:
    declared = FUNCTION_DECLARATION.findall((INCLUDE / header).read_text())
    return [f"'_{name}'" for name in sorted({*declared, *implicit.split()})]


@functools.cache
def link_arguments() -> list[str]:
    if toolchain.NATIVE:
        return ["-lobjc"]
    libraries = {
        "libobjc.A": (228, _symbols("mini_objc.h", IMPLICIT_OBJC)),
        "libSystem.B": (1319, [*_symbols("mini_system.h", IMPLICIT_SYSTEM), "dyld_stub_binder"]),
    }
    stubs = {
        f"{name}.tbd": STUB.format(
            path=f"/usr/lib/{name}.dylib", version=version, symbols=", ".join(symbols)
        )
        for name, (version, symbols) in libraries.items()
    }

    def write_stubs(directory: Path) -> None:
        for name, text in stubs.items():
            (directory / name).write_text(text)

    directory = toolchain.cached_build("link-stubs", stubs.values(), write_stubs)
    return [str(directory / name) for name in stubs]
