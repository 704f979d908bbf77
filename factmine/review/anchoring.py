"""The rows of one file whose line is certain, before any is looked for by likeness."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from rapidfuzz.distance import Indel

from factmine.exports.lines import Line
from factmine.exports.workbook.seals import as_in_cell, sealed_mark, value_mark
from factmine.review.file_matching import sole_pairs
from factmine.review_records import Row
from factmine_extract.statements.statement_text import subject_of

Pairs = list[tuple[Row, Line]]
_SEALED_FIELDS = {"source": "Source", "label": "Id", "section": "Section", "value": "Value"}
_NEARLY_SAME = 0.8


def as_written(rows: Sequence[Row], lines: Sequence[Line]) -> list[Row]:
    """Restore cells that were edited or deleted: the seal tells which line's value each had."""
    known = {
        field: {value_mark(value): value for value in {getattr(line, field) for line in lines}}
        for field in _SEALED_FIELDS
    }
    # Among very many texts two may have one mark.
    marked = [(line, value_mark(as_in_cell(line.text))) for line in lines]
    texts = {(key, mark): line.text for line, mark in marked for key in (line.label, line.id)}

    def restored(row: Row) -> Row:
        was: dict[str, str] = {}
        for field, name in _SEALED_FIELDS.items():
            mark = sealed_mark(row.seal, name)
            if mark in known[field] and mark != value_mark(getattr(row, field)):
                was[field] = known[field][mark]
        if (mark := sealed_mark(row.seal, "Text")) and mark != value_mark(row.text):
            text = texts.get((row.id, mark)) or texts.get((was.get("label", row.label), mark))
            was["text"] = text or row.text
        return row.model_copy(update=was) if was else row

    return list(map(restored, rows))


def anchored(rows: list[Row], lines: list[Line]) -> Pairs:
    """Pair the rows and lines whose match is certain.

    A row id comes from the wording, which another section may take over. So it counts only in its
    place: under the same printed id, heading and lead-in."""
    has_section = any(row.section is not None for row in rows)
    has_context = any(row.context is not None for row in rows)
    is_amended = rows[0].source_digest is None or rows[0].source_digest != lines[0].source_digest

    def place(entry: Row | Line) -> Hashable:
        subject = subject_of([entry.section or ""]) if has_section else ()
        return entry.sheet, entry.label, subject, entry.context if has_context else None

    def sole(key: Callable[[Row | Line], Hashable]) -> Pairs:
        olds = [((place(row), key(row)), row) for row in rows]
        return list(sole_pairs(olds, [((place(line), key(line)), line) for line in lines]))

    pairs: Pairs = []
    steps: tuple[Callable[[], Pairs], ...] = (
        lambda: sole(lambda entry: (entry.id, entry.text)),
        lambda: sole(lambda entry: entry.text),
        lambda: sole(lambda entry: entry.id),
        lambda: _traded(sole(lambda entry: None), rows, lines) if is_amended else [],
    )
    for step in steps:
        pairs += (found := step())
        taken = {id(entry) for pair in found for entry in pair}
        rows = [row for row in rows if id(row) not in taken]
        lines = [line for line in lines if id(line) not in taken]
    return pairs


def _traded(in_place: Pairs, rows: list[Row], lines: list[Line]) -> Pairs:
    """Pair near twins, of which one now says what another said: a figure became its neighbour's.

    If such a chain leads to a place that came, went or was rewritten, the texts have moved."""
    both = {row.text for row in rows} & {line.text for line in lines}
    twins = {
        id(row): (row, line)
        for row, line in in_place
        if (row.text in both or line.text in both)
        and Indel.normalized_similarity(row.text, line.text) >= _NEARLY_SAME
    }
    holders = defaultdict(list)
    for key, (row, line) in twins.items():
        holders[row.text].append(key)
        holders[line.text].append(key)
    paired = {id(entry) for pair in twins.values() for entry in pair}
    entries: list[Row | Line] = [*rows, *lines]
    moved = [entry.text for entry in entries if id(entry) not in paired]
    while moved:
        for key in holders.pop(moved.pop(), ()):
            moved += [entry.text for entry in twins.pop(key, ())]
    return list(twins.values())
