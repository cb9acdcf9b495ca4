"""`objcload object` against what programs say of their own objects."""

import contextlib
import json
from collections import defaultdict
from pathlib import Path

import pytest

from programs import executable
from support import apps, debug
from support.answers import refusal, unwrapped

PROGRAMS = Path(__file__).with_name("object_programs")


class Stop:
    """A program stopped in inspect(), with the facts that it has printed."""

    def __init__(self, lldb):
        self.lldb = lldb
        lines = lldb.program_output().splitlines()
        self.facts = [json.loads(line) for line in lines if line.startswith("{")]
        self.objects = defaultdict(dict)
        for fact in self.facts:
            self.objects[fact.get("object")].update(fact)

    def command(self, label):
        return f"objcload object {self.objects[label]['address']}"

    def show(self, label):
        output = self.lldb.output(f"{self.command(label)} --json")
        shown = json.loads(output, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))
        assert shown["problems"] == []
        assert shown["class"] == self.objects[label]["class"]
        return shown

    def ivars(self, label):
        return {ivar["name"]: ivar for ivar in self.show(label)["ivars"]}

    def error(self, command):
        return refusal(self.lldb.run(command))


@contextlib.contextmanager
def stopped(source, env=None):
    with debug(apps.build(executable([PROGRAMS / source])), env=env) as lldb:
        lldb.run_to("inspect")
        yield Stop(lldb)


@pytest.fixture(scope="module")
def values():
    with stopped("values.m") as stop:
        yield stop


@pytest.fixture(scope="module")
def headers():
    with stopped("headers.m") as stop:
        yield stop


def without_reasons(value):
    if isinstance(value, dict):
        assert value["reason"]
        return {"bytes": value["bytes"]}
    return list(map(without_reasons, value)) if isinstance(value, list) else value


def test_ivars_are_the_runtimes_with_inherited_ones_first(values):
    expected = [fact for fact in values.facts if "offset" in fact]
    shown = values.show("sample")["ivars"]
    assert [{key: ivar[key] for key in expected[0]} for ivar in shown] == expected


def test_values_are_the_programs(values):
    ivars = values.ivars("sample")
    expected = {f["ivar"]: (f["value"], f.get("referent")) for f in values.facts if "ivar" in f}
    assert set(ivars) - set(expected) == {"first", "many"}
    assert expected == {
        name: (without_reasons(ivars[name]["value"]), ivars[name].get("referent"))
        for name in expected
    }


def test_a_huge_array_is_cut_and_says_so(values):
    ivars = values.ivars("sample")
    assert ivars["many"]["value"] == [-i for i in range(4096)]
    assert [name for name, ivar in ivars.items() if ivar.get("truncated")] == ["many"]


def test_encodings_that_the_compiler_does_not_write(values):
    ivars = values.ivars("made")
    assert [without_reasons(ivars[name]["value"]) for name in ("opaque", "narrow", "garbled")] == [
        {"bytes": "44332211"},
        -5,
        {"bytes": "06000000"},
    ]


def test_a_damaged_ivar_costs_only_itself(values):
    shown = values.lldb.json(values.command("Damaged"))
    ivars = {ivar["name"]: without_reasons(ivar["value"]) for ivar in shown["ivars"][3:]}
    assert ivars == {"astray": {"bytes": None}, "?": 0, "sound": 0}
    assert [problem["message"] for problem in shown["problems"]] == [
        "class Damaged: the offset of ivar unplaced cannot be read",
        "class Damaged: the name of ivar 3 cannot be read",
        "ivar astray of Damaged: it lies outside the instance",
    ]


def test_a_damaged_list_leaves_the_inherited_ivars(values):
    shown = values.lldb.json(values.command("Miscounted"))
    assert [ivar["name"] for ivar in shown["ivars"]] == ["isa", "letter", "inherited"]
    assert "its ivar list cannot be read" in shown["problems"][0]["message"]


