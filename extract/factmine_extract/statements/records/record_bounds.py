"""Where a record ends, and which of its parts is the text, the title or an attribute."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from factmine_extract.statements.labels import Style
from factmine_extract.statements.list_items import OpenList, item_mark
from factmine_extract.statements.records.entries import RecordEntry
from factmine_extract.statements.records.hints import ColumnRole
from factmine_extract.statements.records.record import IdPlace, IdSide, PrintedRecord
from factmine_extract.statements.records.record_layout import (
    CLOSER,
    RecordLayout,
    Stretch,
    notes_in_cell,
    run_in_title,
)
from factmine_extract.statements.records.senses import ASIDE_NAME, Senses, leads_in
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Block, Kind, Span
from factmine_ingest.locators import PageBox
from factmine_ingest.markers import CAPTION, LIST_NUMBER

_FARTHEST_FIELD = 25
"""The most entries between an id and one of its fields."""
_MOST_PARAMETERS = 20
_PARAMETERS = "Parameters"
_LONGEST_TABLE = 300
"""The most characters in a table that counts as part of a record's text."""
_WIDEST_CARD = 2
_INDENT = 8, 150
"""The range of an indent, in points from the margin. More than that is another column."""
_MARGIN_MARK = re.compile(r"[(\[/][A-Z](?:,? ?[A-Z]){,3}[)\]/]|[A-Z-](?:[,/] ?[A-Z-]){1,4}")
"""A mark such as "(M)", "[A, T]" or "A/T", on a line of its own."""
_CLOSED = re.compile(r"[.!?][\"'”’)\]⁰¹²³⁴-⁹]*(?: ?\([^()]{1,40}\))?$")


@dataclass(slots=True)
class _RecordField:
    name: str
    pieces: list[Span] = field(default_factory=list)
    is_aside: bool = False


@dataclass(slots=True)
class _Gathered:
    """What has been read so far of the entries that follow a record's id."""

    record: PrintedRecord
    stretch: Stretch
    layout: RecordLayout
    items: OpenList
    last: RecordEntry
    pieces: list[Span]
    """The list that is being added to: the record's text, or the pieces of its last field."""
    fields: list[_RecordField] = field(default_factory=list)

    @property
    def is_text(self) -> bool:
        return self.pieces is self.record.text


