"""Whether the rows of an earlier review say what their line says now."""

from collections.abc import Sequence

from rapidfuzz.fuzz import partial_ratio_alignment

from factmine.exports.attributes import FROM_DOCUMENT, distinctly_named
from factmine.exports.lines import Line
from factmine.exports.workbook.seals import LONGEST_CELL, NOTES, cell_mark
from factmine.review_records import Carried, Row, Value, as_text
from factmine_extract.statements.wording import Wording, subject_of
from factmine_extract.text.languages import Language
from factmine_facts.gate.differences import differences, is_same_text

_ENDING = 30


def carried_from(row: Row, line: Line, language: Language) -> Carried:
    """In as much of its context as the review kept."""
    context = line.context if row.context is None else row.context
    text = line.text[:LONGEST_CELL] if len(row.text) == LONGEST_CELL else line.text
    old = Wording(row.text, column=context, subject=subject_of([row.section or ""]))
    new = Wording(text, column=line.context, subject=subject_of([line.section]))
    fields = _changed_fields(row, line, language)
    if not fields and not differences(old, new, language):
        return Carried(change="unchanged", earlier=row)
    pairs = (row.section, line.section), (row.context, line.context)
    parts = [*(was for was, now in pairs if was and was != now), row.text, *fields]
    return Carried(change="changed", earlier=row, previous_text=" | ".join(parts))


def carried_whole(
    rows: Sequence[Row], line: Line, language: Language, *, is_amended: bool
) -> Carried:
    """For rows that were cut otherwise from the text: only an amendment of it is a change."""
    row = _as_one(sorted(rows, key=lambda row: _end_in(line, row))) if rows[1:] else rows[0]
    is_same = is_same_text(row.text, line.text, language)
    if is_amended:
        told = carried_from(row, line, language).previous_text
        return Carried(change="changed", earlier=row, previous_text=told or row.text)
    return Carried(change="unchanged", earlier=row, previous_text=None if is_same else row.text)


def _end_in(line: Line, row: Row) -> int:
    """Its start would not do, since the items of a list begin alike."""
    found = partial_ratio_alignment(row.text[-_ENDING:], line.text)
    return found.dest_end if found else 0


def _as_one(rows: Sequence[Row]) -> Row:
    """An answer that not all the rows gave has the number of its row, which the notes explain."""
    numbered = {f"[{number}]": row for number, row in enumerate(rows, 1)}
    answers: dict[str, Value] = {}
    for name in dict.fromkeys(name for row in rows for name in row.answers):
        given = {mark: row.answers[name] for mark, row in numbered.items() if name in row.answers}
        is_shared = len(given) == len(rows) and len(set(given.values())) == 1
        apart = "\n".join(f"{mark} {as_text(value)}" for mark, value in given.items())
        answers[name] = rows[0].answers[name] if is_shared else apart
    text = "\n".join(f"{mark} {row.text}" for mark, row in numbered.items())
    if answers != rows[0].answers or len({len(row.answers) for row in rows}) > 1:
        notes = [as_text(answers[NOTES])] if NOTES in answers else []
        answers[NOTES] = "\n".join([*notes, f"Answered as {len(rows)} rows:", text])
    places = tuple(place for row in rows for place in row.places)
    return rows[0].model_copy(update={"text": text, "answers": answers, "places": places})


def _changed_fields(row: Row, line: Line, language: Language) -> list[str]:
    """Each of its title and attributes that is not as it was, with its earlier text."""
    if row.attributes is None:
        return []
    olds, news = (
        {name.casefold(): (name, text) for name, text in distinctly_named(own).items()}
        for own in (row.attributes, line.attributes)
    )
    fields = [("Title", row.title or "", line.title)] + [
        (name, olds.get(key, ("", ""))[1], news.get(key, ("", ""))[1])
        for key, (name, _) in (olds | news).items()
    ]
    return [
        f"{name}: {was or '(none)'}"
        for name, was, now in fields
        if not _is_sealed(row, name, now) and not is_same_text(was, now, language)
    ]


def _is_sealed(row: Row, name: str, text: str) -> bool:
    """The cell was written so, though someone may have edited it or deleted its column."""
    return any(
        cell_mark(own, text[:LONGEST_CELL]) in row.seal for own in (name, name + FROM_DOCUMENT)
    )
