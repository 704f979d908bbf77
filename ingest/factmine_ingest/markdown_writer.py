"""Write a document as GitHub markdown in which its text stays text."""

import re
from collections import deque
from itertools import takewhile

from factmine_ingest.document import APART, ROWS, Aside, Block, Document, Kind, Span
from factmine_ingest.locators import Cell, Unit

_MARKUP = re.compile(
    r"[\\`*]|<(?=[A-Za-z/!?])|&(?=#?\w+;)|\](?=[(:])|\[(?=\^)"
    r"|~(?=\S)|(?<=\S)~|(?<![^\W_])_|_(?![^\W_])"
)
_MAY_BE_MARKUP = re.compile(r"[\\`*<&\[\]~_]")
_BLOCK_START = re.compile(r"^(?=#{1,6}(?: |$)|>|[-+](?: |$)|[-=| :]+$|\|)", re.MULTILINE)
_ORDERED = re.compile(r"\d{1,9}[.)] ")
_UNREAD = "<!-- {} {} was not read in full -->"
_LISTED = (Kind.ITEM, Kind.CONTENTS)


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text) if _MAY_BE_MARKUP.search(text) else text


def table_cell(markdown: str) -> str:
    return markdown.replace("|", "\\|").replace("\n", "<br>")


def to_markdown(document: Document) -> str:
    writer = _MarkdownWriter(document)
    parts: list[str] = []
    previous: Kind | None = None
    for block in document.blocks:
        markers = "" if block.kind is Kind.ROW else writer.markers_up_to(block.span.start)
        tight = block.kind is Kind.ROW or (block.kind in _LISTED and block.kind is previous)
        if parts:
            parts.append("\n" if tight and not markers else "\n\n")
        if markers:
            parts.append(markers + "\n\n")
        if block.kind is Kind.FIRST_ROW:
            writer.width = document.table_of(block).width
        parts.append(writer.block(block))
        previous = block.kind
    if unread := writer.markers_up_to(len(document.text)):
        parts.append(f"\n\n{unread}" if parts else unread)
    return "".join(parts) + "\n" if parts else ""


def _markers(document: Document) -> deque[tuple[int, str]]:
    """Place a comment at the first word of each page or slide, and one for each unread one."""
    if document.unit not in (Unit.PAGE, Unit.SLIDE):
        return deque()
    unread = deque(sorted({n for gap in document.gaps for n in gap.numbers}))
    markers: deque[tuple[int, str]] = deque()
    reached = 0
    apart = (block.span.start for block in document.blocks if block.kind in APART)
    end = next(apart, len(document.text))
    for anchor in takewhile(lambda anchor: anchor.start < end, document.anchors):
        if anchor.locator.number > reached and not isinstance(anchor.locator, Cell):
            reached = anchor.locator.number
            while unread and unread[0] < reached:
                markers.append((anchor.start, _UNREAD.format(document.unit, unread.popleft())))
            markers.append((anchor.start, f"<!-- {document.unit} {reached} -->"))
    markers += [(end, _UNREAD.format(document.unit, number)) for number in unread]
    return markers


class _MarkdownWriter:
    def __init__(self, document: Document) -> None:
        self.width = 0
        self._text = document.text
        self._markers = _markers(document)
        self._asides: deque[Aside] = deque()
        self._levels: list[int] = []

    def markers_up_to(self, offset: int) -> str:
        due = []
        while self._markers and self._markers[0][0] <= offset:
            due.append(self._markers.popleft()[1])
        return "".join(due)

    def block(self, block: Block) -> str:
        self._asides = deque(block.asides)
        # An item indented past its parent would be read as code.
        outer = [level for level in self._levels if level < block.level]
        self._levels = [*outer, block.level] if block.kind is Kind.ITEM else []
        if block.kind in ROWS:
            return self._row(block)
        if block.kind is Kind.CODE:
            code = self._text[block.span.start : block.span.end].rstrip()
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
            return f"{fence}\n{code}\n{fence}"
        text = self._inline(block.span)
        if block.kind is Kind.MARGIN:
            return f"<!-- header or footer: {' '.join(text.split()).replace('>', '&gt;')} -->"
        if block.kind is Kind.COMMENT:
            return "> Comment: " + text.replace("\n", "<br>")
        if block.kind is Kind.HEADING:
            return "#" * min(block.level, 6) + " " + text.replace("\n", " ")
        if not text[:1].isalnum() or "\n" in text:
            text = _BLOCK_START.sub(r"\\", text).replace("\n", "<br>")
        if block.kind in _LISTED:
            ordered = block.kind is Kind.ITEM and _ORDERED.match(text)
            return "    " * len(self._levels[1:]) + ("" if ordered else "- ") + text
        if block.kind is Kind.NOTE and text.startswith("[^"):
            return text.replace("]", "]: ", 1)
        return text

    def _row(self, block: Block) -> str:
        cells = [table_cell(self._inline(cell)) for cell in block.cells]
        cells += [""] * (self.width - len(cells))
        row = "| " + " | ".join(cells) + " |"
        return row + "\n|" + " --- |" * self.width if block.kind is Kind.FIRST_ROW else row

    def _inline(self, span: Span) -> str:
        if not self._asides and not (self._markers and self._markers[0][0] < span.end):
            return escape(self._text[span.start : span.end])
        inserts: list[tuple[int, str]] = []
        while self._markers and self._markers[0][0] < span.end:
            inserts.append(self._markers.popleft())
        while self._asides and self._asides[0].offset <= span.end:
            aside = self._asides.popleft()
            inserts.append((aside.offset, self._aside(aside, span)))
        parts = []
        position = span.start
        for offset, insert in sorted(inserts, key=lambda pair: pair[0]):
            parts += [escape(self._text[position:offset]), insert]
            position = max(offset, position)
        return "".join(parts) + escape(self._text[position : span.end])

    def _aside(self, aside: Aside, span: Span) -> str:
        if not aside.struck:
            return f"[^{aside.text}]"
        before = " " if aside.offset > span.start else ""
        after = " " if aside.offset < span.end and self._text[aside.offset].isalnum() else ""
        return f"{before}~~{escape(aside.text)}~~{after}"
