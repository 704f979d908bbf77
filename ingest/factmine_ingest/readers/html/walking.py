"""Write the text of an HTML tree as blocks."""

import re
from collections.abc import Callable
from functools import partial

from factmine_ingest.builder import Builder, Piece
from factmine_ingest.document import Kind
from factmine_ingest.locators import Lines, Locator
from factmine_ingest.numerals import spell_number
from factmine_ingest.readers.grids import add_grid
from factmine_ingest.readers.html.html_elements import names_in
from factmine_ingest.readers.html.html_styles import BLOCKS, Appearance, declarations, look_of
from factmine_ingest.readers.html.html_tables import (
    Cells,
    as_lines,
    grid_of,
    lays_out_page,
    number_in,
)
from factmine_ingest.readers.html.parsing import DEEPEST, Element, too_deep

_NOT_TEXT = names_in(
    """head title script style template noscript select annotation annotation-xml"""
)
_PICTURES = frozenset({"img", "svg", "canvas", "object", "embed", "iframe", "video"})
_NUMBER_STYLES = {
    **dict.fromkeys(("a", "lower-alpha", "lower-latin"), "lowerLetter"),
    **dict.fromkeys(("A", "upper-alpha", "upper-latin"), "upperLetter"),
    **dict.fromkeys(("i", "lower-roman"), "lowerRoman"),
    **dict.fromkeys(("I", "upper-roman"), "upperRoman"),
}


def write_tree(
    root: Element, locate: Callable[[Element], Locator], builder: Builder | None = None
) -> Builder:
    walker = _HtmlWalker(locate, builder or Builder())
    walker.walk(root, Appearance(), 0)
    walker.flush()
    return walker.builder


class _HtmlWalker:
    def __init__(self, locate: Callable[[Element], Locator], builder: Builder) -> None:
        self.builder = builder
        self._locate = locate
        self._pieces: list[Piece] = []
        self._place: Locator = Lines(1, 1)
        self._kind, self._level = Kind.PARAGRAPH, 0
        self._lists: list[int] = []
        self._in_cell = False
        self._marker = ""
        """An item's number, which waits for the paragraph that holds its text."""

    def walk(self, element: Element, outer: Appearance, depth: int) -> None:
        if depth > DEEPEST:
            raise too_deep()
        tag = element.tag
        if not isinstance(tag, str) or tag in _NOT_TEXT:
            return
        if (look := look_of(element, outer)) is None:
            self.builder.left_out["invisible text"] += 1
        elif tag in _PICTURES:
            self.builder.left_out["pictures"] += 1
        elif tag == "br":
            self._pieces.append(("\n", self._place))
        elif tag == "table" and (self._in_cell or not lays_out_page(element)):
            self._table(element, look, depth)
        elif tag in BLOCKS:
            self._block(element, look, depth)
        else:
            self._content(element, look, depth)

    def flush(self) -> None:
        if self._in_cell:
            self._pieces.append(("\n", self._place))
        elif any(text.strip() for text, _ in self._pieces):
            self.builder.add(self._kind, self._pieces, self._level)
            self._pieces = []

    def _block(self, element: Element, look: Appearance, depth: int) -> None:
        tag = str(element.tag)
        outer = self._place, self._kind, self._level
        self.flush()
        self._place = self._locate(element)
        self._enter(tag, element)
        self._content(element, look, depth)
        self.flush()
        if tag in ("ul", "ol"):
            self._lists.pop()
        self._place, self._kind, self._level = outer

    def _enter(self, tag: str, element: Element) -> None:
        if tag in ("ul", "ol"):
            self._lists.append(number_in(element, "start", 1))
        elif tag == "li" and self._lists and (parent := element.getparent()) is not None:
            if self._kind is not Kind.CONTENTS:
                self._kind, self._level = Kind.ITEM, len(self._lists) - 1
            number = number_in(element, "value", self._lists[-1])
            self._lists[-1] = number + 1
            style = declarations(parent.get("style", ""))
            named = (
                style.get("list-style-type") or style.get("list-style") or parent.get("type", "")
            )
            if parent.tag == "ol" and named != "none":
                self._marker = spell_number(number, _NUMBER_STYLES.get(named, "decimal")) + ". "
            elif self._in_cell:
                self._marker = "• "
        elif re.fullmatch(r"h\d", tag):
            self._kind, self._level = Kind.HEADING, int(tag[1])
        elif tag in ("pre", "nav"):
            self._kind = Kind.CODE if tag == "pre" else Kind.CONTENTS

    def _content(self, element: Element, look: Appearance, depth: int) -> None:
        self._text(element.text, look)
        for child in element:
            self.walk(child, look, depth + 1)
            self._text(child.tail, look)

    def _text(self, text: str | None, look: Appearance) -> None:
        if not text:
            return
        if text.strip() and look.is_unseen:
            self.builder.left_out["invisible text"] += 1
            return
        if text.strip() and self._marker:
            self._pieces.append((self._marker, self._place))
            self._marker = ""
        if text.strip() or self._pieces:
            text = text if self._kind is Kind.CODE else text.replace("\n", " ")
            self._pieces.append((look.shown(text), self._place))

    def _table(self, table: Element, look: Appearance, depth: int) -> None:
        self.flush()
        for caption in table.findall("caption"):
            self.walk(caption, look, depth + 1)
        outer = self._pieces, self._place, self._in_cell
        self._in_cell = True
        rows, marked = grid_of(table, partial(self._cells, look, depth + 3))
        self._pieces, self._place, self._in_cell = outer
        if self._in_cell:
            self._pieces += as_lines(rows, self._place)
        else:
            add_grid(self.builder, rows, marked)

    def _cells(self, table_look: Appearance, depth: int, row: Element) -> Cells | None:
        group = row.getparent()
        look = table_look if group is None or group.tag == "table" else look_of(group, table_look)
        if look is None or (look := look_of(row, look)) is None:
            self.builder.left_out["hidden rows"] += 1
            return None
        cells: Cells = []
        for cell in row.iterchildren("td", "th"):
            if (cell_look := look_of(cell, look)) is None:
                self.builder.left_out["invisible text"] += 1
                continue
            self._pieces, self._place = [], self._locate(cell)
            self._content(cell, cell_look, depth)
            cells.append((cell, self._pieces))
        return cells
