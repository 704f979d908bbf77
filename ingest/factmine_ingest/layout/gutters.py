"""Find a table's columns from the white space between its phrases."""

from bisect import bisect_right
from itertools import accumulate, pairwise

from factmine_ingest.layout.page_model import Row, TextRun
from factmine_ingest.layout.tolerances import ROUNDING

_SHORT_TABLE = 3
"""In rows. In so few, one row is enough to show a gutter."""
_SPILL = 0.4
"""How far a phrase may reach over a gutter and stay in its column, in type sizes."""
_NARROWEST_VALLEY = 0.5
"""In points. Less is the rounding between edges that line up."""
_VALLEY_DEPTH = 0.3
"""The share of the phrases in the columns beside a gutter that may cross it, as titles do."""
_CLEARANCE = 2
"""The distance from a gutter to the column on its right, in points."""


def find_gutters(rows: list[Row], walls: list[float]) -> list[float]:
    """Return where columns part: at the drawn `walls`, and in valleys that few phrases cross."""
    parted = [row for row in rows if len(row) > 1]
    valleys = [x for x in _valleys(parted) if not any(_same_split(w, x, parted) for w in walls)]
    gutters = sorted([*walls, *valleys])
    needed = 2 if len(rows) > _SHORT_TABLE and len(parted) > 1 else 1
    index = 0
    while index < len(gutters):
        if gutters[index] in walls or _support(gutters, index, parted) >= needed:
            index += 1
        else:
            del gutters[index]
    return gutters


def with_gutters_of_figures(gutters: list[float], rows: list[Row], data: list[Row]) -> list[float]:
    """Titles cross the gutters of a short table so often that only its `data` rows show them."""
    cells = sorted((phrase.x0, phrase.x1) for row in data for phrase in row)
    reached = accumulate((x1 for _, x1 in cells), max)
    phrases = [phrase for row in rows for phrase in row]
    for left, (right, _) in zip(reached, cells[1:], strict=False):
        if right <= left or any(left - ROUNDING < x < right + ROUNDING for x in gutters):
            continue
        at = bisect_right(gutters, left)
        low, high = [float("-inf"), *gutters, float("inf")][at : at + 2]
        parted = sum(
            any(low < p.centre < left for p in row) and any(right < p.centre < high for p in row)
            for row in data
        )
        if 2 * parted > len(data):
            edges = (p.x0 for p in phrases if left < p.x0 - ROUNDING < right)
            places = [edge - min(ROUNDING, (edge - left) / 2) for edge in {right, *edges}]
            best = min(places, key=lambda x: (sum(p.x0 < x < p.x1 for p in phrases), -x))
            gutters = sorted([*gutters, best])
    return gutters


def with_gutters_of_titles(gutters: list[float], rows: list[Row], titles: Row) -> list[float]:
    """A column that is empty, or nearly, shows only by its title."""
    phrases = [phrase for row in rows for phrase in row]
    for left, right in pairwise(titles):
        if any(left.centre < x < right.centre for x in gutters):
            continue
        starts = sorted({p.x0 - ROUNDING for p in phrases if left.x1 < p.x0 - ROUNDING < right.x0})
        if clear := [x for x in starts if not any(p.x0 < x < p.x1 for p in phrases)]:
            gutters = sorted([*gutters, clear[-1]])
    return gutters


def column_range(phrase: TextRun, gutters: list[float]) -> tuple[int, int]:
    """Return the first and last column that a phrase reaches into."""
    inset = min(_SPILL * phrase.size, (phrase.x1 - phrase.x0) / 2)
    return bisect_right(gutters, phrase.x0 + inset), bisect_right(gutters, phrase.x1 - inset)


def _valleys(rows: list[Row]) -> list[float]:
    edges = sorted(
        [(p.x0, 1) for row in rows for p in row] + [(p.x1, -1) for row in rows for p in row]
    )
    gutters: list[float] = []
    depth = peak = 0
    floor: tuple[int, float, float] | None = None
    for (x, step), (next_x, _) in pairwise(edges):
        depth += step
        if next_x - x < _NARROWEST_VALLEY:
            continue
        if floor and depth > floor[0] and floor[0] <= _VALLEY_DEPTH * depth:
            gutters.append(floor[2])
            floor, peak = None, depth
        peak = max(peak, depth)
        if depth <= _VALLEY_DEPTH * peak:
            # Take the lowest stretch, and of equals the one next to the column on its right.
            candidate = (depth, -x, max(next_x - _CLEARANCE, (x + next_x) / 2))
            floor = min(floor, candidate) if floor else candidate
    return gutters


def _same_split(a: float, b: float, rows: list[Row]) -> bool:
    low, high = sorted((a, b))
    return sum(low < phrase.centre < high for row in rows for phrase in row) <= 1


def _support(gutters: list[float], index: int, rows: list[Row]) -> int:
    """Count the rows with text on both sides of a gutter."""
    left = gutters[index - 1] if index else float("-inf")
    right = gutters[index + 1] if index + 1 < len(gutters) else float("inf")
    x = gutters[index]
    both = sum(
        any(left < p.centre < x for p in row) and any(x < p.centre < right for p in row)
        for row in rows
    )
    if both:
        return both
    # Ticks in a matrix may never share a row, yet each column has several.
    before = sum(left < p.centre < x for row in rows for p in row)
    after = sum(x < p.centre < right for row in rows for p in row)
    return min(before, after) - 1
