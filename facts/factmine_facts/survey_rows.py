"""The table that a survey is answered from: a row for each document, or each part of one."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from factmine_extract.fields.subjects import codes_in
from factmine_extract.text.conversion import convert
from factmine_extract.text.languages import languages
from factmine_extract.text.quantities import find_values
from factmine_facts.cells import spelled
from factmine_facts.model import Fact

_ROOM = (20, 25)
"""In °C."""


@dataclass(frozen=True, slots=True)
class SurveyRow:
    name: str
    subject: str
    """As the question names it, if it does."""
    facts: tuple[Fact, ...]
    """Several hold under different conditions."""

    @property
    def told(self) -> str:
        return f"{self.name} ({'; '.join(map(spelled, self.facts))})"


def rows_of(facts: tuple[Fact, ...], subject: str) -> list[SurveyRow]:
    by_source: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        by_source[fact.source].append(fact)
    parts: defaultdict[str, list[Fact]] = defaultdict(list)
    for source, own in by_source.items():
        for fact in own:
            part = _part(fact) if len(own) > 1 else ""
            parts[f"{part} in {source}" if part else source].append(fact)
    return [
        SurveyRow(name, subject, tuple([fact for fact in own if not _is_hot_or_cold(fact)] or own))
        for name, own in parts.items()
    ]


def commonest_unit(rows: list[SurveyRow]) -> str | None:
    units = Counter(unit for row in rows for unit in {fact.unit: None for fact in row.facts})
    return next((unit for unit, _ in units.most_common()), None)


def _part(fact: Fact) -> str:
    conditions = (fact.condition or "").split("; ")
    return next((own for own in conditions if codes_in(own) and "=" not in own), "")


def _is_hot_or_cold(fact: Fact) -> bool:
    """Sheets are compared at room temperature, unless they have no figure for it."""
    values = find_values(fact.condition or "", languages()[0])
    figures = (convert(float(v.value), v.unit, "°C", "temperature") for v in values if v.unit)
    return any(own is not None and not _ROOM[0] <= own <= _ROOM[1] for own in figures)
