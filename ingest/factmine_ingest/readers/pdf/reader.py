"""Read a PDF whole, or in page ranges that separate workers can take."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pymupdf

from factmine_ingest import limits, watchdog
from factmine_ingest.gaps import Gap, UnreadableError, damaged
from factmine_ingest.layout.model import LaidPage, Page
from factmine_ingest.layout.pages import lay_out
from factmine_ingest.options import Ocr, ReadOptions
from factmine_ingest.paging import PagePlan, split_pages
from factmine_ingest.readers.pdf.opening import MUPDF_ERRORS, file_gaps, open_pdf
from factmine_ingest.readers.pdf.page import read_page


def plan(path: Path, options: ReadOptions) -> PagePlan:
    with open_pdf(path, options.password) as pdf:
        selected = [n for n in range(1, pdf.page_count + 1) if options.selects(n)]
        needs_ocr = [
            options.ocr is Ocr.ALWAYS or (options.ocr is Ocr.AUTO and looks_scanned(pdf, number))
            for number in selected
        ]
        ranges = split_pages(selected, needs_ocr)
        return PagePlan(pdf.page_count, ranges, _outline(pdf), file_gaps(pdf, path))


def read_pages(
    path: Path, options: ReadOptions, numbers: Sequence[int], lost: Mapping[int, Gap]
) -> list[LaidPage]:
    """`lost` names the pages that have already ended a worker."""
    pages = []
    with open_pdf(path, options.password) as pdf:
        has_form = pdf.xref_get_key(pdf.pdf_catalog(), "AcroForm")[0] != "null"
        for number in numbers:
            if number in lost:
                pages.append(Page(number, gap=lost[number]))
                continue
            watchdog.allow(limits.PAGE_SECONDS, number)
            try:
                pages.append(read_page(pdf[number - 1], options, has_form=has_form))
            except UnreadableError as error:
                pages.append(Page(number, gap=error.gap))
            except (*MUPDF_ERRORS, IndexError) as error:
                pages.append(Page(number, gap=damaged(error)))
    # MuPDF keeps fonts and images from closed files until told otherwise.
    pymupdf.TOOLS.store_shrink(100)
    return lay_out(pages)


def looks_scanned(pdf: pymupdf.Document, number: int) -> bool:
    """A guess from the page's resources alone: an image of a page's size, and few fonts."""
    try:
        images = pdf.get_page_images(number - 1)
        pixels = sum(image[2] * image[3] for image in images)
        return pixels > 400_000 and len(pdf.get_page_fonts(number - 1)) < 2
    except MUPDF_ERRORS:
        return False


def _outline(pdf: pymupdf.Document) -> list[tuple[int, str, int]]:
    try:
        return [(level, title, page) for level, title, page in pdf.get_toc()]
    except MUPDF_ERRORS:
        return []  # Headings are still found by their type.
