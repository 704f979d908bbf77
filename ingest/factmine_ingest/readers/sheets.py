"""Find the tables on a sheet or in a CSV file, and the titles between them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from factmine_ingest.builder import Builder, Merged, Piece, TableCell
from factmine_ingest.document import Kind
from factmine_ingest.readers.grids import add_grid, check_cells
from factmine_ingest.tables import is_figure, is_name

SheetRow = dict[int, Piece]
"""The filled cells of a row, by column."""
Rows = dict[int, SheetRow]
"""The rows that have filled cells, by number and in order."""

_SAMPLE_ROWS = 50
"""This many rows show what a table's columns hold."""
_WIDE_GAP = 2
"""The empty rows that suggest a new table. A single one also parts groups within a table."""
_WITH_UNIT = re.compile(r"\W*\d[\d.,]* ?([^\d.,]{1,8})")


class Area(NamedTuple):
    """A rectangle of cells, with both ends of each range included."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass
class SheetCells:
    rows: Rows
    merged: list[Area] = field(default_factory=list)
    declared: dict[Area, int] = field(default_factory=dict)
    """Excel's table objects, each with its number of header rows."""
    stressed: set[int] = field(default_factory=set)
    """The rows that are bold or shaded throughout."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


def add_sheet(builder: Builder, sheet: SheetCells) -> None:
    _SheetWriter(builder, sheet).write()


class _SheetWriter:
    def __init__(self, builder: Builder, sheet: SheetCells) -> None:
        self._builder, self._sheet = builder, sheet
        self._covering = _covered_places(sheet)
        self._hidden = sorted(sheet.hidden_rows)

    def write(self) -> None:
        rest = {y: dict(row) for y, row in self._sheet.rows.items() if row}
        declared = [(self._cut_out(a, rest), count) for a, count in self._sheet.declared.items()]
        tops = sorted({0, *(area.top for area in self._sheet.declared)})
        bands: dict[int, Rows] = {}
        for y, row in rest.items():
            if row:
                bands.setdefault(bisect_right(tops, y), {})[y] = row
        loose = [table for band in bands.values() for table in self._tables(band)]
        tables = [*((rows, count) for rows, count in declared if rows), *((t, None) for t in loose)]
        if declared:
            tables.sort(key=lambda table: (min(table[0]), min(table[0][min(table[0])])))
        for rows, count in tables:
            self._add(rows, count, is_alone=len(tables) == 1)

    def _cut_out(self, area: Area, rest: Rows) -> Rows:
        """Take a table object out of `rest`, with cells that touch its right and lower edges."""
        left, top, right, bottom = area

        def is_free(y: int, x: int) -> bool:
            return x in rest.get(y, ()) and not any(
                a.left <= x <= a.right and a.top <= y <= a.bottom for a in self._sheet.declared
            )

        while is_free(top, right + 1):
            right += 1
        while sum(is_free(bottom + 1, x) for x in range(left, right + 1)) > 1:
            bottom += 1
        rows = {
            y: {x: row.pop(x) for x in list(row) if left <= x <= right}
            for y, row in rest.items()
            if top <= y <= bottom
        }
        return {y: row for y, row in rows.items() if row}

    def _tables(self, rows: Rows) -> Iterator[Rows]:
        for strip in self._side_by_side(rows):
            for band in self._stacked(strip):
                parts = list(self._side_by_side(band))
                for part in parts:
                    yield from self._stacked(part) if len(parts) > 1 else [part]

    def _side_by_side(self, rows: Rows) -> Iterator[Rows]:
        """Cut at empty columns, unless they only space out one table."""
        used = {x for row in rows.values() for x in row}
        if len(used) > max(used) - min(used):
            yield rows
            return
        # A title may be merged across several tables.
        used |= {x for y, x in self._covering if len(rows.get(y, ())) > 1}
        hidden = self._sheet.hidden_columns
        cuts = [b for a, b in pairwise(sorted(used)) if not hidden.issuperset(range(a + 1, b))]
        start = min(used)
        for cut, end in pairwise([*cuts, max(used) + 1]):
            left = _columns(rows, start, cut)
            if _stand_apart(left, _columns(rows, cut, end)):
                yield left
                start = cut
        yield _columns(rows, start, max(used) + 1)

    def _stacked(self, rows: Rows) -> Iterator[Rows]:
        numbers = list(rows)
        blanks = [0, *(self._blank_rows(a, b) for a, b in pairwise(numbers))]
        spacing = min(blanks[1:], default=0)  # Some programs leave a line empty after every row.
        start, titles, gap = 0, 0, 0
        table: list[int] = []
        for index, y in enumerate(numbers):
            gap = max(gap, blanks[index] - spacing)
            if len(rows[y]) < 2:
                # A lone cell right under a table belongs to that table.
                titles += bool(gap) or y in self._sheet.stressed or bool(titles)
                continue
            following = [rows[n] for n in numbers[index + 1 : index + 4]]
            if table and following and self._opens_table(rows, table, y, following, gap):
                yield {n: rows[n] for n in numbers[start : index - titles]}
                start, table = index - titles, []
            if len(table) < _SAMPLE_ROWS:
                table.append(y)
            titles = gap = 0
        yield {n: rows[n] for n in numbers[start:]}

    def _blank_rows(self, above: int, below: int) -> int:
        if below == above + 1:
            return 0
        hidden = bisect_left(self._hidden, below) - bisect_right(self._hidden, above)
        return below - above - 1 - hidden

    def _opens_table(
        self, rows: Rows, table: list[int], y: int, following: list[SheetRow], gap: int
    ) -> bool:
        """Tell whether row `y` is a new header. `table` holds the current table's first rows."""
        row, header, stressed = rows[y], rows[table[0]], self._sheet.stressed
        first = min(row)
        is_stressed = y in stressed and table[-1] not in stressed
        is_repeated = first in header and _text(row, first) == _text(header, first)
        if not (gap or is_stressed or is_repeated) or self._is_joined_upwards(y, row):
            return False
        body = [rows[n] for n in table[1:]]
        is_repeated = is_repeated and bool(body) and _text(body[0], first) != _text(row, first)
        if gap and is_repeated:
            return True
        if not all(is_name(_text(row, x)) for x in row):
            return False
        if gap:
            return is_stressed or self._opens_after_gap(rows, table, y, following, gap)
        return bool(body) and (is_stressed or is_repeated) and _parts_figures(row, body, following)

    def _opens_after_gap(
        self, rows: Rows, table: list[int], y: int, following: list[SheetRow], gap: int
    ) -> bool:
        """Tell whether a row of names below empty rows is a header, though no style says so."""
        row, body, stressed = rows[y], [rows[n] for n in table[1:]], self._sheet.stressed
        if not {x for n in table for x in rows[n]}.issuperset(row):
            return True
        if table[0] in stressed and body and y not in stressed:
            return False
        if len(row) == 2 and (_lists_properties(body) or _lists_properties(following)):
            return False
        fresh = _fresh_columns(row, [*body, *following])
        if any(_holds_figures(following, x) or _holds_figures(body, x) for x in fresh):
            return True
        return bool(body) and len(fresh) == len(row) and gap >= _WIDE_GAP

    def _is_joined_upwards(self, y: int, row: SheetRow) -> bool:
        return any(self._covering.get((y, x)) is Merged.ABOVE for x in range(max(row)))

    def _add(self, rows: Rows, header_rows: int | None, *, is_alone: bool) -> None:
        """Rows above the header, such as a title or a date, become paragraphs."""
        numbers = list(rows)
        columns = sorted({x for row in rows.values() for x in row})
        start = 0 if header_rows is not None else self._first_row(rows, columns, is_alone)
        for y in numbers[:start]:
            self._builder.add(Kind.PARAGRAPH, [(text + " ", at) for text, at in rows[y].values()])
        check_cells(len(columns) * (len(numbers) - start))
        grid: list[list[TableCell]] = [
            [[rows[y][x]] if x in rows[y] else self._covering.get((y, x), ()) for x in columns]
            for y in numbers[start:]
        ]
        add_grid(self._builder, grid, header_rows or 0)

    def _first_row(self, rows: Rows, columns: list[int], is_alone: bool) -> int:
        if not is_alone and (len(rows) == 1 or all(map(_is_labelled, rows.values()))):
            return len(rows)
        sample = list(rows.items())[:_SAMPLE_ROWS]
        least = max(max(len(row) for _, row in sample) / 2, 1)
        for index, (y, row) in enumerate(rows.items()):
            is_title = len(row) == 1 and columns[0] in row
            covered = 0 if is_title else sum((y, x) in self._covering for x in columns)
            if len(row) + covered > least and not (covered and len(row) == 2 and _is_labelled(row)):
                return index
        return len(rows)


