"""Whether a parameter holds under the condition, or for the period, that was asked for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from factmine_extract.text.comparing import Relation, compare_values, is_restated
from factmine_extract.text.dates import Dates, date_pattern
from factmine_extract.text.languages import WORDS, languages
from factmine_extract.text.quantities import find_values
from factmine_extract.text.unit_conversion import is_comparable
from factmine_extract.text.value import Value
from factmine_extract.values.label_parts import bare_symbol
from factmine_extract.values.label_words import name_of
from factmine_extract.values.stated import StatedValue
from factmine_ingest.document import Document, Span

_NAMED = re.compile(r"([A-Za-z][\w()]*) ?[=@≤≥<>] ?\+?$")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CLASH = -100
_MONTHS: dict[str, int] = WORDS.table("parameters.months_in")

_Setting = tuple[str, Value]
"""A figure, with the symbol that it is the value of, if any."""


def condition_of(parameter: StatedValue, document: Document) -> str:
    spans = dict.fromkeys((*parameter.heading, *parameter.name.conditions))
    return " ".join("; ".join(document[span].replace("\n", "; ") for span in spans).split())


def fitting(parameters: Sequence[StatedValue], at: str, document: Document) -> list[StatedValue]:
    """Return the parameters that say most of what is asked, and nothing against it."""
    if not at:
        return list(parameters)
    fits = {parameter: _fit(parameter, at, document) for parameter in parameters}
    best = max(fits.values(), default=0)
    kept = [parameter for parameter, fit in fits.items() if fit == best and fit > _CLASH / 2]
    return _in_time(kept, at, document)


def is_room_temperature(celsius: float | str) -> bool:
    """A figure with no condition is taken to hold at such a temperature."""
    return not isinstance(celsius, str) and 20 <= celsius <= 25


def is_silent_on(parameter: StatedValue, at: str, document: Document) -> bool:
    """Whether a condition is asked that neither its row nor its table states."""
    printed = (*settings_in(condition_of(parameter, document)), *settings_in(parameter.setting))
    return any(
        not any(
            is_comparable(value.unit or "", asked.unit or "") and holds(asked, value)
            for _, value in printed
        )
        for _, asked in settings_in(at)
        if not (asked.unit == "°C" and is_room_temperature(asked.value))
    )


def _fit(parameter: StatedValue, at: str, document: Document) -> float:
    condition = condition_of(parameter, document)
    if period := _period_fit(at, " ".join(document[span] for span in parameter.heading)):
        return period
    fit = 0.0
    for asked in settings_in(at):
        # A table's own conditions count only where its row is silent.
        fit += _agreement(asked, settings_in(condition)) or max(
            _agreement(asked, settings_in(parameter.setting)), 0
        )
    stop_words = languages()[0].stop_words
    words = " ".join(
        word for word in re.sub(r"\S* ?= ?\S+", "", at).split() if word not in stop_words
    )
    printed = f"{condition} {document[parameter.group] if parameter.group else ''}"
    shared = set(name_of(words).senses) & set(name_of(printed).senses)
    is_numeric = {
        sense for sense in shared if settings_in(at) and (sense.isdigit() or len(sense) < 3)
    }
    return fit + len(shared - is_numeric) / 4


def _agreement(asked: _Setting, printed: Sequence[_Setting]) -> int:
    symbol, value = asked
    alike = [
        (name, figure)
        for name, figure in printed
        if is_comparable(figure.unit or "", value.unit or "")
    ]
    named = [figure for name, figure in alike if symbol and name == symbol]
    others = named or [figure for name, figure in alike if not (symbol and name)]
    if any(holds(value, figure) for figure in others):
        return 1
    return _CLASH if named or len(alike) == len(others) == 1 else 0


def holds(asked: Value, printed: Value) -> bool:
    figure = Value(asked.span, asked.value, asked.unit)
    relation = compare_values(figure, printed, "temperature")
    # At 25 °C is not under "> 25 °C", but no other row is closer.
    return relation is Relation.WITHIN or is_restated(figure, replace(printed, bound=None))


@lru_cache(maxsize=4096)
def settings_in(text: str) -> tuple[_Setting, ...]:
    text = re.sub(r"(?<=\d) ?[℃]|º ?C", "°C", text)
    values = [value for value in find_values(text, languages()[0]) if value.unit]
    names = (_NAMED.search(text, 0, value.span.start) for value in values)
    return tuple((bare_symbol(n[1]) if n else "", v) for n, v in zip(names, values, strict=True))


def months_in(text: str) -> int | None:
    return next(
        (n for words, n in _MONTHS.items() if re.search(rf"(?i)\b(?:{words})\b", text)), None
    )


def _period_fit(at: str, heading: str) -> float:
    """Score how well a heading's period fits the one asked for, or 0 if either names none."""
    if not (_YEAR.search(heading) or months_in(heading)):
        return 0
    asked = None if WORDS.phrases("parameters.instant").search(at) else months_in(at)
    printed = months_in(heading)
    years = set(_YEAR.findall(at)), set(_YEAR.findall(heading))
    days = dates_in(at), dates_in(heading)
    if any(all(pair) and not pair[0] & pair[1] for pair in (years, days)):
        return _CLASH
    months = [{date[:7] for date in dates_in(text, of_months=True)} for text in (at, heading)]
    if all(months) and not months[0] & months[1]:
        return _CLASH
    if asked and printed and asked != printed:
        return _CLASH
    return 2 if asked == printed else 1


def dates_in(text: str, *, of_months: bool = False) -> set[str]:
    return {
        str(d.value)
        for d in Dates(text, languages()[0]).find(Span(0, len(text)))
        if len(str(d.value)) > (4 if of_months else 7)
    }


def _in_time(parameters: list[StatedValue], at: str, document: Document) -> list[StatedValue]:
    is_latest = WORDS.phrases("parameters.latest").search(at)
    is_prior = WORDS.phrases("parameters.prior").search(at)
    # A date decides the period, even beside "a year ago".
    if not (is_latest or is_prior) or dates_in(at):
        return parameters
    times = {p: time_of(" ".join(document[span] for span in p.heading)) for p in parameters}
    known = sorted(set(times.values()) - {""}, reverse=True)
    if not known:
        return parameters
    wanted = known[1:2] if is_prior else known[:1]
    return [parameter for parameter in parameters if times[parameter] in wanted]


def time_of(heading: str) -> str:
    """Return a heading's latest date, or else its latest year, as text that sorts by time."""
    years = _YEAR.findall(heading)
    return max(dates_in(heading) if date_pattern().search(heading) else (), default="") or max(
        years, default=""
    )
