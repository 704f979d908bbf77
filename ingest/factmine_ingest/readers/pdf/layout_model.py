"""PyMuPDF's layout and table models, asked about one part of a page."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

import pymupdf

from factmine_ingest import limits, watchdog
from factmine_ingest.debug_log import log
from factmine_ingest.layout.page_model import Page, Role, SeenRegion
from factmine_ingest.locators import Box

_ROLES = {"table": Role.TABLE, "picture": Role.PICTURE}
_SURROUND = 12
"""In points. With no white around it, the model takes a first line for a running header."""


def offer_model(page: Page, pdf: pymupdf.Document) -> None:
    """Let the page's layers ask the model, for as long as the file stays open."""
    for layer in page.layers:
        if layer.suits_model:
            layer.ask_model = lambda box: regions_in(pdf[page.number - 1], box)


def regions_in(page: pymupdf.Page, box: Box) -> list[SeenRegion]:
    """Return the regions in reading order.

    If the model fails, return none, which leaves the part in doubt.
    """
    watchdog.allow(limits.OCR_PAGE_SECONDS, page.number + 1)
    log("asking the layout model", page.number + 1)
    _, whole = page.parent.xref_get_key(page.xref, "CropBox")
    left, top = page.cropbox_position
    area = pymupdf.Rect(box) + pymupdf.Rect(-1, -1, 1, 1) * _SURROUND & page.rect
    try:
        page.set_cropbox(area + pymupdf.Rect(left, top, left, top))
        groups = _model().predict(page, return_raw=True)
    # Its feature code raises all kinds on odd pages.
    except Exception as error:
        log("the layout model failed", page.number + 1, error)
        return []
    finally:
        page.parent.xref_set_key(page.xref, "CropBox", whole)
    return [_region(group, area.x0, area.y0) for group in groups]


def _region(group: dict[str, Any], left: float, top: float) -> SeenRegion:
    x0, y0, x1, y1 = map(float, group["group_bbox"][:4])
    grid = group.get("table_grid")
    return SeenRegion(
        _ROLES.get(group["class_name"], Role.TEXT),
        (left + x0, top + y0, left + x1, top + y1),
        [left + x0 + float(x) for x in grid.v_lines] if grid else [],
    )


@cache
def _model() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # Unless this hook is taken, the import loads PyMuPDF's default models, which we never ask.
    pymupdf._get_layout = pymupdf._get_layout or _default_layout
    from pymupdf.layout.onnx.BoxRFDGNN import BoxRFDGNN

    # The variant that also looks at the page's image takes four times as long.
    with _one_thread():
        return BoxRFDGNN(feature_set_name="rf", imf_model_path="", use_sort=True)


def _default_layout(page: pymupdf.Page, **options: Any) -> Any:
    """Load the default models after all, if other code asks PyMuPDF for a layout."""
    from pymupdf import layout

    pymupdf._get_layout = None
    layout.activate()
    return cast(Any, pymupdf._get_layout)(page, **options)


@contextmanager
def _one_thread() -> Iterator[None]:
    """The models take no session options, and would each keep a thread spinning on every core."""
    import onnxruntime

    usual = onnxruntime.SessionOptions

    def single() -> Any:
        options = usual()
        options.intra_op_num_threads = 1
        return options

    onnxruntime.SessionOptions = single
    try:
        yield
    finally:
        onnxruntime.SessionOptions = usual
