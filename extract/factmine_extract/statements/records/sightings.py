"""Every place, outside a table's columns, where something that may be an id is printed."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from factmine_extract.statements.labels import (
    CODE,
    Label,
    PrintedLabel,
    Style,
    cell_label,
    declared_label,
    enclosed_labels,
    leading_label,
    names_requirement,
    subject_label,
)
from factmine_extract.statements.records.entries import RecordEntry
from factmine_extract.statements.records.hints import ColumnRole
from factmine_extract.statements.records.record import IdPlace, PrintedRecord
from factmine_extract.statements.records.record_layout import CLOSER
from factmine_extract.statements.records.senses import Senses, is_title_case, leads_in
from factmine_extract.text.languages import WORDS
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Kind, Span
from factmine_ingest.locators import PageBox, Unit
from factmine_ingest.markers import LIST_NUMBER, OBLIGATION

_ORNAMENT = re.compile(r"[^\w\s\[(<{«\"“'‘/]{1,3}\s*")
_REMARK = re.compile(r"[\[({](?:([^:()\[\]]{1,30}): ?)?([^()\[\]{}]{1,60})[\])}]:?\s*(?=[^a-z]|$)")
"""A remark after an id, such as "(Priority: 2)" or "{DRAFT}"."""
_WORD = re.compile(r"(?<![\w./-])[^\W\d_]{3,}(?![\w/-])")
_REFERENCE = re.compile(r"\w[-_.]\w*\d")
_OPENER = re.compile(r"\s*[⌈⌜]\s*")
_CLOSES = re.compile(r"\s*(?:[.,;:]|$)")
_BEFORE_ID, _AFTER_ID = re.compile(r"[\[(<{] ?$|$"), re.compile(r"[\s\])>}:.–—-]*")
_LAST_CODE = re.compile(rf"(?<=[.!?] ){CODE.pattern}$")
_JOINER = WORDS.phrases("text.joiners")
_LONGEST_ID = 40


class Sightings:
    """One id may be sighted twice, as that of the text after it and of the text before."""

    def __init__(self, senses: Senses, entries: Sequence[RecordEntry]) -> None:
        self._senses, self._document, self._entries = senses, senses.document, entries

    def at(self, position: int) -> Iterator[PrintedRecord]:
        entry = self._entries[position]
        text = self._document[entry.span]
        yield from self._in_field(position)
        first = self._leading(text, 0)
        is_tab = self._document.unit is Unit.SHEET and entry.block.kind is Kind.HEADING
        if is_tab and not (first and names_requirement(first.label)):
            return  # "Sheet1" or "Lot-2" names a sheet, not all that stands on it.
        if first and text[first.end : first.end + 1].islower() and self._ends_open(position - 1):
            first = None  # A reference, which the end of a line or a page has brought to the front.
        if first:
            yield from self._in_labelled(position, first, text)
            return
        if subject := subject_label(text):
            yield replace(self._opened(position, subject), is_subject=True)
        yield from self.closing(position)

    def _in_labelled(
        self, position: int, first: PrintedLabel, text: str
    ) -> Iterator[PrintedRecord]:
        """Yield the ids of an entry that opens with a label. A tag may follow a number."""
        is_tag = first.label.style is Style.TAG
        inner = None if is_tag else self._leading(text, first.end)
        inner = inner if inner and inner.label.style is Style.TAG else None
        for printed in filter(None, (inner, first)):
            if printed.label.style is not Style.COUNTER:
                yield self._opened(position, printed)
        if is_tag:
            yield from self._under_text(position, first, text)
        yield from self.closing(position, (inner or first).end)

    def _ends_open(self, position: int) -> bool:
        entry = self._entries[position]
        text = self._document[entry.span]
        is_prose = position >= 0 and entry.block.kind is Kind.PARAGRAPH
        return (
            is_prose
            and text.rpartition(" ")[2] in WORDS.words("text.stop_words")
            and not _JOINER.search(text[-5:])
        )

    def in_margins(self) -> Iterator[PrintedRecord]:
        """Yield the ids in a margin, which reading by lines has put inside a paragraph."""
        document = self._document
        anchors = document.anchors if document.unit is Unit.PAGE else ()
        ends = [*(later.start for later in anchors[2:]), len(document.text)]
        for before, anchor, end in zip(anchors, anchors[1:], ends, strict=False):
            left, right = before.locator, anchor.locator
            if not (isinstance(left, PageBox) and isinstance(right, PageBox)):
                continue
            # Only a line that is drawn in parts has two boxes side by side.
            if abs(left.box[3] - right.box[3]) > 2 or left.box[2] >= right.box[0]:
                continue
            for start, stop in (before.start, anchor.start), (anchor.start, end):
                if 0 < stop - start < _LONGEST_ID and (record := self._beside(Span(start, stop))):
                    yield record

    def _beside(self, span: Span) -> PrintedRecord | None:
        label = cell_label(self._document[span].strip())
        if not label or label.style is not Style.TAG:
            return None
        position = bisect_right(self._entries, span.start, key=lambda e: e.span.start) - 1
        entry = self._entries[position]
        if entry.block.cells or not entry.span.start < span.start < entry.span.end:
            return None
        pieces = _around(span, entry.span)
        return PrintedRecord(
            label, IdPlace.MARGIN, position, entry.span.start, entry.span.end, pieces
        )

    def _told(self, text: str) -> Iterator[PrintedLabel]:
        for label, start, end in self._senses.told_ids.within(text):
            before = _BEFORE_ID.search(text, max(start - 2, 0), start)
            after = _AFTER_ID.match(text, end)
            assert before and after
            yield PrintedLabel(label, before.start(), after.end(), True)

    def _leading(self, text: str, start: int) -> PrintedLabel | None:
        ornament = _ORNAMENT.match(text, start)
        after = ornament.end() if ornament else start
        told = next(
            (printed for printed in self._told(text) if printed.start in (start, after)), None
        )
        found = told or leading_label(text, after)
        return None if found and ornament and found.label.style is not Style.TAG else found

    def _in_field(self, position: int) -> Iterator[PrintedRecord]:
        entry = self._entries[position]
        value = self._document[entry.value]
        if not entry.name or not value or entry.is_aside:
            return
        is_named = self._senses.role_of(entry.name) is ColumnRole.ID
        label = (declared_label if is_named else cell_label)(value)
        printed = PrintedLabel(label, 0, len(value), True) if label else self._leading(value, 0)
        # In "Item | 2024 | 2023" the numbers are the names of columns.
        if printed and (printed.label.style is Style.TAG or (is_named and label)):
            record = self._opened(position, printed, entry.value.start)
            record.place, record.slot = IdPlace.FIELD, entry.name
            yield record

    def _opened(self, position: int, printed: PrintedLabel, origin: int = -1) -> PrintedRecord:
        entry = self._entries[position]
        span, text = entry.span, self._document.text
        record = PrintedRecord(printed.label, IdPlace.ABOVE, position, span.start, span.end)
        record.is_set_off = printed.is_set_off or entry.block.kind is Kind.HEADING
        record.is_in_a_cell = entry.table is not None and origin < 0
        start = max(origin, span.start) + printed.end
        while (remark := _REMARK.match(text, start, span.end)) and not LIST_NUMBER.match(
            text, start
        ):
            record.attributes.append((remark[1] or "", Span(*remark.span(2))))
            record.is_set_off, start = True, remark.end()
        if opener := _OPENER.search(text, start, span.end):
            record.title = Span(start, opener.start()) if opener.start() > start else None
            record.place, record.is_enclosed, start = IdPlace.LEADING, True, opener.end()
        if start == span.end:
            return record
        rest = Span(start, span.end)
        words = self._document[rest]
        is_order = printed.label.style is Style.CLAUSE and self._senses.obliges(words)
        if not opener and not _WORD.search(words) and _REFERENCE.search(words):
            record.attributes.append(("", rest))  # References to other ids.
        elif opener or (is_order and not is_title_case(words)) or self._senses.is_statement(words):
            record.place, record.text = IdPlace.LEADING, [rest]
        else:
            record.place, record.title = IdPlace.HEADING, rest
        return record

    def _under_text(
        self, position: int, printed: PrintedLabel, text: str
    ) -> Iterator[PrintedRecord]:
        """Sight an opening id as closing the paragraph before, since a line end may part them."""
        above, entry = self._entries[position - 1], self._entries[position]
        before, rest = self._document[above.span], text[printed.end :].strip(" .")
        if not position or above.block.kind is Kind.HEADING or above.table != entry.table:
            return
        is_bracketed = text[printed.start] in "[(<{"
        opener = self._leading(before, 0)
        if (rest and not is_bracketed) or (opener and opener.label.shape == printed.label.shape):
            return
        record = self._closed(printed.label, position - 1, above.span, above.span.end)
        record.end = entry.span.start + (printed.end if rest else len(text))
        record.is_set_off = not rest
        if record.text:
            yield record

    def closing(self, position: int, first: int = 0) -> Iterator[PrintedRecord]:
        """Yield the ids after an entry's sentences, or right after their modal verbs."""
        entry = self._entries[position]
        text, origin = self._document[entry.span], entry.span.start
        told = {tag.start: tag for tag in self._told(text)}
        printed = {tag.start: tag for tag in enclosed_labels(text)}
        if (last := _LAST_CODE.search(text[-_LONGEST_ID:])) and (label := cell_label(last[0])):
            at = len(text) - len(last[0])
            printed[at] = PrintedLabel(label, at, len(text), False)
        starts: dict[tuple[bool, str], int] = {}  # Each scheme divides the entry in its own way.
        for _, tag in sorted((told | printed).items()):
            scheme = text[tag.start] == "(", tag.label.shape
            cell = text.rfind("\t", 0, tag.start) + 1
            start = max(starts.get(scheme, first), cell)
            before = text[start : tag.start].rstrip()
            # What follows a closing mark is a list of references.
            if tag.start <= start or not before.strip(" .,;") or CLOSER.search(before[-3:]):
                continue
            end = tag.start + len(text[tag.start : tag.end].rstrip(" .:"))
            closing, last_word = _CLOSES.match(text, end), before.rpartition(" ")[2].lower()
            span = Span(origin + start, origin + start + len(before))
            if OBLIGATION.fullmatch(last_word) and not closing:
                yield self._inside(tag.label, position, Span(origin + tag.start, origin + end))
            elif before[-1] in ".:;" or closing:
                after = closing.end() if closing else end
                record = self._closed(tag.label, position, span, origin + after)
                # "... as set out in [R7]." may as well refer to it.
                record.is_subject = last_word in WORDS.words("text.stop_words")
                yield record
                if not record.is_subject:
                    starts[scheme] = len(text) - len(text[after:].lstrip())

    def _inside(self, label: Label, position: int, printed: Span) -> PrintedRecord:
        whole = self._entries[position].span
        sentences = split_sentences(self._document.text, whole)
        holder = next((sentence for sentence in sentences if sentence.overlaps(printed)), whole)
        pieces = _around(Span(printed.start, printed.end + 1), holder)
        return PrintedRecord(label, IdPlace.INSIDE, position, holder.start, holder.end, pieces)

    def _closed(self, label: Label, position: int, span: Span, end: int) -> PrintedRecord:
        entry, text = self._entries[position], self._document[span]
        record = PrintedRecord(label, IdPlace.TRAILING, position, entry.span.start, end)
        is_title = (
            entry.block.kind in (Kind.HEADING, Kind.PARAGRAPH)
            and self._document[entry.span][-1] not in ".;,"
        )
        if is_title and end == entry.span.end and not self._senses.is_statement(text):
            record.place, record.title = IdPlace.HEADING, span
            return record
        above = self._list_above(position) if span.start == entry.span.start else []
        record.room = [*above, span]
        record.text = [*above, span] if above else [self._tagged_sentences(span)]
        record.start = record.text[0].start
        return record

    def _list_above(self, position: int) -> list[Span]:
        """Return the list that an id after its last item stands for, if no item has another."""
        above: list[Span] = []
        is_cut = not self._senses.obliges(self._document[self._entries[position].span])
        is_last = (self._is_item(position) or is_cut) and not self._is_item(position + 1)
        for index in range(position - 1, -1, -1) if is_last else ():
            entry = self._entries[index]
            text = self._document[entry.span]
            if any(enclosed_labels(text)) or entry.block.kind is Kind.HEADING:
                break
            if not self._is_item(index):
                is_lead_in = leads_in(text) or (text[-1].isalpha() and text.count(" ") > 2)
                return [self._tagged_sentences(entry.span), *above] if is_lead_in else []
            above.insert(0, entry.span)
        return []

    def _is_item(self, position: int) -> bool:
        return position < len(self._entries) and self._entries[position].block.kind is Kind.ITEM

    def _tagged_sentences(self, span: Span) -> Span:
        """Return the obliging sentences just before an id, with those that they depend on."""
        sentences = split_sentences(self._document.text, span)
        texts = [self._document[sentence] for sentence in sentences]
        obliging = [n for n, text in enumerate(texts) if self._senses.obliges(text)]
        first = max(obliging, default=len(sentences) - 1)
        while first and (
            first - 1 in obliging
            or self._senses.language.conditions.match(texts[first - 1])
            or WORDS.regex("statements.refers_back").match(texts[first])
        ):
            first -= 1
        return Span(sentences[first].start, span.end)


def _around(printed: Span, whole: Span) -> list[Span]:
    after = [Span(printed.end, whole.end)] if printed.end < whole.end else []
    return [Span(whole.start, printed.start - 1), *after]
