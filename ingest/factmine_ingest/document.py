"""The converted form of a file, whatever its format."""

from bisect import bisect_right
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import Struct, msgpack

from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Locator, PageBox, Unit

if TYPE_CHECKING:
    from factmine_ingest.tables import Table

_START = attrgetter("start")


class Span(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Code points `start` up to, but excluding, `end`. An empty table cell has an empty span."""

    start: int
    end: int

    def __post_init__(self) -> None:
        if not 0 <= self.start <= self.end:
            raise ValueError(f"negative span: {self}")

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    FIRST_ROW = "first_row"
    ROW = "row"
    NOTE = "note"
    CODE = "code"
    CONTENTS = "contents"
    FIGURE = "figure"
    """The loose words of a chart or a drawing."""
    MARGIN = "margin"
    """A running header or footer."""
    COMMENT = "comment"
    """A reader's remark on the document."""


ROWS = (Kind.FIRST_ROW, Kind.ROW)
APART = (Kind.MARGIN, Kind.COMMENT)
"""The kinds of block outside the body. They follow it, and stand under none of its headings."""


class Aside(Struct, frozen=True, array_like=True, gc=False):
    """Struck wording or a note mark: shown at `offset` in markdown, but no part of the text."""

    offset: int
    text: str
    struck: bool


class Block(Struct, frozen=True, array_like=True, gc=False):
    kind: Kind
    span: Span
    level: int = 0
    """A heading's depth from 1, or a list item's from 0."""
    cells: tuple[Span, ...] = ()
    asides: tuple[Aside, ...] = ()
    merged: tuple[tuple[int, Span], ...] = ()
    """Each column of this row that a cell above or to the left reaches into, with that cell."""
    is_header: bool = False
    """Whether the file or its layout marks the row as a header. `Table.header` decides."""

    @property
    def filled(self) -> tuple[Span, ...]:
        """The row's cells, with a merged cell repeated in each place that it covers."""
        if not self.merged:
            return self.cells
        covering = dict(self.merged)
        return tuple(covering.get(column, cell) for column, cell in enumerate(self.cells))


IN_A_DRAWING = "it stands in a chart or a drawing"
"""The `why` of a caveat on labels, which belong to no text around them."""


class Caveat(Struct, frozen=True, array_like=True, gc=False):
    """Why a stretch of text may not be what its page says."""

    span: Span
    why: str
    is_grave: bool
    """If true, a fact from the span needs a person's look.

    If false, it is just never `verified`.
    """


class Anchor(Struct, frozen=True, array_like=True, gc=False):
    """Text from `start` to the next anchor comes from `locator`."""

    start: int
    locator: Locator


class Graphic(Struct, frozen=True, array_like=True, gc=False):
    """A picture or an embedded object, which may change though no word of the text does."""

    digest: str
    text: str
    """What was read in it."""
    locator: Locator


class Document(Struct, frozen=True, dict=True):
    """The current, visible words of a file, and where each came from.

    `text` holds no markup, so a quote from it is the source's own wording.
    A blank line parts its blocks, and a tab parts the cells of a row.
    """

    text: str
    blocks: tuple[Block, ...]
    anchors: tuple[Anchor, ...]
    unit: Unit
    extent: int
    """How many units the file has."""
    gaps: tuple[Gap, ...] = ()
    left_out: tuple[tuple[str, int], ...] = ()
    """Counts of what was passed over by design, such as hidden rows and pictures."""
    unselected: tuple[int, ...] = ()
    """Units that the user's page selection, or hiding, kept from being read."""
    is_encoding_guessed: bool = False
    caveats: tuple[Caveat, ...] = ()
    """Sorted by the start of their spans. Two caveats either share a span, or do not overlap."""
    graphics: tuple[Graphic, ...] = ()

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle as MessagePack, which is many times quicker than field by field."""
        return decode_document, (msgpack.encode(self),)

    @cached_property
    def tables(self) -> "list[Table]":
        from factmine_ingest.tables import find_tables

        return list(find_tables(self))

    def position_at(self, offset: int) -> int:
        """Return the index of the last block that starts at or before an offset."""
        return bisect_right(self.blocks, offset, key=lambda block: block.span.start) - 1

    def table_of(self, row: Block) -> "Table":
        at = bisect_right(self.tables, row.span.start, key=lambda table: table.rows[0].span.start)
        return self.tables[at - 1]

    def located(self, span: Span) -> list[tuple[Span, Locator]]:
        """Return every anchored stretch, such as a printed line, that the span touches."""
        anchors, count = self.anchors, len(self.anchors)
        index = (bisect_right(anchors, span.start, key=_START) or 1) - 1
        stretches = []
        while index < count and (anchor := anchors[index]).start < span.end:
            index += 1
            end = anchors[index].start if index < count else len(self.text)
            stretches.append((Span(anchor.start, end), anchor.locator))
        return stretches

    def caveats_on(self, span: Span) -> tuple[Caveat, ...]:
        if not self.caveats:
            return ()
        first = bisect_right(self.caveats, span.start, key=lambda caveat: caveat.span.end)
        last = bisect_right(self.caveats, span.end - 1, key=lambda caveat: caveat.span.start)
        return self.caveats[first:last]

    def locate(self, span: Span) -> list[Locator]:
        return list({locator: None for _, locator in self.located(span)})

    @property
    def has_ocr(self) -> bool:
        return self.unit is Unit.PAGE and self.is_ocr(Span(0, len(self.text)))

    def is_ocr(self, span: Span) -> bool:
        return any(
            isinstance(locator, PageBox) and locator.ocr_angle is not None
            for _, locator in self.located(span)
        )


def decode_document(encoded: bytes) -> Document:
    return msgpack.decode(encoded, type=Document)


def unread(gap: Gap) -> Document:
    """Return the document of a file that could not be read at all."""
    return Document("", (), (), Unit.FILE, 1, (gap,))
