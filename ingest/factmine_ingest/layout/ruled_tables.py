"""Tables whose cells are drawn."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from itertools import groupby, pairwise, product

from factmine_ingest.builder import Merged
from factmine_ingest.layout.drawn_rules import TOUCH, connected
from factmine_ingest.layout.open_cells import build_open_table
from factmine_ingest.layout.page_model import (
    BOLD,
    MIDLINE,
    LaidRow,
    LaidTable,
    Row,
    Rule,
    TextRun,
    bounds,
    text_of,
)
from factmine_ingest.layout.phrases import as_line, find_rows
from factmine_ingest.layout.stacked_rows import Cells, unstack
from factmine_ingest.layout.table_headers import mark_headers
from factmine_ingest.layout.table_rows import is_figure
from factmine_ingest.layout.tolerances import GRAZE, MOST, ROUNDING, SAME_BASELINE
from factmine_ingest.markers import CAPTION, MARKER

_DIGITS = re.compile(r"[\d. ]+")
_MOST_GRID_CELLS = 20_000
"""More than this is a drawing or graph paper."""
_MOST_HEADER_BANDS = 2
"""A grid with no more may be a boxed header over unruled rows."""
_BESIDE = 1.4
"""The most from a grid's edge to the middle of the line next to it, in type sizes."""
_BLANK_LINE = 1.9
"""The least pitch that leaves room for a blank line, in type sizes."""
_TAB_STEP = 2
"""The distance in points within which phrases stand at the same tab."""

# Telling a table from a chart, a form or boxed prose.
_LEAST_FILLED = 0.08
"""The share of a grid's cells that a table fills. A chart's labels fill fewer."""
_MOST_CHART_LABELS = 30
_TALLEST_LONE_ROW = 15
"""In lines. More in every cell of a single band are columns of prose."""
_TALLEST_SUBHEAD = 3
"""In lines. More in an undivided band are running text."""
_STAGGERED = 1.5
"""A form's boxes begin at more than so many times as many places as any band has boxes."""

# A tall box of labels.
_LEAST_LABELS = 3
_LABELLED = 0.7
"""The share of the box's bands that hold text, and of its lines that read as labels."""
_LONGEST_MARK = 2
"""Text of so few characters is a line's number or a tick, which is no label."""

# Cells that lack rules.
_LONGEST_LABEL = 40
"""In characters. A longer line may be a sentence that wraps."""
_CROSSING = 0.05
"""The share of a table's phrases that may cross a wall, besides `_SPANNING_TITLES`."""
_SPANNING_TITLES = 2


def take_ruled_tables(
    phrases: list[TextRun], across: list[Rule], down: list[Rule]
) -> tuple[list[LaidTable], list[TextRun]]:
    """Return the tables, and the phrases that are in none of them."""
    grids = [_Grid(*rules) for rules in connected(across, down)]
    grids = [grid for grid in grids if grid.has_cells()]
    tables: list[LaidTable] = []
    # Inner grids first, so that a frame around the page does not swallow them.
    for grid in sorted(grids, key=_Grid.area):
        below = grid.beside(phrases, -1) if len(grid.ys) - 1 <= _MOST_HEADER_BANDS else []
        if grid.lines_up([p for p in below if not any(other.holds(p) for other in grids)]):
            continue  # Only the header is boxed; the rows below will claim it.
        if grid.lines_up(header := grid.beside(phrases, 0)):
            grid.ys.insert(0, min(phrase.top for phrase in header))
        inside: list[TextRun] = []
        outside: list[TextRun] = []
        for phrase in phrases:
            (inside if grid.holds(phrase) else outside).append(phrase)
        if inside:
            grid.add_tabs(inside)
            grid_tables, spare = _read_grid(grid, inside, across)
            tables += grid_tables
            phrases = outside + spare
    return tables, phrases


