"""Put a table's cells into words, with the names, the unit and the scale that they stand under."""

import re
from dataclasses import dataclass
from itertools import groupby

from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import one_line
from factmine_extract.text.languages import WORDS
from factmine_extract.text.numbers import NUMBER
from factmine_extract.text.units import CURRENCY, CURRENCY_SIGNS, UNIT
from factmine_ingest.document import Document, Kind, Span

_BARE = re.compile(rf"([<>≤≥~±]? ?[-−–+]?{NUMBER}(?: ?[-–] ?{NUMBER})?)|\(({NUMBER})\)")
_MEASURE = re.compile(rf"(?:{CURRENCY.pattern}|{UNIT})(?!\w)")
_ASIDE = re.compile(r"\s*[(\[]([^()\[\]]+)[)\]]")


@dataclass(frozen=True, slots=True)
class Choice:
    """The name of a row, a column or a section, and those of the others that it is not."""

    name: str
    all: tuple[str, ...]
    is_of_table: bool = True


@dataclass(frozen=True, slots=True)
class TableWords:
    document: Document
    keys: tuple[str, ...]
    """The first cell of each row."""
    columns: tuple[str, ...]

    def row_choice(self, cell: Statement) -> Choice:
        return Choice(self._key(cell), self.keys)

    def column_choice(self, cell: Statement) -> Choice:
        return Choice(cell.column, self.columns)

    def names_of(self, cell: Statement) -> tuple[Span, ...]:
        """Return the cells that name a cell's row and its column."""
        cells, header = cell.block.cells, cell.header
        # The text under an id may run on over several cells.
        index = next((n for n, span in enumerate(cells) if span.end > cell.span.start), 0)
        above = header.cells[index : index + 1] if header and len(cells) > 2 else ()
        named = (*cells[: min(index, 1)], *above)
        return tuple(span for span in named if span.end > span.start)

    def of_cell(self, cell: Statement) -> str:
        return f"{self._subject(cell)}{self._named(cell, cell.column, cell.span)}"

    def of_row(self, row: Statement) -> str:
        named = (
            self._named(row, "" if name.startswith("#") else name, span)
            for name, span in row.row
            if span != row.block.cells[0] and not self._is_unit_column(name)
        )
        return self._subject(row) + "; ".join(named)

    def _key(self, cell: Statement) -> str:
        return one_line(self.document[cell.block.cells[0]])

    def _subject(self, cell: Statement) -> str:
        return f"{key}: " if (key := self._key(cell)) else ""

    def _named(self, row: Statement, column: str, span: Span) -> str:
        text = one_line(self.document[span])
        if bare := _BARE.fullmatch(text):
            notes = [column, self._key(row), self.document[row.caption] if row.caption else ""]
            notes += [self.document[row.header.cells[0]] if row.header else ""]
            unit = self._unit(row, notes)
            text = _with_unit(one_line(bare[1] or f"-{bare[2]}", _scale(notes)), unit)
            column = _ASIDE.sub("", column) if unit and unit in column else column
        is_plain = not column or WORDS.phrases("claims.value_columns").fullmatch(column)
        return text if is_plain or column == self._key(row) else f"{column}: {text}"

    def _unit(self, row: Statement, notes: list[str]) -> str:
        for name, span in row.row:
            if self._is_unit_column(name):
                return self.document[span]
        for aside in (found[1] for note in notes[:2] for found in _ASIDE.finditer(note)):
            if not _scale([aside]) and (_MEASURE.search(aside) or " " not in aside):
                return aside
        return next((found[0] for note in notes if (found := CURRENCY.search(note))), "")

    def _is_unit_column(self, name: str) -> bool:
        return WORDS.phrases("claims.unit_columns").fullmatch(name) is not None


def table_words(reading: Reading) -> dict[Span, TableWords]:
    """Return the words of each row's table, under the span of the row."""
    document = reading.document
    tables: dict[Span, TableWords] = {}
    rows = (s for s in reading.statements if s.block.cells)
    table_of, number = {}, 0
    for block in document.blocks:
        number += block.kind is Kind.FIRST_ROW
        table_of[block.span] = number
    for _, group in groupby(rows, key=lambda s: table_of[s.block.span]):
        statements = list(group)
        keys = {one_line(document[s.block.cells[0]]): None for s in statements}
        columns = {s.column: None for s in statements if s.span != s.block.cells[0]}
        table = TableWords(document, tuple(keys), tuple(columns))
        tables |= {statement.block.span: table for statement in statements}
    return tables


def _with_unit(figure: str, unit: str) -> str:
    """A currency's sign goes before the figure, as in a sentence."""
    if unit and unit[0] in CURRENCY_SIGNS and figure[0].isdigit():
        return one_line(unit[0] + figure, unit[1:])
    return one_line(figure, unit)


def _scale(notes: list[str]) -> str:
    """Return the scale that the notes give, as a word that may follow a figure."""
    scales = WORDS.table("claims.scale_notes").items()
    spelled = (word for note in notes for pattern, word in scales if re.search(pattern, note))
    return next(spelled, "")
