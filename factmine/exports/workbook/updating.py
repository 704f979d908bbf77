"""Write a result into a copy of the workbook that people worked in, so that it stays theirs.

No column moves, for a lookup counts columns. Each row goes to its new place with its formats.
"""

import datetime
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any
from urllib.parse import quote
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.cell import Cell, MergedCell
from openpyxl.comments import Comment
from openpyxl.packaging.relationship import get_rels_path
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.dimensions import ColumnDimension
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.table import TableColumn

from factmine.errors import FactmineError
from factmine.exports.workbook.dependents import follow_in_cell, follow_rows
from factmine.exports.workbook.formula_references import Repointer, RowMoves
from factmine.exports.workbook.matrix import (
    COVERAGE_WIDTHS,
    HEADER_COLOUR,
    LINK_COLOUR,
    MOST_LINKS,
    TINTS,
    Links,
    Matrix,
    MatrixColumn,
    coverage_rows,
    left_behind_rows,
    matrices_of,
    moment_of,
    unused_title,
)
from factmine.exports.workbook.overview import Overview, overviews_of
from factmine.exports.workbook.printing import pages_across
from factmine.exports.workbook.seals import COVERAGE_SHEET, LEFT_BEHIND_SHEET, OVERVIEW_SHEETS
from factmine.exports.workbook.streaming import Body, saved
from factmine.output_marks import NAME
from factmine.results import ResultRecord
from factmine.review_records import KeptBook, KeptSheet, Review, Row, Typed
from factmine_ingest.formats import explained
from factmine_ingest.gaps import UnreadableError

_CELLS = re.compile(rb"<((?:\w+:)?(?:sheetData|hyperlinks))>.*</\1>", re.DOTALL)
_LINK = re.compile(rb'<(?:\w+:)?Relationship [^>]*/relationships/hyperlink"[^>]*/>')
_PRINT_AREA, _SET_ASIDE = "_xlnm.Print_Area", "factmine.print.area"
_OTHER_AREA = re.compile(
    rb'name="_xlnm\.Print_Area"(?=[^>]*>(?!(?:[^<!(]+!\$[A-Z]+\$\d+(?::\$[A-Z]+\$\d+)?)+<))'
)
"""openpyxl drops a print area of whole columns or rows, and one that a formula gives."""
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_WRAPPED = Alignment(vertical="top", wrap_text=True)


def update_workbook(result: ResultRecord, review: Review, kept: KeptBook, links: Links) -> bytes:
    matrices = list(matrices_of(result, {role: [*old.ours] for role, old in kept.sheets.items()}))
    book = _opened(kept, [kept.sheets[m.role].part for m in matrices if m.role in kept.sheets])
    moves, updates = {}, {}
    for matrix in matrices:
        if old := kept.sheets.get(matrix.role):
            sheet = book[old.title]
        else:
            sheet = book.create_sheet(unused_title(matrix.title, book.sheetnames, "New"))
            sheet.freeze_panes, sheet.auto_filter.ref = "B2", "A1"
            sheet.page_setup.orientation, sheet.print_title_rows = "landscape", "1:1"
        update = _SheetUpdate(sheet, old or KeptSheet(sheet.title), matrix, links)
        moves[sheet.title], updates[sheet.title] = update.lay_out(), update
    follow_rows(book, moves)
    _renew_coverage(book, result, is_theirs=COVERAGE_SHEET in (*review.sheets, *moves))
    overviews = overviews_of(result)
    # The sheet of an offer that is gone, or has another name now.
    for title in kept.overviews - {overview.title for overview in overviews}:
        book.remove(book[title])
    for overview in overviews:
        _renew_overview(book, overview, links, is_theirs=overview.title in (*review.sheets, *moves))
    _list_left_behind(book, left_behind_rows(review))
    if NAME not in (book.properties.keywords or ""):
        book.properties.keywords = f"{book.properties.keywords or ''} {NAME}".strip()
    repointer = Repointer(moves)
    return saved(book, {title: update.body(repointer) for title, update in updates.items()})


