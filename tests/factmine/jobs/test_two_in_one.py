"""A label with two units, and a question with two subjects."""

import pytest

import factmine
from documents import write

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(("unit", "value"), [("kg", 20), ("lb", 44)])
def test_label_with_two_units_gives_the_figure_that_is_printed_in_the_one_asked_for(unit, value):
    sheet = write("a.md", "| Property | Value |\n|---|---|\n| Mass, lb (kg) | 44 (20) |")

    (fact,) = factmine.table(sheet, fields=[f"mass:quantity:{unit}"]).facts

    assert (fact.value, fact.unit) == (value, unit)


def test_one_thing_is_asked_of_each_of_two_products():
    write("in/p-101.md", "# P-101\n\nMass: 42 kg")
    write("in/p-102.md", "# P-102\n\nMass: 57 kg")

    result = factmine.ask("What is the mass of the P-101 and the P-102?", "in")

    assert [(f.source, f.value) for f in result.facts] == [("in/p-101.md", 42), ("in/p-102.md", 57)]
