import pytest

from factmine import Field
from factmine_extract.text.languages import language_of
from factmine_extract.values.typed_reading import ValueReader
from factmine_ingest.document import Span


def read(text, kind, elsewhere="", name="x", **options):
    whole = f"{text}\n{elsewhere}"
    field = Field(name=name, type=kind, **options)
    return ValueReader(whole, language_of(whole)).read(field, Span(0, len(text)))


@pytest.mark.parametrize(
    ("text", "kind", "value", "unit", "upper"),
    [
        ("1.234,5", "number", 1234.5, None, None),
        ("$50,000 364-day loan", "money", 50000, "$", None),
        ("1 234,5 kg", "quantity", 1234.5, "kg", None),
        ("1'234.50 CHF", "money", 1234.5, "CHF", None),
        ("12,34,567", "number", 1234567, None, None),
        ("$1.2 million", "money", 1_200_000, "$", None),
        ("($1,500.00)", "money", -1500, "$", None),
        ("– $5,099.00", "money", -5099, "$", None),
        ("4.25%", "percent", 4.25, "%", None),
        ("40bar", "quantity", 40, "bar", None),
        ("10–25 s", "quantity", 10, "s", 25),
        ("−20 °C to +60 °C", "quantity", -20, "°C", 60),
        ("-20...-5 °C", "quantity", -20, "°C", -5),
        ("between 2 and 40 bar", "quantity", 2, "bar", 40),
        ("1 1/2 in", "quantity", 1.5, "in", None),
        ("35 N·m", "quantity", 35, "N·m", None),
        ("12 m³/h", "quantity", 12, "m³/h", None),
        ("1.5e-3 mm", "quantity", 0.0015, "mm", None),
        ("eighteen (18) months", "quantity", 18, "months", None),
        ("3 May 2021", "date", "2021-05-03", None, None),
        ("the 3rd day of May, 2021", "date", "2021-05-03", None, None),
        ("3. März 2021", "date", "2021-03-03", None, None),
        ("May 2021", "date", "2021-05", None, None),
        ("2021-05-03", "date", "2021-05-03", None, None),
        ("25/12/2021", "date", "2021-12-25", None, None),
        ("No", "boolean", False, None, None),
        ("☐ No ☒ Yes", "boolean", True, None, None),
        ("☐ Steel ☒ Bronze ☐ Iron", "text", "Bronze", None, None),
    ],
)
def test_value_is_read_as_people_write_it(text, kind, value, unit, upper):
    assert [(v.value, v.unit, v.upper, v.doubt) for v in read(text, kind)] == [
        (value, unit, upper, None)
    ]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("EMP-2093", "number"),
        ("3.2.1", "number"),
        ("4/15/2013", "money"),
        ("5 kW", "percent"),
        ("31 February 2021", "date"),
        ("☐ Yes ☐ No", "boolean"),
        ("________", "text"),
        ("N/A", "text"),
    ],
)
def test_what_is_no_value_gives_none(text, kind):
    assert read(text, kind) == []


def test_tolerance_stays_beside_its_value():
    assert [(v.value, v.unit, v.tolerance) for v in read("230 V ±5%", "quantity")] == [
        (230, "V", "±5%")
    ]


def test_unit_is_converted_only_within_its_dimension():
    assert [(v.value, v.unit) for v in read("5500 W", "quantity", unit="kW")] == [(5.5, "kW")]
    assert read("12 kg", "quantity", unit="kW") == []


@pytest.mark.parametrize(
    ("name", "values"), [("water temperature", [100]), ("temperature rise", [117.78]), ("x", [])]
)
def test_temperature_is_converted_only_if_it_is_a_level_or_a_difference(name, values):
    found = read("212 °F", "quantity", unit="°C", name=name)

    assert [round(value.value, 2) for value in found] == values


def test_document_settles_an_ambiguous_date_or_it_stays_in_doubt():
    (alone,), (settled,) = read("03/05/2021", "date"), read("03/05/2021", "date", "25/12/2020")

    assert "2021-05-03" in alone.doubt
    assert (settled.value, settled.doubt, bool(settled.inferred)) == ("2021-05-03", None, True)


def test_document_settles_its_decimal_mark():
    assert read("1.250 kg", "quantity", "5,5 kW")[0].value == 1250
    assert read("1.250 kg", "quantity", "5.5 kW")[0].value == 1.25
