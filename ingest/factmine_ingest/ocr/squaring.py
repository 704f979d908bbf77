"""Square up a page that was photographed at a slant, and find its lines again in the photo."""

from itertools import product
from math import atan2, degrees, radians, tan

import cv2
import numpy
from numpy.typing import NDArray

from factmine_ingest import limits
from factmine_ingest.layout.page_model import IDENTITY, Matrix
from factmine_ingest.locators import Box
from factmine_ingest.ocr.cleaning import Boxes, Survey, row_sharpness, skew, survey
from factmine_ingest.ocr.picture import Picture, Pixels, as_pixels

View = NDArray[numpy.float64]
"""A projective transform, three by three."""

_OUTLINE_SIDE = 500
_LEAST_PAPER = 0.2
"""The least share of the picture's area that the paper covers."""
_LEAST_TAPER = 0.015
"""If opposite edges differ by less than this share, turning the page is enough."""
_LETTERS_KEPT = 0.85
"""If a smaller share of the letters is on it, the bright shape was only a part of the page."""
_BANDS, _LEAST_IN_BAND = 4, 25
_LEAST_FAN = 0.5
"""The least angle between the first lines and the last, in degrees."""
_LEAST_GAIN = 1.15
_STEEPEST = 0.5
"""No edge of a usable photo is this much nearer than its middle."""


def squared(picture: Picture, measures: Survey) -> tuple[Picture, Survey, View] | None:
    """Square up by the paper's edges or, where they are out of sight, by how lines fan out."""
    for candidate in (_by_edges(picture.pixels), _by_lines(picture.pixels, measures)):
        if candidate is None:
            continue
        view, size = candidate
        pixels = as_pixels(
            cv2.warpPerspective(
                picture.pixels, view, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
            )
        )
        again = survey(pixels)
        if again.letters and again.letters >= _LETTERS_KEPT * measures.letters:
            back = _as_view(picture.to_page) @ numpy.linalg.inv(view)
            return Picture(pixels, IDENTITY), again, back
    return None


def locate(back: View, to_squared: Matrix, box: Box) -> tuple[Box, float]:
    """Return a line's box in the photo, and the angle at which it runs there."""
    x0, y0, x1, y1 = box
    corners = _seen(back @ _as_view(to_squared), [(x0, y0), (x0, y1), (x1, y0), (x1, y1)])
    across, down = corners[2:].sum(axis=0) - corners[:2].sum(axis=0)
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return (left, top, right, bottom), round(degrees(atan2(down, across)) % 360, 2)


def _by_edges(pixels: Pixels) -> tuple[View, tuple[int, int]] | None:
    step = max(max(pixels.shape) // _OUTLINE_SIDE, 1)
    small = cv2.medianBlur(as_pixels(pixels[::step, ::step].copy()), 9)
    bright = cv2.threshold(small, 0, 255, cv2.THRESH_OTSU)[1]
    outlines = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return None
    paper = max(outlines, key=cv2.contourArea)
    corners = cv2.approxPolyDP(paper, 0.01 * cv2.arcLength(paper, True), True)[:, 0]
    if len(corners) != 4 or cv2.contourArea(paper) < _LEAST_PAPER * small.size:
        return None
    # Where the picture's own edge cuts the paper off, its corners are not the paper's.
    is_inside = (corners > 0).all() and (corners < numpy.array(small.shape[::-1]) - 1).all()
    if not (is_inside and cv2.isContourConvex(corners)):
        return None
    x, y = (corners - corners.mean(axis=0)).T
    clockwise = (corners[numpy.argsort(numpy.arctan2(y, x))] * step).astype(numpy.float32)
    top, right, bottom, left = numpy.hypot(*(numpy.roll(clockwise, -1, 0) - clockwise).T).tolist()
    if max(abs(top / bottom - 1), abs(left / right - 1)) < _LEAST_TAPER:
        return None
    width, height = round(max(top, bottom)), round(max(left, right))
    # A sliver of the table, left at an edge, would be read as letters.
    trim = 2 * step
    square = numpy.array([(0, 0), (width, 0), (width, height), (0, height)], numpy.float32) - trim
    view = numpy.asarray(cv2.getPerspectiveTransform(clockwise, square), numpy.float64)
    return view, (width - 2 * trim, height - 2 * trim)


def _by_lines(pixels: Pixels, measures: Survey) -> tuple[View, tuple[int, int]] | None:
    view = _fan(measures.boxes) if measures.letters >= _BANDS * _LEAST_IN_BAND else None
    if view is None:
        return None
    swap = numpy.eye(3)[[1, 0, 2] if measures.is_sideways else [0, 1, 2]]
    view = swap @ view @ swap
    height, width = pixels.shape
    corners = list(product((0, width), (0, height)))
    if any(abs(view[2] @ (x, y, 1) - 1) > _STEEPEST for x, y in corners):
        return None
    seen = _seen(view, corners)
    (left, top), extent = seen.min(axis=0), numpy.ptp(seen, axis=0)
    scale = min((limits.OCR_PIXELS / extent.prod()) ** 0.5, 1)
    onto_canvas = _as_view((scale, 0, 0, scale, -left * scale, -top * scale))
    return onto_canvas @ view, (round(extent[0] * scale), round(extent[1] * scale))


def _fan(letters: Boxes) -> View | None:
    """Seen from one side, a line's slope grows evenly from the top of the page to its foot."""
    feet = letters[:, :2] + letters[:, 2:] * (0.5, 1)
    middle = feet.mean(axis=0)
    x, y = (feet - middle).T
    bands = numpy.array_split(numpy.argsort(y), _BANDS)
    slopes = [tan(radians(skew(letters[band]))) for band in bands]
    if abs(slopes[0] - slopes[-1]) < tan(radians(_LEAST_FAN)):
        return None
    spread, slope = numpy.polyfit([y[band].mean() for band in bands], slopes, 1)
    if abs(spread * x).max() > _STEEPEST:
        return None

    def sharpness(fan: tuple[float, float]) -> float:
        return row_sharpness((y - fan[0] * x) / (1 + fan[1] * x))

    for reach in (0.01, 0.002):
        steps = numpy.linspace(-reach, reach, 11)
        slope, spread = max(product(slope + steps, spread + steps / abs(y).max()), key=sharpness)
    if sharpness((slope, spread)) < _LEAST_GAIN * sharpness((tan(radians(skew(letters))), 0)):
        return None
    view: View = numpy.array([(1, slope, 0), (-slope, 1, 0), (spread, 0, 1)])
    return view @ _as_view((1, 0, 0, 1, -middle[0], -middle[1]))


def _as_view(matrix: Matrix) -> View:
    return numpy.vstack([numpy.reshape(matrix, (3, 2)).T, (0, 0, 1)])


def _seen(view: View, points: list[tuple[float, float]] | list[tuple[int, int]]) -> Boxes:
    moved = numpy.array([(x, y, 1) for x, y in points]) @ view.T
    return numpy.asarray(moved[:, :2] / moved[:, 2:], numpy.float64)