def _covered_places(sheet: SheetCells) -> dict[tuple[int, int], Merged]:
    """Map merged places in the rows and columns in use, since a merge may span the whole sheet."""
    if not sheet.merged:
        return {}
    numbers = list(sheet.rows)
    columns = sorted({x for row in sheet.rows.values() for x in row})
    covering: dict[tuple[int, int], Merged] = {}
    count = 0
    for left, top, right, bottom in sheet.merged:
        ys = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        xs = columns[bisect_left(columns, left) : bisect_right(columns, right)]
        check_cells(count := count + len(ys) * len(xs))
        if ys and xs and xs[0] in sheet.rows[ys[0]]:
            covering |= {(ys[0], x): Merged.LEFT for x in xs[1:]}
            covering |= {(y, x): Merged.ABOVE for y in ys[1:] for x in xs}
    return covering


def _columns(rows: Rows, start: int, end: int) -> Rows:
    cut = ((y, {x: row[x] for x in row if start <= x < end}) for y, row in rows.items())
    return {y: row for y, row in cut if row}


def _stand_apart(left: Rows, right: Rows) -> bool:
    """The right part is a table of its own if it has its own column of labels."""
    left_rows, right_rows = (
        {y: row for y, row in part.items() if len(row) > 1} for part in (left, right)
    )
    if len(left_rows) < 2 or len(right_rows) < 2:
        return False
    (left_header, *left_body), (right_header, *right_body) = (
        list(p.values())[:_SAMPLE_ROWS] for p in (left_rows, right_rows)
    )
    if _text(left_header, min(left_header)) == _text(right_header, min(right_header)):
        return True
    if _holds_figures(right_body, min(right_header), ids=False):
        return False
    if min(left_rows) != min(right_rows) or max(right_rows) > max(left):
        return True
    return any(_holds_figures(right_body, x) for x in right_header) and (
        max(left_rows) != max(right_rows)
        or any(_holds_figures(left_body, x) for x in sorted(left_header)[1:])
    )


