"""Lift table rules out of a scan: Tesseract reads them as letters, and layout needs them."""

import cv2
import numpy

from factmine_ingest.layout.drawn_rules import merge_rules
from factmine_ingest.layout.page_model import Rule
from factmine_ingest.ocr.picture import Pixels, as_pixels

_FAINT_INK = 200


def lift_rules(pixels: Pixels, letter: float) -> tuple[list[Rule], list[Rule]]:
    """Paint the horizontal and the vertical lines white, in place, and return them."""
    ink = (pixels < _FAINT_INK).astype(numpy.uint8)
    erased = numpy.zeros_like(ink)
    across = _horizontals(ink, 6 * letter, letter, erased, [])
    turned = numpy.zeros(ink.shape[::-1], numpy.uint8)
    down = _horizontals(as_pixels(cv2.transpose(ink)), 2 * letter, letter, turned, across)
    lines = cv2.dilate(erased | turned.T, numpy.ones((3, 3), numpy.uint8))
    pixels[lines > 0] = 255
    return merge_rules(across), merge_rules(down)


def _horizontals(
    ink: Pixels, shortest: float, letter: float, erased: Pixels, crossing: list[Rule]
) -> list[Rule]:
    lines = cv2.morphologyEx(ink, cv2.MORPH_OPEN, numpy.ones((1, int(shortest) | 1), numpy.uint8))
    rules = []
    for outline in cv2.findContours(lines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        rule = Rule(y + height / 2, x, x + width)
        # The feet of a bold word, or a line that strikes it out, have ink close beside them.
        sides = (
            ink[max(y - 4, 0) : max(y - 1, 0), x : x + width],
            ink[y + height + 1 : y + height + 4, x : x + width],
        )
        clear = all(side.mean() < 0.3 for side in sides if side.size)
        thin = cv2.contourArea(outline) < 0.45 * letter * width
        # The stem of a large letter meets no other rule.
        if thin and clear and (width >= 6 * letter or _meets(rule, crossing)):
            rules.append(rule)
            cv2.drawContours(erased, [outline], 0, (1,), cv2.FILLED)
    return rules


def _meets(rule: Rule, crossing: list[Rule]) -> bool:
    return any(
        rule.start - 4 < other.at < rule.end + 4 and other.start - 4 < rule.at < other.end + 4
        for other in crossing
    )
