"""Take the conditions, the period and the wanted unit out of a question."""

import re

from factmine_extract.text.languages import WORDS, languages
from factmine_extract.text.quantities import find_values

BRACKETED = re.compile(r" \(((?:[^()]|\([^()]*\))+)\)")
GAP = "¦"
"""Stands where a caller has taken words out, and ends a phrase."""

_BREAK = re.compile(rf"(?=, | [@{GAP}])|(?<! as)(?= {WORDS.pattern('ask.breaks')} )", re.I)
_FRONT = re.compile(
    rf"({WORDS.pattern('ask.fronted')} .+?), ((?:{WORDS.pattern('fields.question_words')}"
    rf"|{WORDS.pattern('ask.copula')}|{WORDS.pattern('ask.auxiliary')}) .+)",
    re.IGNORECASE,
)
_SETTING, _PERIOD, _CONTINUING, _COMPLETING = (
    re.compile(rf" ?{WORDS.pattern(f'ask.{key}')}(?:(?<=\W)|\b) ?", re.IGNORECASE)
    for key in ("setting_opening", "period_opening", "continuing", "completing")
)
_UNIT = re.compile(rf",? {WORDS.pattern('ask.before_unit')} (\S+)$", re.IGNORECASE)


def cut_front(text: str) -> tuple[str, str]:
    """Return the phrase that stands before the question itself, and that question."""
    found = _FRONT.fullmatch(text)
    return (found[1][0].lower() + found[1][1:], found[2]) if found else ("", text)


def as_printed(text: str) -> str:
    for typed, printed in WORDS.table("ask.typed_conditions").items():
        text = re.sub(typed, printed, text)
    return text


def cut_conditions(text: str) -> tuple[str, str]:
    """Return the rest of the text, and the words that give a test condition or a period."""
    conditions = []
    for aside in BRACKETED.finditer(text):
        if _has_setting(aside[1]):
            conditions.append(aside[1])
            text = text.replace(aside[0], "")
    kept, follows_condition = "", False
    for phrase in _phrases(text):
        continued = _CONTINUING.match(phrase) if follows_condition else None
        setting, period = continued or _SETTING.match(phrase), continued or _PERIOD.match(phrase)
        follows_condition = bool(
            (setting and _has_setting(phrase)) or (period and _is_period(phrase[period.end() :]))
        )
        if not follows_condition:
            kept += phrase
        elif continued:
            conditions[-1] += phrase
        else:
            conditions.append(phrase)
    bare = WORDS.phrases("ask.bare_period")
    conditions += bare.findall(kept)
    return " ".join(bare.sub("", kept).split()), " ".join(" ".join(conditions).split())


def cut_unit(text: str) -> tuple[str, str | None]:
    """Return the text without an ending such as "in kg", and that unit."""
    found = _UNIT.search(text)
    values = find_values(f"1 {found[1]}", languages()[0]) if found else []
    if found and values and values[0].unit == found[1]:
        return text[: found.start()], found[1]
    return text, None


def _phrases(text: str) -> list[str]:
    """A setting and its figure are one, as in "at a gate voltage of 10 V"."""
    phrases: list[str] = []
    for phrase in filter(None, _BREAK.split(text)):
        link = _COMPLETING.match(phrase)
        rest = phrase[link.end() :] if link else ""
        before = phrases[-1] if phrases else ""
        is_figure = re.match(r"[-+−±]?\d", rest) and (
            _SETTING.match(before) or _CONTINUING.match(before)
        )
        opening = _PERIOD.match(before)
        if is_figure or (opening and _is_period(before[opening.end() :] + phrase) and link):
            phrases[-1] += phrase
        else:
            phrases.append(phrase)
    return phrases


def _has_setting(text: str) -> bool:
    return "=" in text or any(value.unit for value in find_values(text, languages()[0]))


def _is_period(text: str) -> bool:
    rest, count = WORDS.phrases("ask.period").subn("", text)
    return count > 0 and not any(map(str.isalnum, WORDS.phrases("ask.beside_period").sub("", rest)))
