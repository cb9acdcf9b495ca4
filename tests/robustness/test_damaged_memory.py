"""Damage costs the rows that it touches, is reported, and never becomes a wrong row."""

import pytest

from robustness import sample, truth
from robustness.memory import (
    BITS,
    ISA,
    RO_IVARS,
    RO_METHODS,
    RO_NAME,
    RO_PROPERTIES,
    RO_PROTOCOLS,
    RW_FIRST_SUBCLASS,
    RW_NEXT_SIBLING,
    RW_RO,
    SUPERCLASS,
    UNMAPPED,
    Memory,
)
from support import debug, run_program
from support.answers import refusal

pytestmark = [pytest.mark.sandbox, pytest.mark.xdist_group("damaged_memory")]

# For one command. A healthy one takes about a tenth of these.
PACKET_LIMIT, BYTE_LIMIT = 300, 8 << 20
COUNTS = [0xFFFFFFFF, 1_000_000]  # the second is within every limit, and so has to be tried
BAD_POINTERS = {
    "unmapped": lambda field, old: UNMAPPED,
    "misaligned": lambda field, old: old + 4,
    "itself": lambda field, old: field,
    "ones": lambda field, old: 2**64 - 1,
}
CATEGORY_METHODS, RW_FUTURE = 16, 1 << 30
CHILD = {"Child", "+[Child load]"}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return sample.build(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="module")
def stopped(app):
    with debug(app) as inside_load, debug(app) as in_main:
        inside_load.run_to("plugin_constructor")
        in_main.run_to("inspect")
        yield {"plugin_constructor": inside_load, "inspect": in_main}


@pytest.fixture
def memory(stopped):
    with Memory(stopped["inspect"]).restored() as memory:
        yield memory


@pytest.fixture
def memory_in_load(stopped):
    with Memory(stopped["plugin_constructor"]).restored() as memory:
        yield memory


def survives(memory, victims=(), reported_by=None, stop="inspect"):
    lldb = memory.lldb
    for command in sample.commands(sample.printed(lldb.program_output())):
        lldb.packets()
        result = lldb.run(f"objcload {command} --json")
        traffic = lldb.packets()
        assert traffic.total < PACKET_LIMIT, command
        assert traffic.bytes_out < BYTE_LIMIT, command
        assert not traffic.touching
        assert result.json["schema"] if result.succeeded else result.error
        assert lldb.run(f"objcload {command}").succeeded == result.succeeded
    assert truth.faults(lldb, stop, victims) == []
    if reported_by:
        assert lldb.json(f"objcload {reported_by}")["problems"]


def test_the_sample_runs_in_this_order(app):
    assert [line for line in run_program(app).splitlines() if "load]" in line] == truth.LOADS


@pytest.mark.parametrize("stop", ["plugin_constructor", "inspect"])
def test_nothing_is_lost_without_damage(stopped, stop):
    survives(Memory(stopped[stop]), stop=stop)
    assert stopped[stop].json("objcload list --all")["problems"] == []


@pytest.mark.parametrize(("below", "above"), [("Child", "Child"), ("Base", "Lazy")])
def test_a_cycle_of_superclasses(memory, below, above):
    memory.write(memory.cls(below) + SUPERCLASS, memory.cls(above))
    survives(memory, {"Base", "Child", "Lazy", *truth.CATEGORIES}, "list")


@pytest.mark.parametrize("link", [RW_FIRST_SUBCLASS, RW_NEXT_SIBLING])
def test_a_cycle_in_the_tree_of_classes(memory, link):
    made = sample.printed(memory.lldb.program_output())["made"]
    for cls in made, memory.cls("Child"):
        memory.write(memory.data(cls) + link, cls)
    survives(memory)


def test_a_cycle_of_headers(memory):
    first, last = (memory.pointer(memory.symbol(name)) for name in ("FirstHeader", "LastHeader"))
    second = next(at for at in (24, 80, 16) if memory.word(last + at) in (1, 3))
    memory.write(last + second, first | 1)
    survives(memory, reported_by="runtime")


@pytest.mark.parametrize("kind", BAD_POINTERS)
@pytest.mark.parametrize("field", ["isa", "superclass", "bits", "ro", "listing"])
def test_a_bad_pointer_in_a_class(memory, field, kind):
    cls = memory.cls("Child")
    address = {
        "isa": cls + ISA,
        "superclass": cls + SUPERCLASS,
        "bits": cls + BITS,
        "ro": memory.data(cls) + RW_RO,
        "listing": memory.section("app", "__objc_classlist"),
    }[field]
    old = memory.word(address)
    # The low bits of these hold flags.
    old += 8 * (kind == "misaligned" and field in ("isa", "bits"))
    memory.write(address, BAD_POINTERS[kind](address, old))
    survives(memory, CHILD, "list")


@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("field", [RO_METHODS, RO_PROTOCOLS, RO_IVARS, RO_PROPERTIES])
def test_a_huge_list_of_members(memory, field, count):
    members = memory.pointer(memory.ro(memory.cls("Base")) + field)
    memory.write(members + (0 if field == RO_PROTOCOLS else 4), count, size=4)
    survives(memory, reported_by="class Base")


@pytest.mark.parametrize("count", COUNTS)
def test_a_huge_array_of_method_lists(memory, count):
    memory.write(memory.pointer(memory.ext(memory.cls("Base")) + 8), count, size=4)
    survives(memory, {"Shared", "Plugin", "Hook"}, "class Base")


