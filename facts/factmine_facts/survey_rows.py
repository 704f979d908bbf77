"""The table that a survey is answered from: a row for each document, or each part of one."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from factmine_extract.text.languages import languages
from factmine_extract.text.quantities import find_values
from factmine_extract.text.unit_conversion import convert
from factmine_extract.values.products import codes_in
from factmine_facts.outcomes import Fact
from factmine_facts.settling import EITHER, spelled

_ROOM = (20, 25)
"""The range of room temperature, in °C."""


@dataclass(frozen=True, slots=True)
class SurveyRow:
    name: str
    subject: str
    """The subject as the question names it, if it does."""
    facts: tuple[Fact, ...]
    """Its values. If there are several, they hold under different conditions."""
    passed: tuple[Fact, ...] = ()
    """Its values of other fields, by which it passed their tests."""

    @property
    def told(self) -> str:
        return f"{self.name} ({'; '.join(map(spelled, (*self.passed, *self.facts)))})"

    def shared_name(self, other: "SurveyRow") -> str | None:
        """Return the name of the one thing that both rows are about, if there is one.

        What a document prints once holds for each of its parts.
        """
        source = self.facts[0].source
        names = {self.name, other.name} - {source} or {source}
        return names.pop() if len(names) == 1 and other.facts[0].source == source else None


def rows_of(facts: tuple[Fact, ...], subject: str) -> list[SurveyRow]:
    fields = dict.fromkeys(fact.field for fact in facts)
    columns = ([fact for fact in facts if fact.field == field] for field in fields)
    return [row for column in columns for row in _rows_of_field(column, subject)]


def _rows_of_field(facts: list[Fact], subject: str) -> list[SurveyRow]:
    by_source: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        by_source[fact.source].append(fact)
    parts: defaultdict[str, list[Fact]] = defaultdict(list)
    for source, source_facts in by_source.items():
        for fact in source_facts:
            named = dict.fromkeys(map(_part, (fact.condition or "").split(EITHER)))
            for part in named if len(source_facts) > 1 or len(named) > 1 else [""]:
                parts[f"{part} in {source}" if part else source].append(fact)
    return [
        SurveyRow(
            name, subject, tuple([fact for fact in stated if not _is_hot_or_cold(fact)] or stated)
        )
        for name, stated in parts.items()
    ]


def commonest_unit(rows: list[SurveyRow]) -> str | None:
    units = Counter(unit for row in rows for unit in {fact.unit: None for fact in row.facts})
    return next((unit for unit, _ in units.most_common()), None)


def _part(condition: str) -> str:
    conditions = condition.split("; ")
    return next((text for text in conditions if codes_in(text) and "=" not in text), "")


def _is_hot_or_cold(fact: Fact) -> bool:
    """Sheets are compared at room temperature, unless they have no figure for it."""
    values = find_values(fact.condition or "", languages()[0])
    figures = (convert(float(v.value), v.unit, "°C", "temperature") for v in values if v.unit)
    return any(degrees is not None and not _ROOM[0] <= degrees <= _ROOM[1] for degrees in figures)
