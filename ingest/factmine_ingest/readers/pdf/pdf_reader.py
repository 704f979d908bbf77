"""Read a PDF whole, or in page ranges that separate workers can take."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pymupdf

from factmine_ingest.layout.page_model import LaidPage, Page
from factmine_ingest.layout.pages import lay_out
from factmine_ingest.locators import Box
from factmine_ingest.paging import PagePlan, Settled, read_each, split_figures, split_pages
from factmine_ingest.read_options import Ocr, Reach, ReadOptions
from factmine_ingest.readers.pdf.graphic_digests import digest_of
from factmine_ingest.readers.pdf.layout_model import offer_model
from factmine_ingest.readers.pdf.mupdf_store import release
from factmine_ingest.readers.pdf.opening import MUPDF_ERRORS, file_gaps, open_pdf
from factmine_ingest.readers.pdf.page import PageReader
from factmine_ingest.readers.pdf.pictures import render

if TYPE_CHECKING:
    from factmine_ingest.ocr.picture import Picture


_SCAN_PIXELS, _FIGURE_PIXELS = 400_000, 150_000


def plan(path: Path, options: ReadOptions) -> PagePlan:
    with open_pdf(path, options.password) as pdf:
        selected = [n for n in range(1, pdf.page_count + 1) if options.selects(n)]
        scans, figured = _pictured(pdf, [] if options.ocr is Ocr.NEVER else selected)
        ranges = split_pages(selected, selected if options.ocr is Ocr.ALWAYS else scans)
        return PagePlan(
            pdf.page_count,
            len(scans),
            ranges,
            _outline(pdf),
            file_gaps(pdf, path),
            _attachments(pdf),
            split_figures(figured)
            if options.ocr is Ocr.AUTO and options.reach > Reach.NONE
            else [],
        )


def read_pages(
    path: Path, options: ReadOptions, numbers: Sequence[int], settled: Settled
) -> list[LaidPage]:
    with _reading(path, options, numbers, settled) as (pdf, pages):
        for page in pages:
            offer_model(page, pdf)
        return lay_out(pages)


def read_ahead(
    path: Path, options: ReadOptions, numbers: Sequence[int], settled: Settled
) -> list[Page]:
    with _reading(path, options, numbers, settled) as (_, pages):
        return pages


@contextmanager
def _reading(
    path: Path, options: ReadOptions, numbers: Sequence[int], settled: Settled
) -> Iterator[tuple[pymupdf.Document, list[Page]]]:
    with open_pdf(path, options.password) as pdf:
        size = path.stat().st_size
        has_form = pdf.xref_get_key(pdf.pdf_catalog(), "AcroForm")[0] != "null"
        reader = PageReader(options, has_form=has_form)
        yield pdf, read_each(numbers, settled, lambda number: reader.read(pdf[number - 1]))
    release(size, has_decoded_images=reader.has_used_ocr)


def render_area(path: Path, options: ReadOptions, number: int, box: Box) -> "Picture":
    with open_pdf(path, options.password) as pdf:
        page = pdf[number - 1]
        return render(page, pymupdf.Rect(box) & page.rect, native=True)


def picture_digests(path: Path, options: ReadOptions) -> set[str]:
    with open_pdf(path, options.password) as pdf:
        pages = (n for n in range(pdf.page_count) if options.selects(n + 1))
        images = {image[0] for n in pages for image in pdf.get_page_images(n)}
        return {digest_of(pdf, image) for image in images}


def _pictured(pdf: pymupdf.Document, numbers: list[int]) -> tuple[list[int], list[int]]:
    """Guess from resources alone the scans, and the other pages with a figure of their own."""
    scans, figured = [], []
    seen: set[int] = set()
    for number in numbers:
        with suppress(*MUPDF_ERRORS):
            pixels = {image[0]: image[2] * image[3] for image in pdf.get_page_images(number - 1)}
            if sum(pixels.values()) > _SCAN_PIXELS and len(pdf.get_page_fonts(number - 1)) < 2:
                scans.append(number)
            elif sum(pixels[xref] for xref in pixels.keys() - seen) > _FIGURE_PIXELS:
                figured.append(number)
            seen.update(pixels)
    return scans, figured


def _outline(pdf: pymupdf.Document) -> list[tuple[int, str, int]]:
    try:
        return [(level, title, page) for level, title, page in pdf.get_toc()]
    except MUPDF_ERRORS:
        return []  # Headings are still found by their type.


def _attachments(pdf: pymupdf.Document) -> int:
    try:
        return int(pdf.embfile_count())
    except MUPDF_ERRORS:
        return 1  # The list of them is there, and damaged.