class _Grid:
    def __init__(self, across: list[Rule], down: list[Rule]) -> None:
        self.xs = _edges(down, across)
        self.ys = _edges(across, down)
        self._across, self._down = across, down
        self.parted: set[int] = set()
        """The bands that have more than one cell, once text is sorted into them."""
        self.merged: defaultdict[int, dict[int, Merged]] = defaultdict(dict)
        """The places that another cell covers, by band and column, once text is sorted."""

    def area(self) -> float:
        return (self.xs[-1] - self.xs[0]) * (self.ys[-1] - self.ys[0])

    def has_cells(self) -> bool:
        columns, bands = len(self.xs) - 1, len(self.ys) - 1
        return columns > 1 and bands > 0 and columns * bands <= _MOST_GRID_CELLS

    def holds(self, phrase: TextRun) -> bool:
        return self.ys[0] < phrase.middle < self.ys[-1] and self.xs[0] < phrase.centre < self.xs[-1]

    def beside(self, phrases: list[TextRun], edge: int) -> list[TextRun]:
        """Return the line just above the top edge (0) or just below the bottom one (-1)."""
        y, outwards = self.ys[edge], 1 if edge else -1
        return [
            phrase
            for phrase in phrases
            if 0 < (phrase.base - MIDLINE * phrase.size - y) * outwards < _BESIDE * phrase.size
            and phrase.x1 > self.xs[0]
            and phrase.x0 < self.xs[-1]
        ]

    def lines_up(self, phrases: list[TextRun]) -> bool:
        """Return whether undivided text still sits in most of the columns, and crosses none."""
        columns = {
            (bisect_right(self.xs, p.x0 + GRAZE), bisect_right(self.xs, p.x1 - GRAZE))
            for p in phrases
        }
        enough = len(columns) > max(1, MOST * (len(self.xs) - 1))
        return enough and all(first == last for first, last in columns)

    def add_tabs(self, phrases: list[TextRun]) -> None:
        """Titles such as Min, Typ and Max may share a drawn cell, with their figures under them."""
        if len(self.ys) - 1 < _MOST_HEADER_BANDS:
            return
        by_column: defaultdict[int, list[TextRun]] = defaultdict(list)
        for phrase in phrases:
            by_column[bisect_right(self.xs, phrase.centre) - 1].append(phrase)
        for column, members in sorted(by_column.items(), reverse=True):
            titles = sorted((p for p in members if p.middle < self.ys[1]), key=lambda p: p.x0)
            if len(titles) < 2 or len(find_rows(titles)) > 1 or not column:
                continue
            figures = sum(is_figure(phrase.text) for phrase in members)
            if figures < MOST * (len(members) - len(titles)) or figures < 2:
                continue
            tabs = [(left.x1 + right.x0) / 2 for left, right in pairwise(titles)]
            walls = [rule for rule in self._down if rule.at == self.xs[column]]
            self._down = [*self._down, *(Rule(x, w.start, w.end) for x in tabs for w in walls)]
            self.xs[column + 1 : column + 1] = tabs

    def sort_into_cells(self, phrases: list[TextRun]) -> dict[tuple[int, int], list[TextRun]]:
        """Group phrases by the band and column at which their cell, spanning or not, begins."""
        walls, floors = _sides(self._down, self.ys), _sides(self._across, self.xs)
        inner = set(self.xs[1:-1])
        bands: defaultdict[int, list[TextRun]] = defaultdict(list)
        for phrase in phrases:
            bands[self._band(phrase)].append(phrase)
        for band, members in bands.items():
            if not walls[band] & inner and self.lines_up(members):
                walls[band] |= inner
        self.parted = {band for band in bands if walls[band] & inner}
        origins: dict[tuple[int, int], tuple[int, int]] = {}
        cells: defaultdict[tuple[int, int], list[TextRun]] = defaultdict(list)
        for band, members in bands.items():
            for phrase in members:
                slot = band, bisect_right(self.xs, phrase.centre) - 1
                if slot not in origins:
                    origins[slot] = self._origin(*slot, walls, floors)
                cells[origins[slot]].append(phrase)
        merged = set(cells)
        for (top, column), members in list(cells.items()):
            if self._has_line_per_band(members, column):
                del cells[top, column]
                merged.remove((top, column))
                for phrase in members:
                    cells[self._band(phrase), column].append(phrase)
        for slot in product({band for band, _ in cells}, range(len(self.xs) - 1)):
            if slot not in cells and (origin := self._origin(*slot, walls, floors)) in merged:
                self.merged[slot[0]][slot[1]] = (
                    Merged.ABOVE if origin[1] == slot[1] else Merged.LEFT
                )
        return cells

    def _band(self, phrase: TextRun) -> int:
        return bisect_right(self.ys, phrase.middle) - 1

    def _has_line_per_band(self, cell: list[TextRun], column: int) -> bool:
        """Return whether the lines of a tall cell each belong to the band beside them."""
        is_last = column + 2 >= len(self.xs)
        is_labels = len(cell) > _LEAST_LABELS and not is_last and self._is_labels(cell)
        return is_labels or self._is_series(cell)

    def _is_labels(self, cell: list[TextRun]) -> bool:
        """A form lists its labels in one tall box, each level with the box for its value."""
        bands = {self._band(phrase) for phrase in cell}
        if len(bands) < max(_LEAST_LABELS, _LABELLED * (max(bands) - min(bands) + 1)):
            return False
        lines = [phrase for phrase in cell if len(phrase.text) > _LONGEST_MARK]
        labels = [p for p in lines if p.leader or not (p.text[0].islower() or "=" in p.text)]
        return len(labels) > _LABELLED * len(lines)

    def _is_series(self, cell: list[TextRun]) -> bool:
        """Return whether the lines differ only in their figures, and each has its own band."""
        if len(cell) < 2 or len(set(map(self._band, cell))) < len(cell):
            return False
        return len({_DIGITS.sub("", phrase.text) for phrase in cell}) == 1

    def _origin(
        self, band: int, column: int, walls: dict[int, set[float]], floors: dict[int, set[float]]
    ) -> tuple[int, int]:
        middle = column
        while column > 0 and self.xs[column] not in walls[band]:
            column -= 1
        while (
            band > 0
            and self.ys[band] not in floors[middle]
            and self.ys[band] not in floors[column]
            and (column == 0 or self.xs[column] in walls[band - 1])
        ):
            band -= 1
        return band, column


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """Return where the rules stand, and where the crossing ones end if the table has no frame."""
    edges = sorted({rule.at for rule in rules})
    first, last = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    if first < edges[0] - 2 * TOUCH:
        edges.insert(0, first)
    if last > edges[-1] + 2 * TOUCH:
        edges.append(last)
    return edges


