"""Pages as a person sees them: pictures for a report, and PDF copies with highlights."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from PIL import Image

from factmine_ingest import limits, watchdog
from factmine_ingest.formats import explained, reader_name
from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.locators import Box
from factmine_ingest.page_packing import packed
from factmine_ingest.read_options import ReadOptions

if TYPE_CHECKING:
    import pymupdf

_LONG_SIDE = 1400
_PICTORIAL = 0.3
"""A page with more than this share under pictures, such as a scan, needs more than four shades."""


class PageImage(Struct, frozen=True):
    content: bytes
    media_type: str
    width: float
    height: float
    """In the units of the page's boxes."""


def page_images(
    path: Path, options: ReadOptions, numbers: Sequence[int], quotes: Sequence[str]
) -> dict[int, PageImage]:
    """Draw the pages that can be drawn. Of a PDF's comments, only the quoted ones show."""
    if reader_name(path) != "pdf.pdf_reader":
        return {
            n: _webp(picture, w, h) for n, picture, w, h in page_pictures(path, options, numbers)
        }
    from factmine_ingest.readers.pdf.annotations import hide_comments
    from factmine_ingest.readers.pdf.opening import open_pdf

    images = {}
    watchdog.allow(limits.PAGE_SECONDS)
    with suppress(UnreadableError), explained(path), open_pdf(path, options.password) as pdf:
        for number in numbers:
            watchdog.allow(limits.PAGE_SECONDS, number)
            with suppress(UnreadableError), explained(path):
                hide_comments(page := pdf[number - 1], but=quotes)
                images[number] = _image_of(page)
    return images


def page_pictures(
    path: Path, options: ReadOptions, numbers: Sequence[int]
) -> Iterator[tuple[int, Image.Image, float, float]]:
    """Yield each page's number, picture, and width and height in the units of its boxes."""
    for number in numbers:
        watchdog.allow(limits.PAGE_SECONDS, number)
        try:
            with explained(path):
                draw = _pdf_page if reader_name(path) == "pdf.pdf_reader" else _image_page
                drawn = draw(path, options, number)
        except UnreadableError:
            continue
        yield number, *drawn


def page_png(path: Path, options: ReadOptions, number: int) -> bytes | None:
    for _, picture, *_ in page_pictures(path, options, [number]):
        picture.save(png := io.BytesIO(), "PNG", compress_level=3)
        return png.getvalue()
    return None


def highlighted(
    path: Path, options: ReadOptions, marks: Sequence[tuple[int, list[Box], str]]
) -> bytes | Gap:
    """Return a highlighted copy of a PDF. Each mark is a page, its boxes and a note."""
    import pymupdf

    from factmine_ingest.readers.pdf.opening import open_pdf

    watchdog.allow(limits.FILE_SECONDS)
    try:
        with explained(path), open_pdf(path, options.password) as pdf:
            # Loading a page loads every highlight on it.
            load_page = lru_cache(1)(pdf.load_page)
            for number, boxes, note in marks:
                page = load_page(number - 1)
                turn, areas = page.derotation_matrix, map(pymupdf.Rect, boxes)
                # A highlight swells at its ends, so it must run along its line.
                quads = [a.quad * turn if a.width > a.height else (a * turn).quad for a in areas]
                annotation = page.add_highlight_annot(quads)
                annotation.set_info(content=note, title="factmine")
            return bytes(pdf.tobytes(deflate=True, encryption=pymupdf.mupdf.PDF_ENCRYPT_KEEP))
    except UnreadableError as error:
        return error.gap


def _image_of(page: "pymupdf.Page") -> PageImage:
    import pymupdf

    # The page is interpreted once, for its pixels and for the places of its pictures.
    drawing, size = page.get_displaylist(), (page.rect.width, page.rect.height)
    pixels, parts = _rendered(drawing), drawing.get_textpage(pymupdf.TEXT_PRESERVE_IMAGES)
    boxes = (image["bbox"] for image in pymupdf.TextPage(parts).extractIMGINFO())
    if sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in boxes) > _PICTORIAL * abs(page.rect):
        return _webp(pixels.pil_image(), *size)
    rgb = np.frombuffer(pixels.samples_mv, np.uint8).reshape(pixels.height, pixels.width, 3)
    return PageImage(packed(rgb), "application/octet-stream", *size)


def _webp(picture: Image.Image, width: float, height: float) -> PageImage:
    picture.save(webp := io.BytesIO(), "WEBP", quality=40, method=2)
    return PageImage(webp.getvalue(), "image/webp", width, height)


def _rendered(page: "pymupdf.Page | pymupdf.DisplayList") -> "pymupdf.Pixmap":
    import pymupdf

    zoom = _LONG_SIDE / max(page.rect.width, page.rect.height)
    return page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), alpha=False)


def _pdf_page(path: Path, options: ReadOptions, number: int) -> tuple[Image.Image, float, float]:
    from factmine_ingest.readers.pdf.opening import open_pdf

    with open_pdf(path, options.password) as pdf:
        page = pdf[number - 1]
        return _rendered(page).pil_image(), page.rect.width, page.rect.height


def _image_page(path: Path, options: ReadOptions, number: int) -> tuple[Image.Image, float, float]:
    from factmine_ingest.readers.image import render_area

    rendered = render_area(path, options, number, None)
    picture, step = Image.fromarray(rendered.pixels), rendered.to_page[0]
    width, height = picture.width * step, picture.height * step
    picture.thumbnail((_LONG_SIDE, _LONG_SIDE))
    return picture, width, height
