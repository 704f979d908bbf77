"""Drop the text that a reader cannot see, and watermarks."""

from collections import Counter
from functools import cache

import pymupdf

from factmine_ingest.layout.page_model import TextRun, body_size, transform
from factmine_ingest.locators import Box
from factmine_ingest.readers.pdf.diagrams import around
from factmine_ingest.readers.pdf.marks import UPRIGHT, WHITE, Direction, Marks

_LEAST_CONTRAST = 16
"""The least visible contrast, out of 255, in the channel that differs most."""
_ZOOM = 1.5


def drop_unseen(marks: Marks, left_out: Counter[str]) -> None:
    """Colours and drawing order name the suspects; where they leave doubt, pixels decide."""
    left_out["invisible text"] += marks.unseen
    for direction, runs in marks.runs.items():
        doomed, doubtful = set(), {}
        for run in _suspects(marks, direction, runs):
            box = page_box(run, marks, direction)
            if _is_white_on_paper(run, box, marks):
                doomed.add(id(run))
            else:
                doubtful[id(run)] = box
        if doubtful:
            rendering = Rendering(marks.page, list(doubtful.values()))
            doomed |= {run for run, box in doubtful.items() if rendering.is_flat(box)}
        left_out["invisible text"] += len(doomed)
        watermarks = _watermarks(runs, marks)
        left_out["watermarks"] += len(watermarks)
        if doomed := doomed | watermarks:
            runs[:] = [run for run in runs if id(run) not in doomed]
    # Small slanted print labels a chart; anything larger or paler is stamped across the page.
    labels = [(r, box) for r, box in marks.slanted if r.size < 16 and lightness(r.color) < 128]
    left_out["watermarks"] += len(marks.slanted) - len(labels)
    marks.slanted = labels


@cache
def _contrast(a: int, b: int) -> int:
    return max(abs((a >> shift & 255) - (b >> shift & 255)) for shift in (0, 8, 16))


def lightness(color: int) -> int:
    return sum(color >> shift & 255 for shift in (0, 8, 16)) // 3


def page_box(run: TextRun, marks: Marks, direction: Direction) -> Box:
    box = (run.x0, run.base - 0.65 * run.size, run.x1, run.base - 0.02 * run.size)
    if direction == UPRIGHT:
        return box
    return transform(box, tuple(~pymupdf.Matrix(marks.to_upright(direction))))


def _suspects(marks: Marks, direction: Direction, runs: list[TextRun]) -> list[TextRun]:
    suspects = []
    for color in {run.color for run in runs}:
        alike = [area for area, fill in marks.grounds if _contrast(color, fill) < _LEAST_CONTRAST]
        is_pale = _contrast(color, WHITE) < _LEAST_CONTRAST
        for run in (run for run in runs if run.color == color) if alike or is_pale else ():
            x, y = _centre(page_box(run, marks, direction))
            on_its_color = any(y0 < y < y1 and x0 < x < x1 for x0, y0, x1, y1 in alike)
            if (is_pale or on_its_color) and _contrast(
                color, _ground(x, y, marks)
            ) < _LEAST_CONTRAST:
                suspects.append(run)
    return suspects


def _centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _ground(x: float, y: float, marks: Marks) -> int:
    for (x0, y0, x1, y1), color in reversed(marks.grounds):
        if y0 < y < y1 and x0 < x < x1:
            return color
    return WHITE


def _is_white_on_paper(run: TextRun, box: Box, marks: Marks) -> bool:
    if _contrast(run.color, WHITE) >= _LEAST_CONTRAST:
        return False
    x, y = _centre(box)
    for (x0, y0, x1, y1), color in marks.grounds:
        if y0 < y < y1 and x0 < x < x1 and color != WHITE:
            return False
    return not any(x0 < x < x1 and y0 < y < y1 for x0, y0, x1, y1 in marks.pictured)


def _watermarks(runs: list[TextRun], marks: Marks) -> set[int]:
    """Return the ids of large pale words, unless they are a title that stands alone."""
    large = [run for run in runs if run.size > 28]
    if not large:
        return set()
    small = [run for run in runs if run.size <= 28]
    body = body_size(small)
    faint = {id(run) for run in marks.faint}
    return {
        id(run)
        for run in large
        if run.size > 2.4 * body
        and (id(run) in faint or 140 < lightness(run.color) < 250)
        and (
            any(run.top < o.middle < run.bottom and o.x0 < run.x1 and run.x0 < o.x1 for o in small)
            or (_is_shouted(run) and len(small) > 5 and 0.3 < run.middle / marks.height < 0.7)
        )
    }


def _is_shouted(run: TextRun) -> bool:
    """Return whether the run is a word in capitals. One letter alone is a drop capital."""
    return run.text.isupper() and len(run.text.strip()) > 1


class Rendering:
    def __init__(self, page: pymupdf.Page, boxes: list[Box]) -> None:
        area = pymupdf.Rect(around(boxes)) * page.rotation_matrix
        self._matrix = page.rotation_matrix * pymupdf.Matrix(_ZOOM, _ZOOM)
        self._pixmap = page.get_pixmap(
            matrix=pymupdf.Matrix(_ZOOM, _ZOOM), clip=area, colorspace=pymupdf.csGRAY
        )

    def is_flat(self, box: Box) -> bool:
        pixmap = self._pixmap
        x0, y0, x1, y1 = (pymupdf.Rect(box) * self._matrix).irect & pixmap.irect
        starts = ((y - pixmap.y) * pixmap.stride + x0 - pixmap.x for y in range(y0, y1))
        samples = pixmap.samples_mv
        shades = {shade for start in starts for shade in samples[start : start + x1 - x0]}
        return max(shades, default=0) - min(shades, default=0) < _LEAST_CONTRAST
