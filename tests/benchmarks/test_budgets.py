"""What commands cost in packets and bytes. Unlike times, those are the same on every machine."""

import pytest

from benchmarks import workloads
from benchmarks.meter import stopped
from benchmarks.workloads import CLASS_TABLE, NARROW

pytestmark = pytest.mark.sandbox

COUNT = 4_000
PACKET = 128 * 1024  # the most that one carries
# A class and its metaclass, each with an rw and that rw's malloc header, and the list's pointer.
BYTES_A_CLASS = 2 * (40 + 32 + 16) + 8
# The stack, libobjc's variables and classes, and so on.
OTHER_PACKETS, OTHER_BYTES = 30, 200_000
LATENCY_MS = 1  # a slow link, on which the reader's choice of spans does not depend on the load


@pytest.fixture(scope="module")
def dense():
    with stopped(workloads.dense(COUNT), LATENCY_MS) as meter:
        yield meter


@pytest.mark.parametrize("form", ["", " --json"])
def test_the_class_table_costs_its_classes_and_their_rws(dense, form):
    cost = dense.cold(CLASS_TABLE + form)
    assert cost.lines > COUNT
    assert cost.transferred <= COUNT * BYTES_A_CLASS + OTHER_BYTES
    assert cost.packets <= cost.transferred // PACKET + OTHER_PACKETS


def test_a_second_command_at_a_stop_reads_nothing_again(dense):
    dense.cold("objcload list --all")
    for command in ["list --all --json", "list --loads", "list --classes 'AppClass1*'", "why Late"]:
        assert dense.cost(f"objcload {command}").packets == 0, command


def test_a_scattered_heap_is_read_in_spans():
    with stopped(workloads.scattered(COUNT), LATENCY_MS) as meter:
        cost = meter.cold(CLASS_TABLE)
    assert cost.transferred <= COUNT * (BYTES_A_CLASS + 512 + 16) + OTHER_BYTES
    assert cost.packets <= cost.transferred // PACKET + OTHER_PACKETS


def test_a_thin_heap_is_not_read_whole():
    with stopped(workloads.thin_heap(COUNT), LATENCY_MS) as meter:
        cost = meter.cold(CLASS_TABLE)
    assert cost.lines > COUNT
    assert cost.packets <= workloads.ISLANDS + COUNT * BYTES_A_CLASS // PACKET + OTHER_PACKETS
    assert cost.transferred <= workloads.ISLANDS * 2 * 4096 + COUNT * BYTES_A_CLASS + OTHER_BYTES


def test_a_narrow_question_costs_no_more_in_a_larger_process():
    packets = []
    for images in 20, 100:
        with stopped(workloads.many_images(images, images * 20), LATENCY_MS) as meter:
            commands = [f"objcload {command}" for command in [*NARROW, "next"]]
            packets.append([meter.cold(command).packets for command in commands])
    assert all(large <= small + 4 for small, large in zip(*packets)), packets
    assert max(packets[1]) <= 2 * OTHER_PACKETS


def test_system_loads_that_are_not_read_are_still_counted():
    with stopped(workloads.many_images(20, 400)) as meter:
        omitted = meter.lldb.json("objcload list --loads")["omitted"]
        loads = meter.lldb.json("objcload list --loads --all")["loads"]
    assert omitted["loads"] == sum(load.get("system", False) for load in loads) >= 20


def test_headers_that_are_in_no_file_are_read_once_a_process():
    images, options = 100, ["--shared-cache", "--no-cache-files"]
    with stopped(workloads.many_images(images, images * 3), LATENCY_MS, options) as meter:
        first, after_a_step = (meter.cold("objcload images") for _ in range(2))
    assert first.transferred - after_a_step.transferred >= images * 4096
