"""Whether the rows of an earlier review say what their line says now."""

from collections.abc import Sequence

from rapidfuzz.fuzz import partial_ratio_alignment

from factmine.exports.attribute_columns import FROM_DOCUMENT, distinctly_named
from factmine.exports.lines import Line
from factmine.exports.workbook.seals import NOTES, as_in_cell, cell_mark
from factmine.review.migrations.workbook_0_1 import lacks_parts
from factmine.review_records import EARLIER_ANSWER, Carried, Row, Value, as_text
from factmine_extract.statements.statement_text import Wording, one_line, subject_of
from factmine_extract.text.languages import Language
from factmine_facts.gate.differences import differences, is_same_text
from factmine_facts.outcomes import Fact

_ENDING = 30
_CUT_OTHERWISE = "its answers were given on more or less of the text; see Previous text"
_PICTURE = "(with another picture)"


def carried_from(row: Row, line: Line, language: Language) -> Carried:
    """Compare a row with its line, in as much of its context as the review kept."""
    context = line.context if row.context is None else row.context
    text = as_in_cell(line.text) if row.seal else line.text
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
    """Carry over rows that split the text differently: only an amendment of it is a change."""
    row = _as_one(sorted(rows, key=lambda row: _end_in(line, row))) if rows[1:] else rows[0]
    is_same = row.text == as_in_cell(line.text) or is_same_text(row.text, line.text, language)
    if is_amended:
        previous = carried_from(row, line, language).previous_text
        return Carried(change="changed", earlier=row, previous_text=previous or row.text)
    if is_same:
        return Carried(change="unchanged", earlier=row)
    return Carried(change="unchanged", earlier=row, previous_text=row.text, doubt=_CUT_OTHERWISE)


def with_doubts(carried: Carried, line: Line) -> Carried:
    """Add the changes and doubts that the words alone do not show.

    A row that is still marked keeps its Previous text."""
    row = carried.earlier
    if row is None or carried.change == "changed" or carried.doubt:
        return carried
    if _has_new_addendum(row, line):
        return Carried(change="changed", earlier=row, previous_text=row.text)
    is_amended = row.source_digest is None or row.source_digest != line.source_digest
    if row.value and row.value != line.value:
        return Carried(change="changed", earlier=row, previous_text=f"{row.value} | {row.text}")
    if is_amended and row.pictures and row.pictures != line.pictures:
        return Carried(change="changed", earlier=row, previous_text=f"{row.text} | {_PICTURE}")
    doubt = None
    if is_amended and line.pictures and not row.pictures:
        doubt = "a picture that it goes with may have changed"
    elif lacks_parts(row, line):
        doubt = "the earlier review did not keep its title, context or attributes to compare"
    was = row.previous_text if EARLIER_ANSWER in row.answers else None
    row = row.model_copy(update={"previous_text": was}) if row.previous_text != was else row
    return Carried(change="unchanged", earlier=row, previous_text=was, doubt=doubt)


def _has_new_addendum(row: Row, line: Line) -> bool:
    addenda = (line.of.amended_by or ()) if isinstance(line.of, Fact) else ()
    return any(one_line(addendum.quote) not in one_line(row.context or "") for addendum in addenda)


def _end_in(line: Line, row: Row) -> int:
    """Return where a row ends in the line. Its start would not do, since list items begin alike."""
    match = partial_ratio_alignment(row.text[-_ENDING:], line.text)
    return match.dest_end if match else 0


def _as_one(rows: Sequence[Row]) -> Row:
    """Join rows into one. An answer that not all gave gets its row's number, as the notes say."""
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
    """List the title and the attributes that have changed, each with its earlier text."""
    if row.attributes is None:
        return []
    olds, news = (
        {name.casefold(): (name, text) for name, text in distinctly_named(attributes).items()}
        for attributes in (row.attributes, line.attributes)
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
    """Whether the cell was written with this text, even if it was edited or deleted since."""
    return any(
        cell_mark(column, as_in_cell(text)) in row.seal for column in (name, name + FROM_DOCUMENT)
    )
