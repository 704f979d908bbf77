"""A workbook that people worked in stays theirs, and each answer stays on its requirement."""

import shutil
import tracemalloc

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font, PatternFill
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

import factmine
from documents import TESTS, resaved, write

pytestmark = pytest.mark.usefixtures("here")
GREEN = PatternFill("solid", fgColor="FF00AA00")
FIRST = (
    "V-01 The valve shall close in 4 s.\n\nV-02 The siren shall sound.\n\nV-03 Logs shall be kept."
)
SECOND = "V-00 Pipes shall be labelled _x0041_.\n\n" + FIRST.replace("4 s", "6 s")


def cells_of(sheet):
    header = [cell.value for cell in sheet[1]]
    rows = sheet.iter_rows(min_row=2, max_row=min(sheet.max_row, 50))
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    return [row for row in rows if row["Row id"].value]


def answered(source, by="Text"):
    """Each response repeats a cell of its row."""
    factmine.requirements(source).save("first.xlsx")
    book = openpyxl.load_workbook("first.xlsx")
    for row in cells_of(book.active):
        row["Response"].value, row["Status"].value = row[by].value, "Compliant"
    return book


def carried(book, source, name="second.xlsx"):
    book.save("worked.xlsx")
    factmine.carry_over(factmine.requirements(source), "worked.xlsx").save(name)
    return openpyxl.load_workbook(name, rich_text=True)


def column(book, *names, title="Requirements"):
    return [tuple(row[name].value for name in names) for row in cells_of(book[title])]


@pytest.mark.parametrize("folder", ["old", "new"])
def test_lots_whose_files_share_a_name_keep_their_own_answers(folder):
    for lot in ("b", "c", "d"):
        write(f"old/{lot}/terms.md", "The bidder shall name a site manager.")
    book = answered("old", by="Source")
    shutil.rmtree("old")
    for lot in ("a", "b", "d"):
        write(f"{folder}/{lot}/terms.md", "The bidder shall name a site manager.")

    assert column(carried(book, folder), "Source", "Response", "Change") == [
        (f"{folder}/a/terms.md", None, "new"),
        (f"{folder}/b/terms.md", "old/b/terms.md", "unchanged"),
        (f"{folder}/d/terms.md", "old/d/terms.md", "unchanged"),
        ("old/c/terms.md", "old/c/terms.md", "vanished"),
    ]


@pytest.mark.parametrize("figures", [(20, 30), (20, 10)])
@pytest.mark.parametrize(
    ("by", "text"),
    [
        (
            "Section",
            "# East\n\nThe tank shall hold {} m3.\n\n# West\n\nThe tank shall hold {} m3.",
        ),
        ("Id", "T-01 The tank shall hold {} m3.\n\nT-02 The tank shall hold {} m3."),
    ],
)
def test_an_answer_stays_in_place_when_it_takes_its_neighbours_figure(by, text, figures):
    book = answered(write("a.md", text.format(10, 20)), by)

    rows = column(carried(book, write("a.md", text.format(*figures))), by, "Response", "Change")

    assert [(cell == response, change) for cell, response, change in rows] == [
        (True, "changed")
    ] * 2


def test_answers_follow_their_text_when_near_twins_are_renumbered():
    def tanks(*sizes):
        rules = (f"T-0{n} The tank shall hold {size} m3." for n, size in enumerate(sizes, 1))
        return write("a.md", "\n\n".join(rules))

    rows = column(carried(answered(tanks(10, 20)), tanks(5, 10, 20)), "Text", "Response")

    assert [response and text == response for text, response in rows] == [None, True, True]


def test_a_new_priority_is_a_change():
    table = "ID,Requirement,Priority\nK-01,The gate shall log each entry.,{}\n"
    book = answered(write("a.csv", table.format("Should")))

    assert column(carried(book, write("a.csv", table.format("Must"))), "Change") == [("changed",)]


