"""A digest of each picture and drawing on a page, by which a later revision shows it replaced."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

import pymupdf

from factmine_ingest.document import Graphic
from factmine_ingest.locators import PageBox
from factmine_ingest.readers.pdf.diagrams import around, has_shape
from factmine_ingest.readers.pdf.marks import Marks
from factmine_ingest.readers.pdf.pictures import Pictures

_LEAST_PIXELS = 64
_LEAST_POINTS = 30
"""A smaller picture, or a smaller drawing, is an icon or a bullet."""
_OFF_GRID = 0.137
"""Coordinates are often whole or half points, which would round either way after a shift."""


def graphics_on(marks: Marks, pictures: Pictures, digests: dict[int, str]) -> Iterator[Graphic]:
    """Yield the page's pictures and drawings, except a scan's own picture, which is its text.

    `digests` caches the digests of the file's images.
    """
    page = marks.page
    if pictures.is_scan:
        return
    largest: Any = max(pictures.large, key=abs, default=(0, 0, 0, 0))
    area = tuple(largest)
    for xref, _, width, height, *_ in marks.images:
        if min(width, height) >= _LEAST_PIXELS:
            if xref not in digests:
                digests[xref] = digest_of(page.parent, xref)
            yield Graphic(digests[xref], "", PageBox(page.number + 1, area))
    if marks.has_wide_strokes and (drawing := _drawing(marks.paths)):
        digest, bounds = drawing
        yield Graphic(digest, "", PageBox(page.number + 1, tuple(bounds * page.rotation_matrix)))


def digest_of(pdf: pymupdf.Document, image: int) -> str:
    return sha256(pdf.xref_stream_raw(image) or b"").hexdigest()


def _drawing(paths: list[dict[str, Any]]) -> tuple[str, pymupdf.Rect] | None:
    """Return the digest and box of all the paths around the curves and slanted lines."""
    shaped = [path["rect"] for path in paths if has_shape(path)]
    if not shaped:
        return None
    left, top, right, bottom = around(shaped)
    near = [
        path
        for path in paths
        if (box := path["rect"])[0] <= right
        and left <= box[2]
        and box[1] <= bottom
        and top <= box[3]
    ]
    bounds = pymupdf.Rect(around([path["rect"] for path in near]))
    if min(bounds.width, bounds.height) < _LEAST_POINTS:
        return None
    origin = (left, top, left, top)
    outline = [
        (
            len(path["items"]),
            [round(a - b + _OFF_GRID) for a, b in zip(path["rect"], origin, strict=True)],
        )
        for path in near
    ]
    return sha256(repr(outline).encode()).hexdigest(), bounds
