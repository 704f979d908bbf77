"""The words of a label or a name, and their senses."""

import re
import unicodedata
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

from factmine_extract.text.languages import WORDS, languages
from factmine_extract.text.ranking import stem
from factmine_extract.text.tokens import Token, tokens, words

_IGNORED = WORDS.words("fields.ignored")
_POSSESSIVES = WORDS.words("fields.possessives")
_ABBREVIATIONS: dict[str, str] = WORDS.table("fields.abbreviations")
_SYNONYMS = {word: key for key, alike in WORDS.table("fields.synonyms").items() for word in alike}
_NUMBER_SIGN = re.compile(rf"#|№|{WORDS.pattern('fields.number_sign')}")
_NUMBER_WORD: str = next(WORDS.entries("fields.number"))
_AND: str = next(WORDS.entries("fields.conjunction"))
_FOOTNOTE_MARK = re.compile("[⁰¹²³⁴-⁹]")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_SINGULAR_ENDINGS = tuple(WORDS.words("fields.singular_endings"))
_PLURAL_ENDINGS: dict[str, str] = WORDS.table("fields.plural_endings")
NOUNS = WORDS.words("fields.nouns")
ORGANISATIONS = WORDS.words("fields.organisations")


def _any_of(phrases: dict[str, str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(sorted(phrases, key=len, reverse=True))})\b")


_ABBREVIATED, _SYNONYM = _any_of(_ABBREVIATIONS), _any_of(_SYNONYMS)


@dataclass(frozen=True, slots=True)
class Name:
    words: tuple[str, ...]
    """Its words in lower case and the singular, with abbreviations spelled out."""
    senses: tuple[str, ...]
    """Their stems, with one for all synonyms."""
    head: int
    """How many of the senses come before "of": the last of those says what it is."""

    def __add__(self, other: "Name") -> "Name":
        return Name(self.words + other.words, self.senses + other.senses, self.head)

    def without(self, senses: Set[str]) -> "Name":
        if not senses:
            return self
        words = (word for word in self.words if senses.isdisjoint(name_of(word).senses))
        kept = tuple(sense for sense in self.senses if sense not in senses)
        return Name(tuple(words), kept, sum(s not in senses for s in self.senses[: self.head]))

    @property
    def is_generic(self) -> bool:
        """Whether it is a name such as "date", which a form has for many things."""
        return set(self.senses) <= {*_GENERIC, _NUMBER}

    @property
    def run_together(self) -> str:
        """Its words without spaces, as OCR and identifiers write them."""
        return "".join(self.words).removesuffix(_NUMBER_WORD)


@lru_cache(maxsize=50_000)
def name_of(text: str) -> Name:
    text = _CAMEL_CASE.sub(" ", text).casefold()
    text = WORDS.regex("fields.plural_mark").sub("", text)
    text = _NUMBER_SIGN.sub(f" {_NUMBER_WORD} ", text).replace("&", f" {_AND} ")
    if not text.isascii():
        text = latin_half(text)
        text = _FOOTNOTE_MARK.sub(" ", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
    spelled = " ".join(map(_singular, words(text)))
    spelled = _ABBREVIATED.sub(lambda found: _ABBREVIATIONS[found[0]], spelled)
    meant = _SYNONYM.sub(lambda found: _SYNONYMS[found[0]], spelled).split()
    cut = next((i for i in range(1, len(meant) - 1) if meant[i] in _POSSESSIVES), None)
    stemmer = languages()[0].stemmer
    return Name(
        tuple(word for word in spelled.split() if word not in _IGNORED),
        tuple(w if w.isdecimal() else stem(w, stemmer) for w in meant if w not in _IGNORED),
        sum(word not in _IGNORED for word in meant[:cut]),
    )


@lru_cache(maxsize=10_000)
def _singular(word: str) -> str:
    if len(word) < 4 or word.endswith(_SINGULAR_ENDINGS):
        return word
    for plural, singular in _PLURAL_ENDINGS.items():
        if word.endswith(plural):
            return word.removesuffix(plural) + singular
    return word


def latin_half(text: str) -> str:
    """Return the Latin part of a label that is printed in two scripts."""
    return _UNSPACED.sub(" ", text) if re.search("[A-Za-z]{3}", text) else text


def senses_of(key: str) -> frozenset[str]:
    """Return the senses of the words in a word list."""
    return frozenset(name_of(" ".join(WORDS.entries(key))).senses)


def printed_words(text: str) -> list[Token]:
    """Return the words and numbers of a text, joined where they touch, as in A1."""
    found: list[Token] = []
    for token in tokens(text):
        if any(map(str.isalnum, token.text)):
            start = found.pop().start if found and found[-1].end == token.start else token.start
            found.append(Token(text[start : token.end], start, token.end))
    return found


_GENERIC = senses_of("fields.generic")
_NUMBER = name_of(_NUMBER_WORD).senses[0]
ISSUERS = senses_of("fields.issuers")
_MEASURES = {
    s: unit for unit, names in WORDS.table("fields.measures").items() for s in name_of(names).senses
}


def measure_of(name: Name) -> str | None:
    return _MEASURES.get(name.senses[-1]) if name.senses else None
