"""Settle a cell: equal values merge, and different ones are a conflict."""

from dataclasses import replace

from factmine_extract.text.comparing import are_equal, is_restated
from factmine_extract.text.languages import languages
from factmine_extract.text.units import CURRENCY_SIGNS
from factmine_extract.text.value import Value
from factmine_facts.gate.differences import is_same_text
from factmine_facts.gate.fingerprint import fingerprint
from factmine_facts.merge import as_one
from factmine_facts.outcomes import Fact, Placeholder, Reason
from factmine_ingest.document import Span

EITHER = " | "
"""The separator between the conditions or models for which one value holds."""
_MOST_SHOWN = 8


def by_value(facts: list[Fact], *, is_exact: bool = False) -> list[list[Fact]]:
    """Group facts by value. Unless `is_exact`, a figure rounded in another unit is the same."""
    groups: dict[object, list[Fact]] = {}
    spellings: dict[str, list[str]] = {}
    units = {fact.unit for fact in facts} - {None}
    is_one = are_equal if is_exact else is_restated
    for fact in facts:
        value = value_of(fact)
        # A table may print its unit or its currency only once.
        key: object = value if len(units) > 1 else replace(value, unit=None)
        if isinstance(fact.value, str):
            alike = spellings.setdefault(fingerprint(fact.value).casefold(), [])
            alike.append(fact.value)
            key = next(text for text in alike if is_same_text(text, fact.value, languages()[0]))
        elif (len(units) > 1 or fact.tolerance) and key not in groups:
            about = (fact.field or "").replace("_", " ")
            same = (k for k, group in groups.items() if is_one(value, value_of(group[0]), about))
            key = next(same, key)
        groups.setdefault(key, []).append(fact)
    return list(groups.values())


def value_of(fact: Fact) -> Value:
    figure = "" if fact.value is None else fact.value
    return Value(Span(0, 0), figure, fact.unit, fact.upper, fact.tolerance, fact.bound)


def settle(
    facts: list[Fact], question: str, *, many: bool, is_clash: bool = False
) -> list[Fact | Placeholder]:
    """Merge the facts of one source, field and item, or report their conflict.

    `is_clash` says that two readers gave different values.
    """
    groups = by_value(facts)
    merged = [_for_all_conditions(group) for group in groups]
    # Values for different conditions do not contradict one another.
    conditions = [{fact.condition for fact in group} - {None} for group in groups]
    is_told_apart = sum(not named for named in conditions) <= 1 and sum(
        map(len, conditions)
    ) == len(set().union(*conditions))
    is_told_apart = is_told_apart and not (is_clash and len(merged) > 1)
    return [*merged] if many or is_told_apart else [conflict(merged, question, facts[0].source)]


def _for_all_conditions(equal: list[Fact]) -> Fact:
    """Merge equal facts, and name each model or condition that shares the value."""
    fact, conditions = as_one(equal), dict.fromkeys(member.condition for member in equal)
    if len(conditions) < 2 or None in conditions:
        return fact
    return fact.model_copy(update={"condition": EITHER.join(filter(None, conditions))})


def do_sources_agree(facts: list[Fact]) -> bool:
    """Return whether every source gives every value.

    Each source's facts are settled, so several from one hold under different conditions.
    """
    sources = {fact.source for fact in facts}
    return all({fact.source for fact in group} == sources for group in by_value(facts))


def conflict(sides: list[Fact], question: str, source: str | None) -> Placeholder:
    shown = list(dict.fromkeys(map(spelled, sides)))
    more = f" and {len(shown) - _MOST_SHOWN} more" if len(shown) > _MOST_SHOWN else ""
    return Placeholder(
        question=question,
        reason=Reason.CONFLICT,
        source=source,
        why=f"stated as {'; '.join(shown[:_MOST_SHOWN])}{more}",
        field=sides[0].field,
        item=sides[0].item,
        values=tuple(side.value for side in sides if side.value is not None),
        evidence=tuple(item for side in sides for item in side.evidence),
    )


def spelled(fact: Fact) -> str:
    """Spell out a fact's value for people."""
    if isinstance(fact.value, bool):
        return "yes" if fact.value else "no"
    value = str(fact.value) + (f" to {fact.upper}" if fact.upper is not None else "")
    if fact.unit and fact.unit[-1] in CURRENCY_SIGNS:
        return " ".join(filter(None, (fact.bound, fact.unit + value)))
    return " ".join(filter(None, (fact.bound, value, fact.unit, fact.tolerance)))