def _opened(kept: KeptBook, emptied: list[str]) -> Any:
    """Open the workbook without the matrices' cells and links, which are many and already read."""
    patterns = dict.fromkeys(emptied, _CELLS) | dict.fromkeys(map(get_rels_path, emptied), _LINK)
    rest = io.BytesIO()
    try:
        with explained(kept.path), warnings.catch_warnings(action="ignore"):
            with ZipFile(io.BytesIO(kept.content)) as whole, ZipFile(rest, "w") as copied:
                for name in whole.namelist():
                    part = whole.read(name)
                    if name == "xl/workbook.xml":
                        part = _OTHER_AREA.sub(f'name="{_SET_ASIDE}"'.encode(), part)
                    copied.writestr(
                        name, patterns[name].sub(b"", part) if name in patterns else part
                    )
            book = load_workbook(rest, rich_text=True)
    except UnreadableError as error:
        raise FactmineError(f"{kept.path}: {error.gap.cause}; {error.gap.remedy}") from error
    for sheet in book.worksheets:
        if area := sheet.defined_names.pop(_SET_ASIDE, None):
            area.name = _PRINT_AREA
            sheet.defined_names[_PRINT_AREA] = area
    return book


def _list_left_behind(book: Any, texts: list[str]) -> None:
    if texts and LEFT_BEHIND_SHEET not in book.sheetnames:
        book.create_sheet(LEFT_BEHIND_SHEET).column_dimensions["A"].width = 120
    for text in texts:
        sheet = book[LEFT_BEHIND_SHEET]
        if all(cell.value != text for cell in sheet._cells.values()):
            cell = sheet.cell(sheet.max_row + bool(sheet._cells), 1)
            _fill(cell, _escaped(text))
            cell.alignment = _WRAPPED


def _emptied(book: Any, title: str, widths: Sequence[int], *, is_theirs: bool) -> Any:
    """Return an emptied sheet. If people wrote on the old one, it stays under another title."""
    for old in (s for s in book.worksheets if s.title.casefold() == title.casefold()):
        if is_theirs or old.title != title:
            old.title = unused_title(old.title, book.sheetnames, "Old")
    if title not in book.sheetnames:
        added = book.create_sheet(title, 0 if title in OVERVIEW_SHEETS else None)
        for column, width in enumerate(widths, 1):
            added.column_dimensions[get_column_letter(column)].width = width
    book[title]._cells.clear()
    book[title].row_dimensions.clear()
    return book[title]


def _renew_overview(book: Any, overview: Overview, links: Links, *, is_theirs: bool) -> None:
    rows, widths = overview.rows, overview.widths
    sheet = _emptied(book, overview.title, widths, is_theirs=is_theirs)
    for row, cells in enumerate(rows, 1):
        if row - 1 in overview.folded:
            sheet.row_dimensions[row].outlineLevel, sheet.row_dimensions[row].hidden = 1, True
        for column, content in enumerate(cells, 1):
            cell, link = sheet.cell(row, column), links.to(content.where)
            if link and row * len(cells) < MOST_LINKS:
                cell.hyperlink = Hyperlink("", target=quote(link[0]), location=link[1] or None)
            _fill(cell, _escaped(content.value))
            colour = f"FF{LINK_COLOUR[1:]}" if link else None
            cell.font = _font_of(cell, bold=row == 1, italic=content.is_italic, color=colour)
            cell.alignment, cell.number_format = _WRAPPED, content.number_format
            if tint := HEADER_COLOUR if row == 1 else content.tint:
                cell.fill = _solid(tint)
            if content.note:
                cell.comment = Comment(content.note, NAME, height=110, width=320)
    sheet.cell(len(rows) + 2, 1, overview.seal)
    sheet.row_dimensions[len(rows) + 2].hidden = True
    sheet.freeze_panes = "B2"
    if not overview.folded:
        sheet.auto_filter = AutoFilter(
            f"A1:{get_column_letter(len(widths))}{len(rows) - overview.footer}"
        )


