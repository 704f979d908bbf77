"""Fields of tables that have roles for their columns, conditions, periods and scales."""

import csv
import io

import pytest

import factmine
from documents import html_table, in_format, write
from factmine import table

pytestmark = pytest.mark.usefixtures("here")

LIMITS = (
    ("Parameter", "Symbol", "Conditions", "Min", "Typ", "Max", "Unit"),
    ("Output-to-ground voltage (VEN = 0 V)", "VOG", "", "", "", "48", "V"),
    ("Switch resistance", "RSW", "VEN = 3 V", "", "61", "80", "mΩ"),
    ("Switch resistance", "RSW", "VEN = 5 V", "", "44", "57", "mΩ"),
    ("Storage temperature", "TSTG", "", "-35", "", "115", "°C"),
    ("Standby current", "ISB", "VIN = 9 V", "", "12", "20", "µA"),
    ("Fan relay coil current", "IFR", "", "", "", "2", "A"),
)
ACCOUNTS = """# Statement of income

(In millions of dollars, except per share amounts)

| | Three months ended June 30, 2023 | Three months ended June 30, 2022 | Six months ended June 30, 2023 |
|---|---|---|---|
| Net revenue: | | | |
| Products | $ 710 | $ 655 | $ 1,390 |
| Total net revenue | 905 | 840 | 1,770 |
| Net loss | (31) | (12) | (55) |
| Diluted earnings per share | $ 0.42 | $ 0.37 | $ 0.80 |
"""  # noqa: E501


def found(path, name, type="quantity", **more):
    schema = {"fields": [{"name": name, "type": type, **more}]}
    return table(path, schema=schema)


def values(path, name, type="quantity", **more):
    facts = found(path, name, type, **more).facts
    return [fact.value if fact.upper is None else (fact.value, fact.upper) for fact in facts]


@pytest.mark.parametrize("suffix", ["pdf", "html"])
def test_roles_of_columns_pick_the_figure(suffix):
    path = in_format(suffix, html_table(*LIMITS))

    assert values(path, "output-ground voltage", unit="V") == [48]
    assert values(path, "storage temperature", unit="degC") == [(-35, 115)]
    assert values(path, "minimum storage temperature", unit="degC") == [-35]
    assert values(path, "switch resistance", unit="ohm", which="max", at="VEN = 5 V") == [0.057]


def test_with_no_condition_asked_each_value_comes_with_its_own():
    facts = found(in_format("html", html_table(*LIMITS)), "maximum switch resistance").facts

    assert [(f.value, f.condition) for f in facts] == [(80, "VEN = 3 V"), (57, "VEN = 5 V")]


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("switch resistance", {"unit": "ohm", "at": "VEN = 12 V"}),
        ("switch resistance", {"unit": "V"}),
        ("maximum input voltage", {"unit": "V", "aliases": ["VIN"]}),
        ("fan current", {"unit": "A"}),
    ],
    ids=["other condition", "other dimension", "test condition", "sibling"],
)
def test_figure_of_something_else_is_no_value(name, more):
    assert values(in_format("html", html_table(*LIMITS)), name, **more) == []


def test_scale_and_period_belong_to_the_figure():
    path = write("accounts.md", ACCOUNTS)

    assert values(path, "total revenue", "money", at="the latest quarter") == [905e6]
    assert values(path, "net loss", "money", at="six months 2023") == [-55e6]
    assert values(path, "diluted earnings per share", "money", at="quarter 2022") == [0.37]


def test_labels_in_capitals_take_their_section():
    rows = (
        ("MODEL", "", "KS-12", "KS-24"),
        ("OUTPUT", "DC VOLTAGE", "12V", "24V"),
        ("OUTPUT", "VOLTAGE ADJ. RANGE", "11 ~ 13V", "22 ~ 26V"),
        ("INPUT", "VOLTAGE RANGE", "90 ~ 260V", "90 ~ 260V"),
    )
    path = in_format("html", html_table(*rows))

    assert values(path, "output voltage", unit="V") == [12, 24]
    assert values(path, "input voltage", unit="V") == [(90, 260)]


def test_label_in_the_fields_own_words_wins_over_one_of_the_same_stem():
    rows = ("Melting temperature", "218 °C"), ("Melt temperature", "265 °C")

    assert values(in_format("html", html_table(*rows)), "melting point", unit="degC") == [218]


