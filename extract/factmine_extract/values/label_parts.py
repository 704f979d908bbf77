"""Take a label apart: its words, its symbol, its unit and its conditions."""

import re
import unicodedata
from dataclasses import replace

from factmine_extract.text.languages import WORDS
from factmine_extract.text.unit_conversion import is_unit
from factmine_extract.values.label_units import unit_in
from factmine_extract.values.label_words import Name, name_of
from factmine_extract.values.stated import ValueLabel, Which
from factmine_ingest.document import Span

_MOST_WORDS = 14
_NOTE = WORDS.pattern("parameters.note")
NOTE_MARK = re.compile(
    rf"\^\(+[^()]*\)+|\^\w|⁽?[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,]*⁾?|[①-⑳*†‡]|\[\d{{1,2}}\]|\(\d\)"
    rf"|[(;,]? ?\b{_NOTE}\.? ?\d[\d, &]*\)?",
    re.IGNORECASE,
)
_COUNTER = re.compile(r"(?:\(?[a-z]\)|\d{1,2}(?:\.\d{1,2})*\.?|[•▼-]) (?=[^\W\d])")
_SYMBOL = r"[A-Za-zα-ωΔ]{1,3}(?:_\([^ ]*\)|_\w|[₀-₉])|[α-ω]|[A-Za-z][A-Zθ]{1,6}\d{0,3}(?:\(\w+\))?"
_CONDITION = re.compile(
    rf"(?:[,;]? ?(?:@|\b{WORDS.pattern('parameters.before_condition')} (?=\S* ?[=<>≤≥]|[-+]?\d))"
    rf"|[,;]? ?(?<![\w)])(?:{_SYMBOL}|[A-Za-z]\w{{,5}}) ?[=<>≤≥]|[,;] (?=[-+]?\d)"
    rf"|[,;]? {WORDS.pattern('parameters.before_remark')}\b).*",
    re.DOTALL,
)
_BRACKETED = re.compile(r"(?<![_(])(?:(?<=\s)|(?<=[a-z]{3}))[(\[]((?:[^()\[\]]|\([^()]*\))*)[)\]]")
_LONE_SYMBOL = re.compile(rf"(?:{_SYMBOL}|[A-Za-z][a-z]{{,4}}(?:\(\w+\))?|Rth\S+)")
_SYMBOL_IN_WORDS = re.compile(rf"(?<!\S)(?:{_SYMBOL})(?![^\s,])")
_QUALIFIER = re.compile(
    r"([A-Za-z]{2} [A-Za-z]+)(?: *, +(?=[a-z]+ )| [-–] (?=\S+\s*$))((?:[a-z]+ )?[A-Za-z]+)\s*$"
)
"""A qualifier after a longer name, as in "Output power, each lane" and "Case size - Small"."""
_TWO_UNITS = re.compile(r"[,;] (\S{1,8}) \((\S{1,8})\)$")
_FIGURE_FIRST = re.compile(r"[-+<>≤≥±@]? ?\d[\d.,]* ?[^\d\s]{1,5}(?:\W|$)")
_ALTERNATIVE = re.compile(rf"\s*/\s*|,? (?:&|{WORDS.pattern('parameters.coordinators')}) ")
_WHICH: dict[Which, re.Pattern[str]] = {
    "min": WORDS.phrases("parameters.min"),
    "typ": WORDS.phrases("parameters.typ"),
    "max": WORDS.phrases("parameters.max"),
}


def which_in(text: str) -> Which | None:
    """Return the one of minimum, typical and maximum that a text names, if it names only one."""
    found = [which for which, pattern in _WHICH.items() if pattern.search(text)]
    return found[0] if len(found) == 1 else None


def without_which(text: str) -> str:
    for pattern in _WHICH.values():
        text = pattern.sub(" ", text)
    return text


