"""Join the paragraphs and tables that a page or column break has parted."""

from itertools import takewhile

from factmine_ingest.characters import squash
from factmine_ingest.document import APART, Kind
from factmine_ingest.layout.drawn_rules import TOUCH
from factmine_ingest.layout.page_model import (
    BOLD,
    LaidFigure,
    LaidPassage,
    LaidRow,
    LaidTable,
    Part,
    TextRun,
    lines_of,
    text_of,
)
from factmine_ingest.layout.table_headers import is_bold
from factmine_ingest.layout.table_rows import is_figure
from factmine_ingest.layout.tolerances import SAME_EDGE
from factmine_ingest.markers import CAPTION, MARKER, ends_sentence

_Cells = list[list[TextRun]]
_LEAST_WALLS = 5
"""Two tables of fewer columns may have the same widths by chance."""
_ASIDE = (Kind.NOTE, *APART)
_SIZE_CHANGE = 0.2
"""The share by which type size may change over a break, since OCR measures each page afresh."""
_SAME_SIZE = 0.6
"""The most that type size may differ between a cell and its last lines, in points."""
_HANG_SLACK = 1.2
"""In type sizes. Just over one, so that a last line level with the item's number counts."""
_SHORT_LINE = 25
"""In characters. So few may reach the margin by being set right, as a date is."""
_SHORT_CELL = 20
"""In characters. So few are a name or a value, and need no full stop to be complete."""
_MOST_REPEATED_ROWS = 3
_MOST_SUBTITLES = 2
_NEAR_ROWS = 30
"""The number of last rows by which a long table's columns are measured."""


def join_broken_parts(parts: list[Part]) -> list[Part]:
    """Footnotes that stood in the break follow the part that they interrupted."""
    joined: list[Part] = []
    last: LaidPassage | LaidTable | None = None
    for part in parts:
        if isinstance(part, LaidFigure) or (isinstance(part, LaidPassage) and part.kind in _ASIDE):
            joined.append(part)
        elif isinstance(part, LaidTable) and (table := _resumed(joined, part)):
            last = table
        elif last is None or not _absorb(last, part):
            joined.append(part)
            last = part
    return joined


def _resumed(joined: list[Part], more: LaidTable) -> LaidTable | None:
    """A subtitle may part a table's drawn rows from the header that names their columns."""
    if not more.walls or more.rows[0].is_header:
        return None
    near = takewhile(
        lambda part: isinstance(part, LaidPassage), joined[: -_MOST_SUBTITLES - 1 : -1]
    )
    titles = [part for part in near if isinstance(part, LaidPassage)][::-1]
    table = joined[-len(titles) - 1] if 0 < len(titles) < len(joined) else None
    if not isinstance(table, LaidTable):
        return None
    is_alike = len(table.walls) == len(more.walls) and all(
        abs(upper - lower) < TOUCH for upper, lower in zip(table.walls, more.walls, strict=True)
    )
    is_title = all(len(t.lines) == 1 and not CAPTION.match(t.lines[0].text) for t in titles)
    has_figures = len(more.walls) >= _LEAST_WALLS and any(
        is_figure(text_of(cell)) for cell in more.rows[0].cells
    )
    is_bare = len(table.rows) == 1 and is_bold(table.rows[0])
    if not (is_alike and is_title and (is_bare or (table.rows[0].is_header and has_figures))):
        return None
    del joined[-len(titles) :]
    table.rows[0].is_header = True
    table.rows += [*(LaidRow([title.lines]) for title in titles), *more.rows]
    return table


def _absorb(last: LaidPassage | LaidTable, part: LaidPassage | LaidTable) -> bool:
    if isinstance(last, LaidPassage):
        if isinstance(part, LaidPassage) and _runs_on(last, part):
            last.lines += part.lines
            last.full, last.doubt = part.full, last.doubt or part.doubt
            return True
        return False
    reached = max((_page(line) for cell in last.rows[-1].cells for line in cell), default=0)
    if _page(next(lines_of([part]))) != reached + 1:
        return False
    return _extend_table(last, part) if isinstance(part, LaidTable) else _extend_cell(last, part)


def _page(line: TextRun) -> int:
    return line.place.number if line.place else 0


