"""Bound all the records of a scheme as an example shows that one of them is bounded."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import product

from factmine_extract.statements.records.examples import Lesson
from factmine_extract.statements.records.record import PrintedRecord
from factmine_extract.statements.records.record_bounds import Bounds
from factmine_extract.statements.records.record_layout import RecordLayout, Stretch, run_in_title
from factmine_extract.statements.records.senses import Senses, leads_in
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Span

_Cut = Callable[[PrintedRecord, Senses], list[Span]]


def _as_found(record: PrintedRecord, senses: Senses) -> list[Span]:
    return record.text


def _with_title(record: PrintedRecord, senses: Senses) -> list[Span]:
    is_above = record.title and record.start <= record.title.start < record.text[0].start
    return [record.title, *record.text] if record.title and is_above else record.room or record.text


def _after_title(record: PrintedRecord, senses: Senses) -> list[Span]:
    parts = run_in_title(record.text[0], senses)
    return [parts[1], *record.text[1:]] if parts else record.text


def _after_first_paragraph(record: PrintedRecord, senses: Senses) -> list[Span]:
    return record.text[1:] or record.text


def _last_sentence(record: PrintedRecord, senses: Senses) -> list[Span]:
    return [split_sentences(senses.document.text, record.text[0])[-1], *record.text[1:]]


def _first_paragraph(record: PrintedRecord, senses: Senses) -> list[Span]:
    return record.text if leads_in(senses.document[record.text[0]]) else record.text[:1]


def _first_sentence(record: PrintedRecord, senses: Senses) -> list[Span]:
    first = split_sentences(senses.document.text, record.text[0])[0]
    return record.text if leads_in(senses.document[first]) else [first]


_STARTS: tuple[_Cut, ...] = (
    _as_found,
    _with_title,
    _after_title,
    _after_first_paragraph,
    _last_sentence,
)
_ENDS: tuple[_Cut, ...] = _as_found, _first_paragraph, _first_sentence
"""In `_STARTS` and `_ENDS`, the cut that changes least comes first."""


def fill_as_taught(
    members: Mapping[PrintedRecord, tuple[Stretch, Stretch]],
    layout: RecordLayout,
    bounds: Bounds,
    senses: Senses,
) -> None:
    """Bound each record in the way that best fits the examples.

    Each member comes with what stands above its id in its card, and what follows its id."""

    def fill(record: PrintedRecord, member: PrintedRecord, way: tuple[bool, _Cut, _Cut]) -> None:
        bounds.fill(record, *members[member], replace(layout, runs_to_next_id=way[0]))
        for cut in way[1:]:
            record.text = cut(record, senses) if record.text else []
        record.start = min([record.start, *(piece.start for piece in record.text)])

    def fits(member: PrintedRecord, lesson: Lesson, way: tuple[bool, _Cut, _Cut]) -> bool:
        trial = replace(member, text=list(member.text), attributes=list(member.attributes))
        fill(trial, member, way)
        return _is_as_shown(trial, lesson, senses)

    shown = {r: lesson for lesson in senses.lessons for r in members if r.holds(lesson.printed)}
    shown = {record: lesson for record, lesson in shown.items() if record.label == lesson.label}
    ways = product((False, True), _STARTS, _ENDS)
    best = max(ways, key=lambda way: sum(fits(*pair, way) for pair in shown.items()))
    for record in members:
        fill(record, record, best)
        if (lesson := shown.get(record)) and not _is_as_shown(record, lesson, senses):
            record.text = senses.pieces_of(lesson.text)
            record.start = min(record.start, lesson.text.start)
            record.end = max(record.end, lesson.text.end)


def _is_as_shown(record: PrintedRecord, lesson: Lesson, senses: Senses) -> bool:
    """Whether the record has the example's bounds, punctuation aside.

    An example may take in the precondition, which has a cell of its own."""
    if not record.text:
        return False
    starts = [span.start for span in (record.text[0], record.condition) if span]

    def is_at(offset: int, shown: int) -> bool:
        return not any(
            map(str.isalnum, senses.document.text[min(offset, shown) : max(offset, shown)])
        )

    return any(is_at(start, lesson.text.start) for start in starts) and is_at(
        record.text[-1].end, lesson.text.end
    )