class Bounds:
    def __init__(self, senses: Senses, entries: Sequence[RecordEntry]) -> None:
        self._senses, self._document, self._entries = senses, senses.document, entries
        self._shown_fields = {
            entry.name
            for lesson in senses.lessons
            for entry in entries
            if entry.name and entry.value.start <= lesson.text.start < entry.value.end
        }

    def fill(
        self, record: PrintedRecord, before: Stretch, after: Stretch, layout: RecordLayout
    ) -> None:
        """Set a record's bounds, text, title and fields. `before` is its card above its id."""
        layout = replace(layout, has_closer=True) if record.is_enclosed else layout
        fields = [_RecordField(entry.name, [entry.value], entry.is_aside) for entry in before]
        record.start = before[0].span.start if before else record.start
        is_heading = self._entries[record.position].block.kind is Kind.HEADING
        if layout.has_notes_in_cells:
            self._part_cell(record)
        elif record.title and not (record.text or is_heading or layout.is_titled_after_id):
            # Where no other has a title, these are the few words of an item, or a cut sentence.
            record.place, record.text, record.title = IdPlace.LEADING, [record.title], None
        fields += self._gather(record, after, layout)
        if record.place is not IdPlace.COLUMN:
            self._assign(record, [part for part in fields if part.pieces])
        if layout.has_closer and record.text:
            self._drop_closer(record)
        self._find_title(record, layout)
        self._drop_own_number(record)

    def _gather(
        self, record: PrintedRecord, stretch: Stretch, layout: RecordLayout
    ) -> list[_RecordField]:
        """Add the entries after a record's id to its text, and return its named fields."""
        stretch = self._within_reach(record, stretch)
        last_sure = self._last_sure(record, stretch, layout)
        first = self._entries[record.position]
        items = OpenList(self._document, first.block if record.text else None)
        so_far = _Gathered(record, stretch, layout, items, first, record.text)
        for index, entry in enumerate(stretch):
            is_mark = self._text(entry) in ("⌈", "⌜")
            if is_mark or self._is_caption(stretch, index, record):
                continue
            if _MARGIN_MARK.fullmatch(self._text(entry)) and not self._closer(entry.span):
                record.attributes.append(("", entry.span))
                record.end = entry.span.end
            elif self._take(entry, so_far, is_sure=index <= last_sure):
                record.end, so_far.last = entry.span.end, entry
            else:
                break
        return so_far.fields

    def _take(self, entry: RecordEntry, so_far: _Gathered, *, is_sure: bool) -> bool:
        """Add an entry to the text or to a field. Return False if the record ends before it."""
        record, fields, is_text = so_far.record, so_far.fields, so_far.is_text
        is_listed = is_text and self._is_listed_row(record, so_far.last, entry)
        is_listed = is_listed or (is_sure and _is_enclosed_row(entry, so_far.layout))
        if self._is_parameter_row(entry, so_far, is_listed=is_listed):
            so_far.pieces = _add_field(_PARAMETERS, entry, fields)
        elif is_text and is_listed:
            so_far.pieces.append(entry.span)
        elif name := self._field_name(entry, record, so_far.stretch, so_far.layout):
            so_far.pieces = _add_field(name, entry, fields)
        elif entry.block.kind is Kind.HEADING and (
            so_far.pieces or not CAPTION.match(self._text(entry))
        ):
            return False
        elif not is_text and self._resumes_list(entry, fields[-1], record, so_far.items):
            so_far.pieces = record.text
            so_far.pieces.append(entry.span)
        elif self._continues(entry, so_far, is_sure=is_sure):
            so_far.pieces.append(entry.span)
        else:
            return False
        return True

    def _is_parameter_row(self, entry: RecordEntry, so_far: _Gathered, *, is_listed: bool) -> bool:
        """Whether the entry goes on with a table of parameters, or opens one after the text."""
        if entry.table == so_far.last.table:
            is_in_field = entry.table is not None and not so_far.is_text
            return is_in_field and so_far.fields[-1].name == _PARAMETERS
        return is_listed and bool(so_far.record.text) and self._is_long_table(entry, so_far.stretch)

    def _continues(self, entry: RecordEntry, so_far: _Gathered, *, is_sure: bool) -> bool:
        """Whether the entry belongs to the text or the field that is being read."""
        is_text = so_far.is_text
        return (
            (is_text and so_far.items.takes(entry.block))
            or not so_far.pieces
            or is_sure
            or self._completes(so_far.pieces[-1], so_far.last, entry, is_text=is_text)
            or (is_text and not so_far.layout.has_closer and self._adds_to(so_far.record, entry))
        )

    def _part_cell(self, record: PrintedRecord) -> None:
        """End a record's text where a note begins in its cell."""
        if notes := notes_in_cell(record, self._entries, self._document):
            start = record.text[0].start
            kept = self._document[Span(start, notes[0].span.start)].rstrip()
            record.text = [Span(start, start + len(kept))]
            record.notes = [(line.name, line.value) for line in notes]

    def _within_reach(self, record: PrintedRecord, stretch: Stretch) -> Stretch:
        """Return the entries that the record may take.

        A row ends with its table, unless layout has ended the table in the middle of a cell."""
        if record.place.side is IdSide.CLOSES and record.text:
            id_entry = self._entries[record.position].span
            is_open = leads_in(self._document[id_entry]) or leads_in(
                self._document[record.text[-1]]
            )
            return stretch if record.end == id_entry.end and is_open else []
        if record.place is not IdPlace.COLUMN:
            return stretch
        below = list(takewhile(lambda entry: entry.table is None, stretch))
        if not (record.text and below):
            return below
        before, first = self._document[record.text[-1]], self._text(below[0])[0]
        is_open = leads_in(before) or before.endswith((",", ";"))
        return below if is_open or first.islower() or not first.isalnum() else []

    def _text(self, entry: RecordEntry) -> str:
        return self._document[entry.span]

    def _last_sure(self, record: PrintedRecord, stretch: Stretch, layout: RecordLayout) -> int:
        """Return the index of the last entry that a closing mark or a usual name ties to it."""
        if record.place is IdPlace.COLUMN:
            return -1
        if layout.runs_to_next_id:
            return len(stretch)
        sure = [-1]
        is_closed = not layout.has_closer or any(self._closer(span) for span in record.text)
        for index, entry in enumerate(stretch[:_FARTHEST_FIELD]):
            name = (entry.name or self._text(entry)).lower()
            if name in layout.usual_names:
                sure.append(index)
            elif entry.block.kind is Kind.HEADING:
                break
            elif not is_closed and self._closer(entry.span):
                sure.append(index)
                is_closed = True
        return sure[-1]

    def _closer(self, span: Span) -> re.Match[str] | None:
        return CLOSER.search(self._document.text, max(span.start, span.end - 200), span.end)

    def _is_caption(self, stretch: Stretch, index: int, record: PrintedRecord) -> bool:
        is_over_table = index + 1 == len(stretch) or stretch[index + 1].table is not None
        return (
            is_over_table and bool(record.text) and bool(CAPTION.match(self._text(stretch[index])))
        )

    def _is_listed_row(self, record: PrintedRecord, last: RecordEntry, entry: RecordEntry) -> bool:
        """Whether the entry is a row of a table that the text leads in to, and so part of it."""
        if entry.table in (None, self._entries[record.position].table) or not record.text:
            return False
        before = self._document[record.text[-1]]
        return entry.table == last.table or leads_in(before) or bool(CAPTION.match(before))

    def _is_long_table(self, entry: RecordEntry, stretch: Stretch) -> bool:
        """Whether the table is too long to read on one line. It is then kept as a field."""
        rows = [self._text(other) for other in stretch if other.table == entry.table]
        return sum(map(len, rows)) > _LONGEST_TABLE and not any(map(self._senses.binds, rows))

    def _field_name(
        self, entry: RecordEntry, record: PrintedRecord, stretch: Stretch, layout: RecordLayout
    ) -> str:
        if record.place is IdPlace.COLUMN:
            return ""
        if not entry.name:
            text = self._text(entry)
            return text if text.lower() in layout.usual_names else ""
        is_heading = entry.block.kind is Kind.HEADING and entry.value.end > entry.value.start
        if is_heading:
            return ""
        is_known = entry.name.lower() in layout.names or self._senses.role_of(entry.name)
        is_usual = entry.name.lower() in layout.usual_names
        if entry.is_aside or is_usual or (is_known and len(entry.block.cells) <= _WIDEST_CARD):
            return entry.name
        if entry.table is None:
            is_bare = entry.value.end == entry.value.start
            return entry.name if record.place is IdPlace.FIELD and is_bare else ""
        if entry.table == self._entries[record.position].table or not record.text:
            return entry.name  # It is a row of the record's card.
        return _PARAMETERS if self._is_parameter_table(entry, stretch) else ""

    def _is_parameter_table(self, entry: RecordEntry, stretch: Stretch) -> bool:
        rows = [self._text(other) for other in stretch if other.table == entry.table]
        return (
            len(rows) <= _MOST_PARAMETERS
            and any(map(str.isdigit, "".join(rows)))
            and not any(map(self._senses.binds, rows))
        )

    def _resumes_list(
        self, entry: RecordEntry, last: _RecordField, record: PrintedRecord, items: OpenList
    ) -> bool:
        """Whether the entry goes on with the text's list, after a note between two items."""
        has_list = not last.pieces or self._document[last.pieces[-1]].endswith(":")
        is_own_list = len(last.pieces) > 1 or has_list
        is_open = bool(record.text) and (
            items.has_items or self._document[record.text[-1]].endswith(":")
        )
        return last.is_aside and is_open and not is_own_list and items.takes(entry.block)

    def _completes(
        self, piece: Span, last: RecordEntry, entry: RecordEntry, *, is_text: bool
    ) -> bool:
        before, text = self._document[piece], self._text(entry)
        if entry.table is not None:
            return entry.table == last.table
        if item_mark(self._document, entry.block):
            return not is_text and (before.endswith(":") or last.block.kind is Kind.ITEM)
        if entry.block.kind is Kind.CODE:
            return before.endswith(":")
        is_unfinished = (
            before.endswith((",", ";"))
            or leads_in(before)
            or before.count("[") > before.count("]")
            or (last.block.kind is not Kind.ITEM and is_text and before[-1].isalpha())
        )
        goes_on = text[0] in ".,;)]" or (text[0].islower() and not _CLOSED.search(before))
        is_listed = (
            not is_text and not _CLOSED.search(before) and not self._senses.is_statement(text)
        )
        return is_unfinished or goes_on or is_listed

    def _adds_to(self, record: PrintedRecord, entry: RecordEntry) -> bool:
        """Whether a further paragraph stands under the id."""
        if record.place.side in (IdSide.COLUMN, IdSide.CLOSES) or entry.table is not None:
            return False
        if WORDS.phrases("statements.illustrating").match(self._text(entry)):
            return False
        if record.place is IdPlace.HEADING:
            return True
        if item_mark(self._document, entry.block) or entry.block.kind is Kind.CODE:
            return False
        text_left, entry_left = self._left(record.text[0]), self._left(entry.span)
        is_indented = (
            _INDENT[0] < entry_left - self._margin < _INDENT[1] and entry_left > text_left - 2
        )
        is_set_apart = is_indented and text_left - self._margin > _INDENT[0]
        adds = self._senses.obliges if record.label.style is Style.CLAUSE else self._senses.binds
        return is_set_apart or adds(self._text(entry))

    def _left(self, span: Span) -> float:
        """Return the left edge of the last line, which no hanging number or indent shifts."""
        places = self._document.located(span)
        return min((p.box[0] for _, p in places[-2:] if isinstance(p, PageBox)), default=0)

    @cached_property
    def _margin(self) -> float:
        blocks: list[Block] = [e.block for e in self._entries if e.block.kind is Kind.PARAGRAPH]
        counts = Counter(
            round(self._left(block.span)) for block in blocks[:: len(blocks) // 300 + 1]
        )
        return counts.most_common(1)[0][0] if counts else 0

    def _assign(self, record: PrintedRecord, fields: list[_RecordField]) -> None:
        """Make each field the record's text, or an attribute that may be its title or condition."""
        roles = {part.name: self._senses.role_of(part.name) for part in fields}
        if text_field := self._text_field(record, fields, roles):
            name = text_field.name
            record.title = record.title or next(iter(record.text), None)
            record.text = [piece for part in fields if part.name == name for piece in part.pieces]
            fields = [part for part in fields if part.name != name]
        for part in fields:
            span = Span(part.pieces[0].start, part.pieces[-1].end)
            record.attributes.append((part.name, span))
            if roles[part.name] is ColumnRole.TITLE:
                record.title = span
            elif roles[part.name] is ColumnRole.CONDITION:
                record.condition = span

    def _text_field(
        self, record: PrintedRecord, fields: list[_RecordField], roles: dict[str, ColumnRole | None]
    ) -> _RecordField | None:
        """Return the field that holds the record's text, or None if the text stands by its id."""

        def obliges(pieces: list[Span]) -> bool:
            return any(self._senses.obliges(self._document[piece]) for piece in pieces)

        def rank(part: _RecordField) -> tuple[bool, bool, bool, int]:
            is_named = roles[part.name] is ColumnRole.TEXT
            is_told = is_named and self._senses.hints.role_of(part.name) is not None
            return (
                is_told or part.name in self._shown_fields,
                is_named and obliges(part.pieces),
                is_named or obliges(part.pieces),
                -part.pieces[0].start,
            )

        worded = [
            part
            for part in fields
            if roles[part.name] in (None, ColumnRole.TEXT) or part.name in self._shown_fields
        ]
        if not worded:
            return None
        best = max(worded, key=rank)
        is_told, is_named_duty, is_likely, _ = rank(best)
        if not record.text:
            longest = max(worded, key=lambda part: part.pieces[-1].end - part.pieces[0].start)
            return best if is_told or is_likely else longest
        is_heading = self._entries[record.position].block.kind is Kind.HEADING
        is_firm = any(self._senses.binds(self._document[piece]) for piece in record.text)
        is_title = (is_heading and not is_firm) or not obliges(record.text)
        return best if is_told or (is_named_duty and is_title) else None

    def _drop_closer(self, record: PrintedRecord) -> None:
        first = record.text[0]
        if self._document.text[first.start] in "⌈⌜":
            record.text[0] = Span(first.end - len(self._document[first][1:].lstrip()), first.end)
        last = record.text[-1]
        if closer := self._closer(last):
            record.text[-1] = Span(last.start, closer.start())
            if closer[1]:
                record.attributes.append(("", Span(*closer.span(1))))
        record.text = [piece for piece in record.text if piece.end > piece.start]

    def _find_title(self, record: PrintedRecord, layout: RecordLayout) -> None:
        above = self._entries[record.position - 1]
        if record.title and not record.text and self._senses.obliges(self._document[record.title]):
            record.text, record.title = [record.title], None
        elif record.title or not record.text:
            return
        elif layout.is_titled_in_line and (parts := run_in_title(record.text[0], self._senses)):
            record.title, record.text[0] = parts
        elif layout.is_titled_above and record.position and above.block.kind is Kind.HEADING:
            record.title = above.span

    def _drop_own_number(self, record: PrintedRecord) -> None:
        """Drop the letter of a lone item from the text, since its clause already gives it."""
        marks = [LIST_NUMBER.match(self._document.text, s.start, s.end) for s in record.text]
        if marks and marks[0] and not any(m and _is_next(marks[0][0], m[0]) for m in marks[1:]):
            record.text[0] = Span(marks[0].end() + 1, record.text[0].end)


def _is_enclosed_row(entry: RecordEntry, layout: RecordLayout) -> bool:
    """Whether it is a row, and no usual field, of a record that ends with a closing mark."""
    is_row = entry.table is not None
    return layout.has_closer and is_row and entry.name.lower() not in layout.usual_names


def _add_field(name: str, entry: RecordEntry, fields: list[_RecordField]) -> list[Span]:
    """Add a field and return its pieces. The rows of a table of parameters make one field."""
    is_parameter = name == _PARAMETERS
    if not (is_parameter and fields and fields[-1].name == name):
        is_aside = entry.is_aside or is_parameter or ASIDE_NAME.search(name) is not None
        fields.append(_RecordField(name, is_aside=is_aside))
    if is_parameter or (entry.name and entry.value.end > entry.value.start):
        fields[-1].pieces.append(entry.span if is_parameter else entry.value)
    return fields[-1].pieces


def _is_next(mark: str, other: str) -> bool:
    return len(mark) == len(other) and sum(map(ord, other)) == sum(map(ord, mark)) + 1
