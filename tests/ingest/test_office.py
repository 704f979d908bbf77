import subprocess
import zipfile
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
from msoffcrypto.format.ooxml import OOXMLFile

import factmine
from documents import docx_of, markdown_of, read, resaved
from factmine_ingest import limits

pytestmark = pytest.mark.usefixtures("here")


def test_word_paragraphs_are_cited_by_their_place_in_the_file():
    path = docx_of("a.docx", "Scope", "", "The door shall close.")

    assert factmine.requirements(path).facts[0].evidence_path == "a.docx#paragraph=3"


def test_hidden_sheets_rows_and_columns_are_counted_and_not_read():
    book = openpyxl.Workbook()
    for row in [
        ("Tag", "Cost", "Duty"),
        ("P-1", 900, "It shall run."),
        ("P-2", 5, "It shall not."),
    ]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
    book.create_sheet("Old").sheet_state = "hidden"
    book["Old"]["A1"] = "The old pump shall run."
    book.save("a.xlsx")

    result = factmine.requirements("a.xlsx")

    assert [fact.evidence_path for fact in result.facts] == ["a.xlsx#Sheet!C2"]
    assert result.coverage.files[0].left_out == dict.fromkeys(
        ["hidden columns", "hidden rows", "hidden sheets"], 1
    )


def test_formula_with_no_stored_value_is_a_gap():
    book = openpyxl.Workbook()
    book.active.append(("Total", "=1+1"))
    book.save("a.xlsx")

    assert "formulas with no stored value" in read("a.xlsx").gaps[0].cause


def test_slides_are_cited_and_hidden_ones_counted():
    deck = pptx.Presentation()
    for text in ("The old crane shall go.", "The crane shall lift 2 t."):
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = text
    deck.slides[0].element.set("show", "0")
    deck.save("a.pptx")

    result = factmine.requirements("a.pptx")

    assert [fact.evidence_path for fact in result.facts] == ["a.pptx#slide=2"]
    assert result.coverage.files[0].left_out == {"hidden slides": 1}


def test_encrypted_word_file_opens_only_with_its_password():
    with (
        docx_of("plain.docx", "The vault shall lock.").open("rb") as plain,
        Path("a.docx").open("wb") as out,
    ):
        OOXMLFile(plain).encrypt("sesame", out)

    assert read("a.docx").gaps[0].cause == "needs a password"
    assert "other than" in read("a.docx", password="wrong").gaps[0].cause
    assert read("a.docx", password="sesame").text == "The vault shall lock."


def test_package_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2 * limits.MEGABYTE)
    with zipfile.ZipFile(docx_of("a.docx", "Text."), "a", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/media/zeros.bin", bytes(3 * limits.MEGABYTE))

    assert read("a.docx").gaps[0].cause == "is past the limit of 2 MB unpacked"


def test_tables_nested_past_the_limit_are_refused():
    document = parent = docx.Document()
    for _ in range(limits.NESTING + 2):
        parent = parent.add_table(1, 1).cell(0, 0)
    document.save("a.docx")

    assert "nested tables" in read("a.docx").gaps[0].cause


@pytest.mark.needs("soffice")
def test_epub_is_read():
    book = resaved(docx_of("a.docx", "The door shall close.", "The bell shall ring."), "epub")

    assert "The door shall close.\n\nThe bell shall ring." in markdown_of(book)


@pytest.mark.needs("soffice")
def test_slow_libreoffice_is_not_called_damage(here, monkeypatch):
    def too_slow(command, timeout, **_):
        raise subprocess.TimeoutExpired(command, timeout)

    monkeypatch.setattr(subprocess, "run", too_slow)
    (here / "a.rtf").write_text(r"{\rtf1 The door shall close.}")

    (gap,) = read("a.rtf").gaps

    assert (gap.cause, gap.remedy) == ("took LibreOffice over 300 s to convert", "save it as .docx")


def test_old_format_without_libreoffice_is_a_gap_with_a_remedy(here, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("factmine_ingest.programs._ON_MACOS", ())
    (here / "a.rtf").write_text(r"{\rtf1 The door shall close.}")

    assert read("a.rtf").gaps[0].remedy == "install LibreOffice, or save it as .docx"
