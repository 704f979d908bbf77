"""Find the whole statements that a cited sentence, row or cell stands for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from factmine_extract.statements.records.record import RecordState
from factmine_extract.statements.sections import Outline, Section, line_over
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.text.imperatives import find_order
from factmine_extract.text.modality import find_modals
from factmine_ingest.document import Block, Kind, Span

_LEAST_WORDS = 4


class CitedStatements:
    def __init__(self, reading: Reading, outline: Outline, *, requirements: bool) -> None:
        self._plain, self._outline, self._requirements = reading, outline, requirements
        self._reading = reading.in_wholes if requirements else reading.in_parts

    def at(self, span: Span) -> list[Statement]:
        block = self._outline.block_at(span)
        touched = self._touching(span)
        if not block.cells:
            return [self._introduced(s) for s in touched] if self._requirements else touched
        if span != block.span and (led := self._led_by.get(span)):
            return led
        records = [s for s in touched if s.record and s.record.state is not RecordState.OTHER]
        if self._requirements and records:
            return records
        sentences = [s for s in touched if self._is_sentence(s)]
        if sentences and (self._requirements or span != block.span):
            return sentences
        return [self._row(block, span)]

    def completed(self, statement: Statement, cited: Sequence[Statement]) -> list[Statement]:
        """Replace a cited lead-in by its items, or drop it if one of them is `cited` too."""
        if any(statement.span in other.lead_ins for other in cited):
            return []
        items = self._led_by.get(statement.span, [])
        return [item for item in items if item.span not in self._led_by] or [statement]

    @cached_property
    def _led_by(self) -> dict[Span, list[Statement]]:
        items = defaultdict(list)
        for statement in self._reading.statements:
            for lead_in in statement.lead_ins:
                items[lead_in].append(statement)
        return dict(items)

    def _touching(self, span: Span) -> list[Statement]:
        """Find the statements at a span, which may be a note outside its record's text."""
        touched = [s for s in self._reading.touching(span) if any(map(span.overlaps, pieces_of(s)))]
        return touched or self._plain.touching(span)

    def _binds(self, text: str) -> bool:
        language = self._plain.language
        order = find_order(text, language)
        return bool(find_modals(text, language) or (order and order.is_sure))

    def _is_sentence(self, cell: Statement) -> bool:
        """Whether a cell can stand alone. A name or a value needs the rest of its row."""
        text = self._plain.document[cell.span]
        return len(text.split()) >= _LEAST_WORDS and (text.endswith(".") or self._binds(text))

    def _introduced(self, item: Statement) -> Statement:
        """Give a bare item the line that introduces its list, which makes it a requirement."""
        document = self._plain.document
        if item.record or self._binds(item.wording(document)):
            return item
        outermost = self._outline.block_at(next(iter(item.lead_ins), item.span))
        above = line_over(document, outermost)
        if above is None or self._outline.block_at(above).kind is Kind.HEADING:
            return item
        text = document[above]
        introduces = text.endswith(":") or (outermost.kind is Kind.ITEM and self._binds(text))
        return replace(item, lead_ins=(above, *item.lead_ins)) if introduces else item

    def _row(self, row: Block, cited: Span) -> Statement:
        merged = (cell for _, cell in row.merged if cell.start < cell.end <= row.span.start)
        above = tuple(dict.fromkeys(merged))
        cells = self._plain.touching(row.span)
        if not cells:
            section = Section(self._outline.headings_at(row.span), (row,))
            return Statement(row.span, row, section, lead_ins=above)
        column = next((s.column for s in cells if cited != row.span and s.span.overlaps(cited)), "")
        return replace(cells[0], span=row.span, lead_ins=above, column=column)


def pieces_of(statement: Statement) -> list[Span]:
    return [span for _, span in statement.parts] or [statement.span]
