"""Cut runs where their words need boxes of their own, and mark those that are struck out."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import groupby, pairwise

from msgspec.structs import replace

from factmine_ingest.characters import struck
from factmine_ingest.layout.page_model import MONO, Rule, TextRun, transform
from factmine_ingest.layout.phrases import NARROWEST_GUTTER
from factmine_ingest.layout.tolerances import ROUNDING
from factmine_ingest.locators import Box
from factmine_ingest.readers.pdf.glyphs import Glyph
from factmine_ingest.readers.pdf.marks import UPRIGHT, Direction, Marks
from factmine_ingest.readers.pdf.symbols import decode_symbols

# Padding, or figures side by side: MuPDF gives a narrow gutter as an ordinary space.
_MAY_SPAN_CELLS = re.compile(
    r"  [ \d]|\d[%)*]? [-–($.]?\d[^ ]* [-–($.]?\d|^[\d.,%$ ]+ [$\d][\d.,%]*\s*$"
)
_SPACE_BEFORE_CELL = re.compile(r" (?:  |[-–(.]?[$\d])")
"""Each match of the above holds one of these, which are found ten times as fast."""
_FILLER = re.compile(r"((?:[.…·] ?){4,}|_{4,})")
_WIDEST_SIGN = 1.5
"""In type sizes. At a wider gap, MuPDF parts the line itself."""


class Splitter:
    """Word and character boxes cost a second walk of the page, so they are fetched on need."""

    def __init__(self, marks: Marks, direction: Direction) -> None:
        self._marks = marks
        self._direction = direction
        self._matrix = marks.to_upright(direction)

    def split(self, runs: list[TextRun], down: list[Rule]) -> list[TextRun]:
        walls = [rule.at for rule in down]
        parts: list[TextRun] = []
        for run in self._cut_at_gutters(self._cut_at_late_signs(self._mark_struck(runs))):
            text = run.text
            follows = bool(parts) and abs(parts[-1].base - run.base) < run.size
            if follows and text.startswith("   ") and not run.style & MONO:
                self._drop_padding(run)
                text = run.text
            filled = ".." in text or ". ." in text or "__" in text or "……" in text
            for piece in _cut_fillers(run) if filled else (run,):
                text = piece.text
                if (_SPACE_BEFORE_CELL.search(text) and _MAY_SPAN_CELLS.search(text)) or (
                    walls and " " in text and _is_walled(piece, down, walls)
                ):
                    parts += self._words(piece)
                else:
                    parts.append(piece)
        return parts

    def _drop_padding(self, run: TextRun) -> None:
        """Spaces that push a value into its column would make it begin in the one before."""
        padding = len(run.text) - len(run.text.lstrip(" "))
        glyphs = self._marks.glyphs(self._direction).first_of(run, padding + 1)
        if first := next((glyph for glyph in glyphs if glyph.text != " "), None):
            run.x0, run.text = first.x0, " " + run.text.lstrip()

    def _cut_at_late_signs(self, runs: list[TextRun]) -> list[TextRun]:
        """LibreOffice draws a sign that its font lacks after the line, into a gap left for it."""
        parts: list[TextRun] = []
        line: list[TextRun] = []
        for run in runs:
            if line and abs(line[0].base - run.base) > ROUNDING:
                line = []
            if run.x1 - run.x0 > _WIDEST_SIGN * run.size:
                line.append(run)
            elif line and run.x1 < line[-1].x1:
                for host in (host for host in line if host.x0 < run.x0 < run.x1 < host.x1):
                    parts += self._take_words_before(run, host)
            parts.append(run)
        return parts

    def _take_words_before(self, sign: TextRun, host: TextRun) -> list[TextRun]:
        """Cut off the part of the host before the sign, unless the sign stands on a letter."""
        inked = self._inked(host)
        middle = (sign.x0 + sign.x1) / 2
        count = sum(glyph.x1 < middle for _, glyph in inked)
        if count == len(inked) or inked[count][1].x0 < middle:
            return []
        before = [
            replace(host, x1=left.x1, text=host.text[: end + 1]) for end, left in inked[:count][-1:]
        ]
        start, right = inked[count]
        host.x0, host.text = right.x0, host.text[start:]
        return before

    def _cut_at_gutters(self, runs: list[TextRun]) -> list[TextRun]:
        """Where rows are drawn whole, MuPDF runs a full cell that ends in a space into the next."""
        edges: defaultdict[int, list[TextRun]] = defaultdict(list)
        """The cells that were drawn next, by where the cell before them begins."""
        for left, right in pairwise(runs):
            if left.base == right.base and left.text[-1] == " " and right.x0 - left.x1 > 4:
                edges[round(left.x0)].append(right)
        if not edges:
            return runs
        parts = []
        for run in runs:
            rest = run
            while len(nexts := edges.get(round(rest.x0), ())) > 1 and not rest.style & MONO:
                near = [
                    other.x0
                    for other in nexts
                    if other.x0 < rest.x1 - 2 and 0 < abs(other.base - rest.base) < 5 * rest.size
                ]
                shared = [a for a, b in pairwise(sorted(near)) if b - a < 0.5]
                if not shared or not (halves := self._cut(rest, shared)):
                    break
                first, rest = halves
                parts.append(first)
            parts.append(rest)
        return parts

    def _cut(self, run: TextRun, edges: list[float]) -> tuple[TextRun, TextRun] | None:
        for (end, left), (start, right) in pairwise(self._inked(run)):
            is_wide = right.x0 - left.x1 > NARROWEST_GUTTER * run.size
            if is_wide and any(abs(right.x0 - edge) < 0.5 for edge in edges):
                first = replace(run, x1=left.x1, text=run.text[: end + 1])
                return first, replace(run, x0=right.x0, text=run.text[start:])
        return None

    def _inked(self, run: TextRun) -> list[tuple[int, Glyph]]:
        """Return the glyphs that are no spaces, each with its index in the run's text."""
        glyphs = enumerate(self._marks.glyphs(self._direction).of(run))
        return [(index, glyph) for index, glyph in glyphs if glyph.text != " "]

    def _words(self, run: TextRun) -> list[TextRun]:
        words = run.text.split()
        if len(words) < 2:
            return [run]
        middle = run.middle
        row = round(middle / 4)
        left, right = run.x0 - 0.5, run.x1 + 0.5
        boxes = sorted(
            [
                box
                for key in (row - 1, row, row + 1)
                for box in self._word_boxes.get(key, ())
                if left < box[0] and box[2] < right and box[1] < middle < box[3]
            ]
        )
        if len(boxes) != len(words):
            return [run]
        return [
            replace(run, x0=box[0], x1=box[2], text=word + " ")
            for word, box in zip(words, boxes, strict=True)
        ]

    @cached_property
    def _word_boxes(self) -> dict[int, list[Box]]:
        by_height = defaultdict(list)
        boxes = [word[:4] for word in self._marks.textpage.extractWORDS()]
        if self._direction != UPRIGHT:
            boxes = [transform(box, self._matrix) for box in boxes]
        for box in boxes:
            by_height[round((box[1] + box[3]) / 8)].append(box)
        return by_height

    def _mark_struck(self, runs: list[TextRun]) -> list[TextRun]:
        strokes = self._marks.strokes
        if self._direction != UPRIGHT:
            strokes = [transform(box, self._matrix) for box in strokes]
        lines = sorted([((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in strokes if x1 - x0 > y1 - y0])
        heights = [line[0] for line in lines]
        for run in runs if lines else ():
            first = bisect_left(heights, run.base - 0.5 * run.size)
            if first == len(heights) or heights[first] > run.base - 0.16 * run.size:
                continue
            through = [
                (x0, x1)
                for y, x0, x1 in lines[first : bisect_right(heights, run.base - 0.16 * run.size)]
                if x0 < run.x1 - 2 and run.x0 + 2 < x1 and _lies_on_text(y, x0, x1, runs)
            ]
            if through:
                run.text = self._struck_text(run, through)
        return runs

    def _struck_text(self, run: TextRun, through: list[tuple[float, float]]) -> str:
        letters = [
            (letter, any(x0 < centre < x1 for x0, x1 in through))
            for centre, letter in self._letters.get(round(run.base), ())
            if run.x0 < centre < run.x1
        ]
        parts = [
            (is_struck, "".join(letter for letter, _ in group))
            for is_struck, group in groupby(letters, key=lambda pair: pair[1])
        ]
        if not any(is_struck and text.strip() for is_struck, text in parts):
            return run.text
        marked = "".join(struck(text) if is_struck else text for is_struck, text in parts)
        return marked + " " if run.text.endswith(" ") else marked

    @cached_property
    def _letters(self) -> dict[int, list[tuple[float, str]]]:
        by_base = defaultdict(list)
        for block in self._marks.textpage.extractRAWDICT()["blocks"]:
            for span in (span for line in block.get("lines", ()) for span in line["spans"]):
                base = transform(span["origin"] * 2, self._matrix)[1]
                for char in span["chars"]:
                    x0, _, x1, _ = transform(char["bbox"], self._matrix)
                    letter = decode_symbols(char["c"], span["font"])
                    by_base[round(base)].append(((x0 + x1) / 2, letter))
        for letters in by_base.values():
            letters.sort(key=lambda letter: letter[0])
        return by_base


def _lies_on_text(y: float, x0: float, x1: float, runs: list[TextRun]) -> bool:
    """A strike ends with its words; a rule or a chart's line runs on."""
    covered = sum(
        max(min(x1, run.x1) - max(x0, run.x0), 0) for run in runs if run.top < y < run.base
    )
    return covered > 0.75 * (x1 - x0) - 2


def _is_walled(run: TextRun, down: list[Rule], walls: list[float]) -> bool:
    middle = run.middle
    for rule in down[bisect_left(walls, run.x0 + 2) : bisect_right(walls, run.x1 - 2)]:
        if rule.start < middle < rule.end:
            return True
    return False


def _cut_fillers(run: TextRun) -> list[TextRun]:
    """Part a run at dot leaders and blanks to fill in, sharing its width by their usual widths."""
    parts = [part for part in _FILLER.split(run.text) if part]
    weights = [len(p) * (0.55 if p[0] in ".·" and _FILLER.fullmatch(p) else 1) for p in parts]
    unit = (run.x1 - run.x0) / sum(weights)
    pieces, x = [], run.x0
    for part, weight in zip(parts, weights, strict=True):
        if part.strip():
            pieces.append(replace(run, x0=x, x1=x + weight * unit, text=part))
        x += weight * unit
    return pieces
