"""Tables held together by alignment alone, or by too few rules to show their cells."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from factmine_ingest.layout.drawn_rules import between
from factmine_ingest.layout.gutters import column_range, find_gutters
from factmine_ingest.layout.open_cells import build_open_table
from factmine_ingest.layout.page_model import BOLD, MONO, LaidTable, Row, Rule, TextRun, bounds
from factmine_ingest.layout.table_rows import is_data_row, is_figure
from factmine_ingest.layout.tolerances import (
    FULL_WIDTH,
    GRAZE,
    LARGER_TYPE,
    LOOSE_PITCH,
    MOST,
    ROUNDING,
    SAME_EDGE,
    WRAPPED_PITCH,
)
from factmine_ingest.markers import CAPTION, ENUMERATOR, MARKER

_FARTHEST_ROW = 3.6
"""The widest pitch from one row to the next, in type sizes."""
_FARTHEST_RULED_ROW = 6
"""The widest pitch between rows with one rule between them, in type sizes."""
_FARTHEST_TITLE = 2.6
"""The widest pitch between the lines over a table of figures, in type sizes."""
_TITLE_OVERHANG = 6
"""How far a title may begin left of the figures under it, in type sizes."""
_MOST_TITLE_LINES = 9
_ENUMERATOR = re.compile(rf"{ENUMERATOR}|\[\d{{1,3}}\]|\.\d\d?")

# The body.
_SMALLER_TYPE = 0.78
"""Type under this multiple of a row's size is a note's."""
_WRAPPED_CELL_PITCH = 1.7
"""In type sizes. Rows are set farther apart than the lines of a cell."""
_WIDE_ROW = 3
"""In cells. Two may be a list item, or a heading with its number."""
_WIDEST_SUBHEAD = 0.7
"""A line longer than this share of the table's width is prose."""
_SUBHEAD_REACH = 3
"""The number of rows after a subhead within which the table must go on."""
_LONGEST_CAPTION_LABEL = 11
"""The most characters in a caption's label, as in "Table 10.2:"."""
_SAME_MARGIN = 1.5
"""How far flush cells may differ, in points. Justified words come closer only by chance."""
_MOST_COMPARED = 40
"""The most cells of a column to compare with. Comparing all with all is slow in a long table."""

# The header.
_ROWS_PER_FIGURES = 3
"""With more rows than this to each row of figures, and to the header, a table is one of words."""
_MOST_SUBHEADS = 2
"""The most subheads between the titles and the first figures."""
_MOST_LINES_ABOVE = 5
_TITLE_PITCH = 1.6
_RULED_TITLE_PITCH = 2.2
"""Both pitches are in type sizes. A rule between two lines takes room."""
_RULE_INSET = 5
"""How much shorter than its text a rule that closes a table may be, in points."""
_CENTRED = 6
"""In points. A lone line so near the table's middle is its caption."""
_CAPTION_TYPE = 1.1
"""A line in type over this multiple of the next line's is a caption too."""


def split_open_tables(
    rows: list[Row], across: list[Rule], down: list[Rule]
) -> Iterator[LaidTable | list[Row]]:
    """Yield the tables among one column's rows, and the stretches of other rows between them."""
    done = 0
    for first, last in _find_tables(rows, across):
        if first > done:
            yield rows[done:first]
        yield build_open_table(rows[first:last], across, _walls(rows[first:last], down))
        done = last
    if done < len(rows):
        yield rows[done:]


def _walls(rows: list[Row], down: list[Rule]) -> list[float]:
    """Return the rules that run down most of the table, and through none of its text."""
    phrases = [phrase for row in rows for phrase in row]
    left, top, right, bottom = bounds(phrases)
    return sorted(
        {
            rule.at
            for rule in down
            if left < rule.at < right
            and min(rule.end, bottom) - max(rule.start, top) > (bottom - top) / 2
            and not any(
                p.x0 + GRAZE < rule.at < p.x1 - GRAZE and rule.start < p.middle < rule.end
                for p in phrases
            )
        }
    )


