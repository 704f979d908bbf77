"""Reading order: cut a page into stretches that each read from top to bottom."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile
from unicodedata import east_asian_width

from msgspec.structs import replace

from factmine_ingest.layout.page_model import Boxed, Rule, TextRun, body_size, text_of
from factmine_ingest.layout.right_to_left import is_mostly_right_to_left
from factmine_ingest.layout.tolerances import (
    LARGER_TYPE,
    LOOSE_PITCH,
    SAME_BASELINE,
    SENTENCE_SPACES,
    WRAPPED_PITCH,
)
from factmine_ingest.locators import Box
from factmine_ingest.markers import BULLETS, MARKER, ends_sentence

Item = TextRun | Boxed

_NARROWEST = 7
"""The least width of a column, in type sizes."""
_DEEPEST = 8
"""The deepest nesting of columns within columns."""
_LEAST_BULLETS = 2

# Finding a gutter.
_EDGE_STEP = 3.0
"""The distance in points within which lines count towards the same left edge."""
_MOST_EDGES = 4
"""Only the commonest edges are tried, since each costs a pass over the page."""
_HANG = 40
"""How far bullets, numbers and first lines may hang to the left of an edge, in points."""
_CLEARANCE = 1.5
"""The distance from a gutter to the text on its right, in points."""
_FLOOR_REACH = 30
"""In points. A rule that reaches so far to both sides of a gutter closes the columns above it."""
_TALLEST_TITLE = 2
"""In lines. More of them above the other column are the start of their own."""

# Telling columns from the two sides of a table.
_LEAST_PROSE = 3
"""The fewest lines that must run on, where both sides have some."""
_PROSE_SHARE = 0.2
"""The share of all lines that must run on. Fewer are the wrapped cells of a table."""
_LEAST_LONE_PROSE = 5
"""The fewest lines that must run on, where only one side shows prose."""
_SHORTEST_COLUMN = 60
"""In characters. Less beside prose is a label or a mark in the margin."""
_IN_STEP = 0.4
"""A side is a table's cells if this share of its lines is on the other side's baselines."""
_LEVEL_STARTS = 0.8
"""In a table, this share of the paragraphs on the side with fewer begins level with the other's."""
_UNEQUAL_WIDTH = 0.8
"""A side narrower than this share of the other is no column of the same page grid."""

# Lines and paragraphs, in type sizes.
_LEAST_PITCH = 0.8
"""Closer runs are on one line."""
_DEEPEST_INDENT = 3
_RAGGED_EDGE = 8
"""A full line may be this much shorter than the next, which is the length of a long word."""
_PARAGRAPH_SPACE = 0.25
"""The space beyond the tightest pitch that starts a paragraph."""
_HOLE = 0.9
"""The spaces between paragraphs differ by this much if a line is missing."""

_UNSPACED_LINE = 12
"""The fewest characters in a full line of a script without spaces."""
_LOOK_AHEAD = 5
"""The number of runs among which the next line is sought."""


def split_columns(items: list[Item], across: list[Rule]) -> Iterable[list[Item]]:
    """Return the regions in reading order. Hebrew and Arabic are cut as their mirror image is."""
    if not is_mostly_right_to_left(text_of([i for i in items if isinstance(i, TextRun)])):
        return _regions(items, across, 0)
    images = list(map(_mirrored, items))
    originals = dict(zip(map(id, images), items, strict=True))
    rules = [Rule(rule.at, -rule.end, -rule.start) for rule in across]
    return [[originals[id(image)] for image in region] for region in _regions(images, rules, 0)]


def _mirrored(item: Item) -> Item:
    left, top, right, bottom = box_of(item)
    if isinstance(item, TextRun):
        return replace(item, x0=-right, x1=-left)
    return replace(item, box=(-right, top, -left, bottom))


def _regions(items: list[Item], across: list[Rule], depth: int) -> Iterator[list[Item]]:
    cuts = [_cut(items, x, across) for x in _candidate_gutters(items)] if depth < _DEEPEST else []
    in_columns, parts = max(cuts, key=lambda cut: cut[0], default=(0, []))
    if in_columns:
        for part in parts:
            yield from _regions(part, across, depth + 1)
    elif items:
        yield items


def box_of(item: Item) -> Box:
    return (item.x0, item.top, item.x1, item.bottom) if isinstance(item, TextRun) else item.box


def _is_wordy(run: TextRun) -> bool:
    is_wide = run.x1 - run.x0 > _NARROWEST * run.size
    return is_wide and (run.leader or run.text.count(" ") >= 2 or _is_unspaced(run.text[-1]))