def _runs_on(before: LaidPassage, after: LaidPassage) -> bool:
    end, start = before.lines[-1], after.lines[0]
    turned = _page(start) - _page(end)
    if turned > 1 or (turned == 0 and start.base > end.base):
        return False
    if Kind.CODE is before.kind is after.kind:
        return True
    if before.kind not in (Kind.PARAGRAPH, Kind.ITEM) or after.kind is not Kind.PARAGRAPH:
        return False
    if abs(end.size - start.size) > _SIZE_CHANGE * end.size or CAPTION.match(start.text):
        return False
    if start.text[0].islower():
        return not ends_sentence(end.text) or before.full
    if MARKER.match(start.text) and not start.text.partition(" ")[2][:1].islower():
        return False
    if ends_sentence(end.text):
        # A numbered item goes on if the next page opens at its hanging indent.
        first = before.lines[0]
        return bool(
            turned
            and MARKER.match(first.text)
            and start.x0 > first.x0 + start.size < end.x0 + start.size * _HANG_SLACK
            and abs(start.x0 - end.x0) < SAME_EDGE
        )
    return before.full and len(end.text) > _SHORT_LINE and not (end.style ^ start.style) & BOLD


def _extend_table(table: LaidTable, more: LaidTable) -> bool:
    rows = more.rows
    repeated = 0
    most = min(len(rows), len(table.rows), _MOST_REPEATED_ROWS)
    while repeated < most and _same(rows[repeated].cells, table.rows[repeated].cells):
        repeated += 1
    slots = _matching_columns(table, more, repeated > 0)
    if slots is None or (not repeated and is_bold(rows[0])):
        return False
    width = _width(table)
    table.doubt = table.doubt or more.doubt
    for index, row in enumerate(rows[repeated:]):
        cells: _Cells = [[] for _ in range(width)]
        for slot, cell in zip(slots, row.cells, strict=False):
            cells[slot] += cell
        if index == 0 and _is_rest_of(table.rows[-1].cells, cells):
            for cell, rest in zip(table.rows[-1].cells, cells, strict=False):
                cell += rest
        else:
            merged = {slots[c]: how for c, how in row.merged.items() if not cells[slots[c]]}
            table.rows.append(LaidRow(cells, merged))
    return True


def _width(table: LaidTable) -> int:
    return max(len(row.cells) for row in table.rows)


def _same(a: _Cells, b: _Cells) -> bool:
    return squash("".join(map(text_of, a))) == squash("".join(map(text_of, b)))


def _extents(table: LaidTable) -> list[tuple[float, float] | None]:
    """Return the stretch that each column's text covers, judged by the rows nearest the break."""
    near = [row for row in table.rows[-_NEAR_ROWS:] if sum(map(bool, row.cells)) > 1] or table.rows
    rows = [row.cells for row in near]
    columns = [
        [line for row in rows if index < len(row) for line in row[index]]
        for index in range(_width(table))
    ]
    return [
        (min(r.x0 for r in lines), max(r.x1 for r in lines)) if lines else None for lines in columns
    ]


def _matching_columns(table: LaidTable, more: LaidTable, same_header: bool) -> list[int] | None:
    """Return for each column of the continuation the column of the table that it goes on."""
    known, new = _extents(table), _extents(more)
    if same_header and len(known) == len(new):
        return list(range(len(new)))
    slots = []
    for extent in new:
        overlaps = [
            min(extent[1], other[1]) - max(extent[0], other[0]) if extent and other else 0.0
            for other in known
        ]
        if extent and sum(overlap > 0 for overlap in overlaps) != 1:
            return None
        slots.append(overlaps.index(max(overlaps)))
    used = [slot for slot, extent in zip(slots, new, strict=True) if extent]
    return (
        slots if len(set(used)) == len(used) and len(known) == len(table.rows[-1].cells) else None
    )


def _is_rest_of(row: _Cells, rest: _Cells) -> bool:
    pairs = [(text_of(a), text_of(b)) for a, b in zip(row, rest, strict=False) if b]
    if any((is_figure(a) and is_figure(b)) or len(a) == len(b) == 1 for a, b in pairs):
        return False
    runs_on = any(
        len(a) > _SHORT_CELL and not ends_sentence(a) and b[0].islower() and not a[0].islower()
        for a, b in pairs
    )
    if rest[0]:
        is_opening = MARKER.fullmatch(text_of(rest[0])) or not _goes_on(*pairs[0])
        is_short = len(pairs) < sum(map(bool, row)) and all(_goes_on(*pair) for pair in pairs)
        return (runs_on or is_short) and not is_opening
    return runs_on or len(pairs) < sum(map(bool, row[1:])) or len(pairs) == 1


def _goes_on(cell: str, rest: str) -> bool:
    return (rest[0].islower() or rest[0] == "(") and not cell[:1].islower()


def _extend_cell(table: LaidTable, passage: LaidPassage) -> bool:
    """The last lines of a row, alone at the top of the next page, look like a paragraph."""
    start = passage.lines[0]
    if passage.kind is not Kind.PARAGRAPH:
        return False
    for index, cell in enumerate(table.rows[-1].cells):
        if (
            index
            and cell
            and abs(cell[-1].x0 - start.x0) < SAME_EDGE
            and abs(cell[-1].size - start.size) < _SAME_SIZE
        ):
            cell += passage.lines
            return True
    return False
