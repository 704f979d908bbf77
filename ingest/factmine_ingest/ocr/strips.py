"""Cut the lines of print out of a figure, so that OCR spends nothing on its arrows and frames."""

from collections.abc import Iterator
from math import inf

import cv2
import numpy
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from factmine_ingest.ocr.cleaning import count_strokes
from factmine_ingest.ocr.picture import Pixels, Word, as_pixels, sharpened

Numbers = NDArray[numpy.int32]
Flags = NDArray[numpy.bool_]

_INK = 200
"""Thin small print is grey."""
_HEIGHT = 22
"""The height of a strip's taller letters, in pixels."""
_MOST_ZOOM = 3.5
_BORDER = 8
"""The width of the white around a strip, in pixels."""

# In heights of the figure's usual letter.
_LOWEST = 0.55
"""A lower blot is a mark: a stop, a dash or a speck."""
_LONGEST_MARK = 3
_TALLEST_ALONE = 3
_DASHED_RULE = 4

# In heights of the letter beside it.
_WORD_GAP, _MARK_GAP = 1.3, 0.9
_UNEVEN = 2.3
"""A bracket is up to this many times as tall as the next letter."""

_LEAST_FILL = 0.12
"""The least share of its box that a letter fills. A frame or a curve fills less."""
_WIDEST_LETTER = 2
"""In its own heights. A wider blot is letters that touch, or a drawing."""
_WORD_FILL = 0.35
"""Blurred letters that touch fill more, and an arrow less."""
_LEAST_STROKES = 0.7
"""The fewest strokes across touching letters, in a stretch as long as they are high."""
_SOLID = 0.8
"""The share of its convex hull that a bar, a dot or an arrowhead fills."""
_STRAIGHT = 0.9
"""The share of a box's side that is inked."""
_SMALLEST_BOX = 12
"""In pixels. Below it a round letter has corners too."""
_FEW_BLOTS = 3
_AT_ONCE = 128


class Strip(Struct, frozen=True):
    pixels: Pixels
    left: float = 0
    top: float = 0
    zoom: tuple[float, float] = (1, 1)
    rows: tuple[float, float] = (0, inf)
    """The top and bottom of its ink in the picture. Tesseract's boxes may reach far beyond."""

    def placed(self, word: Word) -> Word:
        """Move a word from the strip to the picture that the strip was cut from."""
        x0, x1 = (self.left + x / self.zoom[0] for x in (word.x0, word.x1))
        top, bottom = (
            min(max(self.top + y / self.zoom[1], self.rows[0]), self.rows[1])
            for y in (word.top, word.bottom)
        )
        return replace(word, x0=x0, top=top, x1=x1, bottom=bottom)


def cut_strips(pixels: Pixels, letter: float) -> list[Strip]:
    """Cut a level, black-on-white picture into strips, each at the size its letters need."""
    blots = _Blots(pixels, letter)
    lines = [line for line in blots.lines() if blots.is_print(line)]
    is_taken = blots.is_dash.copy()
    for line in lines:
        is_taken[line] = True
    return [blots.cut(line, is_taken) for line in lines]


