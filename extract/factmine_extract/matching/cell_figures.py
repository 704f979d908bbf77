"""Which figure of a stated value answers a field: its minimum, its maximum, or both as a range."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.text.comparing import is_restated
from factmine_extract.text.languages import WORDS
from factmine_extract.text.unit_conversion import convert, is_comparable
from factmine_extract.text.value import Value
from factmine_extract.values.cell_reading import ratings_in
from factmine_extract.values.conditions import condition_of
from factmine_extract.values.field import Type
from factmine_extract.values.label_parts import NOTE_MARK
from factmine_extract.values.stated import StatedValue, Which
from factmine_extract.values.typed_reading import ValueReader
from factmine_ingest.document import Document, Span

_LEAD = re.compile(r"[^\d:]{,12}(?:(?<=\.):\s*)?")
"""A sign or a hedge before a figure. Anything longer is a remark."""
_METHOD = re.compile(r"[^\d:=]{,30}:")
"""A test method, or another label with its own value. Only a field's unit tells them apart."""
_OF_CONDITION = re.compile(
    rf"(?:[\w)] ?=|@|\b{WORDS.pattern('parameters.not_before_value')}) ?$", re.I
)
_NO_AMOUNT = re.compile(r"0\d|\d+ [A-Z][a-z]{2,} [A-Z]")
"""A serial number, or that of a house."""
_RANGE = re.compile(rf"(?: ?\([^()]*\))? ?(?:[-–—…~]|{WORDS.pattern('quantities.range')}) ?")
_TWO_FIGURES = re.compile(r"([^()]*\d) \(([^()]*\d)\)")
_UNSCALED = WORDS.phrases("parameters.unscaled")
_ASKS_RANGE = WORDS.phrases("parameters.asks_range")
_EVERY_END: tuple[Which | None, ...] = (None, "min", "typ", "max")


def is_in_condition(lead: str) -> bool:
    """Whether the figure after these words says how a thing was measured."""
    return _OF_CONDITION.search(lead) is not None


