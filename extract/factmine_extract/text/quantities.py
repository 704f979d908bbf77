"""Figures with their signs, scales, units, ranges, tolerances and bounds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import Annotated

from pydantic import Field

from factmine_extract.text.bounds import bound_of
from factmine_extract.text.languages import WORDS, Language
from factmine_extract.text.numbers import NUMBER, number_words, read_number
from factmine_extract.text.signs import plain_signs
from factmine_extract.text.unit_conversion import convert, is_unit
from factmine_extract.text.units import CURRENCY, UNIT
from factmine_extract.text.value import Bound, Value
from factmine_ingest.document import Span

_MONEY_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_MONEY_SCALE = re.compile(r"\s?([kKmMB]|MM|[mbt]n)(?![\w/²³])")
_TO = WORDS.pattern("quantities.range")
_UNIT = re.compile(
    rf"[\s-]?({UNIT}|{CURRENCY.pattern})"
    rf"(?:(?![\w·⁻]|/(?![\d ])|[-.*][a-z]{{1,2}}\b)|(?<=°)(?={_TO} ))"
)
_ANY_UNIT = re.compile(
    r" ?((?:1/)?[^\s\d,;:()\[\]±–…~+-][^\s,;:()\[\]±–…~]*?)\.?(?![^\s,;:()\[\]])"
)
_RANGE = re.compile(rf" ?(?:(?:[-–—…~]|\.\.\.?) ?|(?i:{_TO}) )(?:\+ )?")
_RANGE_OPENER = re.compile(rf"\b{WORDS.pattern('quantities.range_opener')} $", re.IGNORECASE)
_RANGE_JOINER = re.compile(rf" {WORDS.pattern('quantities.range_joiner')} ")
_SERIES = re.compile(rf" ?[/x×] ?| {WORDS.pattern('quantities.alternative')} |, ")
_LARGER_NUMBER = re.compile(rf"\b{WORDS.pattern('quantities.larger_numbers')}[ -]$", re.IGNORECASE)
_TOLERANCE = re.compile(r" ?\(?(?:±|\+/?[-−]) ?")
_DASH = re.compile(r"[-−–] ")
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75}
_THREE_PLACES = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_PLAIN_FIGURE = re.compile(r"([$€£])?([0-9]{1,15}(?:\.[0-9]{1,2})?)(?=\Z| [A-Za-z°]|%)")
"""A figure that reads the same in every language."""
_LOOK_BACK = 24


@dataclass(frozen=True, slots=True)
class Quantity:
    text: str
    """As the source writes it."""
    value: float
    unit: str
    upper: float | None = None
    """The end of a range, of which `value` is the start."""
    bound: Annotated[Bound | None, Field(exclude_if=lambda bound: bound is None)] = None


class QuantityReader:
    """A reader for one document, whose other figures say whether 1.234 is about one."""

    def __init__(self, text: str, language: Language) -> None:
        self._text, self._language = plain_signs(text), language

    def find(self, span: Span, *, any_unit: bool = False, counts: bool = False) -> list[Value]:
        """Find the values in a span.

        With `any_unit`, whatever Pint knows is a unit; in prose, "at" and "are" would be. With
        `counts`, a number in words needs no unit."""
        if plain := self._plain(span, any_unit):
            return [plain]
        joined: list[Value] = []
        for atom in self._atoms(span, any_unit):
            if joined and (whole := self._join(joined[-1], atom)):
                joined[-1] = whole
            else:
                joined.append(atom)
        for index in range(len(joined) - 2, -1, -1):
            this, following = joined[index : index + 2]
            if not this.unit and self._shares_unit(this, following):
                joined[index] = replace(this, unit=following.unit)
        return [
            replace(value, bound=bound_of(self._text, value.span, span))
            for value in joined
            if value.unit or counts or value.span == span or not self._is_word(value)
        ]

    def _plain(self, span: Span, any_unit: bool) -> Value | None:
        """Read a span that is only a figure and its unit, as most cells are, by a short cut."""
        found = _PLAIN_FIGURE.match(self._text, span.start, span.end)
        if found is None or self._text[max(span.start - 1, 0) : span.start].strip():
            return None
        unit, end = found[1], found.end()
        if end < span.end and not unit and self._scale(end, span.end, is_money=False)[1] == end:
            after = self._unit(end, span.end, any_unit)
            unit, end = (after[1], after.end(1)) if after else (None, end)
        step = _step(found[2], float(found[2]))
        return Value(span, float(found[2]), unit, step=step) if end == span.end else None

    def _is_word(self, value: Value) -> bool:
        return not any(map(str.isnumeric, self._text[value.span.start : value.span.end]))

    def _shares_unit(self, first: Value, second: Value) -> bool:
        """Whether the first takes the second's unit: "5, 10 or 20 mm", but not "by 2030, 40%"."""
        between = self._between(first, second)
        if between == ", ":
            return bool(_SERIES.match(self._text, second.span.end)) and (
                self._text[second.span.end - 1].isdigit()
            )
        return _SERIES.fullmatch(between) is not None and not self._is_word(first)

    def _atoms(self, span: Span, any_unit: bool) -> Iterator[Value]:
        text, position = self._text, span.start
        while match := _atom(self._language).search(text, position, span.end):
            number, doubt = self._number(match)
            start, unit = match.start(), match["currency"]
            scale, end = self._scale(match.end(), span.end, is_money=bool(unit))
            number = round(number * scale, 6) if scale > 1 else number
            if not unit and (after := self._unit(end, span.end, any_unit)):
                unit, end = after[1], after.end(1)
            position = end
            if re.match(r"(?!x\d)\w|[.,:]\d", text[end : min(end + 2, span.end)]):
                continue  # Part of a code, a clause number or a time.
            if match["word"] and _LARGER_NUMBER.search(text, max(start - _LOOK_BACK, 0), start):
                continue
            is_debit = match["currency"] and text[span.start : span.end] == f"({text[start:end]})"
            if is_dashed := bool(_DASH.fullmatch(text, span.start, start)):
                is_money = unit and CURRENCY.fullmatch(unit)
                doubt = doubt if is_money else "its dash may be no minus sign"
            negative = is_debit or is_dashed or (match["sign"] or match["inner"] or "+") != "+"
            step = _step(match["number"] or "", number)
            number = -number if negative else number
            yield Value(Span(start, end), number, unit, doubt=doubt, step=step)

    def _scale(self, start: int, end: int, *, is_money: bool) -> tuple[float, int]:
        """Return the factor that follows a figure, and where it ends."""
        pattern, scales = _scales(self._language)
        if found := pattern.match(self._text, start, end):
            return scales[found[1].lower()], found.end()
        found = _MONEY_SCALE.match(self._text, start, end)
        if found and (is_money or CURRENCY.match(self._text[found.end() : end][:8].lstrip())):
            return _MONEY_SCALES[found[1].lower()], found.end()
        return 1, start

    def _unit(self, start: int, end: int, any_unit: bool) -> re.Match[str] | None:
        if self._text.startswith(("\t", "\n"), start):
            return None
        if found := _UNIT.match(self._text, start, end):
            return found
        found = _ANY_UNIT.match(self._text, start, end) if any_unit else None
        if found is None or (found[1].lower() in self._language.stop_words and found.end() < end):
            return None
        return found if is_unit(found[1]) else None

    def _number(self, match: re.Match[str]) -> tuple[float, str | None]:
        if fraction := match["fraction"]:
            part = _FRACTIONS.get(fraction) or Fraction(fraction)
            return int(match["whole"] or 0) + float(part), None
        written = match["bracketed"] or match["number"] or match["word"]
        marks = self._decimal_marks if _THREE_PLACES.fullmatch(written) else set()
        number = read_number(written, self._language, min(marks) if len(marks) == 1 else None)
        if len(marks) > 1:
            return number, f"{written} has two readings: the document uses both decimal marks"
        return number, None

    @cached_property
    def _decimal_marks(self) -> set[str]:
        uses = {mark: len(_decimal_use(mark).findall(self._text, 0, 200_000)) for mark in ",."}
        return {mark for mark, count in uses.items() if 4 * count > max(uses.values())}

    def _between(self, first: Value, second: Value) -> str:
        return self._text[first.span.end : second.span.start]

    def _join(self, first: Value, second: Value) -> Value | None:
        between, span = self._between(first, second), Span(first.span.start, second.span.end)
        if _TOLERANCE.fullmatch(between):
            unit = first.unit or (None if second.unit == "%" else second.unit)
            tolerance = "±" + self._text[second.span.start : second.span.end]
            return replace(first, span=span, unit=unit, tolerance=tolerance)
        opens = _RANGE_JOINER.fullmatch(between) and _RANGE_OPENER.search(
            self._text, max(span.start - _LOOK_BACK, 0), span.start
        )
        if first.upper is not None or not (opens or _RANGE.fullmatch(between)):
            return None
        return self._range(first, second, span)

    def _range(self, first: Value, second: Value, span: Span) -> Value | None:
        """Join two figures into a range, or return None if their units or order rule one out."""
        if first.unit == "°" and (second.unit or "").startswith("°"):
            first = replace(first, unit=second.unit)  # As in "32° to 158°F".
        if first.unit and second.unit and first.unit != second.unit:
            start = convert(float(first.value), first.unit, second.unit)
            first = first if start is None else replace(first, value=start, unit=second.unit)
        # "By 9% to 214,000" is no range. Only a currency may stand with the first figure alone.
        if first.unit and not second.unit and not CURRENCY.fullmatch(first.unit):
            return None
        low, high = float(first.value), float(second.value)
        # In "$2 to $3 million" the scale is that of both ends.
        pattern, scales = _scales(self._language)
        scale = pattern.search(self._text, second.span.start, second.span.end)
        if scale and low * scales[scale[1].lower()] < high:
            low = round(low * scales[scale[1].lower()], 6)
        if len({first.unit, second.unit} - {None}) > 1 or low >= high:
            return None
        return replace(first, span=span, value=low, unit=first.unit or second.unit, upper=high)


