"""Bullets, list numbers and printed ids at the start of a line, and what a title looks like."""

import re

from factmine_ingest.languages import WORDS

BULLETS = "•⎯◦▪▫■●○‣⁃∙·➢➤►▶❖◆◊♦∗\uf0b7\uf0a7\uf0d8\uf076\uf02d"
BULLET = re.compile(rf"[{BULLETS}]\s*|[-–—*]\s+")

_ROMAN = r"(?:[ivx]{2,6}|[IVX]{2,6})"
ENUMERATOR = rf"(?:\((?:\d{{1,3}}|[A-Za-z]|{_ROMAN})\)|(?:\d{{1,3}}[a-z]?|[A-Za-z]|{_ROMAN})[.)])"
"""As in `1.`, `(b)` and `iv)`."""
CLAUSE = r"(?:(?:[A-Z]{1,3}\.?)?\d{1,3}(?:\.\d{1,3})+(?:\.?[a-z])?|[A-Z]\.\d{1,3})"
"""As in `3.2.1`, `4.1.2a`, `V2.1` and `A.4`."""
TAG = (
    r"(?:[A-Z][A-Za-z]{0,11}\d{0,2}(?:[-_.][A-Z0-9][A-Za-z0-9]{0,15}){0,5}[-_.]\d{1,6}"
    r"|[A-Z]{1,6}\d{1,6})(?:\.\d{1,3})*[a-z]?"
)
"""As in `PMP-01`, `SYS_REQ_120` and `FR12.1`."""

MARKER = re.compile(rf"(?:{ENUMERATOR}|{CLAUSE}\.?|{TAG}[.:]?|\[{TAG}\]:?)(?=\s|$)")
LIST_NUMBER = re.compile(rf"{ENUMERATOR}(?=\s)")
NOTE_START = re.compile(r"\(?[⁰¹²³⁴-⁹*†‡]|\d{1,3}\s|\[\d{1,3}\]")
_SENTENCE_END = re.compile(r"[.!?:;][\"'”’)\]⁰¹²³⁴-⁹]*\s*$")
OBLIGATION = WORDS.phrases("layout.obligations")
CAPTION = re.compile(rf"{WORDS.pattern('layout.captions')}\s+[A-Z]{{0,2}}[-.]?\d", re.IGNORECASE)

_SECTION_NUMBER = re.compile(r"(?:(?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,3})*)\.?(?=\s+\S)")
_CODE = re.compile(r"^@\w|[{}]$|\);")
_DIVISION = re.compile(rf"{WORDS.pattern('layout.divisions')}\s+[\dA-Z]+\b", re.IGNORECASE)


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text, len(text) - 12) is not None


def section_depth(text: str) -> int:
    """Return the depth that a heading's number states: 2 for `3.1 Duty`, 0 with no number."""
    if number := _SECTION_NUMBER.match(text):
        return len(number[0].rstrip(".").removesuffix(".0").split("."))
    return 1 if _DIVISION.match(text) else 0


def could_be_title(text: str) -> bool:
    """Tell whether a text is short, has words, and is no sentence or caption."""
    words = text.split()
    return (
        0 < len(words) <= 20
        and re.search(r"[^\W\d_]{2}", text) is not None
        and not text.rstrip().endswith((",", ";"))
        and not (text.rstrip().endswith(".") and len(words) > 4)
        and not (OBLIGATION.search(text) and not text.istitle())
        and not CAPTION.match(text)
        and not _CODE.search(text)
    )


def is_numbered_title(text: str) -> bool:
    """Tell whether the wording alone, with no help from the font, makes this a heading."""
    number = _SECTION_NUMBER.match(text)
    if not number or not could_be_title(text):
        return False
    title = text[number.end() :].strip()
    return (
        title[0].isupper()
        and len(title.split()) <= 8
        and not re.search(r"[.:;,]( |$)|\d$", title)
        and (section_depth(text) > 1 or title.isupper())
    )
