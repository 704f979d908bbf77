"""Findings in little room, for a table of very many facts on its way from a worker.

The facts of a column differ in few fields, so the others are given once, in a template.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import TypeVar

from msgspec import Struct

from factmine_facts.outcomes import Evidence, Fact, Findings, Placeholder, Record, Scalar

T = TypeVar("T")
R = TypeVar("R", bound=Record)


class _PackedEvidence(Struct, frozen=True, array_like=True, gc=False):
    template: int
    evidence_path: str
    quote: str


class _PackedFact(Struct, frozen=True, array_like=True, gc=False):
    """Its path and its quote are those of its first evidence."""

    template: int
    claim: str
    id: str
    item: str | None
    value: Scalar | None
    evidence: tuple[int, ...]


def _shared_fields(record: type[Record], *varying: str) -> Callable[[dict[str, object]], object]:
    return itemgetter(*(name for name in record.model_fields if name not in varying))


_OF_EVIDENCE = _shared_fields(Evidence, *_PackedEvidence.__struct_fields__)
_OF_FACT = _shared_fields(Fact, *_PackedFact.__struct_fields__, "evidence_path", "quote")


class PackedFindings(Struct, frozen=True):
    fact_templates: list[Fact]
    evidence_templates: list[Evidence]
    facts: list[_PackedFact]
    evidence: list[_PackedEvidence]
    placeholders: list[Placeholder]


def pack(outcomes: Iterable[Fact | Placeholder]) -> PackedFindings:
    """Pack the outcomes of cells. Few of them are kept, so they may be streamed."""
    packed = PackedFindings([], [], [], [], [])
    facts: dict[object, int] = {}
    templates: dict[object, int] = {}
    places: dict[object, int] = {}

    def place_of(cited: Evidence) -> int:
        template = _number(_OF_EVIDENCE(vars(cited)), cited, templates, packed.evidence_templates)
        entry = _PackedEvidence(template, cited.evidence_path, cited.quote)
        return _number(entry, entry, places, packed.evidence)

    for outcome in outcomes:
        if isinstance(outcome, Placeholder):
            packed.placeholders.append(outcome)
            continue
        key = outcome.model_dump_json() if outcome.details else _OF_FACT(vars(outcome))
        template = _number(key, outcome, facts, packed.fact_templates)
        evidence = tuple(map(place_of, outcome.evidence))
        packed.facts.append(
            _PackedFact(template, outcome.claim, outcome.id, outcome.item, outcome.value, evidence)
        )
    return packed


def unpack(packed: PackedFindings) -> Findings:
    """Unpack and empty `packed`, so that the two forms are never in memory together."""
    shared = lru_cache(maxsize=64)(str)  # The cells of a row have one path, and one item.
    cited = [
        _varied(
            packed.evidence_templates[entry.template],
            {"evidence_path": shared(entry.evidence_path), "quote": entry.quote},
        )
        for entry in _drained(packed.evidence)
    ]
    facts = (
        _varied(
            packed.fact_templates[fact.template],
            {
                "claim": fact.claim,
                "id": fact.id,
                "item": fact.item and shared(fact.item),
                "value": fact.value,
                "evidence": tuple([cited[n] for n in fact.evidence]),
                "evidence_path": cited[fact.evidence[0]].evidence_path,
                "quote": cited[fact.evidence[0]].quote,
            },
        )
        for fact in _drained(packed.facts)
    )
    return Findings(facts=tuple(facts), placeholders=tuple(packed.placeholders))


def _drained(entries: list[T]) -> Iterator[T]:
    entries.reverse()
    while entries:
        yield entries.pop()


def _number(key: object, entry: T, numbers: dict[object, int], entries: list[T]) -> int:
    """Return the position of the first entry with this key, adding the entry if it is new."""
    number = numbers.setdefault(key, len(entries))
    if number == len(entries):
        entries.append(entry)
    return number


def _varied(template: R, changes: dict[str, object]) -> R:
    """Copy like `model_copy`, which takes four times as long and copies the set of fields too."""
    copy, assign = object.__new__(type(template)), object.__setattr__
    assign(copy, "__dict__", vars(template) | changes)
    assign(copy, "__pydantic_fields_set__", template.__pydantic_fields_set__)
    assign(copy, "__pydantic_extra__", None)
    assign(copy, "__pydantic_private__", None)
    return copy
