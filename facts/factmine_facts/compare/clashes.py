"""Statements of one set that say the same thing twice, or different things of one subject."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from factmine_extract.text.languages import Language, Modality
from factmine_extract.text.modality import find_modals, strongest
from factmine_extract.text.ranking import stems
from factmine_extract.text.terms import Term, TermKind, are_rivals, keys_of, terms_of
from factmine_extract.text.unit_conversion import convert
from factmine_extract.values.label_words import name_of
from factmine_facts.compare.likeness import Vectors
from factmine_facts.compare.segments import Segment
from factmine_facts.compare.sides import Side
from factmine_facts.gate.differences import is_same_text
from factmine_facts.gate.fingerprint import fingerprint
from factmine_ingest.document import Kind

_LIKE_SUBJECT = 0.55
_MOST_PAIRS = 20
"""The limit for one subject. Beyond it, the wording is a template that many things share."""
_GRADE_SIGNS = "+-"
_NAMING = (TermKind.NAME, TermKind.FIGURE, TermKind.CONDITION, TermKind.HEDGE)
_UPPER, _LOWER = ("<", "≤"), (">", "≥")


@dataclass(frozen=True, slots=True, eq=False)
class Provision:
    """A statement, parted into what it is about and what it lays down."""

    segment: Segment
    wording: str
    language: Language
    subject: frozenset[str]
    figures: tuple[Term, ...]
    """Quantities, counts, and grades such as AA+."""
    is_negated: bool
    modality: Modality | None


@dataclass(frozen=True, slots=True)
class Clash:
    first: Segment
    second: Segment
    why: str


def provisions(side: Side) -> list[Provision]:
    stated = (s for s in side.segments if s.kind not in (Kind.HEADING, Kind.CODE))
    found = (_provision(segment, side.language_of(segment)) for segment in stated)
    return [p for p in found if p.subject and (p.figures or p.segment.is_requirement)]


def duplicates(found: Sequence[Provision]) -> list[list[Segment]]:
    groups: defaultdict[str, list[list[Provision]]] = defaultdict(list)
    for candidate in (provision for provision in found if provision.wording.count(" ") > 3):
        alike = groups[fingerprint(candidate.wording).casefold()]
        same = (
            g for g in alike if is_same_text(g[0].wording, candidate.wording, candidate.language)
        )
        if (group := next(same, None)) is None:
            alike.append(group := [])
        group.append(candidate)
    return [[p.segment for p in group] for alike in groups.values() for group in alike if group[1:]]


def plain_clashes(found: Sequence[Provision]) -> Iterator[Clash]:
    """Yield the clashes between provisions whose other words are the same."""
    groups: defaultdict[frozenset[str], dict[str, Provision]] = defaultdict(dict)
    for provision in found:
        groups[provision.subject].setdefault(fingerprint(provision.wording), provision)
    for group in groups.values():
        members = list(group.values())[:_MOST_PAIRS]
        for index, second in enumerate(members):
            rivals = (first for first in members[:index] if not _are_siblings(first, second))
            yield from list(filter(None, (_clash(first, second) for first in rivals)))[:1]


def possible_clashes(found: Sequence[Provision], language: Language) -> Iterator[Clash]:
    """Yield the clashes between provisions of like wording, whose subjects may differ."""
    by_segment = {provision.segment: provision for provision in found}
    segments = list(by_segment)
    vectors = Vectors(segments, lambda segment: stems(segment.text, language))
    for segment, near in vectors.nearest(segments, segments, 5).items():
        for other in (other for other in near if other.position < segment.position):
            first, second = by_segment[other], by_segment[segment]
            shared = len(first.subject & second.subject) / len(first.subject | second.subject)
            is_open = shared < 1 or _are_siblings(first, second)
            if is_open and max(shared, vectors.cosine(segment, other)) >= _LIKE_SUBJECT:
                yield from filter(None, [_clash(first, second)])


def _provision(segment: Segment, language: Language) -> Provision:
    wording = segment.claim or segment.text
    terms = terms_of(wording, language)
    figures = [term for term in terms if (term.value and term.value.unit) or _is_grade(term)]
    if not figures:
        # Any other bare number names a thing, as in "pump 2".
        counts = [
            found.span() for found in language.lists.regex("comparing.counts").finditer(wording)
        ]
        figures = [t for t in terms if t.value and (t.value.span.start, t.value.span.end) in counts]
    subject = {term.key.rstrip(_GRADE_SIGNS) for term in figures if not term.value}
    for term in terms:
        if term.kind is TermKind.WORD:
            subject.update(name_of(term.text).senses)
        elif term.kind in _NAMING and term not in figures:
            subject.update(name_of(term.text).senses if term.text[1:].isalpha() else [term.key])
    modal = strongest(find_modals(wording, language))
    return Provision(
        segment,
        wording,
        language,
        frozenset(subject),
        tuple(figures),
        sum(term.kind is TermKind.NEGATION for term in terms) % 2 == 1,
        modal.modality if modal else None,
    )


def _is_grade(term: Term) -> bool:
    return term.kind is TermKind.NAME and term.key[0].isalpha() and term.key[-1] in _GRADE_SIGNS


def _are_siblings(first: Provision, second: Provision) -> bool:
    """Return whether headings such as "Pump A" and "Pump B" give one wording two subjects."""
    keys, others = (
        keys_of(" ".join(side.segment.wording.subject[-1:]), side.language)
        for side in (first, second)
    )
    is_row = bool(first.segment.wording.cells) and first.segment.file == second.segment.file
    return keys != others and (is_row or bool(keys & others and keys - others and others - keys))


def _clash(first: Provision, second: Provision) -> Clash | None:
    if len(first.figures) != len(second.figures):
        return None
    if is_same_text(first.wording, second.wording, first.language):
        return None
    pairs = zip(first.figures, second.figures, strict=True)
    differing = [
        (a, b) for a, b in pairs if not a.matches(b, first.wording) or _bounds(a) != _bounds(b)
    ]
    if first.is_negated != second.is_negated:
        is_firm = Modality.OPTIONAL not in {
            side.modality for side in (first, second) if side.is_negated
        }
        why = "one rules out what the other asks for or allows"
        return Clash(first.segment, second.segment, why) if is_firm and not differing else None
    # Where two figures differ, one is usually the condition of the other.
    if len(differing) == 1 and _exclude_each_other(*differing[0]):
        return Clash(first.segment, second.segment, _one_against_other(*differing[0]))
    return None


def _one_against_other(first: Term, second: Term) -> str:
    if _bounds(first) == _bounds(second):
        return f"{first.text} against {second.text}"
    return " against ".join(
        f"{_bounds(term) or ''} {term.text}".strip() for term in (first, second)
    )


def _bounds(figure: Term) -> str | None:
    return figure.value.bound if figure.value else None


def _exclude_each_other(first: Term, second: Term) -> bool:
    """Two limits on one side clash if they differ, and others if no value meets both."""
    value, rival = first.value, second.value
    if value is None or rival is None:
        return value is rival
    if not are_rivals(first, second):
        return False
    sides = [(bound in _UPPER) - (bound in _LOWER) for bound in (value.bound, rival.bound)]
    if sides[0] == sides[1]:
        return not first.matches(second)
    converted: float | None = float(rival.value)
    if value.unit and rival.unit:
        converted = convert(float(rival.value), rival.unit, value.unit)
    if converted is None:
        return True
    overshoot = (converted - float(value.value)) * (sides[0] - sides[1])
    return overshoot > 0 or (overshoot == 0 and all(sides))
