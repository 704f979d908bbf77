"""The words and signs that make a figure a limit."""

import re
from functools import cache

from factmine_extract.text.languages import WORDS
from factmine_extract.text.value import Bound
from factmine_ingest.document import Span

_SIGNS: dict[Bound, str] = {
    "≤": "[≤⩽≦]|<=",
    "≥": "[≥⩾≧]|>=",
    "<": "<",
    ">": "(?<![-=])>",
    "≈": "[≈~∼≅]",
}
_REVERSED: dict[Bound, Bound] = {"<": "≥", ">": "≤", "≤": ">", "≥": "<", "≈": "≈"}
_REACH = 40


def bound_of(text: str, figure: Span, within: Span) -> Bound | None:
    found = find_bound(text, figure, within)
    return found[0] if found else None


def find_bound(text: str, figure: Span, within: Span) -> tuple[Bound, Span] | None:
    """Return the bound that stands right beside a figure, and where its words are."""
    found = _before().search(text, max(figure.start - _REACH, within.start), figure.start)
    found = found or _after().match(text, figure.end, within.end)
    if found is None or found.lastindex is None:
        return None
    return list(_SIGNS)[found.lastindex - 1], Span(*found.span(found.lastindex))


@cache
def _words(key: str, bound: Bound) -> str:
    return "|".join(table[bound] for table in WORDS.entries(key) if bound in table) or "(?!)"


@cache
def _before() -> re.Pattern[str]:
    groups = (
        rf"({signs}|\b(?:{_words('quantities.bounds_before', bound)}))"
        for bound, signs in _SIGNS.items()
    )
    return re.compile(rf"(?:{'|'.join(groups)}):?\s*$", re.IGNORECASE)


@cache
def _after() -> re.Pattern[str]:
    groups = (rf"({_words('quantities.bounds_after', bound)})\b" for bound in _SIGNS)
    return re.compile(rf" (?:{'|'.join(groups)})", re.IGNORECASE)


def loose_bound(text: str, figure: Span) -> tuple[Bound, Span] | None:
    """Find a word that may bound the figure, such as "over" right before it or "maximum"."""
    since = max(
        (found.end() for found in re.finditer(r"\d|[;,] ", text[: figure.start])), default=0
    )
    for bound in _SIGNS:
        pattern = _words("claims.loose_bounds", bound)
        beside = r"(?= $)" if bound in "<>" else ""
        if found := re.search(rf"(?i)\b(?:{pattern})\b{beside}", text[since : figure.start]):
            return bound, Span(since + found.start(), since + found.end())
    return None


def has_loose_bound(text: str, bound: Bound) -> bool:
    return re.search(rf"(?i)\b(?:{_words('claims.loose_bounds', bound)})\b", text) is not None


def reversed_bound(bound: Bound) -> Bound:
    """Return the bound that a negation makes of this one."""
    return _REVERSED[bound]
