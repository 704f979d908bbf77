"""Sort the phrases of a table that has too few rules into its rows and columns."""

import re
from collections import defaultdict
from itertools import pairwise

from msgspec.structs import replace

from factmine_ingest.layout.drawn_rules import between
from factmine_ingest.layout.gutters import (
    column_range,
    find_gutters,
    with_gutters_of_figures,
    with_gutters_of_titles,
)
from factmine_ingest.layout.open_headers import HeaderColumns, header_rows
from factmine_ingest.layout.page_model import LaidRow, LaidTable, Row, Rule, TextRun, bounds
from factmine_ingest.layout.phrases import as_line
from factmine_ingest.layout.table_headers import mark_headers
from factmine_ingest.layout.table_rows import (
    TableLine,
    body_records,
    header_length,
    is_data_row,
    is_figure,
)
from factmine_ingest.markers import CLAUSE, TAG

_ID = re.compile(rf"(?:{CLAUSE}|{TAG})(?=\s|$)")
_CODES = re.compile(r"([A-Z])\d(?: \1\d)+")
_ID_TITLE = 3
"""The most characters in the title of a column of ids, as in "#" or "ID"."""
_ID_LETTER = 0.5
"""The width of an id's character, in type sizes."""
_FARTHEST_SIGN = 2
"""The widest gap between a sign and its figure, in type sizes."""


def build_open_table(rows: list[Row], across: list[Rule], walls: list[float]) -> LaidTable:
    box = bounds([phrase for row in rows for phrase in row])
    rules = [r for r in between(across, box[1], box[3]) if r.start < box[2] and r.end > box[0]]
    rows, colons = _without_colons(rows)
    rows = [_with_signs_joined(row) for row in rows]
    rows = _with_ids_parted([_with_codes_parted(rows[0]), *rows[1:]])
    gutters = with_gutters_of_figures(
        find_gutters(rows, walls), rows, list(filter(is_data_row, rows))
    )
    lines = [_table_line(row, gutters) for row in rows]
    head = 0 if any(colons) else header_length(lines, rules)
    if head and (titled := with_gutters_of_titles(gutters, rows, rows[head - 1])) != gutters:
        gutters, lines = titled, [_table_line(row, titled) for row in rows]
    for line, has_colon in zip(lines, colons, strict=True):
        line.has_colon = has_colon
    width = len(gutters) + 1
    laid = [
        LaidRow([[line.cells[n] for line in record if n in line.cells] for n in range(width)])
        for record in body_records(lines[head:], rules)
    ]
    if not head:
        mark_headers(laid)
        return LaidTable(laid, box)
    extents = _extents(lines[head - 1 :], [box[0], *gutters, box[2]])
    titles = [_parted(row, gutters) for row in rows[:head]]
    return LaidTable(header_rows(titles, HeaderColumns(gutters, extents, rules)) + laid, box)


def _without_colons(rows: list[Row]) -> tuple[list[Row], list[bool]]:
    """Remove lined-up colons if most rows have one, and return also which rows lost theirs."""
    pairs = [_without_colon(row) for row in rows]
    colons = [has_colon for _, has_colon in pairs]
    parted = [row for row in rows if len(row) > 1 and not row[0].text[0].islower()]
    if 2 * sum(colons) > len(parted):
        return [bare for bare, _ in pairs], colons
    return rows, [False] * len(rows)


def _without_colon(row: Row) -> tuple[Row, bool]:
    """Forms line up the colons between their labels and values, and a colon is no cell."""
    at = next((n for n, phrase in enumerate(row) if n and phrase.text[:2] in (":", ": ")), None)
    if at is None:
        return row, False
    colon, rest = row[at], row[at].text[2:]
    value = [replace(colon, text=rest, x0=colon.x0 + colon.size / 2)] if rest else []
    return [*row[:at], *value, *row[at + 1 :]], True


