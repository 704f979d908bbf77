"""Where the value of a label may stand: after it, beside it, or under it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from factmine_extract.text.languages import WORDS
from factmine_extract.values.fragments import Fragment, Fragments
from factmine_extract.values.label_candidates import LabelCandidate
from factmine_extract.values.label_roles import Roles
from factmine_extract.values.label_units import UNIT_ALONE, unit_in
from factmine_ingest.document import Block, Kind, Span

_FILLER = re.compile(r"[\W_]*(?<![☐☒☑✓✔✗—–-])")
_ASIDE_COLUMN = re.compile(rf"{WORDS.pattern('fields.aside_column')}\.?", re.IGNORECASE)
_UNIT_COLUMN = WORDS.regex("fields.unit_column")
_PLAIN_COLUMN = WORDS.regex("fields.plain_column")
_OPEN_ENDING = re.compile(rf"(?:[,-]| {WORDS.pattern('fields.open_endings')})$")


@dataclass(frozen=True, slots=True)
class Slot:
    span: Span
    first: Fragment | None = None
    """Its first fragment, or None if it is the rest of the label's own line."""
    header: Span | None = None
    """The name of the column or row that crosses the label here."""
    unit: Span | None = None


class Slots:
    def __init__(self, fragments: Fragments, roles: Roles) -> None:
        self._fragments, self._roles, self._document = fragments, roles, fragments.document

    def ways(self, label: LabelCandidate, *, typed: bool) -> Iterator[list[Slot]]:
        """Yield runs of slots, the likeliest first. A `typed` value is known by its look."""
        fragment = label.fragment
        if label.rest is not None:
            yield [Slot(self._running_on(label.rest, fragment), unit=label.unit)]
            return
        table, is_cell = fragment.table, self._fills_cell(label)
        heads_column = bool(table and is_cell and fragment.block is table[0])
        if table and heads_column and self._roles.has_labels_across(table):
            yield self._down_column(label, table)
            return
        in_row = self._along_row(label, table) if table else []
        beside = [] if is_cell and table else self._along_line(label)
        for slots in (beside, in_row if is_cell else []):
            yield self._up_to_label(slots, fragment, typed)
        if not is_cell and not beside and self._is_explained(label):
            yield self._up_to_label(in_row, fragment, typed)
        is_wide = len(fragment.block.cells) > 2
        if (
            table
            and heads_column
            and (typed or is_wide)
            and fragment.cell != fragment.block.cells[0]
        ):
            yield self._down_column(label, table)
        yield self._underneath(label, typed)

    def _fills_cell(self, label: LabelCandidate) -> bool:
        fragment = label.fragment
        ends = not self._document.text[label.span.end : fragment.cell.end].strip(" :")
        return ends and fragment.span.start == fragment.cell.start

    def _is_explained(self, label: LabelCandidate) -> bool:
        """Whether the label opens its cell, and what follows it there is small print."""
        fragment = label.fragment
        after = self._document.text[label.span.end : fragment.cell.end]
        return fragment.span.start == fragment.cell.start and len(after.split()) > 4

    def row_after(self, label: LabelCandidate) -> list[Slot]:
        """Return the rest of the row of a label that runs into its own explanation."""
        table = label.fragment.table
        return self._along_row(label, table) if table and self._is_explained(label) else []

    def _running_on(self, span: Span, fragment: Fragment) -> Span:
        """A value goes on to the next line only if that plainly continues it."""
        following = self._fragments.following(fragment)
        while following and following.cell == fragment.cell and span.end == fragment.span.end:
            is_open = len(fragment.text) > 60 or _OPEN_ENDING.search(fragment.text)
            if ":" in following.text or not (is_open or following.text[0].islower()):
                break
            span, fragment = Span(span.start, following.span.end), following
            following = self._fragments.following(fragment)
        return span

    def _down_column(self, label: LabelCandidate, table: list[Block]) -> list[Slot]:
        column = label.fragment.block.cells.index(label.fragment.cell)
        rows = [row for row in table[1:] if column < len(row.cells)]
        unit = label.unit
        if rows and UNIT_ALONE.fullmatch(self._document[rows[0].cells[column]]):
            unit, rows = self._bare_unit(rows[0].cells[column]), rows[1:]
        return [
            Slot(row.cells[column], cell[0], self._roles.item_cell(row, table), unit)
            for row in rows
            if (cell := self._fragments.in_cell(row.cells[column]))
        ]

    def _along_row(self, label: LabelCandidate, table: list[Block]) -> list[Slot]:
        row, text = label.fragment.block, self._document.text
        unit = label.unit
        slots: list[Slot] = []
        for column in range(row.cells.index(label.fragment.cell) + 1, len(row.cells)):
            cell, top = row.cells[column], table[0].cells[column : column + 1]
            header = top[0] if top and row is not table[0] and self._document[top[0]] else None
            name = self._document[header] if header else ""
            inside = self._fragments.in_cell(cell)
            if (
                not inside
                or _FILLER.fullmatch(self._document[cell])
                or _ASIDE_COLUMN.fullmatch(name)
            ):
                continue
            is_unit = UNIT_ALONE.fullmatch(self._document[cell]) and len(row.cells) > 2
            if _UNIT_COLUMN.fullmatch(name) or is_unit:
                unit = self._bare_unit(cell)
                slots = [replace(slot, unit=slot.unit or unit) for slot in slots]
                continue
            crosses = header and self._has_headers(table) and not _PLAIN_COLUMN.fullmatch(name)
            cell_unit = unit or (unit_in(text, header) if header else None)
            slots.append(Slot(cell, inside[0], header if crosses else None, cell_unit))
        return slots

    def _has_headers(self, table: list[Block]) -> bool:
        return len(table[0].cells) > 2 and not self._document[table[0].cells[0]].endswith(":")

    def _bare_unit(self, cell: Span) -> Span:
        found = UNIT_ALONE.fullmatch(self._document.text, cell.start, cell.end)
        return Span(*found.span(1)) if found else cell

    def _along_line(self, label: LabelCandidate) -> list[Slot]:
        cell = self._fragments.in_cell(label.fragment.cell)
        lines = [f for f in cell if f.span.overlaps(label.span)]
        if len(lines) > 1 and all(map(self._fragments.beside, lines)):
            return []  # Two labels, each with its value.
        others = [other for line in lines for other in self._fragments.beside(line)]
        unit = label.unit
        slots: list[Slot] = []
        for other in others:
            is_prose = not other.block.cells and other.cell.end - other.cell.start > 120
            if is_prose and other.block is not label.fragment.block:
                break
            if UNIT_ALONE.fullmatch(other.text):
                unit = self._bare_unit(other.span)
                slots = [replace(slot, unit=slot.unit or unit) for slot in slots]
            elif not _FILLER.fullmatch(other.text):
                slots.append(Slot(self._running_on(other.span, other), other, unit=unit))
        return slots

    def _up_to_label(self, slots: list[Slot], label: Fragment, typed: bool) -> list[Slot]:
        kept: list[Slot] = []
        for slot in slots:
            first = slot.first
            assert first is not None
            if _repeats_number(first, label):
                continue
            if first.is_preprinted and not slot.header:
                break
            is_worded = not any(map(str.isdigit, first.text)) and not (typed and slot.header)
            if (is_worded or not typed) and self._roles.is_label(first, label):
                if typed and self._fragments.in_cell(slot.span)[1:]:
                    kept.append(slot)  # A question, and under it the answer.
                break
            kept.append(slot)
        return kept

    def _underneath(self, label: LabelCandidate, typed: bool) -> list[Slot]:
        cell = self._fragments.in_cell(label.fragment.cell)
        line = [f for f in cell if f.span.overlaps(label.span)][-1]
        under = self._fragments.under(line)
        if under is None or under.is_preprinted or under.block.kind is Kind.HEADING:
            return []
        if line.box is None and under.cell != line.cell and (line.table or under.table):
            return []
        left = self._fragments.beside(under, leftwards=True)[:1]
        if any(self._roles.is_worded_as_label(other.text) for other in left):
            return []  # It is the value of the label to its left.
        if not typed and not self._stands_out(label, line, under):
            return []
        slots = [Slot(self._running_on(under.span, under), under, unit=label.unit)]
        while under.block.kind is Kind.ITEM and under.block is not line.block:
            following = self._fragments.following(self._fragments.in_cell(under.cell)[-1])
            if following is None or following.block.kind is not Kind.ITEM:
                break
            slots.append(Slot((under := following).cell, under))
        return slots

    def _stands_out(self, label: LabelCandidate, line: Fragment, under: Fragment) -> bool:
        if ":" in under.text or self._roles.is_worded_as_label(under.text):
            return False
        if label.marked or line.block.kind is Kind.HEADING or line.is_preprinted:
            return True
        if (
            line.box
            and under.box
            and under.box[3] - under.box[1] > 1.15 * (line.box[3] - line.box[1])
        ):
            return True
        is_boxed = bool(line.table) and under.cell == line.cell and not under.text[0].islower()
        is_louder = line.is_bold > under.is_bold or line.text.isupper() > under.text.isupper()
        return (is_louder and not under.text[0].islower()) or (is_boxed and line.box is None)


def _repeats_number(fragment: Fragment, label: Fragment) -> bool:
    """Forms print a line's number again beside its box."""
    is_counter = re.fullmatch(r"\d{1,2}[a-z]?", fragment.text) is not None
    return is_counter and (fragment.is_preprinted or label.text.startswith(f"{fragment.text} "))
