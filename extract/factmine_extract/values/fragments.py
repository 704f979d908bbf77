"""A document as printed phrases, and which of them stands beside or under which."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import cos, radians, sin

from factmine_extract.statements.sections import Section, sections
from factmine_ingest.document import Block, Document, Kind, Span
from factmine_ingest.locators import Box, Locator, PageBox

_LINE = re.compile(r"\S(?:.*\S)?")


@dataclass(slots=True, eq=False)
class Fragment:
    span: Span
    text: str
    cell: Span
    """Its table cell, or else its whole block."""
    block: Block
    section: Section
    place: Locator
    index: int
    table: list[Block] | None
    box: Box | None
    """Its box, levelled if the page is a tilted scan."""

    @property
    def is_bold(self) -> bool:
        return isinstance(self.place, PageBox) and self.place.bold

    @property
    def is_preprinted(self) -> bool:
        return isinstance(self.place, PageBox) and self.place.preprinted


class Fragments:
    def __init__(self, document: Document, set_aside: list[Span]) -> None:
        self.document = document
        self.all: list[Fragment] = []
        self._pages: defaultdict[int, list[tuple[Box, Fragment]]] = defaultdict(list)
        self._cells: defaultdict[Span, list[Fragment]] = defaultdict(list)
        skipped = set(set_aside)
        for section in sections(document):
            table: list[Block] = []
            for block in section.blocks:
                table = [] if block.kind is Kind.FIRST_ROW else table
                table += [block] if block.cells else []
                if block.kind not in (Kind.CONTENTS, Kind.FIGURE) and block.span not in skipped:
                    self._add(block, section, table if block.cells else None)

    def in_cell(self, cell: Span) -> list[Fragment]:
        return self._cells.get(cell, [])

    def on_page(self, number: int) -> list[Fragment]:
        return [fragment for _, fragment in self._pages[number]]

    def following(self, fragment: Fragment, step: int = 1) -> Fragment | None:
        index = fragment.index + step
        return self.all[index] if 0 <= index < len(self.all) else None

    def beside(self, fragment: Fragment, *, leftwards: bool = False) -> list[Fragment]:
        """Return the other fragments on its printed line, nearest first."""
        if fragment.box is None:
            return []
        x0, y0, x1, y1 = fragment.box
        level = [
            (box[0], other)
            for box, other in self._pages[fragment.place.number]
            if min(y1, box[3]) - max(y0, box[1]) > 0.45 * min(y1 - y0, box[3] - box[1])
            and (box[2] < x0 + 3 if leftwards else box[0] > x1 - 3)
            and other is not fragment
        ]
        return [other for _, other in sorted(level, key=lambda p: p[0], reverse=leftwards)]

    def under(self, fragment: Fragment) -> Fragment | None:
        if fragment.box is None:
            return self.following(fragment)
        x0, y0, x1, y1 = fragment.box
        lower = [
            (box[1], box[0], other.index)
            for box, other in self._pages[fragment.place.number]
            if y1 - 0.35 * (y1 - y0) < box[1] < y1 + 1.8 * (y1 - y0) and box[0] < x1 and x0 < box[2]
        ]
        return self.all[min(lower)[2]] if lower else None

    def aligned(self, fragment: Fragment) -> list[Fragment]:
        """Return the fragment, and its neighbours above and below that start where it does."""
        if fragment.box is None:
            return [fragment]
        x0, y0, _, y1 = fragment.box
        page = self._pages[fragment.place.number]
        return [o for box, o in page if abs(box[0] - x0) < 4 and abs(box[1] - y0) < 6 * (y1 - y0)]

    def _add(self, block: Block, section: Section, table: list[Block] | None) -> None:
        for cell in block.cells or (block.span,):
            for line, place in printed_lines(self.document, cell):
                box = _levelled(place) if isinstance(place, PageBox) else None
                fragment = Fragment(
                    Span(*line.span()),
                    line[0],
                    cell,
                    block,
                    section,
                    place,
                    len(self.all),
                    table,
                    box,
                )
                self.all.append(fragment)
                self._cells[cell].append(fragment)
                if box:
                    self._pages[place.number].append((box, fragment))


def printed_lines(document: Document, cell: Span) -> Iterator[tuple[re.Match[str], Locator]]:
    for span, place in document.located(cell):
        start, end = max(span.start, cell.start), min(span.end, cell.end)
        yield from ((line, place) for line in _LINE.finditer(document.text, start, end))


def _levelled(place: PageBox) -> Box:
    x0, y0, x1, y1 = place.box
    c, s = cos(radians(place.ocr_angle or 0)), sin(radians(place.ocr_angle or 0))
    if not place.ocr_angle or abs(c * c - s * s) < 0.5:
        return place.box
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    x, y = x * c + y * s, y * c - x * s
    width = ((x1 - x0) * abs(c) - (y1 - y0) * abs(s)) / (c * c - s * s)
    height = ((y1 - y0) * abs(c) - (x1 - x0) * abs(s)) / (c * c - s * s)
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2
