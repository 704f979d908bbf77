"""When a line of a log was written."""

import re
from calendar import month_abbr
from dataclasses import dataclass
from datetime import date

_MONTHS = {name: number for number, name in enumerate(month_abbr) if name}
_MONTH = f"(?P<m>{'|'.join(_MONTHS)})"
_CLOCK = r"(?P<H>\d\d?)[:.](?P<M>\d\d)[:.](?P<S>\d\d(?:[.,]\d+)?)"
_ZONE = r"(?: ?(?P<z>[-+][01]\d:?[0-5]\d)\b)?"
_DATED = tuple(
    re.compile(form)
    for form in (
        rf"(?P<y>\d{{4}})[-/.](?P<m>\d\d)[-/.](?P<d>\d\d)(?:[T_-]|,? | - ){_CLOCK}{_ZONE}",
        rf"\b(?P<d>\d\d?)[-/ ]{_MONTH}[-/ ](?P<y>\d{{4}})[: ]{_CLOCK}{_ZONE}",
        rf"{_MONTH} +(?P<d>\d\d?),? (?:(?P<y>\d{{4}}) )?{_CLOCK}(?: 20\d\d\b)?",
        rf"(?<=^[IWEF])(?P<y>\d{{4}})?(?P<m>\d\d)(?P<d>\d\d) {_CLOCK}",
        rf"\b(?P<m>\d\d?)/(?P<d>\d\d?)/(?P<y>\d{{4}}),? {_CLOCK}",
        rf"\b(?P<d>\d\d)[./-](?P<m>\d\d)[./-](?P<y>\d{{4}}),? {_CLOCK}",
        rf"\b(?:(?P<y>\d\d)[-/])?(?P<m>\d\d)[-/.](?P<d>\d\d) {_CLOCK}",
        r"^(?P<y>\d\d|\d{4})(?P<m>\d\d)(?P<d>\d\d)[ -](?P<H>\d\d):?(?P<M>\d\d):?(?P<S>\d\d)\b",
        r"(?<![\w:])(?P<H>\d\d):(?P<M>\d\d):(?P<S>\d\d(?:[.,]\d+)?)(?![\w:])",
    )
)
TIME_KEY = r"(?:timestamp|time|ts)"
_EPOCH = re.compile(rf'(?:^\W{{0,2}}|\b{TIME_KEY}"?[=:] ?"?)([12]\d{{9}}(?:\d{{3}}|\.\d+)?)\b')
_KEYED = re.compile(rf'\b{TIME_KEY}"?[=:]')
_HEAD = 120
_LEAP_YEAR = 2000
"""The year of stamps that have none."""


@dataclass(frozen=True, slots=True)
class TimeStamp:
    text: str
    seconds: float
    """Comparable only with other stamps of the same form."""


def stamp_of(line: str) -> TimeStamp | None:
    keyed = _KEYED.search(line) if line.startswith("{") else None
    head = line[keyed.start() if keyed else 0 :][:_HEAD]
    for form in _DATED:
        if (match := form.search(head)) and (seconds := _seconds(match.groupdict())) is not None:
            return TimeStamp(match[0], seconds)
    if match := _EPOCH.search(head):
        return TimeStamp(match[1], float(match[1]) / (1000 if float(match[1]) > 1e11 else 1))
    return None


def _seconds(parts: dict[str, str]) -> float | None:
    month = parts.get("m", "1")
    year = int(parts.get("y") or _LEAP_YEAR)
    try:
        day = date(
            year + 2000 * (year < 100), _MONTHS.get(month) or int(month), int(parts.get("d", 1))
        )
    except ValueError:
        return None
    minutes = (day.toordinal() * 24 + int(parts["H"])) * 60 + int(parts["M"])
    if zone := parts.get("z"):
        minutes -= int(zone[:3]) * 60 + int(zone[0] + zone[-2:])
    return minutes * 60 + float(parts["S"].replace(",", "."))
