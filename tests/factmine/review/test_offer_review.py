"""Verdicts that reviewers set, in the report and in the workbook, across revisions."""

import openpyxl
import pytest
from playwright.sync_api import expect

import factmine
from documents import write
from support.command import printed, result

pytestmark = pytest.mark.usefixtures("here")
TENDER = """id,text
R-1,The flow shall be at least 45 L/s.
R-2,The supplier shall repaint the stairwell walls.
R-3,The mass should not exceed 9 kg.
"""
ALDER = (
    "Flow: 50 L/s\n\nMass: 8 kg\n\nThe walls by the stairs get a fresh coat.\n\nWe bring ladders."
)
BIRCH = "Flow: 42 L/s\n\nMass: 7 kg\n\nStair walls are washed, and then painted white."


@pytest.fixture
def files():
    return write("tender.csv", TENDER), write("alder.md", ALDER), write("birch.md", BIRCH)


def verdicts(found):
    return {(a["label"], a["offer"]): a["verdict"] for a in found["assessments"]}


def decide(path, decisions):
    book = openpyxl.load_workbook(path)
    sheet = book["Assessments"]
    at = {cell.value: cell.column - 1 for cell in sheet[1]}
    for row in sheet.iter_rows(min_row=2):
        if said := decisions.get((row[at["Id"]].value, row[at["Source"]].value)):
            row[at["Decision"]].value = said
    book.save(path)


def test_the_workbook_has_the_matrix_and_a_sheet_with_questions_for_each_bidder(files):
    printed("assess", *files, "-o", "a.xlsx")

    book = openpyxl.load_workbook("a.xlsx")

    assert book.sheetnames[:4] == ["Matrix", "1 alder.md", "2 birch.md", "Assessments"]
    rows = list(book["Matrix"].values)
    assert rows[1][3:] == ("met", "not met")
    assert rows[4][1:] == ("Mandatory: met", None, 1, 0)
    assert book["Matrix"]["D2"].fill.fgColor.rgb != book["Matrix"]["E2"].fill.fgColor.rgb
    _, flow, *_ = book["2 birch.md"].values
    assert flow[3:7] == ("not met", "Flow: 42 L/s", "birch.md:1", "needs ≥ 45 L/s; offers 42 L/s")
    assert "R-1" in flow[7]
    assert "alder" not in str(list(book["2 birch.md"].values))


def test_a_verdict_lasts_until_its_evidence_changes_and_stays_with_its_bidder(files):
    printed("assess", *files, "-o", "a.xlsx")
    decide("a.xlsx", {("R-2", "alder.md"): "Met", ("R-1", "birch.md"): "partly"})
    write("birch.md", BIRCH.replace("42", "40"))
    revised = write("alder-2.md", ALDER + "\n\nOur office has moved.")
    tender = write("tender.csv", TENDER.replace("R-1,", "R-0,The seal shall be of rubber.\nR-1,"))
    arguments = "assess", tender, "birch.md", revised, "--previous", "a.xlsx"

    found = result(*arguments)
    printed(*arguments, "-o", "b.xlsx")

    assert verdicts(found)["R-2", "alder-2.md"] == "met"
    assert verdicts(found)["R-2", "birch.md"] == "to_check"
    assert verdicts(found)["R-1", "birch.md"] == "not_met"
    book = openpyxl.load_workbook("b.xlsx")
    assert "look again (was partly)" in str(list(book["Assessments"].values))
    assert [name for name in book.sheetnames if name[0].isdigit()] == ["1 birch.md", "2 alder-2.md"]
    assert verdicts(result(*arguments[:-1], "b.xlsx")) == verdicts(found)


def test_another_bidder_under_a_new_name_gets_no_verdict_of_one_that_left(files):
    printed("assess", *files[:2], "-o", "a.xlsx")
    decide("a.xlsx", {("R-2", "alder.md"): "met"})

    found = result("assess", files[0], files[2], "--previous", "a.xlsx")

    assert verdicts(found)["R-2", "birch.md"] == "to_check"
    assert [row["answers"] for row in found["review"]["vanished"] if row["answers"]] == [
        {"Decision": "met"}
    ]


@pytest.mark.needs("chromium")
def test_a_key_sets_a_verdict_and_other_evidence_is_picked_or_selected(files, open_tab):
    first = factmine.assess(*files)
    first.save("first.json")
    first.save("report.html", all_pages=True)
    tab = open_tab()
    page, walls = tab.page, tab.page.locator("#table tr", has_text="R-2").locator("button")

    walls.first.click()
    expect(page.locator(".pane").first).to_contain_text("shall repaint")
    expect(page.locator(".pane").nth(1)).to_contain_text("fresh coat")
    page.keyboard.press("m")
    expect(page.locator(".totals td").first).to_contain_text("2 met")
    page.locator(".pane", has=page.locator("mark", has_text="ladders")).get_by_role(
        "button"
    ).click()
    walls.last.click()
    page.keyboard.press("p")
    page.get_by_role("button", name="Select evidence").click()
    tab.select("painted", "white")
    page.get_by_role("button", name="Use as evidence").click()
    found = result("export", "first.json", "--previous", tab.save("decisions.json"))

    decided = [a for a in found["assessments"] if a["label"] == "R-2"]
    assert [(a["verdict"], a["overruled"], a["evidence"][0]["quote"]) for a in decided] == [
        ("met", "to_check", "We bring ladders."),
        ("partly", "to_check", "painted white"),
    ]
    printed("assess", *files, "--previous", "decisions.json", "-o", "report.html")
    tab.run("localStorage.clear()")
    tab.reload()
    expect(walls.first).to_contain_text("met✓ reviewed")