def test_text_has_declarations_and_values(values):
    output = values.lldb.output(values.command("sample"))
    text = unwrapped(output)
    for expected in (
        "int grid[3][2] [[1, -2], [3, -4], [5, -6]]",
        "float single 0.1 ",
        "corner = {x = 0.25, y = -1e+300}",
        "id nothing nil",
        "(take:with:)",
        "struct Packed packed <01 02 00 00 00>",
        "-31 ... 99,968 more]",
    ):
        assert expected in text
    assert "\033" not in output


def test_an_address_may_be_decimal_or_come_from_backticks(values):
    address = values.objects["sample"]["address"]
    values.lldb.output("frame select 1")
    # LLDB 16 does not evaluate backticks for a plugin.
    evaluated = [] if "lldb version 16." in values.lldb.output("version") else ["`it`"]
    for operand in (int(address, 16), address.upper(), *evaluated):
        assert values.lldb.json(f"objcload object {operand}")["address"] == address


@pytest.mark.parametrize(
    ("operand", "message"),
    [
        ("0", "is nil"),
        ("0x10", "not mapped"),
        ("0x7654321000", "not mapped"),
        ("0x100000004", "not aligned"),
        ("self", "backticks"),
        ("0x", "backticks"),
        ("0x10+8", "backticks"),
        ("0x10000000000000000", "64 bits"),
        ("", "argument is missing"),
    ],
)
def test_bad_addresses_are_refused(values, operand, message):
    assert message in values.error(f"objcload object {operand}")


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("zeros", "not an object"),
        ("text", "not an object"),
        ("class", "is the class Sample, not an instance; see 'objcload class 0x"),
        ("metaclass", "is a metaclass"),
    ],
)
def test_what_is_no_instance_is_named(values, label, message):
    assert message in values.error(values.command(label))


@pytest.mark.parametrize("label", ["fresh", "held", "overflowed"])
def test_retain_counts_are_the_runtimes(headers, label):
    isa, count = headers.show(label)["isa"], headers.objects[label]["retain_count"]
    assert isa["nonpointer"]
    assert not any(isa[flag] for flag in ("has_assoc", "weakly_referenced", "deallocating"))
    assert not isa["has_cxx_dtor"]
    if isa["has_sidetable_rc"]:
        assert isa["retain_count"] is None
        assert isa["inline_retain_count"] == count - 128  # half of the full byte has moved
    else:
        assert isa["retain_count"] == isa["inline_retain_count"] == count


@pytest.mark.parametrize(
    ("label", "flag"),
    [("associated", "has_assoc"), ("weak", "weakly_referenced"), ("dying", "deallocating")],
)
def test_flags_follow_what_was_done_to_the_object(headers, label, flag):
    if not headers.objects[label].get("supported", True):
        pytest.skip("this runtime lacks the feature")
    isa = headers.show(label)["isa"]
    assert {key for key, value in isa.items() if value is True} == {"nonpointer", flag}


def test_a_plain_isa_claims_no_flags():
    with stopped("headers.m", {"OBJC_DISABLE_NONPOINTER_ISA": "YES"}) as stop:
        isa = stop.show("held")["isa"]
    assert {key for key, value in isa.items() if value is not None} == {"bits", "nonpointer"}
    assert isa["nonpointer"] is False


@pytest.mark.parametrize("tag", [0, 3, 6, 8, 135, 200])
def test_tagged_pointers(headers, tag):
    label = f"Tag{tag}"
    shown, payload = headers.show(label), headers.objects[label]["payload"]
    assert shown["class"] == label
    assert shown["ivars"] == []
    assert shown["tagged"] == {
        "tag": tag,
        "extended": tag >= 8,
        "payload": payload,
        "payload_bits": 52 if tag >= 8 else 60,
    }
    assert f"payload {payload}" in headers.lldb.output(headers.command(label))


def test_a_tag_with_no_class_is_no_object(headers):
    assert "no class is registered for tag 5" in headers.error(headers.command("unregistered"))
