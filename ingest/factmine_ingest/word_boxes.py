"""Where some of a printed line's characters stand. A document keeps only the line's own box."""

import math
import string
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import accumulate, chain, groupby, pairwise
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy
from msgspec import Struct
from PIL import Image

from factmine_ingest import limits, watchdog
from factmine_ingest.formats import explained
from factmine_ingest.gaps import UnreadableError
from factmine_ingest.layout.page_model import transform
from factmine_ingest.layout.right_to_left import is_mostly_right_to_left
from factmine_ingest.locators import Box, PageBox
from factmine_ingest.page_images import page_pictures
from factmine_ingest.read_options import ReadOptions

if TYPE_CHECKING:
    import pymupdf

_LEAST_LIKENESS = 0.7
"""The least likeness of a line to the letters in its box. Ligatures and superscripts differ."""
_MOST_SLANT = 0.5
"""The cosine of twice the angle. Nearer the diagonal, a box does not tell a line's length."""
_SHAPES = (
    dict.fromkeys(string.ascii_uppercase, 1.25)
    | dict.fromkeys("Ifijlrt.,:;!'()-", 0.5)
    | dict.fromkeys("MWmw%", 1.6)
)
"""The widths of characters, where that of most is 1."""
_WIDTH_SLACK = 0.25
"""The share by which a word may be wider or narrower than its characters suggest."""

Extent = tuple[float, float]
"""The start and end of a stretch along a line, in points from its centre."""


class LinePart(Struct, frozen=True):
    place: PageBox
    line: str
    start: int
    end: int

    @property
    def is_whole(self) -> bool:
        return not (self.line[: self.start].strip() or self.line[self.end :].strip())


class _Letter(NamedTuple):
    text: str
    box: Box
    angle: float


class _Frame:
    """A line's box, turned as the line runs: `angle` degrees clockwise from the level."""

    def __init__(self, box: Box, angle: float) -> None:
        self.angle, self.x, self.y = angle, (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        self._cos, self._sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        width, height, cos, sin = box[2] - box[0], box[3] - box[1], abs(self._cos), abs(self._sin)
        slant = cos * cos - sin * sin
        self.length = self.height = 0.0
        if abs(slant) > _MOST_SLANT:
            self.length = (width * cos - height * sin) / slant
            self.height = (height * cos - width * sin) / slant

    def along(self, box: Box) -> Extent:
        ends = [(x - self.x) * self._cos + (y - self.y) * self._sin for x, y in (box[:2], box[2:])]
        return min(ends), max(ends)

    def point(self, along: float, down: float) -> tuple[float, float]:
        return (
            self.x + along * self._cos - down * self._sin,
            self.y + along * self._sin + down * self._cos,
        )

    def box(self, extent: Extent) -> Box:
        corners = [self.point(end, side * self.height / 2) for end in extent for side in (-1, 1)]
        xs, ys = zip(*corners, strict=True)
        return min(xs), min(ys), max(xs), max(ys)


def word_boxes(path: Path, options: ReadOptions, parts: Sequence[LinePart]) -> dict[LinePart, Box]:
    """Return the box of each part whose place is certain."""
    boxes: dict[LinePart, Box] = {}
    for number, page_parts in _by_page(
        [part for part in parts if part.place.ocr_angle is not None]
    ):
        with suppress(UnreadableError), explained(path):
            boxes |= dict(_by_ink(path, options, number, page_parts))
    if digital := [part for part in parts if part.place.ocr_angle is None]:
        from factmine_ingest.readers.pdf.opening import open_pdf

        watchdog.allow(limits.PAGE_SECONDS)
        with suppress(UnreadableError), explained(path), open_pdf(path, options.password) as pdf:
            for number, page_parts in _by_page(digital):
                with suppress(UnreadableError), explained(path):
                    boxes |= dict(_by_letters(pdf[number - 1], page_parts))
    return boxes


def _by_page(parts: list[LinePart]) -> Iterator[tuple[int, list[LinePart]]]:
    """Group the parts by page, and give each page its own time limit."""
    page_of = attrgetter("place.number")
    for number, page_parts in groupby(sorted(parts, key=page_of), page_of):
        watchdog.allow(limits.PAGE_SECONDS, number)
        yield number, list(page_parts)


def _by_letters(page: "pymupdf.Page", parts: list[LinePart]) -> Iterator[tuple[LinePart, Box]]:
    lines = list(_lines_of_letters(page, [part.place.box for part in parts]))
    for part in parts:
        box = part.place.box
        near = (line for around, line in lines if _is_level_with(box, around))
        letters = [letter for line in near for letter in line if _holds(box, letter.box)]
        if not letters:
            continue
        frame = _Frame(box, letters[0].angle)
        placed = sorted(
            ((frame.along(letter.box), letter.text) for letter in letters),
            reverse=is_mostly_right_to_left(part.line),
        )
        yield from _narrowed(part, frame, placed)


def _lines_of_letters(
    page: "pymupdf.Page", wanted: list[Box]
) -> Iterator[tuple[Box, list[_Letter]]]:
    import pymupdf

    m, rotation = page.rotation_matrix, page.rotation
    turn = m.a, m.b, m.c, m.d, m.e, m.f
    for block in page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in block["lines"]:
            around = transform(line["bbox"], turn)
            if any(_is_level_with(box, around) for box in wanted):
                angle = math.degrees(math.atan2(line["dir"][1], line["dir"][0])) + rotation
                letters = [
                    _Letter(char["c"], transform(char["bbox"], turn), angle)
                    for span in line["spans"]
                    for char in span["chars"]
                    if char["c"].strip()
                ]
                yield around, letters


def _is_level_with(box: Box, other: Box) -> bool:
    return other[1] < box[3] and box[1] < other[3]


def _holds(box: Box, letter: Box) -> bool:
    x, y = (letter[0] + letter[2]) / 2, (letter[1] + letter[3]) / 2
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def _by_ink(
    path: Path, options: ReadOptions, number: int, parts: list[LinePart]
) -> Iterator[tuple[LinePart, Box]]:
    """Locate parts of scanned lines, taking the widest gaps in a line's ink for its spaces."""
    for _, picture, width, _ in page_pictures(path, options, [number]):
        grey = picture.convert("L")
        for part in parts:
            frame = _Frame(part.place.box, part.place.ocr_angle or 0)
            blots = _blots(grey, grey.width / width, frame)
            words = part.line.split()
            # A list item's box holds its bullet, and its text does not.
            placed = _spread(words, blots) or _spread(["•", *words], blots)
            if not is_mostly_right_to_left(part.line):
                yield from _narrowed(part, frame, placed)


def _blots(page: Image.Image, scale: float, frame: _Frame) -> list[Extent]:
    """Return the stretches of a line that have ink."""
    size = round(frame.length * scale), round(frame.height * scale)
    if min(size) < 1:
        return []
    corners = [
        frame.point(along * frame.length / 2, down * frame.height / 2)
        for along, down in ((-1, -1), (-1, 1), (1, 1), (1, -1))
    ]
    quad = [scale * at for corner in corners for at in corner]
    line = page.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BILINEAR)
    pixels = numpy.asarray(line, dtype=float)
    # The paper may be dark, and the letters light.
    ink = numpy.abs(pixels - numpy.median(pixels)).max(axis=0)
    edges = numpy.flatnonzero(numpy.diff(ink > ink.max() / 3, prepend=False, append=False))
    return [(a, b) for a, b in (edges / scale - frame.length / 2).reshape(-1, 2).tolist()]