def _sides(rules: list[Rule], edges: list[float]) -> dict[int, set[float]]:
    """Return for each strip between edges the positions of the rules that cross it."""
    middles = [(low + high) / 2 for low, high in pairwise(edges)]
    sides: dict[int, set[float]] = {strip: set() for strip in range(len(middles))}
    for rule in rules:
        for strip in range(bisect_left(middles, rule.start), bisect_right(middles, rule.end)):
            sides[strip].add(rule.at)
    return sides


def _read_grid(
    grid: _Grid, phrases: list[TextRun], across: list[Rule]
) -> tuple[list[LaidTable], list[TextRun]]:
    bands: defaultdict[int, Cells] = defaultdict(dict)
    for (band, column), cell in sorted(grid.sort_into_cells(phrases).items()):
        bands[band][column] = find_rows(cell)
    order = sorted(bands)
    loose = _loose_bands(bands, [band for band in order if band in grid.parted])
    tables: list[LaidTable] = []
    spare: list[TextRun] = []
    for is_loose, group in groupby(order, key=loose.__contains__):
        stretch = {band: bands[band] for band in group}
        part = list(stretch.values())
        inside = [p for cells in part for rows in cells.values() for row in rows for p in row]
        if is_loose or not _is_table(part, grid) or _is_stray(part):
            spare += inside
        else:
            tables.append(_read_table(stretch, grid, inside, across))
    return tables, spare


def _read_table(
    bands: dict[int, Cells], grid: _Grid, phrases: list[TextRun], across: list[Rule]
) -> LaidTable:
    """Read adjacent bands by their drawn cells, or by alignment if too few are drawn."""
    part = list(bands.values())
    is_form = _is_form(part)
    parted = [(row, grid.merged[n]) for n in bands for row in _part_at_blank_lines(bands[n])]
    if not is_form and (len(part) > _MOST_HEADER_BANDS or not _lacks_rules(part)):
        parted[1:] = [row for band in parted[1:] for row in unstack(*band)]
        part = [cells for cells, _ in parted] if len(part) > _MOST_HEADER_BANDS else part
    if not is_form and _lacks_rules(part):
        walls = [x for x in grid.xs[1:-1] if not _is_crossed(x, phrases)]
        return build_open_table(find_rows(phrases), across, walls)
    rows = _as_rows(parted)
    mark_headers(rows)
    return LaidTable(rows, bounds(phrases), grid.xs)


def _loose_bands(bands: dict[int, Cells], parted: list[int]) -> set[int]:
    """Return the undivided bands that hold a title, notes or running text, not a row."""
    is_regular = len({len(bands[band]) for band in parted}) == 1
    return {
        band
        for band, cells in bands.items()
        if band not in parted
        and (
            not parted
            or not parted[0] < band < parted[-1]
            or (sum(map(len, cells.values())) > _TALLEST_SUBHEAD and not is_regular)
            or (band > parted[0] + 1 and _is_header(bands.get(band + 1, {})))
        )
    }


