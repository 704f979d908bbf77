"""What lies over a sheet's cells or around them: drawings, comments, headers and footers."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from openpyxl.utils import get_column_letter

from factmine_ingest.builder import Builder
from factmine_ingest.document import Kind
from factmine_ingest.locators import Cell
from factmine_ingest.readers.excel.visible_cells import S, unescaped
from factmine_ingest.readers.office.comment_text import add_comment
from factmine_ingest.readers.office.markup import (
    Element,
    attribute,
    chosen_branch,
    is_on,
    local_name,
)
from factmine_ingest.readers.office.office_graphics import GraphicsReader
from factmine_ingest.readers.office.package_parts import Part
from factmine_ingest.readers.office.text_bodies import body_paragraphs

# A font, a colour, a size, or a letter that stands for a style or for what printing fills in.
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[\dA-Fa-f+-]{6}|\d+|\[\w+\]|.)')
_IN_USE = {"first": "differentFirst", "even": "differentOddEven"}


def add_drawings(builder: Builder, graphics: GraphicsReader, sheet: Part, corner: Cell) -> None:
    """Add each drawing, cited at the cell under its top left corner."""
    for drawing in sheet.related("drawing"):
        for anchor in sorted(drawing.root, key=_position):
            row, column = _position(anchor)
            place = replace(corner, address=f"{get_column_letter(column + 1)}{row + 1}")
            for shape in _shapes(anchor):
                if is_on(attribute(shape, "*/{*}cNvPr", "hidden")):
                    builder.left_out["invisible text"] += shape.find(".//{*}t") is not None
                    continue
                for body in shape.iterfind("{*}txBody"):
                    for kind, text, level in body_paragraphs(body):
                        builder.add(kind, [(text, place)], level)
                graphics.add_within(shape, drawing, place)
    kinds = [link.kind for link in sheet.links.values()]
    builder.left_out["embedded files"] += kinds.count("oleObject") + kinds.count("package")
    builder.left_out["form controls"] += kinds.count("ctrlProp") + kinds.count("control")


def _position(anchor: Element) -> tuple[int, int]:
    row, column = (anchor.findtext(f".//{{*}}from/{{*}}{name}") for name in ("row", "col"))
    return int(row or 0), int(column or 0)


def _shapes(parent: Element) -> Iterator[Element]:
    for child in chosen_branch(parent):
        if local_name(child) in ("sp", "pic", "graphicFrame", "contentPart"):
            yield child
        else:
            yield from _shapes(child)


def add_notes(builder: Builder, book: Part, sheet: Part, corner: Cell) -> None:
    """Add comments, but not the note in which Excel repeats a thread for older programs."""
    people = {
        person.get("id"): person.get("displayName")
        for part in book.related("person")
        for person in part.root
    }
    threaded = set()
    for part in sheet.related("threadedComment"):
        for remark in part.root.iterfind("{*}threadedComment"):
            place = replace(corner, address=remark.get("ref", corner.address))
            threaded.add(place)
            text = remark.findtext("{*}text") or ""
            add_comment(builder, people.get(remark.get("personId")), text, place)
    for part in sheet.related("comments"):
        authors = {str(n): author.text for n, author in enumerate(part.root.iter(S + "author"))}
        for note in part.root.iter(S + "comment"):
            place = replace(corner, address=note.get("ref", corner.address).partition(":")[0])
            text = unescaped("".join(run.text or "" for run in note.iter(S + "t")))
            if place not in threaded:
                add_comment(builder, authors.get(note.get("authorId", "")), text, place)


def add_margins(builder: Builder, margins: Element | None, corner: Cell) -> None:
    if margins is None:
        return
    for margin in margins:
        switch = _IN_USE.get(local_name(margin)[: -len("Header")])
        if switch is None or is_on(margins.get(switch)):
            spelled = _MARGIN_CODE.sub(_spell_code, unescaped(margin.text or ""))
            for section in spelled.split("\t"):
                # What is left of "Page &P of &N" says nothing.
                if "\0" not in section or len(section.split()) > 4 or re.search(r"\d", section):
                    builder.add(Kind.MARGIN, [(section.replace("\0", "…"), corner)])


def _spell_code(match: re.Match[str]) -> str:
    """Spell a code: a tab between left, centre and right, and NUL for what printing fills in."""
    code = match[0][1:]
    if code in ("L", "C", "R"):
        return "\t"
    if code == "&":
        return "&"
    return "\0" if code[0] in "PNDTFZA[" else ""
