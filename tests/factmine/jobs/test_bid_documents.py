"""Tenders, regulations and their revisions, as a bid team receives them."""

import re
from functools import partial

import docx
import openpyxl
import pymupdf
import pytest

from documents import fact_with, markdown_table, word_file, write
from support.command import claims_from, printed, result

pytestmark = pytest.mark.usefixtures("here")
bid_file = partial(word_file, level=1)


def facts(path):
    return result("requirements", path)["facts"]


def typeset(name, *pages):
    """Each page is a list of (x, y, text, font, size)."""
    pdf = pymupdf.open()
    for runs in pages:
        page = pdf.new_page(width=612, height=792)
        for x, y, text, font, size in runs:
            page.insert_text((x, y), text, fontname=font, fontsize=size)
    pdf.save(name)
    return name


TENDER = """# Request for Proposal: Ferry Terminal

## 1 Site work

The Contractor shall hold a valid trade licence.

The Contractor shall insure the works.

The Contractor will sweep the quay at the end of each shift.

The Contractor is responsible for the storage of all piles and fenders.

Provide a lockable gate at the head of the slipway.
"""
CONDITIONS = [
    "The Contractor shall invoice once a month.",
    "The Owner shall pay within 30 days of an invoice.",
    "The Contractor shall keep a site diary.",
    "The Contractor shall name a site manager.",
    "The Owner shall give access to the quay.",
    "The Contractor shall report each accident in writing.",
    "The Contractor shall return all keys at completion.",
    "The Contractor shall remove its huts at completion.",
]


def test_an_appendix_with_ids_does_not_hide_the_duties_of_the_main_text():
    alone = claims_from("requirements", write("alone.md", TENDER))
    assert len(alone) == 5
    appendix = "\n\n".join(f"SPC-{n} {text}" for n, text in enumerate(CONDITIONS, 1))
    whole = write("whole.md", f"{TENDER}\n## Appendix C Special conditions\n\n{appendix}")
    assert set(alone) <= set(claims_from("requirements", whole))


def test_every_numbered_paragraph_under_a_lead_in_is_listed():
    rules = bid_file(
        "rules.docx",
        "# 4. Application for a permit",
        "4.1. The application shall be made by the keeper of the lift.",
        "4.2. It shall be accompanied by the following papers:",
        "4.2.1. A drawing of the shaft.",
        "4.2.2. The certificate of the rope maker.",
        "4.2.3. A signed statement of the rated load.",
        "4.3. The inspector shall answer within twenty days.",
        "4.4. The keeper shall display the permit in the car.",
        "4.5. The keeper shall report any change of ropes.",
    )
    listed = " ".join(claims_from("requirements", rules))
    for paper in ("drawing of the shaft", "rope maker", "statement of the rated load"):
        assert paper in listed


def test_the_second_level_bullets_of_word_keep_their_own_lead_in():
    def revision(name, bullet, font):
        runs, y = [(72, 90, "3 Services", "hebo", 14)], 120
        runs.append((72, y, "During the first year, the supplier shall:", "helv", 10))
        for lead, items in (
            (
                "Survey the tunnel. The Authority shall provide:",
                ("A key to each portal", "An escort for each visit"),
            ),
            (
                "Repair the lining. The Authority shall supply:",
                ("Drawings of the lining", "Power at both portals"),
            ),
        ):
            y += 22
            runs += [(80, y, "\u00b7", "symb", 10), (96, y, lead, "helv", 10)]
            for item in items:
                y += 19
                runs += [(116, y, bullet, font, 10), (128, y, item, "helv", 10)]
        return typeset(name, runs)

    found = facts(revision("services.pdf", "o", "cour"))
    claim = fact_with(found, "A key to each portal")["claim"]
    assert "The Authority shall provide" in claim
    assert " o " not in claim


def test_a_header_that_touches_the_text_is_no_part_of_it():
    things = ["meter", "valve", "hydrant", "pump", "filter", "tank"]

    def revision(name, issue, top):
        pages = []
        for n, thing in enumerate(things):
            runs = [
                (488, 46, f"Issue {issue}", "helv", 10),
                (468, 60, "9 March 2031", "helv", 10),
                (484, 74, f"Page {n + 1} of 6", "helv", 10),
            ]
            lines = [
                f"The customer shall keep the {thing} clear of soil, plants and stored goods,"
                " and shall let",
                f"the utility reach the {thing} on any working day without notice"
                " being given in advance.",
                f"The utility shall test the {thing} once a year and shall send the customer"
                " the outcome",
                f"of the test of the {thing} within a month of the day on which the test"
                " was carried out.",
            ]
            runs += [(110, top + 15 * k, line, "helv", 11) for k, line in enumerate(lines)]
            pages.append(runs)
        return typeset(name, *pages)

    changes = result("compare", revision("a.pdf", 4, 88), revision("b.pdf", 4, 130))["changes"]
    assert [(change["old"] or change["new"])["claim"] for change in changes] == []
    things[0] = "gauge"
    changes = result("compare", "a.pdf", revision("c.pdf", 4, 130))["changes"]
    assert ["gauge" in change["new"]["claim"] for change in changes] == [True, True]


def test_the_measure_and_not_the_hazard_is_the_requirement():
    rows = [
        ("Hazard no.", "Hazard", "Ref", "Measure"),
        (
            "1.1",
            "Stored grain may be spoiled when rain enters through the roof of the silo",
            "K1",
            "Roofs shall be sealed",
        ),
        (
            "1.2",
            "Dust may be ignited when a bearing of the conveyor runs hot for a long time",
            "K2",
            "Bearings are cooled",
        ),
        (
            "1.3",
            "A worker may be buried when a crust of grain gives way inside the silo",
            "K3",
            "Harnesses are worn",
        ),
    ]
    found = facts(write("silo.md", "# Measures\n\n" + markdown_table(*rows)))
    assert {fact["label"]: fact["claim"] for fact in found} == {row[2]: row[3] for row in rows[1:]}


