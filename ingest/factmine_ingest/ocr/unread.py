"""Find the writing that OCR made nothing of: handwriting, another script, or smudged print."""

from collections.abc import Sequence

import cv2
import numpy

from factmine_ingest.ocr.cleaning import count_strokes, ink_of
from factmine_ingest.ocr.picture import Pixels, Word

Line = tuple[int, int, int, int]
"""Left, top, width and height, in pixels."""

_READ = 60
"""The confidence from which a word accounts for its ink."""
_LOWEST, _HIGHEST = 0.7, 7
"""The limits of a line's height, in heights of the page's letters. Handwriting is larger."""
_SHORTEST = 2.2
"""The least length of a line, in its own heights."""
_LEAST_INK, _MOST_INK = 0.06, 0.55
_LEAST_STROKES = 1.3
"""The fewest strokes in a stretch as long as the line is high.

Rules, curves and frames have fewer.
"""


def unread_lines(pixels: Pixels, words: Sequence[Word], letter: float) -> list[Line]:
    """Return the unread lines, longest first. `pixels` are level, and black on white."""
    ink = ink_of(pixels)
    for word in words:
        if word.confidence >= _READ:
            cv2.rectangle(
                ink,
                (round(word.x0 - 0.2 * letter), round(word.top - 0.2 * letter)),
                (round(word.x1 + 0.2 * letter), round(word.bottom + 0.2 * letter)),
                (0,),
                cv2.FILLED,
            )
    _, labels, blots, _ = cv2.connectedComponentsWithStats(ink)
    # Specks and frames would tie the lines together.
    is_written = (blots[:, 4] > 0.04 * letter**2) & (blots[:, 3] < _HIGHEST * letter)
    is_written[0] = False
    ink = is_written.astype(numpy.uint8)[numpy.asarray(labels, numpy.int32)]
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, numpy.ones((1, int(1.3 * letter) | 1), "uint8"))
    lines = [
        (x, y, width, height)
        for x, y, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
        if _LOWEST * letter < height < _HIGHEST * letter
        and width > _SHORTEST * height
        and _is_writing(ink[y : y + height, x : x + width])
    ]
    return sorted(lines, key=lambda line: -line[2])


def count_letters(lines: list[Line]) -> int:
    """Estimate the letters, taking each to be half as wide as its line is high."""
    return round(sum(2 * width / height for _, _, width, height in lines))


def _is_writing(ink: Pixels) -> bool:
    height, width = ink.shape
    strokes = count_strokes(ink)
    return bool(_LEAST_INK < ink.mean() < _MOST_INK and strokes > _LEAST_STROKES * width / height)
