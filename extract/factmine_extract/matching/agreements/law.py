"""The law that governs a contract."""

import re
from collections.abc import Iterator

from factmine_extract.matching.agreements.agreement_parts import ITSELF, AgreementParts
from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Span

_WORD = rf"(?!{WORDS.pattern('agreements.not_in_places')}\b)(?-i:[A-ZÀ-Þ])[^\W\d_]+\b"
_PLACE = rf"({_WORD}(?:\s+(?:{WORDS.pattern('agreements.in_places')} )?{_WORD}){{0,4}})"
_LAW_OF = re.compile(rf"\b{WORDS.pattern('agreements.law_of')}{_PLACE}?", re.IGNORECASE)
_PLACE_LAW = re.compile(
    rf"\b{WORDS.pattern('agreements.before_law')}{_PLACE} {WORDS.pattern('agreements.law')}",
    re.IGNORECASE,
)


def governing_law(parts: AgreementParts, headed: list[Span]) -> list[ValueProposal] | None:
    """Propose the law. Return None if no sentence chooses one, and [] if it is left blank.

    `headed` are the clauses whose heading names the matter.
    """
    text = parts.text
    verbs = WORDS.phrases("agreements.governs").finditer(text, 0, parts.body.end)
    ranked: dict[tuple[bool, bool], list[ValueProposal]] = {}
    for sentence in dict.fromkeys(parts.sentence_at(verb.start()) for verb in verbs):
        is_headed = any(clause.overlaps(sentence) for clause in headed)
        is_of_itself = ITSELF.search(text, sentence.start, sentence.end) is not None
        if (is_headed or is_of_itself) and (laws := list(_laws(text, sentence))):
            # Federal law holds in any case. The choice is that of a state.
            named = [law for law in laws if law[1]]
            chosen = [n for n in named if not WORDS.regex("agreements.federal").match(n[1])]
            ranked.setdefault((is_of_itself, is_headed), []).extend(
                ValueProposal(Span(*law.span(1)), sentence, Basis.CLAUSE)
                for law in (chosen or named)[:1]
            )
    return ranked[max(ranked)] if ranked else None


def _laws(text: str, sentence: Span) -> Iterator[re.Match[str]]:
    """Yield the laws that are named after the verb, and then those before it."""
    bounds = sentence.start, sentence.end
    verb = WORDS.phrases("agreements.governs").search(text, *bounds)
    found = [*_LAW_OF.finditer(text, *bounds), *_PLACE_LAW.finditer(text, *bounds)]
    after = verb.start() if verb else 0
    for law in sorted(found, key=lambda law: (law.start() < after, law.start())):
        if not WORDS.regex("agreements.founded").search(text, sentence.start, law.start()):
            yield law
