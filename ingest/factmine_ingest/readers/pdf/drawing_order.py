"""A page's texts, images and gradients, in the order in which they are drawn."""

from typing import Any

import pymupdf
from pymupdf import mupdf

from factmine_ingest.locators import Box


def drawing_order(page: pymupdf.Page) -> list[tuple[str, Box]]:
    """Return what `get_bboxlog` does, less the paths, which each cost a call into Python."""
    if page.rotation:
        return list(page.get_bboxlog())  # It turns the page back first.
    recorder = _Recorder()
    mupdf.fz_run_page(page.this, recorder, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(recorder)
    return recorder.drawn


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.drawn: list[tuple[str, Box]] = []
        self.use_virtual_fill_text()
        self.use_virtual_fill_shade()
        self.use_virtual_fill_image()
        self.use_virtual_fill_image_mask()

    def fill_text(self, _context: Any, text: Any, matrix: Any, *_: Any) -> None:
        self._add("fill-text", mupdf.ll_fz_bound_text(text, None, matrix))

    def fill_shade(self, _context: Any, shade: Any, matrix: Any, *_: Any) -> None:
        self._add("fill-shade", mupdf.ll_fz_bound_shade(shade, matrix))

    def fill_image(self, _context: Any, _image: Any, matrix: Any, *_: Any) -> None:
        self._add("fill-image", mupdf.ll_fz_transform_rect(mupdf.fz_unit_rect, matrix))

    def fill_image_mask(self, _context: Any, _image: Any, matrix: Any, *_: Any) -> None:
        self._add("fill-imgmask", mupdf.ll_fz_transform_rect(mupdf.fz_unit_rect, matrix))

    def _add(self, kind: str, box: Any) -> None:
        self.drawn.append((kind, (box.x0, box.y0, box.x1, box.y1)))