def bare_symbol(text: str) -> str:
    """Return a symbol as one would type it: `rdson` for R_(DS(on))."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).casefold()


def read_label(text: str, span: Span, *, is_symbol: bool = False) -> ValueLabel:
    """`is_symbol` says that its column holds symbols."""
    counter = _COUNTER.match(text, span.start, span.end)
    start = counter.end() if counter else span.start
    unit = unit_in(text, span)
    both = _TWO_UNITS.search(text, start, span.end)
    if both and (label := _with_two_units(text, start, both, unit)):
        return label
    # Blanking keeps each character at its place.
    words = NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text[start : span.end])
    if _FIGURE_FIRST.match(words) and not is_symbol:
        return ValueLabel(conditions=(span,))
    words, conditions, asides = _cut_conditions(words, start, span.end, unit)
    parts = words.replace(",", " ").split()
    is_marked = bool(parts) and all(map(_SYMBOL_IN_WORDS.fullmatch, parts))
    if (is_symbol and all(map(_LONE_SYMBOL.fullmatch, parts))) or (is_marked and "_" in words):
        return ValueLabel((), frozenset(), tuple(map(bare_symbol, parts)), tuple(conditions), unit)
    words, symbols = _cut_symbols(words, asides)
    if is_marked and len(parts) < 2:
        symbols += parts
    return ValueLabel(
        _readings(without_which(words)) if len(parts) <= 3 * _MOST_WORDS else (),
        frozenset(name_of(" ".join(asides)).senses),
        tuple(map(bare_symbol, symbols)),
        tuple(
            c for c in sorted(conditions) if not _SYMBOL_IN_WORDS.fullmatch(text[c.start : c.end])
        ),
        unit,
        which_in(words) or next(filter(None, map(which_in, asides)), None),
        is_limit=bool(_WHICH["min"].search(words) or _WHICH["max"].search(words)),
    )


def _with_two_units(
    text: str, start: int, both: re.Match[str], unit: Span | None
) -> ValueLabel | None:
    """Read a label such as "Mass, lb (kg)", or return None if its ending is not two units."""
    if is_unit(both[1]) and is_unit(both[2]):
        name = read_label(text, Span(start, both.start()))
        return replace(name, unit=Span(*both.span(1)), other_unit=Span(*both.span(2)))
    if unit and both[1].isupper():
        # The first may be a unit that we do not know, so the figure in brackets is the safe one.
        name = read_label(text, Span(start, both.end(1)))
        return replace(name, unit=unit, other_unit=unit)
    return None


def _cut_conditions(
    words: str, start: int, end: int, unit: Span | None
) -> tuple[str, list[Span], list[str]]:
    """Return a label's words without its unit and conditions, those conditions, and its asides.

    `start` and `end` are the place of `words` in the document."""
    conditions, asides = [], []
    for bracket in _BRACKETED.finditer(words):
        inside = Span(start + bracket.start(1), start + bracket.end(1))
        if unit is None or inside.start > unit.start or inside.end < unit.end:
            conditions.append(inside)
            asides.append(bracket[1])
        words = words[: bracket.start()] + " " * len(bracket[0]) + words[bracket.end() :]
    if unit and unit.end >= start + len(words.rstrip()) > unit.start:
        words = re.sub(r"(?:,| \w\w| /)? *$", "", words[: unit.start - start])
    if condition := _CONDITION.search(words):
        last = Span(start + condition.end() - len(condition[0].lstrip(",; ")), end)
        conditions = [*(span for span in conditions if not last.contains(span)), last]
        words = words[: condition.start()]
    if tail := _QUALIFIER.search(words):
        conditions.append(Span(start + tail.start(2), start + tail.end(2)))
        asides.append(tail[2])
        words = words[: tail.end(1)]
    return words.strip(" :=≤≥,.\n"), conditions, asides


def _cut_symbols(words: str, asides: list[str]) -> tuple[str, list[str]]:
    """Return a label's words without their symbols, and the symbols of its words and asides."""
    indexed = [
        found[0] for found in _SYMBOL_IN_WORDS.finditer(words) if _is_symbol(found[0], words)
    ]
    for symbol in indexed:
        words = re.sub(rf"(?<!\S){re.escape(symbol)}(?![^\s,])", " ", words)
    return words, [*indexed, *filter(_SYMBOL_IN_WORDS.fullmatch, asides)]


def _is_symbol(word: str, label: str) -> bool:
    """A symbol has an index, or is two capitals after words in lower case."""
    is_trailing = len(word) == 2 and label.endswith(f" {word}") and not label.isupper()
    return re.search("[_₀-₉α-ω]", word) is not None or is_trailing


def _readings(words: str) -> tuple[Name, ...]:
    lines = [line for line in words.split("\n") if line.strip()]
    spellings = [words, *lines] if len(lines) > 1 else [words]
    for line in lines:
        first, *others = _ALTERNATIVE.split(line)
        for other in others[:2]:
            # "Boiling point/range" shares its first words, and "Air and oil flow" its last.
            left, right = first.split(), other.split()
            spellings += [first, other, " ".join([*left[:-1], *right])]
            spellings += (" ".join([*left, *right[n:]]) for n in range(1, min(len(right), 4)))
    names = dict.fromkeys(map(name_of, spellings))
    return tuple(name for name in names if 0 < len(name.senses) <= _MOST_WORDS)
