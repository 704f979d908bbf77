"""What a document says of its own keywords."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factmine_extract.text.languages import WORDS, language_of
from factmine_extract.text.negation import find_negations
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Span

_KEYWORD = re.compile(rf"(?<![\"“'‘])\b{WORDS.pattern('statements.keywords')}\b")
_ONLY_CAPITALS = WORDS.regex("statements.only_capitals")
_LOWER_CASE = re.compile(rf"{WORDS.pattern('statements.lower_case')}[^.]{{0,150}}", re.IGNORECASE)
_NORMATIVE = WORDS.regex("statements.normative")
_ABOUT_KEYWORDS = re.compile(rf"{WORDS.pattern('statements.about_keywords')}|BCP ?14|2119")
_ABOUT_SPELLING = WORDS.regex("statements.about_spelling", re.NOFLAG)
_MUST, _KEYWORD_STANDARD = WORDS.pattern("statements.first_keyword"), r"(?:RFC ?2119|BCP ?14)"
_DEFINES_CAPITALS = re.compile(
    rf"{_MUST}[^.]{{0,250}}{_KEYWORD_STANDARD}|{_KEYWORD_STANDARD}[^.]{{0,250}}{_MUST}"
)
_QUOTED_FUTURE = re.compile(
    rf"[\"“'‘]{WORDS.pattern('statements.future')}[\"”'’,.]([^.]{{0,160}})", re.IGNORECASE
)
_DEFINES = WORDS.regex("statements.defining_verbs", re.NOFLAG)
_NOT_BINDING = WORDS.regex("statements.not_binding", re.NOFLAG)


@dataclass(frozen=True, slots=True)
class Convention:
    capitals_only: bool = False
    """It says that only keywords in capitals are normative."""
    capitals_preferred: bool = False
    """It defines and uses keywords in capitals, and is silent on lower case."""
    will_binds: bool | None = None
    """Whether "will" states a requirement, or None if the document does not say."""

    @property
    def uses_capitals(self) -> bool:
        return self.capitals_only or self.capitals_preferred


def declared_convention(text: str) -> Convention:
    only = any(
        _ABOUT_KEYWORDS.search(sentence) and not _ABOUT_SPELLING.search(sentence)
        for sentence in _sentences_against_lower_case(text)
    )
    preferred = len(_KEYWORD.findall(text)) > 2 and _DEFINES_CAPITALS.search(text) is not None
    return Convention(only, preferred, _will_binds(text))


def _will_binds(text: str) -> bool | None:
    found = _QUOTED_FUTURE.search(text)
    if found is None or not _DEFINES.search(meaning := found[1]):
        return None
    return not (_NOT_BINDING.search(meaning) or find_negations(meaning, language_of(meaning)))


def _sentences_against_lower_case(text: str) -> Iterator[str]:
    """Yield the sentences that say that only capitals count, or that lower case does not."""
    for found in _ONLY_CAPITALS.finditer(text):
        yield _sentence_around(text, Span(*found.span()))
    for found in _LOWER_CASE.finditer(text):
        negations = find_negations(found[0], language_of(found[0]))
        if any(_NORMATIVE.match(found[0], negation.end + 1) for negation in negations):
            yield _sentence_around(text, Span(*found.span()))


def _sentence_around(text: str, span: Span) -> str:
    near = Span(max(span.start - 400, 0), min(span.end + 200, len(text)))
    return " ".join(text[s.start : s.end] for s in split_sentences(text, near) if s.overlaps(span))