def _with_signs_joined(row: Row) -> Row:
    """Accounts set a per cent sign or a closing bracket in a narrow column of its own."""
    joined: Row = []
    for phrase in row:
        last = joined[-1] if joined else None
        is_sign = last and phrase.text in ("%", ")", ")%") and is_figure(last.text)
        if last and is_sign and phrase.x0 - last.x1 < _FARTHEST_SIGN * phrase.size:
            joined[-1] = replace(last, x1=phrase.x1, text=last.text + phrase.text)
        else:
            joined.append(phrase)
    return joined


def _with_ids_parted(rows: list[Row]) -> list[Row]:
    """An id that fills its column stands only a space from the next cell."""
    cells = [row for row in rows if len(row) > 1]
    ids = [(row, match) for row in cells if (match := _ID.match(row[0].text))]
    if 2 * len(ids) <= len(cells):
        return rows
    fused = {id(row): match[0] for row, match in ids if match[0] != row[0].text}
    edges = [row[1].x0 for row, _ in ids if id(row) not in fused]
    title, _, other = rows[0][0].text.partition(" ")
    is_for_ids = len(title) <= _ID_TITLE and not title.istitle()
    if is_for_ids and not other:
        edges += [phrase.x0 for phrase in rows[0][1:2]]
    elif is_for_ids:
        fused[id(rows[0])] = title
        widest = max(row[0].x0 + _ID_LETTER * row[0].size * len(match[0]) for row, match in ids)
        edges = edges or [widest + rows[0][0].size / 2]
    if not edges:
        return rows
    edge = min(edges)

    def parted(row: Row) -> Row:
        first, label = row[0], fused.get(id(row))
        if label is None or not first.x0 + first.size < edge < first.x1:
            return row
        rest = replace(first, x0=edge, text=first.text[len(label) :].lstrip())
        return [replace(first, x1=edge - first.size * 0.8, text=label), rest, *row[1:]]

    return list(map(parted, rows))


def _extents(lines: list[TableLine], edges: list[float]) -> list[tuple[float, float]]:
    """Return the left and right end of each column's text, or its edges if it is empty."""
    return [_extent(lines, column) or sides for column, sides in enumerate(pairwise(edges))]


def _extent(lines: list[TableLine], column: int) -> tuple[float, float] | None:
    runs = [line.cells[column] for line in lines if column in line.cells and not line.spans]
    return (min(run.x0 for run in runs), max(run.x1 for run in runs)) if runs else None


def _table_line(row: Row, gutters: list[float]) -> TableLine:
    by_column: defaultdict[int, Row] = defaultdict(list)
    spans = False
    for phrase in _parted(row, gutters):
        first, last = column_range(phrase, gutters)
        if first < last and first in by_column:
            first += 1  # A wide cell that is centred begins left of its column's narrow ones.
        spans = spans or last > first
        by_column[first].append(phrase)
    cells = {column: as_line(phrases) for column, phrases in by_column.items()}
    main = max(row, key=lambda phrase: len(phrase.text))
    return TableLine(cells, main.base, main.size, spans)


def _parted(row: Row, gutters: list[float]) -> Row:
    return [part for whole in row for part in _part_figures(whole, gutters)]


def _part_figures(phrase: TextRun, gutters: list[float]) -> list[TextRun]:
    """Figures that fill their columns stand only a space apart."""
    words = phrase.text.split()
    if len(words) < 2 or len(set(column_range(phrase, gutters))) < 2:
        return [phrase]
    if not all(map(is_figure, words)):
        return [phrase]
    return _words(phrase)


def _with_codes_parted(titles: Row) -> Row:
    """Titles such as "L1 L2" over columns of ticks stand only a space apart."""
    return [
        part
        for title in titles
        for part in (_words(title) if _CODES.fullmatch(title.text) else [title])
    ]


def _words(phrase: TextRun) -> list[TextRun]:
    pitch = (phrase.x1 - phrase.x0) / len(phrase.text)
    return [
        replace(phrase, x0=phrase.x0 + w.start() * pitch, x1=phrase.x0 + w.end() * pitch, text=w[0])
        for w in re.finditer(r"\S+", phrase.text)
    ]
