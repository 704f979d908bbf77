import openpyxl
import pytest
import xlsxwriter
from openpyxl.comments import Comment
from openpyxl.worksheet.table import Table

import factmine
from documents import as_strict, blocks_of, claims, read, resaved, tables_of, write
from factmine_ingest.document import Kind
from factmine_ingest.readers.office.number_formats import spell_value

pytestmark = pytest.mark.usefixtures("here")

PUMPS = [["Tag", "Flow (l/s)"], ["P-1", "12"], ["P-2", "18"]]
VALVES = [["Tag", "Bore (mm)"], ["V-1", "50"], ["V-2", "80"]]


def sheet_of(rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def saved(sheet):
    sheet.parent.save("a.xlsx")
    return "a.xlsx"


@pytest.mark.parametrize(
    "rows",
    [
        [*PUMPS, [], *VALVES],
        [*PUMPS, [], ["Valves"], *VALVES],
        [*PUMPS, *VALVES],
        [[*left, "", *right] for left, right in zip(PUMPS, VALVES, strict=True)],
    ],
    ids=["stacked", "titled", "touching", "side-by-side"],
)
def test_each_table_of_a_sheet_or_a_csv_file_has_its_own_header(rows):
    assert tables_of(saved(sheet_of(rows))) == [PUMPS, VALVES]
    assert tables_of(write("a.csv", "\n".join(map(",".join, rows)))) == [PUMPS, VALVES]


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        (PUMPS, [["P-3", "TBD"], ["P-4", "7"]]),
        (
            [["Mass", "4 kg"], ["Span", "3 m"], ["Power", "2 kW"]],
            [["Make", "Elm"], ["Bore", "9 mm"]],
        ),
    ],
)
def test_empty_row_between_groups_does_not_part_a_table(first, rest):
    assert tables_of(saved(sheet_of([*first, [], *rest]))) == [first + rest]


def test_row_of_units_belongs_to_the_header():
    (table,) = read(write("a.csv", "Tag,Flow,Head\n,l/s,m\nP-1,12,30\nP-2,18,25\n")).tables

    assert (len(table.header), len(table.body)) == (2, 2)


def test_padding_of_a_fixed_width_export_is_dropped():
    assert tables_of(write("a.csv", "Tag,Flow (l/s)\nP-1\0,12\nP-2,18\n")) == [PUMPS]


def test_table_objects_are_kept_apart_though_they_touch():
    staff = [["Name", "Role"], ["Ann", "Chair"]]
    rooms = [["Room", "Use"], ["Attic", "Store"]]
    sheet = sheet_of(staff + rooms)
    sheet.add_table(Table(displayName="Staff", ref="A1:B2"))
    sheet.add_table(Table(displayName="Rooms", ref="A3:B4"))

    assert tables_of(saved(sheet)) == [staff, rooms]


@pytest.mark.parametrize(
    ("value", "code", "spelled"),
    [
        (0.125, "0.0%", "12.5%"),
        (1234.5, '#,##0.00 "kg"', "1,234.50 kg"),
        (12, 'General" mm"', "12 mm"),
        (12, "#,##0.00\\ [$EUR]", "12.00 EUR"),
        (7, '"R-"000', "R-007"),
        (-5, "0;(0)", "-5 (shown as (5))"),
        (-5, "0;0-", "-5 (shown as 5-)"),
        (-5, '0" in";0" out"', "5 out"),
        (-5, r"_-* 0.00;\-* 0.00", "-5.00"),
        (150, '[>100]"high "0;0', "high 150"),
        (1.5, "# ?/?", "1 1/2"),
        (12300, "0.00E+00", "1.23E+04"),
        (0.1 + 0.2, "General", "0.3"),
        (45000.5, "[$-409]mmmm d, yyyy h:mm AM/PM;@", "March 15, 2023 12:00 PM"),
        (1.5, "[h]:mm", "36:00"),
        (2.5, "0", "2.5 (shown as 3)"),
        (-5, "0;[Red]0", "-5 (shown as 5)"),
        (1.25, "h:mm", "30:00 (shown as 6:00)"),
    ],
)
def test_number_is_spelled_in_its_format_and_loses_nothing(value, code, spelled):
    assert spell_value(value, code) == spelled