@lru_cache(maxsize=4096)
def find_values(text: str, language: Language) -> tuple[Value, ...]:
    """Find every figure, with a unit or without, in a text that is read by itself."""
    return tuple(QuantityReader(text, language).find(Span(0, len(text)), counts=True))


def _step(written: str, number: float) -> float | None:
    """Return what the last of the written digits is worth."""
    digits = int(re.sub(r"[^0-9]", "", re.split("[×xeE⁰¹²³⁴-⁹]", written)[0])[:30] or 0)
    return abs(number) / digits if digits else None


def has_scale_note(text: str) -> bool:
    """Whether it says that figures elsewhere stand for thousands or the like."""
    return WORDS.phrases("quantities.scale_notes").search(text) is not None


def noted_scale(text: str) -> float | None:
    """Return the factor that a scale note gives. Of several, the first is that of the amounts."""
    found = WORDS.phrases("quantities.scale_notes").search(text)
    scales = WORDS.table("quantities.scales").items()
    named = (float(factor) for word, factor in scales if found and word in found[0].lower())
    return next(named, 1e3 if found and "000" in found[0] else None)


@cache
def _scales(language: Language) -> tuple[re.Pattern[str], dict[str, float]]:
    scales = WORDS.table("quantities.scales") | language.lists.table("quantities.scales")
    words = "|".join(map(re.escape, sorted(scales, key=len, reverse=True)))
    return re.compile(rf"[ \u00a0-]?({words})(?!\w)", re.IGNORECASE), scales


