"""Find charts by their axes, so that their words and a drawing's are no table and no prose."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import log10

from factmine_ingest.layout.page_model import BOLD, LaidFigure, Rule, TextRun, bounds, without
from factmine_ingest.layout.phrases import as_line, find_rows
from factmine_ingest.layout.table_rows import is_data_row
from factmine_ingest.layout.tolerances import MOST, SENTENCE_SPACES
from factmine_ingest.locators import Box
from factmine_ingest.markers import CAPTION

_TICK = re.compile(r"[$€£]?([-–−]?[\d.,]*\d(?:E[-+]?\d\d?)?)([⁻⁰¹²³⁴-⁹]*) ?[%kKmM]?")
_PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹–−", "-0123456789--", ",")
_LEAST_TICKS = 3
_UNEVENNESS = 0.2
"""The share by which the distances between ticks may differ: labels are often placed by hand."""
_LEAST_HEIGHT = 5
"""The least length of an axis, in type sizes."""
_BESIDE_AXIS = 3
"""The widest gap from a tick to its grid line, in type sizes."""
_UNDER_AXIS = 3.6
"""Room for the ticks and the title of the horizontal axis, in type sizes."""
_LONGEST_LABEL = 12
"""In words. More is running text."""
_LONGEST_SCALE = 30
"""In numbers. The ticks of a horizontal axis may be so close that they make one phrase."""
_LONGEST_TICK = 9
"""The most characters in a tick's label."""
_STEP_ERROR = 0.02
"""The share by which the steps between ticks may differ, since their values are rounded."""
_SCALE_DROP = 2.5
"""The most from the lowest tick down to the ticks of the horizontal axis, in type sizes."""
_EXACTLY_LEVEL = 0.5
"""In points. A row's cells share a baseline exactly; a label is only near a tick's by chance."""
_MOST_INK = 0.2
"""The share of a drawing's area that its labels may cover. Text in a frame covers more."""
_BESIDE_DIAGRAM = 1.8
"""The most from a drawing's strokes to the middle of a label, in type sizes."""

_Tick = tuple[TextRun, float]


def take_charts(
    phrases: list[TextRun], across: list[Rule]
) -> tuple[list[LaidFigure], list[TextRun]]:
    """Return the charts, and the phrases that are in none of them."""
    figures: list[LaidFigure] = []
    axes = list(_axes(phrases))
    areas = [area for axis in axes if (area := _plot_area(axis, axes, phrases, across))]
    for area in _joined(areas):
        inside = [phrase for phrase in phrases if _is_label_in(area, phrase)]
        if inside:
            figures.append(as_figure(inside))
            phrases = without(phrases, inside)
    return figures, phrases


def take_labels(
    phrases: list[TextRun], diagrams: list[Box]
) -> tuple[list[LaidFigure], list[TextRun]]:
    """Return the lettering of drawings, and the other phrases. Framed text is no drawing."""
    figures: list[LaidFigure] = []
    for x0, y0, x1, y1 in diagrams:
        inside = [p for p in phrases if x0 < p.centre < x1 and y0 < p.middle < y1]
        inked = sum((p.x1 - p.x0) * p.size for p in inside)
        rows = sum(map(is_data_row, find_rows(inside)))
        has_prose = any(p.text.count(" ") > SENTENCE_SPACES for p in inside)
        if inked > _MOST_INK * (x1 - x0) * (y1 - y0) or rows >= _LEAST_TICKS or has_prose:
            continue
        inside = [
            p
            for p in phrases
            if x0 - _BESIDE_DIAGRAM * p.size < p.centre < x1 + _BESIDE_DIAGRAM * p.size
            and y0 - _BESIDE_DIAGRAM * p.size < p.middle < y1 + _BESIDE_DIAGRAM * p.size
            and (p in inside or (p.text.count(" ") < 2 and not p.style & BOLD))
            and not CAPTION.match(p.text)
        ]
        if inside:
            figures.append(as_figure(inside))
            phrases = without(phrases, inside)
    return figures, phrases


def as_figure(phrases: list[TextRun]) -> LaidFigure:
    return LaidFigure([as_line(row) for row in find_rows(phrases)], bounds(phrases))


def _value(text: str) -> float | None:
    if not (match := _TICK.fullmatch(text)):
        return None
    try:
        number = float(match[1].translate(_PLAIN))
        return number ** int(match[2].translate(_PLAIN)) if match[2] else number
    except (ValueError, ArithmeticError):
        return None


def _axes(phrases: list[TextRun]) -> Iterator[list[TextRun]]:
    """Yield each stack of numbers that count down in even steps at even distances."""
    short = [p for p in phrases if len(p.text) <= _LONGEST_TICK and not p.text[0].isalpha()]
    if len(short) < _LEAST_TICKS:
        return
    ticks = [(p, value) for p in short if (value := _value(p.text)) is not None]
    columns: defaultdict[int, list[_Tick]] = defaultdict(list)
    key, reached = 0, float("-inf")
    for tick in sorted(ticks, key=lambda tick: tick[0].x0):
        key += tick[0].x0 > reached
        reached = max(reached, tick[0].x1)
        columns[key].append(tick)
    for column in columns.values():
        if len(column) >= _LEAST_TICKS:
            yield from _scales(sorted(column, key=lambda tick: tick[0].base))