@pytest.mark.parametrize("name", ["Text", "Row id", "Source"])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_column_of_ours_may_be_renamed_or_deleted(name, is_deleted):
    book = answered(write("a.md", "The valve shall close.\n\nThe siren shall sound."))
    at = cells_of(book.active)[0][name].column
    book.active.cell(1, at, "Theirs")
    if is_deleted:
        book.active.delete_cols(at)

    new = carried(book, "a.md")

    assert [(a == b, c) for a, b, c in column(new, "Text", "Response", "Change")] == [
        (True, "unchanged")
    ] * 2
    assert "Notes" not in cells_of(new.active)[0]


@pytest.mark.parametrize("title", ["Requirements", "Offer"])
def test_a_backup_stays_a_backup(title):
    book = answered(write("a.md", FIRST))
    live = book.active
    live.title = title
    book.move_sheet(book.copy_worksheet(live), -3)
    cells_of(live)[0]["Response"].value = "Final"

    new = carried(book, "a.md")

    assert column(new, "Response", "Change", title=title)[0] == ("Final", "unchanged")
    assert len(cells_of(new[title])) == 3
    assert list(new.worksheets[0].values) == list(book.worksheets[0].values)


def test_two_sheets_of_which_either_may_be_the_matrix_are_refused():
    book = answered(write("a.md", FIRST))
    book.copy_worksheet(book.active).title, book.active.title = "May", "June"
    cells_of(book["June"])[0]["Response"].value = "Final"

    with pytest.raises(factmine.FactmineError, match="hide the one that is out of date"):
        carried(book, "a.md")


def test_a_changed_requirement_is_open_until_someone_looks_again():
    second = carried(answered(write("a.md", FIRST)), write("a.md", SECOND))
    third = carried(second, "a.md", "third.xlsx")

    for book in (second, third):
        assert column(book, "Status", "Response", "Earlier answer")[1:3] == [
            ("Open", "The valve shall close in 4 s.", "Changed, look again. Status: Compliant"),
            ("Compliant", "The siren shall sound.", None),
        ]
    tints = [cells_of(book.active)[1]["Change"].fill.fill_type for book in (second, third)]
    assert (tints, "Notes" in cells_of(third.active)[0]) == (["solid", None], False)


def test_formats_go_with_their_rows_and_own_sheets_stay_as_they_are():
    book = answered(write("a.md", FIRST))
    sheet, siren = book.active, cells_of(book.active)[1]
    words = CellRichText("Only ", TextBlock(InlineFont(b=True), "by day"))
    siren["Text"].fill, siren["Owner"].font, siren["Response"].value = GREEN, Font(i=True), words
    siren["Owner"].value, siren["Owner"].number_format = 0.5, "0%"
    sheet.row_dimensions[3].height, sheet.column_dimensions["B"].width = 44, 33
    sheet.conditional_formatting.add("A2:B4", FormulaRule(['$A2="V-00"'], fill=GREEN))
    sheet.conditional_formatting.add("C3", FormulaRule(['$A3="V-02"'], fill=GREEN))
    prices = book.create_sheet("Prices")
    prices["B2"], prices["B2"].fill, prices.sheet_state = 12, GREEN, "veryHidden"

    new = carried(book, write("a.md", SECOND))

    sheet, rows = new.active, cells_of(new.active)
    assert [row["Text"].fill == GREEN for row in rows] == [False, False, True, False]
    owner = rows[2]["Owner"]
    assert (owner.font.i, owner.number_format, rows[2]["Response"].value) == (True, "0%", words)
    assert (sheet.row_dimensions[4].height, sheet.column_dimensions["B"].width) == (44, 33)
    assert {
        str(formatting.sqref): formatting.rules[0].formula
        for formatting in sheet.conditional_formatting
    } == {
        "A2:B5": ['$A2="V-00"'],
        "C4": ['$A4="V-02"'],
    }
    assert (new["Prices"].sheet_state, new["Prices"]["B2"].fill == GREEN) == ("veryHidden", True)
    assert rows[0]["Evidence"].hyperlink.target == "a.md"