def test_stored_value_answers_where_its_cell_rounds_it():
    sheet = sheet_of([("Property", "Value"), ("Make", "Alder"), ("Gear ratio", 3.46)])
    sheet["B3"].number_format = "0.0"

    (fact,) = factmine.table(saved(sheet), fields=["gear ratio:number"]).facts

    assert fact.value == 3.46


@pytest.mark.parametrize(("price", "is_backed"), [("0.456", True), ("0.46", True), ("0.47", False)])
def test_claim_may_give_the_stored_value_or_the_displayed_one(price, is_backed):
    sheet = sheet_of([("Item", "Count", "Price"), ("Bolt", 3, 0.456), ("Nut", 4, 2)])
    sheet["C2"].number_format = "0.00"
    draft = write("draft.md", f"The price of a bolt is {price}.")

    assert bool(factmine.check(draft, saved(sheet)).facts) == is_backed


def test_rows_that_a_filter_or_a_group_hides_are_read():
    sheet = sheet_of([*PUMPS, ["P-3", "4"]])
    sheet.auto_filter.ref = "A1:B3"
    sheet.auto_filter.add_filter_column(0, ["P-2"])
    sheet.row_dimensions[2].hidden = True
    sheet.row_dimensions.group(4, 4, hidden=True)

    assert tables_of(saved(sheet)) == [[*PUMPS, ["P-3", "4"]]]
    assert read("a.xlsx").left_out == ()


def test_zero_that_stands_in_for_a_result_is_a_gap():
    with xlsxwriter.Workbook("a.xlsx") as book:
        book.add_worksheet().write_row(0, 0, ["Sum", "=5+6"])

    document = read("a.xlsx")

    assert "0" not in document.text
    assert "from B1" in document.gaps[0].cause


def test_strict_workbook_is_read():
    assert tables_of(as_strict(saved(sheet_of(PUMPS)))) == [PUMPS]


def test_note_on_a_cell_is_a_comment_and_no_requirement():
    sheet = sheet_of([("Id", "Text"), ("R-1", "The pump shall prime itself.")])
    sheet["B2"].comment = Comment("The pump shall be blue.", "Ann")

    assert blocks_of(saved(sheet), Kind.COMMENT) == ["Ann: The pump shall be blue."]
    assert claims(factmine.requirements("a.xlsx")) == ["The pump shall prime itself."]


def test_text_box_and_printed_footer_are_read():
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Pumps")
        sheet.insert_textbox("C4", "Each pump shall be tested.")
        sheet.set_footer("&LIssue 4&RPage &P")

    assert factmine.requirements("a.xlsx").facts[0].evidence_path == "a.xlsx#Sheet1!C4"
    assert blocks_of("a.xlsx", Kind.MARGIN) == ["Issue 4"]


@pytest.mark.needs("soffice")
@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_formula_of_an_older_workbook_keeps_its_stored_value(suffix):
    older = resaved(saved(sheet_of([("Draw", "=RAND()")])), suffix)

    first, second = read(older).text, read(older).text

    assert "Draw\t0." in first
    assert first == second


@pytest.mark.parametrize("last", ["P-3,end", 'P-3,"end"'])
def test_unclosed_quote_is_a_gap_that_names_its_row_and_swallows_no_other(last):
    path = write("a.csv", f'Tag,Note\nP-1,"two\nlines"\nP-2,"open\n{last}\n')

    assert "row 3 (line 4)" in read(path).gaps[0].cause
    assert tables_of(path) == [[["Tag", "Note"], ["P-1", "two\nlines"], ["P-3", "end"]]]
