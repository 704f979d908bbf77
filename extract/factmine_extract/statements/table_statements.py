"""The statements in a table."""

import re
from collections.abc import Iterator, Sequence

from factmine_extract.statements.records.record import IdPlace, RecordIndex, RecordState
from factmine_extract.statements.sections import Section, caption_of
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import column_names, stacked_names
from factmine_extract.text.imperatives import is_verb
from factmine_extract.text.languages import WORDS, language_of
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Block, Document, Span
from factmine_ingest.markers import OBLIGATION
from factmine_ingest.tables import Table

REQUIREMENT_COLUMN = re.compile(
    rf"(?:[\w-]+ ){{0,2}}{WORDS.pattern('statements.requirement_column')}"
    rf"(?: {WORDS.pattern('statements.requirement_column_suffix')})?:?",
    re.IGNORECASE,
)
_LONGEST_NAME = 40
"""The most characters in a field's name. A longer first cell of a card's row is content."""


def table_statements(
    document: Document,
    table: Table,
    section: Section,
    records: RecordIndex,
) -> Iterator[Statement]:
    rows, width = table.rows, table.width
    if _is_card(rows, records):
        yield from _card_statements(document, rows, section, records)
        return
    header, caption = next(iter(table.header), None), caption_of(document, table)
    inherited = next((r.columns for row in rows for r in records.within(row.span)), [])
    names = stacked_names(document, table) or inherited
    columns, distinct = [*names, *[""] * width], column_names(names, width)
    for row in table.body:
        id_cell = next((record.id_cell for record in records.within(row.span)), None)
        beside = {cell: index for index, cell in reversed(list(enumerate(row.filled)))}
        named = tuple(
            (distinct[index], cell)
            for cell, index in sorted(beside.items(), key=lambda pair: pair[1])
            if cell.end > cell.start and cell != id_cell
        )
        for index, cell in enumerate(row.cells):
            if cell.end == cell.start or cell == id_cell:
                continue
            is_required = REQUIREMENT_COLUMN.fullmatch(columns[index])
            lead_ins = _subject(document, row, index, id_cell) if is_required else ()
            for label, part in records.cut(cell, document):
                for span in [part] if label or lead_ins else split_sentences(document.text, part):
                    yield Statement(
                        span,
                        row,
                        section,
                        label,
                        lead_ins,
                        None,
                        columns[index],
                        header,
                        named,
                        caption,
                    )


def _subject(document: Document, row: Block, index: int, id_cell: Span | None) -> tuple[Span, ...]:
    """Return the cells that say what a bare value, such as "≥ 40 L/s", is a value of."""
    text = document[row.cells[index]]
    is_order = " " in text and is_verb(text.partition(" ")[0].lower(), language_of(text))
    if text.count(" ") > 4 or OBLIGATION.search(text) or text.endswith(".") or is_order:
        return ()
    return tuple(cell for cell in row.cells[:index] if cell.end > cell.start and cell != id_cell)


def _is_card(rows: Sequence[Block], records: RecordIndex) -> bool:
    """Whether the table is a card: one requirement, with its field names down the left."""
    return any(
        record.state is not RecordState.OTHER
        and record.place in (IdPlace.ABOVE, IdPlace.HEADING, IdPlace.FIELD)
        for record in records.within(Span(rows[0].span.start, rows[-1].span.end))
    )


def _card_statements(
    document: Document, rows: Sequence[Block], section: Section, records: RecordIndex
) -> Iterator[Statement]:
    for row in rows:
        cells = [cell for cell in row.cells if cell.end > cell.start]
        name = document[cells[0]] if len(cells) > 1 else ""
        for cell in cells[1:] if 0 < len(name) <= _LONGEST_NAME else cells:
            column = "" if cell == cells[0] else name
            for label, part in records.cut(cell, document):
                for span in [part] if label else split_sentences(document.text, part):
                    yield Statement(span, row, section, label, column=column)
