"""Check boxes, and what is typed in a form. MuPDF draws the values of fields as ordinary text."""

from bisect import bisect_left, bisect_right

import pymupdf
from pymupdf import mupdf

from factmine_ingest.layout.page_model import PREPRINTED, TextRun
from factmine_ingest.locators import Box
from factmine_ingest.readers.pdf.marks import UPRIGHT, Marks

_TICKABLE = (mupdf.PDF_WIDGET_TYPE_CHECKBOX, mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_NOT_SHOWN = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW
_LEAST_FIELDS = 8
"""A page with fewer is a document with a place to sign."""
_TICKS = frozenset("xX✓✔✗✘×•")
_LABEL_GAP = 12


def read_form(marks: Marks, *, has_fields: bool) -> None:
    """Put ☒ or ☐ in place of each check box, whether it is a field or is only drawn."""
    runs = marks.runs[UPRIGHT]
    boxes, filled, count = _fields(marks.page) if has_fields else ([], [], 0)
    if count >= _LEAST_FIELDS:
        _mark_preprinted(runs, filled)
    if marks.dashes:
        marks.squares += _squares_of_lines(marks.dashes)
    _tick_printed_boxes(marks)
    glyphs = [run for run in runs if len(run.text.strip()) == 1] if boxes or marks.squares else []
    if not boxes and marks.squares:
        boxes = _drawn_boxes(marks, glyphs)
    replaced = {id(glyph) for glyph in glyphs if any(_holds(box, glyph) for box, _ in boxes)}
    if replaced:
        runs[:] = [run for run in runs if id(run) not in replaced]
    for (x0, y0, x1, y1), on in boxes:
        size = min(max(y1 - y0, 8), 10)
        runs.append(TextRun(x0, x1, (y0 + y1) / 2 + 0.33 * size, size, " ☒ " if on else " ☐ "))


def _mark_preprinted(runs: list[TextRun], filled: list[Box]) -> None:
    for run in runs:
        if not (filled and any(_holds(box, run) for box in filled)):
            run.style |= PREPRINTED


def _holds(box: Box, run: TextRun) -> bool:
    return box[1] < run.base < box[3] + 2 and box[0] < run.centre < box[2]


def _fields(page: pymupdf.Page) -> tuple[list[tuple[Box, bool]], list[Box], int]:
    """Return the check boxes with their states, the filled fields, and how many take a value."""
    boxes, filled, count = [], [], 0
    # `page.widgets()` would load every property of every field, at ten times the cost.
    widget = mupdf.ll_pdf_first_widget(mupdf.ll_pdf_page_from_fz_page(page.this.m_internal))
    while widget:
        if mupdf.ll_pdf_widget_type(widget) not in _TICKABLE:
            count += 1
            if mupdf.ll_pdf_annot_field_value(widget):
                filled.append(_bounds(widget, page))
        elif not mupdf.ll_pdf_annot_flags(widget) & _NOT_SHOWN:
            boxes.append((_bounds(widget, page), _is_on(widget)))
        widget = mupdf.ll_pdf_next_widget(widget)
    return boxes, filled, count


def _bounds(widget: object, page: pymupdf.Page) -> Box:
    bound = mupdf.ll_pdf_bound_widget(widget)
    box = (bound.x0, bound.y0, bound.x1, bound.y1)
    return tuple(pymupdf.Rect(box) * page.derotation_matrix) if page.rotation else box


def _drawn_boxes(marks: Marks, glyphs: list[TextRun]) -> list[tuple[Box, bool]]:
    """Return small squares that have words beside them, and whether a letter or mark ticks each."""
    runs = sorted(marks.runs[UPRIGHT], key=lambda run: run.base)
    bases = [run.base for run in runs]
    after, before = [], []
    for box in dict.fromkeys(marks.squares):
        x0, y0, x1, y1 = box
        level = runs[bisect_left(bases, y0 + 2) : bisect_right(bases, y1 + 3)]
        letters = [g.text.strip() for g in glyphs if _holds(box, g) and g.text.isprintable()]
        if not set(letters) <= _TICKS:
            continue
        if any(-2 < run.x0 - x1 < _LABEL_GAP for run in level):
            after.append((box, bool(letters) or _is_marked(box, marks)))
        elif any(-2 < x0 - run.x1 < _LABEL_GAP and len(run.text) > 1 for run in level):
            before.append((box, bool(letters) or _is_marked(box, marks)))
    # A lone square, or one after its words, is as often an ornament, unless one is ticked.
    is_ticked = any(on for _, on in after + before)
    return after + before if is_ticked else after if len(marks.squares) > 1 else []


def _is_marked(box: Box, marks: Marks) -> bool:
    """A tick may overshoot its box, but has its middle inside."""
    x0, y0, x1, y1 = box
    return any(
        x0 < (left + right) / 2 < x1 and y0 < (top + bottom) / 2 < y1
        for left, top, right, bottom in marks.specks
    )


def _squares_of_lines(dashes: list[Box]) -> list[Box]:
    """Return the frames whose four sides are each a stroke."""
    middles = {(round((x0 + x1) / 2), round((y0 + y1) / 2)) for x0, y0, x1, y1 in dashes}

    def has_side(x: float, y: float) -> bool:
        return any((round(x) + i, round(y) + j) in middles for i in (0, -1, 1) for j in (0, -1, 1))

    return [
        (x0, y, x1, y + side)
        for x0, y, x1, _ in dashes
        if 5 < (side := x1 - x0) < 16
        and has_side(x0 + side / 2, y + side)
        and has_side(x0, y + side / 2)
        and has_side(x1, y + side / 2)
    ]


def _tick_printed_boxes(marks: Marks) -> None:
    """Tick each box that is a character and has a tick drawn or typed over it."""
    runs = marks.runs[UPRIGHT]
    printed = [run for run in runs if "☐" in run.text]
    ticks = [run for run in runs if run.text.strip() in _TICKS] if printed else []
    for run in printed if ticks or marks.specks else ():
        places = [(glyph.x0, glyph.x1) for glyph in marks.glyphs(UPRIGHT).of(run)]
        if run.text.strip() == "☐":
            places = [(run.x0, run.x1)] * len(run.text)
        for index, (x0, x1) in enumerate(places):
            if run.text[index] != "☐":
                continue
            box = (x0, run.top, x1, run.base + 1)
            typed = [tick for tick in ticks if _holds(box, tick)]
            if typed or _is_marked(box, marks):
                run.text = run.text[:index] + "☒" + run.text[index + 1 :]
                runs[:] = [other for other in runs if all(other is not tick for tick in typed)]


def _is_on(widget: object) -> bool:
    field = mupdf.ll_pdf_annot_obj(widget)
    state = mupdf.ll_pdf_to_name(mupdf.ll_pdf_dict_gets(field, "AS"))
    return (state or mupdf.ll_pdf_field_value(field)) not in ("", "Off")
