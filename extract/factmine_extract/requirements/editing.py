"""Make a row of the place that a model points at. Its id and its words must be printed there."""

import re
from dataclasses import replace

from factmine_extract.statements.cited import pieces_of
from factmine_extract.statements.labels import Label
from factmine_extract.statements.records.examples import label_of, printings, worded
from factmine_extract.statements.records.hints import Example
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_ingest.document import Document, Span

_NEAR = 1500
"""The most characters between a text and its id."""
_BEFORE_ID = 12
"""So many characters, such as a paragraph's number, may stand before the id that opens a text."""
_AFTER_ID = re.compile(r"[\s\])>}:.–—⌈⌜-]*")


def edited_statement(
    span: Span, label: str, from_words: str, to_words: str, reading: Reading
) -> Statement | None:
    document = reading.document
    new_label = label_of(Example(label, "")) if label.strip() else None
    near = Span(max(span.start - _NEAR, 0), span.end + _NEAR)
    printed = (
        [at for at in printings(new_label, document) if near.contains(at)] if new_label else []
    )
    opening = worded(from_words).search(document.text, span.start, span.end)
    closing = list(worded(to_words).finditer(document.text, span.start, span.end))
    if (new_label and not printed) or (from_words and not opening) or (to_words and not closing):
        return None
    start = opening.start() if opening and from_words else span.start
    end = closing[-1].end() if to_words else span.end
    if start >= end:
        return None
    text = _without_id(Span(start, end), printed, document)
    return _statement_at(text, new_label, reading) if text.end > text.start else None


def example_of(row: Statement, document: Document) -> Example | None:
    return Example.of(row.label.text, document[row.span]) if row.label else None


def _without_id(span: Span, printed: list[Span], document: Document) -> Span:
    for id_span in filter(span.contains, printed):
        if id_span.start - span.start <= _BEFORE_ID:
            after = _AFTER_ID.match(document.text, id_span.end, span.end)
            return Span(after.end() if after else id_span.end, span.end)
        if not any(map(str.isalnum, document.text[id_span.end : span.end])):
            kept = document.text[span.start : id_span.start].rstrip(" [(<{")
            return Span(span.start, span.start + len(kept))
    return span


def _statement_at(span: Span, label: Label | None, reading: Reading) -> Statement | None:
    """Make a statement that keeps the lead-ins and fields of the row there with the same id."""
    touched = [s for s in reading.in_wholes.touching(span) if any(map(span.overlaps, pieces_of(s)))]
    first = next(iter(touched or reading.touching(span)), None)
    if first is None:
        return None
    record = first.record if first.record and label in (None, first.record.label) else None
    # A pointer at a lead-in and at its item leaves out the items between them.
    if (lead_ins := first.lead_ins) and span.start < lead_ins[0].end:
        lead_ins = ()
    last = touched[-1] if touched else first
    if last.lead_ins and last.lead_ins[0].overlaps(first.span) and last.label == label is not None:
        return last
    return replace(first, span=span, parts=(), label=label, record=record, lead_ins=lead_ins)
