"""How a wide sheet goes on paper."""

from collections.abc import Iterable
from math import ceil

A4 = 9
MARGIN = 0.4
"""The margin in inches."""
_PAGE = 11.69 - 2 * MARGIN
_CHARACTERS_TO_AN_INCH = 13.2
_LEAST_SCALE = 0.85
"""The scale that prints Excel's 11 points as 9."""


def pages_across(widths: Iterable[float]) -> int:
    """Count the landscape A4 pages that the columns need.

    Each page repeats the first column, and cannot break within a column."""
    first, *others = widths
    room = _PAGE * _CHARACTERS_TO_AN_INCH / _LEAST_SCALE - first
    pages, used = 1, 0.0
    for width in others:
        pages, used = (pages + 1, width) if used and used + width > room else (pages, used + width)
    return max(pages, ceil(sum(others) / max(room, 1)))
