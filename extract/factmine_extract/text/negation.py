"""Find what a text denies."""

from dataclasses import dataclass

from factmine_extract.text.clauses import clause_end
from factmine_extract.text.languages import WORDS, Language


@dataclass(frozen=True, slots=True)
class Negation:
    start: int
    end: int
    scope_end: int
    """It governs the words from its own end up to here."""


def find_negations(text: str, language: Language) -> list[Negation]:
    """Find the negations. The "no" of "no more than 5" is none, but part of a bound."""
    found = list(language.negations.finditer(text))
    bounds = list(WORDS.phrases("text.negative_bounds").finditer(text)) if found else []
    return [
        Negation(word.start(), word.end(), clause_end(text, word.end(), language))
        for word in found
        if not any(bound.start() <= word.start() < bound.end() for bound in bounds)
    ]


def is_negated(text: str, position: int, language: Language) -> bool:
    """Whether a negation governs the word at this position."""
    return any(n.end <= position < n.scope_end for n in find_negations(text, language))
