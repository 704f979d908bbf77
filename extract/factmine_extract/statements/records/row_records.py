"""Records that are the rows of a table: for each column that may hold ids, one reading."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import replace

from factmine_extract.statements.labels import (
    Label,
    Style,
    cell_label,
    declared_label,
    leading_label,
)
from factmine_extract.statements.records.hints import ColumnRole
from factmine_extract.statements.records.record import IdPlace, PrintedRecord
from factmine_extract.statements.records.senses import OTHER_SCHEME, REQUIREMENT_NAME, Senses
from factmine_extract.statements.statement_text import stacked_names
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Block, Span
from factmine_ingest.markers import LIST_NUMBER, ends_sentence
from factmine_ingest.tables import Table

_SAMPLE = 60
"""The number of rows by which a column is judged."""
_MOST = 0.6
_USER_SAYS = 10
_CAPTION = re.compile(r"[^\W\d_]+(?: [^\W\d_]+){,4}:?")
_MATRIX_COLUMN = WORDS.phrases("statements.matrix_columns")


@dataclass(frozen=True, slots=True)
class _ColumnRoles:
    """The names of a table's columns, and the index of the column that has each role."""

    names: list[str]
    id: int
    text: int
    title: int | None
    condition: int | None
    additions: list[int]


class RecordTables:
    """A reader that takes tables in order, since one with no header may continue the last."""

    def __init__(self, senses: Senses) -> None:
        self._senses, self._document = senses, senses.document
        self._last_names: list[str] = []

    def records(self, table: Table) -> list[PrintedRecord]:
        """Return a table's records. A card, or a table with no column of ids, has none."""
        rows, headers, width = table.rows, table.header, table.width
        names = stacked_names(self._document, table)
        if not headers and len(self._last_names) == width:
            names = self._last_names
        names = [*names, *[""] * (width - len(names))]
        if card := self._card(table, names):
            return [card]
        lines = table.body
        if any(captions := self._captions(list(filter(_has_cells, rows)), width)):
            names = [caption or name for caption, name in zip(captions, names, strict=True)]
            lines = [self._below(captions, row) for row in rows]
        body = list(filter(_has_cells, lines)) or [
            row for row in lines if len({*filter(_is_filled, row.filled)}) > 1
        ]
        sample = body[:: len(body) // _SAMPLE + 1]
        columns = [[self._cell(row, n) for row in sample] for n in range(width)]
        is_box = not any(names) and len(body) < max(len(rows), 2)
        records: list[PrintedRecord] = []
        for roles in self._roles(names, columns) if body else ():
            candidates = self._rows(lines, roles)
            texts = (self._document[record.text[0]] for record in candidates if record.text)
            # A box has an id and a title over its text.
            records += (
                candidates if not is_box or any(map(self._senses.is_statement, texts)) else ()
            )
        counts = Counter(record.slot for record in records)
        for record in records:
            record.share_of_rows = counts[record.slot] / max(counts.values())
        self._last_names = names if records else self._last_names
        return records

    def _card(self, table: Table, names: list[str]) -> PrintedRecord | None:
        """Read a table whose only id stands in a row of short fields, with the text below."""
        body, roles = table.body, [self._senses.role_of(name) for name in names]
        if not body or ColumnRole.ID not in roles or ColumnRole.TEXT in roles:
            return None
        row, index = body[0], roles.index(ColumnRole.ID)
        label = declared_label(self._cell(row, index))
        texts = (self._document[cell] for cell in row.cells)
        if not label or label.style is not Style.TAG or any(map(self._senses.is_statement, texts)):
            return None
        others = (cell_label(self._cell(other, index)) for other in body[1:])
        if any(
            other and other.shape == label.shape and other.family == label.family
            for other in others
        ):
            return None
        card = PrintedRecord(label, IdPlace.ABOVE, 0, table.rows[0].span.start, row.span.end)
        card.attributes = [
            (name, cell)
            for n, (name, cell) in enumerate(zip(names, row.cells, strict=False))
            if n != index and _is_filled(cell)
        ]
        card.title = _span_at(
            row, roles.index(ColumnRole.TITLE) if ColumnRole.TITLE in roles else None
        )
        return card

    def _captions(self, rows: Sequence[Block], width: int) -> list[str]:
        """Return for each column the name that most of its cells repeat as their first line."""
        sample, captions = rows[:_SAMPLE], []
        for index in range(width):
            cells = [self._cell(row, index).partition("\n") for row in sample]
            tops = Counter(top for top, _, rest in cells if rest and _CAPTION.fullmatch(top))
            top, count = max(tops.items(), key=lambda item: item[1], default=("", 0))
            is_usual = count > 1 and 2 * count > len(sample)
            captions.append(top if is_usual and not self._senses.obliges(top) else "")
        return captions

    def _below(self, captions: list[str], row: Block) -> Block:
        """Return the row with the captions left out of its cells."""
        cells = (
            Span(cell.start + len(caption) + 1, cell.end)
            if caption and self._document[cell].startswith(f"{caption}\n")
            else cell
            for cell, caption in zip(row.cells, captions, strict=False)
        )
        return replace(row, cells=tuple(cells))

    def _roles(self, names: list[str], columns: list[list[str]]) -> Iterator[_ColumnRoles]:
        senses, indices = self._senses, range(len(names))
        named = [senses.role_of(name) for name in names]
        ids = [n for n in indices if self._holds_ids(columns[n], named[n], is_first=not n)]
        scores = [self._text_score(names[n], named[n], columns[n]) for n in indices if ids]
        for id_ in ids:
            text = senses.shown_columns.get(len(names), _text_column(id_, scores, columns))
            rest = [n for n in indices if n not in (id_, text)]
            titles = (
                n for n in rest if named[n] is ColumnRole.TITLE and columns[n] != columns[id_]
            )
            conditions = (n for n in rest if self._is_condition(named[n], columns[n]))
            additions = [n for n in rest if _may_hold_additions(names[n], named[n])]
            title, condition = next(titles, None), next(conditions, None)
            yield _ColumnRoles(names, id_, text, title, condition, additions)

    def _holds_ids(self, cells: list[str], role: ColumnRole | None, *, is_first: bool) -> bool:
        filled = [cell for cell in cells if cell]
        labels = [found[0] for cell in filled if (found := self._id_in(cell, role))]
        is_counted = all(label.style is Style.COUNTER for label in labels)
        may_count = is_first or role is ColumnRole.ID
        # The values of a card may each be a code, but of another shape.
        alike = max(Counter(label.shape.partition("0")[0] for label in labels).values(), default=0)
        is_lone = len(filled) == 1 < len(cells)
        return alike > len(filled) / 2 and (may_count or not (is_counted or is_lone))

    def _id_in(self, cell: str, role: ColumnRole | None) -> tuple[Label, int] | None:
        """Return the id in a cell, and the offset of any text after it."""
        for label, start, end in self._senses.told_ids.within(cell):
            if start < 2 and len(cell) - end < 2:
                return label, len(cell)
        if whole := (declared_label if role is ColumnRole.ID else cell_label)(cell):
            return whole, len(cell)
        printed = leading_label(cell)
        if printed is None or printed.label.style is Style.COUNTER:
            return None
        is_text = self._senses.is_statement(cell[printed.end :]) or cell.count(" ") > 3
        # An id may have a mark or a short title under it.
        return (printed.label, printed.end if is_text else len(cell)) if is_text or role else None

    def _cell(self, row: Block, index: int) -> str:
        return self._document[row.cells[index]] if index < len(row.cells) else ""

    def _text_score(self, name: str, role: ColumnRole | None, cells: list[str]) -> float:
        senses = self._senses
        if senses.hints.role_of(name):
            return _USER_SAYS if role is ColumnRole.TEXT else -_USER_SAYS
        is_named = (role is ColumnRole.TEXT) * (1 + bool(REQUIREMENT_NAME.search(name)))
        worded = sum(
            senses.obliges(cell) / 2
            + senses.binds(cell) * 1.5
            + senses.is_statement(cell)
            + is_named
            for cell in cells
            if " " in cell
        )
        is_other = role not in (None, ColumnRole.TEXT) or OTHER_SCHEME.search(name)
        is_terse = not is_named and all(cell.count(" ") < 2 for cell in cells)
        length = min(sum(map(len, cells)) / len(cells) / 200, 0.5)
        return _variety(cells) * worded / len(cells) + length - 1.5 * bool(is_other) - 2 * is_terse

    def _is_condition(self, role: ColumnRole | None, cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        opened = sum(self._senses.language.conditions.match(cell) is not None for cell in filled)
        is_open = opened > _MOST * len(filled) and not any(map(self._senses.binds, filled))
        return role is ColumnRole.CONDITION or (role is None and is_open)

    def _rows(self, rows: Sequence[Block], roles: _ColumnRoles) -> list[PrintedRecord]:
        senses, names = self._senses, roles.names
        role = senses.role_of(names[roles.id])
        is_named = senses.role_of(names[roles.text]) is ColumnRole.TEXT
        is_named = is_named or len(names) in senses.shown_columns
        is_declared, is_declared_by_id = (
            self._is_declared(roles, n) for n in (roles.text, roles.id)
        )
        last, records = None, []
        for row in rows:
            text, printed = self._text_in(row, roles, is_named=is_named), self._cell(row, roles.id)
            if printed and (found := self._id_in(printed, role)):
                last = self._record(row, found, text, roles)
                # The text's column says nothing of words that stand in the id's own cell.
                last.is_declared = is_declared if last.id_cell else is_declared_by_id
                records.append(last)
            elif printed:
                last = None
            elif last and text and text not in last.text[-1:]:
                if self._goes_on(last, row, text, roles):
                    last.text.append(text)
                    last.end = row.span.end
                else:
                    last = None
        for record, following in pairwise(records):
            if following.label.extends(record.label) and self._is_subhead(record):
                record.title, record.text = record.text[0], []
        return records

    def _is_subhead(self, record: PrintedRecord) -> bool:
        """Whether its id and words share the only cell of their row, and lay nothing down."""
        is_alone = record.text and not (record.id_cell or record.attributes)
        return bool(is_alone) and not self._senses.obliges(self._document[record.text[0]])

    def _is_declared(self, roles: _ColumnRoles, text: int) -> bool:
        """Whether the column names, or the user, say that the table holds requirements."""
        names = roles.names
        return (
            any(REQUIREMENT_NAME.search(names[n]) for n in (roles.id, text))
            or bool(self._senses.hints.role_of(names[text]))
            or any(map(_MATRIX_COLUMN.search, names))
        )

    def _record(
        self, row: Block, found_id: tuple[Label, int], text: Span | None, roles: _ColumnRoles
    ) -> PrintedRecord:
        document, id_cell = self._document, row.cells[roles.id]
        label, end = found_id
        record = PrintedRecord(label, IdPlace.COLUMN, 0, row.span.start, row.span.end)
        record.slot, record.columns = roles.names[roles.id], roles.names
        after_id = document[id_cell][end:]
        if after_id and not self._outranks(text, after_id):
            record.text, text = [Span(id_cell.start + end, id_cell.end)], id_cell
        else:
            record.text, record.id_cell = [self._without_id(text, label)] if text else [], id_cell
        record.title, record.condition = _span_at(row, roles.title), _span_at(row, roles.condition)
        if record.condition and not any(map(str.isalnum, document[record.condition])):
            record.condition = None
        record.attributes = [
            (roles.names[n], cell)
            for n, cell in enumerate(row.filled)
            if _is_filled(cell) and n != roles.id and cell != text
        ]
        added = filter(None, (_span_at(row, n) for n in roles.additions))
        record.additions = [cell for cell in added if self._adds(document[cell])]
        return record

    def _outranks(self, text: Span | None, after_id: str) -> bool:
        """Whether the text column holds the duty, so that the words by the id are a title."""
        obliges = self._senses.obliges
        is_title = not (obliges(after_id) or ends_sentence(after_id) or ". " in after_id)
        return bool(text and is_title and obliges(self._document[text]))

    def _text_in(self, row: Block, roles: _ColumnRoles, *, is_named: bool) -> Span | None:
        """Return the cell with a row's text. In a list of things, that may be a remark."""
        text = _span_at(row, roles.text)
        if text is None or is_named or self._senses.is_statement(self._document[text]):
            return text
        return next((c for c in row.cells if self._senses.binds(self._document[c])), text)

    def _adds(self, cell: str) -> bool:
        is_named = REQUIREMENT_NAME.search(cell.partition(":")[0]) and ":" in cell
        return self._senses.binds(cell) or bool(is_named)

    def _goes_on(self, record: PrintedRecord, row: Block, text: Span, roles: _ColumnRoles) -> bool:
        words = self._document[text]
        is_open = not record.text or not self._document[record.text[-1]].endswith(".")
        return (
            roles.id in dict(row.merged)
            or words[0].islower()
            or LIST_NUMBER.match(words) is not None
            or (is_open and (ends_sentence(words) or words[0] in "•-–"))
        )

    def _without_id(self, text: Span, label: Label) -> Span:
        found = leading_label(self._document[text])
        repeats = found and found.label == label and text.start + found.end < text.end
        return Span(text.start + found.end, text.end) if found and repeats else text


def _text_column(id_: int, scores: list[float], columns: list[list[str]]) -> int:
    """Choose the column of the text, favouring the first with words to the right of the ids."""
    others = [n for n in range(len(columns)) if n != id_]
    beside = next((n for n in others[id_:] if " " in "".join(columns[n])), None)
    return max(others, key=lambda n: scores[n] + (n == beside) - (n < id_) / 2)


def _variety(cells: list[str]) -> float:
    """Return 1, or less for a column whose cells are much the same sentence."""
    runs = [tuple(words[n : n + 3]) for words in map(str.split, cells) for n in range(len(words))]
    return min(2 * len(set(runs)) / len(runs), 1) if runs else 1


def _may_hold_additions(name: str, role: ColumnRole | None) -> bool:
    is_free = role in (None, ColumnRole.TEXT)
    return bool(is_free and REQUIREMENT_NAME.search(name) and not OTHER_SCHEME.search(name))


def _has_cells(row: Block) -> bool:
    return sum(map(_is_filled, row.cells)) > 1


def _is_filled(cell: Span) -> bool:
    return cell.end > cell.start


def _span_at(row: Block, index: int | None) -> Span | None:
    """Return a row's cell. One merged down counts in each row, but one merged across only once."""
    if index is None or index >= len(row.cells):
        return None
    cell = row.filled[index]
    return cell if _is_filled(cell) and cell not in row.filled[:index] else None
