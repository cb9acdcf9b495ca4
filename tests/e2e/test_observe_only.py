"""Looking writes nothing to the target and runs nothing in it."""

import pytest

from support import apps, debug
from support.answers import column

pytestmark = pytest.mark.sandbox


def commands(lldb):
    truck = lldb.json("objcload class Truck")["class"]["address"]
    return [*apps.all_garage_commands(lldb.program_output()), f"class {truck}"]


@pytest.mark.parametrize("options", [[], ["--disable-packet", "_M"]], ids=["jit", "no-jit"])
def test_no_packet_changes_or_resumes_the_target(options):
    with debug(apps.garage(), options=options) as lldb:
        for stop in "+[Vehicle load]", "untouched", "reported":
            lldb.run_to(stop)
            lldb.packets()
            for command in commands(lldb):
                lldb.output(f"objcload {command}")
                lldb.json(f"objcload {command}")
            traffic = lldb.packets()
            assert traffic.counts["x"] + traffic.counts["m"] > 0
            assert traffic.touching == {}, stop
        lldb.output("memory write $sp-512 0")  # the count does notice a write
        assert lldb.packets().touching


def test_looking_at_a_class_does_not_realize_it():
    with debug(apps.garage(), env={"OBJC_PRINT_CLASS_SETUP": "YES"}) as lldb:
        lldb.run_to("untouched")
        for command in commands(lldb):
            lldb.output(f"objcload {command}")
        assert "realizing class 'Vehicle'" in lldb.program_output()
        assert "realizing class 'Truck'" not in lldb.program_output()
        assert "Truck" in column(lldb.json("objcload list --state unrealized")["classes"])
