"""A converted value is right, or is not given as sure."""

import pytest

import factmine
from documents import write

pytestmark = pytest.mark.usefixtures("here")
PLAIN = factmine.Settings(local_models="none", jobs=1)


def table_of(line, field):
    path = write("sheet.md", f"# Datasheet\n\n{line}\n")
    return factmine.table(path, fields=[field], settings=PLAIN)


def sure_values(line, field):
    found = table_of(line, field)
    return [fact.value for fact in found.facts if fact.confidence != "uncertain"]


@pytest.mark.parametrize(
    ("line", "field", "right"),
    [
        ("Insulation resistance: 100 MOhm", "insulation resistance:quantity:ohm", 100e6),
        ("Link rate: 100 MBit/s", "link rate:quantity:Mbit/s", 100),
    ],
)
def test_mega_is_not_read_as_milli(line, field, right):
    assert sure_values(line, field) == [pytest.approx(right)]


@pytest.mark.parametrize(
    ("line", "field", "right"),
    [
        ("Shaft speed: 1500 rpm", "shaft speed:quantity:Hz", [25]),
        ("Temperature rise: 80 K", "temperature rise:quantity:°C", [80]),
        ("Test pressure: 10 barg", "test pressure:quantity:bara", []),
        ("Vacuum: 10 MBAR", "vacuum:quantity:Pa", []),
        ("Payload: 25 mt", "payload:quantity:kg", []),
        ("Rating: 630 kVA", "rating:quantity:kW", []),
    ],
)
def test_units_are_converted_as_engineers_mean_them(line, field, right):
    assert sure_values(line, field) == right
    (outcome,) = table_of(line, field).outcomes
    assert [line.partition(": ")[2] in piece.quote for piece in outcome.evidence[:1]] == [True]


def test_a_two_digit_year_is_not_surely_decades_ahead():
    (fact,) = table_of("Date of birth: 25/03/58", "date of birth:date").facts

    assert (str(fact.value), fact.confidence) == ("1958-03-25", "uncertain")


def test_value_that_a_sentence_denies_is_no_cell():
    assert sure_values("It is not true that the rated power is 5 kW.", "rated power:quantity") == []
    assert sure_values("The rated power is 5 kW.", "rated power:quantity") == [5]
