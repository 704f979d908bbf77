"""Stack the printed lines over an unruled table into header rows with merged cells."""

from itertools import product

from msgspec import Struct

from factmine_ingest.builder import Merged
from factmine_ingest.layout.gutters import column_range
from factmine_ingest.layout.page_model import LaidRow, Row, Rule, TextRun

_OFF_CENTRE = 0.06
"""How far a title may miss the middle of its columns, as a share of their width."""
_FARTHEST_LINE = 2.2
"""The widest pitch between two lines of one cell, in type sizes."""
_SAME_LINE = 0.5
"""How far the baselines of a title's phrases may differ, in type sizes."""
_UNDERLINE_OVERHANG = 1.5
"""How much longer than its words an underline may be, in points."""


class _Title(Struct):
    lines: list[TextRun]
    first: int
    last: int
    level: int = 0


class HeaderColumns(Struct):
    gutters: list[float]
    extents: list[tuple[float, float]]
    """The left and right end of each column's text, under the titles."""
    rules: list[Rule]


def header_rows(lines: list[Row], columns: HeaderColumns) -> list[LaidRow]:
    titles = _stacked_titles(lines, columns)
    depth = max((title.level + 1 for title in titles), default=0)
    rows = [LaidRow([[] for _ in columns.extents], {}, True) for _ in range(depth)]
    for title in titles:
        rows[title.level].cells[title.first] += title.lines
    for title in titles:
        lower = [t.level for t in titles if t.level > title.level and _overlap(t, title)]
        levels = range(title.level, min(lower, default=depth))
        for level, column in product(levels, range(title.first, title.last + 1)):
            if not rows[level].cells[column]:
                rows[level].merged[column] = Merged.LEFT if column > title.first else Merged.ABOVE
    return rows


def _stacked_titles(lines: list[Row], columns: HeaderColumns) -> list[_Title]:
    """Group the phrases into titles, each with its columns and its level."""
    titles: list[_Title] = []
    for index, line in enumerate(lines):
        under = [phrase for lower in lines[index + 1 :] for phrase in lower]
        for phrase, (first, last) in zip(line, _title_columns(line, columns.gutters), strict=True):
            if len(line) == 1 and phrase.text[0] == "(" and first and last > first:
                first, last = 1, len(columns.gutters)  # A scale, such as "(in millions)".
            elif under:
                first, last = _widened(phrase, line, under, columns)
            _stack(_Title([phrase], first, last), titles, columns.rules)
    return titles


def _title_columns(line: Row, gutters: list[float]) -> list[tuple[int, int]]:
    """A centred title may stand wholly to the left of figures that are set right."""
    ranges = [column_range(phrase, gutters) for phrase in line]
    for n in range(1, len(ranges)):
        column = ranges[n][1] + 1
        is_free = column <= len(gutters) and all(first != column for first, _ in ranges)
        if ranges[n] == ranges[n - 1] and is_free:
            ranges[n] = column, column
    return ranges


def _overlap(a: _Title, b: _Title) -> bool:
    return a.first <= b.last and b.first <= a.last


def _stack(new: _Title, titles: list[_Title], rules: list[Rule]) -> None:
    """A line goes on the cell over it if that covers the same columns and no rule parts them."""
    over = [title for title in titles if _overlap(title, new)]
    if nearest := max(over, key=lambda title: title.level, default=None):
        upper, lower = nearest.lines[-1], new.lines[0]
        is_level = abs(upper.base - lower.base) < _SAME_LINE * lower.size
        is_near = lower.base - upper.base < _FARTHEST_LINE * lower.size
        is_alike = (nearest.first, nearest.last) == (new.first, new.last)
        is_leaf = new.first == new.last
        if is_level or (is_alike and (is_leaf or (is_near and not _rule_under(upper, rules)))):
            nearest.lines += new.lines
            return
        new.level = nearest.level + 1
    titles.append(new)


def _rule_under(title: TextRun, rules: list[Rule]) -> Rule | None:
    """Return the nearest rule under a title, unless it only underlines the words."""
    for rule in rules:
        is_under = 0 < rule.at - title.base < title.size and rule.start < title.centre < rule.end
        left, right = title.x0 - _UNDERLINE_OVERHANG, title.x1 + _UNDERLINE_OVERHANG
        if is_under and (rule.start < left or rule.end > right):
            return rule
    return None


def _is_alone(title: TextRun, line: Row, rule: Rule) -> bool:
    return not any(rule.start < p.centre < rule.end for p in line if p is not title)


def _widened(
    title: TextRun, line: Row, under: list[TextRun], columns: HeaderColumns
) -> tuple[int, int]:
    """Return the columns over which a title is centred, within the rule that groups them."""
    first, last = column_range(title, columns.gutters)
    rule = _grouping_rule(title, under, columns.rules)
    if rule is None and first == last:
        return first, last
    taken = [column_range(other, columns.gutters) for other in line if other is not title]
    low, high = _free_range(first, last, taken, len(columns.extents))
    reach = [
        column
        for column, (left, right) in enumerate(columns.extents)
        if low <= column <= high and (rule is None or rule.start < (left + right) / 2 < rule.end)
    ]
    if rule and reach and rule.start > columns.extents[0][1] and _is_alone(title, line, rule):
        return min(reach[0], first), max(reach[-1], last)
    centred = [
        (a, b)
        for a, b in product(reach, reach)
        if a <= first and last <= b
        for left, right in [(columns.extents[a][0], columns.extents[b][1])]
        if abs((left + right) / 2 - title.centre) < _OFF_CENTRE * (right - left) + title.size / 2
    ]
    choose = max if rule else min
    return choose(centred, key=lambda pair: pair[1] - pair[0], default=(first, last))


def _grouping_rule(title: TextRun, under: list[TextRun], rules: list[Rule]) -> Rule | None:
    """Return the rule between a title and the lower titles that it groups, if there is one."""
    for rule in rules:
        if (
            0 < rule.at - title.base < _FARTHEST_LINE * title.size
            and rule.start < title.centre < rule.end
            and any(p.base > rule.at and rule.start < p.centre < rule.end for p in under)
        ):
            return rule
    return None


def _free_range(first: int, last: int, taken: list[tuple[int, int]], width: int) -> tuple[int, int]:
    """Widen a range of columns up to the `taken` ones, but not into the column of labels."""
    low = max([min(first, 1), *(end + 1 for _, end in taken if end < first)])
    high = min([width - 1, *(start - 1 for start, _ in taken if start > last)])
    return low, high
