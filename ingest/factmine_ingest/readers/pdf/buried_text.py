"""Drop the text that lies under a picture, as the words of an old OCR do under their scan."""

from functools import reduce
from operator import or_

import pymupdf

from factmine_ingest.locators import Box
from factmine_ingest.readers.pdf.marks import Marks
from factmine_ingest.readers.pdf.pictures import has_large_images, merged
from factmine_ingest.readers.pdf.visibility import page_box

_MOSTLY = 0.7
_LEAST_CHANGE = 8
"""The least change of grey level, out of 255, that shows text to be visible."""


def drop_buried(marks: Marks) -> int:
    """Return how many runs were dropped. Drawing order names the suspects, and pixels decide."""
    covers = _covers(marks)
    if not covers:
        return 0
    shown, bare = _with_and_without_text(marks.page, covers)

    def is_buried(box: pymupdf.Rect) -> bool:
        if not any(abs(box & cover) > _MOSTLY * abs(box) for cover in covers):
            return False
        x0, y0, x1, y1 = (box * marks.page.rotation_matrix).irect & shown.irect
        starts = ((y - shown.y) * shown.stride + x0 - shown.x for y in range(y0, y1))
        rows = (slice(start, start + x1 - x0) for start in starts)
        pairs = (zip(shown.samples_mv[row], bare.samples_mv[row], strict=True) for row in rows)
        return all(abs(a - b) < _LEAST_CHANGE for pair in pairs for a, b in pair)

    dropped = 0
    for direction, runs in marks.runs.items():
        kept = [r for r in runs if not is_buried(pymupdf.Rect(page_box(r, marks, direction)))]
        dropped += len(runs) - len(kept)
        runs[:] = kept
    return dropped


def _covers(marks: Marks) -> list[pymupdf.Rect]:
    # A stamp or a watermark has a soft mask, and lets the text show.
    if not marks.runs or not has_large_images([image for image in marks.images if not image[1]]):
        return []
    texts, images = _texts_and_later_images(marks)
    areas = _over_text(images, texts)
    if areas and any(image[1] for image in marks.images):
        placed = marks.page.get_image_info()
        opaque = {pymupdf.Rect(image["bbox"]).irect for image in placed if not image["has-mask"]}
        areas = _over_text([image for image in images if image[0].irect in opaque], texts)
    if not areas:
        return []
    # The log also holds strings of spaces, which no run does.
    inked = [page_box(run, marks, way) for way, runs in marks.runs.items() for run in runs]
    return [area for area in areas if _lies_on(area, inked)]


def _texts_and_later_images(marks: Marks) -> tuple[list[Box], list[tuple[pymupdf.Rect, int]]]:
    """Return the boxes of the texts, and each image with how many were drawn before it."""
    texts: list[Box] = []
    images = []
    for kind, box in marks.log:
        if kind == "fill-text":
            texts.append(box)
        elif kind == "fill-image" and texts:
            images.append((pymupdf.Rect(box), len(texts)))
    return texts, images


def _over_text(images: list[tuple[pymupdf.Rect, int]], texts: list[Box]) -> list[pymupdf.Rect]:
    """Each image comes with how many of the texts were drawn before it."""
    placed = [((box.x0, box.y0, box.x1, box.y1), before) for box, before in images]

    def drawn_before(area: pymupdf.Rect) -> int:
        left, top, right, bottom = area.x0, area.y0, area.x1, area.y1
        inside = (
            before
            for (x0, y0, x1, y1), before in placed
            if left <= x0 <= x1 <= right and top <= y0 <= y1 <= bottom
        )
        return max(inside, default=0)

    areas = merged([box for box, _ in images])
    return [area for area in areas if _lies_on(area, texts[: drawn_before(area)])]


def _lies_on(cover: pymupdf.Rect, texts: list[Box]) -> bool:
    left, top, right, bottom = cover.x0, cover.y0, cover.x1, cover.y1
    return any(
        max(min(x1, right) - max(x0, left), 0) * max(min(y1, bottom) - max(y0, top), 0)
        > _MOSTLY * (x1 - x0) * (y1 - y0)
        for x0, y0, x1, y1 in texts
        if y0 < bottom and top < y1
    )


def _with_and_without_text(
    page: pymupdf.Page, areas: list[pymupdf.Rect]
) -> tuple[pymupdf.Pixmap, pymupdf.Pixmap]:
    """A picture may be clipped, masked or blended, which only drawing it shows."""
    with pymupdf.open() as pdf:
        pdf.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=False)
        pdf.bake()
        copy = pdf[0]
        clip = reduce(or_, areas) * page.rotation_matrix
        shown = copy.get_pixmap(colorspace=pymupdf.csGRAY, clip=clip)
        for area in areas:
            copy.add_redact_annot(area, fill=False)
        copy.apply_redactions(pymupdf.PDF_REDACT_IMAGE_NONE, pymupdf.PDF_REDACT_LINE_ART_NONE)
        return shown, copy.get_pixmap(colorspace=pymupdf.csGRAY, clip=clip)