def test_a_merged_cell_is_stated_once():
    document = docx.Document()
    grid = document.add_table(rows=6, cols=4)
    rows = [
        ("No.", "Fault", "Ref", "Measure"),
        ("1.1", "Frost in the pipe", "K1", "Pipes shall be lagged"),
        ("1.2", "Frost in the valve", "", ""),
        ("1.3", "Frost in the meter", "", ""),
        ("2.1", "Silt in the sump", "K2", "Sumps shall be flushed"),
        ("3.1", "Rust on the tank", "K3", "Tanks shall be painted"),
    ]
    for row, values in zip(grid.rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value
    for column in (2, 3):
        grid.cell(1, column).merge(grid.cell(3, column)).text = rows[1][column]
    document.save("measures.docx")
    assert fact_with(facts("measures.docx"), "lagged")["claim"].count("Pipes shall be lagged") == 1


def test_the_text_after_a_table_does_not_join_its_last_row():
    rows = [
        ("Ref", "Measure"),
        ("K1", "Pipes shall be lagged"),
        ("K2", "Sumps shall be flushed"),
        ("K3", "Tanks shall be painted"),
    ]
    after = "2. Measures against theft\n\nThey are listed below."
    text = f"# Measures\n\n{markdown_table(*rows)}\n\n{after}"
    assert (
        fact_with(facts(write("measures.md", text)), "Tanks")["claim"] == "Tanks shall be painted"
    )


def test_a_category_is_not_put_in_front_of_some_requirements():
    book = openpyxl.Workbook()
    book.active.append(["Requirement ID", "Category", "Non-functional requirement"])
    texts = [
        "Provide a log of each loan of a book to a reader",
        "Prevent reuse of old passwords",
        "Provide encrypted links between branches",
        "Allow a reader to change the language of the screens",
        "Record all failed logins",
        "Support barcode scanners",
    ]
    for n, text in enumerate(texts, 1):
        book.active.append([f"LIB.NFR.{n:03}", "Security – access", text])
    book.save("library.xlsx")
    assert claims_from("requirements", "library.xlsx") == texts


def test_a_may_in_an_opening_clause_does_not_make_a_shall_optional():
    text = (
        "Although only a few facts about the spill may be known as of the two hour limit for "
        "notice, the Operator shall send the spill report by that limit."
    )
    (fact,) = facts(write("spills.md", text))
    assert fact["modality"] == "mandatory"


def test_is_to_states_a_duty_in_a_tender():
    text = TENDER + "\nThe waiting room is to have underfloor heating in both halls."
    assert any(
        "underfloor heating" in claim
        for claim in claims_from("requirements", write("rfp.md", text))
    )


def test_a_short_answer_in_an_addendum_is_listed_with_its_question():
    addendum = bid_file(
        "addendum.docx",
        "# Addendum 2 to the Request for Proposal",
        "This addendum forms part of the contract documents. Bidders shall acknowledge it.",
        "1.1 Is a standby pump required?",
        "Yes, a standby pump is required for the dry dock.",
        "1.2 How many mooring bollards are required?",
        "14.",
        "1.3 What is the minimum clear width of the gangway?",
        "1.8 metres between the handrails.",
    )
    found = result("requirements", addendum)
    listed = [str(entry) for entry in found["facts"] + found["placeholders"]]
    assert any("bollards" in entry and re.search(r"\b14\b", entry) for entry in listed)


def test_an_id_whose_text_deletes_another_clause_is_listed():
    texts = [*CONDITIONS[:4], "Delete paragraph 8.2 in its entirety", *CONDITIONS[4:]]
    body = "\n\n".join(f"SC{n} {text}" for n, text in enumerate(texts, 1))
    found = facts(write("conditions.md", f"# Supplementary conditions\n\n{body}"))
    assert [fact.get("label") for fact in found] == [f"SC{n}" for n in range(1, 10)]


def test_a_number_in_quoted_wording_is_not_the_clause_of_later_conditions():
    conditions = bid_file(
        "conditions.docx",
        "# Supplementary conditions",
        "SC1 The Contractor shall invoice once a month.",
        "SC2 Add the following new paragraphs 3.1.7 and 3.1.8:",
        '"3.1.7 The Contractor shall keep a site diary.',
        '3.1.8 The Contractor shall name a site manager."',
        "SC3 The Owner shall give access to the quay.",
        "SC4 The Contractor shall return all keys at completion.",
        "SC5 The Contractor shall remove its huts at completion.",
    )
    assert fact_with(facts(conditions), "return all keys").get("clause") != "3.1.8"


def test_no_column_of_a_word_report_is_too_narrow_for_its_header():
    def revision(name, days):
        long = "and shall record the outcome in the log that is kept at the gate house " * 2
        rows = [
            (f"REQ-{n}", f"The keeper shall test gate {n} every {days} days {long}.", long)
            for n in range(1, 5)
        ]
        return write(
            name, "# 1 Gates\n\n" + markdown_table(("Id", "Requirement", "Rationale"), *rows)
        )

    printed("compare", revision("a.md", 30), revision("b.md", 14), "-o", "changes.docx")
    narrow = [
        cell.text
        for cell in docx.Document("changes.docx").tables[0].rows[0].cells
        # At least 4.5 points for a letter, and Word's margins in a cell.
        if cell.width and cell.width.pt < 4.5 * max(map(len, cell.text.split())) + 10.8
    ]
    assert narrow == []
