"""Convert between units where that is certain. Pint is slow to load, and so is loaded on need."""

import re
import threading
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from factmine_extract.text.languages import WORDS
from factmine_extract.text.units import NAMES, PREFIXES, currency_sign
from factmine_extract.text.value import Value

_COUNTS = 10, 24, 100, 1000
"""The counts that may stand within a unit, as in g/10 min and l/100 km."""
_DEFINITIONS = (
    *(f"times_{count}_ = {count}" for count in _COUNTS),
    "volt_ac = volt",
    "volt_dc = volt",
    "volt_ampere_reactive = volt_ampere = var = VAr",
    "bar_gauge = bar = barg",
    "bar_absolute = bar = bara",
    "psi_gauge = psi = psig",
    "psi_absolute = psi = psia",
    "turns_per_minute = 1 / minute",
    "working_day = day",
    "parts_per_billion = 1e-9 = ppb",
)
_SPELLINGS: tuple[tuple[str, Any], ...] = (
    (r"^(?:KM|CM|MM|KG|Kg|LBS?|BAR|RPM|PSI)$", lambda found: found[0].lower()),
    (r"^[Kk]gf?/cm[²2]$", "force_kilogram/cm2"),
    (r"℃|º ?C|^\^?[oO]C$", "°C"),
    (r"(?<=\w) (?=Ω)", ""),
    (r"(?<=A) ?[AD]C$", ""),
    (rf"/({'|'.join(map(str, _COUNTS))}) ?(\w+)$", r"/(times_\1_*\2)"),
    (r"℉|º ?F", "°F"),
    (r"V ?(?:p-?p|rms)$", "V"),
    (r"^(?:HP|GPM)$", lambda found: found[0].lower()),
    (r"(?<=W)p$", ""),
    (r"HZ$", "Hz"),
    (r"^K(?=[BWVNJH]|bit|b\b|bps|[Oo]hm|Ω|Pa|m\b)", "k"),
    (r"^(?:rpm|1/min|min⁻¹|min-1|r/min)$", "turns_per_minute"),
    (r"(?<=[A-Za-z])([23])\b", r"**\1"),
    (r"\b(k?)Nm\b", r"\1N*m"),
    (r"(bar|psi) ?\(([ag])\)", r"\1\2"),
    (r"V ?((?i:[AD]C))\b", lambda found: f"volt_{found[1].lower()}"),
    (r"° ([CF])", r"°\1"),
    (r"(?<=\w)-(?=\w)", "*"),
    (r"\b([kMGT]?)bps\b", r"\1bit/s"),
    (r"\b([kMGT])b\b", r"\1bit"),
)
_MEASURES = {
    "": "second minute hour day week hertz turns_per_minute meter inch foot yard mile liter hectare"
    " acre gram pound newton force_pound force_kilogram pascal bar pound_force_per_square_inch"
    " standard_atmosphere torr watt volt ampere ampere_hour ohm siemens farad henry tesla lumen lux"
    " candela mole sievert gray poise stokes knot mile_per_hour kilometer_per_hour metric_ton"
    " micron nautical_mile " + " ".join(f"times_{count}_" for count in _COUNTS),
    "ratio": "percent permille ppm parts_per_billion",
    "energy": "joule watt_hour british_thermal_unit",
    "apparent power": "volt_ampere",
    "reactive power": "volt_ampere_reactive",
    "alternating": "volt_ac",
    "direct": "volt_dc",
    "gauge pressure": "bar_gauge psi_gauge",
    "absolute pressure": "bar_absolute psi_absolute",
    "information": "bit byte",
    "angle": "radian degree",
    "calendar": "month year",
    "temperature": "kelvin degree_Celsius degree_Fahrenheit delta_degree_Celsius",
}
"""The units that have one size, by what they measure beyond Pint's dimensions. Any other is never
converted: a ton, a gallon, a horsepower and a month each have several sizes."""
_MEASURE_OF = {name: measure for measure, names in _MEASURES.items() for name in names.split()}
_CURRENTS = frozenset(("alternating", "direct"))
_COLDEST_LEVEL = 200
"""The lowest figure in kelvins that is a temperature. Engineers mean a difference by less."""
_pint = threading.RLock()
"""A registry fills its tables as it is used."""


@dataclass(frozen=True, slots=True)
class _Parsed:
    unit: Any
    measures: frozenset[str] | None
    """What it measures, or None if its size is not certain."""


def is_unit(text: str) -> bool:
    return _parse(text) is not None


@lru_cache(maxsize=4096)
def is_comparable(first: str, second: str) -> bool:
    """Whether the two have one dimension, even if no figure can be taken from one to the other."""
    if first == second:
        return True
    parsed_first, parsed_second = _parse(first), _parse(second)
    with _pint:
        return bool(
            parsed_first
            and parsed_second
            and parsed_first.unit.is_compatible_with(parsed_second.unit)
        )


