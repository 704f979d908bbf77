"""Pack the picture of a printed page, for `report/pictures.js` to unpack.

Image formats go row by row, so they never meet a letter whole. Here each printed line goes column
by column, and deflate finds the letters and words that recur: 19 KB for a page of a specification,
against 48 KB as PNG and 40 KB as lossless WebP of the same pixels.

The stream holds 16-bit numbers: width, height, the count of bands, and each band's top, height and
whether it has colour. Then comes the green of every band, and last, for each band with colour, how
its red and its blue differ from that. A byte has four pixels of a column, the topmost in its lowest
bits. A row that is in no band repeats the one above it.
"""

import zlib
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Indices = NDArray[np.intp]

_STEPS = (247, 160, 56)
"""The bounds of a channel's four shades. The first is near white, so that pale print shows."""


def packed(rgb: Pixels) -> bytes:
    height, width, _ = rgb.shape
    numbers, ink = _rows_that_differ(rgb.reshape(height, -1))
    # A band is a run of such rows, which is mostly one line of print. A blank row ends it.
    goes_on = (np.diff(numbers) == 1) & (ink[:-1].max(axis=1) > 0)
    starts = np.flatnonzero(np.r_[True, ~goes_on])
    heights = np.diff(starts, append=len(ink))
    edges = np.r_[0, np.cumsum(-(-heights // 4))]
    joined = _in_fours(ink, 4 * edges[:-1] - starts, heights)
    has_colour = np.logical_or.reduceat(_is_coloured(joined), edges[:-1])
    greens, tints = [], []
    for (start, end), is_tinted in zip(pairwise(edges.tolist()), has_colour, strict=True):
        red, green, blue = joined[start:end].reshape(-1, width, 3).T
        greens.append(green.tobytes())
        tints += [(red ^ green).tobytes(), (blue ^ green).tobytes()] if is_tinted else []
    bands = np.column_stack([numbers[starts], heights, has_colour])
    head = np.r_[width, height, len(bands), bands.ravel()].astype("<u2")
    return zlib.compress(b"".join([head.tobytes(), *greens, *tints]))


def _rows_that_differ(rows: Pixels) -> tuple[Indices, Pixels]:
    """Return the number and the shades of each row that looks unlike the one above it."""
    # Half of a page is rows that repeat exactly, and those need no shading.
    numbers = _changes(rows)
    distinct = rows[numbers]
    ink = np.zeros_like(distinct)
    for step in _STEPS:
        ink += (distinct < step).view(np.uint8)
    changes = _changes(ink)
    return numbers[changes], ink[changes]


def _changes(rows: Pixels) -> Indices:
    return np.flatnonzero(np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)])


def _in_fours(ink: Pixels, shifts: Indices, heights: Indices) -> Pixels:
    """Pack four rows into one. Each band is shifted down so that it begins a packed row."""
    places = np.arange(len(ink)) + np.repeat(shifts, heights)
    padded = np.zeros((places[-1] // 4 * 4 + 4, ink.shape[1]), np.uint8)
    padded[places] = ink
    joined = padded[::4].copy()
    for row in range(1, 4):
        joined |= padded[row::4] * np.uint8(4**row)
    return joined


def _is_coloured(rows: Pixels) -> NDArray[np.bool_]:
    """Find the rows with colour by comparing adjacent bytes: numpy is far slower at every third."""
    is_one_pixel = np.arange(rows.shape[1] - 1) % 3 < 2
    return np.asarray(((rows[:, 1:] != rows[:, :-1]) & is_one_pixel).any(axis=1))
