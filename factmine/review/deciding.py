"""Apply a review's decisions. Every job, format and route goes through `apply_decisions`."""

import re
from collections.abc import Iterator
from typing import TypeVar, cast

from factmine.exports.lines import NEW, Line, lines_of
from factmine.results import NestedValue, ResultRecord
from factmine.review.offer_review import with_verdicts
from factmine.review.recounting import FactKey, answered_again, counted_again, in_place_of, key_of
from factmine.review.redrafting import without_claims
from factmine.review_records import (
    DECISION,
    REJECTED,
    Carried,
    Review,
    Row,
    is_unsettled,
    verdict_in,
)
from factmine.wording import counted
from factmine_facts.compare.brief import without_changes
from factmine_facts.compare.change import Change
from factmine_facts.outcomes import Fact, Placeholder, Reconciliation

R = TypeVar("R", bound=ResultRecord)
_ITEM_MARKS = re.compile(r"(?:\s?\(\w+\))+$")
_KEPT = re.compile(r"Kept: [\d,]+ facts? with a clash, ")


def apply_decisions(result: R) -> R:
    """Return the result without its rejected facts, and without all that rested on them.

    Where one filled a cell, backed a claim or was the answer, a placeholder says why it is gone."""
    if (review := result.review) is None:
        return result
    lines = lines_of(result)
    if result.assessments:
        return _with_notices(with_verdicts(result), lines, [])
    if not (rejected := _rejected_among(lines)):
        return _with_notices(result, lines, [])
    gone = {key_of(line.of) for line in rejected if isinstance(line.of, Fact)}
    rejected += [n for n in lines if _rests_on(n, gone) and verdict_in(n.answers) != REJECTED]
    whole = answered_again(result, gone)
    handed = _without(whole, gone, {id(line.of) for line in rejected})
    review_left = _review_of(handed, review, lines, rejected).model_copy(update={"whole": whole})
    return _with_notices(handed.model_copy(update={"review": review_left}), lines, rejected)


def with_rejected(result: R) -> R:
    """Return the result as it was before its decisions were applied, unless it was saved since."""
    return cast(R, (result.review and result.review.whole) or result)


def with_next_in_rank(result: R) -> R:
    """Add the facts that answer a question once the rejected are gone.

    If there are none to add, return the same object."""
    if not result.answers:
        return result
    gone = {key_of(n.of) for n in _rejected_among(lines_of(result)) if isinstance(n.of, Fact)}
    again = answered_again(result, gone)
    is_longer = len(again.facts) > len(result.facts)
    return result.model_copy(update={"facts": again.facts}) if is_longer else result


def _rejected_among(lines: list[Line]) -> list[Line]:
    return [n for n in lines if n.sheet == "facts" and n.of and verdict_in(n.answers) == REJECTED]


def _rests_on(line: Line, gone: set[FactKey]) -> bool:
    sides = (line.of.old, line.of.new) if isinstance(line.of, Change) else ()
    return any(side and key_of(side) in gone for side in sides)


def _without(result: R, gone: set[FactKey], dropped: set[int]) -> R:
    """`dropped` has the identities of the changes that go."""
    rejected = [fact for fact in result.facts if key_of(fact) in gone]
    ids = {fact.id for fact in rejected}
    facts = tuple(_without_twins(fact, ids) for fact in result.facts if key_of(fact) not in gone)
    holes = (hole for hole in _holes(result, rejected, facts) if hole not in result.placeholders)
    draft = result.draft
    if draft:
        markdown = without_claims(draft.markdown, result.facts, rejected)
        draft = draft.model_copy(update={"markdown": markdown})
    changes = result.changes or ()
    kept = [n for n, change in enumerate(changes) if id(change) not in dropped]
    left = {
        "facts": facts,
        "changes": result.changes and tuple(changes[n] for n in kept),
        "brief": result.brief and without_changes(result.brief, changes, kept),
        "placeholders": (*result.placeholders, *holes),
        "nested": result.nested
        and tuple(r.model_copy(update={"data": _emptied(r.data, gone)}) for r in result.nested),
        "draft": draft,
        "count": counted_again(result, facts),
        "reconciliation": result.reconciliation
        and tuple(_recounted(count, rejected, facts) for count in result.reconciliation),
        "review": None,
    }
    return result.model_copy(update=left)


def _without_twins(fact: Fact, ids: set[str]) -> Fact:
    if ids.isdisjoint(fact.twins):
        return fact
    return fact.model_copy(update={"twins": tuple(twin for twin in fact.twins if twin not in ids)})