class _Blots:
    """The connected patches of ink, each known by its number."""

    def __init__(self, pixels: Pixels, letter: float) -> None:
        self._pixels, self._letter = pixels, letter
        _, labels, stats, _ = cv2.connectedComponentsWithStats((pixels < _INK).view(numpy.uint8))
        self._labels = numpy.asarray(labels, numpy.int32)
        self._left, self._top, width, height, area = numpy.asarray(stats, numpy.int32).T
        self._right, self._bottom, self._height = self._left + width, self._top + height, height
        is_low = height < max(_LOWEST * letter, 4)
        self._is_letter = ~is_low & (area > _LEAST_FILL * width * height)
        self._is_mark = is_low & (width < _LONGEST_MARK * letter)
        self._is_letter[0] = self._is_mark[0] = False  # The paper.
        is_thin = (width > _WIDEST_LETTER * height) & (area < _WORD_FILL * width * height)
        for blot in numpy.flatnonzero(self._is_letter & is_thin).tolist():
            self._is_letter[blot] = _has_strokes(self._core(blot))
        self.is_dash = self._dashes()
        self._is_mark &= ~self.is_dash

    def lines(self) -> list[list[int]]:
        """Return the chains of letters, with their marks."""
        parent = list(range(len(self._left)))

        def root(blot: int) -> int:
            while parent[blot] != blot:
                parent[blot] = parent[parent[blot]]
                blot = parent[blot]
            return blot

        for letter, other in self._neighbours():
            parent[root(letter)] = root(other)
        letters = numpy.flatnonzero(self._is_letter).tolist()
        lines: dict[int, list[int]] = {root(blot): [] for blot in letters}
        for blot in letters + numpy.flatnonzero(self._is_mark).tolist():
            lines.get(root(blot), []).append(blot)
        return list(lines.values())

    def is_print(self, line: list[int]) -> bool:
        letters = [blot for blot in line if self._is_letter[blot]]
        if len(letters) > _FEW_BLOTS:
            return True
        first = letters[0]
        is_wide = self._right[first] - self._left[first] > _WIDEST_LETTER * self._height[first]
        is_tall = self._height[first] > _TALLEST_ALONE * self._letter
        if all(_is_box(self._core(blot)) for blot in letters):
            return False
        if len(letters) == 1 and (is_wide or is_tall):
            return bool(is_wide)
        return not all(_is_solid(self._core(blot)) for blot in letters)

    def cut(self, line: list[int], is_taken: Flags) -> Strip:
        """Cut out a line, with room for accents and quotes, and erase all other ink from it."""
        heights = sorted(self._height[line][self._is_letter[line]].tolist())
        tall = heights[len(heights) * 3 // 4]
        x0, y0 = int(self._left[line].min()), int(self._top[line].min())
        x1, y1 = int(self._right[line].max()), int(self._bottom[line].max())
        left, top = max(x0 - tall // 2, 0), max(y0 - tall // 3 - 1, 0)
        window = numpy.s_[top : y1 + tall // 4 + 1, left : x1 + tall // 2]
        area, labels = self._pixels[window].copy(), self._labels[window]
        is_in_line = numpy.zeros_like(is_taken)
        is_in_line[line] = True
        # A letter that touches a drawing is one blot with it, so drawings stay within the line.
        foreign = (labels > 0) & ~self._is_mark[labels]
        foreign[y0 - top : y1 - top, x0 - left : x1 - left] = False
        foreign = (foreign | is_taken[labels]) & ~is_in_line[labels]
        if foreign.any():
            halo = cv2.dilate(foreign.view(numpy.uint8), numpy.ones((3, 3), numpy.uint8)) > 0
            area[foreign | (halo & (labels == 0))] = 255
        return replace(_sized(area, left, top, min(_HEIGHT / tall, _MOST_ZOOM)), rows=(y0, y1))

    def _core(self, blot: int) -> Flags:
        """Return the darker half of a blot's ink, in which blurred letters keep their shape."""
        window = numpy.s_[
            self._top[blot] : self._bottom[blot], self._left[blot] : self._right[blot]
        ]
        shades = numpy.where(self._labels[window] == blot, self._pixels[window], 255)
        return numpy.asarray(shades < (int(shades.min()) + 255) // 2)

    def _dashes(self) -> Flags:
        """Flag the marks of dashed and dotted rules."""
        marks = numpy.flatnonzero(self._is_mark)
        marks = marks[numpy.lexsort((self._left[marks], self._top[marks]))]
        gaps = self._left[marks[1:]] - self._right[marks[:-1]]
        is_break = (numpy.diff(self._top[marks]) != 0) | (gaps > 0.8 * self._letter)
        is_dash: Flags = numpy.zeros_like(self._is_mark)
        for row in numpy.split(marks, numpy.flatnonzero(is_break) + 1):
            if len(row) > _FEW_BLOTS:
                is_dash[row] = (
                    self._right[row[-1]] - self._left[row[0]] > _DASHED_RULE * self._letter
                )
        return is_dash

    def _neighbours(self) -> Iterator[tuple[int, int]]:
        """Pair each letter with the letters and marks that stand level with it and close."""
        left, top, right, bottom = self._left, self._top, self._right, self._bottom
        middle = (top + bottom) / 2
        letters = numpy.flatnonzero(self._is_letter)
        letters = letters[numpy.argsort(middle[letters])]
        for start in range(0, len(letters), _AT_ONCE):
            batch = letters[start : start + _AT_ONCE, None]
            is_level = (middle > top[batch].min()) & (middle < bottom[batch].max() + 1)
            near = numpy.flatnonzero(is_level & (self._is_letter | self._is_mark))
            gap = numpy.maximum(left[near] - right[batch], left[batch] - right[near])
            tall, other, is_mark = self._height[batch], self._height[near], self._is_mark[near]
            is_alike = (other <= tall) & (tall < _UNEVEN * other)
            is_beside = numpy.where(
                is_mark, gap < _MARK_GAP * tall, is_alike & (gap < _WORD_GAP * tall)
            )
            # What stands inside a frame or over an arrow is not beside it.
            is_beside &= gap > -numpy.minimum(right[near] - left[near], tall / 2)
            is_beside &= (middle[near] > top[batch]) & (middle[near] < bottom[batch] + is_mark)
            rows, columns = numpy.nonzero(is_beside)
            yield from zip(batch[rows, 0].tolist(), near[columns].tolist(), strict=True)


def _has_strokes(ink: Flags) -> bool:
    height, width = ink.shape
    return bool(count_strokes(ink) > _LEAST_STROKES * width / height)


def _is_box(ink: Flags) -> bool:
    """Return whether four straight sides meet in corners, as those of no round letter do."""
    rows, columns = ink.mean(axis=1), ink.mean(axis=0)
    sides = rows[:2], rows[-2:], columns[:2], columns[-2:]
    return min(ink.shape) > _SMALLEST_BOX and all(side.max() > _STRAIGHT for side in sides)


def _is_solid(ink: Flags) -> bool:
    hull = numpy.zeros(ink.shape, numpy.uint8)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(ink.view(numpy.uint8))), (1,))
    return bool(ink.sum() > _SOLID * hull.sum())


def _sized(area: Pixels, left: int, top: int, zoom: float) -> Strip:
    height, width = area.shape
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    resized = cv2.resize(area, size, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
    framed = numpy.pad(sharpened(as_pixels(resized)), _BORDER, constant_values=255)
    across, down = size[0] / width, size[1] / height
    return Strip(framed, left - _BORDER / across, top - _BORDER / down, (across, down))
