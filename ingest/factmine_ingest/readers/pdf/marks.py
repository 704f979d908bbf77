"""Everything drawn on a page, from one pass over it, in the page's unrotated frame."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from factmine_ingest.layout.page_model import BOLD, ITALIC, MONO, Matrix, TextRun, transform
from factmine_ingest.locators import Box
from factmine_ingest.readers.pdf.drawing_order import drawing_order
from factmine_ingest.readers.pdf.glyphs import GlyphFinder
from factmine_ingest.readers.pdf.symbols import FontNames, decode_symbols, is_symbolic

Direction = tuple[int, int]
UPRIGHT: Direction = (1, 0)
WHITE = 0xFFFFFF

# Images stay off: decoding them would make the pass four times slower.
_FLAGS = (
    pymupdf.TEXT_COLLECT_VECTORS
    | pymupdf.TEXT_CLIP
    | pymupdf.TEXT_PRESERVE_LIGATURES
    | pymupdf.TEXT_PRESERVE_WHITESPACE
)
_PAINTED = mupdf.FZ_STEXT_FILLED | mupdf.FZ_STEXT_STROKED
_HEAVY = mupdf.FZ_STEXT_BOLD
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|CMBX", re.IGNORECASE)
_MONO_NAME = re.compile(r"mono(?!type)|courier|consol|menlo|code|CMTT|typewriter", re.IGNORECASE)
_PICTURE_KEYS = ("XObject", "Shading", "Pattern")
_PICTURE_MARKS = ("fill-image", "fill-imgmask", "fill-shade")
_INLINE_IMAGE = re.compile(rb"BI\s*/")
_SMALLEST_TYPE = 1.5
_THIN = 4.2
"""MuPDF pads a stroke's box by at least a point on each side."""
_PALE = 0xC0C0C0
"""A colour with these bits set shades a check box, and does not tick it."""
_ITALIC_GAP = 0.35
"""The gap that a slanted letter leaves before its index, in type sizes."""
_LARGEST_TICK = 24

Fill = tuple[Box, int]


class Cover(NamedTuple):
    """An opaque fill."""

    box: Box
    color: int
    drawn: int
    """How many upright runs were drawn before it."""


def upright_matrix(direction: Direction, width: float, height: float) -> Matrix:
    """Return the transform to the frame in which text of this direction reads left to right."""
    c, s = direction
    return (c, -s, s, c, width * (c < 0) + height * (s < 0), width * (s > 0) + height * (c < 0))


