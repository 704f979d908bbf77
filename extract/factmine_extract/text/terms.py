"""A sentence as terms: its figures, names and words, each with the part that it plays."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, lru_cache

from factmine_extract.text.bounds import find_bound, loose_bound, reversed_bound
from factmine_extract.text.comparing import has_same_figure
from factmine_extract.text.dates import Dates
from factmine_extract.text.languages import Language
from factmine_extract.text.modality import find_modals
from factmine_extract.text.negation import find_negations, is_negated
from factmine_extract.text.quantities import find_values
from factmine_extract.text.ranking import stem
from factmine_extract.text.tokens import Token, tokens, words
from factmine_extract.text.unit_conversion import is_comparable
from factmine_extract.text.units import CURRENCY
from factmine_extract.text.value import Value
from factmine_ingest.document import Span

_CODE = re.compile(
    r"(?<![\w.])(?:\w+(?:[-:./]\w+)*(?<=\d)|\w*\d\w*|[A-Z]{1,3}[-+−–]+(?![\w$€£]))(?:[+]|\b|$|(?=\W))"
)
_PUNCTUATION = frozenset(",;:.!?()[]\"'“”‘’«»-–—/|*†‡•_")
_PAUSES = frozenset(",;:()[]–—")


class TermKind(Enum):
    FIGURE = auto()
    NAME = auto()
    """A name, a code, a date or a sign: nothing else can stand for it."""
    WORD = auto()
    FUNCTION = auto()
    NEGATION = auto()
    MODAL = auto()
    CONDITION = auto()
    HEDGE = auto()
    PAUSE = auto()


@dataclass(frozen=True, slots=True)
class Term:
    kind: TermKind
    text: str
    key: str
    """A key that all the forms of one word share."""
    start: int
    value: Value | None = None

    @property
    def end(self) -> int:
        return self.value.span.end if self.value else self.start + len(self.text)

    @property
    def is_content(self) -> bool:
        return self.kind in (TermKind.FIGURE, TermKind.NAME, TermKind.WORD)

    def matches(self, other: "Term", about: str = "") -> bool:
        if self.value and other.value:
            return (bool(self.text) and self.text == other.text) or has_same_figure(
                self.value, other.value, about
            )
        return self.key == other.key


@lru_cache(maxsize=4096)
def terms_of(text: str, language: Language) -> tuple[Term, ...]:
    taken = bytearray(len(text))
    terms = []
    for term, end in _phrases(text, language):
        if not any(taken[term.start : end]):
            taken[term.start : end] = b"\1" * (end - term.start)
            terms.append(term)
    previous = None
    for token in tokens(text):
        if not taken[token.start]:
            terms += _of_token(token, previous, language)
        previous = token
    return tuple(sorted(terms, key=lambda term: term.start))


def keys_of(text: str, language: Language) -> set[str]:
    """Return the keys of the text's figures, names and content words."""
    return {term.key for term in terms_of(text, language) if term.is_content}


def vocabulary(text: str, language: Language) -> set[str]:
    """Return all keys that the words and codes can have, quickly enough for a whole document."""
    written = set(text.split())
    stems = {stem(word, language.stemmer) for word in words(" ".join(written))}
    return stems | {code[0] for word in written for code in _CODE.finditer(word)} | written


def telling_keys(heading: str, language: Language) -> set[str]:
    """Return a heading's keys, except those of words such as "overview" that say nothing."""
    return keys_of(heading, language) - _neutral_keys(language)


def figures_of(text: str, language: Language) -> Iterator[Value]:
    """Yield the figures, including the shares that words such as "half" stand for."""
    for pattern, percent in _shares(language):
        for share in pattern.finditer(text):
            yield Value(Span(*share.span()), percent, "%")
    for value in find_values(text, language):
        written = text[value.span.start : value.span.end]
        if value.unit or written.lower() not in language.lists.words("comparing.one"):
            yield value