def _find_tables(rows: list[Row], across: list[Rule]) -> list[tuple[int, int]]:
    tables: list[tuple[int, int]] = []
    index = 0
    while index < len(rows):
        if len(rows[index]) < 2 or _is_list_item(rows[index]) or _is_caption(rows[index]):
            index += 1
            continue
        first, last = _trim(rows, index, _grow_down(rows, index, across))
        if last > first and _is_table(rows[first:last]):
            # Several rows of titles can pass for a table, until the figures under them are seen.
            with_data = (
                end for start, end in reversed(tables) if any(map(is_data_row, rows[start:end]))
            )
            top = _titles_above(rows, first, last, next(with_data, 0))
            tables = [(start, end) for start, end in tables if end <= top]
            tables.append((_grow_up(rows, top, last, tables[-1][1] if tables else 0, across), last))
        index = max(last, index + 1)
    return tables


def _is_caption(row: Row) -> bool:
    return (
        len(row) == 2
        and CAPTION.match(row[0].text) is not None
        and len(row[0].text) <= _LONGEST_CAPTION_LABEL
    )


def _is_list_item(row: Row) -> bool:
    return (
        len(row) == 2
        and _ENUMERATOR.fullmatch(row[0].text) is not None
        and not is_figure(row[1].text)
    )


def _titles_above(rows: list[Row], first: int, last: int, limit: int) -> int:
    """Over rows of figures, all that stands clear of their labels belongs to the header."""
    data = [row for row in rows[first:last] if is_data_row(row)]
    if not data or sum(len(row) > 1 for row in rows[first:last]) > _ROWS_PER_FIGURES * (
        len(data) + 1
    ):
        return first
    stub = min(row[0].x1 for row in data)
    figures = min(row[1].x0 for row in data)
    top, subheads = first, 0
    for index in range(first - 1, max(limit, first - _MOST_TITLE_LINES) - 1, -1):
        row, below = rows[index], rows[index + 1]
        is_far = below[0].base - row[0].base > _FARTHEST_TITLE * _size(below)
        if is_far or CAPTION.match(row[0].text):
            break
        is_clear = row[0].x0 > max(stub, figures - _TITLE_OVERHANG * _size(row))
        if is_clear and _size(row) < LARGER_TYPE * _size(data[0]):
            top = index
        elif (
            len(row) > 1
            or row[0].x1 > figures
            or top < first
            or (subheads := subheads + 1) > _MOST_SUBHEADS
        ):
            break
    return top if any(len(row) > 1 for row in rows[top:last] if not is_data_row(row)) else first


def _size(row: Row) -> float:
    return max(row, key=lambda phrase: len(phrase.text)).size


def _gaps(row: Row) -> list[tuple[float, float]]:
    return [(left.x1, right.x0) for left, right in pairwise(row)]


def _blocked(gaps: list[tuple[float, float]], row: Row) -> int:
    """Count the gaps that a phrase of the row covers from side to side."""
    return sum(
        any(p.x0 < start + ROUNDING and p.x1 > end - ROUNDING for p in row) for start, end in gaps
    )


def _grow_down(rows: list[Row], start: int, across: list[Rule]) -> int:
    """Return the end of the rows that keep the gaps of the rows above them open."""
    model = rows[start]
    end = start + 1
    while end < len(rows):
        row, above = rows[end], rows[end - 1]
        if _is_far(above, row, across) or CAPTION.match(row[0].text):
            break
        is_same_type = _SMALLER_TYPE < _size(row) / _size(model) < LARGER_TYPE
        if not (is_same_type or len(row) >= _WIDE_ROW or _is_subhead(rows, end, model)):
            break
        if len(above) == 1 and _opens_table(row, rows[start:end]):
            break
        gaps = _gaps(model)
        blocked = _blocked(gaps, row)
        if len(row) == 1 and blocked and not (_wraps(above, row) or _is_subhead(rows, end, model)):
            break
        if len(row) > 1 and blocked == len(gaps) and _blocked(_gaps(row), model):
            break
        if end > start + 1 and _is_labelled(row) and _has_other_columns(row, model):
            break
        if _is_better_model(row, model, blocked):
            model = row
        end += 1
    return end