def _spread(words: list[str], blots: list[Extent]) -> list[tuple[Extent, str]]:
    """Return each character with its place, or none unless every word gets a fitting width."""
    if len(blots) < len(words):
        return []
    widest = sorted(range(1, len(blots)), key=lambda n: blots[n - 1][1] - blots[n][0])
    cuts = sorted(widest[: len(words) - 1])
    bounds = zip([0, *cuts], [*cuts, len(blots)], strict=True)
    extents = [(blots[first][0], blots[last - 1][1]) for first, last in bounds]
    for shape in (_SHAPES, {}):  # A typewriter's letters are all alike.
        shares = [[shape.get(character, 1) for character in word] for word in words]
        usual = sum(end - start for start, end in extents) / sum(map(sum, shares))
        if all(
            abs((end - start) / usual - sum(widths)) <= 1 + _WIDTH_SLACK * sum(widths)
            for widths, (start, end) in zip(shares, extents, strict=True)
        ):
            places = chain.from_iterable(map(_divided, extents, shares))
            return list(zip(places, "".join(words), strict=True))
    return []


def _divided(extent: Extent, shares: list[float]) -> Iterator[Extent]:
    step = (extent[1] - extent[0]) / sum(shares)
    return pairwise(accumulate((step * share for share in shares), initial=extent[0]))


def _narrowed(
    part: LinePart, frame: _Frame, placed: list[tuple[Extent, str]]
) -> Iterator[tuple[LinePart, Box]]:
    start, end = (len("".join(part.line[:at].split())) for at in (part.start, part.end))
    read, drawn = list("".join(part.line.split())), [text for _, text in placed]
    if read == drawn:
        chosen = placed[start:end]
    elif (matcher := SequenceMatcher(None, read, drawn, autojunk=False)).ratio() >= _LEAST_LIKENESS:
        chosen = []
        for tag, a, b, c, d in matcher.get_opcodes():
            if a < end and start < b:
                letters = placed[c:d]
                chosen += letters[max(start - a, 0) : end - a] if tag == "equal" else letters
    else:
        return
    if chosen and frame.height > 0:
        ends = [at for extent, _ in chosen for at in extent]
        yield part, frame.box((min(ends), max(ends)))
