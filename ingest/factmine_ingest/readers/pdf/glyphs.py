"""The single characters of a run, fetched line by line, so that only odd lines pay for them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pymupdf
from msgspec import Struct
from pymupdf import mupdf

from factmine_ingest.layout.page_model import IDENTITY, Matrix, TextRun, transform
from factmine_ingest.locators import Box


class Glyph(Struct, gc=False):
    text: str
    x0: float
    x1: float
    base: float
    is_guessed: bool
    """It is a space that the file does not hold, and that MuPDF made of a gap."""

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2


class _GlyphLine:
    def __init__(self, line: Any, to_upright: Matrix) -> None:
        box = line.bbox
        self.box = transform((box.x0, box.y0, box.x1, box.y1), to_upright)
        self._line = line

    @cached_property
    def chars(self) -> list[Any]:
        return _chain(self._line.first_char)

    @cached_property
    def text(self) -> str:
        return "".join([chr(char.c) for char in self.chars])


class GlyphFinder:
    """Walks MuPDF's own structures: `extractRAWDICT` would cost three more passes of the page."""

    def __init__(
        self, textpage: pymupdf.TextPage, blocks: dict[int, Box], to_upright: Matrix
    ) -> None:
        """`blocks` has the box of each block of text, by its number."""
        self._textpage = textpage
        self._page_boxes = blocks
        self._matrix = to_upright
        self._lines: dict[int, list[_GlyphLine]] = {}

    def of(self, run: TextRun) -> list[Glyph]:
        """Return a glyph for each character, or none if the run's text is no longer as drawn."""
        return self.first_of(run, len(run.text))

    def first_of(self, run: TextRun, count: int) -> list[Glyph]:
        for line in self._lines_at(run):
            start = line.text.find(run.text)
            while start >= 0:
                chars = line.chars[start : start + len(run.text)]
                glyphs = [self._glyph(char) for char in chars[:count]]
                # Right-to-left text may have its left edge at any character.
                rest = [] if run.text.isascii() else chars[count:]
                if _begins(run, glyphs) or _begins(run, [*glyphs, *map(self._glyph, rest)]):
                    return glyphs
                start = line.text.find(run.text, start + 1)
        return []

    def _lines_at(self, run: TextRun) -> Iterator[_GlyphLine]:
        middle, centre, slack = run.middle, run.centre, run.size
        for number, (left, top, right, bottom) in self._boxes:
            if top - slack < middle < bottom + slack and left - slack < centre < right + slack:
                for line in self._lines_in(number):
                    x0, y0, x1, y1 = line.box
                    if y0 - 1 < run.base and middle < y1 and x0 <= centre <= x1:
                        yield line

    def _lines_in(self, number: int) -> list[_GlyphLine]:
        if number not in self._lines:
            first = mupdf.FzStextBlock(self._blocks[number]).begin().m_internal
            self._lines[number] = [_GlyphLine(line, self._matrix) for line in _chain(first)]
        return self._lines[number]

    @cached_property
    def _boxes(self) -> list[tuple[int, Box]]:
        return [(number, transform(box, self._matrix)) for number, box in self._page_boxes.items()]

    @cached_property
    def _blocks(self) -> list[Any]:
        return _chain(self._textpage.this.m_internal.first_block)

    def _glyph(self, char: Any) -> Glyph:
        quad, origin = char.quad, char.origin
        start, end = quad.ll, quad.lr
        x0, x1, base = start.x, end.x, origin.y
        if self._matrix != IDENTITY:
            base = transform((origin.x, base) * 2, self._matrix)[1]
            x0, _, x1, _ = transform((x0, start.y, x1, end.y), self._matrix)
        is_guessed = char.flags & mupdf.FZ_STEXT_SYNTHETIC > 0
        return Glyph(chr(char.c), min(x0, x1), max(x0, x1), base, is_guessed)


def _begins(run: TextRun, glyphs: list[Glyph]) -> bool:
    return abs(min(glyph.x0 for glyph in glyphs) - run.x0) < 0.5


def _chain(node: Any) -> list[Any]:
    """Return the nodes of one of MuPDF's linked lists."""
    nodes = []
    while node:
        nodes.append(node)
        node = node.next
    return nodes