def _is_better_model(row: Row, model: Row, blocked: int) -> bool:
    """Return whether the next rows should be compared with this row's gaps instead."""
    fits = len(row) >= len(model) or (len(row) > 1 and not blocked and row[0].x0 < model[0].x1)
    return fits and len(row) > MOST * len(model)


def _is_far(above: Row, row: Row, across: list[Rule]) -> bool:
    pitch = (row[0].base - above[0].base) / _size(above)
    if pitch <= _FARTHEST_ROW:
        return False
    rules = between(across, above[0].base, row[0].top) if len(row) > 1 else []
    is_ruled = len(rules) == 1 and rules[0].start < row[0].x1 and rules[0].end > row[-1].x0
    return not is_ruled or pitch > _FARTHEST_RULED_ROW


def _has_other_columns(row: Row, model: Row) -> bool:
    """A form's value begins in the table's gap, and runs through its next column."""
    return not _is_labelled(model) and row[1].x0 + SAME_EDGE < model[1].x0 < row[-1].x1


def _opens_table(row: Row, above: list[Row]) -> bool:
    """Return whether the row is titles with no label, under rows of figures and a sentence."""
    return (
        len(row) > 1
        and above[-1][0].text.endswith((":", "."))
        and not any(is_figure(phrase.text) for phrase in row)
        and any(is_data_row(other) and other[0].x1 < row[0].x0 for other in above)
    )


def _wraps(above: Row, row: Row) -> bool:
    """Return whether the row is one more line of a cell, close under it and clear of the next."""
    (line,) = row
    ends = [*(phrase.x0 for phrase in above[2:]), float("inf")]
    return line.base - above[0].base < _WRAPPED_CELL_PITCH * line.size and any(
        abs(phrase.x0 - line.x0) < line.size / 2 and line.x1 < end
        for phrase, end in zip(above[1:], ends, strict=False)
    )


def _is_subhead(rows: list[Row], index: int, model: Row) -> bool:
    """Return whether the row is a title across some columns, with the table going on below."""
    title = rows[index][0]
    if (
        len(rows[index]) > 1
        or len(model) < _WIDE_ROW
        or title.x1 - title.x0 > _WIDEST_SUBHEAD * (model[-1].x1 - model[0].x0)
    ):
        return False
    return not MARKER.match(title.text) and any(
        len(row) >= max(len(model) - 1, _WIDE_ROW) and not _blocked(_gaps(model), row)
        for row in rows[index + 1 : index + 1 + _SUBHEAD_REACH]
    )


def _is_numbered_line(row: Row) -> bool:
    return len(row) == 2 and MARKER.fullmatch(row[0].text) is not None


def _trim(rows: list[Row], first: int, last: int) -> tuple[int, int]:
    """Leave out the headings and prose that only happen to fit the columns."""
    wide = [index for index in range(first, last) if len(rows[index]) >= _WIDE_ROW]
    if len(wide) > 1 and _is_numbered_line(rows[first]) and rows[first][1].style & BOLD:
        first = next(index for index in range(first + 1, last) if len(rows[index]) > 1)
    end = max(index for index in range(first, last) if len(rows[index]) > 1) + 1
    while len(wide) > 1 and _is_numbered_line(rows[end - 1]) and rows[end - 1][1].style & BOLD:
        end = max(index for index in range(first, end - 1) if len(rows[index]) > 1) + 1
    return first, _end_of_last_row(rows, first, end, last)


def _end_of_last_row(rows: list[Row], first: int, end: int, last: int) -> int:
    """Move `end` past the wrapped lines of the table's last row, but not beyond `last`."""
    left = min(row[0].x0 for row in rows[first:end])
    second = min(row[1].x0 for row in rows[first:end] if len(row) > 1)
    while end < last:
        phrase = rows[end][0]
        pitch = (phrase.base - rows[end - 1][0].base) / phrase.size
        in_later_column = phrase.x0 > second - phrase.size
        wraps = phrase.text[0].islower() or (phrase.x0 > left + SAME_EDGE and phrase.text[0] == "(")
        is_label = phrase.x1 < second and phrase.style & BOLD and _is_labelled(rows[end - 1])
        wraps = wraps or bool(is_label and " " not in phrase.text and phrase.text[-1] != ":")
        if not (pitch < LOOSE_PITCH if in_later_column else pitch < WRAPPED_PITCH and wraps):
            break
        end += 1
    return end