@cache
def _decimal_use(mark: str) -> re.Pattern[str]:
    other = "." if mark == "," else ","
    return re.compile(rf"\d[{other}]\d{{3}}[{mark}]\d|(?<![\d,.])\d+[{mark}]\d\d? ?{UNIT}(?!\w)")


@cache
def _atom(language: Language) -> re.Pattern[str]:
    words = "|".join(sorted(number_words(language), key=len, reverse=True))
    initials = "".join({word[0] for word in number_words(language)})
    return re.compile(
        r"(?:(?<![\w.,])(?<![A-Za-z][-/])(?<!\d:)|(?<=\dx)|(?<=\.\.)|(?<=\b[AD]C)|(?<=[A-Za-z]{3}\.))"
        r"(?P<sign>(?<![\w)%+/°℃℉])[-−–]|(?<![\w)%])\+)?"
        rf"(?:(?P<currency>{CURRENCY.pattern})\s?(?P<inner>[-−])?)?"
        r"(?:(?:(?P<whole>\d{1,3})(?:[ -]|(?=[½¼¾])))?"
        r"(?P<fraction>[½¼¾]|(?:1/2|[13]/4|[1357]/8|\d\d?/(?:16|32))(?= ?(?:in|[\"″])))"
        rf"|(?P<number>{NUMBER})"
        rf"|(?i:(?=[{initials}])(?P<word>{words})\b)(?: \((?P<bracketed>\d{{1,3}})\))?)"
    )
