"""A workbook: a compliance matrix or a wide fact table, with placeholders and coverage."""

import datetime
import io
import textwrap
from collections.abc import Container, Sequence
from typing import Any

import xlsxwriter

from factmine.exports.context import Context
from factmine.exports.workbook.matrix import (
    COVERAGE_WIDTHS,
    HEADER_COLOUR,
    LINK_COLOUR,
    MOST_LINKS,
    Links,
    Matrix,
    coverage_rows,
    left_behind_rows,
    matrices_of,
    moment_of,
    unused_title,
)
from factmine.exports.workbook.overview import Overview, overviews_of
from factmine.exports.workbook.printing import A4, MARGIN, pages_across
from factmine.exports.workbook.seals import COVERAGE_SHEET, LEFT_BEHIND_SHEET
from factmine.output_marks import NAME
from factmine.results import ResultRecord
from factmine.review_records import DECISION, OFFER_VERDICTS, STATUSES, Grid, Typed, as_text
from factmine.wording import some_of


def write_xlsx(result: ResultRecord, context: Context) -> bytes:
    review, links = result.review, Links(context.folder)
    if review and review.left_behind:
        what = some_of([textwrap.shorten(text, 120) for text in review.left_behind], 10)
        context.told.append(f"Not carried over: {what}. The sheet “{LEFT_BEHIND_SHEET}” lists it.")
    if review and review.workbook:
        from factmine.exports.workbook.updating import update_workbook

        return update_workbook(result, review, review.workbook, links)
    book = _Book(links)
    for overview in overviews_of(result):
        book.add_overview(overview)
    for matrix in matrices_of(result, {}):
        book.add_matrix(matrix, review.above.get(matrix.role, ()) if review else ())
    book.add_coverage(result)
    if review:
        sheets = dict(review.sheets)
        if texts := left_behind_rows(review):
            kept = sheets.get(LEFT_BEHIND_SHEET, ())
            sheets[LEFT_BEHIND_SHEET] = tuple(dict.fromkeys((*kept, *((text,) for text in texts))))
        book.add_user_sheets(sheets, review.hidden or ())
    return book.finish()


