"""One id may be printed in several places: where it is defined, in an annex, as a reference."""

from collections import defaultdict
from collections.abc import Sequence

from factmine_extract.statements.labels import Style, leading_label
from factmine_extract.statements.records.record import IdPlace, PrintedRecord, RecordState
from factmine_extract.statements.records.senses import Senses
from factmine_extract.text.tokens import words
from factmine_ingest.document import Span

_SAME_MATTER = 0.6
"""The share of the shorter text's words that the longer must hold."""
_LEAST_WORDS = 5
"""Texts with fewer words may be the same by chance."""


def settle_repeats(records: Sequence[PrintedRecord], senses: Senses) -> None:
    document = senses.document
    _name_mapped_rows(records, senses)
    by_id = defaultdict(list)
    for record in records:
        by_id[record.label.text].append(record)
    for same_id in (group for group in by_id.values() if len(group) > 1):
        worded = {r: words(" ".join(document[span] for span in r.text)) for r in same_id}
        defining = max(
            same_id, key=lambda record: (record.rank, not _is_traced(record), bool(record.title))
        )
        title = words(document[defining.title]) if defining.title else []
        withdrawn = next((r for r in same_id if r.state is RecordState.WITHDRAWN), None)
        if withdrawn and not defining.obliges:
            defining = withdrawn
        for record in same_id:
            is_listing = bool(title) and worded[record][: len(title)] == title
            if record is not defining and (is_listing or _is_mention(record, defining, worded)):
                record.state = RecordState.MENTION
                if record.obliges and _is_part(worded[record], worded[defining]):
                    defining.repeats += record.text[:1]


def _name_mapped_rows(records: Sequence[PrintedRecord], senses: Senses) -> None:
    """Give a requirement's id to each row that only maps it to another scheme."""
    document = senses.document
    labels = {r.label for r in records if r.place is not IdPlace.COLUMN}
    texts = {
        " ".join(text_words): record.label
        for record in records
        if record.place is not IdPlace.COLUMN
        and len(text_words := words(" ".join(document[span] for span in record.text)))
        >= _LEAST_WORDS
    }
    for record in records if labels else ():
        if record.place is not IdPlace.COLUMN or not record.text or record.label in labels:
            continue
        first = record.text[0]
        printed = leading_label(document[first])
        if printed and printed.label in labels:
            record.label, record.text[0] = printed.label, Span(first.start + printed.end, first.end)
        else:
            record.label = texts.get(" ".join(words(document[first])), record.label)


def _is_mention(
    record: PrintedRecord, defining: PrintedRecord, worded: dict[PrintedRecord, list[str]]
) -> bool:
    """Whether the record only refers to the defining one.

    If not, it is listed too: the gate merges equal words, and other words are a second rule."""
    record_words, defining_words = worded[record], worded[defining]
    style = record.label.style
    is_number = style is Style.COUNTER or (
        style is Style.CLAUSE and record.place is not IdPlace.COLUMN
    )
    if is_number and not _is_part(record_words, defining_words):
        return False  # Numbers begin afresh.
    if record_words == defining_words:
        return defining.state is not RecordState.LISTED
    if not (record.obliges and record.binds) or _is_part(record_words, defining_words):
        return True
    shared = len(set(record_words) & set(defining_words)) / max(
        min(len(set(record_words)), len(set(defining_words))), 1
    )
    return record.place is IdPlace.TRAILING is not defining.place and shared < _SAME_MATTER


def _is_part(part: list[str], whole: list[str]) -> bool:
    return bool(part) and " ".join(part) in " ".join(whole)


def _is_traced(record: PrintedRecord) -> bool:
    """Whether it is a row. Where prose and a table print the same, the table is the annex."""
    return record.place is IdPlace.COLUMN
