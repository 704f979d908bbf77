"""A family's sheet has a row for each model, and a question may test several fields."""

import pytest

import factmine
from documents import markdown_table, write

pytestmark = pytest.mark.usefixtures("here")
QUICK = factmine.Settings(jobs=1, local_models="none")


@pytest.fixture
def pumps():
    models = markdown_table(
        ("Model", "WP-10", "WP-20", "WP-30", "WP-40"),
        ("Rated power [kW]", "1.1", "1.5", "2.2", "4.0"),
        ("Weight [kg]", "18", "18", "19", "31"),
    )
    return write("pumps.md", f"# WP pumps\n\n{models}\n\n## General\n\nSupply voltage: 400 V\n")


def test_a_value_outside_the_table_of_models_fills_each_row(pumps):
    fields = ["weight:quantity:kg", "supply voltage:quantity:V"]

    found = factmine.table(pumps, fields=fields, rows=True, settings=QUICK)

    volts = {f.item: (f.value, f.confidence) for f in found.facts if f.field == "supply voltage"}
    assert volts == {f"WP-{n}0": (400, "supported") for n in range(1, 5)}
    assert not found.placeholders


@pytest.mark.parametrize(
    ("question", "models"),
    [
        ("Which pumps have a weight below 20 kg and a rated power above 1.2 kW?", "20 30"),
        ("Which pumps have a supply voltage above 300 V and a weight above 20 kg?", "40"),
        ("Which pumps have a weight above 20 kg and a supply voltage above 500 V?", ""),
        ("Which pump with a weight below 20 kg has the highest rated power?", "30"),
    ],
)
def test_tests_of_several_fields_are_applied_to_each_model(pumps, question, models):
    [answer] = factmine.ask(question, pumps, settings=QUICK).answers

    assert [n for n in ("10", "20", "30", "40") if f"WP-{n}" in answer.text] == models.split()
