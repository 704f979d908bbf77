"""Fill the items of a long table without weighing each of its cells as a label.

The engine reads a sample of the rows. If it takes each field from one column in all of them, a
further row with a plain value in that column is read in the same way. Other rows go to the engine.
"""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass

from factmine_extract.matching.selection import Lookup
from factmine_extract.proposal import ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.values.column_roles import NOTHING, names_roles
from factmine_extract.values.label_words import name_of
from factmine_extract.values.typed_reading import ValueReader
from factmine_ingest.document import Block, Document, Span

LONG = 500
"""A table is long from this many rows."""
_SAMPLED = 100
_SHAPE = str.maketrans("23456789", "1" * 8)
_ONE_NUMBER = re.compile(r"\D*(?!0\d)\d[\d.,]*\D*")
"""With a leading zero, it may be a serial number."""
_SHORT_PHRASE = re.compile(r"[^\s:]+(?: [^\s:]+){,11}")

Lookups = Mapping[Query, Lookup]


@dataclass(frozen=True, slots=True)
class _ColumnPattern:
    """A proposal with its row left open. A number stands for the row's cell in that column."""

    example: ValueProposal
    value: int
    item: int
    labels: tuple[Span | int, ...]
    unit: Span | int | None

    def in_row(self, cells: Sequence[Span], item: str) -> ValueProposal:
        like, unit = self.example, self.unit
        return ValueProposal(
            cells[self.value],
            cells[self.value],
            like.basis,
            tuple([cells[label] if isinstance(label, int) else label for label in self.labels]),
            cells[unit] if isinstance(unit, int) else unit,
            item,
            end=like.end,
            scale=like.scale,
            condition=like.condition,
        )


class _ColumnReader:
    """Reads one field from the rows of one table."""

    def __init__(self, table: "_LongTable", query: Query, pattern: _ColumnPattern) -> None:
        self._document, self._values = table.document, table.values
        self._query, self.pattern = query, pattern
        self._is_numeric = query.field.type.is_numeric
        self._known: dict[tuple[str, str], bool] = {}
        self._units = {self._unit(row.cells)[1] for row in table.sample}
        names = [set(name_of(self._document[cell]).senses) for cell in table.header.cells]
        header = names.pop(pattern.value)
        self._is_alone = all(map(header.isdisjoint, names))
        asked = {sense for name in query.names for sense in name.senses}
        self._lacking = asked - header

    def explains(self, row: Block, proposals: list[ValueProposal]) -> bool:
        """Whether these, which the engine made for a row, are what the pattern gives."""
        # "Pump 3" completes "Mass" to "pump mass", and "Valve 1" does not.
        if self._lacking.intersection(name_of(self._document[row.cells[self.pattern.item]]).senses):
            return False
        return self.read(row) in (None, proposals)

    def read(self, row: Block) -> list[ValueProposal] | None:
        """Return the row's proposals, or None to leave the row to the engine."""
        cells, pattern = row.cells, self.pattern
        item, cell = self._document[cells[pattern.item]], cells[pattern.value]
        if NOTHING.fullmatch(item):
            return None
        if cell.start == cell.end:
            return [] if self._is_alone else None
        text, (unit, unit_text) = self._document[cell], self._unit(cells)
        if unit_text not in self._units or (unit and not unit_text):
            return None
        # Whether one number is a value does not depend on its digits. The gate reads each anyway.
        key = text.translate(_SHAPE) if self._is_numeric else text, unit_text
        if (is_plain := self._known.get(key)) is None:
            is_plain = self._known[key] = self._is_plain(cell, unit)
        return [pattern.in_row(cells, item)] if is_plain else None

    def _unit(self, cells: Sequence[Span]) -> tuple[Span | None, str]:
        unit = self.pattern.unit
        span = cells[unit] if isinstance(unit, int) else unit
        return span, self._document[span] if span else ""

    def _is_plain(self, cell: Span, unit: Span | None) -> bool:
        """Whether the cell is one value of the field's kind, and nothing else."""
        text, query = self._document[cell], self._query
        if not (_ONE_NUMBER if self._is_numeric else _SHORT_PHRASE).fullmatch(text):
            return False
        values = self._values.read_by_label(query.field, cell, unit)
        return [value.span for value in values] == [
            cell
        ] and not self._values.language.undecided.match(text)