@pytest.mark.needs("soffice")
def test_formulas_give_what_they_were_written_for():
    book = answered(write("a.md", FIRST))
    sheet, status = book.active, cells_of(book.active)[0]["Status"]
    letter, added = status.column_letter, sheet.cell(1, sheet.max_column + 1, "Twice")
    for row in (2, 3, 4):
        sheet.cell(row, added.column, f"=A{row}&A{row}")
    sheet.auto_filter.ref = None
    sheet.add_table(Table(displayName="Matrix", ref=f"A1:{added.column_letter}4"))
    book.defined_names["Ids"] = DefinedName("Ids", attr_text="Requirements!$A$2:$A$4")
    sums = book.create_sheet("Sums", 0)
    wanted = {
        f'=COUNTIF(Requirements!{letter}:{letter},"Compliant")': "2",
        f'=VLOOKUP("V-01",Requirements!A2:Z4,{status.column},FALSE)': "Open",
        f"=Requirements!{added.column_letter}3": "V-02V-02",
        "=COUNTA(Ids)": "4",
        "=COUNTA(Matrix[Id])": "4",
        "=INDEX(Requirements!A3:A4,1)": "V-02",
        "=Requirements!B2": "The valve shall close in 6 s.",
        "=LEN(Requirements!B:B Requirements!1:1)": "4",
    }
    for formula in wanted:
        sums.append([formula])
    chart = BarChart()
    chart.add_data(Reference(sheet, 1, 2, 1, 4))
    sums.add_chart(chart)
    book.active = 0

    new = carried(book, write("a.md", SECOND))

    assert resaved("second.xlsx", "csv").read_text("utf-8").splitlines() == list(wanted.values())
    assert new["Sums"]._charts[0].series[0].val.numRef.f == "'Requirements'!$A$2:$A$5"


def test_a_formula_whose_rows_are_scattered_is_shown_and_not_calculated():
    book = answered(write("a.md", FIRST))
    book.create_sheet("Sums")["A1"] = "=COUNTA(Requirements!A2:A3)"
    valve, siren, logs = FIRST.split("\n\n")

    cell = carried(book, write("a.md", f"{valve}\n\n{logs}\n\n{siren}"))["Sums"]["A1"]

    assert (cell.data_type, cell.value.endswith("=COUNTA(Requirements!A2:A3)")) == ("s", True)


def test_by_way_of_a_saved_result_no_formula_reads_other_cells():
    book = answered(write("a.md", FIRST))
    sums = book.create_sheet("Sums")
    sums["A1"], sums["A2"], sums.sheet_state = "=Requirements!F2", "=B1+1", "hidden"
    book.save("first.xlsx")
    factmine.carry_over(factmine.requirements("a.md"), "first.xlsx").save("saved.json")

    factmine.load_result("saved.json").save("second.xlsx")

    sums = openpyxl.load_workbook("second.xlsx")["Sums"]
    assert (sums["A1"].data_type, sums["A2"].data_type, sums.sheet_state) == ("s", "f", "hidden")


def test_a_colour_in_the_last_cell_costs_no_memory():
    book = answered(write("a.md", FIRST))
    for sheet in (book.active, book.create_sheet("Own")):
        sheet["XFD1048576"].fill = GREEN
    tracemalloc.start()

    new = carried(book, "a.md")

    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (new.active["XFD1048576"].fill == GREEN, peak < 100e6) == (True, True)


def test_a_workbook_of_format_version_1_keeps_its_columns_and_answers():
    result = factmine.load_result(TESTS / "stored/result-1.json")
    old = openpyxl.load_workbook(TESTS / "stored/matrix-1.xlsx")

    factmine.carry_over(result, TESTS / "stored/matrix-1.xlsx").save("second.xlsx")

    new, names = openpyxl.load_workbook("second.xlsx"), [cell.value for cell in old.active[1]]
    assert [cell.value for cell in new.active[1]][: len(names)] == names
    assert column(new, "Row id", "Text", "Response") == column(old, "Row id", "Text", "Response")
    assert new.sheetnames == old.sheetnames


@pytest.mark.parametrize(
    ("heading", "change"),
    [("General valve safety", "unchanged"), ("General pump safety", "changed")],
)
def test_a_heading_changes_its_rows_only_with_its_subject(heading, change):
    book = answered(write("a.md", f"# General valve requirements\n\n{FIRST}"))

    new = carried(book, write("a.md", f"# {heading}\n\n{FIRST}"))

    assert column(new, "Change") == [(change,)] * 3
