"""Read the values of a field's type in a stretch of one document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from factmine_extract.text.dates import Dates, date_pattern
from factmine_extract.text.languages import WORDS, Language
from factmine_extract.text.negation import is_negated
from factmine_extract.text.quantities import QuantityReader
from factmine_extract.text.signs import plain_signs
from factmine_extract.text.unit_conversion import converted, is_comparable
from factmine_extract.text.units import CURRENCY, PERCENT
from factmine_extract.text.value import Value
from factmine_extract.values.field import Field, Type
from factmine_extract.values.label_words import measure_of, name_of
from factmine_ingest.document import Span

STANDARD = re.compile(rf"\b{WORDS.pattern('quantities.standards')} ?[A-Z]?\d[\w./:-]*")
PLUS_MINUS = re.compile(r"(?:±|\+/-) ?$")
"""The end of the text before a figure that holds with either sign."""
_DEBIT = re.compile(rf"(?:{CURRENCY.pattern})? ?\( ?[\d.,]{{2,}} ?\)%?")
"""Accounts bracket what is negative. One digit in brackets is more often a note."""
_LONE_FIGURE = re.compile(r"\W?\d+(?:\.\d+)?(?: [^\W\d]+)?")
_CODE = re.compile(r"\d{3}|\d\S*$|\d[-/.]\w")
_MOST_SMALL_WORDS = 3
"""A name has no more words in lower case than this."""
_TICKED = re.compile(r"[☒☑✓✔] ?([^☐☒☑\n]*)")
_BOX = re.compile("[☐☒☑]")
_WORDS = re.compile(r"[^\s_:|…•](?:.*[^\s_,;:|…•])?", re.DOTALL)
_BLANK = re.compile(
    rf"[\W_]*|\[.*\]|<.*>|\(.*\)|x{{3,}}|{WORDS.pattern('values.blanks')}",
    re.IGNORECASE | re.DOTALL,
)
_AND = WORDS.pattern("values.last_separator")
_SEPARATOR = re.compile(
    rf"[,;] (?:{_AND} )?|\n|;|(?<=\d{{4}}),|(?<=[a-z]) {_AND} (?=[A-Z]\w+ [A-Z])"
)
_TRUTH = re.compile(
    rf"(?:(?P<yes>{WORDS.pattern('values.yes')}|[☒☑✓✔]$|x$)|{WORDS.pattern('values.no')}|✗)"
    r"(?![\w/]|\.? ?\d)",
    re.IGNORECASE,
)


class ValueReader:
    def __init__(self, text: str, language: Language) -> None:
        self._text = text = plain_signs(text)
        self.language = language
        self._quantities, self._dates = QuantityReader(text, language), Dates(text, language)

    def read(
        self, field: Field, span: Span, unit: Span | None = None, *, in_prose: bool = False
    ) -> list[Value]:
        """`unit` is one that is printed apart, as in a header."""
        if field.type is Type.DATE:
            return list(self._dates.find(span))
        if field.type.is_numeric:
            apart = self._text[unit.start : unit.end] if unit else None
            return list(self._numeric(field, span, apart, in_prose))
        parts = [part for option in self._ticked(span) for part in self._words(option, field)]
        if field.type is Type.BOOLEAN:
            found = (_TRUTH.match(self._text, part.start, part.end) for part in parts or [span])
            return [Value(Span(*match.span()), bool(match["yes"])) for match in found if match]
        if field.type is Type.CHOICE and field.choices:
            return [value for part in parts for value in self._choices(field, part)]
        return [Value(part, " ".join(self._text[part.start : part.end].split())) for part in parts]

    def read_by_label(self, field: Field, span: Span, unit: Span | None = None) -> list[Value]:
        """Read the values, and drop those that the field's name rules out."""
        values = self.read(field, span, unit)
        if field.type is Type.TEXT:
            return [value for value in values if _fits_noun(field, str(value.value))]
        return values if values and fits_measure(field, values[0]) else []

    def _numeric(
        self, field: Field, span: Span, apart: str | None, in_prose: bool
    ) -> Iterator[Value]:
        any_unit = field.type is Type.QUANTITY and not in_prose
        values = self._quantities.find(span, any_unit=any_unit)
        if not values:
            return
        others = self._dates_and_standards(span)
        debit = _DEBIT.fullmatch(self._text, span.start, span.end)
        for value in values:
            unit = value.unit or apart
            if debit:
                currency = CURRENCY.match(debit[0])
                unit = unit or (currency[0] if currency else None)
                value = replace(value, value=-abs(float(value.value)))
            if any(map(value.span.overlaps, others)) or not _fits(field, unit, in_prose):
                continue
            if field.unit and field.type is Type.QUANTITY and unit and unit != field.unit:
                yield from filter(
                    None, [converted(replace(value, unit=unit), field.unit, field.spoken)]
                )
            else:
                unit = "%" if field.type is Type.PERCENT and "/" not in (unit or "") else unit
                yield value if unit == value.unit else replace(value, unit=unit)

    def _dates_and_standards(self, span: Span) -> list[Span]:
        if _LONE_FIGURE.fullmatch(self._text, span.start, span.end):
            return []
        matches = (
            pattern.finditer(self._text, span.start, span.end)
            for pattern in (date_pattern(), STANDARD)
        )
        return [Span(*match.span()) for match in chain(*matches)]

    def _ticked(self, span: Span) -> list[Span]:
        """Among check boxes, only the words by a ticked one count."""
        if not _BOX.search(self._text, span.start, span.end):
            return [span]
        return [Span(*m.span(1)) for m in _TICKED.finditer(self._text, span.start, span.end)]

    def _words(self, span: Span, field: Field) -> Iterator[Span]:
        cuts = list(_SEPARATOR.finditer(self._text, span.start, span.end)) if field.many else []
        starts, ends = (
            [span.start, *(c.end() for c in cuts)],
            [*(c.start() for c in cuts), span.end],
        )
        for start, end in zip(starts, ends, strict=True):
            if (found := _WORDS.search(self._text, start, end)) and not _BLANK.fullmatch(found[0]):
                yield Span(*found.span())

    def _choices(self, field: Field, span: Span) -> Iterator[Value]:
        longest_first = sorted(field.choices, key=len, reverse=True)
        options = "|".join(f"({re.escape(choice)})" for choice in longest_first)
        pattern = re.compile(rf"(?<![\w-])(?:{options})(?!\w)", re.IGNORECASE)
        for found in pattern.finditer(self._text, span.start, span.end):
            # A comma ends what a negation governs here, as in "not packed, cartridge".
            before = self._text[span.start : found.start()].rpartition(",")[2]
            if not is_negated(before + found[0], len(before), self.language):
                yield Value(Span(*found.span()), longest_first[(found.lastindex or 1) - 1])


