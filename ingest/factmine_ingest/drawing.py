"""Draw each page with what was found on it."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from PIL import ImageDraw

from factmine_ingest.document import Block, Document, Kind, Span
from factmine_ingest.locators import Box, PageBox
from factmine_ingest.page_images import page_pictures
from factmine_ingest.read_options import ReadOptions

_COLORS = {
    Kind.HEADING: "#8e24aa",
    Kind.PARAGRAPH: "#1565c0",
    Kind.ITEM: "#00838f",
    Kind.FIGURE: "#ef6c00",
    Kind.MARGIN: "#757575",
}
_OTHER, _HEADER, _DOUBT = "#6d4c41", "#fbc02d", "#d50000"
_STRIPES = ("#00c853", "#00b0ff")


class Outlined(Struct, frozen=True):
    box: Box
    color: str
    caption: str = ""
    is_cell: bool = False


def outlines(document: Document) -> dict[int, list[Outlined]]:
    """Return outlines by page. Captions number the blocks in reading order, a table as one."""
    by_page: defaultdict[int, list[Outlined]] = defaultdict(list)
    number = row = 0
    for block in document.blocks:
        number += block.kind is not Kind.ROW
        row = row + 1 if block.kind is Kind.ROW else 1
        is_doubted = block.kind is not Kind.FIGURE and bool(document.caveats_on(block.span))
        if block.cells:
            is_header = row <= len(document.table_of(block).header)
            color = _DOUBT if is_doubted else _HEADER if is_header else _STRIPES[row % 2]
            for column, cell in enumerate(block.cells, start=1):
                caption = f"{number} table" if row == column == 1 else ""
                for page, box in _boxes(document, cell):
                    by_page[page].append(Outlined(box, color, caption, is_cell=True))
        else:
            color = _DOUBT if is_doubted else _COLORS.get(block.kind, _OTHER)
            for page, box in _boxes(document, block.span):
                by_page[page].append(Outlined(box, color, f"{number} {_named(block)}"))
    return by_page


def drawn_pages(
    path: Path, options: ReadOptions, pages: Sequence[tuple[int, list[Outlined]]]
) -> dict[int, bytes]:
    """Return a PNG of each page that can be drawn."""
    drawn, marks = {}, dict(pages)
    for number, picture, width, _ in page_pictures(path, options, list(marks)):
        canvas = picture.convert("RGB")
        pen, zoom = ImageDraw.Draw(canvas, "RGBA"), canvas.width / width
        for mark in marks[number]:
            x0, y0, x1, y1 = (zoom * edge for edge in mark.box)
            fill = f"{mark.color}30" if mark.is_cell else None
            pen.rectangle((x0 - 1, y0 - 1, x1 + 1, y1 + 1), fill, mark.color)
            pen.text((max(x0 - 3, 60), y0), mark.caption, mark.color, anchor="ra")
        canvas.save(png := io.BytesIO(), "PNG", compress_level=3)
        drawn[number] = png.getvalue()
    return drawn


def _named(block: Block) -> str:
    return f"{block.kind} {block.level}" if block.level else block.kind


def _boxes(document: Document, span: Span) -> Iterator[tuple[int, Box]]:
    """Yield a box for each page and each column that the span runs through."""
    groups: list[list[PageBox]] = []
    for place in document.locate(span) if span.end > span.start else ():
        if isinstance(place, PageBox):
            last = groups[-1][-1] if groups else None
            if last is None or last.number != place.number or place.box[3] < last.box[1]:
                groups.append([])
            groups[-1].append(place)
    for group in groups:
        x0, y0, x1, y1 = zip(*(place.box for place in group), strict=True)
        yield group[0].number, (min(x0), min(y0), max(x1), max(y1))
