"""A cell that is corrected in the report, and what the next run learns from it."""

import json
from pathlib import Path

import openpyxl
import pytest
import yaml
from playwright.sync_api import expect

import factmine
from browsers import SELECT
from datasheets import markdown, ruled_pdf
from documents import write
from support.command import printed, result

pytestmark = pytest.mark.usefixtures("here")
FIELDS = ["heft:quantity:g", "supply voltage:quantity:V"]
FLAGS = ["--field", FIELDS[0], "--field", FIELDS[1], "--local-models", "none"]
QUICK = factmine.Settings(jobs=1, local_models="none")


def sheet(name, tare):
    rows = [["Item", "Data"], ["Supply voltage", "12 V"], ["Tare", tare], ["Load", "900 g"]]
    return ruled_pdf(name, "Gauge", rows, [140, 120])


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save decisions").click()
    download.value.save_as("decisions.json")
    return "decisions.json"


def cells(found, field):
    return {f["source"]: f["value"] for f in found["facts"] if f["field"] == field}


@pytest.mark.needs("chromium")
def test_a_selected_value_fills_its_cell_and_its_label_serves_the_other_sheets(report):
    files = sheet("a.pdf", "90 g"), sheet("b.pdf", "1.2 kg")
    first = factmine.table(*files, fields=FIELDS, settings=QUICK)
    first.save("first.json")
    page = report(first)
    page.locator("#table td button").first.click()
    page.get_by_role("button", name="Correct", exact=True).click()
    expect(page.locator("#leaf-1 text").first).to_be_attached()
    page.locator("#leaves").evaluate(SELECT, ["90 g", "90 g"])
    page.get_by_role("button", name="Save correction").click()
    expect(page.locator("#table td button").first).to_contain_text("90 g")
    decisions = saved(page)

    exported = result("export", "first.json", "--previous", decisions)
    again = result("table", *files, *FLAGS, "--previous", decisions)
    printed("export", "first.json", "--previous", decisions, "-o", "fields.yaml")

    assert cells(exported, "heft") == {"a.pdf": 90}
    assert cells(again, "heft") == {"a.pdf": 90, "b.pdf": 1200}
    assert not again["placeholders"]
    assert yaml.safe_load(Path("fields.yaml").read_text("utf-8"))["fields"][0]["aliases"] == [
        "tare"
    ]
    assert cells(result("table", "b.pdf", "--schema", "fields.yaml"), "heft") == {"b.pdf": 1200}


@pytest.mark.needs("chromium")
def test_a_near_label_is_picked_with_one_click(report):
    rows = [["Item", "Data"], ["Coil voltage", "12 V"], ["Test voltage", "500 V"]]
    path, flags = markdown("a.md", "Relay", rows), ["--field", "drive voltage:quantity:V"]
    page = report(factmine.table(path, fields=flags[1:], settings=QUICK))
    page.locator("#table td button").first.click()
    page.get_by_role("button", name="Use: Coil voltage").click()

    found = result("table", path, *flags, "--previous", saved(page))

    assert cells(found, "drive voltage") == {"a.md": 12}


def test_a_selection_that_is_no_value_of_the_field_is_refused_and_told():
    given = {"kind": "correct", "fact": "x", "source": "a.pdf", "field": "heft", "quote": "Gauge"}
    write("decisions.json", json.dumps({"rows": [], "columns": [], "amendments": [given]}))

    found = result("table", sheet("a.pdf", "90 g"), *FLAGS, "--previous", "decisions.json")

    assert cells(found, "heft") == {}
    assert "Not applied: 1" in found["notices"][0]
    assert {p["field"] for p in found["placeholders"]} == {"heft"}
    assert [fact["value"] for fact in found["facts"]] == [12]


def test_the_first_sheet_sorts_and_is_written_anew_unless_somebody_wrote_on_it():
    for name, mass, span in (("a.md", "< 2 kg", "-20 to 60 °C"), ("b.md", "900 g", "0 to 40 °C")):
        markdown(name, "Fan", [["Item", "Data"], ["Mass", mass], ["Temperature", span]])
    job = [
        "table",
        "a.md",
        "b.md",
        "--field",
        "mass:quantity:kg",
        "--field",
        "temperature:quantity",
    ]
    printed(*job, "-o", "one.xlsx")
    printed(*job, "--previous", "one.xlsx", "-o", "two.xlsx")
    printed(*job, "--previous", "two.xlsx", "-o", "three.xlsx")

    for book in map(openpyxl.load_workbook, ("one.xlsx", "three.xlsx")):
        first = book.worksheets[0]
        assert book.sheetnames[:2] == ["Comparison", "Table"]
        assert not any(name.startswith("Old") for name in book.sheetnames)
        assert list(first.values)[:3] == [
            ("Product", "mass (kg)", "temperature min (°C)", "temperature max (°C)"),
            ("a.md", 2, -20, 60),
            ("b.md", 0.9, 0, 40),
        ]
        assert (first["B2"].number_format, first["B2"].hyperlink.target) == ('"< "General', "a.md")
    first["F2"] = "Too heavy"
    book.save("three.xlsx")
    printed(*job, "--previous", "three.xlsx", "-o", "four.xlsx")
    assert openpyxl.load_workbook("four.xlsx")["Old Comparison"]["F2"].value == "Too heavy"
