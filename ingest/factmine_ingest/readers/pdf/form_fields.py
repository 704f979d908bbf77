"""Check boxes and radio buttons. MuPDF draws the values of other fields as ordinary text."""

import pymupdf
from pymupdf import mupdf

from factmine_ingest.layout.model import Run
from factmine_ingest.readers.pdf.marks import UPRIGHT, Marks

_TICKABLE = (mupdf.PDF_WIDGET_TYPE_CHECKBOX, mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_NOT_SHOWN = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW


def add_check_boxes(marks: Marks) -> None:
    """Put ☒ or ☐ in place of whatever glyph each box shows."""
    boxes = []
    # `page.widgets()` would load every property of every field, at ten times the cost.
    page = mupdf.pdf_page_from_fz_page(marks.page.this)
    widget = mupdf.ll_pdf_first_widget(page.m_internal)
    while widget:
        if mupdf.ll_pdf_widget_type(widget) in _TICKABLE and not (
            mupdf.ll_pdf_annot_flags(widget) & _NOT_SHOWN
        ):
            bound = mupdf.ll_pdf_bound_widget(widget)
            box = (bound.x0, bound.y0, bound.x1, bound.y1)
            if marks.page.rotation:
                box = tuple(pymupdf.Rect(box) * marks.page.derotation_matrix)
            boxes.append((box, _is_on(widget)))
        widget = mupdf.ll_pdf_next_widget(widget)
    runs = marks.runs[UPRIGHT]
    glyphs = [run for run in runs if len(run.text.strip()) == 1] if boxes else []
    replaced = set()
    for (x0, y0, x1, y1), on in boxes:
        replaced |= {id(g) for g in glyphs if y0 < g.base < y1 + 2 and x0 < g.centre < x1}
        size = min(y1 - y0, 10)
        runs.append(Run(x0, x1, (y0 + y1) / 2 + 0.33 * size, size, " ☒ " if on else " ☐ "))
    if replaced:
        runs[:] = [run for run in runs if id(run) not in replaced]


def _is_on(widget: object) -> bool:
    field = mupdf.ll_pdf_annot_obj(widget)
    state = mupdf.ll_pdf_to_name(mupdf.ll_pdf_dict_gets(field, "AS"))
    return (state or mupdf.ll_pdf_field_value(field)) not in ("", "Off")
