import base64
import io
import json
from pathlib import Path

import numpy
import pymupdf
import pytest
from PIL import Image
from playwright.sync_api import expect

import factmine
from browsers import SELECT
from documents import docx_of, pdf_of, save, write
from factmine.exports.lines import lines_of
from factmine.review.carrying import carry_over
from support.command import printed
from support.command import result as result_of

pytestmark = pytest.mark.usefixtures("here")
in_chromium = pytest.mark.needs("chromium")
RULE = "The pump shall deliver 40 bar."
MISSED = "Paint is grey."


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def saved(page):
    with page.expect_download() as download:
        click(page, "Save decisions")
    download.value.save_as("decisions.json")
    return "decisions.json"


def decisions(*amendments):
    entries = [
        {"kind": "add", "fact": "added-1", "source": "a.txt"} | given for given in amendments
    ]
    return write("decisions.json", json.dumps({"rows": [], "columns": [], "amendments": entries}))


@in_chromium
def test_words_dragged_over_on_an_uncited_page_become_the_reviewers_fact(report):
    result = factmine.requirements(pdf_of("a.pdf", RULE, MISSED, "The fan shall stop."))
    page = report(result)
    page.locator("#reviewer").fill("Ada")
    click(page, "Open a page")
    page.get_by_role("spinbutton").fill("2")
    page.keyboard.press("Enter")
    box = page.locator("#leaf-2 text").bounding_box()
    middle = box["y"] + box["height"] / 2

    # It starts inside the first word.
    page.mouse.move(box["x"] + 15, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 30, middle, steps=3)
    page.mouse.up()
    expect(page.locator("#selection")).to_have_text(MISSED)
    page.get_by_label("Id", exact=True).press_sequentially("bar-7")
    click(page, "Add requirement")
    page.keyboard.press("a")
    page.reload()

    expect(page.locator("#list li")).to_have_count(3)
    expect(page.locator("#progress")).to_contain_text("1 of 3 decided")
    amended = factmine.carry_over(result, saved(page))
    fact, line = amended.facts[1], lines_of(amended)[1]
    assert (fact.claim, fact.label, fact.evidence_path) == (MISSED, "bar-7", "a.pdf#page=2")
    assert (fact.details, fact.confidence) == ({"added_by": "Ada"}, "supported")
    assert (line.change, line.answers) == ("unchanged", {"Decision": "accepted"})

    page = report(amended)
    expect(page.locator("#list li")).to_have_count(3)
    assert factmine.carry_over(result, saved(page)).facts == amended.facts


@in_chromium
def test_bounds_id_and_modality_are_corrected_undone_and_kept_for_a_second_round(report):
    result = factmine.requirements(docx_of("a.docx", "Pumps 🚰", RULE, MISSED, "It shall stop."))
    page = report(result)
    click(page, "Correct")
    expect(page.locator(".sought")).to_have_text(RULE)
    page.locator(".flow").evaluate(SELECT, ["The pump", "grey."])
    expect(page.locator("#selection")).to_have_text(f"{RULE} {MISSED}")
    click(page, "Save correction")
    page.keyboard.press("a")
    page.keyboard.press("j")
    for label in ("P-2", "wrong"):
        click(page, "Correct")
        page.get_by_label("Id", exact=True).fill(label)
        page.get_by_label("Modality").select_option("optional")
        click(page, "Save correction")
    page.keyboard.press("u")
    expect(page.locator("#list li")).to_contain_text([MISSED, "P-2"])

    for _ in range(2):
        amended = factmine.carry_over(result, saved(page))
        assert [(f.claim, f.label, f.modality, *f.details) for f in amended.facts] == [
            (f"{RULE} {MISSED}", None, "mandatory", "corrected_by"),
            ("It shall stop.", "P-2", "optional", "corrected_by"),
        ]
        assert [line.change for line in lines_of(amended)] == ["unchanged"] * 2
        page = report(amended)
        expect(page.locator("#progress")).to_have_text("1 of 2 decided")


@in_chromium
def test_page_of_an_uncited_file_is_unpacked_with_its_colours_and_pale_print(report):
    pdf_of("in/a.pdf", RULE)
    pdf = pymupdf.open()
    sheet = pdf.new_page()
    for n, colour in enumerate([(0, 0, 0), (1, 0, 0), (0, 0, 1), (0.85, 0.85, 0.85)]):
        sheet.insert_text((70, 90 + 17 * n), MISSED, color=colour)
    sheet.draw_rect((60, 60, 300, 400))
    zoom = 1400 / sheet.rect.height
    drawn = numpy.asarray(sheet.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).pil_image(), int)
    save(pdf, "in/b.pdf")
    page = report(factmine.requirements("in"), all_pages=True)

    click(page, "Coverage")
    page.locator(".map").last.get_by_role("button").click()

    source = page.locator(".leaf img[src]").get_attribute("src").partition(",")[2]
    shown = numpy.asarray(Image.open(io.BytesIO(base64.b64decode(source))).convert("RGB"))
    assert abs(shown - drawn).max() < 56
    assert (shown[drawn < 225] < 225).all()