def _candidate_gutters(items: list[Item]) -> list[float]:
    """Return a gutter for each edge where a table or several lines start to the right of prose."""
    wordy = [item for item in items if isinstance(item, TextRun) and _is_wordy(item)]
    if not wordy:
        return []
    first_end = min(run.x1 for run in wordy)
    starts = Counter(round(run.x0 / _EDGE_STEP) for run in wordy if run.x0 > first_end)
    edges = [
        item.box[0] for item in items if not isinstance(item, TextRun) and item.box[0] > first_end
    ]
    edges += [
        _EDGE_STEP * x for x, count in starts.most_common(_MOST_EDGES) if count + starts[x + 1] > 1
    ]
    boxes = [box_of(item) for item in items] if edges else []
    return list(dict.fromkeys(_gutter_before(edge, boxes) for edge in edges))


def _gutter_before(edge: float, boxes: list[Box]) -> float:
    """Return the position just left of an edge that the fewest boxes cross."""
    near = [box for box in boxes if box[0] < edge + _EDGE_STEP and box[2] > edge - _HANG]
    level = [box for box in near if abs(box[0] - edge) <= _EDGE_STEP] or near
    top, bottom = min(box[1] for box in level), max(box[3] for box in level)
    near = [box for box in near if box[3] >= top and box[1] <= bottom]
    options = {round(box[0] - _CLEARANCE) for box in near if box[0] > edge - _HANG}
    return min(options, key=lambda x: (sum(b[0] < x < b[2] for b in near), -x))


def _cut(items: list[Item], x: float, across: list[Rule]) -> tuple[int, list[list[Item]]]:
    """Split into bands at whatever crosses x, and each band of two columns into its sides.

    Return how many items ended up in columns, and the parts.
    """
    boxed = sorted(
        ((box_of(item), item) for item in items), key=lambda pair: pair[0][1] + pair[0][3]
    )
    floors = [
        rule.at for rule in across if rule.start < x - _FLOOR_REACH and rule.end > x + _FLOOR_REACH
    ]
    bands: list[tuple[list[Item], list[Item], list[Item]]] = [([], [], [])]
    for (x0, top, x1, bottom), item in boxed:
        while floors and floors[0] < (top + bottom) / 2:
            floors.pop(0)
            bands.append(([], [], []))
        if x0 < x < x1:
            bands += [([], [], [item]), ([], [], [])]
        else:
            bands[-1][x0 >= x].append(item)
    parts: list[list[Item]] = [[]]
    in_columns = 0
    for left, right, crossing in bands:
        if left and right and _are_columns(left, right):
            in_columns += len(left) + len(right)
            above = _overhang(left, right)
            parts[-1] += right[:above]
            end = len(left) - _heads_the_rest(left, right)
            parts += [left[:end], right[above:], left[end:]]
        else:
            parts[-1] += left + right + crossing
    return in_columns, [part for part in parts if part]


def _overhang(left: list[Item], right: list[Item]) -> int:
    """Count the right side's lines that stand above both columns, like a title set right."""
    left_top = min(box_of(item)[1] for item in left)
    above = sum(isinstance(item, TextRun) and item.bottom < left_top - item.size for item in right)
    is_apart = not above or _prose_lines(right[above - 1 : above + 1]) == 0
    return above if above <= _TALLEST_TITLE and is_apart else 0


def _heads_the_rest(left: list[Item], right: list[Item]) -> int:
    """Count the left side's last runs that are a heading under both columns."""
    body = body_size(item for item in (*left, *right) if isinstance(item, TextRun))
    floor = max(box_of(item)[3] for item in right)
    below = list(takewhile(lambda item: box_of(item)[1] > floor, reversed(left)))[::-1]
    is_large = (isinstance(run, TextRun) and run.size > LARGER_TYPE * body for run in below)
    first = next((n for n, large in enumerate(is_large) if large), len(below))
    return len(below) - first if len(below) - first <= _TALLEST_TITLE + 1 else 0


def _are_columns(left: list[Item], right: list[Item]) -> bool:
    """Columns flow on their own; the two sides of a table or a form keep in step."""
    left_prose, right_prose = _prose_lines(left), _prose_lines(right)
    left_runs = [item for item in left if isinstance(item, TextRun)]
    right_runs = [item for item in right if isinstance(item, TextRun)]
    tabled = len(left_runs) < len(left), len(right_runs) < len(right)
    sides = left_runs, right_runs
    bullets = [sum(run.text[0] in BULLETS for run in side) >= _LEAST_BULLETS for side in sides]
    if tabled[0] and (tabled[1] or right_prose or bullets[1]):
        return True
    if tabled[1] and (left_prose or bullets[0]):
        return True
    if not left_runs or not right_runs or _are_form_values(right_runs):
        return False
    if all(bullets) or all(map(_has_leaders, sides)):
        return True
    return _flow_separately(left_runs, right_runs, left_prose, right_prose)


def _are_form_values(runs: list[TextRun]) -> bool:
    """Return whether most lines open with the colon that follows a label."""
    return 2 * sum(run.text[0] == ":" for run in runs) > len({run.base for run in runs})