class _Book:
    def __init__(self, links: Links) -> None:
        self._links = links
        self._content = io.BytesIO()
        self._book = xlsxwriter.Workbook(self._content, {"in_memory": True})
        self._book.set_properties({"keywords": NAME})
        self._formats: dict[tuple[Any, ...], Any] = {}

    def add_overview(self, overview: Overview) -> None:
        sheet, rows = self._book.add_worksheet(overview.title), overview.rows
        sheet.outline_settings(symbols_below=False)
        for column, width in enumerate(overview.widths):
            sheet.set_column(column, column, width)
        for column, cell in enumerate(rows[0]):
            self._write(sheet, 0, column, cell.value, tint=HEADER_COLOUR, bold=True)
        for row, cells in enumerate(rows[1:], 1):
            if row in overview.folded:
                sheet.set_row(row, None, None, {"level": 1, "hidden": True})
            for column, cell in enumerate(cells):
                look: dict[str, object] = {
                    "italic": cell.is_italic,
                    "num_format": cell.number_format,
                }
                look |= {"bg_color": cell.tint} if cell.tint else {}
                if (link := self._links.to(cell.where)) and sheet.hlink_count < MOST_LINKS:
                    look["font_color"] = LINK_COLOUR
                    sheet.write_url(row, column, "external:" + "#".join(filter(None, link)))
                write = sheet.write_string if isinstance(cell.value, str) else sheet.write
                write(row, column, cell.value, self._format(**look))
                if cell.note:
                    sheet.write_comment(row, column, cell.note, {"x_scale": 2.5, "y_scale": 1.5})
        # A blank row keeps the seal out of a sort.
        self._write(sheet, len(rows) + 1, 0, overview.seal)
        sheet.set_row(len(rows) + 1, None, None, {"hidden": True})
        sheet.freeze_panes(1, 1)
        if not overview.folded:
            sheet.autofilter(0, 0, len(rows) - 1 - overview.footer, len(overview.widths) - 1)
        _set_up_page(sheet, overview.widths)

    def add_matrix(self, matrix: Matrix, above: Grid) -> None:
        sheet, columns, top = self._book.add_worksheet(matrix.title), matrix.columns, len(above)
        self._write_grid(sheet, above, ())
        for at, column in enumerate(columns):
            sheet.set_column(at, at, column.width, None, {"hidden": column.is_hidden})
            style = self._format(bold=True, bg_color=column.colour, bottom=1)
            sheet.write_string(top, at, column.name, style)
        rows = zip(matrix.rows(), matrix.earlier, strict=True)
        for row, (values, earlier) in enumerate(rows, start=top + 1):
            formulas = (earlier and earlier.formulas) or {}
            for at, column in enumerate(columns):
                value = values[column.name]
                link = self._links.to(str(value)) if column.is_linked else None
                self._write(sheet, row, at, value, link, tint=column.tint_for(value))
                if formula := formulas.get(column.answer or ""):
                    sheet.write_comment(row, at, f"Was {formula}")
        last = top + max(len(matrix.lines), 1)
        sheet.freeze_panes(top + 1, 1)
        sheet.autofilter(top, 0, last, len(columns) - 1)
        is_of_offers = any(column.name == "Verdict" for column in columns)
        name, listed = (DECISION, OFFER_VERDICTS) if is_of_offers else ("Status", STATUSES)
        for at in (n for n, column in enumerate(columns) if column.answer == name):
            choices = {"validate": "list", "source": list(listed), "show_error": False}
            sheet.data_validation(top + 1, at, last, at, choices)
        _set_up_page(sheet, [column.width for column in columns if not column.is_hidden])
        sheet.repeat_rows(top)
        sheet.repeat_columns(0)

    def add_coverage(self, result: ResultRecord) -> None:
        sheet = self._book.add_worksheet(COVERAGE_SHEET)
        rows, header = coverage_rows(result)
        for column, width in enumerate(COVERAGE_WIDTHS):
            sheet.set_column(column, column, width)
        for row, values in enumerate(rows):
            for column, value in enumerate(values):
                self._write(sheet, row, column, value, bold=row == header)
        sheet.set_row(len(rows) - 1, None, None, {"hidden": True})
        _set_up_page(sheet, COVERAGE_WIDTHS)

    def add_user_sheets(self, sheets: dict[str, Grid], hidden: Container[str]) -> None:
        generated = [sheet.name for sheet in self._book.worksheets()]
        for name, grid in sheets.items():
            taken = [sheet.name for sheet in self._book.worksheets()]
            sheet = self._book.add_worksheet(unused_title(name, taken, "Old"))
            self._write_grid(sheet, grid, {*sheets, sheet.name}.difference(generated))
            if name in hidden:
                sheet.hide()

    def finish(self) -> bytes:
        self._book.close()
        return self._content.getvalue()

    def _write_grid(self, sheet: Any, grid: Grid, unmoved: Container[str]) -> None:
        """Write values and formulas.

        A formula that reads any but the `unmoved` sheets is written as text, since it would read
        other cells now."""
        for row, values in enumerate(grid):
            for column, value in enumerate(values):
                is_formula = isinstance(value, Typed) and value.kind == "formula"
                if is_formula and _reads_only(text := as_text(value or ""), sheet.name, unmoved):
                    sheet.write_formula(row, column, text)
                else:
                    self._write(sheet, row, column, value, wraps=False)

    def _write(
        self,
        sheet: Any,
        row: int,
        column: int,
        value: object,
        link: tuple[str, str] | None = None,
        *,
        tint: str | None = None,
        bold: bool = False,
        wraps: bool = True,
    ) -> None:
        """Write one cell. Text is always written as a string, never as a formula."""
        fill = {"bg_color": tint} if tint else {}
        style = self._format(bold=bold, text_wrap=wraps, **fill)
        if isinstance(value, Typed) and value.kind == "formula":
            sheet.write_string(row, column, value.text, style)
        elif isinstance(value, Typed | datetime.date):
            moment, shown = moment_of(value)
            sheet.write_datetime(row, column, moment, self._format(num_format=shown, align="left"))
        elif isinstance(value, bool | int | float):
            sheet.write(row, column, value, style)
        elif link and sheet.hlink_count < MOST_LINKS:
            style = self._format(font_color=LINK_COLOUR, underline=1)
            sheet.write_url(row, column, "external:" + "#".join(filter(None, link)), style)
            sheet.write_string(row, column, str(value), style)
        elif value:
            sheet.write_string(row, column, str(value), style)

    def _format(self, **properties: object) -> Any:
        key = tuple(properties.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format(
                {"valign": "top", "text_wrap": True} | properties
            )
        return self._formats[key]


def _set_up_page(sheet: Any, widths: Sequence[int]) -> None:
    sheet.set_paper(A4)
    sheet.set_landscape()
    sheet.set_margins(MARGIN, MARGIN)
    sheet.fit_to_pages(pages_across(widths), 0)
    sheet.print_across()
    sheet.hide_gridlines(0)


def _reads_only(formula: str, home: str, sheets: Container[str]) -> bool:
    from factmine.exports.workbook.formula_references import sheets_used

    return all(name in sheets for name in sheets_used(formula, home))
