"""Read the number that opens a block: a named division, a dotted number or a counter."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from factmine_extract.text.languages import WORDS
from factmine_ingest.markers import CLAUSE

_ORDINAL = WORDS.pattern("numbering.ordinals")
_NUMBER = (
    rf"(?:(?-i:[A-Z]{{1,2}})[. ]{{0,2}})?\d{{1,4}}(?:[.-]\d{{1,3}})*"
    rf"(?: ?{WORDS.pattern('numbering.suffixes')}|[a-z]|\.?[ºª°])?"
    rf"|{_ORDINAL}|(?-i:[IVXL]{{1,7}}|[A-Z])"
)
# A title or a new sentence follows a division's number. "Article 5 applies" only refers to one.
_THEN_TITLE = r"(?:\.?$|(?:\s*[.:–—-]+\s*|\s+)(?=(?-i:[A-ZÀ-Þ\"“«\[])|\(\w+\) (?-i:[A-Z])|\d\. ))"
_DIVISION = re.compile(
    rf"(?P<word>{WORDS.pattern('numbering.divisions')})\s*(?<![^\W\d])(?P<number>{_NUMBER})"
    rf"{_THEN_TITLE}|(?P<ordinal>{_ORDINAL})\s*(?:\.?\s*[:–—-]|\.)\s*",
    re.IGNORECASE,
)
_CONTAINER = re.compile(
    rf"{WORDS.pattern('numbering.containers')}\s+(?:{_NUMBER})(?: \d{{2,4}})*{_THEN_TITLE}",
    re.IGNORECASE,
)
_DOTTED = re.compile(rf"({CLAUSE})(?:\.?[-–]\s*|[.)]?(?:\s+|$))")
_BARE = re.compile(r"(\d{1,2})\s+(?=[^\W\d_])")
_MARK = r"\d{1,3}[a-z]?|[A-Za-z]|[ivx]{2,6}|[IVX]{2,6}"
_COUNTER = re.compile(rf"(?:\(({_MARK})\)|({_MARK})(\.?[º°][.)]?|\.-|\.?\)|\.))(?:\s+|$)")
CAPITAL_UNIT = re.compile(r"(?:[VWK]|[MG](?:W|VA?|Hz|Pa|B)|Hz|Nm?|Pa)\b")
_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = {"x" * (n // 10) + _ROMAN_ONES[n % 10]: n for n in range(1, 40)}


class Alphabet(Enum):
    DIGITS = auto()
    LETTERS = auto()
    ROMAN = auto()


@dataclass(frozen=True, slots=True)
class Count:
    """One way to read a counter: `(i)` is the ninth letter, or the first Roman numeral."""

    mark: str
    value: int
    alphabet: Alphabet
    closer: str
    """What follows the mark, or `()` if it stands between brackets."""

    @property
    def style(self) -> tuple[Alphabet, bool, str]:
        return self.alphabet, self.mark.isupper(), self.closer

    def follows(self, other: "Count") -> bool:
        is_inserted = self.value == other.value and self.mark > other.mark  # As 2a is after 2.
        return self.style == other.style and (self.value == other.value + 1 or is_inserted)


def division(text: str) -> tuple[str, int] | None:
    """Read a division such as `Article 17` or `§ 5`. Return it and where its words begin."""
    match = _DIVISION.match(text)
    if match is None or text[0].islower():
        return None
    if match["ordinal"]:
        return match["ordinal"].capitalize(), match.end()
    number = match["number"]
    number = number.lower() if re.fullmatch(_ORDINAL, number, re.IGNORECASE) else number
    return f"{match['word'].capitalize()} {number}", match.end()


def opens_container(text: str) -> bool:
    """Whether it opens a part or a chapter, which ends the clause before it but is not cited."""
    return _CONTAINER.match(text) is not None and text[0].isupper()


def dotted_number(text: str, *, is_heading: bool) -> tuple[str, int] | None:
    """Read a number such as `4.2` or, in a heading, `4`. Return it and where its words begin."""
    match = _DOTTED.match(text) or (_BARE.match(text) if is_heading else None)
    if match is None:
        return None
    rest = text[match.end() :]
    is_amount = match[1].count(".") < 2 and (
        CAPITAL_UNIT.match(rest) or not (rest[:1].isupper() or rest[:1] in '("“«[')
    )
    return None if is_amount and not is_heading else (match[1], match.end())


def counter(text: str) -> tuple[list[Count], int] | None:
    """Return each way to read the counter that opens a text, and where the counter ends."""
    match = _COUNTER.match(text)
    if match is None:
        return None
    mark = match[1] or match[2]
    closer = "()" if match[1] else match[3].strip(".-") or "."
    counts = []
    if digits := re.match(r"\d+", mark):
        counts.append(Count(mark, int(digits[0]), Alphabet.DIGITS, closer))
    elif len(mark) == 1:
        counts.append(Count(mark, ord(mark.lower()) - ord("a") + 1, Alphabet.LETTERS, closer))
    if value := _ROMAN.get(mark.lower()):
        counts.append(Count(mark, value, Alphabet.ROMAN, closer))
    return (counts, match.end()) if counts else None
