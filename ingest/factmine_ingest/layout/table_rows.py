"""Decide which printed lines of a table make one row."""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median

from msgspec import Struct

from factmine_ingest.languages import WORDS
from factmine_ingest.layout.page_model import BOLD, Row, Rule, TextRun
from factmine_ingest.layout.tolerances import FULL_WIDTH, MOST, ROUNDING, SENTENCE_SPACES
from factmine_ingest.markers import MARKER

_FIGURE = re.compile(
    r"[-–−+<>≤≥±~($€£\ufffd\s]*\d[-–\d.,\s/]*[%)*†‡kKMB⁰¹²³⁴-⁹\ufffd\s]*|[-–—†‡#]+|"
    + WORDS.pattern("layout.no_figure")
)
_TITLE_FIGURE = re.compile(r"(?:19|20)\d\d(?:[-–/]\d+)?\D?|\(\d\)")
_UNFINISHED = re.compile(rf"(?:[-,/&]|\b{WORDS.pattern('layout.open_endings')})$")
_LONGEST_ENDING = 12
"""In characters. Only so much of a cell is searched for an open ending, for speed."""
_MOST_RULED_HEADER_LINES = 9
_MOST_BARE_HEADER_LINES = 6
"""With no rule under them, more lines without figures are rows of words."""
_SHORT_CELL = 40
"""In characters. So few are a value, which has no second paragraph."""

# In type sizes.
_SMALL_LETTERS = 0.4
"""The height of small letters. A rule nearer the baseline strikes a line through."""
_LEAST_PITCH = 0.85
"""Closer lines are in different cells."""
_ROW_SPACE = 0.22
"""The space beyond the tightest pitch that sets a line apart."""
_LETTER_WIDTH = 0.5
"""The average width of a letter."""


class TableLine(Struct):
    """One printed line of a table: its text by column."""

    cells: dict[int, TextRun]
    base: float
    size: float
    spans: bool
    """Some phrase crosses a gutter."""
    has_colon: bool = False
    """A colon stood before its value, as in a form that lines them up."""


Record = list[TableLine]
"""The printed lines of one row."""


def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


def is_unfinished(text: str) -> bool:
    return _UNFINISHED.search(text, max(len(text) - _LONGEST_ENDING, 0)) is not None


def is_data_row(row: Row) -> bool:
    """Return whether the row is a label, and then mostly figures."""
    return len(row) > 1 and any(map(str.isalpha, row[0].text)) and _are_data(row[1:])


def _ruled_lines(lines: list[TableLine], rules: list[Rule]) -> list[bool]:
    """Return for each line whether a rule over most of the table's width stands above it."""
    left = min(run.x0 for line in lines for run in line.cells.values())
    right = max(run.x1 for line in lines for run in line.cells.values())
    long = [
        r for r in rules if min(r.end, right) - max(r.start, left) > FULL_WIDTH * (right - left)
    ]
    return [False, *(_is_ruled(a, b, long) for a, b in pairwise(lines))]


def _is_ruled(upper: TableLine, lower: TableLine, rules: list[Rule]) -> bool:
    return any(
        upper.base - ROUNDING < rule.at < lower.base - _SMALL_LETTERS * lower.size for rule in rules
    )


def header_length(lines: list[TableLine], rules: list[Rule]) -> int:
    """Count the lines above the first long rule or, failing that, the first labelled figures."""
    if _is_data(lines[0]) and not all(run.style & BOLD for run in lines[0].cells.values()):
        return 0
    ruled = _ruled_lines(lines, rules)
    first_data = next((i for i, line in enumerate(lines) if i and _is_data(line)), len(lines))
    labelled = next((i for i, line in enumerate(lines) if 0 in line.cells), 0)
    if 1 < labelled <= first_data < len(lines) and (
        labelled == first_data or len(lines[labelled].cells) == 1
    ):
        return labelled
    deepest = min(first_data, len(lines) - 1, _MOST_RULED_HEADER_LINES)
    for index in range(1, deepest + 1):
        if ruled[index] and any(len(line.cells) > 1 for line in lines[:index]):
            return index
    return _bare_header_length(lines, first_data)


