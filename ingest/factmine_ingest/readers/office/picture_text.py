"""The words in a picture inside an Office file, read as those of any image file are."""

import io
import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from factmine_ingest import limits
from factmine_ingest.builder import Builder, Doubt
from factmine_ingest.document import IN_A_DRAWING, ROWS, Block, Document, Kind
from factmine_ingest.formats import read_file, read_line_again
from factmine_ingest.locators import Locator, PageBox
from factmine_ingest.read_options import Reach, ReadOptions

if TYPE_CHECKING:
    from PIL.Image import Image

Crop = tuple[float, ...]
"""The shares that are cut off at the left, top, right and bottom."""

_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP")
_LEAST_WIDTH, _LEAST_HEIGHT, _LEAST_PIXELS = 130, 14, 4000
"""A smaller picture is an icon, a rule or a logo."""
_PAGE_OF_TEXT = 600
"""The letters above which a picture counts as a scanned page."""
_FIGURES = re.compile(r"[$€£¥<>≤≥±%]|(?<![\w)])[-−](?=\d)|\d(?:[\d.,]*\d)?")
# OCR reads 5 as S and 10 as lO, so a line with no digit may still hold a number.
_MAY_HOLD_FIGURE = re.compile(r"\d|\b[OIlSB|§]{1,3}\b")
_READ: Doubt = "read by OCR from a picture", False
_UNCONFIRMED: Doubt = "read by OCR from a picture; no second engine read the same numbers", True


class PictureText(NamedTuple):
    document: Document
    unconfirmed: frozenset[Block]

    def add_to(
        self, builder: Builder, place: Locator, apart: Kind | None, *, is_drawing: bool
    ) -> None:
        """Add the text. Headings become paragraphs, since they head nothing outside the picture."""
        groups: list[list[Block]] = []
        for block in self.document.blocks:
            if block.kind is Kind.ROW and not apart:
                groups[-1].append(block)
            else:
                groups.append([block])
        for group in groups:
            first = group[0]
            why, is_grave = _READ if self.unconfirmed.isdisjoint(group) else _UNCONFIRMED
            graver = [c.why for b in group for c in self.document.caveats_on(b.span) if c.is_grave]
            graver += [IN_A_DRAWING] if is_drawing else []
            why = "; ".join(dict.fromkeys([why, *graver]))
            with builder.doubting(why, is_grave=is_grave or bool(graver)):
                if first.kind in ROWS and not apart:
                    builder.add_table(
                        ([[(self.document[cell], place)] for cell in row.filled] for row in group),
                        header_rows=len(self.document.table_of(first).header),
                    )
                else:
                    kind = first.kind if first.kind in (Kind.ITEM, Kind.FIGURE) else Kind.PARAGRAPH
                    builder.add(apart or kind, [(self.document[first.span], place)], first.level)


def read_picture(
    content: bytes, crop: Crop, options: ReadOptions, *, is_logo: bool
) -> PictureText | None:
    """Return a picture's text, or None if it could not be read. A photograph's text is empty.

    A logo is not worth loading the second engine for, so its figures stay unconfirmed."""
    options = replace(options, pages=(), password=None)
    with tempfile.TemporaryDirectory(prefix="factmine-") as folder:
        path = Path(folder, "picture.png")
        if (shown := _shown_part(content, crop)) is None:
            return None
        shown.save(path, compress_level=1)
        document = read_file(path, options, {})
        if not isinstance(document, Document) or (document.gaps and not document.text):
            return None
        doubted = (
            block
            for block in document.blocks
            if _MAY_HOLD_FIGURE.search(document[block.span])
            and (is_logo or not _is_confirmed(block, document, path, options))
        )
        return PictureText(document, frozenset(doubted))


def reach_for(content: bytes, crop: Crop) -> Reach:
    """Return the reach that reads a picture: `NONE` for a scanned page, or one with no text."""
    from factmine_ingest.ocr.cleaning import survey
    from factmine_ingest.ocr.glance import reach_needed
    from factmine_ingest.readers.image import grey_pixels

    if (shown := _shown_part(content, crop)) is None:
        return Reach.NONE
    surveyed = survey(pixels := grey_pixels(shown))
    needed = reach_needed(surveyed, pixels.size) if surveyed.letters > 2 else Reach.NONE
    return Reach.NONE if needed is Reach.TEXT and surveyed.letters > _PAGE_OF_TEXT else needed


def _shown_part(content: bytes, crop: Crop) -> "Image | None":
    import PIL.Image

    PIL.Image.MAX_IMAGE_PIXELS = None  # Our own limit applies.
    try:
        with PIL.Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            width, height = image.size
            left, top, right, bottom = (max(share, 0) for share in crop)
            box = left * width, top * height, (1 - right) * width, (1 - bottom) * height
            across, down = box[2] - box[0], box[3] - box[1]
            is_small = (
                across < _LEAST_WIDTH or down < _LEAST_HEIGHT or across * down < _LEAST_PIXELS
            )
            if is_small or width * height > limits.IMAGE_PIXELS:
                return None
            shown = image.crop(box)
            return shown.convert("RGB") if shown.mode == "CMYK" else shown
    except (OSError, SyntaxError, ValueError):
        return None  # A vector drawing, or damaged. The caller counts it as left out.


def _is_confirmed(block: Block, document: Document, path: Path, options: ReadOptions) -> bool:
    for span, line in document.located(block.span):
        if isinstance(line, PageBox) and _MAY_HOLD_FIGURE.search(document[span]):
            second = read_line_again(path, options, line)
            if second is None or _figures(second) != _figures(document[span]):
                return False
    return True


def _figures(line: str) -> str:
    return "".join(_FIGURES.findall(line)).replace("−", "-")
