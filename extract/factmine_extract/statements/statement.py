"""The smallest stretch of a document that can stand as a fact."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from factmine_extract.statements.labels import Label
from factmine_extract.statements.records.record import PrintedRecord
from factmine_extract.statements.sections import Section
from factmine_extract.statements.statement_text import NamedCells, one_line
from factmine_ingest.document import Block, Document, Span


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """A sentence, or all that stands under one printed id. Its span leaves the id out."""

    span: Span
    block: Block
    section: Section
    label: Label | None = None
    lead_ins: tuple[Span, ...] = ()
    """Text that it completes and makes no sense without, outermost first."""
    introduced_by: Span | None = None
    """The lead-in of its list, even where it stands as a sentence of its own."""
    column: str = ""
    """In a table, the header of its column, or the name of its row in a card."""
    header: Block | None = None
    row: tuple[tuple[str, Span], ...] = ()
    """The cells of its row or card that hold anything but the id, each with its name."""
    caption: Span | None = None
    """The line that introduces its table."""
    record: PrintedRecord | None = None
    """The record, if it stands under an id of a series of requirements."""
    parts: tuple[tuple[str, Span], ...] = ()
    """The bullet and words of each block, if it takes several. Notes may lie between them."""

    def text(self, document: Document) -> str:
        if not self.parts:
            return document[self.span]
        return "\n".join(bullet + document[span] for bullet, span in self.parts)

    def wording(self, document: Document) -> str:
        """Return the source's words, lead-ins included, on one line."""
        lead_in = one_line(*(document[span] for span in self.lead_ins))
        is_condition = self.record and self.record.condition and lead_in[-1:] not in ",.:;"
        return one_line(f"{lead_in}:" if is_condition else lead_in, self.text(document))

    def beside(self, document: Document) -> NamedCells:
        """Return the other cells of its row, or all of them if it is the whole row."""
        return tuple(
            (name, _flattened(document[cell]))
            for name, cell in self.row
            if self.span == self.block.span or not cell.contains(self.span)
        )


def slice_over(statements: Sequence[Statement], start: int, end: int) -> slice:
    """Return the slice of the statements, which are in order, that overlap these offsets."""
    first = bisect_right(statements, start, key=lambda s: s.span.end)
    return slice(first, bisect_right(statements, end - 1, key=lambda s: s.span.start))


def _flattened(text: str) -> str:
    """Put the text on one line. It may be a whole table, if it is a record's attribute."""
    return one_line(text.replace("\t", " | ").replace("\n\n", "; ") if "\t" in text else text)