def _is_labelled(row: Row) -> bool:
    """Return whether the row is a label and a value, parted by a lined-up colon or by type."""
    if len(row) < 2 or MARKER.fullmatch(row[0].text):
        return False
    is_bold = len(row) == 2 and row[0].style & BOLD > row[1].style & BOLD
    return is_bold or row[1].text[:2] in (":", ": ")


def _grow_up(rows: list[Row], first: int, last: int, limit: int, across: list[Rule]) -> int:
    """Take in header lines that stand close over the later columns."""
    left, _, right, _ = bounds([phrase for row in rows[first:last] for phrase in row])
    stub = min(row[0].x1 for row in rows[first:last])
    for index in range(first - 1, max(limit, first - 1 - _MOST_LINES_ABOVE) - 1, -1):
        row, below = rows[index], rows[index + 1]
        rules = between(across, row[0].base, below[0].top + GRAZE)
        closed = any(r.start < left + _RULE_INSET and r.end > right - _RULE_INSET for r in rules)
        pitch = _RULED_TITLE_PITCH if rules else _TITLE_PITCH
        close = below[0].base - row[0].base < pitch * _size(row)
        if (closed and len(row) == 1) or not close or CAPTION.match(row[0].text):
            break
        if row[0].x0 < stub or row[0].x1 - row[0].x0 > FULL_WIDTH * (right - left):
            break
        centred = abs(row[0].centre - (left + right) / 2) < _CENTRED
        if _size(row) > _CAPTION_TYPE * _size(below) or (centred and len(row) == 1 and not rules):
            break
        first = index
    return first


def _is_table(rows: list[Row]) -> bool:
    parted = [row for row in rows if len(row) > 1]
    if all(phrase.style & MONO for row in rows for phrase in row) and not _has_figures(parted):
        return False  # Code, or a diagram drawn in characters.
    if len(rows) > 1 and _is_labelled(rows[0]) and rows[1][0].x1 < rows[0][1].x0:
        return True  # Read by lines, a wrapped label would be spliced with its value.
    gutters = find_gutters(rows, [])
    if not gutters:
        return False
    if len(parted) < 2:
        # The one row that is left of a table on its last page.
        return len(parted[0]) >= _WIDE_ROW and MARKER.fullmatch(parted[0][0].text) is not None
    columns = [{column_range(phrase, gutters)[0] for phrase in row} for row in parted]
    if sum(len(used) > 1 for used in columns) < max(2, MOST * len(parted)):
        return False
    return not _is_list(parted) and _is_aligned(parted, gutters)


def _is_list(rows: list[Row]) -> bool:
    """Return whether numbers hang beside their text, at any depth, with no title over them."""
    title = rows[0][0].text
    is_headed = all(p.style & BOLD for p in rows[0]) and not any(map(str.isdigit, title))
    numbered = sum(map(_is_numbered_line, rows))
    return numbered >= 0.5 * len(rows) and not (is_headed and not MARKER.fullmatch(title))


def _has_figures(rows: list[Row]) -> bool:
    figures = sum(is_figure(row[-1].text) and len(row[-1].text) > 1 for row in rows)
    return figures > max(len(rows) / 2, 2)


def _is_aligned(rows: list[Row], gutters: list[float]) -> bool:
    """Cells share an edge or a centre with another; the words of justified text do not."""
    by_column: defaultdict[int, list[TextRun]] = defaultdict(list)
    for row in rows:
        for phrase in row[1:]:
            by_column[column_range(phrase, gutters)[0]].append(phrase)
    aligned = total = 0
    for phrases in by_column.values():
        total += len(phrases)
        aligned += sum(
            is_figure(a.text)
            or any(b is not a and _line_up(a, b) for b in phrases[:_MOST_COMPARED])
            for a in phrases
        )
    return aligned >= MOST * total


def _line_up(a: TextRun, b: TextRun) -> bool:
    is_flush = abs(a.x0 - b.x0) < _SAME_MARGIN or abs(a.x1 - b.x1) < _SAME_MARGIN
    return is_flush or abs(a.centre - b.centre) < SAME_EDGE
