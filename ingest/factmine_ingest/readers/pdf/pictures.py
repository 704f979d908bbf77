"""Find the parts of a page that only OCR can read, and render them for it."""

import re
from typing import TYPE_CHECKING, Any

import pymupdf
from msgspec import Struct

from factmine_ingest import limits
from factmine_ingest.locators import Box
from factmine_ingest.readers.pdf.diagrams import around
from factmine_ingest.readers.pdf.marks import Marks
from factmine_ingest.readers.pdf.outlines import TALLEST_LETTER, is_logo, outlined_lines

if TYPE_CHECKING:
    from factmine_ingest.ocr.picture import Picture

_LEAST_SHARE = 0.02
"""A picture under this share of the page's area is a logo or an icon."""
_LINE_SHAPE = 2.5
"""A picture so many times as wide as high may be a line of text."""
_THINNEST_TEXT = 4
"""In points. A thinner picture is a rule."""
_SCAN_SHARE = 0.6
_STAMP_CHARACTERS = 400
"""With more digital text than this, a page-sized picture is likely a background."""
_LEAST_OUTLINES = 40
_LEAST_SEGMENTS = 150
"""On a page with no text, this many may be writing: a plotter's, or a pen's on a tablet."""
_OCR_FONT = re.compile(r"GlyphLess|Hidden(?:Horz|Vert)OCR|(?:^|\+)(?:Fd\d+|\*.+-\d+)(?:-|$)")
"""The fonts that Tesseract and Acrobat set their readings in.

Acrobat's are traced from the scan.
"""
_VECTOR_ZOOM = 200 / 72


class Pictures(Struct):
    logos: int = 0
    lines: int = 0
    """The number of pictures that are too small to be read, though they may be lines of text."""
    large: list[pymupdf.Rect] = []
    """The areas worth reading, on the page as displayed."""
    is_scan: bool = False
    has_old_ocr: bool = False
    lettering: list[Box] = []
    """Lines drawn as outlines, among digital text."""


def find_pictures(marks: Marks, characters: int) -> Pictures:
    page = marks.page
    pictures = Pictures()
    boxes = []
    # Placing images takes another pass, which small ones on a page of text do not earn.
    if characters < 200 or has_large_images(marks.images):
        drawn = [box for kind, box in marks.log if kind in ("fill-image", "fill-imgmask")]
        boxes = [pymupdf.Rect(box) for box in drawn]
        pictures.has_old_ocr = bool(drawn and characters) and _has_ocr_fonts(page)
    outlines = [box for box in marks.shapes if box[3] - box[1] < TALLEST_LETTER]
    if len(outlines) >= (_LEAST_OUTLINES if characters else 1) and len(outlines) > characters / 2:
        boxes.append(framed(outlines, 9))
    elif characters:
        pictures.lettering = outlined_lines(marks)
    elif sum(len(path["items"]) for path in marks.paths) > _LEAST_SEGMENTS:
        boxes.append(page.rect * page.derotation_matrix)
    pictures.logos, pictures.lines = _count_small(marks, boxes) if characters else (0, 0)
    if boxes:
        pictures.large = _large_regions(page, boxes, _LEAST_SHARE if characters else 0)
        pictures.is_scan = _is_scan(page, pictures, characters)
    return pictures


def _large_regions(
    page: pymupdf.Page, boxes: list[pymupdf.Rect], least_share: float
) -> list[pymupdf.Rect]:
    regions = [box * page.rotation_matrix & page.rect for box in merged(boxes)]
    return [region for region in regions if abs(region) > least_share * abs(page.rect)]


def _is_scan(page: pymupdf.Page, pictures: Pictures, characters: int) -> bool:
    """A scan has no digital text, or only a stamp or an old OCR over a page-sized picture."""
    covered = sum(map(abs, pictures.large)) > _SCAN_SHARE * abs(page.rect)
    stamped = characters < _STAMP_CHARACTERS or pictures.has_old_ocr
    return bool(pictures.large) and (not characters or (covered and stamped))


def _count_small(marks: Marks, placed: list[pymupdf.Rect]) -> tuple[int, int]:
    """Count the logos, icons and rules, and the pictures shaped and placed like a line of text."""
    if not placed and not any(w > _LINE_SHAPE * h for _, _, w, h, *_ in marks.images):
        return len(marks.images), 0
    placed = merged(placed or [pymupdf.Rect(box) for box in marks.pictured])
    small = [box for box in placed if abs(box) <= _LEAST_SHARE * marks.width * marks.height]
    lines = sum(
        box.width > _LINE_SHAPE * box.height > _LINE_SHAPE * _THINNEST_TEXT
        and not is_logo((box.x0, box.y0, box.x1, box.y1), marks.height)
        for box in small
    )
    return len(small) - lines, lines


def render(page: pymupdf.Page, region: pymupdf.Rect, *, native: bool) -> "Picture":
    """`native` keeps the resolution of the images there, since scans often misstate their size."""
    import numpy

    from factmine_ingest.ocr.picture import Picture, check_pixels

    images = [i for i in page.get_image_info() if pymupdf.Rect(i["bbox"]).is_valid]
    check_pixels(max((image["width"] * image["height"] for image in images), default=0))
    zoom = _VECTOR_ZOOM
    shown = [(pymupdf.Rect(i["bbox"]) * page.rotation_matrix, i) for i in images]
    inside = [(box, image) for box, image in shown if abs(box & region) > 0.02 * abs(region)]
    if inside and native:
        zoom = max((i["width"] * i["height"] / abs(box)) ** 0.5 for box, i in inside)
    zoom = min(zoom, (limits.OCR_PIXELS / abs(region)) ** 0.5)
    pixmap = page.get_pixmap(
        matrix=pymupdf.Matrix(zoom, zoom), clip=region, colorspace=pymupdf.csGRAY
    )
    pixels = numpy.array(pixmap.samples_mv, numpy.uint8).reshape(pixmap.height, pixmap.width)
    return Picture(pixels, (1 / zoom, 0, 0, 1 / zoom, pixmap.x / zoom, pixmap.y / zoom))


def has_large_images(images: list[tuple[Any, ...]]) -> bool:
    """Return whether there is a large image, even one that is cut into thin strips."""
    return bool(sum(image[3] for image in images if image[2] > 250) > 40)


def _has_ocr_fonts(page: pymupdf.Page) -> bool:
    return any(_OCR_FONT.search(font[3]) for font in page.get_fonts())


def framed(boxes: list[Box], margin: float) -> pymupdf.Rect:
    box = pymupdf.Rect(around(boxes))
    return pymupdf.Rect(box.x0 - margin, box.y0 - margin, box.x1 + margin, box.y1 + margin)


def _touch(a: pymupdf.Rect, b: pymupdf.Rect) -> bool:
    is_near = a.x0 - 1 < b.x1 and b.x0 < a.x1 + 1 and a.y0 - 1 < b.y1 and b.y0 < a.y1 + 1
    return is_near and not b.is_empty


def merged(boxes: list[pymupdf.Rect]) -> list[pymupdf.Rect]:
    """Scanners and printers cut one picture into strips."""
    areas: list[pymupdf.Rect] = []
    for box in sorted(boxes, key=lambda box: box.y0):
        touching = [other for other in areas[-20:] if _touch(box, other)]
        for other in touching:
            areas.remove(other)
            box |= other
        areas.append(box)
    return areas