def _bare_header_length(lines: list[TableLine], first_data: int) -> int:
    """Count the header's lines where no rule closes it. Subheads over the data are left out."""
    if first_data > _MOST_BARE_HEADER_LINES or first_data == len(lines) or _is_data(lines[0]):
        return 0
    while first_data > 1 and set(lines[first_data - 1].cells) == {0}:
        first_data -= 1
    named = sum(0 in line.cells and len(line.cells) > 1 for line in lines[:first_data])
    return first_data if named <= 1 else 0


def _is_data(line: TableLine) -> bool:
    return 0 in line.cells and _are_data([run for column, run in line.cells.items() if column])


def _are_data(runs: list[TextRun]) -> bool:
    """Return whether most are figures, and not just years or note numbers that name columns."""
    figures = [run.text for run in runs if is_figure(run.text)]
    return 2 * len(figures) >= len(runs) and not all(map(_TITLE_FIGURE.fullmatch, figures))


def body_records(lines: list[TableLine], rules: list[Rule]) -> list[Record]:
    """Group the printed lines into rows. `rules` are the horizontal ones within the table."""
    if not lines:
        return []
    ruled = _ruled_lines(lines, rules)
    pitches = [b.base - a.base for a, b in pairwise(lines)]
    size = median(line.size for line in lines)
    apart = _spaced_lines(pitches, size)
    set_off = _are_rows_set_off(lines, ruled, apart)
    margins = _column_margins(lines)
    rows = [[lines[0]]]
    for index, line in enumerate(lines[1:], start=1):
        row = rows[-1]
        if ruled[index] or line.has_colon or _clashes(row, line):
            rows.append([line])
        elif _is_column_title(line):
            if apart[index] or not _is_under_wide_cell(row[-1], line):
                rows.append([])
            rows[-1].append(line)
        elif row[-1].spans and len(row) == len(row[-1].cells) == 1 < len(line.cells):
            rows.append([line])
        elif pitches[index - 1] < _LEAST_PITCH * size:
            row.append(line)  # Cells centred on one another interleave their lines.
        elif apart[index]:
            if _is_next_paragraph(row, line):
                row.append(line)
            else:
                rows.append([line])
        elif _runs_on(row[-1], line) or _continues(
            row, line, margins, set_off or row[0].has_colon, line is lines[-1]
        ):
            row.append(line)
        else:
            rows.append([line])
    return rows


def _spaced_lines(pitches: list[float], size: float) -> list[bool]:
    """Return for each line whether it has extra space above it."""
    tight = min([pitch for pitch in pitches if pitch > _LEAST_PITCH * size], default=size)
    return [False, *(pitch > tight + _ROW_SPACE * size for pitch in pitches)]


def _are_rows_set_off(lines: list[TableLine], ruled: list[bool], apart: list[bool]) -> bool:
    """Where rules or space set off nearly every row, lines with neither are wrapped text."""
    starts = [
        i
        for i in range(1, len(lines))
        if 0 in lines[i].cells and not _runs_on(lines[i - 1], lines[i])
    ]
    return sum(ruled[i] or apart[i] for i in starts) >= MOST * len(starts) and any(apart + ruled)


def _column_margins(lines: list[TableLine]) -> dict[int, float]:
    """Return the right edge of each column's text."""
    margins: defaultdict[int, float] = defaultdict(float)
    for column, run in (cell for line in lines if not line.spans for cell in line.cells.items()):
        margins[column] = max(margins[column], run.x1)
    return margins


def _is_column_title(line: TableLine) -> bool:
    """Return whether the line is one phrase over several columns, with no label."""
    return 0 not in line.cells and line.spans and len(line.cells) == 1


def _is_under_wide_cell(above: TableLine, line: TableLine) -> bool:
    ((column, run),) = line.cells.items()
    cell = above.cells.get(column)
    return above.spans and cell is not None and abs(cell.x0 - run.x0) < ROUNDING


def _clashes(row: list[TableLine], line: TableLine) -> bool:
    """A cell holds one figure or one id, so a second begins another row."""
    if _count_second_figures(row, line) > 1:
        return True
    for column, run in line.cells.items():
        above = [other.cells[column].text for other in row if column in other.cells]
        if not above or above[-1].endswith(("-", "–", ",", "/")):
            continue
        if is_figure(run.text) and is_figure(above[-1]):
            # A figure in brackets beneath another, or a wrapped list of references, is not new.
            if 0 in line.cells or all(is_figure(other.text) for other in line.cells.values()):
                return 0 in line.cells or len(line.cells) > 1 or len(row[-1].cells) == 1
            if len(line.cells) > 2 and set(row[-1].cells) - {0} <= set(line.cells):
                return True
        elif column == 0 and MARKER.match(run.text) and MARKER.match(above[0]):
            return True
    return False


