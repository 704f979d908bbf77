"""The terms that a contract defines, before their meaning or in brackets after it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factmine_extract.matching.agreements.agreement_parts import AgreementParts
from factmine_extract.text.languages import WORDS
from factmine_extract.values.label_words import name_of
from factmine_ingest.document import Span

Words = frozenset[str]

QUOTED = re.compile(r"(?<!\w)[“\"‘'] ?([A-Z][^“”\"‘\n()]{0,60}?)[,.]? ?[”\"’'](?!\w)")
BRACKET = re.compile(r"\((?:[^()]|\([^()]{0,80}\)){1,400}\)")
_MEANS = WORDS.pattern("agreements.means")
_AFTER_TERM = re.compile(
    rf"(?: {WORDS.pattern('agreements.or')} [“\"][^”\"]{{1,60}}[”\"])*"
    rf"(?:[^.;:“”\"()\n]{{0,60}}?\s{_MEANS}\b[,:]?|(?P<bare>\s*[:–—|\t-]))\s*"
)
_UNQUOTED = re.compile(
    rf"^(?:[\d.]+ |\(\w+\) )?([A-Z][\w/-]*(?: [A-Z][\w/-]*){{0,5}})[”:]?[\s|]+{_MEANS}\b[,:]?\s*",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class DefinedTerm:
    term: Span
    words: Words
    meaning: Span
    """For a term in brackets, the brackets."""
    is_bracketed: bool = False


def words_in(text: str) -> Words:
    """Return the words, and not their stems: a Borrowing is no Borrower."""
    return frozenset(name_of(text).words)


def listed_words(key: str) -> Words:
    return words_in(" ".join(WORDS.entries(key)))


def find_definitions(parts: AgreementParts) -> list[DefinedTerm]:
    """Return the definitions in text order. An exhibit's terms are those of another document."""
    found = sorted([*_leading(parts), *_bracketed(parts.text)], key=lambda d: d.term)
    in_body = {d.words for d in found if d.term.end <= parts.body.end}
    return [
        d
        for d in found
        if d.term.end <= parts.body.end or not (d.words in in_body or parts.is_in_model(d.term))
    ]


def _leading(parts: AgreementParts) -> Iterator[DefinedTerm]:
    text = parts.text
    heads = {Span(*found.span(1)): found.end() for found in _UNQUOTED.finditer(text)}
    for term in QUOTED.finditer(text):
        link = _AFTER_TERM.match(text, term.end())
        opens_line = not term.start() or text[term.start() - 1] == "\n"
        if link and (opens_line or not link["bare"]):
            heads[Span(*term.span(1))] = link.end()
    terms = sorted(heads)
    for index, span in enumerate(terms):
        start = heads[span]
        following = (t.start - 1 for t in terms[index + 1 : index + 5] if t.start > start)
        end = min(parts.paragraph_end(start), next(following, len(text)))
        if start < end:
            yield DefinedTerm(span, words_in(text[span.start : span.end]), Span(start, end))


def _bracketed(text: str) -> Iterator[DefinedTerm]:
    for bracket in BRACKET.finditer(text):
        for term in QUOTED.finditer(text, *bracket.span()):
            yield DefinedTerm(Span(*term.span(1)), words_in(term[1]), Span(*bracket.span()), True)