def _renew_coverage(book: Any, result: ResultRecord, *, is_theirs: bool) -> None:
    sheet = _emptied(book, COVERAGE_SHEET, COVERAGE_WIDTHS, is_theirs=is_theirs)
    rows, header = coverage_rows(result)
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            cell = sheet.cell(row + 1, column + 1)
            _fill(cell, _escaped(value))
            cell.alignment, cell.font = _WRAPPED, _font_of(cell, bold=row == header)
    sheet.row_dimensions[len(rows)].hidden = True


class _SheetUpdate:
    def __init__(self, sheet: Any, old: KeptSheet, matrix: Matrix, links: Links) -> None:
        self._sheet, self._old, self._matrix, self._links = sheet, old, matrix, links
        self._styles: dict[tuple[object, ...], Any] = {}
        self._link_count = 0
        self._is_filtered = any(
            auto_filter and auto_filter.filterColumn
            for auto_filter in (
                sheet.auto_filter,
                *(table.autoFilter for table in sheet.tables.values()),
            )
        )
        self._width = max([0, *old.ours.values(), *old.theirs.values()])
        self._columns = self._placed_columns()
        listed = range(old.header + 1, old.last_listed + 1)
        counts = Counter(at for row in listed for at in old.looks.styles.get(row, {}).items())
        self._usual = {c: style for (c, style), n in counts.items() if 2 * n > len(listed)}

    def lay_out(self) -> RowMoves:
        old, matrix = self._old, self._matrix
        numbers = range(old.header + 1, old.header + 1 + len(matrix.lines))
        moved = {
            place: number
            for number, row in zip(numbers, matrix.earlier, strict=True)
            for place in (row.places if row else ())
        }
        listed = old.header + sum(line.change != "vanished" for line in matrix.lines)
        bottom = old.header + len(matrix.lines)
        moves = RowMoves(old.header, (old.last_listed, listed), (old.bottom, bottom), moved)
        self._clear_body()
        for place in sorted({*old.top, *old.looks.styles, *old.looks.rows}):
            if not old.header < place <= old.bottom:
                self._copy_row(place, moves.row(place) or place)
        self._write_header()
        self._sheet.cell(bottom, max(self._columns))  # The sheet states its own extent.
        for number, line, row in zip(numbers, matrix.lines, matrix.earlier, strict=True):
            if row and row.places:
                self._size_row(row.places[0], number, is_same=line.change != "changed")
        self._extend_ranges(moves)
        return moves

    def body(self, repointer: Repointer) -> Body:
        rows = zip(self._matrix.rows(), self._matrix.earlier, strict=True)
        for number, (values, row) in enumerate(rows, self._old.header + 1):
            cells = sorted(self._cells(number, values, row), key=lambda cell: cell.column)
            for cell in cells:
                follow_in_cell(cell, repointer)
            yield number, cells

    def _placed_columns(self) -> dict[int, MatrixColumn]:
        ours = {name.casefold(): at for name, at in self._old.ours.items()}
        placed, last = {}, self._width
        for column in self._matrix.columns:
            if column.answer is None:
                at = ours.get(column.name.casefold())
            else:
                at = self._old.theirs.get(column.answer)
                is_used = any(column.answer in line.answers for line in self._matrix.lines)
                if at is None and self._width and not is_used:
                    continue
            placed[at or (last := last + 1)] = column
        return dict(sorted(placed.items()))

    def _clear_body(self) -> None:
        """Clear the rows under the header, and unmerge them.

        Their notes are in a column now, and merged cells would hide other rows' values."""
        sheet, header = self._sheet, self._old.header
        for cells in [merged for merged in sheet.merged_cells.ranges if merged.max_row > header]:
            sheet.merged_cells.remove(cells)
        for at in [at for at in sheet._cells if at[0] > header]:
            del sheet._cells[at]

    def _copy_row(self, place: int, number: int) -> None:
        values, styles = self._old.top.get(place, {}), self._old.looks.styles.get(place, {})
        for column in {*values, *styles}:
            cell = self._sheet.cell(number, column)
            cell._style = copy(self._sheet.parent._cell_styles[styles.get(column, 0)])
            if column in values and not isinstance(cell, MergedCell):
                _fill(cell, values[column])
                self._restore(cell, place)
        self._size_row(place, number, is_same=True)

    def _restore(self, cell: Any, place: int) -> None:
        """Put back a person's formula, coloured words or link."""
        looks, at = self._old.looks, (place, cell.column)
        if at in looks.contents:
            cell._value, cell.data_type = looks.contents[at]
        if at in looks.links:
            target, location = looks.links[at]
            cell.hyperlink = Hyperlink(cell.coordinate, target=target, location=location)

    def _size_row(self, place: int, number: int, *, is_same: bool) -> None:
        """A row that needs a new look is neither hidden nor cut off."""
        was = self._old.looks.rows.get(place, {})
        flags = {name for name, value in was.items() if value in ("1", "true")}
        rows = self._sheet.row_dimensions
        if is_same and "customHeight" in flags and "ht" in was:
            rows[number].height = float(was["ht"])
        if is_same and "hidden" in flags and not self._is_filtered:
            rows[number].hidden = True
        if int(was.get("outlineLevel", 0)):
            rows[number].outlineLevel = int(was["outlineLevel"])
        if "customFormat" in flags:
            rows[number]._style = copy(self._sheet.parent._cell_styles[int(was.get("s", 0))])

    def _write_header(self) -> None:
        old = self._old
        for at, column in self._columns.items():
            cell = self._sheet.cell(old.header, at)
            if at > self._width:
                self._add_column(at, column)
                cell.font, cell.alignment = _font_of(cell, bold=True), _WRAPPED
                cell.fill, cell.border = _solid(column.colour), Border(bottom=Side("thin"))
            is_named = column.name in old.ours or old.theirs.get(column.name) == at
            if (at in old.renamed or not is_named) and not isinstance(cell, MergedCell):
                _fill(cell, _escaped(column.name))

    def _add_column(self, at: int, column: MatrixColumn) -> None:
        """One entry may set out many columns, and no two may overlap."""
        entries, letter = self._sheet.column_dimensions, get_column_letter(at)
        for entry in list(entries.values()):
            if entry.min and entry.min <= at <= entry.max:
                if entry.max > at:
                    rest = copy(entry)
                    rest.min, rest.index = at + 1, get_column_letter(at + 1)
                    entries[rest.index] = rest
                entry.max = at - 1
        entries[letter] = ColumnDimension(
            self._sheet, letter, width=column.width, hidden=column.is_hidden, min=at, max=at
        )

    def _cells(self, number: int, values: dict[str, object], row: Row | None) -> Iterator[Any]:
        place = row.places[0] if row and row.places else 0
        styles = self._old.looks.styles.get(place, {})
        for at in styles.keys() - self._columns.keys():
            yield Cell(self._sheet, number, at, None, self._sheet.parent._cell_styles[styles[at]])
        for at, column in self._columns.items():
            value = values[column.name]
            if value in (None, "") and at not in (styles if place else self._usual):
                continue
            is_kept = row is not None and row.answers.get(column.answer or "") == value
            value, shown = _with_number_format(value)
            cell: Any = Cell(self._sheet, number, at)
            _fill(cell, value if column.answer else _escaped(value))
            link = self._links.to(str(value)) if column.is_linked else None
            if link and self._link_count < MOST_LINKS:
                self._link_count += 1
                cell.hyperlink = Hyperlink("", target=quote(link[0]), location=link[1] or None)
            elif column.answer and is_kept and value is not None:
                self._restore(cell, place)
            tint = column.tint_for(value)
            key = at, styles.get(at), bool(place), tint, shown, link is not None
            if key not in self._styles:
                self._styles[key] = self._style(*key)
            cell._style = self._styles[key]
            yield cell

    def _style(
        self,
        at: int,
        old_style: int | None,
        is_old: bool,
        tint: str | None,
        shown: str,
        is_link: bool,
    ) -> Any:
        """A new row looks like most of the others, except for their colour, which may be a
        verdict."""
        style = old_style if is_old else self._usual.get(at)
        cell: Any = Cell(
            self._sheet, 1, at, style_array=self._sheet.parent._cell_styles[style or 0]
        )
        if style is None:
            cell.alignment = _WRAPPED
        colour = getattr(cell.fill, "fgColor", None)
        has_our_tint = tint is not None and colour and f"#{str(colour.rgb)[2:]}" in TINTS.values()
        if not is_old or has_our_tint:
            entries = self._sheet.column_dimensions.values()
            fills = (copy(e.fill) for e in entries if e.min and e.min <= at <= e.max)
            cell.fill = next(fills, PatternFill())
        if tint and not cell._style.fillId:
            cell.fill = _solid(tint)
        if shown and not is_date_format(cell.number_format):
            cell.number_format = shown
        if is_link and style is None:
            cell.font = _font_of(cell, color=f"FF{LINK_COLOUR[1:]}", underline="single")
        return cell._style

    def _extend_ranges(self, moves: RowMoves) -> None:
        """Extend filters, print areas and tables.

        Filters are cleared, or they would hide new rows."""
        sheet, header, width = self._sheet, self._old.header, max(self._columns)
        last = max(moves.bottom[1], header + 1)
        if sheet.auto_filter.ref:
            sheet.auto_filter.ref = f"A{header}:{get_column_letter(width)}{last}"
            sheet.auto_filter.filterColumn, sheet.auto_filter.sortState = [], None
        if sheet.print_area:
            sheet.print_area = [self._grown(area, moves).coord for area in sheet._print_area.ranges]
        elif sheet.page_setup.fitToHeight == 0 and _PRINT_AREA not in sheet.defined_names:
            # New columns would make the print smaller.
            pages = pages_across(c.width for c in self._columns.values() if not c.is_hidden)
            sheet.page_setup.fitToWidth = max(pages, sheet.page_setup.fitToWidth or 1)
        for table in sheet.tables.values():
            if (was := CellRange(table.ref)).min_row != header:
                continue
            cells, columns = self._grown(was, moves), table.tableColumns
            first = max(column.id for column in columns) + 1
            ids = range(first, first + cells.max_col - was.max_col)
            table.tableColumns = [*columns, *(TableColumn(id=number, name="") for number in ids)]
            for at, column in enumerate(table.tableColumns, cells.min_col):
                column.name = str(sheet.cell(header, at).value or column.name)
            table.ref, table.sortState = cells.coord, None
            if table.autoFilter:
                cells.shrink(bottom=table.totalsRowCount or 0)
                table.autoFilter.ref, table.autoFilter.filterColumn = cells.coord, []

    def _grown(self, was: Any, moves: RowMoves) -> Any:
        first, last = moves.span(was.min_row, was.max_row) or (was.min_row, was.max_row)
        # The seal is hidden, so a range may well end before it.
        right = max(was.max_col, *self._columns) if was.max_col >= self._width - 1 else was.max_col
        return CellRange(None, was.min_col, first, right, max(last, first + 1))


def _with_number_format(value: object) -> tuple[object, str]:
    """Return a value as its cell holds it, with the number format that a date or time needs."""
    if isinstance(value, Typed) and value.kind == "formula":
        return value.text, ""
    return moment_of(value) if isinstance(value, Typed | datetime.date) else (value, "")


def _fill(cell: Any, value: object) -> None:
    """Text stays text, whatever it begins with."""
    if isinstance(value, str):
        cell._value, cell.data_type = value or None, "s" if value else "n"
    else:
        cell.value = value


def _escaped(value: object) -> object:
    """Excel reads _x0041_ as a letter."""
    return _ESCAPE.sub("_x005F_", value) if isinstance(value, str) else value


def _font_of(cell: Any, **changes: object) -> Font:
    font: Font = copy(cell.font)
    for name, value in changes.items():
        setattr(font, name, value)
    return font


def _solid(colour: str) -> PatternFill:
    return PatternFill("solid", fgColor=f"FF{colour[1:]}")
