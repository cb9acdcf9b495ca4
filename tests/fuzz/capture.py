"""Runs inside LLDB: saves a stopped process as a snapshot, for support/snapshot.c to replay."""

import json
from pathlib import Path

import lldb

PAGE = 4096
SCRIBBLE = b"\xaa" * 8
# Damage there tells nothing: no command decodes it.
DULL_SECTIONS = {"__text", "__stubs", "__stub_helper", "__cstring", "__unwind_info", "__LINKEDIT"}
SYMBOL_PREFIXES = {lldb.eSymbolTypeObjCClass: "OBJC_CLASS_$_"}


def symbols_of(target, module):
    for symbol in module:
        start = symbol.GetStartAddress().GetLoadAddress(target)
        if start != lldb.LLDB_INVALID_ADDRESS and symbol.GetName():
            yield {
                "name": symbol.GetName(),
                "key": SYMBOL_PREFIXES.get(symbol.GetType(), "")
                + (symbol.GetMangledName() or symbol.GetName()),
                "start": start,
                "size": symbol.GetSize(),
                "external": symbol.IsExternal(),
            }


def modules_of(target):
    for module in target.modules:
        header = module.GetObjectFileHeaderAddress().GetLoadAddress(target)
        if header != lldb.LLDB_INVALID_ADDRESS:
            symbols = list(symbols_of(target, module))
            yield {"path": module.file.fullpath, "header": header, "symbols": symbols}


def frames_of(thread):
    for frame in thread:
        if not frame.IsInlined():
            values = (value for value in frame.GetRegisters()[0] if value.GetValue())
            registers = {value.GetName(): value.GetValueAsSigned() for value in values}
            yield {"pc": frame.pc, "sp": frame.sp, "cfa": frame.GetCFA(), "registers": registers}


def pages_of(process):
    """Those that hold anything, each with the next, so that reads past the end of data work."""
    regions, region = process.GetMemoryRegions(), lldb.SBMemoryRegionInfo()
    for index in range(regions.GetSize()):
        regions.GetMemoryRegionAtIndex(index, region)
        start, empty = region.GetRegionBase(), 0
        size = region.GetRegionEnd() - start if region.IsReadable() else 0
        data = process.ReadMemory(start, size, lldb.SBError()) if size else b""
        for offset in range(0, len(data or b""), PAGE):
            page = data[offset : offset + PAGE]
            empty = 0 if page.strip(b"\0") else empty + 1
            if empty < 2 or size < 64 * PAGE:
                yield start + offset, page


def words_worth_damage(target, pages):
    for start, page in pages:
        distance = PAGE
        for offset in range(0, PAGE, 8):
            distance = distance + 1 if page[offset : offset + 8] in (bytes(8), SCRIBBLE) else 0
            if distance < 4:
                section = target.ResolveLoadAddress(start + offset).GetSection()
                if section.GetName() not in DULL_SECTIONS:
                    yield start + offset


def save(debugger, path, commands):
    target = debugger.GetSelectedTarget()
    pages = list(pages_of(target.process))
    snapshot = {
        "executable": target.executable.fullpath,
        "commands": [command.split() for command in commands],
        "modules": list(modules_of(target)),
        "threads": [list(frames_of(thread)) for thread in target.process],
        "pages": [start for start, _ in pages],
        "words": list(words_worth_damage(target, pages)),
    }
    Path(f"{path}.json").write_text(json.dumps(snapshot))
    Path(f"{path}.memory").write_bytes(b"".join(page for _, page in pages))
