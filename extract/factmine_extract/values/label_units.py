"""The unit that a label or a header prints."""

import re

from factmine_extract.text.languages import WORDS
from factmine_extract.text.units import CURRENCY, UNIT
from factmine_ingest.document import Span

_IN = WORDS.pattern("fields.before_unit")
BRACKET = re.compile(rf"\s*[(\[（](?:{_IN} )?([^()\[\]（）]*(?:\([A-Z]\))?)[)\]）]")
_AFTER_SYMBOL = re.compile(r"[A-Za-z]\w{,4}/(?=\S)")
"""The symbol before a unit, as in (Uo/V)."""
TRAILING_UNIT = re.compile(rf"(?:, | {_IN} | / )({UNIT}|{CURRENCY.pattern})$| (%)$")
UNIT_ALONE = re.compile(
    rf"[(\[]?({UNIT}|{CURRENCY.pattern}|(?i:kg|kw|km|cm|mm|hz|lbs?|kv|bar|rpm|psi)|(?:º|\^?[oO])C(?:/W)?|N·m|1/min|min⁻¹|min-1|in\.?)[)\]]?"
)


def unit_in(text: str, label: Span) -> Span | None:
    """Return the unit of a label such as `Mass (kg)`, `Mass [kg]` or `Mass, kg`."""
    for found in BRACKET.finditer(text, label.start, label.end):
        is_plural_mark = found[1] == "s" and text[found.start()] == "("
        if UNIT_ALONE.fullmatch(found[1]) and not is_plural_mark:
            return Span(*found.span(1))
        symbol = _AFTER_SYMBOL.match(found[1])
        if symbol and UNIT_ALONE.fullmatch(found[1], symbol.end()):
            return Span(found.start(1) + symbol.end(), found.end(1))
    trailing = TRAILING_UNIT.search(text, label.start, label.end)
    return Span(*trailing.span(trailing.lastindex or 1)) if trailing else None
