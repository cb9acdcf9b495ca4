"""Text follows LLDB's colour and width settings, and loses nothing to either."""

import re

import pytest

from support import apps, debug

COLOUR = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture(scope="module")
def earlier_list(tmp_path_factory):
    return tmp_path_factory.mktemp("earlier") / "list.json"


@pytest.fixture(scope="module")
def lldb(earlier_list):
    with debug(apps.garage()) as lldb:
        lldb.run_to("untouched")
        lldb.output(f"objcload list --json --output {earlier_list}")
        lldb.run_to("reported")
        lldb.output("objcload list")  # so a bare `diff` is the same whichever tests came before
        yield lldb


@pytest.fixture(params=[*apps.GARAGE_COMMANDS, "diff EARLIER"])
def command(request, earlier_list):
    return request.param.replace("EARLIER", str(earlier_list))


def shown(lldb, command, width, colour):
    lldb.output(f"settings set term-width {width}")
    lldb.output(f"settings set use-color {str(colour).lower()}")
    return lldb.output(f"objcload {command}")


@pytest.mark.parametrize("width", [60, 80, 200])
def test_lines_fit_the_terminal_and_nothing_is_lost(lldb, command, width):
    text = shown(lldb, command, width, colour=False)
    # One name or path that is too long is left whole, so that it can be copied.
    assert [line for line in text.splitlines() if len(line) > width and " " in line.strip()] == []
    assert " \n" not in text
    assert "".join(text.split()) == "".join(shown(lldb, command, 1000, colour=False).split())
    assert "\x1b" not in text
    coloured = shown(lldb, command, width, colour=True)
    assert coloured != text
    assert COLOUR.sub("", coloured) == text


def test_json_and_files_have_no_colour(lldb, command, tmp_path):
    assert "\x1b" not in shown(lldb, f"{command} --json", 60, colour=True)
    shown(lldb, f"{command} --output {tmp_path}/out", 60, colour=True)
    assert (tmp_path / "out").read_text() == shown(lldb, command, 1000, colour=False)
