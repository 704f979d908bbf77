"""All that a document prints under one id."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from factmine_extract.statements.labels import Label, Style
from factmine_ingest.document import Document, Span


class IdSide(Enum):
    """Ids that stand on one side of their text are one reading."""

    OPENS = auto()
    CLOSES = auto()
    FIELD = auto()
    COLUMN = auto()


class IdPlace(Enum):
    LEADING = "before the text", IdSide.OPENS
    ABOVE = "above the text", IdSide.OPENS
    HEADING = "in a title", IdSide.OPENS
    MARGIN = "in the margin", IdSide.OPENS
    FIELD = "in a field", IdSide.FIELD
    INSIDE = "after the modal verb", IdSide.CLOSES
    TRAILING = "after the text", IdSide.CLOSES
    COLUMN = "in a column", IdSide.COLUMN

    def __init__(self, wording: str, side: IdSide) -> None:
        self.wording, self.side = wording, side


class RecordState(Enum):
    OTHER = auto()
    """Its series is not one of requirements."""
    LISTED = auto()
    WITHDRAWN = auto()
    INFORMATIVE = auto()
    """The document marks it as a heading or a remark."""
    EMPTY = auto()
    """No text could be found for its id."""
    MENTION = auto()
    """It refers to a requirement, or shortens one, that stands elsewhere."""
    QUOTED = auto()
    """It is another document's, in a table that traces it."""


@dataclass(slots=True, eq=False)
class Series:
    """The outcome of one reading."""

    score: float
    """The logarithm of the odds that its ids are those of requirements."""
    binds: bool
    is_told: bool = False
    quotes: bool = False
    """Its rows hold the requirements of another document, to trace them to those of this."""
    size: int = 0
    rival: "PrintedRecord | None" = None
    """A record of another reading that gives this text other ids, and scores nearly as much."""


@dataclass(slots=True, eq=False)
class PrintedRecord:
    label: Label
    place: IdPlace
    position: int
    """The index of the entry that holds its id."""
    start: int
    end: int
    text: list[Span] = field(default_factory=list)
    """Each piece lies within one block."""
    title: Span | None = None
    condition: Span | None = None
    attributes: list[tuple[str, Span]] = field(default_factory=list)
    notes: list[tuple[str, Span]] = field(default_factory=list)
    """The named parts of its cell that follow its text."""
    additions: list[Span] = field(default_factory=list)
    """Other cells of its row that lay down more under its id."""
    repeats: list[Span] = field(default_factory=list)
    """Other places that give part of its text."""
    id_cell: Span | None = None
    columns: list[str] = field(default_factory=list)
    """The column names of its table, which may stand on an earlier page."""
    slot: str = ""
    """The name of the column or field that holds its id."""
    share_of_rows: float = 1
    """Of the rows of its table that have any id, the share with one in its column."""
    room: list[Span] = field(default_factory=list)
    """All the text that a closing id could stand for."""
    duty: Span | None = None
    """Its first piece that obliges or, failing that, says anything."""
    duty_position: int = 0
    is_subject: bool = False
    """Its id may be a part of its sentence: its subject, or its object."""
    is_in_a_cell: bool = False
    is_enclosed: bool = False
    """A mark opens its text."""
    is_set_off: bool = True
    is_declared: bool = False
    """Its column, its field or its section is named for requirements."""
    obliges: bool = False
    is_firm: bool = False
    """Its text has a word such as "shall"."""
    is_statement: bool = False
    series: Series | None = None
    state: RecordState = RecordState.OTHER

    @property
    def binds(self) -> bool:
        return self.series is not None and self.series.binds

    @property
    def numbers_a_title(self) -> bool:
        return self.label.style is Style.CLAUSE and self.place in (IdPlace.HEADING, IdPlace.ABOVE)

    @property
    def rank(self) -> tuple[bool, ...]:
        """Of the places that print one id, the one with the highest rank defines it."""
        return self.binds, self.obliges, self.is_statement

    def holds(self, span: Span) -> bool:
        return Span(self.start, self.end).overlaps(span)


class RecordIndex:
    """An index of records by their place in the text."""

    def __init__(self, records: Sequence[PrintedRecord]) -> None:
        self._records = records
        self._worded = sorted((r for r in records if r.text), key=lambda record: record.text[0])

    def within(self, span: Span) -> Sequence[PrintedRecord]:
        """Return the records that overlap the span."""
        first = bisect_right(self._records, span.start, key=lambda record: record.end)
        return self._records[first : bisect_left(self._records, span.end, key=lambda r: r.start)]

    def cut(self, span: Span, document: Document) -> list[tuple[Label | None, Span]]:
        """Cut a block or a cell into the records' texts, with labels, and what lies between."""
        first = bisect_left(self._worded, span.start, key=lambda record: record.text[0].start)
        last = bisect_left(self._worded, span.end, key=lambda record: record.text[0].start)
        parts: list[tuple[Label | None, Span]] = []
        done = span.start
        for record in self._worded[first:last]:
            # A text that is merged down from above begins before its own row.
            if (start := min(record.start, record.text[0].start)) > done:
                parts.append((None, _trimmed(Span(done, start), document)))
            end = max(piece.end for piece in record.text if piece.start < span.end)
            parts.append((record.label, Span(record.text[0].start, end)))
            done = max(end, min(record.end, span.end))
        if done < span.end:
            parts.append((None, _trimmed(Span(done, span.end), document)))
        return [(label, part) for label, part in parts if part.end > part.start]


def _trimmed(span: Span, document: Document) -> Span:
    text = document[span]
    start = span.end - len(text.lstrip())
    return Span(start, start + len(text.strip()))