def _holes(
    result: ResultRecord, rejected: list[Fact], kept: tuple[Fact, ...]
) -> Iterator[Placeholder]:
    if result.draft:
        yield from map(in_place_of, rejected)
    elif result.fields or (result.job == "ask" and not result.answers):

        def cell_of(fact: Fact) -> tuple[str | None, ...]:
            is_by_file = result.job == "table"
            return fact.source if is_by_file else None, fact.item, fact.field

        filled = set(map(cell_of, kept))
        emptied = {cell_of(fact): fact for fact in rejected if cell_of(fact) not in filled}
        yield from (
            in_place_of(fact, fact.field or result.asked or result.job) for fact in emptied.values()
        )


def _emptied(value: NestedValue, gone: set[FactKey]) -> NestedValue:
    if isinstance(value, dict):
        return {name: _emptied(part, gone) for name, part in value.items()}
    if isinstance(value, list):
        return [_emptied(part, gone) for part in value]
    is_gone = isinstance(value, Fact) and key_of(value) in gone
    return in_place_of(value, value.field) if isinstance(value, Fact) and is_gone else value


def _recounted(
    count: Reconciliation, rejected: list[Fact], kept: tuple[Fact, ...]
) -> Reconciliation:
    """An id is listed while any of its items is. A reviewer's addition was never counted."""

    def ids_of(facts: tuple[Fact, ...] | list[Fact]) -> dict[str, None]:
        listed = (
            f for f in facts if f.source == count.source and "added_by" not in (f.details or {})
        )

        return {_ITEM_MARKS.sub("", f.label): None for f in listed if f.label and not _is_clause(f)}

    if not ids_of(rejected):
        return count
    listed = ids_of(kept)
    ids = [label for label in ids_of(rejected) if label not in listed][: count.listed]
    all_rejected = (*(count.rejected or ()), *ids) or None
    return count.model_copy(update={"listed": count.listed - len(ids), "rejected": all_rejected})


def _is_clause(fact: Fact) -> bool:
    """A lettered item with no id has its clause for a label."""
    return fact.label == fact.clause and _ITEM_MARKS.search(fact.label or "") is not None


def _review_of(
    handed: ResultRecord, review: Review, lines: list[Line], rejected: list[Line]
) -> Review:
    """Return the review of the lines that are left, with the rejected ones as rows."""
    # What was written on the placeholder for a rejected fact has had no line until now.
    waiting = {row.id: row for row in review.vanished if row.sheet == "placeholders"}
    carried = _under_new_ids(handed, review, lines, waiting)
    rows = [_as_row(line, review.lines.get(line.id, NEW).earlier) for line in rejected]
    unremarked = {row.id for row in rows if not row.has_remarks}
    left = {
        "lines": carried,
        "vanished": tuple(
            row for row in review.vanished if row.sheet != "placeholders" or row.id in waiting
        ),
        "rejected": (*(review.rejected or ()), *rows),
        "log": tuple(entry for entry in review.log or () if entry.fact not in unremarked) or None,
    }
    return review.model_copy(update=left)


def _under_new_ids(
    handed: ResultRecord, review: Review, lines: list[Line], waiting: dict[str, Row]
) -> dict[str, Carried]:
    """Return what each line carries, by its new id, and take the matched rows out of `waiting`.

    Lines that share an id are numbered, so the others' ids may change when one goes."""
    by_content = {_content_of(line): review.lines.get(line.id, NEW) for line in lines if line.of}
    listed = {line.id for line in lines}
    carried = {line_id: entry for line_id, entry in review.lines.items() if line_id not in listed}
    for line in lines_of(handed):
        if known := by_content.get(_content_of(line)):
            carried[line.id] = known
        elif row := waiting.pop(line.id, None):
            carried[line.id] = Carried(change="unchanged", earlier=row)
    return carried


def _content_of(line: Line) -> tuple[object, ...]:
    return line.sheet, line.source, line.topic, line.label, line.text, line.value, line.where


def _as_row(line: Line, earlier: Row | None) -> Row:
    names = ("label", "text", "source", "topic", "item", "value", "section", "context", "title")
    now = {name: getattr(line, name) for name in (*names, "attributes", "answers")}
    now["evidence_path"] = line.where
    return (earlier or Row(id=line.lasting_id, sheet=line.sheet)).model_copy(update=now)


def _with_notices(result: R, lines: list[Line], rejected: list[Line]) -> R:
    notices = [text for text in result.notices or () if not _KEPT.match(text)]
    by_reviewer = sum(verdict_in(line.answers) == REJECTED for line in rejected)
    if rejected:
        resting = len(rejected) - by_reviewer
        more = f", and {counted(resting, 'change')} that rested on that" if resting else ""
        notices.append(f"Left out: {counted(by_reviewer, 'fact')} that a reviewer rejected{more}.")
    if unsettled := sum(is_unsettled(line.answers.get(DECISION)) for line in lines):
        notices.append(
            f"Kept: {counted(unsettled, 'fact')} with a clash, or with a decision on other wording."
        )
    return result.model_copy(update={"notices": tuple(notices) or None})