def convert(value: float, unit: str, target: str, about: str = "") -> float | None:
    """Convert a figure, or return None unless the result is certain.

    The words `about` it tell a temperature from a difference of two."""
    if currency_sign(unit) == currency_sign(target):
        return value
    source, wanted = _parse(unit), _parse(target)
    if source is None or wanted is None:
        return None
    if source.unit == wanted.unit:
        return value
    if source.measures is None or wanted.measures is None or not is_comparable(unit, target):
        return None
    # 230 VAC is 230 V, though 230 V need not be 230 VAC.
    if wanted.measures not in (source.measures, source.measures - _CURRENTS):
        return None
    zero = _by_pint(0, source.unit, wanted.unit)
    # Pint takes long over each figure, and between most units there is only a factor.
    converted = (
        _by_pint(value, source.unit, wanted.unit)
        if zero
        else value * _by_pint(1, source.unit, wanted.unit)
    )
    if abs(zero) > 1e-9:
        if WORDS.phrases("quantities.temperature_difference").search(about) or "Δ" in about:
            converted -= zero
        elif not WORDS.phrases("quantities.temperature_level").search(about) or (
            str(source.unit) == "kelvin" and value < _COLDEST_LEVEL
        ):
            return None
    return float(f"{round(converted, 12) if zero else converted:.12g}")


def converted(value: Value, target: str, about: str = "") -> Value | None:
    """Convert a value with its upper end and its step. Its tolerance stays as printed."""
    unit = value.unit or ""
    ends = [float(end) for end in (value.value, value.upper) if end is not None]
    low, *high = (convert(end, unit, target, about) for end in ends)
    if low is None or None in high:
        return None
    is_bare = value.tolerance and value.tolerance[-1].isdigit()
    return replace(
        value,
        value=low,
        upper=high[0] if high else None,
        unit=target,
        tolerance=f"{value.tolerance} {unit}" if is_bare else value.tolerance,
        step=value.step and convert(value.step, unit, target, "Δ"),
        printed_unit=value.printed_unit or unit,
    )


@lru_cache(maxsize=256)
def implied_nouns(unit: str | None) -> str:
    """Return the nouns that a unit implies, so that a figure's label need not hold them."""
    nouns = WORDS.table("parameters.implied").items()
    return " ".join(
        words for example_unit, words in nouns if unit and is_comparable(unit, example_unit)
    )


@lru_cache(maxsize=4096)
def _by_pint(value: float, unit: Any, target: Any) -> float:
    with _pint:
        return float(_registry().Quantity(value, unit).to(target).magnitude)


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry()
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry


@lru_cache(maxsize=4096)
def _parse(printed: str) -> _Parsed | None:
    # Pint evaluates what it parses, so it gets only what looks like a unit.
    if len(printed) > 32 or re.search(r"(?<![/\d])\d\d|\d{5}|\d\W*(?:\*\*|\^)|[²³⁴-⁹]{2}", printed):
        return None
    with _pint:
        try:
            unit = _registry().parse_units(_as_pint_spells(printed))
            names = [name for name, _ in _registry().Quantity(1, unit).unit_items()]
            _registry().get_dimensionality(unit)
        # Its parser raises whatever the tokenizer and the evaluator do.
        except Exception:
            return None
        measures = {_measure(name) for name in names}
    return _Parsed(unit, None if None in measures else frozenset(filter(None, measures)))


def _measure(name: str) -> str | None:
    if name in _MEASURE_OF:
        return _MEASURE_OF[name]
    readings = _registry().parse_unit_name(name)
    if not readings:
        return None
    prefix, bare, _ = readings[0]
    # Pint puts a prefix on anything, and so reads "mt" as a thousandth of a tonne.
    is_prefixable = bare not in ("metric_ton", "inch", "foot", "pound", "hour", "minute", "day")
    is_fraction_of_count = _MEASURE_OF.get(bare) == "information" and prefix in ("milli", "deci")
    return _MEASURE_OF.get(bare) if is_prefixable and not is_fraction_of_count else None


def _as_pint_spells(unit: str) -> str:
    for pattern, spelling in WORDS.table("quantities.unit_spellings").items():
        unit = re.sub(rf"(?i)\b(?:{pattern})(?:\b|$)", spelling, unit)
    # The name of a unit may be in any case. Its prefix may not: m is milli, and M is mega.
    unit = re.sub(rf"\b([{PREFIXES}]?)((?i:{NAMES}))\b", _lower_name, unit)
    for pattern, replacement in _SPELLINGS:
        unit = re.sub(pattern, replacement, unit)
    return unit


def _lower_name(found: re.Match[str]) -> str:
    # In MBAR the capital M says nothing of the prefix.
    return found[0] if found[1] == "M" and found[2].isupper() else found[1] + found[2].lower()