def _scales(column: list[_Tick]) -> Iterator[list[TextRun]]:
    """Other numbers, such as a label or a tick of the other axis, may stand among them."""
    start = 0
    while start + _LEAST_TICKS <= len(column):
        tries = (_scale_from(column, start, second) for second in (start + 1, start + 2))
        scale = max(tries, key=len)
        first, last = column[scale[0]][0], column[scale[-1]][0]
        if len(scale) >= _LEAST_TICKS and last.base - first.base > _LEAST_HEIGHT * first.size:
            yield [column[index][0] for index in scale]
            start = scale[-1]
        start += 1


def _scale_from(column: list[_Tick], first: int, second: int) -> list[int]:
    scale = [first, second]
    if column[second][1] >= column[first][1]:
        return scale
    for index in range(second + 1, len(column)):
        (a, high), (b, middle), (c, low) = (column[i] for i in (*scale[-2:], index))
        pitch = b.base - a.base
        if c.base - b.base > (1 + _UNEVENNESS) * pitch:
            break
        if c.base - b.base > (1 - _UNEVENNESS) * pitch and _counts_evenly([high, middle, low]):
            scale.append(index)
    return scale


def _counts_evenly(values: list[float]) -> bool:
    """Return whether the steps are even on a linear or a logarithmic scale."""
    scales = [values, [log10(value) for value in values]] if min(values) > 0 else [values]
    for scale in scales:
        steps = [after - before for before, after in pairwise(scale)]
        if steps[0] and all(abs(step / steps[0] - 1) < _STEP_ERROR for step in steps):
            return True
    return False


def _plot_area(
    axis: list[TextRun], axes: list[list[TextRun]], phrases: list[TextRun], across: list[Rule]
) -> Box | None:
    """Return the box of the chart that an axis belongs to.

    Return None for a table's column, which has no scale under it, and a cell beside each number.
    """
    left, top, right, bottom = box = bounds(axis)
    size = axis[0].size
    under = [p for p in phrases if 0 < p.base - axis[-1].base < _SCALE_DROP * size and p.x1 > right]
    scale_end = _scale_end(sorted(under, key=lambda phrase: phrase.x0), right, size)
    end = max([scale_end or 0, *_grid_line_ends(box, size, across)])
    if end - right < _LEAST_HEIGHT * size:
        return None
    # A second axis closes the plot on its right, with a tick level with each of the first's.
    second = [
        tick
        for other in (axes if scale_end else ())
        if abs(other[0].x0 - end) < _BESIDE_AXIS * size and top - size < other[1].base < bottom
        for tick in other
    ]
    beside = (p for p in phrases if right < p.x0 < end and p not in second)
    if _has_cells(axis, beside) or (scale_end is None and len(axis) == _LEAST_TICKS):
        return None
    end = max([end, *(tick.x1 for tick in second)])
    return left - size, top - size / 2, end + size, bottom + _UNDER_AXIS * size


def _grid_line_ends(axis: Box, size: float, across: list[Rule]) -> list[float]:
    """Return the right ends of the rules that begin beside an axis."""
    _, top, right, bottom = axis
    return [
        rule.end
        for rule in across
        if top < rule.at < bottom and right - size < rule.start < right + _BESIDE_AXIS * size
    ]


def _has_cells(axis: list[TextRun], beside: Iterable[TextRun]) -> bool:
    """Return whether most numbers share their baseline with a phrase, as in a table's rows."""
    level = (p for p in beside if any(abs(p.base - tick.base) < _EXACTLY_LEVEL for tick in axis))
    return len({round(phrase.base) for phrase in level}) > MOST * len(axis)


def _scale_end(under: list[TextRun], start: float, size: float) -> float | None:
    """Return where the rising numbers of a horizontal axis end."""
    values: list[float] = []
    end = start
    for phrase in under:
        numbers = [value for word in phrase.text.split() if (value := _value(word)) is not None]
        if len(numbers) <= phrase.text.count(" "):
            continue
        is_far = not values and phrase.x0 > start + 2 * _BESIDE_AXIS * size
        if is_far or (values and numbers[0] <= values[-1]):
            break
        values, end = values + numbers, phrase.x1
    return end if len(values) >= _LEAST_TICKS and _counts_evenly(values[-_LEAST_TICKS:]) else None


def _joined(areas: list[Box]) -> list[Box]:
    """One chart may have an axis in two parts."""
    joined: list[Box] = []
    for area in areas:
        x, y = (area[0] + area[2]) / 2, (area[1] + area[3]) / 2
        for other in [o for o in joined if o[0] < x < o[2] and o[1] < y < o[3]]:
            joined.remove(other)
            area = (
                min(area[0], other[0]),
                min(area[1], other[1]),
                max(area[2], other[2]),
                max(area[3], other[3]),
            )
        joined.append(area)
    return joined


def _is_label_in(area: Box, phrase: TextRun) -> bool:
    return (
        area[0] < phrase.centre < area[2]
        and area[1] < phrase.middle < area[3]
        and phrase.text.count(" ")
        < (_LONGEST_LABEL if phrase.text[0].isalpha() else _LONGEST_SCALE)
        and not CAPTION.match(phrase.text)
    )
