"""A deck's slides, each with its notes and comments."""

from pathlib import Path

from factmine_ingest.builder import Builder, Merged, TableCell
from factmine_ingest.document import Document, Kind
from factmine_ingest.gaps import RESAVE, DamagedError, Gap
from factmine_ingest.locators import Slide, Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.grids import add_grid
from factmine_ingest.readers.office.comment_text import add_comment
from factmine_ingest.readers.office.markup import A, Element, R, attribute, is_on, local_name
from factmine_ingest.readers.office.office_graphics import GraphicsReader
from factmine_ingest.readers.office.package_parts import OfficePackage, Part
from factmine_ingest.readers.office.text_bodies import body_text
from factmine_ingest.readers.slides.order import in_reading_order
from factmine_ingest.readers.slides.shapes import (
    FURNITURE,
    TITLE,
    P,
    SlideShape,
    shapes_of,
    templates_of,
)


def read(path: Path, options: ReadOptions) -> Document:
    deck = OfficePackage(path, options.password).main
    if deck.root.tag != P + "presentation":
        raise DamagedError("it has no slides")
    writer = _SlideWriter(deck, options)
    builder = writer.builder
    entries = deck.root.findall(f"{P}sldIdLst/{P}sldId")
    for number, entry in enumerate(entries, start=1):
        if (slide := deck.target(entry.get(R + "id"))) is None:
            builder.gaps.append(
                Gap("lacks a slide", f"get a complete copy, or {RESAVE}", (number,))
            )
        elif is_on(slide.root.get("show", "1")):
            writer.add(slide, Slide(number))
        else:
            builder.left_out["hidden slides"] += 1
            builder.unselected.append(number)
    writer.graphics.require_text()
    return builder.finish(Unit.SLIDE, len(entries))


class _SlideWriter:
    def __init__(self, deck: Part, options: ReadOptions) -> None:
        self.builder = Builder()
        self.graphics = GraphicsReader(self.builder, options)
        self._size = [float(attribute(deck.root, P + "sldSz", n) or "inf") for n in ("cx", "cy")]
        self._authors = {
            author.get("id"): author.get("name")
            for part in (*deck.related("commentAuthors"), *deck.related("authors"))
            for author in part.root
        }
        self._templates: set[Part] = set()

    def add(self, slide: Part, place: Slide) -> None:
        shapes = shapes_of(slide)
        shown = [shape for shape in shapes if self._is_shown(shape)]
        self.builder.left_out["invisible text"] += len(shapes) - len(shown)
        body, drawn = [], []
        for shape in shown:
            if shape.role == TITLE:
                self.builder.add(
                    Kind.HEADING, [(t + " ", place) for _, t, _ in shape.paragraphs], 1
                )
            elif shape.role in FURNITURE:
                self._add_margin(shape, place)
            elif shape.paragraphs or local_name(shape.element) == "graphicFrame":
                body.append(shape)
            else:
                drawn.append(shape)  # A backdrop would join every column, so pictures come last.
        for shape in (*in_reading_order(body), *drawn):
            for kind, text, level in shape.paragraphs:
                self.builder.add(kind, [(text, place)], level)
            for table in shape.element.iter(A + "tbl"):
                self._add_table(table, place)
            self.graphics.add_within(shape.element, slide, place)
        for backdrop in slide.root.iterfind(f"{P}cSld/{P}bg"):
            self.graphics.add_within(backdrop, slide, place)
        self._add_template_text(slide, place)
        self._add_notes(slide, place)

    def _is_shown(self, shape: SlideShape) -> bool:
        left, top, right, bottom = shape.box or (0, 0, 0, 0)
        is_on_slide = right >= 0 <= bottom and left < self._size[0] and top < self._size[1]
        return is_on_slide and not shape.is_hidden

    def _add_margin(self, shape: SlideShape, place: Slide) -> None:
        """A slide's number, and a date that follows the clock, are not the author's words."""
        if shape.element.find(f".//{A}fld") is None or shape.role not in ("dt", "sldNum"):
            for _, text, _ in shape.paragraphs:
                if any(map(str.isalnum, text)):
                    self.builder.add(Kind.MARGIN, [(text, place)])

    def _add_template_text(self, slide: Part, place: Slide) -> None:
        """A text box on a layout or a master shows on each slide that uses it."""
        above = slide
        for template in templates_of(slide):
            if not is_on(above.root.get("showMasterSp", "1")):
                return
            above = template
            if template not in self._templates:
                self._templates.add(template)
                for shape in shapes_of(template):
                    if shape.role is None and self._is_shown(shape):
                        self._add_margin(shape, place)

    def _add_table(self, table: Element, place: Slide) -> None:
        def content(cell: Element) -> TableCell:
            if is_on(cell.get("vMerge")):
                return Merged.ABOVE
            text = body_text(cell.find(A + "txBody"))
            return Merged.LEFT if is_on(cell.get("hMerge")) else [(text, place)]

        rows = [list(map(content, row.iterfind(A + "tc"))) for row in table.iterfind(A + "tr")]
        add_grid(self.builder, rows)

    def _add_notes(self, slide: Part, place: Slide) -> None:
        for notes in slide.related("notesSlide"):
            for shape in shapes_of(notes):
                for _, text, _ in () if shape.role in FURNITURE else shape.paragraphs:
                    self.builder.add(Kind.NOTE, [(text, place)])
        for comments in slide.related("comments"):
            for remark in comments.root.iter("{*}cm", "{*}reply"):
                text = remark.findtext(P + "text") or body_text(remark.find("{*}txBody"))
                add_comment(self.builder, self._authors.get(remark.get("authorId")), text, place)
