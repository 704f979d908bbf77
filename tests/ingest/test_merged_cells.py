import docx
import openpyxl
import pptx
import pytest

from documents import read, tables_of, write

pytestmark = pytest.mark.usefixtures("here")

ROWS = [
    ["Model", "Pressure", ""],
    ["", "Min", "Max"],
    ["A1", "2 bar", "6 bar"],
    ["B2", "", "9 bar"],
]
MERGES = [((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 1), (3, 1))]


def fill(table):
    for first, last in MERGES:
        table.cell(*first).merge(table.cell(*last))
    for y, row in enumerate(ROWS):
        for x, text in enumerate(row):
            if text:
                table.cell(y, x).text = text


def in_word():
    document = docx.Document()
    fill(document.add_table(4, 3))
    document.save("a.docx")
    return "a.docx"


def in_powerpoint():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts.get_by_name("Blank"))
    fill(slide.shapes.add_table(4, 3, 0, 0, 900_000, 900_000).table)
    deck.save("a.pptx")
    return "a.pptx"


def in_excel():
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    for area in ("A1:A2", "B1:C1", "B3:B4"):
        book.active.merge_cells(area)
    book.save("a.xlsx")
    return "a.xlsx"


def in_html():
    return write(
        "a.html",
        "<table><tr><th rowspan=2>Model<th colspan=2>Pressure<tr><th>Min<th>Max"
        "<tr><td>A1<td rowspan=2>2 bar<td>6 bar<tr><td>B2<td>9 bar</table>",
    )


@pytest.mark.parametrize("build", [in_word, in_powerpoint, in_excel, in_html])
def test_merged_cells_fill_their_places_under_two_header_rows(build):
    path = build()

    assert tables_of(path) == [
        [
            ["Model", "Pressure", "Pressure"],
            ["Model", "Min", "Max"],
            ["A1", "2 bar", "6 bar"],
            ["B2", "2 bar", "9 bar"],
        ]
    ]
    assert [(len(table.header), len(table.body)) for table in read(path).tables] == [(2, 2)]
