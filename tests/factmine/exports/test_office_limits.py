"""What Excel and Word need of the files that are handed over."""

import json
import re
import zipfile
from pathlib import Path
from urllib.parse import unquote

import docx
import openpyxl
import pytest
from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from support.command import printed
from workbooks import rows_of

pytestmark = pytest.mark.usefixtures("here")

SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def matrix(text, name="spec.md", to="a.xlsx", *more):
    Path(name).write_text(text, "utf-8")
    printed("requirements", name, "--jobs", 1, "-o", to, *more)


def rewrite(path, change):
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(path, "w") as book:
        for name, content in parts.items():
            book.writestr(name, change(content))


def as_excel_saves(content):
    return re.sub(rb"<t>(\s+)</t>", rb'<t xml:space="preserve">\1</t>', content)


def bare_blanks(path):
    """Excel strips such a run to nothing, and an empty run makes it repair the workbook."""
    with zipfile.ZipFile(path) as book:
        roots = [etree.fromstring(book.read(n)) for n in book.namelist() if n.endswith(".xml")]
    runs = (text for root in roots for text in root.iterfind(".//{*}r/{*}t"))
    return [run.text for run in runs if not (run.text or "").strip() and not run.get(SPACE)]


def with_print_area(area):
    name = f'<definedName name="_xlnm.Print_Area" localSheetId="0">{area}</definedName>'.encode()
    return lambda content: content.replace(b"</definedNames>", name + b"</definedNames>")


def names_of(path):
    with zipfile.ZipFile(path) as book:
        return book.read("xl/workbook.xml").decode()


def linked_files(path):
    cells = (cell for row in openpyxl.load_workbook(path).worksheets[0].iter_rows() for cell in row)
    return {unquote(cell.hyperlink.target).replace("\\", "/") for cell in cells if cell.hyperlink}


SPEC = "R-01 The pump shall start on demand.\n\nR-02 The lid shall lock.\n"
AMENDED = SPEC + "\nR-03 The door shall close by itself.\n"


def test_a_space_between_two_styled_words_survives_an_amendment():
    matrix(SPEC)
    book = openpyxl.load_workbook("a.xlsx")
    sheet = book.worksheets[0]
    column = [cell.value for cell in sheet[1]].index("Response") + 1
    bold, italic = TextBlock(InlineFont(b=True), "Yes,"), TextBlock(InlineFont(i=True), "partly")
    sheet.cell(2, column).value = CellRichText(bold, " ", italic)
    book.save("a.xlsx")
    rewrite("a.xlsx", as_excel_saves)
    assert bare_blanks("a.xlsx") == []
    matrix(AMENDED, "spec.md", "b.xlsx", "--previous", "a.xlsx")
    assert bare_blanks("b.xlsx") == []
    first = rows_of("b.xlsx")[0]
    assert (first["Id"], first["Response"]) == ("R-01", "Yes, partly")


def test_a_print_area_that_is_no_plain_block_survives_an_amendment():
    matrix(SPEC)
    rewrite("a.xlsx", with_print_area("Requirements!$A:$C"))
    matrix(AMENDED, "spec.md", "b.xlsx", "--previous", "a.xlsx")
    assert "Print_Area" in names_of("b.xlsx")


def test_evidence_links_to_a_file_whatever_its_name_holds():
    matrix(SPEC, "Pump specification, rev B.md")
    assert linked_files("a.xlsx") == {"Pump specification, rev B.md"}


def test_no_table_in_a_word_report_has_more_columns_than_word_opens():
    names = [f"Gauge {a}{b}x" for a in "bcdfghk" for b in "aeiouylmnr"]
    Path("gauges.md").write_text("".join(f"{n}: {i + 1} V\n\n" for i, n in enumerate(names)))
    Path("fields.json").write_text(json.dumps({"fields": names}))
    options = "--schema", "fields.json", "--local-models", "none", "--jobs", 1
    printed("table", "gauges.md", *options, "-o", "facts.docx")
    assert max(len(table.columns) for table in docx.Document("facts.docx").tables) <= 63
