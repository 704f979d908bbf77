"""Which words of one side of a change differ from the other side, in the source's own text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from factmine_extract.text.tokens import tokens
from factmine_facts.compare.change import Change
from factmine_facts.gate.edits import changed_spans
from factmine_facts.outcomes import Evidence, Fact
from factmine_ingest.document import Span

_LONGEST_RECORD = 3000
"""How many characters from its statement an id or an attribute is sought."""


@dataclass(frozen=True, slots=True)
class _ChangedField:
    name: str
    text: str
    other: str
    copy: int
    """How many fields before it have the same text."""


@dataclass(frozen=True, slots=True)
class Contrast:
    """A piece of evidence, and what the other side has in its place."""

    evidence: Evidence
    other: str
    reported: frozenset[str]
    """The tokens that the change names. A row's counter may differ too, and is no change."""
    label: str = ""
    fields: tuple[_ChangedField, ...] = ()

    def spans(self, text: str, quote: Span) -> list[Span]:
        """`text` holds the evidence at `quote`, and what stands around it."""
        places = [(quote, self.other)]
        for field in self.fields:
            if (place := self._find(field, text, quote)) and not place.overlaps(quote):
                places.append((place, field.other))
        changed = (
            Span(place.start + start, place.start + end)
            for place, other in places
            for start, end in changed_spans(text[place.start : place.end], other)
        )
        return sorted(s for s in set(changed) if self.reported & _tokens(text[s.start : s.end]))

    def _find(self, field: _ChangedField, text: str, quote: Span) -> Span | None:
        value = r"\s+".join(map(re.escape, field.text.split()))
        before = text.rfind("\n\n", 0, quote.start)
        start, end = before + 2 if before >= 0 else 0, text.find("\n\n", quote.end)
        row = text[start : end if end >= 0 else None]
        cells = list(re.finditer(rf"(?<![^\t]){value}(?![^\t])", row))
        if "\t" in row and cells[field.copy :]:
            return Span(start + cells[field.copy].start(), start + cells[field.copy].end())
        # The record before may have the same field, so look from this one's id on.
        opening = text.rfind(self.label, max(quote.start - _LONGEST_RECORD, 0), quote.start)
        named = re.compile(rf"{re.escape(field.name)}\W*?({value})")
        match = named.search(
            text, opening if opening >= 0 else quote.start, quote.end + _LONGEST_RECORD
        )
        return Span(*match.span(1)) if match else None


def contrasts_in(changes: Iterable[Change]) -> dict[Evidence, list[Contrast]]:
    contrasts: dict[Evidence, list[Contrast]] = {}
    for change in changes:
        for side in filter(None, (change.old, change.new)):
            for contrast in contrasts_of(change, side):
                contrasts.setdefault(contrast.evidence, []).append(contrast)
    return contrasts


def contrasts_of(change: Change, side: Fact) -> list[Contrast]:
    """Return the contrasts of one side's statement and lead-ins.

    There are none if it was added, removed or only moved."""
    other = change.new if side is change.old else change.old
    if other is None or not change.words:
        return []
    kind = "removed" if side is change.old else "added"
    reported = _tokens(" ".join(words for edit, words in change.words if edit == kind))
    main = Contrast(
        side.evidence[0],
        other.evidence[0].quote,
        reported,
        side.label or "",
        tuple(_differing_fields(side, other)),
    )
    other_lead_in = " ".join(item.quote for item in _lead_ins(other))
    return [main, *(Contrast(item, other_lead_in, reported) for item in _lead_ins(side))]


def _tokens(text: str) -> frozenset[str]:
    return frozenset(token.text for token in tokens(text))


def _lead_ins(fact: Fact) -> list[Evidence]:
    return [item for item in fact.evidence[1:] if item.role == "lead_in"]


def _differing_fields(side: Fact, other: Fact) -> Iterator[_ChangedField]:
    fields, other_fields = (
        {"": fact.title or "", **(fact.attributes or {})} for fact in (side, other)
    )
    for position, (name, text) in enumerate(fields.items()):
        if text.strip() and text != other_fields.get(name):
            copy = list(fields.values())[:position].count(text)
            yield _ChangedField(name, text, other_fields.get(name, ""), copy)