class Figures:
    def __init__(self, document: Document, reader: ValueReader) -> None:
        self._document, self._reader = document, reader
        self.of = lru_cache(maxsize=4096)(self._of)

    def _of(self, stated: StatedValue, query: Query, which: Which | None) -> list[ValueProposal]:
        """Propose the figure that is asked for, or nothing if it has none of the field's kind."""
        read = {role: self._in_cell(cell, stated, query) for role, cell in stated.values.items()}
        read = {role: found for role, found in read.items() if found}
        wants_range = "typ" not in read or _ASKS_RANGE.search(query.for_reader.replace("_", " "))
        if which is None and wants_range and {"min", "max"} <= read.keys():
            return [_as_range(read["min"][0], read["max"][0], stated)]
        order: tuple[Which | None, ...] = (which, None) if which else ("typ", None, "max", "min")
        for role in order:
            if role in read:
                found = self._end(read[role], which, query) if which else read[role]
                return [replace(proposal, labels=stated.labels_for(role)) for proposal in found]
        return []

    def readings(self, stated: StatedValue, query: Query) -> Iterator[ValueProposal]:
        """Yield every figure of a stated value, whichever the query asks for."""
        for which in _EVERY_END:
            for proposal in self.of(stated, query, which):
                parts = (condition_of(stated, self._document), proposal.condition)
                yield replace(proposal, condition="; ".join(filter(None, parts)) or None)

    def is_bare(self, proposal: ValueProposal, query: Query) -> bool:
        """A sum with no currency or scale could be any number."""
        if query.field.type is not Type.MONEY or proposal.scale:
            return False
        has_unit = any(value.unit for value in self._read(proposal, query))
        return not has_unit and self._document[proposal.value].isdecimal()

    def is_conversion(self, proposal: ValueProposal, other: ValueProposal, query: Query) -> bool:
        """Whether `other` is the same figure, and needs no converting where `proposal` does."""
        read = [*self._read(proposal, query), *self._read(other, query)]
        if len(read) != 2 or not _is_converted(read[0]) or _is_converted(read[1]):
            return False
        return is_restated(read[0], read[1], query.field.spoken)

    def _read(self, proposal: ValueProposal, query: Query) -> list[Value]:
        return self._reader.read(query.field, proposal.value, proposal.unit)

    def _end(self, found: list[ValueProposal], which: Which, query: Query) -> list[ValueProposal]:
        if which == "typ" or not query.field.type.is_numeric:
            return found
        if len(found) > 1 and not all(proposal.condition for proposal in found):
            choose = max if which == "max" else min
            found = [choose(found, key=lambda p: [float(v.value) for v in self._read(p, query)])]
        return [replace(proposal, end=which) for proposal in found]

    def _in_cell(self, cell: Span, stated: StatedValue, query: Query) -> list[ValueProposal]:
        field, text = query.field, self._document.text
        if stated.name.other_unit and (both := _TWO_FIGURES.fullmatch(text, cell.start, cell.end)):
            return self._in_two_units(both, cell, stated, query)
        values = self._reader.read_by_label(field, cell, stated.unit)
        if not values or not (stated.is_on_form or self._opens(cell, values[0], query)):
            return []
        if query.said_unit and not is_comparable(
            values[0].unit or query.said_unit, query.said_unit
        ):
            return []
        is_scaled = field.type in (Type.MONEY, Type.NUMBER) and not self._is_unscaled(stated)
        scale = stated.scale if is_scaled else None
        first = ValueProposal(values[0].span, cell, Basis.LABEL, unit=stated.unit, scale=scale)
        if field.many or not field.type.is_number_or_date:
            kept = values if field.many or stated.is_on_form else values[:1]
            return [replace(first, value=value.span) for value in kept]
        return self._alternatives(first, values, stated, query)

    def _alternatives(
        self, first: ValueProposal, values: list[Value], stated: StatedValue, query: Query
    ) -> list[ValueProposal]:
        """Read a cell's figures as one range, or else as ratings that each have a condition."""
        if upper := self._upper_end(values):
            return [replace(first, upper=upper)]
        ratings = ratings_in(self._document.text, first.holder, values, query.field.spoken)
        if len(ratings) == 2 and stated.name.is_limit and not stated.name.which:
            return [replace(first, upper=ratings[1].value.span)]
        over = " ".join(self._document[span] for span in stated.heading[-1:])
        cases = [case.strip() for case in NOTE_MARK.sub("", over).split("/")]
        named = cases if 1 < len(cases) == len(ratings) else [r.condition for r in ratings]
        figures = (min([rating.value, *rating.restated], key=_is_converted) for rating in ratings)
        return [
            replace(first, value=figure.span, condition=case)
            for figure, case in zip(figures, named, strict=True)
        ]

    def _in_two_units(
        self, both: re.Match[str], cell: Span, stated: StatedValue, query: Query
    ) -> list[ValueProposal]:
        """Read a cell under a label such as "Mass, lb (kg)", preferring an unconverted figure."""
        places = (Span(*both.span(2)), stated.name.other_unit), (Span(*both.span(1)), stated.unit)
        ways = (ValueProposal(span, cell, Basis.LABEL, unit=unit) for span, unit in places)
        read = [(way, values[0]) for way in ways if (values := self._read(way, query))]
        return [way for way, _ in sorted(read, key=lambda pair: _is_converted(pair[1]))[:1]]

    def _opens(self, cell: Span, first: Value, query: Query) -> bool:
        """Whether the cell is this value, and no remark or condition that holds one."""
        text = self._document.text
        if not query.field.type.is_number_or_date:
            return True
        lead = text[cell.start : first.span.start]
        is_serial = not first.unit and _NO_AMOUNT.match(text, first.span.start, cell.end)
        if is_serial and query.field.type.is_numeric:
            return False
        method = _METHOD.match(lead) if query.field.unit else None
        is_short = _LEAD.fullmatch(lead, method.end() if method else 0) or _LEAD.fullmatch(lead)
        return bool(is_short) and not is_in_condition(lead)

    def _upper_end(self, values: list[Value]) -> Span | None:
        """Find the end of a range that an aside interrupts, as in "-12 °C (10 °F) to 3 °C"."""
        first = values[0]
        for value in (
            values[1:4] if first.upper is None and not isinstance(first.value, str) else ()
        ):
            between = self._document.text[first.span.end : value.span.start]
            if _RANGE.fullmatch(between) and float(value.value) > float(first.value):
                return value.span
        return None

    def _is_unscaled(self, stated: StatedValue) -> bool:
        spans = (*stated.labels, *stated.heading, stated.group, stated.unit)
        return any(_UNSCALED.search(self._document[span]) for span in spans if span)


def _as_range(low: ValueProposal, high: ValueProposal, stated: StatedValue) -> ValueProposal:
    labels = stated.labels_for("min", "max")
    if low.holder >= high.holder:
        return replace(low, labels=labels)
    holder = Span(low.holder.start, high.holder.end)
    return replace(low, holder=holder, upper=high.value, labels=labels)


def _is_converted(value: Value) -> bool:
    """Whether it was converted to a unit of another size, and not only of another spelling."""
    printed = value.printed_unit
    return printed is not None and convert(1, printed, value.unit or "", "Δ") != 1