def fits_measure(field: Field, value: Value) -> bool:
    """Whether the unit suits the field's name: a mass is not given in kilowatts."""
    is_open = field.type is Type.QUANTITY and not field.unit
    measure = measure_of(name_of(field.name)) if is_open else None
    return measure is None or value.unit is None or is_comparable(value.unit, measure)


def _fits_noun(field: Field, text: str) -> bool:
    """A number has figures, and a name is no sentence."""
    noun = "".join(name_of(field.name).words[-1:])
    if noun in WORDS.words("fields.number"):
        return _CODE.search(text) is not None
    if name_of(noun).senses == name_of(next(WORDS.entries("fields.number"))).senses:
        return text.count(" ") < 2 or any(map(str.isdigit, text))
    is_sentence = sum(map(str.islower, text.split())) > _MOST_SMALL_WORDS and text.endswith(".")
    return not (is_sentence and noun in WORDS.words("fields.name"))


def _fits(field: Field, unit: str | None, in_prose: bool) -> bool:
    if field.type is Type.NUMBER:
        return True
    if unit is None:
        return field.type is not Type.QUANTITY and not in_prose
    if field.type is Type.QUANTITY:
        return not CURRENCY.fullmatch(unit)
    return bool(
        (PERCENT if field.type is Type.PERCENT else CURRENCY).fullmatch(unit.partition("/")[0])
    )