@pytest.mark.parametrize("count", COUNTS)
def test_a_huge_list_where_a_load_is(memory, count):
    metaclass = memory.pointer(memory.cls("Child") + ISA)
    memory.write(memory.pointer(memory.ro(metaclass) + RO_METHODS) + 4, count, size=4)
    survives(memory, {"+[Child load]"}, "list")


@pytest.mark.parametrize("count", [0xFFFFFFFF, 1 << 22])
@pytest.mark.parametrize("table", ["objc::allocatedClasses", "objc::unattachedCategories"])
def test_a_huge_table(memory, table, count):
    memory.write(memory.symbol(table) + 16, count, size=4)
    survives(memory, reported_by="runtime")


@pytest.mark.parametrize("count", [0xFFFFFFFF, 10_000])
def test_a_huge_list_of_images(memory, count):
    memory.write(memory.section("dyld", "__all_image_info") + 4, count, size=4)
    survives(memory, reported_by="images")


def test_a_bad_array_of_waiting_categories(memory):
    table, lazy = memory.symbol("objc::unattachedCategories"), memory.cls("Lazy")
    keys = {key % 2**64 for cls in (lazy, memory.pointer(lazy)) for key in (cls, -cls)}
    buckets = memory.pointer(table)
    for bucket in range(buckets, buckets + 24 * (memory.word(table + 16) % 2**32), 24):
        if memory.word(bucket) in keys:
            memory.write(bucket + 8, UNMAPPED)
            memory.write(bucket + 16, 2 << 1 | 1)
    survives(memory, {"Waiting"}, "categories")


@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("queue", ["loadable_classes_used", "loadable_categories_used"])
def test_a_huge_queue(memory_in_load, queue, count):
    memory_in_load.write(memory_in_load.symbol(queue), count, size=4)
    survives(memory_in_load, truth.LOADS[4:], stop="plugin_constructor")


@pytest.mark.parametrize("kind", BAD_POINTERS)
@pytest.mark.parametrize("queue", ["loadable_classes", "loadable_categories"])
def test_a_bad_pointer_to_a_queue(memory_in_load, queue, kind):
    address = memory_in_load.symbol(queue)
    memory_in_load.write(address, BAD_POINTERS[kind](address, memory_in_load.word(address)))
    survives(memory_in_load, truth.LOADS[4:], stop="plugin_constructor")


def test_a_name_that_runs_into_a_hole(memory):
    region = "(r := lldb.SBMemoryRegionInfo(), target.process.GetMemoryRegionInfo"
    made = sample.printed(memory.lldb.program_output())["made"]
    end = memory.evaluate(f"{region}({made}, r))[0].GetRegionEnd()")
    memory.write_bytes(end - 64, b"x" * 64)
    memory.write(memory.ro(memory.cls("Child")) + RO_NAME, end - 64)
    survives(memory, CHILD, "list")


def test_a_write_shows_at_once_and_so_does_its_undoing(stopped):
    lldb = stopped["inspect"]
    assert lldb.json("objcload class Child")["class"]["state"] == "initialized"
    with Memory(lldb).restored() as memory:
        memory.write(memory.cls("Child") + BITS, UNMAPPED)
        assert lldb.json("objcload class Child")["class"]["state"] == "unknown"
    assert lldb.json("objcload class Child")["class"]["state"] == "initialized"


def test_a_category_that_is_listed_twice(memory):
    entries = memory.section("app", "__objc_nlcatlist")
    memory.write(entries + 16, memory.word(entries + 8))
    survives(memory, {"+[Opener(Late) load]"}, "list")


def test_a_superclass_with_a_load_that_lies_inside_dyld(memory):
    copy, base = memory.section("dyld", "__all_image_info") + 1024, memory.cls("Base")
    for offset in range(0, BITS + 8, 8):
        memory.write(copy + offset, memory.word(base + offset))
    memory.write(memory.cls("Child") + SUPERCLASS, copy)
    survives(memory, reported_by="list")


@pytest.mark.parametrize("address", [1 << 63, 2**64 - 1, UNMAPPED, 4])
@pytest.mark.parametrize("form", ["class {:#x}", "object {:#x}", "method -[{:#x} ring]"])
def test_an_address_of_nothing(stopped, form, address):
    assert f"{address:#x}" in refusal(stopped["inspect"].run(f"objcload {form.format(address)}"))


def test_a_categorys_methods_on_the_heap(memory):
    (category,) = memory.lldb.json("objcload categories Hook")["categories"]
    base, heap = memory.cls("Base"), sample.printed(memory.lldb.program_output())["instance"]
    memory.write(heap, 1 << 32 | 24)  # one method, named as the class is
    memory.write(heap + 8, memory.word(memory.ro(base) + RO_NAME))
    memory.write(int(category["address"], 16) + CATEGORY_METHODS, heap)
    memory.write(memory.pointer(memory.ext(base) + 8) + 8, heap)
    assert "(Hook) in app" in memory.lldb.output("objcload class Base")


def test_a_realized_future_class_with_no_metaclass(memory):
    rw = memory.data(memory.cls("Child"))
    memory.write(rw, memory.word(rw) | RW_FUTURE)
    memory.write(memory.cls("Child") + ISA, 0)
    survives(memory, CHILD, "list")
