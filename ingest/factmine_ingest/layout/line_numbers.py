"""Keep the numbers that count a page's lines, in its margin, out of the text."""

from itertools import pairwise
from statistics import median

from factmine_ingest.layout.furniture import Sheet
from factmine_ingest.layout.page_model import Row, TextRun, body_size
from factmine_ingest.layout.tolerances import LARGER_TYPE

_MOST_DIGITS = 5
_COUNTING_STEPS = ({1}, {5}, {10})
_LEAST_COUNTED = 4
"""Fewer that count by ones may be a list."""
_LONG_COUNT = 12
"""Where so many lines have one number each, a single one that runs on is enough."""
_COUNTED = 0.9
"""The share of the lines among the numbers that the numbers must account for."""
_RUNNING_ON = 0.1
"""The share of the counted lines that must run on into the next."""
_SHORT_LINE = 30
"""In characters. So few do not fill a line of prose."""
_SIDES = 0, -1


def strip_line_numbers(sheets: list[Sheet]) -> None:
    """A page of plain prose shows where they stand. Then they go from pages with tables too."""
    for side in _SIDES:
        columns = [(sheet, _outer_numbers(sheet.rows, side)) for sheet in sheets]
        edges = [
            numbered[0][side].x1
            for sheet, numbered in columns
            if _counts_lines(numbered, sheet.rows, side)
        ]
        for sheet, numbered in columns:
            number = numbered[0][side] if numbered else None
            if number and any(abs(number.x1 - edge) < number.size for edge in edges):
                for row in numbered:
                    del row[side]
                sheet.rows = [row for row in sheet.rows if row]


def _outer_numbers(rows: list[Row], side: int) -> list[Row]:
    """Return the rows with a number beyond all text, if those count by ones, fives or tens."""
    numbered = [r for r in rows if r[side].text.isdecimal() and len(r[side].text) <= _MOST_DIGITS]
    marks = {id(row[side]) for row in numbered}
    if not numbered:
        return []
    edge = _outer_centre([row[side] for row in numbered], side)
    numbered = [row for row in numbered if abs(row[side].centre - edge) < row[side].size]
    if not numbered:
        return []
    top, bottom = numbered[0][side].base, numbered[-1][side].base
    text = (p for row in rows for p in row if id(p) not in marks and top <= p.base <= bottom)
    is_outside = all(phrase.x1 < edge if side else phrase.x0 > edge for phrase in text)
    steps = {int(b[side].text) - int(a[side].text) for a, b in pairwise(numbered)}
    return numbered if is_outside and (not steps or steps in _COUNTING_STEPS) else []


def _outer_centre(numbers: list[TextRun], side: int) -> float:
    """Return the x position of the outermost column of numbers."""
    outermost = (max if side else min)(number.centre for number in numbers)
    return median(n.centre for n in numbers if abs(n.centre - outermost) < 2 * n.size)


def _counts_lines(numbered: list[Row], rows: list[Row], side: int) -> bool:
    counted = int(numbered[-1][side].text) - int(numbered[0][side].text) + 1 if numbered else 0
    if counted < _LEAST_COUNTED:
        return False
    marks = {id(row[side]) for row in numbered}
    places = [index for index, row in enumerate(rows) if id(row[side]) in marks]
    within = rows[places[0] : places[-1] + 1]
    text = [words for row in within if (words := [p for p in row if id(p) not in marks])]
    running_on = _count_running_on(text)
    # A table or a list does not number the headings that stand among its rows.
    body = body_size(phrase for row in text for phrase in row)
    headings = sum(len(row) == 1 and row[0].size > LARGER_TYPE * body for row in text)
    is_every_line = len(numbered) >= max(_COUNTED * len(within), _LONG_COUNT) and (
        running_on > 0 or headings > 1
    )
    is_prose = is_every_line or running_on >= max(_RUNNING_ON * len(text), 1)
    return is_prose and counted >= _COUNTED * len(within)


def _count_running_on(lines: list[Row]) -> int:
    """The rows of a numbered table or list each begin afresh; counted lines run on."""
    return sum(
        len(a[-1].text) > _SHORT_LINE and not a[-1].text.endswith(".") and b[0].text[0].islower()
        for a, b in pairwise(lines)
    )
