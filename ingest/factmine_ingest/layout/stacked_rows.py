"""Part a drawn row that stacks several values in its cells into a row for each."""

import re
from bisect import bisect_right

from factmine_ingest.builder import Merged
from factmine_ingest.layout.page_model import Row, text_of
from factmine_ingest.layout.table_rows import is_figure, is_unfinished
from factmine_ingest.layout.tolerances import ROUNDING, SAME_BASELINE

Cells = dict[int, list[Row]]
"""One band of a grid: the rows of text in each cell, by the cell's first column."""
Band = tuple[Cells, dict[int, Merged]]

_MEASURED = re.compile(r"[-<>≤≥±]? ?\d[\d.,]* ?[^\d\s,]{1,7}")
_LONGEST_SYMBOL = 12
"""The most characters in a symbol, with the marks of its index."""


def unstack(cells: Cells, merged: dict[int, Merged]) -> list[Band]:
    values = _stacked_values(cells)
    alike = [rows for rows in cells.values() if len(rows) == len(values)]
    if len(values) < 2 or len(alike) < 2:
        return [(cells, merged)]
    # Where conditions tell the values apart, a label of as many lines has only wrapped.
    has_conditions = any("=" in text_of(row) for rows in alike[1:] for row in rows)
    has_symbols = any(all(map(_is_symbol, rows)) for rows in alike)
    bands: list[Band] = [({}, dict(merged)) for _ in values]
    for n, (column, rows) in enumerate(cells.items()):
        is_wrapped = _runs_on(rows) or (n == 0 and has_conditions and not has_symbols)
        for place, row in zip(_places(rows, values, is_wrapped), rows, strict=True):
            bands[place][0].setdefault(column, []).append(row)
        for band_cells, covered in bands[1:]:
            if column not in band_cells:
                covered[column] = Merged.ABOVE
    is_told_apart = sum(map(len, (band_cells for band_cells, _ in bands[1:]))) >= 2 * (
        len(values) - 1
    )
    return bands if is_told_apart else [(cells, merged)]


def _stacked_values(cells: Cells) -> list[Row]:
    """Return the lines of the tallest cell, after the first, that holds only values."""
    stacks = (rows for rows in list(cells.values())[1:] if all(map(_is_value, rows)))
    return max(stacks, key=len, default=[])


def _places(rows: list[Row], values: list[Row], is_wrapped: bool) -> list[int]:
    """Return for each line of a cell the index of the value that it belongs to."""
    if len(rows) == len(values) and not is_wrapped:
        return list(range(len(rows)))
    if len(rows) > 1 and len(rows) != len(values) and _start_level(rows, values):
        tops = [value[0].top - ROUNDING for value in values[1:]]
        return [bisect_right(tops, row[0].middle) for row in rows]
    return [0] * len(rows)


def _is_value(row: Row) -> bool:
    text = text_of(row)
    return (is_figure(text) and not is_unfinished(text[1:])) or bool(_MEASURED.fullmatch(text))


def _is_symbol(row: Row) -> bool:
    text = text_of(row)
    return text[0].isalpha() and " " not in text and len(text) <= _LONGEST_SYMBOL


def _runs_on(rows: list[Row]) -> bool:
    """A symbol, a unit or a condition may open in lower case too."""
    texts = [text_of(row) for row in rows]
    is_worded = " " in texts[0] and "=" not in texts[0] and not _is_value(rows[0])
    return is_worded and any(text[0].islower() or text[0] == "(" for text in texts[1:])


def _start_level(rows: list[Row], values: list[Row]) -> bool:
    """Return whether the first and the last value each have a line level with them."""
    return all(
        any(abs(row[0].base - value[0].base) < SAME_BASELINE for row in rows)
        for value in (values[0], values[-1])
    )