@pytest.mark.parametrize("now", ["Pressure is 45 bar.", "Pressure is 4.5 bar.", None])
def test_selection_that_is_gone_is_a_placeholder(now):
    result = factmine.requirements(write("a.txt", f"{RULE}\n\nPressure is 4 bar."))
    write("a.txt", f"{RULE}\n\n{now}") if now else Path("a.txt").unlink()

    amended = factmine.carry_over(result, decisions({"quote": "Pressure is 4", "label": "P-9"}))

    assert amended.facts == result.facts
    (placeholder,) = amended.placeholders
    assert "as P-9: “Pressure is 4”" in placeholder.question
    assert placeholder.reason == ("unsupported" if now else "unreadable")


def test_selection_finds_its_own_place_in_a_revision_and_doubts_new_company():
    write("b/a.txt", f"{RULE}\n\nInside. {MISSED}\n\nOutside. {MISSED}\n\nNo doors are red.")
    previous = decisions(
        {"source": "a/a.txt", "quote": MISSED, "before": "Outside. ", "after": "\n\n"},
        {"source": "a/a.txt", "fact": "added-2", "quote": "doors are red.", "before": "All "},
    )

    amended = factmine.carry_over(factmine.requirements("b"), previous)

    assert [(fact.evidence_path, fact.confidence) for fact in amended.facts[1:]] == [
        ("b/a.txt:5", "supported"),
        ("b/a.txt:7", "uncertain"),
    ]
    assert factmine.carry_over(amended, previous).facts == amended.facts


def test_correction_that_is_disputed_or_of_other_wording_changes_no_fact():
    result = factmine.requirements(write("a.txt", RULE))
    correction = {"kind": "correct", "fact": result.facts[0].id, "modality": "optional"}
    previous = decisions(
        correction | {"of": {"text": RULE}, "is_disputed": True},
        correction | {"of": {"text": RULE.replace("40", "45")}},
    )

    amended = factmine.carry_over(result, previous)

    assert amended.facts == result.facts
    assert [p.reason for p in amended.placeholders] == ["conflict", "unsupported"]


@pytest.mark.parametrize("later", ["", "\n\nThe fan shall stop."], ids=["same", "longer"])
def test_verify_keeps_what_a_reviewer_added_and_corrected(later):
    result = factmine.requirements(write("a.txt", f"{RULE}\n\n{MISSED}"))
    correction = {"kind": "correct", "fact": result.facts[0].id, "of": {"text": RULE}}
    previous = decisions(
        correction | {"label": "P-1", "modality": "optional"},
        {"quote": MISSED, "before": "bar.\n\n", "label": "P-2", "modality": "mandatory"},
    )
    amended = factmine.carry_over(result, previous)
    write("a.txt", f"{RULE}\n\n{MISSED}{later}")

    assert [
        (f.label, f.modality, f.confidence, f.status) for f in factmine.verify(amended).facts
    ] == [
        ("P-1", "optional", "supported", "current"),
        ("P-2", "mandatory", "supported", "current"),
    ]


def test_verify_does_not_keep_a_selection_that_new_words_reverse():
    result = factmine.requirements(write("a.txt", f"{RULE}\n\nAll doors are red."))
    amended = factmine.carry_over(result, decisions({"quote": "doors are red.", "before": "All "}))
    assert [outcome.status for outcome in factmine.verify(amended).outcomes] == [
        "current",
        "current",
    ]

    write("a.txt", f"{RULE}\n\nNo doors are red.")

    assert [outcome.status for outcome in factmine.verify(amended).outcomes] == ["current", "stale"]


@in_chromium
def test_one_key_adds_what_was_unlisted(report):
    plain = "The lock is kept free of ice."
    result = factmine.requirements(write("a.md", f"1. {plain}\n\n2. {RULE}"))
    page = report(result)
    page.locator("#reviewer").fill("Ada")

    click(page, "Unlisted (1)")
    expect(page.locator("#unlisted")).to_contain_text("it has no modal verb")
    page.keyboard.press("a")

    expect(page.locator("#unlisted")).to_contain_text("Added")
    added = carry_over(result, saved(page)).facts[0]
    assert (added.claim, added.label, added.confidence) == (plain, "1", "supported")


@in_chromium
def test_correction_that_is_applied_to_all_like_it_teaches_the_next_run(open_tab):
    rules = [f"The keeper shall clear the {thing}." for thing in ("weir", "sluice", "culvert")]
    write(
        "a.md", "\n\n".join(f"LK-{n} {rule} Leaves gather there." for n, rule in enumerate(rules))
    )
    printed("requirements", "a.md", "-o", "report.html")
    tab = open_tab("report.html")
    tab.sign("Ada")

    tab.correct("sluice", ("The keeper shall clear the sluice", "sluice."), teaches=True)

    found = result_of("requirements", "a.md", "--previous", tab.save("decisions.json"))
    assert ([fact["claim"] for fact in found["facts"]], found["placeholders"]) == (rules, [])
