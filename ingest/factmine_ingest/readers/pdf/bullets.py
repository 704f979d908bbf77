"""Bullets that are drawn, as browsers draw them, and icons that are typed."""

from bisect import bisect_left, bisect_right

from factmine_ingest.layout.page_model import TextRun
from factmine_ingest.readers.pdf.marks import UPRIGHT, Marks

_SIZES = 0.14, 0.55
"""A dot is a bullet if its width is between these shares of the type size."""
_FARTHEST = 1.5
"""The widest gap from a dot to its words, in type sizes."""
_LEAST_RISE = 0.15
"""The least rise of a bullet's centre, in type sizes. A lower dot is a full stop."""
_SPECK, _ROUND = 2, 0.5
"""In points: the width under which marks are not listed as specks, and how far one may be oval."""
_MOST_DOTS = 400
"""More dots than this are the points of a chart."""
_LEAST_ICON = 1.6
"""No bullet or symbol is set at this multiple of the size of the text beside it."""


def read_bullets(marks: Marks) -> None:
    runs = marks.runs[UPRIGHT]
    specks = set(marks.specks)
    dots = {box for box in marks.shapes if box in specks or 1 < box[2] - box[0] <= _SPECK}
    dots = {box for box in dots if abs(box[2] - box[0] - (box[3] - box[1])) < _ROUND}
    if not dots or len(dots) > _MOST_DOTS:
        return
    ordered = sorted(runs, key=lambda run: run.base)
    bases = [run.base for run in ordered]
    for x0, y0, x1, y1 in sorted(dots):
        level = ordered[bisect_left(bases, y1 - 1) : bisect_right(bases, y1 + max(y1 - y0, 2) + 1)]
        after = min((run for run in level if run.x1 > x0), key=lambda run: run.x0, default=None)
        if (
            after
            and (after.base - (y0 + y1) / 2) / after.size > _LEAST_RISE
            and _SIZES[0] < (x1 - x0) / after.size < _SIZES[1]
            and 0 < after.x0 - x1 < _FARTHEST * after.size
            and not any(0 <= x0 - run.x1 < _FARTHEST * after.size for run in level)
        ):
            runs.append(TextRun(x0, x1, after.base, after.size, "• ", after.style, after.color))


def drop_icons(marks: Marks) -> None:
    """A picture from an icon font has no wording, and would part the sentence beside it."""
    runs = marks.runs[UPRIGHT]
    signs = [run for run in runs if "\ue000" <= run.text < "\uf900" and len(run.text.strip()) == 1]
    if not signs:
        return
    usual = sorted(run.size for run in runs)[len(runs) // 2]
    icons = {id(run) for run in signs if run.size > _LEAST_ICON * usual}
    runs[:] = [run for run in runs if id(run) not in icons]
