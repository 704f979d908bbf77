"""A report holds no more of its sources than its reader needs."""

from pathlib import Path

import docx
import numpy
import openpyxl
import pptx
import pymupdf
import pytest

import factmine
from documents import pdf_of, save, write
from reports import all_text_in, data_in

pytestmark = pytest.mark.usefixtures("here")
RULE, SECRET = "The crane shall lift 5 t.", "Quillfeather"


def pages_in(report):
    return [(source, number) for source, number in data_in(report)["pageOf"]]


def test_a_file_that_nothing_cites_is_left_out_unless_all_pages_are_asked_for(cli):
    pdf_of("job/spec.pdf", RULE, "A page of plain words.")
    write("job/keys.txt", f"password: {SECRET}")

    told = cli("requirements", "job", "-o", "a.html").stderr
    cli("requirements", "job", "-o", "b.html", "--all-pages")

    assert "The report holds 2 examined pages of 1 file." in told
    assert [SECRET in all_text_in(name) for name in ("a.html", "b.html")] == [False, True]
    assert "for a report" in cli("requirements", "job", "--all-pages", status=2).stderr


def test_other_jobs_hold_only_the_cited_pages(cli):
    pdf_of("a.pdf", f"{SECRET} is our margin.", "Mass: 4 kg")

    told = cli("table", "a.pdf", "--field", "mass", "-o", "a.html").stderr
    cli("table", "a.pdf", "--field", "mass", "-o", "b.html", "--all-pages")

    assert (pages_in("a.html"), SECRET in all_text_in("a.html")) == ([("a.pdf", 2)], False)
    assert "1 cited page of 1 file" in told
    assert len(pages_in("b.html")) == 2


@pytest.mark.parametrize("all_pages", [False, True])
def test_comments_and_notes_stay_out(all_pages):
    word = docx.Document()
    word.add_comment(word.add_paragraph(RULE).runs, f"{SECRET} would accept 4 t")
    word.save(write("job/a.docx", ""))
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.placeholders[1].text = "The jib shall fold."
    slide.notes_slide.notes_text_frame.text = f"Do not mention {SECRET}."
    deck.save("job/b.pptx")
    pdf = pymupdf.open(pdf_of("plain.pdf", "The hook shall turn."))
    pdf[0].add_text_annot((40, 40), f"Ask {SECRET}.")
    save(pdf, "job/c.pdf")

    (result := factmine.requirements("job")).save("a.html", all_pages=all_pages)

    assert len(result.facts) == 3
    assert SECRET not in all_text_in("a.html")


def test_a_note_that_a_fact_cites_is_there_and_its_neighbour_is_not():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Crane"
    slide.notes_slide.notes_text_frame.text = f"{RULE} It is red.\nDo not mention {SECRET}."
    deck.save("a.pptx")

    factmine.requirements("a.pptx").save("a.html")

    assert ["It is red" in all_text_in("a.html"), SECRET in all_text_in("a.html")] == [True, False]


def test_a_comment_written_on_a_page_is_not_in_its_picture():
    def picture_of(name):
        factmine.requirements(name).save("a.html")
        return numpy.array(data_in("a.html")["pages"][0][0])

    pdf = pymupdf.open(pdf_of("plain.pdf", RULE))
    pdf[0].add_freetext_annot((100, 400, 400, 440), f"Ask {SECRET}.")

    assert picture_of(save(pdf, "noted.pdf")) == picture_of("plain.pdf")


def test_what_a_topic_filtered_out_is_not_beside_the_evidence():
    write("a.md", f"# Cranes\n\n{RULE}\n\n# Prices\n\n{SECRET} pays 31 percent more.")

    result = factmine.requirements("a.md", about="crane")
    result.save("a.html", all_pages=True)

    assert [fact.claim for fact in result.facts] == [RULE]
    assert RULE in all_text_in("a.html")
    assert SECRET not in all_text_in("a.html")


def test_a_workbooks_own_sheets_stay_out_and_that_is_said(cli):
    cli("requirements", write("a.md", RULE), "-o", "a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    book.create_sheet("Prices")["A1"] = SECRET
    book.save("a.xlsx")

    told = cli("requirements", "a.md", "--previous", "a.xlsx", "-o", "a.html").stderr

    assert (SECRET in all_text_in("a.html"), "leaves out the sheet “Prices”" in told) == (
        False,
        True,
    )


def test_export_away_from_the_sources_says_what_is_lacking(cli):
    cli("requirements", pdf_of("a.pdf", RULE, "Paint is grey."), "-o", "a.json")
    added = '{"kind": "add", "fact": "added-1", "source": "a.pdf", "quote": "Paint is grey."}'
    write("d.json", f'{{"rows": [], "columns": [], "amendments": [{added}]}}')
    Path("a.pdf").unlink()

    told = cli("export", "a.json", "--previous", "d.json", "-o", "a.html").stderr

    assert "Not applied: 1 of the additions and corrections, for want of a.pdf. Export in" in told
    assert "only quotes 1 file that had changed or gone: a.pdf" in told
