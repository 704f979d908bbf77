"""The figures that a fact allows, in the unit in which it is compared."""

from factmine_extract.text.comparing import Interval
from factmine_extract.text.unit_conversion import convert
from factmine_extract.text.units import CURRENCY
from factmine_extract.text.value import Value
from factmine_facts.outcomes import Fact
from factmine_ingest.document import Span


def in_unit(figure: float, unit: str | None, target: str | None, about: str) -> float | None:
    """Convert a figure. One side may lack a currency, which accounts print on some rows only."""
    if unit and target:
        return convert(figure, unit, target, about)
    named = unit or target
    return figure if named is None or CURRENCY.fullmatch(named) else None


def interval_of(fact: Fact, unit: str | None, which: str | None) -> Interval | None:
    """Return the interval that a fact allows, or None if it is no figure in that unit.

    Where `which` is "max", "≤ 7" gives 7.
    """
    if fact.value is None or isinstance(fact.value, str | bool):
        return None
    low, high = (
        in_unit(end, fact.unit, unit, fact.field or "")
        for end in (fact.value, fact.value if fact.upper is None else fact.upper)
    )
    if low is None or high is None:
        return None
    is_asked = fact.bound in {"min": (">", "≥"), "max": ("<", "≤")}.get(which or "", ())
    return Interval.of(Value(Span(0, 0), low, unit, high, bound=None if is_asked else fact.bound))