class _LongTable:
    def __init__(self, document: Document, values: ValueReader, rows: list[Block]) -> None:
        self.document, self.values = document, values
        self.header, self._rows = rows[0], rows
        self._step = len(rows) // _SAMPLED
        regular = [(n, row) for n, row in enumerate(rows) if n and self._is_regular(row)]
        self.sample = [row for n, row in regular if self._is_sampled(n)]
        self.unsampled = [row.span for n, row in regular if not self._is_sampled(n)]

    def readers(self, lookups: Lookups) -> dict[Query, _ColumnReader]:
        """Return a reader for each field, or none at all: the engine reads all fields at once."""
        found = {query: self._reader(query, lookup) for query, lookup in lookups.items()}
        readers = {query: reader for query, reader in found.items() if reader}
        return readers if len(readers) == len(found) else {}

    def fill(
        self, readers: Mapping[Query, _ColumnReader], into: dict[Query, list[ValueProposal]]
    ) -> list[Span]:
        """Add the proposals of the unsampled rows to `into`, and return the rows that were read."""
        done, unsampled = [], set(self.unsampled)
        for row in self._rows[1:] if readers else ():
            read = [r.read(row) for r in readers.values()] if self._is_regular(row) else [None]
            if not all(read) and (row.is_header or names_roles(self.document, row)):
                break  # The columns below are other ones.
            if row.span in unsampled and None not in read:
                done.append(row.span)
                for query, proposals in zip(readers, read, strict=True):
                    into[query] += proposals or ()
        return done

    def _is_sampled(self, position: int) -> bool:
        """The first rows decide how a table is read, and a sorted one changes further down."""
        return position < _SAMPLED // 2 or position % self._step == 0

    def _is_regular(self, row: Block) -> bool:
        return len(row.cells) == len(self.header.cells) and not (row.merged or row.is_header)

    def _reader(self, query: Query, lookup: Lookup) -> _ColumnReader | None:
        if query.subject or query.conditions:
            return None  # Any one row may fit best.
        by_row = [
            (row, [p for p in lookup.proposals if row.span.contains(p.holder)])
            for row in self.sample
        ]
        patterns = (
            self._pattern(row, proposal) for row, proposals in by_row for proposal in proposals
        )
        pattern = next(filter(None, patterns), None)
        reader = _ColumnReader(self, query, pattern) if pattern else None
        return reader if reader and all(reader.explains(*pair) for pair in by_row) else None

    def _pattern(self, row: Block, proposal: ValueProposal) -> _ColumnPattern | None:
        columns = {cell: n for n, cell in enumerate(row.cells)}
        items = [n for n, cell in enumerate(row.cells) if self.document[cell] == proposal.item]
        if proposal.value not in columns or len(items) != 1:
            return None
        labels = tuple(columns.get(span, span) for span in proposal.labels)
        unit = columns.get(proposal.unit, proposal.unit) if proposal.unit else None
        if any(isinstance(place, Span) and row.span.contains(place) for place in (*labels, unit)):
            return None
        return _ColumnPattern(proposal, columns[proposal.value], items[0], labels, unit)


class LongTables:
    """The long tables of one document."""

    def __init__(self, document: Document, values: ValueReader, set_aside: Sequence[Span]) -> None:
        skipped = set(set_aside)
        kept = (
            [rows[0], *(row for row in rows[1:] if row.span not in skipped)]
            for rows in (table.rows for table in document.tables)
        )
        self._tables = [_LongTable(document, values, rows) for rows in kept if len(rows) >= LONG]

    def search(self, engine: Callable[[Set[Span]], Lookups]) -> Lookups | None:
        """`engine` is given the rows to pass over. Return None if it must read them all."""
        if not self._tables:
            return None
        unsampled = {span for table in self._tables for span in table.unsampled}
        lookups = engine(unsampled)
        readers = {
            table: by_query for table in self._tables if (by_query := table.readers(lookups))
        }
        further: dict[Query, list[ValueProposal]] = {query: [] for query in lookups}
        done = {span for table in readers for span in table.fill(readers[table], further)}
        if not done:
            return None
        if done != unsampled:
            lookups = engine(done)
            # One of the other rows may have a better label than the column's.
            if not all(table.readers(lookups) for table in readers):
                return None
        for query, proposals in further.items():
            lookups[query].proposals += proposals
        return lookups