def _flow_separately(
    left_runs: list[TextRun], right_runs: list[TextRun], left_prose: int, right_prose: int
) -> bool:
    """Return whether the sides hold enough lines of prose, and do not keep in step."""
    if min(left_prose, right_prose) >= 1 and left_prose + right_prose >= _LEAST_PROSE:
        lines = len({round(run.base) for run in left_runs + right_runs})
        is_prose = left_prose + right_prose > _PROSE_SHARE * lines
        return is_prose and not _start_together(left_runs, right_runs)
    if max(left_prose, right_prose) < _LEAST_LONE_PROSE:
        return False
    prose, other = (left_runs, right_runs) if left_prose > right_prose else (right_runs, left_runs)
    is_slight = sum(len(run.text) for run in other) < _SHORTEST_COLUMN
    if is_slight or 2 * sum(bool(MARKER.match(run.text)) for run in other) > len(other):
        return False
    bases = {round(run.base) for run in prose}
    in_step = sum(round(run.base) in bases for run in other)
    return in_step < _IN_STEP * len(other) and not _start_together(left_runs, right_runs)


def _has_leaders(runs: list[TextRun]) -> bool:
    """Return whether dots lead from titles to their page numbers, both on this side."""
    numbered = {round(run.base) for run in runs if run.text.isdecimal()}
    return sum(run.leader and round(run.base) in numbered for run in runs) >= _LEAST_PROSE


def _prose_lines(items: list[Item]) -> int:
    """Count the lines that fill their column and run on into the next."""
    runs = [item for item in items if isinstance(item, TextRun)]
    return sum(
        any(
            _LEAST_PITCH * upper.size < lower.base - upper.base < LOOSE_PITCH * upper.size
            and abs(lower.x0 - upper.x0) < _DEEPEST_INDENT * upper.size
            and (lower.text[0].islower() or _is_caseless(upper, lower) or _wraps(upper, lower))
            and upper.x1 > lower.x1 - _RAGGED_EDGE * upper.size
            for lower in runs[index + 1 : index + 1 + _LOOK_AHEAD]
        )
        for index, upper in enumerate(runs)
        if _is_wordy(upper)
    )


def _is_unspaced(character: str) -> bool:
    """Return whether the character's script has neither spaces nor capitals."""
    return east_asian_width(character) in ("W", "F")


def _wraps(upper: TextRun, lower: TextRun) -> bool:
    """A script without spaces fills each line of a paragraph to the last character."""
    is_full = upper.x1 > lower.x1 - upper.size and len(upper.text) >= _UNSPACED_LINE
    return is_full and _is_unspaced(upper.text[-1]) and upper.text[-1] not in "。！？：；"


def _is_caseless(upper: TextRun, lower: TextRun) -> bool:
    """Prose in capitals, Hebrew or Arabic has no small letter to show that a sentence runs on."""
    is_long = upper.text.count(" ") >= SENTENCE_SPACES and not ends_sentence(upper.text)
    return is_long and all(
        run.text.isupper() or is_mostly_right_to_left(run.text) for run in (upper, lower)
    )


def _start_together(left: list[TextRun], right: list[TextRun]) -> bool:
    """Return whether paragraphs begin level on both sides, as the cells of a row do."""
    starts = [_paragraph_starts(left), _paragraph_starts(right)]
    fewer, more = sorted(starts, key=len)
    level = sum(any(abs(a - b) < SAME_BASELINE for b in more) for a in fewer)
    if len(fewer) < 2 or level < max(_LEVEL_STARTS * len(fewer), len(more) / 2):
        return False
    widths = sorted(max(r.x1 for r in side) - min(r.x0 for r in side) for side in (left, right))
    # Paragraphs of equal length in equal columns can be level by chance.
    return widths[0] < _UNEQUAL_WIDTH * widths[1] or _has_holes(left) or _has_holes(right)


def _paragraph_starts(runs: list[TextRun]) -> list[float]:
    ordered = sorted(runs, key=lambda run: run.base)
    pitches = [
        b.base - a.base for a, b in pairwise(ordered) if b.base - a.base > _LEAST_PITCH * b.size
    ]
    tight = min(pitches, default=0.0)
    return [
        b.base for a, b in pairwise(ordered) if b.base - a.base > tight + _PARAGRAPH_SPACE * b.size
    ]


def _has_holes(runs: list[TextRun]) -> bool:
    """Return whether paragraphs are spaced unevenly, as where the cell beside them is longer."""
    bases = sorted(run.base for run in runs)
    size = runs[0].size
    gaps = [b - a for a, b in pairwise(bases) if b - a > WRAPPED_PITCH * size]
    return len(gaps) > 1 and max(gaps) - min(gaps) > _HOLE * size
