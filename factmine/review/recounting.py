"""Work counts and rankings out again, without the facts that a reviewer rejected."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from factmine.results import ComputedAnswer, ResultRecord
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason

R = TypeVar("R", bound=ResultRecord)
FactKey = tuple[str | None, ...]
_REJECTED = "a reviewer rejected what was found"


def key_of(fact: Fact) -> FactKey:
    """Return a key for a fact. Its id differs between a result's facts and the copies elsewhere."""
    return fact.evidence_path, fact.label, fact.field, fact.item, fact.condition, fact.claim


def in_place_of(fact: Fact, question: str | None = None) -> Placeholder:
    return Placeholder(
        question=question or fact.claim,
        reason=Reason.UNSUPPORTED,
        source=fact.source,
        why=_REJECTED,
        field=fact.field,
        item=fact.item,
    )


def answered_again(result: R, gone: set[FactKey]) -> R:
    """Work the answers out again. Rejected facts stay, and those that now answer are added."""
    facts, placeholders = {key_of(fact): fact for fact in result.facts}, list(result.placeholders)
    answers, count = [], result.count
    for answer in result.answers or ():
        table = set(map(key_of, answer.table))
        if table.isdisjoint(gone):
            answers.append(answer)
            continue
        cited = {fact.evidence[0] for fact in answer.table}
        of_field = [p for p in placeholders if p.field == answer.table[0].field]
        lacking = [p for p in of_field if cited.isdisjoint(p.evidence[:1])]
        findings, again = _tallied(answer, gone, lacking)
        facts |= {key_of(fact): fact for fact in findings.facts}
        placeholders = [*(p for p in placeholders if p not in of_field), *findings.placeholders]
        answers += [again] if again else []
        if _is_count(answer):
            count = again.value if again else None
    if tuple(answers) == (result.answers or ()):
        return result
    worked_out = {"answers": tuple(answers) or None, "count": count}
    outcomes = {"facts": tuple(facts.values()), "placeholders": tuple(placeholders)}
    return result.model_copy(update=worked_out | outcomes)


def counted_again(result: ResultRecord, kept: Sequence[Fact]) -> int | None:
    """Count again, or return None if the counted facts cannot be told from another question's."""
    if result.count is None or any(map(_is_count, result.answers or ())):
        return result.count
    measures: tuple[Callable[[Fact], int], ...] = (
        lambda fact: fact.count or 0,
        lambda fact: sum(item.role == "statement" for item in fact.evidence),
    )
    used = (measure for measure in measures if sum(map(measure, result.facts)) == result.count)
    return next((sum(map(measure, kept)) for measure in used), None)


def _is_count(answer: ComputedAnswer) -> bool:
    return type(answer.value) is int


def _tallied(
    answer: ComputedAnswer, gone: set[FactKey], lacking: list[Placeholder]
) -> tuple[Findings, ComputedAnswer | None]:
    from factmine.tallying import SurveyTally, only_those_that_say
    from factmine_extract.query.from_survey import survey_of
    from factmine_facts.survey_rows import rows_of

    rejected = {fact.source: fact for fact in answer.table if key_of(fact) in gone}
    lacking = [*lacking, *(in_place_of(fact, answer.question) for fact in rejected.values())]
    survey = survey_of(answer.question)
    # A result of an earlier release does not say which product each value is of.
    if survey is None or ((survey.subjects or survey.rival) and not answer.subjects):
        return Findings(placeholders=tuple(lacking)), None
    tally = SurveyTally(survey)
    tally.lacking += lacking
    if (doubt := only_those_that_say(survey.qualifier))[1] in answer.why:
        tally.doubts.append(doubt)
    values = list(zip(answer.subjects or [""] * len(answer.table), answer.table, strict=True))
    for subject in dict.fromkeys(subject for subject, _ in values):
        kept = (fact for product, fact in values if product == subject and key_of(fact) not in gone)
        tally.rows += rows_of(tuple(kept), subject)
    surveyed = tally.answer()
    return surveyed.found, surveyed.answer
