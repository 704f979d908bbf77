"""Each way to read a document's ids."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from factmine_extract.statements.records.entries import RecordEntry, card_above
from factmine_extract.statements.records.hints import ColumnRole
from factmine_extract.statements.records.reading_signs import (
    ByScheme,
    BySeries,
    Features,
    ReadingSigns,
    Scheme,
)
from factmine_extract.statements.records.record import IdPlace, IdSide, PrintedRecord
from factmine_extract.statements.records.senses import (
    Senses,
    leads_in,
)
from factmine_ingest.document import Document, Kind, Span

_BORROWED = 1
"""The weight, in records, that a whole scheme has in the features of one of its series."""
_OPENING_ENTRIES, _FARTHEST_FIELD = 2, 14
"""How many entries after an id may hold its duty: unnamed ones, and named fields."""


@dataclass(slots=True, eq=False)
class IdReading:
    """The guess that the ids of one series, printed in one place, are those of requirements."""

    records: list[PrintedRecord]
    features: Features
    scheme: Scheme
    scheme_size: int


def readings_of(
    sighted: Sequence[PrintedRecord], entries: Sequence[RecordEntry], senses: Senses
) -> list[IdReading]:
    """Group the `sighted` ids, which are in document order, into readings with features."""
    offsets = [entry.span.start for entry in entries]
    for records in _grouped(sighted)[1].values():
        starts = {record.position for record in records}
        for record in records:
            _first_look(record, entries, starts, senses)
            is_apart = record.duty and record.place is not IdPlace.COLUMN
            start = record.duty.start if record.duty and is_apart else offsets[record.position]
            record.duty_position = bisect_right(offsets, start) - 1
    _inherit_duties(sighted, senses.document)
    # A title that heads the ids which extend its own is no record, and counts against none.
    groups = {
        record.label.text.rpartition(".")[0]
        for record in sighted
        if record.obliges or (record.is_statement and record.place is IdPlace.COLUMN)
    }
    sighted = [
        record
        for record in sighted
        if record.is_firm or record.text or record.label.text not in groups
    ]
    evidence = ReadingSigns(sighted, entries, senses)
    series, schemes = _grouped(sighted, evidence.outsiders(*_grouped(sighted)))
    of_schemes = {key: evidence.shares(records) for key, records in schemes.items()}
    whole = {key: evidence.of_scheme(records) for key, records in schemes.items()}
    readings = []
    for (scheme, _), records in series.items():
        count, shares = evidence.shares(records)
        size, borrowed = of_schemes[scheme]
        features = {
            name: (count * share + _BORROWED * borrowed[name]) / (count + _BORROWED)
            for name, share in shares.items()
        }
        features |= whole[scheme] | evidence.of_series(records)
        features |= {"scheme_obliges": borrowed["obliges"] - borrowed["only_permits"]}
        readings.append(IdReading(records, features, scheme, size))
    return readings


def _grouped(
    sighted: Sequence[PrintedRecord], outsiders: Container[PrintedRecord] = ()
) -> tuple[BySeries, ByScheme]:
    """Group the records by series, and by scheme. `outsiders` share no scheme with the rest."""
    series: BySeries = defaultdict(list)
    schemes: ByScheme = defaultdict(list)
    for r in sighted:
        scheme = (
            r.label.shape,
            r.place.side,
            r.slot.lower(),
            r.is_subject,
            r.numbers_a_title,
            r.is_in_a_cell,
            r in outsiders,
        )
        series[scheme, r.label.family].append(r)
        schemes[scheme].append(r)
    return series, schemes


def _first_look(
    record: PrintedRecord, entries: Sequence[RecordEntry], starts: set[int], senses: Senses
) -> None:
    """Find a record's duty and how firm it is, before the record's bounds are known."""
    document = senses.document
    spans = list(record.text)
    is_open = not spans or leads_in(document[spans[-1]]) or record.place is IdPlace.FIELD
    if is_open and record.place.side in (IdSide.OPENS, IdSide.FIELD):
        spans += (entry.value for entry in _near(record, entries, starts, senses))
    elif len(spans) == 1 and not senses.obliges(document[spans[0]]):
        spans += _near_fields(record, entries, starts, senses)
    duties = [span for span in spans if senses.obliges(document[span])]
    worded = duties or [span for span in spans if senses.is_statement(document[span])]
    record.duty = next(iter(worded or spans), record.title)
    record.obliges, record.is_statement = bool(duties), bool(worded)
    record.is_firm = any(senses.binds(document[span]) for span in duties)


def _inherit_duties(sighted: Sequence[PrintedRecord], document: Document) -> None:
    """Give a numbered item the duty of the paragraph that it extends, if that leads in to it."""
    lead_ins: dict[str, PrintedRecord] = {}
    for record in (r for r in sighted if r.place.side is IdSide.OPENS):
        lead_in = lead_ins.get(record.label.text.rpartition(".")[0])
        words = record.text or list(filter(None, [record.title]))
        if lead_in and words and not record.obliges:
            record.place, record.text, record.title = IdPlace.LEADING, words, None
            record.obliges, record.is_firm, record.is_statement = True, lead_in.is_firm, True
        if record.obliges and record.text and leads_in(document[record.text[-1]]):
            lead_ins[record.label.text] = record


def _near(
    record: PrintedRecord, entries: Sequence[RecordEntry], starts: set[int], senses: Senses
) -> Iterator[RecordEntry]:
    yield from (entry for entry in card_above(record, entries, starts) if not entry.is_aside)
    unnamed = 0
    for at in range(record.position + 1, min(record.position + _FARTHEST_FIELD, len(entries))):
        entry = entries[at]
        is_heading = entry.block.kind is Kind.HEADING and not entry.name
        if at in starts or (is_heading and not senses.role_of(senses.document[entry.span])):
            return
        unnamed += not entry.name
        if not entry.is_aside and (entry.name or unnamed <= _OPENING_ENTRIES):
            yield entry


def _near_fields(
    record: PrintedRecord, entries: Sequence[RecordEntry], starts: set[int], senses: Senses
) -> Iterator[Span]:
    """Yield the text field or next paragraph, in case the words by the id are a long title."""
    if record.place is IdPlace.LEADING:
        is_title = senses.document[record.text[0]][-1] != "."
        for n, entry in enumerate(_near(record, entries, starts, senses)):
            if (is_title and not n) or senses.role_of(entry.name) is ColumnRole.TEXT:
                yield entry.value
