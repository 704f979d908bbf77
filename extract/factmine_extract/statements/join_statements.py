"""Join the statements that make one requirement: a record, or a list that holds together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from factmine_extract.statements.conventions import Convention
from factmine_extract.statements.labels import Style
from factmine_extract.statements.list_items import BULLET, OpenList, holds_together, item_mark
from factmine_extract.statements.records.record import (
    IdPlace,
    PrintedRecord,
    RecordIndex,
    RecordState,
)
from factmine_extract.statements.statement import Statement, slice_over
from factmine_extract.statements.statement_text import column_names, one_line
from factmine_extract.text.languages import Language
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Block, Document, Kind, Span
from factmine_ingest.markers import OBLIGATION

LONGEST_CLAUSE = 6
"""A numbered paragraph with more sentences is cited sentence by sentence, under its number."""
_NEVER_CUT = IdPlace.COLUMN, IdPlace.MARGIN, IdPlace.INSIDE
_UNNAMED = "Remark"


class StatementJoiner:
    def __init__(
        self,
        document: Document,
        language: Language,
        convention: Convention,
        statements: Sequence[Statement],
        *,
        joins: bool,
    ) -> None:
        """Unless it `joins`, each block of a record stays a statement of its own."""
        self._joins = joins
        self._document, self._language, self._convention = document, language, convention
        self._statements = statements
        self._last: Statement | None = None

    def of(self, records: Sequence[PrintedRecord]) -> Iterator[Statement]:
        self._note_repeats(records)
        done = 0
        for record in records:
            if record.state is RecordState.OTHER:
                continue
            within = slice_over(self._statements, record.start, record.end)
            yield from self._with_lists_joined(self._statements[done : within.start])
            yield from self._of_record(record, self._statements[within])
            done = max(done, within.stop)
        yield from self._with_lists_joined(self._statements[done:])

    def _note_repeats(self, records: Sequence[PrintedRecord]) -> None:
        """Note where a requirement is printed again without its id, as more evidence for it."""
        document = self._document
        listed = [r for r in records if r.state is RecordState.LISTED and not r.condition]
        tagged = {_key(document[r.text[0]]): r for r in listed if r.label.style is Style.TAG}
        index = RecordIndex([r for r in records if r.state is not RecordState.OTHER])
        statements = list(self._statements)
        for n, statement in enumerate(statements if tagged else ()):
            record = tagged.get(_key(document[statement.span]))
            if record and len(record.text) == 1 and not index.within(statement.span):
                if statement.span not in record.repeats:
                    record.repeats.append(statement.span)
                mention = replace(record, state=RecordState.MENTION)
                statements[n] = replace(statement, record=mention)
        self._statements = statements

    def _of_record(self, record: PrintedRecord, within: Sequence[Statement]) -> Iterator[Statement]:
        in_text = [s for s in within if any(piece.overlaps(s.span) for piece in record.text)]
        if not in_text:
            yield from (replace(statement, record=record) for statement in within)
            return
        first = in_text[0]
        yield from _titles(record, within, in_text)
        if record.place is IdPlace.COLUMN:
            row, column, header = (*first.row, *record.notes), first.column, first.header
        else:
            row, column, header = self._named(record), "", None
        if self._is_told_in_parts(record, in_text):
            yield from (replace(s, record=record, row=row) for s in in_text)
            return
        is_cut = not self._joins and record.place not in _NEVER_CUT
        pieces = record.text[:1] if is_cut else record.text
        rest = [
            replace(s, record=record) for s in in_text if is_cut and s.span.start >= pieces[0].end
        ]
        lead_ins = (record.condition,) if record.condition else self._lead_ins(first, record)
        whole = replace(
            self._joined(first, pieces),
            label=record.label,
            lead_ins=lead_ins,
            record=record,
            row=row,
            column=column,
            header=header,
        )
        self._last = whole
        yield from sorted([whole, *_additions(record, within), *rest], key=lambda s: s.span)

    def _lead_ins(self, first: Statement, record: PrintedRecord) -> tuple[Span, ...]:
        """Return a record's lead-ins, or those of the item before if layout cut their list.

        Layout ends a list at an item that has paragraphs of its own."""
        last = self._last
        if first.lead_ins or not (last and last.record) or record.place is not IdPlace.LEADING:
            return first.lead_ins
        is_next = not self._document.text[last.record.end : record.start].strip()
        is_item = last.block.kind is first.block.kind is Kind.ITEM
        lacks_subject = OBLIGATION.match(self._document.text, first.span.start) is not None
        is_sibling = (is_item and last.block.level == first.block.level) or lacks_subject
        return last.lead_ins if is_next and is_sibling and not last.record.condition else ()

    def _named(self, record: PrintedRecord) -> tuple[tuple[str, Span], ...]:
        printed = [name or _UNNAMED for name, _ in record.attributes]
        names = column_names(printed, len(printed))
        return tuple(zip(names, (span for _, span in record.attributes), strict=True))

    def _is_told_in_parts(self, record: PrintedRecord, statements: list[Statement]) -> bool:
        """Whether its sentences, or its lettered items, are each a duty and so stay apart."""
        document = self._document
        if record.place is not IdPlace.LEADING or record.condition:
            return False
        if record.label.style is Style.CLAUSE and len(statements) > len(record.text):
            count = len(split_sentences(document.text, record.text[0]))
            if count > LONGEST_CLAUSE or self._convention.capitals_only:
                return True
        lead, *items = statements
        marks = [item_mark(document, item.block).strip("(.)") for item in items]
        return (
            len(statements) == len(record.text) > 1
            and lead.span == record.text[0]
            and all(item.lead_ins[-1:] == (lead.span,) for item in items)
            and len({statement.label for statement in statements}) == len(statements)
            and all(map(str.isalpha, marks))
            and not self._hold_together(lead, [item.block for item in items])
        )

    def _hold_together(self, lead: Statement, items: Sequence[Block]) -> bool:
        texts = [self._document[item.span] for item in items if item.level == items[0].level]
        return holds_together(lead.wording(self._document), texts, self._language)

    def _with_lists_joined(self, statements: Sequence[Statement]) -> Iterator[Statement]:
        index = 0
        while index < len(statements):
            lead = statements[index]
            index += 1
            if not self._joins or lead.block.cells or lead.span.end < lead.block.span.end:
                yield lead
                continue
            items = OpenList(self._document, lead.block)
            following = (statements[n] for n in range(index, len(statements)))
            under = list(takewhile(lambda s: items.takes(s.block), following))  # noqa: B023
            blocks = list(dict.fromkeys(statement.block for statement in under))
            if blocks and lead.block.kind is not Kind.HEADING and self._hold_together(lead, blocks):
                index += len(under)
                lead = self._joined(lead, [lead.span, *(block.span for block in blocks)])
            yield lead

    def _joined(self, first: Statement, pieces: Sequence[Span]) -> Statement:
        if len(pieces) == 1:
            return replace(first, span=pieces[0])
        parts = tuple((self._bullet(piece) if n else "", piece) for n, piece in enumerate(pieces))
        return replace(first, span=Span(pieces[0].start, pieces[-1].end), parts=parts)

    def _bullet(self, piece: Span) -> str:
        block = self._document.blocks[self._document.position_at(piece.start)]
        is_bulleted = block.span == piece and item_mark(self._document, block) == BULLET
        return f"{BULLET} " if is_bulleted else ""


def _titles(
    record: PrintedRecord, within: Sequence[Statement], in_text: list[Statement]
) -> Iterator[Statement]:
    """Yield the headings above a record's text, as mentions of the record."""
    for statement in within:
        is_above = statement.block.kind is Kind.HEADING and statement.span < in_text[0].span
        if is_above and statement not in in_text:
            yield replace(statement, record=replace(record, state=RecordState.MENTION))


def _additions(record: PrintedRecord, within: Sequence[Statement]) -> Iterator[Statement]:
    """Yield a statement for each further cell that lays something down under a record's id."""
    for cell in record.additions:
        if statement := next((s for s in within if s.span.overlaps(cell)), None):
            yield replace(statement, span=cell, label=record.label, record=record)


def _key(text: str) -> str:
    return one_line(text).rstrip(".")
