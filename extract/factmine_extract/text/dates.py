"""Dates. Patterns find them and dateparser reads them."""

import datetime
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from factmine_extract.text.languages import WORDS, Language, languages
from factmine_extract.text.value import Value
from factmine_ingest.document import Span

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

_YEAR = r"(?:1[89]|2[01])\d\d"
_DAY = rf"[0-3]?\d(?:{WORDS.pattern('quantities.ordinal_endings')}|\.)?"
_OF_MONTH = WORDS.pattern("quantities.day_month_joiner")
_OF_YEAR = WORDS.pattern("quantities.month_year_joiner")
_LAST_YEAR_AHEAD = 49
"""A year in two digits that nothing decides is taken to lie from 1950 to 2049."""
_NEAR_YEARS = 10
_NUMERIC = re.compile(rf"(?<![\w./-])([0-3]?\d)([/.-])([0-3]?\d)\2({_YEAR}|\d\d)(?!\w|[./-]\d)")
_dateparser = threading.Lock()
"""A parser changes its own settings while it reads."""
_ORDERS = {"DMY": "day first", "MDY": "month first"}


@cache
def date_pattern() -> re.Pattern[str]:
    month = rf"(?i:{WORDS.pattern('text.months')})\.?"
    return re.compile(
        rf"{_NUMERIC.pattern}|(?<![\w.-])(?:(?P<iso>{_YEAR}[-/.][01]?\d[-/.][0-3]?\d)(?!\d)"
        rf"|(?:{_DAY}{_OF_MONTH}? {month}(?:{_OF_YEAR}? |,){_YEAR}"
        rf"|[0-3]?\d[-/]?{month}[-/]?(?:{_YEAR}|\d\d)"
        rf"|{month} {_DAY}(?: ?, ?| ){_YEAR}|{month}{_OF_YEAR}? {_YEAR}"
        rf"|(?P<month>{_YEAR}-(?:0[1-9]|1[012])|(?:0?[1-9]|1[012])/{_YEAR})(?![-/]))(?!\w))"
    )


class Dates:
    def __init__(self, text: str, language: Language) -> None:
        self._text, self._language = text, language

    def find(self, span: Span) -> Iterator[Value]:
        for found in date_pattern().finditer(self._text, span.start, span.end):
            for date in self._read(found):
                yield date if re.search(_YEAR, found[0]) else self._with_century(date)

    def _read(self, match: re.Match[str]) -> Iterator[Value]:
        place = Span(*match.span())
        if match[1]:
            yield from self._numeric(match, place)
        elif match["month"]:
            year, month = sorted(re.split("[-/]", match[0]), key=len, reverse=True)
            yield Value(place, f"{year}-{month:0>2}")
        elif date := _read(
            re.sub(f"{_OF_MONTH} ", " ", match[0]), "YMD" if match["iso"] else "DMY"
        ):
            yield Value(place, date)

    def _with_century(self, date: Value) -> Value:
        """Complete a two-digit year. A close year that the document prints in full decides."""
        short, rest = int(str(date.value)[2:4]), str(date.value)[4:]
        years = [2000 + short, 1900 + short][:: 1 if short <= _LAST_YEAR_AHEAD else -1]
        near = [y for y in years if any(abs(y - shown) <= _NEAR_YEARS for shown in self._years)]
        if len(near) == 1:
            note = "its century is that of the document's other years"
            return replace(date, value=f"{near[0]}{rest}", inferred=_both(date.inferred, note))
        doubt = f"its year has two digits, and may be {years[1]}"
        return replace(date, value=f"{years[0]}{rest}", doubt=_both(date.doubt, doubt))

    @cached_property
    def _years(self) -> set[int]:
        """The years of the dates and the copyright line. Any other such figure may be no year."""
        dated = [found[0] for found in date_pattern().finditer(self._text)]
        dated += re.findall(rf"© ?{_YEAR}", self._text)
        return set(map(int, re.findall(_YEAR, " ".join(dated))))

    def _numeric(self, match: re.Match[str], place: Span) -> Iterator[Value]:
        readings = {order: _read(match[0], order) for order in _possible_orders(match)}
        dates = {date for date in readings.values() if date}
        if len(dates) < 2:
            yield from (Value(place, date) for date in dates)
        elif len(self._orders_shown) == 1:
            (order,) = self._orders_shown
            note = f"read {_ORDERS[order]}, like the document's other dates"
            yield Value(place, str(readings[order]), inferred=note)
        else:
            is_american = match[2] != "." and self._language is languages()[0]
            order, other = ("MDY", "DMY") if is_american else ("DMY", "MDY")
            doubt = f"{match[0]} is read {_ORDERS[order]}, but may be {readings[other]}"
            yield Value(place, str(readings[order]), doubt=doubt)

    @cached_property
    def _orders_shown(self) -> set[str]:
        dated = (f for f in _NUMERIC.finditer(self._text) if f[2] != "." or len(f[4]) == 4)
        return {orders[0] for orders in map(_possible_orders, dated) if len(orders) == 1}


def _both(first: str | None, second: str) -> str:
    return f"{first}; {second}" if first else second


def _possible_orders(match: re.Match[str]) -> list[str]:
    if match[2] == "." and len(match[0]) < 8:
        return []  # A clause or a version, such as 3.1.12.
    months = {"DMY": int(match[3]), "MDY": int(match[1])}
    return [order for order, month in months.items() if 1 <= month <= 12]


@lru_cache(maxsize=4096)
def _read(written: str, order: str) -> str | None:
    if order == "YMD" and written[4:8:3] == "--":
        with suppress(ValueError):
            return datetime.date.fromisoformat(written).isoformat()
    with _dateparser:
        data = _parser(order).get_date_data(written)
    if data.date_obj is None:
        return None
    return data.date_obj.date().isoformat()[: 7 if data.period == "month" else 10]


@cache
def _parser(order: str) -> "DateDataParser":
    from dateparser.date import DateDataParser

    return DateDataParser(
        languages=[language.code for language in languages()],
        settings={
            "DATE_ORDER": order,
            "PARSERS": ["absolute-time"],
            "REQUIRE_PARTS": ["month", "year"],
        },
    )
