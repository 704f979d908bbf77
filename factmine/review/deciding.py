"""What is handed over after a review in the report: the result without its rejected facts."""

from typing import TypeVar

from factmine.exports.lines import Line, lines_of
from factmine.results import NestedValue, ResultRecord
from factmine.review_records import DECISION, REJECTED, Carried, is_unsettled
from factmine.wording import counted
from factmine_facts.model import Fact, Placeholder, Reason

R = TypeVar("R", bound=ResultRecord)


def without_rejected(result: R) -> R:
    """A notice has the count. In a table or a draft, a placeholder says why the place is empty."""
    if (review := result.review) is None:
        return result
    lines = lines_of(result)
    rejected = [n for n in lines if n.sheet == "facts" and n.answers.get(DECISION) == REJECTED]
    gone, ids = {id(line.of) for line in rejected}, {line.lasting_id for line in rejected}
    facts = [fact for fact in result.facts if id(fact) not in gone]
    filled = {(fact.source, fact.item, fact.field) for fact in facts}
    holes = [
        _in_place_of(fact)
        for fact in result.facts
        if id(fact) in gone
        and (result.draft or (result.fields and (fact.source, fact.item, fact.field) not in filled))
    ]
    fact_ids = {line.id for line in rejected}
    kept = {
        "facts": tuple(facts),
        "changes": result.changes and tuple(c for c in result.changes if id(c) not in gone),
        "placeholders": (*result.placeholders, *holes),
        "nested": result.nested
        and tuple(
            row.model_copy(update={"data": _emptied(row.data, fact_ids)}) for row in result.nested
        ),
        "notices": (*(result.notices or ()), *_notices(result, lines, len(rejected))) or None,
        "review": None,
    }
    bare = result.model_copy(update=kept)
    carried = {n.id: Carried(change="new") for n in lines_of(bare)} | review.lines
    left = {
        "lines": {own: row for own, row in carried.items() if own not in fact_ids},
        "vanished": tuple(row for row in review.vanished if row.id not in ids),
        "log": tuple(entry for entry in review.log or () if entry.fact not in ids) or None,
    }
    return bare.model_copy(update={"review": review.model_copy(update=left)})


def _in_place_of(fact: Fact) -> Placeholder:
    return Placeholder(
        question=fact.field or fact.claim,
        reason=Reason.UNSUPPORTED,
        source=fact.source,
        why="a reviewer rejected what was found",
        field=fact.field,
        item=fact.item,
    )


def _emptied(value: NestedValue, rejected: set[str]) -> NestedValue:
    if isinstance(value, dict):
        return {name: _emptied(part, rejected) for name, part in value.items()}
    if isinstance(value, list):
        return [_emptied(part, rejected) for part in value]
    return _in_place_of(value) if isinstance(value, Fact) and value.id in rejected else value


def _notices(result: ResultRecord, lines: list[Line], rejected: int) -> list[str]:
    notices = []
    if rejected:
        notices.append(f"Left out: {counted(rejected, 'fact')} that a reviewer rejected.")
    if rejected and (result.draft or result.answers or result.count is not None):
        notices.append("A draft, a count or a computed answer still rests on the rejected facts.")
    if unsettled := sum(is_unsettled(line.answers.get(DECISION)) for line in lines):
        notices.append(
            f"Kept: {counted(unsettled, 'fact')} with a clash, or with a decision on other wording."
        )
    return notices
