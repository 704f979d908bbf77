"""Whether an offered value keeps a limit, and the sum that shows it."""

from dataclasses import replace
from datetime import date

from factmine_extract.query.from_requirement import Fit, RequiredLimit
from factmine_extract.text.comparing import Interval, Relation, compare_values
from factmine_extract.text.unit_conversion import convert, converted, is_comparable
from factmine_extract.text.value import Value

_DAYS_IN_MONTH = 28, 31
_ABOUT = 0.9, 1.1
_FAR = 15
_UPWARD, _DOWNWARD = (">", "≥"), ("<", "≤")


def keeps(limit: RequiredLimit, offered: Value) -> bool | None:
    """Return whether the offered value keeps the limit, or None if that cannot be told."""
    verdicts = [_keeps_one(limit, needed, offered) for needed in limit.values]
    return True if True in verdicts else None if None in verdicts else False


def could_be(limit: RequiredLimit, offered: Value) -> bool:
    """Whether it has the limit's dimension and order of size: 170 mm is no altitude like 1800 m."""
    needed = limit.values[0]
    if isinstance(needed.value, str) or isinstance(offered.value, str):
        return isinstance(needed.value, str) and isinstance(offered.value, str)
    if not is_comparable(offered.unit or "", needed.unit or ""):
        return False
    needed, offered = (_in_days(value, _DAYS_IN_MONTH[1]) for value in (needed, offered))
    if needed.unit and convert(1, needed.unit, "K", "Δ") is not None:
        return True  # A temperature has no size of its own.
    same = converted(offered, needed.unit) if needed.unit and offered.unit else offered
    if same is None:
        return is_comparable(needed.unit or "", "W")  # As with VA, for a person to judge.
    size, needed_size = (
        max(abs(float(value.value)), abs(value.upper or 0)) for value in (same, needed)
    )
    return not (size and needed_size) or 1 / _FAR <= size / needed_size <= _FAR


def sum_of(limit: RequiredLimit, offered: Value) -> str:
    """Return the comparison in words, such as "needs ≥ 45 L/s; offers 42 L/s"."""
    needs = " or ".join(
        _spelled(value, is_either_way=limit.is_either_way) for value in limit.values
    )
    if limit.fit is Fit.COVERING:
        needs = f"all of {needs}"
    elif limit.values[0].upper is not None:
        needs = f"within {needs}"
    unit, about = limit.values[0].unit, limit.query.field.spoken
    same = converted(offered, unit, about) if unit and offered.unit else None
    aside = f" ({_spelled(same)})" if same and same.value != offered.value else ""
    return f"needs {needs}; offers {_spelled(offered)}{aside}"


def _keeps_one(limit: RequiredLimit, needed: Value, offered: Value) -> bool | None:
    if isinstance(needed.value, str):
        if len(str(offered.value)) != len(needed.value) or needed.value.count("-") != 2:
            return None
        needed, offered = (
            replace(value, value=date.fromisoformat(str(value.value)).toordinal())
            for value in (needed, offered)
        )
    if limit.is_either_way:
        sizes = [abs(float(end)) for end in (offered.value, offered.upper) if end is not None]
        size = min(sizes) if needed.bound in _UPWARD else max(sizes)
        offered = replace(offered, value=size, upper=None)
    # A rating of "up to 4000 m" reaches 4000 m.
    if needed.bound in _UPWARD and offered.bound == "≤":
        offered = replace(offered, bound=None)
    pairs = [(needed, offered)]
    if _has_months(needed) != _has_months(offered):
        pairs = [(_in_days(needed, days), _in_days(offered, days)) for days in _DAYS_IN_MONTH]
    if offered.bound == "≈":
        pairs = [(wanted, _scaled(rough, by)) for wanted, rough in pairs for by in _ABOUT]
    verdicts = {_compared(limit, *pair) for pair in pairs}
    return verdicts.pop() if len(verdicts) == 1 else None


def _compared(limit: RequiredLimit, needed: Value, offered: Value) -> bool | None:
    about = limit.query.field.spoken
    if offered.doubt:
        return None
    if offered.unit != needed.unit:
        same = converted(offered, needed.unit, about) if offered.unit and needed.unit else None
        if same is None:
            return None
        offered = same
    if limit.fit is Fit.EQUAL:
        return compare_values(offered, replace(needed, bound=None)) is Relation.EQUAL or None
    return _fits_interval(limit, needed, offered)


def _fits_interval(limit: RequiredLimit, needed: Value, offered: Value) -> bool | None:
    """Whether the offered value lies inside the needed one or, if the limit asks so, covers it."""
    inner, outer = (needed, offered) if limit.fit is Fit.COVERING else (offered, needed)
    if limit.fit is Fit.COVERING and offered.upper is None and not offered.tolerance:
        return None
    inside, outside = Interval.of(inner), Interval.of(outer)
    if outside.low <= inside.low and inside.high <= outside.high:
        return True
    is_looser = any(offered.bound in way and needed.bound in way for way in (_UPWARD, _DOWNWARD))
    if is_looser and offered.value == needed.value:
        return None
    is_apart = compare_values(inner, outer) is Relation.OUTSIDE
    return False if is_apart or is_looser or limit.fit is Fit.COVERING else None


def _scaled(value: Value, by: float) -> Value:
    return replace(
        value, value=float(value.value) * by, upper=value.upper and value.upper * by, bound=None
    )


def _has_months(value: Value) -> bool:
    return bool(value.unit) and convert(1, value.unit or "", "month") is not None


def _in_days(value: Value, days: int) -> Value:
    """A month has several lengths, so a verdict must hold for the shortest and the longest."""
    months = converted(value, "month") if _has_months(value) else None
    if months is None:
        return value
    upper = months.upper and months.upper * days
    return replace(months, value=float(months.value) * days, upper=upper, unit="day")


def _spelled(value: Value, *, is_either_way: bool = False) -> str:
    ends = (end for end in (value.value, value.upper) if end is not None)
    figure = " to ".join(
        end if isinstance(end, str) else f"{float(f'{end:.6g}'):,.12g}" for end in ends
    )
    parts = value.bound, ("±" if is_either_way else "") + figure, value.unit, value.tolerance
    return " ".join(filter(None, parts))
