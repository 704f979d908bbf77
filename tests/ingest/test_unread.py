"""Nothing is called absent, unchanged or complete on the strength of what was not read."""

import io
from pathlib import Path

import docx
import openpyxl
import pytest

from documents import png_of, write
from support.command import attempt, result

pytestmark = pytest.mark.usefixtures("here")

TITLE, MASS = "Data sheet for the conveyor.", "Mass: 480 kg"


def picture_in_word(text=MASS, name="sheet.docx"):
    document = docx.Document()
    document.add_paragraph(TITLE)
    document.add_picture(io.BytesIO(png_of(text)))
    document.save(name)
    return name


def test_a_replaced_picture_is_not_passed_as_no_change():
    old, new = picture_in_word(MASS, "old.docx"), picture_in_word("Mass: 930 kg", "new.docx")
    found = result("compare", old, new)
    assert found["changes"] or found["placeholders"] or not found["coverage"]["complete"]


def test_a_value_is_not_verified_as_its_cell_rounds_it():
    book = openpyxl.Workbook()
    for row in (("Property", "Value"), ("Colour", "Blue"), ("Rate", 7.4)):
        book.active.append(row)
    book.active["B3"].number_format = "0"
    book.save("rates.xlsx")
    (fact,) = result("table", "rates.xlsx", "--field", "rate:number")["facts"]
    assert fact["value"] == 7.4 or fact["confidence"] != "verified"


def test_a_file_whose_name_opens_with_a_tilde_can_be_verified():
    write("~draft.md", "The hoist shall stop at the upper limit.")
    attempt("requirements", ".", "-o", "facts.json")
    assert "Traceback" not in attempt("verify", "facts.json").stderr
    assert [fact["status"] for fact in result("verify", "facts.json")["facts"]] == ["current"]


def test_documents_in_the_output_folder_are_not_silently_dropped_in_another_form():
    write("papers/rules.txt", "Cleaners shall lock the side door.")
    write("papers/text/alarm.txt", "The caretaker shall test the alarm weekly.")

    for _ in range(2):
        assert attempt("convert", "papers", "-o", "papers/text").returncode == 0

    written = {path.as_posix() for path in Path("papers").rglob("*.md")}
    assert written == {"papers/text/rules.txt.md", "papers/text/text/alarm.txt.md"}
