"""A comparison's brief, in each form that it is handed over in."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import docx
import openpyxl
import pytest
from playwright.sync_api import expect

import factmine
from documents import SAMPLES, resaved, write
from servers import Reply
from support.command import attempt, result

pytestmark = pytest.mark.usefixtures("here")
KEPT = "# Yard rules\n\nThe yard lies east of the depot.\n\n"
ROOMS = [
    f"The {room} is cleaned by Alder Services on weekdays." for room in ("hall", "mess", "lab")
]
OLD = f"""{KEPT}Copyright 2024 Yard Trust

## Gates

The gate shall close in at most 20 s.

## Cleaning

{chr(10).join(sentence + chr(10) for sentence in ROOMS)}
## Boats

Boats are kept on the slip. Each boat should carry a lamp. Oars hang in the shed by the water.
"""
NEW = OLD.partition("## Boats")[0].replace("2024", "2025").replace("20 s", "8 s")


@pytest.fixture
def sides():
    return write("old.md", OLD), write("new.md", NEW.replace("Alder", "Birch"))


def test_changes_are_grouped_and_duties_lead_while_the_year_comes_last(sides):
    found = factmine.compare(*sides)

    summaries = [entry.summary for entry in found.brief]
    assert "Gates: stricter: “The gate shall close in at most [20 → 8] s.”" in summaries[:2]
    assert "2025" in summaries[-1]
    sizes = {entry.kind: len(entry.changes) for entry in found.brief}
    assert sizes == {"change": 1, "section": 4, "repeated": 3}
    assert sorted(n for e in found.brief for n in e.changes) == list(range(len(found.changes)))


def test_a_rejected_change_leaves_the_brief(sides):
    found = factmine.compare(*sides)
    found.save("a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    sheet = book["Changes"]
    column = sheet.max_column + 1
    sheet.cell(1, column, "Decision")
    for row in sheet.iter_rows(min_row=2):
        if any("8 s" in str(cell.value) or "mess" in str(cell.value) for cell in row):
            sheet.cell(row[0].row, column, "rejected")
    book.save("a.xlsx")

    left = result("compare", *sides, "--previous", "a.xlsx")

    assert book.sheetnames[0] == "Brief"
    assert "8" not in json.dumps([entry["summary"] for entry in left["brief"]], ensure_ascii=False)
    [repeated] = [entry for entry in left["brief"] if entry["kind"] == "repeated"]
    assert ["Birch" in left["changes"][n]["new"]["claim"] for n in repeated["changes"]] == [
        True
    ] * 2


@pytest.mark.needs("chromium")
def test_the_report_opens_on_the_brief_and_an_entry_unfolds(sides, report):
    page = report(factmine.compare(*sides))

    expect(page.locator("#brief > p")).to_have_text("5 modified, 4 removed")
    page.locator("#brief summary", has_text="3 places").click()
    page.locator("#brief details[open] button").last.click()
    expect(page.locator("#detail")).to_contain_text("lab")


@pytest.mark.needs("chromium")
def test_a_reviewer_says_which_side_of_a_conflict_holds(report):
    files = [write(f"{n}.md", f"The gate shall close within {n} s.") for n in (8, 20)]
    page = report(factmine.conflicts(*files))

    page.locator("#sides button", has_text="20 s").click()

    expect(page.locator("#comment")).to_have_value(re.compile("Holds: .*20 s.*20.md"))


@pytest.mark.needs("soffice")
def test_the_redline_holds_the_new_statements_and_the_old_as_libreoffice_reads_it(sides):
    found = factmine.compare(*sides)
    found.save("changes.docx")

    with ZipFile(resaved("changes.docx", "docx", "again")) as package:
        body = package.read("word/document.xml").decode()
    redline = body.partition(">Redline<")[2].partition("<w:tbl>")[0]

    for side, undone, count in (("new", "del", 5), ("old", "ins", 9)):
        kept = re.sub(rf"<w:{undone} [^>]*[^/]>.*?</w:{undone}>", "", redline)
        lines = [
            re.sub("<[^>]*>", "", paragraph)
            for paragraph in re.split("</w:p>", kept)
            if "Heading" not in paragraph
        ]
        claims = [fact.claim for change in found.changes if (fact := getattr(change, side))]
        assert sorted(line for line in lines[1:] if line not in ("", "Changes")) == sorted(claims)
        assert len(claims) == count


def test_a_model_may_join_entries_but_not_lose_a_change_or_invent_a_figure(sides, mock_model):
    plain = factmine.compare(*sides).brief
    entries = [
        {"ids": [3, 2, 99], "summary": "Boats and cleaning changed."},
        {"ids": [1, 2], "summary": "The gate must now close in 5 s."},
    ]
    mock_model.replies = [Reply({"entries": entries})]

    brief = factmine.compare(*sides, model=mock_model.settings()).brief

    assert brief[0].summary == "Boats and cleaning changed."
    assert brief[0].changes == plain[2].changes + plain[1].changes
    assert brief[1:] == (plain[0], plain[3])


def test_a_hyphen_inside_a_line_is_a_change():
    old, new = (
        write(f"{n}.md", f"Staff shall {w} the seats.")
        for n, w in enumerate(("recover", "re-cover"))
    )

    assert [change.summary for change in factmine.compare(old, new).changes] == [
        "recover → re-cover"
    ]


def test_a_new_date_in_a_footer_is_editorial_and_a_page_number_is_nothing():
    for name, footer in (
        ("old.docx", "Issued 3 May 2021, page 1"),
        ("new.docx", "Issued 9 June 2022, page 2"),
    ):
        document = docx.Document()
        document.add_paragraph("The gap shall be 5 mm.")
        document.sections[0].footer.paragraphs[0].text = footer
        document.save(name)

    assert [change.edits for change in factmine.compare("old.docx", "new.docx").changes] == [
        ("editorial",)
    ]


def test_a_note_that_one_format_sets_as_a_field_is_no_change():
    found = factmine.compare(*(SAMPLES.parent / "pump-station" / rev for rev in ("rev-a", "rev-b")))

    assert found.changes
    assert not [entry for entry in found.brief if "unstaffed" in entry.summary]


def test_each_half_of_a_split_statement_shows_only_its_own_edit():
    halves = (
        "The warden shall lock the north gate at dusk",
        "shall walk along the fence every {} hours",
    )
    old = write("old.md", f"{KEPT}{halves[0]} and {halves[1].format(4)}.")
    new = write("new.md", f"{KEPT}{halves[0]}.\n\nThe warden {halves[1].format(2)}.")

    changes = factmine.compare(old, new).changes

    removed = " ".join(w for change in changes for kind, w in change.words if kind == "removed")
    assert "4" in removed and "gate" not in removed and "fence" not in removed


def test_what_could_not_be_compared_fails_on_change():
    for side in ("old", "new"):
        write(f"{side}/a.md", KEPT)
    Path("new/b.pdf").write_bytes(b"%PDF-1.4 broken")

    assert attempt("compare", "old", "new", "--fail-on-change").returncode == 4
