"""Turn a scan into upright black letters of a known size on white, and lift its rules out."""

import cv2
import numpy
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from factmine_ingest import limits
from factmine_ingest.layout.page_model import Rule
from factmine_ingest.ocr.picture import Picture, Pixels, as_pixels, sharpened
from factmine_ingest.ocr.scanned_rules import lift_rules

_SMALLEST_LETTER, _LARGEST_LETTER = 16, 24
"""In pixels. Tesseract misreads smaller letters, and only slows down on larger ones."""
_SURVEY_PIXELS = 4_000_000
_INK = 165
"""Once paper is white, anything darker is ink."""

Boxes = NDArray[numpy.float64]
"""A row of left, top, width and height for each blot."""


class Survey(Struct, frozen=True):
    boxes: Boxes
    """Blots of a letter's size with others like them close beside; if sideways, axes swapped."""
    height: float
    angle: float
    is_sideways: bool = False

    @property
    def letters(self) -> int:
        return len(self.boxes)


def survey(pixels: Pixels) -> Survey:
    """Measure the print, which costs a fiftieth of reading it."""
    shrink = min((_SURVEY_PIXELS / pixels.size) ** 0.5, 1)
    small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    boxes = _blots(_on_white(as_pixels(small), reach=max(min(small.shape) // 40, 15)))
    across, down = _in_lines(boxes), _in_lines(boxes[:, [1, 0, 3, 2]])
    sideways = len(down) > 1.3 * len(across)
    letters = down if sideways else across
    if not len(letters):
        return Survey(letters, 0, 0)
    # Swapping the axes mirrors the page, and with it the skew.
    angle = 90 - skew(letters) if sideways else skew(letters)
    return Survey(letters / shrink, float(numpy.median(letters[:, 3])) / shrink, angle, sideways)


class Cleaned(Struct, frozen=True):
    """A level, black-on-white picture and its rules. All lengths are in pixels."""

    picture: Picture
    letter: float
    across: list[Rule]
    down: list[Rule]


def clean(picture: Picture, measures: Survey) -> Cleaned:
    """Level, enlarge and sharpen a picture that is to be read whole."""
    level = _levelled(picture, measures, _SMALLEST_LETTER)
    return replace(level, picture=replace(level.picture, pixels=sharpened(level.picture.pixels)))


def clean_figure(picture: Picture, measures: Survey) -> Cleaned:
    """Level a picture that is to be cut into strips. Only they need enlarging and sharpening."""
    drift = abs(numpy.radians(measures.angle)) * picture.pixels.shape[1]
    return _levelled(
        picture, replace(measures, angle=0) if drift < measures.height / 2 else measures, 0
    )


def _levelled(picture: Picture, measures: Survey, smallest_letter: int) -> Cleaned:
    flat = _on_white(picture.pixels, reach=round(3 * measures.height))
    wanted = min(max(measures.height, smallest_letter), _LARGEST_LETTER)
    scale = min(wanted / measures.height, 3, (limits.OCR_PIXELS / flat.size) ** 0.5)
    upright = replace(picture, pixels=flat)
    if measures.angle or scale != 1:
        upright = upright.turned(measures.angle, scale)
    letter = measures.height * scale
    return Cleaned(upright, letter, *lift_rules(upright.pixels, letter))


def _on_white(pixels: Pixels, reach: int) -> Pixels:
    """Divide out paper, shadow and shading; light print on a dark band is turned over first."""
    smooth = as_pixels(cv2.GaussianBlur(pixels, (3, 3), 0))
    bands = _dark_bands(smooth, reach)
    if bands is not None:
        pixels, smooth = (numpy.where(bands, 255 - image, image) for image in (pixels, smooth))
    step = max(reach // 6, 1)
    brightest = cv2.dilate(smooth, numpy.ones((step, step), numpy.uint8))[::step, ::step]
    closed = cv2.morphologyEx(brightest, cv2.MORPH_CLOSE, numpy.ones((5, 5), numpy.uint8))
    paper = cv2.resize(cv2.erode(closed, numpy.ones((3, 3), numpy.uint8)), pixels.shape[::-1])
    return as_pixels(cv2.divide(pixels, numpy.maximum(paper, 60), scale=265))


def _dark_bands(pixels: Pixels, reach: int) -> NDArray[numpy.bool_] | None:
    """Return a mask of where light letters stand on a ground that is darker than the paper."""
    step = max(reach // 12, 1)
    small = pixels[::step, ::step]
    is_dark = small < 0.66 * max(float(numpy.percentile(small, 98)), 200)
    # The mean of ones and zeros, rounded, is their median at a tenth of the cost.
    dark = as_pixels(cv2.blur(is_dark.view(numpy.uint8), (11, 11), borderType=cv2.BORDER_REPLICATE))
    dark = as_pixels(cv2.morphologyEx(dark, cv2.MORPH_CLOSE, numpy.ones((5, 15), numpy.uint8)))
    dark = as_pixels(cv2.morphologyEx(dark, cv2.MORPH_OPEN, numpy.ones((5, 21), numpy.uint8)))
    if not dark.any():
        return None
    count, labels, stats, _ = cv2.connectedComponentsWithStats(dark)
    bands = numpy.zeros_like(dark)
    for label in range(1, count):
        x, y, width, height, _ = stats[label]
        window = numpy.s_[y : y + height, x : x + width]
        area = labels[window] == label
        shades = small[window][area].astype(int)
        usual = numpy.median(shades)
        plain = (abs(shades - usual) < 25).mean() > 0.55
        if plain and (shades > usual + 50).sum() > (shades < usual - 50).sum():
            bands[window][area] = 1
    if not bands.any():
        return None
    return cv2.resize(bands, pixels.shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT) > 0


def ink_of(pixels: Pixels) -> Pixels:
    """Return one for each pixel of ink, and zero for paper."""
    return (cv2.GaussianBlur(pixels, (3, 3), 0.6) < _INK).astype(numpy.uint8)


def count_strokes(ink: Pixels | NDArray[numpy.bool_]) -> float:
    """Return how many strokes a row in the middle third of the ink crosses, on average."""
    height = len(ink)
    middle = ink[height // 3 : height - height // 3]
    return float((middle[:, 1:] > middle[:, :-1]).sum(axis=1).mean())


def _blots(pixels: Pixels) -> Boxes:
    stats = cv2.connectedComponentsWithStats(ink_of(pixels))[2][1:]
    longest, area = stats[:, 2:4].max(axis=1), stats[:, 4]
    lettered = (longest >= 5) & (longest < max(min(pixels.shape) / 8, 80)) & (area >= 9)
    return stats[lettered, :4].astype(numpy.float64)


def _in_lines(boxes: Boxes) -> Boxes:
    """Return the blots with a like blot just to their right; specks of noise stand alone."""
    boxes = boxes[(boxes[:, 3] >= 4) & (boxes[:, 2] < 8 * boxes[:, 3])]
    if len(boxes) < 2:
        return boxes[:0]
    paired = numpy.zeros(len(boxes), bool)
    pitch = 1.5 * numpy.median(boxes[:, 3])
    feet = (boxes[:, 1] + boxes[:, 3]) / pitch
    # Two sets of rows, half a row apart, so that no line is split in both.
    for rows in (feet // 1, (feet + 0.5) // 1):
        order = numpy.lexsort((boxes[:, 0], rows))
        x, y, width, height = boxes[order[:-1]].T
        next_x, next_y, _, next_height = boxes[order[1:]].T
        gap = next_x - x - width
        beside = (
            (gap > -2)
            & (gap < 0.6 * height)
            & (abs(next_y + next_height - y - height) < 0.4 * height)
            & (abs(next_height - height) < 0.6 * height)
        )
        paired[order[:-1][beside]] = True
    return boxes[paired]


def row_sharpness(heights: Boxes) -> float:
    """Return a score that is higher the fewer rows of pixels the heights fall into."""
    counts = numpy.bincount((heights - heights.min()).astype(int))
    return float((numpy.convolve(counts, (1, 2, 1)) ** 2).sum())


def skew(letters: Boxes) -> float:
    """Return the angle at which the feet of the letters fall into the fewest rows."""
    x, y = letters[:, 0] + letters[:, 2] / 2, letters[:, 1] + letters[:, 3]

    def sharpness(angle: float) -> float:
        rows = y * numpy.cos(numpy.radians(angle)) - x * numpy.sin(numpy.radians(angle))
        return row_sharpness(rows) * (1 - abs(angle) / 500)

    rough = max(numpy.arange(-12, 12.1, 0.5).tolist(), key=sharpness)
    return float(max((rough + numpy.arange(-8, 9) * 0.05).tolist(), key=sharpness))
