"""Take apart a claim that gives a figure: the figure, its conditions, its period and the rest."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from factmine_extract.text.bounds import find_bound, loose_bound
from factmine_extract.text.dates import Dates
from factmine_extract.text.languages import WORDS, languages
from factmine_extract.text.quantities import QuantityReader
from factmine_extract.text.unit_conversion import is_comparable
from factmine_extract.text.value import Value
from factmine_extract.values.conditions import months_in
from factmine_extract.values.label_parts import bare_symbol, which_in, without_which
from factmine_extract.values.stated import Which
from factmine_extract.values.typed_reading import PLUS_MINUS
from factmine_ingest.document import Span

_CUT = "|"
"""Stands for each character that has been accounted for, so that the others keep their places."""
_LONGEST = 400
_VERB = re.compile(rf"\b{WORDS.pattern('claims.stating')}\b|:", re.IGNORECASE)
_OPENER = re.compile(rf"@|\b{WORDS.pattern('claims.before_condition')}\b", re.IGNORECASE)
_BEFORE_FIGURE = re.compile(
    rf"(?:{_VERB.pattern}|{_OPENER.pattern}|\b{WORDS.pattern('claims.before_figure')}|=) ?$", re.I
)
_CLAUSE = re.compile(rf"\b{WORDS.pattern('claims.before_clause')}\b(?=[^,;]*$)", re.IGNORECASE)
_RESUMED = re.compile(rf"\)?,? {WORDS.pattern('claims.resuming')} ")
_SYMBOL = re.compile(
    r"(?:(?<![\w(])[A-Za-z][\w()]* ?=|\b[A-Z][A-Z_a-z]?[A-Z_(][\w()]*|\b[A-Z][A-Za-z]\b)"
    rf"(?: {WORDS.pattern('claims.resuming')})? ?$"
)
_BREAK = re.compile(
    rf"{_VERB.pattern}|(?<![\w-]){WORDS.pattern('claims.between_phrases')}(?![\w-])"
    rf"|{WORDS.pattern('claims.possessive')}|[|,;=@“”\"]|(?<!\w)\(|\.$",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(rf"[,;|)]|\.$|{_VERB.pattern}|{_OPENER.pattern}", re.IGNORECASE)
_DIGITS = re.compile(r"\d[\d,]*(?:\.(\d+))?")


@dataclass(frozen=True, slots=True)
class ClaimedFigure:
    value: Value
    """A figure after ± is the range that it stands for."""
    step: float
    """What its last digit is worth."""
    is_scaled: bool
    """It is scaled by a word such as "billion"."""


@dataclass(frozen=True, slots=True)
class ClaimedCondition:
    value: Value
    symbol: str
    words: str
    """The words that name it, such as "case temperature"."""


@dataclass(frozen=True, slots=True)
class FigureClaim:
    figures: tuple[ClaimedFigure, ...]
    """The figure, and then any that repeat it in brackets."""
    which: Which | None
    is_worst: bool
    conditions: tuple[ClaimedCondition, ...]
    months: int | None
    """The length of its period."""
    dates: frozenset[str]
    phrases: tuple[str, ...]
    """All its other words, which name the product and the parameter."""


@lru_cache(maxsize=4096)
def figure_claim(sentence: str) -> FigureClaim | None:
    """Return None if it gives no figure. A second figure of that kind stays among the phrases."""
    if len(sentence) > _LONGEST or not any(map(str.isdigit, sentence)):
        return None
    text, months, dates = _without_period(_reworded(sentence))
    figures, conditions, rest = _figures_in(text, has_conditions=True)
    if not figures and len(conditions) == 1:  # As in "runs at temperatures up to 90 °C".
        figures, conditions, rest = _figures_in(text, has_conditions=False)
    if not figures:
        return None
    rest, worst = WORDS.phrases("claims.worst").subn(" ", rest)
    which = which_in(rest)
    pieces = _BREAK.split(without_which(rest) if which else rest)
    phrases = tuple(piece.strip() for piece in pieces if any(map(str.isalnum, piece)))
    return FigureClaim(
        tuple(figures), which, bool(worst), tuple(conditions), months, dates, phrases
    )


def _figures_in(
    text: str, *, has_conditions: bool
) -> tuple[list[ClaimedFigure], list[ClaimedCondition], str]:
    """Return the figures, the conditions, and the text without them."""
    figures: list[ClaimedFigure] = []
    conditions: list[ClaimedCondition] = []
    rest, since, is_open = text, 0, False
    for value, span in _values(text):
        lead = text[since : span.start]
        opened = _condition_start(lead, is_open=is_open, has_figure=bool(figures))
        opened = opened if has_conditions else None
        if not (value.unit or opened is not None or _BEFORE_FIGURE.search(lead)):
            continue  # Part of a name.
        if opened is not None:
            end = _condition_end(text, span.end)
            conditions.append(_condition(value, lead[opened:], text[span.end : end]))
            span = Span(since + opened, end)
        elif not figures or (lead.strip() == "(" and since == figures[-1].value.span.end):
            figures.append(_figure(text, value))
        elif value.unit and not is_comparable(value.unit, figures[0].value.unit or value.unit):
            conditions.append(_condition(value, "", ""))  # As in "a 90 A surge of 10 ms".
        else:
            continue
        rest, since, is_open = _cut(rest, span), span.end, opened is not None
    return figures, conditions, rest


def _reworded(sentence: str) -> str:
    """Replace verbs by the nouns that a sheet prints, such as "weighs" by "mass"."""
    for verb, noun in WORDS.table("claims.rewordings").items():
        sentence = re.sub(rf"\b(?:{verb})\b", noun, sentence)
    return sentence


def _cut(text: str, span: Span) -> str:
    return text[: span.start] + _CUT * (span.end - span.start) + text[span.end :]


def _without_period(text: str) -> tuple[str, int | None, frozenset[str]]:
    months, dates = None, set()
    if period := WORDS.phrases("claims.period").search(text):
        is_instant = WORDS.phrases("parameters.instant").search(period[0])
        months = None if is_instant else months_in(period[0])
        text = _cut(text, Span(*period.span()))
    for date in list(Dates(text, languages()[0]).find(Span(0, len(text)))):
        if str(date.value).count("-") == 2:
            dates.add(str(date.value))
            lead = WORDS.regex("claims.before_date").search(text, 0, date.span.start)
            text = _cut(text, Span(lead.start() if lead else date.span.start, date.span.end))
    return text, months, frozenset(dates)


def _values(text: str) -> list[tuple[Value, Span]]:
    """Return each value with the span of all its words, including those of its bound."""
    whole, values = Span(0, len(text)), []
    for value in QuantityReader(text, languages()[0]).find(whole, any_unit=True):
        span, claimed = value.span, value
        if WORDS.regex("parameters.dated").fullmatch(text, span.start, span.end):
            continue
        loose = loose_bound(text, span)
        if bound := find_bound(text, span, whole) or (loose and loose[0] in "<>" and loose):
            claimed = replace(value, bound=bound[0])
            span = Span(min(span.start, bound[1].start), max(span.end, bound[1].end))
        if sign := PLUS_MINUS.search(text[: value.span.start]):
            claimed = replace(claimed, value=-float(claimed.value), upper=float(claimed.value))
            span = Span(min(span.start, sign.start()), span.end)
        values.append((claimed, span))
    return values


def _condition_start(lead: str, *, is_open: bool, has_figure: bool) -> int | None:
    """Return where the words of a condition start, if the figure after `lead` is that of one."""
    clause = _CLAUSE.search(lead)
    if clause and (has_figure or not (clause.start() or is_open)):
        return clause.start()
    since = max((verb.end() for verb in _VERB.finditer(lead)), default=0)
    if openers := list(_OPENER.finditer(lead, since)):
        return openers[-1].start()
    if is_open and not since and not _RESUMED.fullmatch(lead):
        return 0
    symbol = _SYMBOL.search(lead) if has_figure and "=" in lead else None
    return symbol.start() if symbol else None


def _condition_end(text: str, start: int) -> int:
    """Words may follow its figure, as in "at 25 °C case temperature"."""
    found = _CLAUSE_END.search(text, start)
    end = found.start() if found else len(text)
    return start if any(map(str.isdigit, text[start:end])) else end


def _condition(value: Value, before: str, after: str) -> ClaimedCondition:
    before = _OPENER.sub(" ", _CLAUSE.sub(" ", before))
    symbol = _SYMBOL.search(before)
    words = _BREAK.sub(" ", f"{before[: symbol.start()] if symbol else before} {after}")
    return ClaimedCondition(value, bare_symbol(symbol[0].split()[0]) if symbol else "", words)


def _figure(text: str, value: Value) -> ClaimedFigure:
    digits = _DIGITS.search(text, value.span.start, value.span.end)
    printed = float(digits[0].replace(",", "")) if digits else 0
    scale = abs(float(value.value)) / printed if printed else 1
    step = scale / 10 ** len(digits[1] or "") if digits else 0
    return ClaimedFigure(value, step, is_scaled=scale > 2)
