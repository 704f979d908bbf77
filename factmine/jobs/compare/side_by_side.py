"""The values of fields in several sets, a column to each set."""

from collections import defaultdict
from itertools import pairwise

from factmine.jobs.result import Result, conclude
from factmine.jobs.table.schema_columns import SchemaCells, SchemaColumn
from factmine.runtime.pipeline import examine_each
from factmine.runtime.run import Run
from factmine_facts.compare.change import Change
from factmine_facts.gate.edits import Edit
from factmine_facts.merge import noted
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason
from factmine_facts.packing import unpack
from factmine_facts.settling import by_value, conflict, do_sources_agree, spelled

_GRAVEST_FIRST = [
    Reason.CONFLICT,
    Reason.TO_BE_DECIDED,
    Reason.UNREADABLE,
    Reason.NOT_EXAMINED,
    Reason.NOT_FOUND,
]


def side_by_side(run: Run, names: list[str], fields: tuple[SchemaColumn, ...]) -> Result:
    job = SchemaCells(fields)
    columns = []
    for name, sources in zip(names, run.sets, strict=True):
        found = list(map(unpack, examine_each(run, dict.fromkeys(sources, job))))
        cells = (_cell(field, found) for field in fields)
        columns.append([[_of_set(o, name) for o in cell] for cell in cells])
    changes = [
        change
        for old, new in pairwise(columns)
        for cells in zip(old, new, strict=True)
        for change in _changes(*cells)
    ]
    outcomes = [outcome for column in columns for cell in column for outcome in cell]
    names_of_fields = tuple(field.name for field in fields)
    return conclude(
        run, "compare", [Findings.of(outcomes)], fields=names_of_fields, changes=tuple(changes)
    )


def _of_set(outcome: Fact | Placeholder, name: str) -> Fact | Placeholder:
    if isinstance(outcome, Fact):
        return noted(outcome, item=name)
    return outcome.model_copy(update={"item": name})


def _cell(column: SchemaColumn, found: list[Findings]) -> list[Fact | Placeholder]:
    facts = [fact for part in found for fact in part.facts if fact.field == column.name]
    placeholders = [p for part in found for p in part.placeholders if p.field == column.name]
    placeholders.sort(
        key=lambda p: (
            _GRAVEST_FIRST.index(p.reason) if p.reason in _GRAVEST_FIRST else len(_GRAVEST_FIRST)
        )
    )
    groups = by_value(facts)
    if not (column.field.many or do_sources_agree(facts)):
        return [conflict(facts, column.field.question, None)]
    if groups and not (placeholders and placeholders[0].reason is Reason.CONFLICT):
        return [min(group, key=lambda fact: fact.confidence.doubt) for group in groups]
    return [placeholders[0]]


def _changes(old: list[Fact | Placeholder], new: list[Fact | Placeholder]) -> list[Change]:
    if any(isinstance(o, Placeholder) and o.reason is not Reason.NOT_STATED for o in old + new):
        return []
    olds, news = ([o for o in cell if isinstance(o, Fact)] for cell in (old, new))
    if len(olds) < 2 and len(news) < 2:
        return _between(olds, news)
    # A value is set against the one for the same condition, where both sets have that.
    shared = set(map(_condition, olds)) & set(map(_condition, news))
    pairs: defaultdict[str, tuple[list[Fact], list[Fact]]] = defaultdict(lambda: ([], []))
    for side, facts in enumerate((olds, news)):
        for fact in facts:
            pairs[_condition(fact) if _condition(fact) in shared else ""][side].append(fact)
    return [change for pair in pairs.values() for change in _between(*pair)]


def _condition(fact: Fact) -> str:
    return "".join((fact.condition or "").split()).casefold()


def _between(olds: list[Fact], news: list[Fact]) -> list[Change]:
    lone = [group[0] for group in by_value(olds + news, is_exact=True) if len(group) == 1]
    if len(lone) == 2 and len(olds) == 1 == len(news):
        confidence = max((fact.confidence for fact in lone), key=lambda c: c.doubt)
        edit = Edit.WORDING if isinstance(lone[0].value, str | bool) else Edit.QUANTITY
        summary = f"{spelled(lone[0])} → {spelled(lone[1])}"
        if lone[0].condition and _condition(lone[0]) == _condition(lone[1]):
            summary += f" ({lone[1].condition})"
        return [
            Change(
                kind="modified",
                old=lone[0],
                new=lone[1],
                confidence=confidence,
                edits=(edit,),
                summary=summary,
            )
        ]
    return [
        Change(kind="removed", old=f, new=None, confidence=f.confidence)
        if f in olds
        else Change(kind="added", old=None, new=f, confidence=f.confidence)
        for f in lone
    ]
