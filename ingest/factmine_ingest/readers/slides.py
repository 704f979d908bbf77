"""PowerPoint decks, with grouped shapes and speaker notes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from factmine_ingest import limits
from factmine_ingest.builder import Builder
from factmine_ingest.characters import from_symbol_font, struck, subscript, superscript
from factmine_ingest.document import Document, Kind
from factmine_ingest.gaps import too_large
from factmine_ingest.locators import Slide, Unit
from factmine_ingest.numerals import spell_number
from factmine_ingest.options import ReadOptions
from factmine_ingest.readers.packages import open_package

_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE)
_FURNITURE = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)
_NUMBER_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_NUMBER_FRAMES = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}
_ROW_HEIGHT = 180_000
"""Half a centimetre in EMU: shapes whose tops are this close read from left to right."""


def read(path: Path, options: ReadOptions) -> Document:
    deck = pptx.Presentation(open_package(path, options.password))
    builder = Builder()
    for number, slide in enumerate(deck.slides, start=1):
        if slide.element.get("show") in ("0", "false"):
            builder.left_out["hidden slides"] += 1
            builder.unselected.append(number)
            continue
        shown = [shape for shape in slide.shapes if _is_on_slide(shape, deck)]
        builder.left_out["invisible text"] += len(slide.shapes) - len(shown)
        # Equations and newer shapes are wrapped where python-pptx does not list them.
        builder.left_out["embedded objects"] += len(
            slide.element.xpath("p:cSld/p:spTree/*[local-name()='AlternateContent']")
        )
        for shape in _in_reading_order(shown, 0):
            _add_shape(shape, Slide(number), builder)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            for paragraph in notes.paragraphs:
                builder.add(Kind.NOTE, [(_text(paragraph._p), Slide(number))])
    return builder.finish(Unit.SLIDE, len(deck.slides))


def _is_on_slide(shape: Any, deck: Any) -> bool:
    if shape.element.xpath("*/p:cNvPr[@hidden='1']"):
        return False
    if None in (shape.left, shape.top, shape.width, shape.height, deck.slide_width):
        return True
    return bool(
        -shape.width <= shape.left < deck.slide_width
        and -shape.height <= shape.top < deck.slide_height
    )


def _role(shape: Any) -> PP_PLACEHOLDER | None:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _in_reading_order(shapes: Iterable[Any], depth: int) -> Iterator[Any]:
    if depth > limits.NESTING:
        raise too_large(f"{limits.NESTING} nested groups")

    def position(shape: Any) -> tuple[bool, int, int]:
        return _role(shape) not in _TITLES, (shape.top or 0) // _ROW_HEIGHT, shape.left or 0

    for shape in sorted(shapes, key=position):
        if isinstance(shape, GroupShape):
            yield from _in_reading_order(shape.shapes, depth + 1)
        elif _role(shape) not in _FURNITURE:
            yield shape


def _add_shape(shape: Any, place: Slide, builder: Builder) -> None:
    if getattr(shape, "has_table", False):
        builder.add_table(
            [[(_cell_text(cell), place)] for cell in row.tc_lst] for row in shape.table._tbl.tr_lst
        )
    elif shape.has_text_frame and _role(shape) in _TITLES:
        builder.add(
            Kind.HEADING, [(_text(p._p) + " ", place) for p in shape.text_frame.paragraphs], 1
        )
    elif shape.has_text_frame:
        _add_paragraphs(shape, place, builder)
    elif isinstance(shape, Picture) or shape.element.tag == qn("p:pic"):
        builder.left_out["pictures"] += 1
    elif shape.element.tag == qn("p:graphicFrame"):
        builder.left_out["charts" if shape.has_chart else "embedded objects"] += 1


def _add_paragraphs(shape: Any, place: Slide, builder: Builder) -> None:
    counters: dict[int, int] = {}
    for paragraph in shape.text_frame.paragraphs:
        element, level = paragraph._p, paragraph.level
        text = _text(element)
        if not text.strip():
            continue
        numbering = element.xpath("a:pPr/a:buAutoNum")
        counters = {depth: n for depth, n in counters.items() if depth < level + len(numbering)}
        if numbering:
            counters[level] = counters.get(level, int(numbering[0].get("startAt", 1)) - 1) + 1
            text = f"{_number(counters[level], numbering[0].get('type', ''))} {text}"
        inherits = _role(shape) in _BULLETED and not element.xpath("a:pPr/a:buNone")
        listed = numbering or inherits or element.xpath("a:pPr/a:buChar")
        builder.add(Kind.ITEM if listed else Kind.PARAGRAPH, [(text, place)], level)


def _number(count: int, scheme: str) -> str:
    frame = next((frame for end, frame in _NUMBER_FRAMES.items() if scheme.endswith(end)), "{}")
    return frame.format(spell_number(count, _NUMBER_STYLES.get(scheme[:7], "decimal")))


def _cell_text(cell: Any) -> str:
    merged = cell.hMerge or cell.vMerge
    return "" if merged else "\n".join(map(_text, cell.iter(qn("a:p"))))


def _text(paragraph: Any) -> str:
    parts = []
    for run in paragraph:
        text = "\n" if run.tag == qn("a:br") else run.findtext(qn("a:t")) or ""
        if (style := run.find(qn("a:rPr"))) is not None:
            for tag in ("a:latin", "a:sym"):
                if (font := style.find(qn(tag))) is not None:
                    text = from_symbol_font(
                        text, font.get("typeface", ""), private_only=tag == "a:sym"
                    )
            if shift := float(style.get("baseline", "0").rstrip("%")):
                text = superscript(text) if shift > 0 else subscript(text)
            if style.get("strike", "noStrike") != "noStrike":
                text = struck(text)
        parts.append(text)
    return "".join(parts)
