"""What stands by any label of a page: after it, beside it or under it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from factmine_extract.text.languages import WORDS
from factmine_extract.text.value import Value
from factmine_extract.values.field import Field, Type
from factmine_extract.values.fragments import Fragments
from factmine_extract.values.label_candidates import LabelCandidate, find_label_candidates
from factmine_extract.values.label_roles import Roles
from factmine_extract.values.label_words import Name
from factmine_extract.values.slots import Slot, Slots
from factmine_extract.values.stated import Content, StatedValue
from factmine_extract.values.typed_reading import ValueReader
from factmine_ingest.document import Kind, Span

_MOST_WORDS = 15
"""A longer text by a label is as likely a remark as its value."""
_HEDGE = re.compile(
    rf"(?:[\W_]|{WORDS.pattern('fields.before_figure')}|[AD]C|\d+ ?(?:x|×|~|ph)(?= ))*",
    re.IGNORECASE,
)
_LINE_NUMBER = re.compile(r"\d\d?[a-z]?(?:[.)](?: |$)| [A-Z][A-Za-z]+ )")


class FormValues:
    """Any phrase may be a label, so what stands by one is looked at only when it is asked for."""

    def __init__(self, fragments: Fragments, reader: ValueReader, wanted: Iterable[Name]) -> None:
        self._fragments, self._document, self._reader = fragments, fragments.document, reader
        self._roles = Roles(fragments, wanted)
        self.slots = Slots(fragments, self._roles)
        self.labels = find_label_candidates(fragments)
        self._by_sense: defaultdict[str, list[LabelCandidate]] = defaultdict(list)
        for label in self.labels:
            for sense in {
                s for name in label.name.names for s in (*name.senses, name.run_together)
            }:
                self._by_sense[sense].append(label)

    def labels_with(self, senses: Iterable[str]) -> list[LabelCandidate]:
        found = {label: None for sense in sorted(senses) for label in self._by_sense.get(sense, ())}
        return sorted(found, key=lambda label: label.span)

    def is_plain(self, label: LabelCandidate) -> bool:
        """Whether a colon, a cell of its own or its wording shows it to be a label."""
        in_cell = bool(label.fragment.table) and label.rest is None
        return label.marked or in_cell or self._roles.is_worded_as_label(self._document[label.span])

    def by(self, label: LabelCandidate, field: Field) -> Iterator[StatedValue]:
        """Yield what stands by a label. The field's type tells a value from the next label."""
        block = label.fragment.block
        bare = StatedValue(label.name, (label.span,), {}, block.span, {}, is_on_form=True)
        bare = replace(bare, section=label.fragment.section.title or "")
        ways = list(self.slots.ways(label, typed=field.is_typed))
        if label.rest is not None and field.is_typed:
            ways.insert(0, self.slots.row_after(label)[:1] if not label.marked else [])
        for slot in next(filter(None, ways), []):
            if self._is_misfit(field, label, slot):
                yield _holding(bare, slot, Content.MISFIT)
        for slots in filter(None, ways):
            if self._is_prose(label, slots[0]):
                passage = Span(label.span.start, self._block_end(slots[0], label))
                yield _holding(bare, Slot(passage), Content.PROSE)
                return
            if self._reader.language.undecided.match(self._document[slots[0].span]):
                yield _holding(bare, slots[0], Content.UNDECIDED)
                return
            if filled := list(self._filled(field, label, slots)):
                for slot, values in filled:
                    is_whole = self._is_whole(field, label, slot, values)
                    yield replace(_holding(bare, slot, Content.VALUE), is_whole=is_whole)
                return
        beside = [self._document[slots[0].span] for slots in filter(None, ways)]
        if beside and WORDS.regex("parameters.no_value").match(beside[0]):
            yield replace(bare, content=Content.DECLINED)
        elif label.marked or label.fragment.is_preprinted:
            yield replace(bare, content=Content.BLANK)
        elif self._stands_alone(label) and not any(map(_has_figure, beside)):
            yield replace(bare, content=Content.BARE)

    def _is_misfit(self, field: Field, label: LabelCandidate, slot: Slot) -> bool:
        text = self._document[slot.span]
        is_figure = text[:1].isdigit() and " " not in text[10:] and not _LINE_NUMBER.match(text)
        return is_figure and not self._read(field, label, slot)

    def _stands_alone(self, label: LabelCandidate) -> bool:
        fragment = label.fragment
        is_bare = fragment.block.kind is not Kind.HEADING and fragment.text[-1] != "."
        heads_column = fragment.block.is_header and len(fragment.table or ()) > 2
        return label.rest is None and is_bare and not heads_column

    def _is_prose(self, label: LabelCandidate, slot: Slot) -> bool:
        """Whether the label is a heading, or a run-in heading, of running text."""
        if (slot.first and slot.first.table) or (label.fragment.table and label.marked):
            return False
        words = self._document.text[slot.span.start : self._block_end(slot, label)].split()
        if label.marked and slot.first is None:
            words = self._document[slot.span].split()
        return len(words) > 12 and sum(w in self._reader.language.stop_words for w in words) > 3

    def _block_end(self, slot: Slot, label: LabelCandidate) -> int:
        return max((slot.first or label.fragment).cell.end, label.span.end)

    def _filled(
        self, field: Field, label: LabelCandidate, slots: Sequence[Slot]
    ) -> Iterator[tuple[Slot, list[Value]]]:
        for index, slot in enumerate(slots):
            values = self._read(field, label, slot)
            is_list = field.many and slot.first and slot.first.block.kind is Kind.ITEM
            if index and not (slot.header or is_list or (field.is_typed and values)):
                return
            if values:
                yield slot, values
            elif not slot.header or self._is_row_label(label, slot):
                return

    def _is_row_label(self, label: LabelCandidate, slot: Slot) -> bool:
        """Worded text further along the row opens another pair."""
        in_row = slot.first is not None and slot.first.block is label.fragment.block
        return in_row and re.search(r"[^\W\d]{4}", self._document[slot.span]) is not None

    def _read(self, field: Field, label: LabelCandidate, slot: Slot) -> list[Value]:
        text = self._document.text
        if label.rest is not None and label.rest.end <= label.span.start:
            return self._reader.read(field, slot.span) if field.type is Type.BOOLEAN else []
        # Words after a label and a full stop, or printed on the form itself, only explain it.
        explains = text.startswith(". ", label.span.end) or label.fragment.is_preprinted
        if slot.first is None and explains and not field.is_typed:
            return []
        if field.type.is_numeric and (
            _ends_in_brackets(self._document[label.span]) or _names_a_row_under(label, slot)
        ):
            return []
        values = self._reader.read_by_label(field, slot.span, slot.unit)
        if not values or not field.type.is_number_or_date:
            return values
        lines = self._fragments.in_cell(slot.span)
        start = max([slot.span.start, *(f.span.start for f in lines if f.span <= values[0].span)])
        is_bare = self._document[values[0].span].isdecimal()
        is_counter = _LINE_NUMBER.match(text, values[0].span.start, slot.span.end)
        if is_bare and (is_counter or start > slot.span.start):
            return []
        is_own_line = label.marked and slot.first is None and ":" not in self._lead(slot, values)
        # Other words before it may be another label.
        return values if is_own_line or _HEDGE.fullmatch(text, start, values[0].span.start) else []

    def _lead(self, slot: Slot, values: list[Value]) -> str:
        return self._document.text[slot.span.start : max(values[0].span.start, slot.span.start)]

    def _is_whole(
        self, field: Field, label: LabelCandidate, slot: Slot, values: list[Value]
    ) -> bool:
        """Whether reading it took no guess."""
        if field.is_typed:
            return not any(map(str.isalpha, self._lead(slot, values)))
        if self._document[slot.span].count(" ") > _MOST_WORDS:
            return False
        if slot.first is None:
            # "Figure 3" and "RFC 2119" only look like pairs.
            return label.marked and slot.span.end == label.fragment.span.end
        is_beside = slot.first.block is label.fragment.block or slot.header is not None
        lines = self._fragments.in_cell(slot.first.cell)
        is_complete = slot.span.end == slot.first.cell.end or not label.fragment.table
        return is_beside and is_complete and (len(lines) < 2 or not field.many)


def _ends_in_brackets(label: str) -> bool:
    return label.count("(") > label.count(")")


def _names_a_row_under(label: LabelCandidate, slot: Slot) -> bool:
    """Whether the label is a table's subhead, and the slot is the first cell of a row below."""
    if slot.first is None:
        return False
    above, below = (
        [cell for cell in fragment.block.cells if cell.end > cell.start]
        for fragment in (label.fragment, slot.first)
    )
    return len(above) == 1 < len(below) and below[0].contains(slot.span)


def _has_figure(text: str) -> bool:
    return any(map(str.isdigit, text)) and not _LINE_NUMBER.match(text)


def _holding(label: StatedValue, slot: Slot, content: Content) -> StatedValue:
    return replace(
        label,
        values={label.name.which: slot.span},
        unit=slot.unit,
        heading=(slot.header,) if slot.header else (),
        content=content,
    )