@pytest.mark.parametrize(
    ("line", "name", "expected"),
    [
        ("Pour point: -12°C (10°F) - -3°C (27°F)", "pour point", (-12, -3)),
        ("Service temperature range: -20 to +85 °C", "maximum service temperature", 85),
        ("Service temperature: 32° to 140°F (0° to 60°C)", "service temperature", (0, 60)),
        ("Case temperature, each side: 70 °C", "case temperature", 70),
        ("- High service temperature (180 °C)", "service temperature", 180),
        ("Softening point/range: 96 ℃", "softening point", 96),
    ],
)
def test_spellings_of_a_figure(line, name, expected):
    assert values(write("a.md", f"# Resin\n\n{line}\n"), name, unit="degC") == [expected]


def test_stacked_figures_are_never_one_number():
    rows = (
        ("Rating", "Duty", "Min", "Max", "Unit"),
        ("Load power", "steady<br>boost", "–<br>–", "120<br>180", "W<br>W"),
        ("Load voltage", "any", "22", "28", "V"),
    )

    assert values(in_format("pdf", html_table(*rows)), "load power", unit="W") == [120, 180]


def test_page_number_in_the_contents_is_no_value():
    rows = "".join(f"| {t} | {n} |\n" for n, t in enumerate(("Fees", "Venue", "Audit"), 12))
    text = f"Contents\n\n| Terms | 1 |\n|---|---|\n{rows}\nThis Agreement binds both parties.\n"

    result = table(write("a.md", text), fields=["venue", "fees:number"])

    assert (result.facts, [p.reason for p in result.placeholders]) == ((), ["not_found"] * 2)


def test_advice_is_no_name():
    text = "Trade name: Harrow Degreaser\n\n## Disposal\n\nProduct: Take any rest to a depot.\n"

    assert values(write("a.md", text), "product name", "text") == ["Harrow Degreaser"]


def test_bound_and_condition_reach_the_csv(tmp_path):
    path = write("a.md", "Smoke point: > 210 °C\n\nDensity at 15 °C: 0.91 g/cm3\n")

    table(path, fields=["smoke point:quantity:degC", "density:quantity"]).save(tmp_path / "a.csv")

    row = next(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text("utf-8-sig"))))
    assert (row["smoke point"], row["density condition"]) == ("> 210 degC", "at 15 °C")


def test_row_of_a_family_sheet_denies_nothing_that_the_sheet_may_say_of_all():
    rows = ("Model", "KS-12", "KS-24"), ("Efficiency", "85 %", "88 %")
    path = write("a.html", html_table(*rows) + "<p>Packed, each has a weight near 2 kg.</p>")

    result = table(path, fields=["efficiency:percent", "net weight:quantity:kg"], rows=True)

    assert [(f.item, f.value) for f in result.facts] == [("KS-12", 85), ("KS-24", 88)]
    assert {placeholder.reason for placeholder in result.placeholders} == {"not_found"}


def test_form_with_two_columns_of_labels_keeps_each_value_with_its_own():
    rows = (
        ("Hire note", "", "Keep this with your copy of the contract", ""),
        ("Deposit", "$300", "Hire period", "14 days"),
        ("Daily fee", "$45", "Customer no.", "004417"),
        ("Depot<br>Delivery fee", "12 Quarry Lane<br>$60", "Minimum/maximum daily fee", "$30/$80"),
    )
    path = write("a.html", html_table(*rows))

    assert values(path, "daily fee", "money") == [45]
    assert values(path, "hire period") == [14]
    assert 12 not in values(path, "delivery fee", "money")


def test_label_does_not_answer_for_its_passive():
    path = write("a.html", html_table(("Issue", "7"), ("Replaces", "6"), ("Pages", "12")))

    assert values(path, "replaced by", "text") == values(path, "replaced by", "number") == []
    assert values(path, "replaces", "number") == [6]


def test_row_that_is_silent_on_the_condition_is_uncertain_but_at_room_temperature():
    path = in_format("html", html_table(*LIMITS))

    hot, room = (found(path, "output-ground voltage", at=at).facts for at in ("85 °C", "25 °C"))

    assert [fact.confidence for fact in (*hot, *room)] == ["uncertain", "verified"]


def test_date_among_labelled_values_heads_no_column(here):
    rows = [("Supplier", "Brook"), ("Issued", "2022-11-14"), ("Mass", "510 kg"), ("Head", "58 m")]
    cells = "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in rows)
    sheet = write("pump.html", f"<table>{cells}</table>")

    settings = factmine.Settings(local_models="none")
    (fact,) = factmine.table(sheet, fields=["mass:quantity"], settings=settings).facts

    assert (fact.claim, fact.condition) == ("Mass: 510 kg", None)