class Marks:
    def __init__(self, page: pymupdf.Page, fonts: FontNames) -> None:
        self.page = page
        self._fonts = fonts
        self.textpage = page.get_textpage(flags=_FLAGS)
        content = self.textpage.extractDICT()
        self.width: float = content["width"]
        self.height: float = content["height"]
        self.runs: defaultdict[Direction, list[TextRun]] = defaultdict(list)
        """The runs by direction, each turned upright."""
        self.slanted: list[tuple[TextRun, Box]] = []
        self.faint: list[TextRun] = []
        """Runs painted half transparent."""
        self.unseen = 0
        """The number of runs that are not painted, or too small to see."""
        self.strokes: list[Box] = []
        """Straight lines along either axis."""
        self.slivers: list[Fill] = []
        """The strokes that are upright and filled."""
        self.fills: list[Fill] = []
        self.grounds: list[Fill] = []
        """Fills of any shape that text could stand on, in drawing order."""
        self.covers: list[Cover] = []
        self.shapes: list[Box] = []
        """Filled curves, among them letters drawn as outlines."""
        self.squares: list[Box] = []
        """Frames of a check box's size."""
        self.specks: list[Box] = []
        """Other marks of a check box's size, such as ticks."""
        self.dashes: list[Box] = []
        """Straight strokes as short as the side of a check box."""
        self._finders: dict[Direction, GlyphFinder] = {}
        self._text_blocks = {b["number"]: b["bbox"] for b in content["blocks"] if b["type"] == 0}
        self.has_wide_strokes = False
        for block in content["blocks"]:
            if block["type"] == 0:
                for line in block["lines"]:
                    self._add_line(line)
            elif block["type"] == 3:
                self._add_vector(block)
        if self.has_wide_strokes:
            self._trace_strokes()

    @cached_property
    def log(self) -> list[tuple[str, Box]]:
        """The kind and box of each text, image and gradient. It costs another pass."""
        return drawing_order(self.page)

    @cached_property
    def pictured(self) -> list[Box]:
        """Where images and gradients are painted. Most pages have none to paint."""
        named = any(map(self.has_resource, _PICTURE_KEYS))
        if not named and not _INLINE_IMAGE.search(self.page.read_contents()):
            return []
        return [box for kind, box in self.log if kind in _PICTURE_MARKS]

    @cached_property
    def paths(self) -> list[dict[str, Any]]:
        """Every path with its segments. It costs another pass."""
        return list(self.page.get_cdrawings())

    @cached_property
    def images(self) -> list[tuple[Any, ...]]:
        """The page's images, each with its xref, soft mask, width and height first."""
        return list(self.page.get_images()) if self.has_resource("XObject") else []

    @cached_property
    def _names(self) -> dict[str, str]:
        return self._fonts.on(self.page)

    def has_resource(self, kind: str) -> bool:
        page = mupdf.ll_pdf_page_from_fz_page(self.page.this.m_internal)
        resources = mupdf.ll_pdf_page_resources(page)
        return bool(mupdf.ll_pdf_dict_len(mupdf.ll_pdf_dict_gets(resources, kind)))

    def to_upright(self, direction: Direction) -> Matrix:
        return upright_matrix(direction, self.width, self.height)

    def glyphs(self, direction: Direction) -> GlyphFinder:
        if direction not in self._finders:
            self._finders[direction] = GlyphFinder(
                self.textpage, self._text_blocks, self.to_upright(direction)
            )
        return self._finders[direction]

    def _add_line(self, line: dict[str, Any]) -> None:
        cos, sin = direction = line["dir"]
        if direction != UPRIGHT:
            direction = round(cos), round(sin)
        slanted = min(abs(cos), abs(sin)) > 0.09
        runs = [] if slanted else self.runs[direction]
        size = 0.0
        for span in line["spans"]:
            text = span["text"]
            if text == " ":
                continue
            before, size, font = size, span["size"], span["font"]
            if font.startswith("CIDFont+") and is_symbolic(
                real_name := self._names.get(font, font)
            ):
                font = real_name
            if is_symbolic(font):
                text = decode_symbols(text, font)
            if text.isspace() or not text:
                continue
            paint = span["char_flags"]
            if not paint & _PAINTED or span["alpha"] < 8 or size < _SMALLEST_TYPE:
                self.unseen += 1
                continue
            x0, _, x1, _ = span["bbox"]
            style = _style(font, span["flags"], paint)
            run = TextRun(x0, x1, span["origin"][1], size, text, style, span["color"])
            if span["alpha"] < 160:
                self.faint.append(run)
            if slanted:
                self.slanted.append((run, span["bbox"]))
                continue
            if direction != UPRIGHT:
                matrix = self.to_upright(direction)
                run.x0, _, run.x1, _ = transform(span["bbox"], matrix)
                run.base = transform(span["origin"] * 2, matrix)[1]
            runs.append(run)
            if text[0] == " " and before and not 0.9 < size / before < 1.1:
                self._find_baseline(run, direction, is_smaller=size < before)

    def _find_baseline(self, run: TextRun, direction: Direction, *, is_smaller: bool) -> None:
        """A space that MuPDF makes of a gap gives its run the baseline of the run before."""
        glyphs = self.glyphs(direction).first_of(run, 2)
        if len(glyphs) < 2 or not glyphs[0].is_guessed:
            return
        space, first = glyphs
        is_script = is_smaller and abs(first.base - run.base) > 0.1 * run.size
        run.base = first.base
        if is_script and space.x1 - space.x0 < _ITALIC_GAP * run.size:
            run.text = run.text[1:]

    def _add_vector(self, block: dict[str, Any]) -> None:
        x0, y0, x1, y1 = box = block["bbox"]
        if block["alpha"] < 8:
            return
        if 2 < x1 - x0 < 16 and 2 < y1 - y0 < 16 and block["color"] != WHITE:
            self._add_square_or_speck(block)
        if x1 - x0 < _THIN or y1 - y0 < _THIN:
            if block["isrect"] or x1 - x0 > 12 or y1 - y0 > 12:
                self.strokes.append(box)
                if y1 - y0 > x1 - x0 and not block["stroked"]:
                    self.slivers.append((box, block["color"]))
            elif not block["stroked"]:
                self.shapes.append(box)
        elif block["stroked"]:
            self.has_wide_strokes = self.has_wide_strokes or x1 - x0 > 16 or y1 - y0 > 16
        elif not block["isrect"]:
            self.shapes.append(box)
            self.grounds.append((box, block["color"]))
        else:
            self.fills.append((box, block["color"]))
            self.grounds.append(self.fills[-1])
            if block["alpha"] > 250 and (drawn := self.runs.get(UPRIGHT)):
                self.covers.append(Cover(box, block["color"], len(drawn)))

    def _add_square_or_speck(self, block: dict[str, Any]) -> None:
        x0, y0, x1, y1 = box = block["bbox"]
        is_frame = block["stroked"] and block["isrect"] and abs(x1 - x0 - y1 + y0) < 1.5
        if is_frame and x1 - x0 > 5:
            self.squares.append(box)
        elif block["color"] & _PALE != _PALE:
            self.specks.append(box)

    def _trace_strokes(self) -> None:
        """The text page pads a stroke by its mitre limit, so a line can pass for a frame."""
        for path in self.paths:
            if "s" not in path["type"] or path["stroke_opacity"] < 0.03:
                continue
            x0, y0, x1, y1 = path["rect"]
            if (half := path["width"] / 2) > 2:  # A broad pen paints a band.
                self.grounds.append(
                    ((x0 - half, y0 - half, x1 + half, y1 + half), _rgb(path["color"]))
                )
            if x1 - x0 < _LARGEST_TICK and y1 - y0 < _LARGEST_TICK:
                self._add_small_stroke(path)
            is_wall = x1 - x0 < 1 and y1 - y0 > 8
            if x1 - x0 < 14 and y1 - y0 < 14 and not is_wall:
                continue  # A check box.
            for kind, *points in path["items"]:
                if kind == "l":
                    (xa, ya), (xb, yb) = points
                    if abs(xa - xb) < 1 or abs(ya - yb) < 1:
                        self.strokes.append((min(xa, xb), min(ya, yb), max(xa, xb), max(ya, yb)))
                elif kind in ("re", "qu"):
                    x0, y0, x1, y1 = points[0] if kind == "re" else pymupdf.Quad(points[0]).rect
                    self.strokes += [(x0, y, x1, y) for y in (y0, y1)]
                    self.strokes += [(x, y0, x, y1) for x in (x0, x1)]

    def _add_small_stroke(self, path: dict[str, Any]) -> None:
        x0, y0, x1, y1 = box = path["rect"]
        if any(map(_is_oblique, path["items"])):
            self.specks.append(box)
        elif min(x1 - x0, y1 - y0) < 1:
            self.dashes.append(box)


def _is_oblique(segment: tuple[Any, ...]) -> bool:
    if segment[0] != "l":
        return bool(segment[0] == "c")
    (xa, ya), (xb, yb) = segment[1:]
    return bool(min(abs(xa - xb), abs(ya - yb)) > 0.2)


def _rgb(color: tuple[float, ...]) -> int:
    return int.from_bytes(bytes(round(255 * part) for part in (color * 3)[:3]))


@lru_cache(maxsize=1024)
def _style(font: str, flags: int, paint: int) -> int:
    """Many fonts declare their style only in their name."""
    bold = flags & pymupdf.TEXT_FONT_BOLD or paint & _HEAVY or _BOLD_NAME.search(font)
    mono = flags & pymupdf.TEXT_FONT_MONOSPACED or _MONO_NAME.search(font)
    italic = flags & pymupdf.TEXT_FONT_ITALIC
    return BOLD * bool(bold) | MONO * bool(mono) | ITALIC * bool(italic)