def _count_second_figures(row: list[TableLine], line: TableLine) -> int:
    """Count the line's plain numbers in columns where the row already has a figure."""
    held = {n for other in row for n, run in other.cells.items() if is_figure(run.text)}
    return sum(n in held and run.text.replace(".", "").isdecimal() for n, run in line.cells.items())


def _is_next_paragraph(row: list[TableLine], line: TableLine) -> bool:
    """Return whether a line that is set apart opens a further paragraph in a cell of the row."""
    if 0 in line.cells or len(line.cells) != 1:
        return False
    (column,) = line.cells
    above = [other.cells[column].text for other in row if column in other.cells]
    return not line.spans and sum(map(len, above)) > _SHORT_CELL


def _runs_on(upper: TableLine, lower: TableLine) -> bool:
    """Return whether a word or a sentence that is broken in one line goes on in the next."""
    broken = [
        run.text[0].islower()
        and (
            above.text.endswith("-")
            or (above.text.count(" ") > SENTENCE_SPACES and above.text[-1] != ".")
        )
        for column, run in lower.cells.items()
        if (above := upper.cells.get(column))
    ]
    is_whole_row = len(lower.cells) >= len(upper.cells) > 2
    return any(broken) and (all(broken) or not is_whole_row) and not _has_id(lower)


def _has_id(line: TableLine) -> bool:
    return 0 in line.cells and MARKER.fullmatch(line.cells[0].text) is not None


def _is_full(upper: TextRun, lower: TextRun, margin: float) -> bool:
    """Return whether the upper line has several words, and no room for the lower's first."""
    return (
        " " in upper.text
        and upper.x1 + len(lower.text.split()[0]) * _LETTER_WIDTH * lower.size > margin
    )


def _continues(
    row: list[TableLine], line: TableLine, margins: dict[int, float], set_off: bool, is_last: bool
) -> bool:
    """Return whether a line close under a row is part of it. `margins` are where columns wrap."""
    label = line.cells.get(0)
    if label is None:
        return set_off or not _is_unlabelled_row(row[-1], line)
    above = next((other.cells[0] for other in reversed(row) if 0 in other.cells), None)
    if above is None:
        return True
    has_values = any(len(other.cells) > 1 for other in row)
    if has_values and len(line.cells) > 1 and not set_off:
        return all(r.text[0].islower() for r in line.cells.values()) and above.text[0].isupper()
    if _label_runs_on(row, above, label):
        return True
    if (above.style ^ label.style) & BOLD or above.text.endswith(":") or _has_id(line):
        return False
    if len(line.cells) == 1 and has_values and is_last:
        return True  # No subhead closes a table.
    if not has_values:
        return _is_full(above, label, margins[0])
    return _wraps_full_row(row[-1], above, line, margins, set_off)


def _is_unlabelled_row(upper: TableLine, line: TableLine) -> bool:
    """Return whether a line with no label begins a new cell under each value of the upper line."""
    fills_row = len(line.cells) > 1 and set(upper.cells) - {0} <= set(line.cells)
    return fills_row and not any(run.text[0].islower() for run in line.cells.values())


def _label_runs_on(row: list[TableLine], above: TextRun, label: TextRun) -> bool:
    """Return whether the wording shows that `label` goes on from the label line `above` it."""
    opening = next(other.cells[0] for other in row if 0 in other.cells)
    return (label.text[0].islower() and not opening.text[0].islower()) or is_unfinished(above.text)


def _wraps_full_row(
    upper: TableLine, above: TextRun, line: TableLine, margins: dict[int, float], set_off: bool
) -> bool:
    """Return whether a labelled line is wrapped text of a row that already has its values."""
    label = line.cells[0]
    no_room = _is_full(above, label, margins[0])
    if len(line.cells) > 1 and not no_room:
        cells = ((upper.cells.get(n), run, margins[n]) for n, run in line.cells.items())
        return any(cell and _is_full(cell, run, margin) for cell, run, margin in cells)
    return set_off or label.text[0] == "(" or (no_room and label.x0 > above.x0 + ROUNDING)
