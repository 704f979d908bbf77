"""Walk a Word document's XML once. python-docx's own accessors are quadratic in tables."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from factmine_ingest import limits
from factmine_ingest.builder import Builder, Doubted, Merged, Piece, TableCell
from factmine_ingest.characters import note_mark
from factmine_ingest.document import Document, Kind
from factmine_ingest.gaps import RESAVE, DamagedError, Gap, too_large
from factmine_ingest.locators import Paragraph, Unit
from factmine_ingest.markers import BULLET as TYPED_BULLET
from factmine_ingest.markers import LIST_NUMBER, OBLIGATION, could_be_title, section_depth
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.grids import add_grid, cell_text
from factmine_ingest.readers.office.comment_text import add_comment
from factmine_ingest.readers.office.markup import Element, chosen_branch, is_on, local_name
from factmine_ingest.readers.office.office_graphics import GraphicsReader
from factmine_ingest.readers.office.package_parts import OfficePackage, Part
from factmine_ingest.readers.word.inline import InlineReader, shows_prompt
from factmine_ingest.readers.word.word_elements import W, find, value
from factmine_ingest.readers.word.word_margins import margins_in_use
from factmine_ingest.readers.word.word_numbering import BULLET, Numbering
from factmine_ingest.readers.word.word_styles import Format, Styles, direct_format

_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo", "smartTag")
_CONTENTS_STYLE = re.compile(r"toc \d|table of figures|index \d")
_CODE_STYLE = re.compile(r"source code|code|html preformatted|preformatted text")
_PAGE_NUMBER = re.compile(r"\W*(?:\d{1,3}\W*){0,2}")


def read(path: Path, options: ReadOptions) -> Document:
    main = OfficePackage(path, options.password).main
    body = find(main.root, "body")
    if body is None:
        raise DamagedError("it has no Word body")
    walker = _BodyWalker(main, body, options)
    walker.flow(body, 0)
    if main.related_root("numbering") is None and body.find(f".//{W}numId") is not None:
        walker.builder.left_out["missing list numbers"] += any(
            link.kind == "numbering" for link in main.links.values()
        )
    walker.graphics.require_text()
    for margin, place in margins_in_use(main, walker.numbers):
        walker.add_margin(margin, place)
    walker.builder.left_out["comments"] += len(walker.unplaced_comments)
    return walker.builder.finish(Unit.PARAGRAPH, max(len(walker.numbers), 1))


def _children(parent: Element) -> Iterator[Element]:
    """Yield the paragraphs, tables, rows or cells in an element, however they are wrapped."""
    for child in parent:
        name = local_name(child)
        if name == "AlternateContent":
            yield from _children(chosen_branch(child))
        elif name in _WRAPPERS and not (shows_prompt(child) and parent.tag != W + "tr"):
            yield from _children(child)
        elif name in ("p", "tbl", "tr", "tc", "altChunk") and find(child, "trPr", "del") is None:
            yield child


class _BodyWalker:
    def __init__(self, main: Part, body: Element, options: ReadOptions) -> None:
        self.builder = Builder()
        self.graphics = GraphicsReader(self.builder, options)
        self.numbers = {element: n for n, element in enumerate(body.iter(W + "p"), start=1)}
        self.unplaced_comments = {
            comment.get(W + "id"): comment
            for part in main.related("comments")
            for comment in part.root
        }
        self._styles = Styles(main.related_root("styles"))
        self._numbering = Numbering(main.related_root("numbering"), self._styles)
        self._inline = InlineReader(self._styles, self.builder.left_out)
        self._notes = {
            (local_name(note), note.get(W + "id")): (note, part)
            for part in (*main.related("footnotes"), *main.related("endnotes"))
            for note in part.root
        }
        self._main = self._part = main
        self._place = Paragraph(1)
        self._note_places: list[Paragraph] = []
        self._anchored: list[tuple[Element, Part, Paragraph]] = []
        self._heading_level = 0

    def add_margin(self, margin: Part, place: Paragraph) -> None:
        self._part, self._place = margin, place
        waiting = [margin.root]
        while waiting:
            text = "".join(text for text, _ in self._flatten(waiting.pop(0), 0))
            for line in text.split("\n"):
                if not _PAGE_NUMBER.fullmatch(line):
                    self.builder.add(Kind.MARGIN, [(line, place)])
            anchored, self._anchored = self._anchored, []
            for element, _, _ in anchored:
                name = local_name(element)
                if name == "txbxContent":
                    waiting.append(element)
                elif name == "textpath":
                    self.builder.left_out["watermarks"] += 1
                elif name != "commentReference":
                    self.graphics.add(element, margin, place, Kind.MARGIN)

    def flow(self, parent: Element, depth: int) -> None:
        _check_depth(depth)
        carried: list[Piece] = []
        for child in _children(parent):
            if child.tag == W + "p":
                carried = self._add_paragraph(child, carried, on_paper=depth == 0)
            elif child.tag == W + "tbl":
                self._add_table(child, depth)
            elif child.tag == W + "altChunk":
                self.builder.gaps.append(Gap("has inserted content not yet merged in", RESAVE))
            if not carried:
                self._add_attachments(depth)
        self.builder.add(Kind.PARAGRAPH, carried)
        self._add_attachments(depth)

    def _read(self, paragraph: Element, *, on_paper: bool) -> tuple[str, Format, bool]:
        """Return the text, the format, and whether a deleted mark joins the next paragraph on."""
        if paragraph in self.numbers:
            self._place = Paragraph(self.numbers[paragraph])
        properties = find(paragraph, "pPr")
        direct = direct_format(properties)
        look = self._styles.format(direct.get("pStyle")) | direct
        text = self._inline.read(paragraph, look, on_paper=on_paper)
        self._note_places += [self._place] * (len(self._inline.new_notes) - len(self._note_places))
        self._anchored += ((anchor, self._part, self._place) for anchor in self._inline.anchored)
        self._inline.anchored = []
        mark = direct_format(find(properties, "rPr"))
        gone = "del" in mark or "moveFrom" in mark or ("vanish" in mark and not text.strip())
        return text, look, gone

    def _doubts(self) -> list[Piece]:
        doubt = self._inline.doubt
        return [(Doubted.of("", doubt), self._place)] if doubt else []

    def _add_paragraph(
        self, element: Element, carried: list[Piece], *, on_paper: bool
    ) -> list[Piece]:
        text, look, joins_next = self._read(element, on_paper=on_paper)
        pieces = [*carried, (text, self._place), *self._doubts()]
        if joins_next:
            return pieces if any(piece[0].strip() for piece in pieces) else []
        marker, depth = self._numbering.advance(look) or ("", 0)
        if not any(piece[0].strip() for piece in pieces):
            return []
        if not marker and (typed := TYPED_BULLET.match(text)) and not carried:
            marker, pieces = BULLET, [(text[typed.end() :], self._place), *self._doubts()]
        if marker not in ("", BULLET):
            pieces.insert(0, (marker + " ", pieces[0][1]))
        kind, level = self._classify("".join(piece[0] for piece in pieces).strip(), look, marker)
        self.builder.add(kind, pieces, depth if kind is Kind.ITEM else level)
        return []

    def _classify(self, text: str, look: Format, marker: str) -> tuple[Kind, int]:
        name = look.get("name", "")
        if _CONTENTS_STYLE.fullmatch(name):
            return Kind.CONTENTS, 0
        if _CODE_STYLE.fullmatch(name):
            return Kind.CODE, 0
        named = re.fullmatch(r"heading (\d)", name)
        level = int(named[1]) if named else int(look.get("outlineLvl", 9)) + 1
        level = 1 if name in ("title", "toc heading") else level
        # Specifications often set whole clauses in a heading style, for its numbering.
        if level < 10 and not (
            text.endswith((".", ":")) and (OBLIGATION.search(text) or len(text) > 120)
        ):
            self._heading_level = level
            return Kind.HEADING, level
        if (
            self._inline.all_bold
            and marker != BULLET
            and could_be_title(text)
            and text[-1] not in ".:"
        ):
            return Kind.HEADING, section_depth(text) or self._heading_level + 1
        return Kind.ITEM if marker == BULLET or LIST_NUMBER.match(text) else Kind.PARAGRAPH, 0

    def _add_table(self, table: Element, depth: int) -> None:
        rows = [(row, list(_children(row))) for row in _children(table)]
        if all(len(cells) < 2 for _, cells in rows):
            for cell in (cell for _, cells in rows for cell in cells):
                self.flow(cell, depth + 1)
            return
        grid = []
        for row, cells in rows:
            slots: list[TableCell] = [[] for _ in range(_span(row, "trPr", "gridBefore", 0))]
            for cell in cells:
                content = self._flatten(cell, depth + 1)
                covered = None if cell_text(content) else _covered(cell)
                slots.append(covered or content)
                slots += [covered or Merged.LEFT] * (_span(cell, "tcPr", "gridSpan", 1) - 1)
            grid.append(slots)
        repeated = (is_on(direct_format(find(row, "trPr")).get("tblHeader")) for row, _ in rows)
        add_grid(self.builder, grid, sum(takewhile(bool, repeated)))

    def _flatten(self, parent: Element, depth: int) -> list[Piece]:
        """Read a cell or a note, with a line for each paragraph and each row of a nested table."""
        _check_depth(depth)
        pieces: list[Piece] = []
        for child in _children(parent):
            if child.tag == W + "p":
                text, look, joins_next = self._read(child, on_paper=False)
                marker = "" if joins_next else (self._numbering.advance(look) or ("", 0))[0]
                pieces += [(f"{marker} {text}" if marker else text, self._place), *self._doubts()]
                pieces += [] if joins_next else [("\n", self._place)]
                continue
            for row in _children(child):
                for index, cell in enumerate(_children(row)):
                    pieces += [(" | ", self._place)] if index else []
                    inner = self._flatten(cell, depth + 1)
                    pieces += [(t and t.replace("\n", " "), p) for t, p in inner]
                pieces.append(("\n", self._place))
        return pieces

    def _add_attachments(self, depth: int) -> None:
        """Notes, text boxes and graphics follow the block that holds their anchor."""
        inline = self._inline
        notes = list(zip(inline.new_notes, self._note_places, strict=True))
        inline.new_notes, self._note_places = [], []
        for key, place in notes:
            if key in self._notes:
                note, self._part = self._notes[key]
                self._place = place
                mark = (note_mark(inline.note_labels[key]), place)
                self.builder.add(Kind.NOTE, [mark, *self._flatten(note, depth + 1)])
                self._part = self._main
            else:
                self.builder.left_out["missing notes"] += 1
        anchored, self._anchored = self._anchored, []
        for element, part, place in anchored:
            name = local_name(element)
            if name == "txbxContent":
                self.flow(element, depth + 1)
            elif name == "textpath":
                self.builder.add(Kind.PARAGRAPH, [(element.get("string", ""), place)])
            elif name == "commentReference":
                self._add_comment(element.get(W + "id"), place)
            else:
                self.graphics.add(element, part, place)

    def _add_comment(self, comment_id: str | None, place: Paragraph) -> None:
        if (comment := self.unplaced_comments.pop(comment_id, None)) is not None:
            text = "".join(text for text, _ in self._flatten(comment, 0))
            add_comment(self.builder, comment.get(W + "author"), text, place)
            self.builder.left_out["pictures"] += len(self._anchored)
            self._anchored = []


def _covered(cell: Element) -> Merged | None:
    merges = direct_format(find(cell, "tcPr"))
    ways = (("vMerge", Merged.ABOVE), ("hMerge", Merged.LEFT))
    return next((way for name, way in ways if merges.get(name, "restart") != "restart"), None)


def _span(element: Element, properties: str, name: str, default: int) -> int:
    return min(int(value(element, properties, name) or default), 1000)


def _check_depth(depth: int) -> None:
    if depth > limits.NESTING:
        raise too_large(f"{limits.NESTING} nested tables")
