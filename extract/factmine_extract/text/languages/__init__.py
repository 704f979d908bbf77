"""The words of each language, kept as data beside this file. To add one, add its folder."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

from factmine_ingest.word_lists import WordLists, language_codes

WORDS = WordLists(__name__)
"""The words of all languages together, for a label or a cell too short to show its language."""


class Modality(StrEnum):
    MANDATORY = "mandatory"
    RECOMMENDED = "recommended"
    OPTIONAL = "optional"
    PROHIBITED = "prohibited"


@dataclass(frozen=True, eq=False)
class ModalWords:
    lists: WordLists
    key: str

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Group `m0` matches the first of `meanings`, and so on."""
        modals = enumerate(next(self.lists.entries(self.key)))
        groups = "|".join(f"(?P<m{index}>{modal['pattern']})" for index, modal in modals)
        return re.compile(rf"\b(?:{groups})\b", re.IGNORECASE)

    @cached_property
    def meanings(self) -> tuple[tuple[Modality, bool], ...]:
        """Each modal's modality, and whether it is weak: as often description as rule."""
        modals = next(self.lists.entries(self.key))
        return tuple((Modality(m["modality"]), m.get("weak", False)) for m in modals)

    def may_be_in(self, text: str) -> bool:
        """Whether the text may hold a modal. This is many times quicker than `pattern`."""
        return self._held.search(text.casefold()) is not None

    @cached_property
    def _held(self) -> re.Pattern[str]:
        return self.lists.regex(f"{self.key}_hold", re.NOFLAG)


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    lists: WordLists

    @cached_property
    def stemmer(self) -> str:
        return str(next(self.lists.entries("text.stemmer")))

    @cached_property
    def decimal_mark(self) -> str:
        return str(next(self.lists.entries("text.decimal_mark")))

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return self.lists.words("text.stop_words")

    @cached_property
    def imperatives(self) -> frozenset[str]:
        return self.lists.words("text.imperatives")

    @cached_property
    def number_words(self) -> tuple[str, ...]:
        """The words for the numbers, from zero up."""
        return tuple(next(self.lists.entries("text.number_words")).split())

    @cached_property
    def negations(self) -> re.Pattern[str]:
        return self.lists.phrases("text.negations")

    @cached_property
    def conditions(self) -> re.Pattern[str]:
        return self.lists.phrases("text.conditions")

    @cached_property
    def vague(self) -> re.Pattern[str]:
        return self.lists.phrases("text.vague")

    @cached_property
    def undecided(self) -> re.Pattern[str]:
        words = self.lists.pattern("text.undecided")
        return re.compile(
            rf"\b(?:{WORDS.pattern('text.undecided_marks')}|{words})\b", re.IGNORECASE
        )

    @cached_property
    def modals(self) -> ModalWords:
        return ModalWords(self.lists, "text.modals")

    @cached_property
    def undertakings(self) -> ModalWords:
        """The wording that binds only in a contract, a tender or a law."""
        return ModalWords(self.lists, "text.undertakings")

    def __reduce__(self) -> tuple[object, ...]:
        return language_named, (self.code,)


@cache
def languages() -> tuple[Language, ...]:
    """Return all languages, English first."""
    return tuple(Language(code, WordLists(__name__, code)) for code in language_codes(__name__))


def language_named(code: str) -> Language:
    return next(language for language in languages() if language.code == code)


def language_of(text: str, default: Language | None = None) -> Language:
    """Return the language whose common words the text clearly uses most."""
    counts = Counter(text[:20_000].lower().split())
    default = default or languages()[0]

    votes = {
        language: sum(counts[w] for w in language.stop_words.intersection(counts))
        for language in languages()
    }
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] > votes[default] else default
