"""The parameters in a table."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby, takewhile
from operator import or_

from factmine_extract.text.languages import WORDS
from factmine_extract.text.quantities import has_scale_note
from factmine_extract.values.column_roles import (
    FIGURE,
    NOTHING,
    Holds,
    TableColumn,
    is_side_by_side,
    names_roles,
    read_columns,
)
from factmine_extract.values.label_parts import read_label
from factmine_extract.values.label_units import UNIT_ALONE
from factmine_extract.values.stated import StatedValue, ValueLabel, Which
from factmine_ingest.document import Block, Document, Kind, Span
from factmine_ingest.locators import Unit

_YEAR = re.compile(r"(?:19|20)\d\d\b")
_MODEL = re.compile(r"[A-Za-z][- ]?\d")
_DATED = WORDS.regex("parameters.dated")
_FIRST_UNIT = re.compile(r"[(\[]?(\S+?)[)\]]?(?:\s+\1)*")
_NAMING = (Holds.LABEL, Holds.SYMBOL)
_LONGEST_SUBHEAD = 90
_SECTION_WORDS = 2


@dataclass(frozen=True, slots=True)
class _RowName:
    name: ValueLabel
    labels: tuple[Span, ...]
    unit: Span | None


class Grids:
    """Reads a document's tables in turn, since one with no header may continue the last."""

    def __init__(self, document: Document, passed_over: Container[Span]) -> None:
        self._document, self._passed_over = document, passed_over
        self._last_headers: Sequence[Block] = ()
        self._column_names: dict[tuple[Span, ...], ValueLabel] = {}

    def parameters(self, rows: Sequence[Block], above: Sequence[Span]) -> Iterator[StatedValue]:
        """`above` has the lines before the table in its section, the nearest first."""
        for headers, body in self._parts(rows):
            columns = read_columns(self._document, headers, body)
            if any(column.is_named for column in columns if column.holds is Holds.VALUE):
                self._last_headers = headers
            notes = [cell for row in headers for cell in row.cells] + [*rows[0].cells[:1], *above]
            scale = next((span for span in notes if has_scale_note(self._document[span])), None)
            named = [cell for c in columns if c.holds is not Holds.VALUE for cell in c.header]
            setting = " ".join(self._document[span] for span in dict.fromkeys([*named, *above]))
            is_charted = _is_charted(columns)
            if is_side_by_side(self._document, columns) and not any(
                c.holds is Holds.UNIT for c in columns
            ):
                columns, is_charted = [TableColumn(column.holds) for column in columns], False
            shared = StatedValue(ValueLabel(), (), {}, rows[0].span, {}, None, scale)
            shared = replace(
                shared, setting=setting, table=body[0].span.start, is_charted=is_charted
            )
            read = [row for row in body if row.span not in self._passed_over]
            yield from self._of_body(read, columns, shared)

    def _parts(self, rows: Sequence[Block]) -> Iterator[tuple[Sequence[Block], Sequence[Block]]]:
        """Yield each header with its rows. A header may recur further down, with other columns."""
        count = sum(1 for _ in takewhile(self._is_header, rows[:-1]))
        if count and not self._names_columns(rows[:count], rows[count:]):
            count = 0
        headers, body = list(rows[:count]), []
        width = len(rows[0].cells)
        if not headers and self._last_headers and len(self._last_headers[-1].cells) == width > 3:
            headers = list(self._last_headers)
        for row in rows[count:]:
            if row.span in self._passed_over or not names_roles(self._document, row):
                body.append(row)
            elif body:
                yield headers, body
                headers, body = [row], []
            else:
                headers = [*headers[:count], row]
        if body:
            yield headers, body

    def _is_header(self, row: Block) -> bool:
        """Whether it is a header row that states no value, or a row of units under the header."""
        texts = [text for cell in row.cells[1:] if (text := self._document[cell])]
        units = sum(UNIT_ALONE.fullmatch(text) is not None for text in texts)
        is_named = row in self._document.table_of(row).header
        if row.kind is not Kind.FIRST_ROW:
            return is_named or 1 < units == len(texts)
        has_figures = any(FIGURE.match(text) and not _YEAR.match(text) for text in texts)
        return is_named and not (has_figures and (units or not row.is_header))

    def _names_columns(self, headers: Sequence[Block], body: Sequence[Block]) -> bool:
        """Whether the first rows are a header. In a list of pairs, the first value may be words."""
        filled = [cell for cell in headers[0].cells if cell.end > cell.start]
        is_marked = headers[0].is_header or len(headers) > 1 or len(filled) > 2
        is_cornered = headers[0].cells[0] not in filled
        return is_marked or is_cornered or names_roles(self._document, headers[0]) or len(body) == 1

    def _of_body(
        self, body: Sequence[Block], columns: list[TableColumn], shared: StatedValue
    ) -> Iterator[StatedValue]:
        last: _RowName | None = None
        group = None
        for row in body:
            cells = [*row.filled, *[Span(0, 0)] * (len(columns) - len(row.cells))]
            distinct = {cell for cell in cells if cell.end > cell.start}
            if (
                len(distinct) == 1
                and len(columns) > 1
                and not FIGURE.match(self._document[row.span].strip())
            ):
                (only,) = distinct
                group, last = (only if only.end - only.start < _LONGEST_SUBHEAD else None), None
                continue
            in_row = replace(shared, place=row.span, group=group)
            if not any(column.header for column in columns) and len(distinct) > 1:
                pairs = list(self._pairs(row, in_row))
                if len(pairs) > 1 or not any(
                    c.holds in (Holds.UNIT, Holds.CONDITION) for c in columns
                ):
                    yield from pairs
                    continue
            last = self._under(group, self._row_name(cells, columns, last))
            yield from self._of_row(cells, columns, last, in_row)
            if WORDS.regex("parameters.total").match(self._document[row.span]):
                group = None

    def _under(self, group: Span | None, row: _RowName) -> _RowName:
        """Under "Tensile strength", a row may say only "Yield", or "at 80 °C"."""
        if group is None or _length(row.name) > _SECTION_WORDS or row.name.symbols:
            return row
        above = read_label(self._document.text, group)
        if not row.labels:
            return _RowName(above | row.name, (group,), row.unit)
        return replace(
            row, name=replace(row.name, names=(*row.name.names, *(above | row.name).names))
        )

    def _pairs(self, row: Block, shared: StatedValue) -> Iterator[StatedValue]:
        """With no header, a cell of words names the one after it."""
        text = self._document.text
        cells = [cell for cell in row.cells if self._document[cell].strip(" :=")]
        index = 0
        while index + 1 < len(cells):
            label, value = cells[index : index + 2]
            name = read_label(text, label)
            if not (name.names or name.symbols) or FIGURE.match(text, label.start, label.end):
                index += 1
                continue
            after = cells[index + 2 : index + 3]
            unit = next((c for c in after if UNIT_ALONE.fullmatch(self._document[c])), name.unit)
            yield replace(shared, name=name, labels=(label,), values={name.which: value}, unit=unit)
            index += 2

    def _naming_cells(
        self, cells: list[Span], columns: list[TableColumn]
    ) -> tuple[dict[Span, ValueLabel], Span | None]:
        """Read a row's labels, symbols and conditions, and say which cell is its main label."""
        text = self._document.text
        parts: dict[Span, ValueLabel] = {}
        main = None
        first_value = next((n for n, c in enumerate(columns) if c.holds is Holds.VALUE), len(cells))
        for n, (cell, column) in enumerate(zip(cells, columns, strict=False)):
            if cell in parts or NOTHING.fullmatch(self._document[cell]):
                continue
            if column.holds is Holds.CONDITION:
                parts[cell] = ValueLabel(conditions=(cell,))
            elif column.holds in _NAMING and (n < first_value or column.is_named):
                parts[cell] = read_label(text, cell, is_symbol=column.holds is Holds.SYMBOL)
                # A word or two before the label name a section of the table.
                is_section = main is None or len(parts[main].names[0].senses) <= _SECTION_WORDS
                is_fuller = main is None or _length(parts[cell]) >= _length(parts[main])
                if parts[cell].names and is_section and (is_fuller or column.is_named):
                    main = cell
        return parts, main

    def _row_name(
        self, cells: list[Span], columns: list[TableColumn], above: _RowName | None
    ) -> _RowName:
        parts, main = self._naming_cells(cells, columns)
        labels = [cell for cell, part in parts.items() if part.names or part.symbols]
        name = reduce(or_, parts.values(), ValueLabel())
        others = [cell for cell in labels if parts[cell].names and cell != main]
        if main and others:
            # A later cell may say the rest of the name, or only under which conditions it holds.
            name = replace(
                name,
                names=(*parts[main].names, *name.names),
                asides=name.asides.union(*(parts[cell].names[0].senses for cell in others)),
                conditions=(*name.conditions, *(cell for cell in others if cell > main)),
            )
        units = (c for c, column in zip(cells, columns, strict=False) if column.holds is Holds.UNIT)
        has_unit = any(cell.end > cell.start for cell in units)
        if above and not labels:
            kept = replace(above.name, conditions=name.conditions)
            return _RowName(kept, above.labels, None if has_unit else above.unit)
        return _RowName(name, tuple(labels), None)

    def _of_row(
        self, cells: list[Span], columns: list[TableColumn], row: _RowName, shared: StatedValue
    ) -> Iterator[StatedValue]:
        valued = [n for n, column in enumerate(columns) if column.holds is Holds.VALUE]

        def kind(n: int) -> tuple[tuple[Span, ...], int]:
            return columns[n].heading, 0 if columns[n].which else n

        is_shared = self._is_for_all_models(cells, [columns[n] for n in valued], valued)
        for (heading, _), group in groupby(valued, key=kind):
            indexes = list(group)
            roles = self._filled_roles(cells, columns, indexes, row)
            unit = columns[indexes[0]].unit or self._unit_beside(cells, columns, indexes[-1])
            parameter = replace(
                shared,
                values={which: cells[n] for which, n in roles.items()},
                headers={
                    which: columns[n].header[-1]
                    for which, n in roles.items()
                    if columns[n].is_named
                },
                unit=self._bare(unit or row.name.unit or row.unit),
            )
            if is_shared and row.labels:
                yield replace(parameter, name=row.name, labels=row.labels, is_whole=False)
            elif row.labels:
                yield replace(parameter, name=row.name, labels=row.labels, heading=heading)
            if heading and roles:
                yield replace(
                    parameter,
                    name=self._column_name(heading),
                    labels=heading,
                    heading=_row_heading(cells, row, indexes[0]),
                    group=None,
                    is_across=True,
                )

    def _filled_roles(
        self, cells: list[Span], columns: list[TableColumn], indexes: list[int], row: _RowName
    ) -> dict[Which | None, int]:
        """Return the index of the row's cell for each role, among the columns of one value."""
        filled = [n for n in indexes if not NOTHING.fullmatch(self._document[cells[n]])]
        roles: dict[Which | None, int] = {
            columns[n].which or row.name.which: n for n in filled if cells[n] not in row.labels
        }
        if len(roles) > 1 and len({cells[n] for n in roles.values()}) == 1:
            return {None: filled[0]}  # One cell spans Min, Typ and Max.
        return roles

    def _column_name(self, heading: tuple[Span, ...]) -> ValueLabel:
        if heading not in self._column_names:
            names = (read_label(self._document.text, cell) for cell in heading)
            self._column_names[heading] = reduce(or_, names)
        return self._column_names[heading]

    def _is_for_all_models(
        self, cells: list[Span], columns: list[TableColumn], at: list[int]
    ) -> bool:
        """A page prints once, in any column, what the models of a family share."""
        headings = [" ".join(self._document[span] for span in column.heading) for column in columns]
        if self._document.unit is not Unit.PAGE or len(set(headings)) < max(len(columns), 2):
            return False
        filled = [n for n in at if cells[n].end > cells[n].start]
        return len(filled) == 1 and all(_MODEL.search(h) and not _DATED.search(h) for h in headings)

    def _unit_beside(self, cells: list[Span], columns: list[TableColumn], at: int) -> Span | None:
        """Return the row's cell in the next column of units to the right, or else to the left."""
        order = [*range(at + 1, len(columns)), *range(at - 1, -1, -1)]
        cell = next((cells[n] for n in order if columns[n].holds is Holds.UNIT), None)
        if (
            cell is None
            and at + 1 < len(cells)
            and UNIT_ALONE.fullmatch(self._document[cells[at + 1]])
        ):
            return cells[at + 1]
        return cell if cell and not NOTHING.fullmatch(self._document[cell]) else None

    def _bare(self, unit: Span | None) -> Span | None:
        found = _FIRST_UNIT.fullmatch(self._document.text, unit.start, unit.end) if unit else None
        return (
            Span(*found.span(1)) if found and found[1].count("(") == found[1].count(")") else unit
        )


def _is_charted(columns: list[TableColumn]) -> bool:
    """Whether the header names a role other than the label's, or heads several value columns."""
    has_role = any(column.is_named and column.holds is not Holds.LABEL for column in columns)
    return has_role or sum(bool(column.heading) for column in columns) > 1


def _row_heading(cells: list[Span], row: _RowName, column: int) -> tuple[Span, ...]:
    """Return what a row is about, for a value that is named by the header of `column`."""
    return row.labels[:1] or tuple(cell for cell in cells[:1] if column and cell.end > cell.start)


def _length(name: ValueLabel) -> int:
    return len(name.names[0].senses) if name.names else 0
