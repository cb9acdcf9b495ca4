"""An option counts as on exactly when the runtime acts on it. Generations differ in that."""

import pytest

from support import debug


@pytest.mark.parametrize("value", ["YES", "1", "NO"])
def test_values_of_an_option(scenario, value):
    with debug(scenario("tutorial"), env={"OBJC_PRINT_LOAD_METHODS": value}) as lldb:
        lldb.run_to("main")
        is_on = "OBJC_PRINT_LOAD_METHODS" in lldb.json("objcload runtime")["options"]
        assert is_on == ("LOAD: " in lldb.program_output())
