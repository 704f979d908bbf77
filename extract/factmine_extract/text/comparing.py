"""Compare two values: in figure, upper end, unit, bound and tolerance."""

from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from math import inf, isclose
from typing import Literal

from factmine_extract.text.languages import languages
from factmine_extract.text.quantities import find_values
from factmine_extract.text.unit_conversion import convert, converted
from factmine_extract.text.value import Value

Comparator = Literal["<", "≤", ">", "≥", "="]
_End = tuple[float, int]
"""A figure, and -1 or 1 for just below or above it."""
_DIGITS = 10
"""The significant digits that are compared. Any more are the noise of converting."""


class Relation(Enum):
    EQUAL = auto()
    ROUNDED = auto()
    """They differ by no more than their printed digits hide."""
    WITHIN = auto()
    """All that the first allows, the second allows too."""
    OUTSIDE = auto()
    """No figure fits both."""
    OPEN = auto()
    """Some figures fit both, or the two cannot be compared with certainty."""


@dataclass(frozen=True, slots=True)
class Interval:
    low: _End
    high: _End

    @classmethod
    def at(cls, figure: float) -> "Interval":
        return cls((figure, 0), (figure, 0))

    @classmethod
    def of(cls, value: Value) -> "Interval":
        """Return the interval of all the figures that a value allows."""
        ends = [float(value.value), float(value.value if value.upper is None else value.upper)]
        margin = _margin(value) or 0
        low, high = _clean(min(ends) - margin), _clean(max(ends) + margin)
        if value.bound in (">", "≥"):
            return cls((low, int(value.bound == ">")), (inf, 0))
        if value.bound in ("<", "≤"):
            return cls((-inf, 0), (high, -int(value.bound == "<")))
        return cls((low, 0), (high, 0))

    def stated_end(self, *, is_upward: bool) -> _End:
        ends = [end for end in (self.low, self.high) if abs(end[0]) != inf]
        return ends[-1] if is_upward else ends[0]

    def at_end(self, *, is_upward: bool) -> "Interval":
        """Reduce a range to the end that is asked for, to rank it. A bound stays open."""
        if inf in (-self.low[0], self.high[0]):
            return self
        return Interval.at(self.stated_end(is_upward=is_upward)[0])

    def holds(self, comparator: Comparator, other: "Interval") -> bool | None:
        """Whether the comparison holds, or None if it holds for only some of the figures."""
        if comparator in (">", "≥"):
            return other.holds("<" if comparator == ">" else "≤", self)
        if comparator == "=":
            return all_hold([self.holds("≤", other), self.holds("≥", other)])
        if comparator == "<":
            is_sure, is_possible = self.high < other.low, self.low < other.high
        else:
            is_sure, is_possible = self.high <= other.low, self.low <= other.high
        return is_sure if is_sure == is_possible else None


def all_hold(verdicts: list[bool | None]) -> bool | None:
    if False in verdicts:
        return False
    return None if None in verdicts else True


def compare_values(first: Value, second: Value, about: str = "") -> Relation:
    """Relate two values. The words `about` them tell a temperature from a difference of two."""
    if isinstance(first.value, str | bool) or isinstance(second.value, str | bool):
        return Relation.EQUAL if first.value == second.value else Relation.OPEN
    in_same_unit = _in_unit_of(first, second, about)
    if in_same_unit is None or first.doubt or second.doubt:
        return Relation.OPEN
    margins = _margin(in_same_unit), _margin(second)
    if (margins[0] is None or margins[1] is None) and in_same_unit.tolerance != second.tolerance:
        return Relation.OPEN
    is_alike = (in_same_unit.bound, in_same_unit.upper is None) == (
        second.bound,
        second.upper is None,
    )
    # 230 VAC lies within 230 V, but is not the same.
    is_alike = is_alike and _in_unit_of(second, first, about) is not None
    if is_alike and isclose(margins[0] or 0, margins[1] or 0):
        gap = _gap(in_same_unit, second)
        steps = step_of(in_same_unit), step_of(second)
        # Figures in two units were each rounded from one that neither shows.
        hidden = (sum(steps) if in_same_unit.unit != first.unit else max(steps)) / 2
        if gap < hidden or not gap:
            return Relation.ROUNDED if gap else Relation.EQUAL
    return _overlap(Interval.of(in_same_unit), Interval.of(second))


def _gap(first: Value, second: Value) -> float:
    """Return the larger of the differences between their figures and between their upper ends."""
    ends = (first.value, second.value), (first.upper or 0, second.upper or 0)
    return max(abs(_clean(float(a)) - _clean(float(b))) for a, b in ends)


def _overlap(inner: Interval, outer: Interval) -> Relation:
    if outer.low <= inner.low and inner.high <= outer.high:
        return Relation.WITHIN
    return Relation.OUTSIDE if inner.high < outer.low or outer.high < inner.low else Relation.OPEN


def are_equal(first: Value, second: Value, about: str = "") -> bool:
    return compare_values(first, second, about) is Relation.EQUAL


def has_same_figure(first: Value, second: Value, about: str = "") -> bool:
    """Whether they are equal but for their bounds, which the caller weighs itself."""
    return are_equal(replace(first, bound=None), replace(second, bound=None), about)


def is_restated(first: Value, second: Value, about: str = "") -> bool:
    """Whether they are one value printed twice: the same, or rounded in another unit."""
    relation = compare_values(first, second, about)
    is_converted = (first.printed_unit or first.unit) != (second.printed_unit or second.unit)
    return relation is Relation.EQUAL or (relation is Relation.ROUNDED and is_converted)


def step_of(value: Value) -> float:
    """Return what the value's last digit is worth."""
    if value.step is not None:
        return value.step
    exponent = Decimal(f"{float(value.value):.{_DIGITS}g}").as_tuple().exponent
    return 10.0 ** min(exponent, 0) if isinstance(exponent, int) else 0


def _in_unit_of(value: Value, other: Value, about: str) -> Value | None:
    if not value.unit or not other.unit:
        return None if value.unit or other.unit else value
    if _singular(value.unit) == _singular(other.unit):
        return value
    return converted(replace(value, step=step_of(value)), other.unit, about)


def _margin(value: Value) -> float | None:
    """Return the tolerance in the value's unit, or None if that cannot be worked out."""
    if not value.tolerance:
        return 0
    for margin in find_values(value.tolerance.lstrip("± "), languages()[0])[:1]:
        size = abs(float(margin.value))
        if margin.unit == "%" and value.unit != "%":
            return abs(float(value.value)) * size / 100
        return convert(size, margin.unit, value.unit or "", "Δ") if margin.unit else size
    return None


def _clean(figure: float) -> float:
    return float(f"{figure:.{_DIGITS}g}") if abs(figure) < 10**_DIGITS // 10 else figure


def _singular(unit: str) -> str:
    return unit.removesuffix("s") if len(unit) > 3 and unit.islower() else unit
