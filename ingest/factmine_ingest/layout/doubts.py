"""Where the fast pass cannot tell columns, a table and a drawing apart, ask the layout model."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from factmine_ingest.layout.open_cells import build_open_table
from factmine_ingest.layout.page_model import (
    LaidPassage,
    LaidTable,
    Layer,
    Part,
    Role,
    Row,
    SeenRegion,
    TextRun,
    bounds,
    lines_of,
)
from factmine_ingest.layout.phrases import find_rows
from factmine_ingest.layout.plot_areas import as_figure
from factmine_ingest.layout.tolerances import GRAZE
from factmine_ingest.markers import BULLETS

_WORD = re.compile(r"[^\W\d_]{4}")
_SPARSE = 0.7
"""A table of bare marks with less than this share of cells filled is a drawing's lettering."""
_SPLICED = 0.3
"""A table is in doubt if this share of its rows has a column's gap inside a cell."""
_COLUMN_GAP = 2.5
"""In type sizes. No justified line stretches a space so far."""
_LEAST_LINES = 3
_LEAST_WORDS = 4
"""The fewest words on each side of a gap. Fewer are a label, a value or a page number."""
_AGREEMENT = 0.75
"""The share of a region's phrases to which the model must give one role."""
_UNSETTLED = "the columns around it could not be told apart with certainty"
_TALLEST_LETTERING = 12
"""In rows. More bare marks than that are a matrix."""

Flow = Callable[[list[Row]], list[LaidPassage]]


def settled(parts: list[Part], layer: Layer, flow: Flow) -> Iterator[Part]:
    """Yield the parts, with doubtful ones read again. `flow` lays out the rows of one column."""
    for is_spliced, group in groupby(parts, key=_is_spliced_text):
        stretch = list(group)
        if is_spliced and sum(map(_splices, lines_of(stretch))) >= _LEAST_LINES:
            yield from _second_opinion(stretch, layer, flow)
            continue
        for part in stretch:
            if isinstance(part, LaidTable) and _is_lettering(part):
                yield as_figure(_phrases([part]))
            elif isinstance(part, LaidTable) and (lists := _lists_in(part)):
                yield from (passage for lines in lists for passage in flow(find_rows(lines)))
            elif isinstance(part, LaidTable) and _is_doubtful(part):
                yield from _second_opinion([part], layer, flow)
            else:
                yield part


def _phrases(parts: list[Part]) -> list[TextRun]:
    return [phrase for line in lines_of(parts) for phrase in line.phrases or [line]]


def _splices(line: TextRun) -> bool:
    return line.phrases is not None and any(
        right.x0 - left.x1 > _COLUMN_GAP * line.size
        and min(left.text.count(" "), right.text.count(" ")) + 1 >= _LEAST_WORDS
        for left, right in pairwise(line.phrases)
    )


def _is_spliced_text(part: Part) -> bool:
    return isinstance(part, LaidPassage) and any(map(_splices, part.lines))


def _is_lettering(table: LaidTable) -> bool:
    if any(row.is_header for row in table.rows[1:]) or len(table.rows) > _TALLEST_LETTERING:
        return False
    cells = [cell for row in table.rows for cell in row.cells]
    filled = [cell for cell in cells if cell]
    worded = sum(any(_WORD.search(line.text) for line in cell) for cell in filled)
    is_scattered = len(filled) < _SPARSE * len(cells) or any(len(cell) > 1 for cell in filled)
    return is_scattered and not worded


def _lists_in(table: LaidTable) -> list[list[TextRun]]:
    """Return each list's lines, if the table is lists side by side or one with tabbed items."""
    firsts = [row.cells[0] for row in table.rows]
    others = (line for row in table.rows for cell in row.cells[1:] for line in cell)
    is_bulleted = all(cell and cell[0].text[0] in BULLETS for cell in firsts)
    if is_bulleted and not table.walls and not any(line.text[0] in BULLETS for line in others):
        return [list(lines_of([table]))]
    cells = [cell for cell in table.rows[0].cells if cell] if len(table.rows) == 1 else []
    is_lists = all(sum(line.text[0] in BULLETS for line in cell) > 1 for cell in cells)
    return cells if is_lists and len(cells) > 2 else []


def _is_doubtful(table: LaidTable) -> bool:
    """Return whether cells seem to hold two columns, or the only two columns read as prose."""
    if table.walls or sum(1 for _ in lines_of([table])) < 2 * _LEAST_LINES:
        return False
    return _spliced_rows(table) >= max(_SPLICED * len(table.rows), _LEAST_LINES) or _is_prose(table)


def _spliced_rows(table: LaidTable) -> int:
    return sum(
        any(
            right.x0 - left.x1 > _COLUMN_GAP * line.size and len(left.text) > 1
            for cell in row.cells
            for line in cell
            for left, right in pairwise(line.phrases or ())
        )
        for row in table.rows
    )


def _is_prose(table: LaidTable) -> bool:
    if table.rows[0].is_header or len(table.rows[0].cells) != 2:
        return False
    sides = [[line for row in table.rows for line in row.cells[n]] for n in (0, 1)]
    return all(
        len(side) >= _LEAST_LINES
        and sum(line.text.count(" ") for line in side) >= (_LEAST_WORDS + 1) * len(side)
        for side in sides
    )


def _second_opinion(parts: list[Part], layer: Layer, flow: Flow) -> list[Part]:
    phrases = _phrases(parts)
    regions = layer.ask_model(bounds(phrases)) if layer.ask_model else []
    members: list[list[TextRun]] = [[] for _ in regions]
    for phrase in phrases if regions else ():
        members[nearest_region(phrase, regions)].append(phrase)
    occupied = [(region, held) for region, held in zip(regions, members, strict=True) if held]

    def is_mostly(role: Role) -> bool:
        return sum(
            len(held) for region, held in occupied if region.role is role
        ) >= _AGREEMENT * len(phrases)

    if is_mostly(Role.PICTURE):
        return [as_figure(phrases)]
    if is_mostly(Role.TEXT):
        passages: list[Part] = [p for _, held in occupied for p in flow(find_rows(held))]
        if not any(map(_is_spliced_text, passages)):
            return passages
    if is_mostly(Role.TABLE):
        walls = max(occupied, key=lambda pair: len(pair[1]))[0].walls
        walls = [x for x in walls if not any(p.x0 + GRAZE < x < p.x1 - GRAZE for p in phrases)]
        table = build_open_table(find_rows(phrases), layer.across, walls)
        if _spliced_rows(table) < _SPLICED * len(table.rows):
            return [table]
    for part in parts:
        if isinstance(part, LaidPassage | LaidTable):
            part.doubt = _UNSETTLED
    return parts


def nearest_region(phrase: TextRun, regions: list[SeenRegion]) -> int:
    return min(range(len(regions)), key=lambda n: _distance(phrase, regions[n]))


def _distance(phrase: TextRun, region: SeenRegion) -> float:
    x0, y0, x1, y1 = region.box
    across = max(x0 - phrase.centre, phrase.centre - x1, 0)
    return across + max(y0 - phrase.middle, phrase.middle - y1, 0)