def _is_header(cells: Cells) -> bool:
    """Under a title, a row of bold words begins another table."""
    phrases = [phrase for rows in cells.values() for row in rows for phrase in row]
    return len(cells) > 2 and all(p.style & BOLD and not is_figure(p.text) for p in phrases)


def _is_table(bands: list[Cells], grid: _Grid) -> bool:
    """Rule out charts, whose grid is mostly empty, and boxed columns of prose."""
    filled = sum(map(len, bands))
    if max(map(len, bands)) < 2:
        return len(bands) == 1 and 0 not in bands[0] and len(grid.ys) == 2
    if len(bands) == 1 and min(map(len, bands[0].values())) > _TALLEST_LONE_ROW:
        return False
    least = _LEAST_FILLED * (len(grid.xs) - 1) * (len(grid.ys) - 1)
    return filled > min(least, _MOST_CHART_LABELS)


def _is_form(bands: list[Cells]) -> bool:
    """A form's boxes line up with nothing above them, so it has no columns to keep."""
    columns = {column for cells in bands for column in cells}
    return len(columns) > _STAGGERED * max(map(len, bands)) + 1


def _is_stray(bands: list[Cells]) -> bool:
    """Frames and braces that touch a table's few rules make cells that hold several rows.

    Those around charts make cells that hold only captions."""
    stacks = sum(
        any(sum(is_figure(row[0].text) for row in rows) > 2 for rows in cells.values())
        for cells in bands
    )
    if stacks > 1 and _is_form(bands):
        return True
    return all(CAPTION.match(text_of(rows[0])) for cells in bands for rows in cells.values())


def _lacks_rules(bands: list[Cells]) -> bool:
    """Return whether drawn cells hold several rows or several columns of figures."""
    stacked = 0
    split: Counter[int] = Counter()
    tabs: Counter[int] = Counter()
    for index, cells in enumerate(bands):
        figures = [sum(is_figure(row[-1].text) for row in rows) for rows in cells.values()]
        tall = sum(len(rows) > 1 for rows in cells.values())
        if tall > 1 and max(figures) > (1 if index else 2):
            stacked += max(figures)
        for column, rows in cells.items():
            split[column] += sum(len(r) > 1 and is_figure(r[-1].text) for r in rows)
            if len(rows[0]) > 1 and not MARKER.fullmatch(rows[0][0].text):
                tabs[round(rows[0][1].x0 / _TAB_STEP)] += 1
    only_a_header = len(bands) <= 2 and min(map(len, bands[-1].values())) > 2
    return (
        stacked > 0.5 * len(bands)
        or max(0, *split.values(), *tabs.values()) > max(0.5 * len(bands), 2)
        or (only_a_header and _starts_afresh(next(iter(bands[-1].values()))))
    )


def _starts_afresh(rows: list[Row]) -> bool:
    return all(not row[0].text[0].islower() and len(row[0].text) < _LONGEST_LABEL for row in rows)


def _is_crossed(x: float, phrases: list[TextRun]) -> bool:
    crossing = sum(phrase.x0 + GRAZE < x < phrase.x1 - GRAZE for phrase in phrases)
    return crossing > _CROSSING * len(phrases) + _SPANNING_TITLES


def _part_at_blank_lines(cells: Cells) -> list[Cells]:
    """A blank line across every cell, with a new label under it, parts rows as a rule would."""
    labels = next(iter(cells.values()))
    if len(labels) < 2 or len(cells) < 2:
        return [cells]
    lines = sorted((row[0] for rows in cells.values() for row in rows), key=lambda p: p.base)
    cuts = [
        lower.top - ROUNDING
        for upper, lower in pairwise(lines)
        if lower.base - upper.base > _BLANK_LINE * lower.size
        and any(abs(row[0].base - lower.base) < SAME_BASELINE for row in labels[1:])
        and sum(abs(line.base - lower.base) < SAME_BASELINE for line in lines) == len(cells)
    ]
    parts: list[Cells] = [{} for _ in range(len(cuts) + 1)]
    for column, rows in cells.items():
        for row in rows:
            parts[bisect_right(cuts, row[0].middle)].setdefault(column, []).append(row)
    return parts


def _as_rows(bands: list[tuple[Cells, dict[int, Merged]]]) -> list[LaidRow]:
    if _is_form([cells for cells, _ in bands]):
        return [LaidRow([list(map(as_line, rows)) for rows in c.values()]) for c, _ in bands]
    width = max(column for cells, _ in bands for column in cells) + 1
    return [
        LaidRow(
            [list(map(as_line, cells.get(column, []))) for column in range(width)],
            {column: how for column, how in merged.items() if column < width},
        )
        for cells, merged in bands
    ]
