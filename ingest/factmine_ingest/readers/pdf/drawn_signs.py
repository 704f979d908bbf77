"""Read or mark a sign that is drawn beside a typed figure, as ≤ is where a font lacks it."""

import re
from bisect import bisect_left, bisect_right

from factmine_ingest.layout.page_model import TextRun
from factmine_ingest.locators import Box
from factmine_ingest.readers.pdf.diagrams import around
from factmine_ingest.readers.pdf.marks import UPRIGHT, Marks

UNREAD = "\ufffd"

_FIGURE_END = re.compile(r"\d ?[a-zA-Zµμ]? ?$")
# In the type size of the figure.
_HEIGHTS, _WIDTHS = (0.4, 1.0), (0.35, 1.1)
_OFF_BASELINE = 0.25
_FARTHEST = 0.5
_PART_GAPS = 0.2, 0.45
"""The widest gaps between the parts of one sign, across and down."""
_TALLEST = 16
"""The height of the tallest sign, in points."""


def mark_drawn_signs(marks: Marks) -> None:
    """Without its sign, a bound or a tolerance would pass for a plain value."""
    shapes = [box for box in marks.shapes if box[3] - box[1] < _TALLEST]
    runs = marks.runs[UPRIGHT]
    ordered = sorted(runs, key=lambda run: run.base) if shapes else []
    bases = [run.base for run in ordered]
    seen: set[Box] = set()
    for box in dict.fromkeys(shapes):
        x0, _, x1, bottom = box
        level = ordered[bisect_left(bases, bottom - 3) : bisect_right(bases, bottom + 3)]
        figure = next((run for run in level if _is_sign_of(box, run)), None)
        if figure and not any(_is_inked(run, (x0 + x1) / 2, marks) for run in level):
            whole = _with_its_parts(box, [*shapes, *marks.specks, *marks.strokes], figure.size)
            if whole in seen:
                continue
            seen.add(whole)
            sign = _read(marks, whole)
            x0, _, x1, _ = whole
            runs.append(TextRun(x0, x1, figure.base, figure.size, sign or UNREAD, figure.style))
            runs[-1].has_drawn_sign = bool(sign)
            for run in level:
                _trim(run, marks)


def _with_its_parts(box: Box, shapes: list[Box], size: float) -> Box:
    """The bar of ≤ and the ring of ℃ are shapes of their own."""
    x0, y0, x1, y1 = box
    across, down = _PART_GAPS[0] * size, _PART_GAPS[1] * size
    return around(
        [
            other
            for other in shapes
            if other[0] < x1 + across
            and x0 - across < other[2]
            and other[2] - other[0] < _WIDTHS[1] * size
            if y0 - down < other[1] and other[3] < y1 + down
        ]
        or [box]
    )


def _read(marks: Marks, box: Box) -> str | None:
    from factmine_ingest.readers.pdf.sign_shapes import sign_in

    return sign_in(marks.page, box)


def _is_sign_of(box: Box, run: TextRun) -> bool:
    x0, y0, x1, y1 = (at / run.size for at in box)
    start, end = run.x0 / run.size, run.x1 / run.size
    return (
        _HEIGHTS[0] < y1 - y0 < _HEIGHTS[1]
        and _WIDTHS[0] < x1 - x0 < _WIDTHS[1]
        and abs(y1 - run.base / run.size) < _OFF_BASELINE
        and (
            (abs(start - x1) < _FARTHEST and run.text.lstrip()[0].isdigit())
            or (abs(x0 - end) < _FARTHEST and _FIGURE_END.search(run.text) is not None)
        )
    )


def _trim(run: TextRun, marks: Marks) -> None:
    """Spaces that pad a cell up to the sign would join the two cells."""
    if run.text.endswith("   ") and (glyphs := marks.glyphs(UPRIGHT).of(run)):
        run.text = run.text.rstrip()
        run.x1 = glyphs[len(run.text) - 1].x1


def _is_inked(run: TextRun, x: float, marks: Marks) -> bool:
    if not run.x0 < x < run.x1:
        return False
    glyphs = marks.glyphs(UPRIGHT).of(run)
    return not glyphs or any(glyph.x0 < x < glyph.x1 and glyph.text.strip() for glyph in glyphs)