def _parts_figures(row: SheetRow, above: list[SheetRow], below: list[SheetRow]) -> bool:
    """Tell whether a row's words both end a column of figures and head one."""
    fresh = _fresh_columns(row, [*above, *below])
    heads_figures = any(_holds_figures(below, x) for x in fresh)
    return heads_figures and any(_holds_figures(above, x) for x in fresh)


def _fresh_columns(row: SheetRow, others: list[SheetRow]) -> list[int]:
    """Return the columns whose text recurs neither in the row nor in that column of the others."""
    # "Latch | TBD | TBD" has words where figures belong, and is no header.
    texts = [_text(row, x) for x in row]
    return [
        x
        for x, text in zip(row, texts, strict=True)
        if texts.count(text) == 1 and all(_text(other, x) != text for other in others)
    ]


def _text(row: SheetRow, column: int) -> str:
    return row[column][0].strip() if column in row else ""


def _is_labelled(row: SheetRow) -> bool:
    return len(row) <= 2 and (len(row) == 1 or _text(row, min(row)).endswith(":"))


def _lists_properties(rows: list[SheetRow]) -> bool:
    """Tell whether rows are labels with values in several units, so "Colour | Blue" is one more."""
    values = [_text(row, max(row)) for row in rows if len(row) == 2]
    units = {match[1] for match in map(_WITH_UNIT.fullmatch, values) if match}
    return len(units) > 1


def _holds_figures(rows: list[SheetRow], column: int, *, ids: bool = True) -> bool:
    texts = [_text(row, column) for row in rows if column in row]
    return 2 * sum(is_figure(t) and (ids or not t[0].isalpha()) for t in texts) > len(texts)
