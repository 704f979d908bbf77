"""Split text into sentences, erring towards too few cuts: half a sentence can be a wrong fact."""

import re

from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Span

_BREAK = re.compile(r"[.!?][\"'”’)\]]*(?:\[?[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,]*\]?)?(?=\s+(\S))|\n")
_ABBREVIATION = re.compile(
    rf"(?:^|[\s(\[])(?:(?:[^\W\d_]\.)+[^\W\d_]|{WORDS.pattern('text.abbreviations')})$", re.I
)
_BEFORE_NUMBER = re.compile(
    rf"(?:^|[\s(]){WORDS.pattern('text.abbreviations_before_numbers')}$", re.IGNORECASE
)
_INITIAL = re.compile(r"(?:^|\s)[A-Z]$")
_LETTERED = re.compile(rf"\b(?:{WORDS.pattern('text.lettered_things')}|\d+) [A-Z]$", re.IGNORECASE)


def split_sentences(text: str, span: Span) -> list[Span]:
    sentences = []
    start = span.start
    for mark in _BREAK.finditer(text, span.start, span.end):
        if _ends_sentence(text, start, mark, span.end):
            sentences.append(Span(start, mark.start() if mark[0] == "\n" else mark.end()))
            start = mark.end() if mark[0] == "\n" else mark.start(1)
    return [
        sentence
        for sentence in (*sentences, Span(start, span.end))
        if sentence.end > sentence.start
    ]


def _ends_sentence(text: str, start: int, mark: re.Match[str], end: int) -> bool:
    if mark[0] == "\n":
        # A list inside a cell stays with its lead-in, and a wrapped line with its start.
        return mark.start() > start and not (
            text[mark.end() : mark.end() + 1].islower()
            or re.search(r":\n", text[start : mark.end()])
        )
    before, following = text[max(start, mark.start() - 24) : mark.start()], mark[1]
    if following.islower() or following in ",;:" or "\n" in text[mark.end() : mark.start(1)]:
        return False
    if _is_enclosed(text[start : mark.end()], text[mark.end() : min(mark.end() + 300, end)]):
        return False
    if mark[0][0] != ".":
        return True
    if _ABBREVIATION.search(before) or (following.isdigit() and _BEFORE_NUMBER.search(before)):
        return False
    is_initial = _INITIAL.search(before) and not _LETTERED.search(before)
    return not is_initial and any(map(str.isalpha, text[start : mark.start()]))


def _is_enclosed(before: str, after: str) -> bool:
    """Whether a mark is within brackets or an inner quotation that close soon after it."""
    is_quoted = before.count("“", 1) > before.count("”") and "”" in after.partition("“")[0]
    return is_quoted or (before.count("(") > before.count(")") and ")" in after)