def are_rivals(first: Term, second: Term) -> bool:
    """Whether two figures measure the same kind of thing."""
    if not first.value or not second.value:
        return False
    first_unit, second_unit = first.value.unit, second.value.unit
    if first_unit is None or second_unit is None:
        return first_unit == second_unit
    return bool(
        CURRENCY.fullmatch(first_unit) and CURRENCY.fullmatch(second_unit)
    ) or is_comparable(first_unit, second_unit)


@cache
def _neutral_keys(language: Language) -> set[str]:
    return keys_of(" ".join(sorted(language.lists.words("comparing.neutral_words"))), language)


def _phrases(text: str, language: Language) -> Iterator[tuple[Term, int]]:
    """Yield the terms that may take several tokens, with their ends, in order of precedence."""
    whole = Span(0, len(text))
    for date in Dates(text, language).find(whole):
        start, end = date.span.start, date.span.end
        yield Term(TermKind.NAME, text[start:end], str(date.value), start), end
    yield from (_figure(text, value, language) for value in figures_of(text, language))
    for code in _CODE.finditer(text):
        yield Term(TermKind.NAME, code[0], re.sub("[−–]", "-", code[0]), code.start()), code.end()
    for kind, key in ((TermKind.CONDITION, "claims.conditions"), (TermKind.HEDGE, "claims.hedges")):
        for found in language.lists.phrases(key).finditer(text):
            key = stem(found[0].lower(), language.stemmer)
            yield Term(kind, found[0], key, found.start()), found.end()
    for negation in find_negations(text, language):
        yield (
            Term(TermKind.NEGATION, text[negation.start : negation.end], "", negation.start),
            negation.end,
        )
    for found in language.lists.phrases("claims.denials").finditer(text):
        yield Term(TermKind.NEGATION, found[0], "", found.start()), found.end()
    for modal in find_modals(text, language):
        end = next(token.end for token in tokens(text) if token.end > modal.start)
        if text[modal.start : end].lower() not in language.lists.words("claims.function_words"):
            yield Term(TermKind.MODAL, text[modal.start : end], modal.modality, modal.start), end


@cache
def _shares(language: Language) -> list[tuple[re.Pattern[str], float]]:
    shares = language.lists.table("quantities.shares").items()
    return [(re.compile(rf"(?i)\b(?:{pattern})"), percent) for pattern, percent in shares]


def _figure(text: str, value: Value, language: Language) -> tuple[Term, int]:
    """Make a figure's term and its end, taking in the words of a bound right beside it."""
    place, written = value.span, text[value.span.start : value.span.end]
    if found := find_bound(text, place, Span(0, len(text))) or loose_bound(text, place):
        bound, bound_span = found
        is_reversed = bound in ("<", ">") and is_negated(text, bound_span.start, language)
        value = replace(value, bound=reversed_bound(bound) if is_reversed else bound)
        if bound_span.start >= place.end or not text[bound_span.end : place.start].strip():
            place = Span(min(place.start, bound_span.start), max(place.end, bound_span.end))
    return Term(TermKind.FIGURE, written, written, place.start, value), place.end


def _of_token(token: Token, previous: Token | None, language: Language) -> list[Term]:
    text = re.sub(r"['’]s$", "", token.text)
    if text in _PUNCTUATION:
        return [Term(TermKind.PAUSE, text, text, token.start)] if text in _PAUSES else []
    opens = previous is None or previous.text in ".:|;"
    is_name = not token.is_word or (text[0].isupper() and (not opens or not text[1:].islower()))
    is_small = text.lower() in language.stop_words or any(
        text.lower() in language.lists.words(key)
        for key in ("claims.function_words", "claims.auxiliaries", "claims.conjunctions")
    )
    if is_small and not (is_name and len(text) == 1 and not opens):
        return [Term(TermKind.FUNCTION, text, text.lower(), token.start)]
    key = text if len(text) == 1 else stem(text.lower(), language.stemmer)
    return [Term(TermKind.NAME if is_name else TermKind.WORD, text, key, token.start)]
