"""Find a document's records: sight its ids, let their readings compete, and bound the winners."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from factmine_extract.statements.labels import Style
from factmine_extract.statements.records.competition import Competition
from factmine_extract.statements.records.entries import (
    RecordEntry,
    card_above,
    entries_of,
    is_in_a_drawing,
)
from factmine_extract.statements.records.id_readings import IdReading, readings_of
from factmine_extract.statements.records.record import IdPlace, IdSide, PrintedRecord, RecordState
from factmine_extract.statements.records.record_bounds import Bounds
from factmine_extract.statements.records.record_layout import Stretch, layout_of
from factmine_extract.statements.records.repeats import settle_repeats
from factmine_extract.statements.records.row_records import RecordTables
from factmine_extract.statements.records.senses import Senses, of_other_kinds, state_of
from factmine_extract.statements.records.sightings import Sightings
from factmine_extract.statements.records.teaching import fill_as_taught
from factmine_ingest.document import Document, Kind, Span
from factmine_ingest.locators import Unit

_LONGEST_STRETCH = 150
"""The most entries after an id that can belong to its record."""


def find_records(senses: Senses) -> list[PrintedRecord]:
    """Return the records in document order. One that is no requirement has only its id."""
    entries, readings = ranked_readings(senses)
    won = {record.label.text for reading in readings for record in reading.records if record.binds}
    candidates = [record for reading in readings for record in reading.records if record.series]

    def is_repeat(loser: PrintedRecord) -> bool:
        """Whether it repeats a winner's id, as in an index. Paragraph numbers may restart."""
        is_listed = loser.place is IdPlace.COLUMN and loser.label.style is Style.CLAUSE
        return loser.label.text in won and (is_listed or loser.label.style is Style.TAG)

    records, bounded = [], []
    # The sort is stable, so that the sightings of one entry stay in the order of their scores.
    for _, group in groupby(sorted(candidates, key=lambda r: r.position), lambda r: r.position):
        sighted = list(group)
        if winners := sorted((r for r in sighted if r.binds), key=lambda record: record.start):
            records += winners
            bounded += winners
        elif loser := max(filter(_keeps_its_number, sighted), key=_prominence, default=None):
            if loser.series and loser.series.quotes:
                loser.state = RecordState.QUOTED
            records.append(loser)
            if is_repeat(loser):
                bounded.append(loser)
    _fill(bounded, entries, senses)
    for record in bounded:
        record.state = state_of(record, senses)
    listed = [record for record in bounded if record.state is RecordState.LISTED]
    for record in of_other_kinds(listed, senses.document):
        record.state = RecordState.INFORMATIVE
    settle_repeats(bounded, senses)
    return list(_outermost(records))


def ranked_readings(senses: Senses) -> tuple[list[RecordEntry], list[IdReading]]:
    """Return the entries and the readings of their ids, best first.

    If records were set so close that they were read as one, the entries are cut at the winners' ids
    and read again."""
    entries = entries_of(senses.document)
    readings = _competed(senses, entries)
    opening = {
        record.label
        for reading in readings
        for record in reading.records
        if record.binds and record.place.side is not IdSide.CLOSES
    }
    if opening and len(parted := entries_of(senses.document, opening)) > len(entries):
        return parted, _competed(senses, parted)
    return entries, readings


def _competed(senses: Senses, entries: list[RecordEntry]) -> list[IdReading]:
    tables, sightings = RecordTables(senses), Sightings(senses, entries)
    starts = [entry.span.start for entry in entries]
    sighted: list[PrintedRecord] = []
    tabled: set[int | None] = set()
    for table in senses.document.tables:
        if is_in_a_drawing(table.rows[0], senses.document):
            continue
        rows, records = table.rows, tables.records(table)
        for record in records:
            record.position = bisect_left(starts, record.start)
        sighted += records
        # Codes in the second of two columns may be the values of a card.
        is_wide = table.width > 2
        if records and (
            is_wide or any(not r.id_cell or r.id_cell.start == r.start for r in records)
        ):
            tabled.add(rows[0].span.start)
    for position, entry in enumerate(entries):
        sighted += (sightings.closing if entry.table in tabled else sightings.at)(position)
    sighted += sightings.in_margins()
    sighted.sort(key=lambda record: record.position)
    return Competition(readings_of(sighted, entries, senses), senses).ranked


def _prominence(loser: PrintedRecord) -> tuple[bool, int]:
    """Rank a row's ids: the leftmost is the row's id, unless it is only a counter."""
    return loser.label.style is not Style.COUNTER, -(loser.id_cell.start if loser.id_cell else 0)


def _keeps_its_number(loser: PrintedRecord) -> bool:
    """Whether an id that lost is still a label, and no part of the words after it."""
    opens = loser.place in (IdPlace.LEADING, IdPlace.COLUMN, IdPlace.HEADING)
    return opens and not loser.is_subject and " " not in loser.label.text


def _fill(records: list[PrintedRecord], entries: list[RecordEntry], senses: Senses) -> None:
    starts = {record.position for record in records}
    cards = {record: card_above(record, entries, starts) for record in records}
    schemes: defaultdict[object, dict[PrintedRecord, tuple[Stretch, Stretch]]] = defaultdict(dict)
    for record, following in pairwise([*records, None]):
        assert record is not None
        end = following.position - len(cards[following]) if following else len(entries)
        stretch = entries[record.position + 1 : min(end, record.position + _LONGEST_STRETCH)]
        last = following.start if following else len(senses.document.text)
        after_id = [entry for entry in stretch if record.end <= entry.span.start < last]
        scheme = record.label.shape, record.place is IdPlace.COLUMN, record.binds
        schemes[scheme][record] = cards[record], _before_unread(record, after_id, senses.document)
    bounds = Bounds(senses, entries)
    for members in schemes.values():
        sections = [(record, _within_section(after)) for record, (_, after) in members.items()]
        fill_as_taught(members, layout_of(sections, entries, senses), bounds, senses)


def _before_unread(record: PrintedRecord, stretch: Stretch, document: Document) -> Stretch:
    """Cut the stretch at the first unread page. What follows may belong to another record."""
    unread = {*document.unselected, *(number for gap in document.gaps for number in gap.numbers)}
    if not unread or document.unit is not Unit.PAGE:
        return stretch
    page = document.locate(Span(record.start, record.end))[-1].number
    limit = min((number for number in unread if number > page), default=document.extent)
    return list(takewhile(lambda entry: document.locate(entry.span)[0].number <= limit, stretch))


def _within_section(stretch: Stretch) -> Stretch:
    """Cut the stretch at the next heading, unless that is the name of a field."""
    return list(takewhile(lambda e: e.block.kind is not Kind.HEADING or bool(e.name), stretch))


def _outermost(records: Sequence[PrintedRecord]) -> Iterator[PrintedRecord]:
    """Drop the losing ids inside a requirement: they are references, or number its parts."""
    reached = 0
    for record in records:
        if record.binds or record.start >= reached:
            yield record
        if record.binds:
            reached = record.end
