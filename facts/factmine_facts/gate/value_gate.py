"""Hold a proposal to a value. It is read from the source, whatever an engine took it to be."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.statements.sections import Outline
from factmine_extract.statements.statement_text import one_line
from factmine_extract.text.assertion import is_asserted
from factmine_extract.text.comparing import is_restated
from factmine_extract.text.languages import WORDS
from factmine_extract.text.quantities import has_scale_note, noted_scale
from factmine_extract.text.unit_conversion import convert, is_comparable
from factmine_extract.text.value import Value
from factmine_extract.values.cell_reading import left_over
from factmine_extract.values.field import Field
from factmine_extract.values.typed_reading import ValueReader
from factmine_facts.gate.backing import Backing, Refusal
from factmine_facts.gate.confidence import Rating
from factmine_facts.outcomes import Confidence, Reason, Role
from factmine_ingest.document import Document, Span

_POWER = re.compile(r"(?:2|10)([⁰¹²³⁴-⁹]+)")
_EXCEPTION = WORDS.phrases("parameters.exception")


@dataclass(frozen=True, slots=True)
class CellProposal:
    field: Field
    place: ValueProposal
    item: str | None = None


def hold_value(cell: CellProposal, outline: Outline, reader: ValueReader) -> Backing | Refusal:
    document, place = outline.document, cell.place
    headings = outline.headings_at(place.holder)
    cited: list[tuple[Span, Role]] = [(place.holder, "statement")]
    cited += [(span, "label") for span in place.labels]
    caption = outline.caption_at(place.holder)
    if caption or place.scale:
        cited += [(span, "context") for span in dict.fromkeys((caption, place.scale)) if span]
    value = read_cell(cell, reader, document)
    if value is None:
        why = f"it cannot be read as its {cell.field.type}"
        why += f" in {cell.field.unit}" if cell.field.unit else ""
        return Refusal(cell.field.question, Reason.UNSUPPORTED, why, cited, headings, cell.item)
    labels = ", ".join([document[span] for span in place.labels])
    claim = f"{labels}: {document[place.holder]}" if labels else document[place.holder]
    if place.unit and document[place.unit] not in claim:
        claim += f" {document[place.unit]}"
    if place.scale and document[place.scale] not in claim:
        claim += f" {document[place.scale]}"
    doubts = list(_doubts(cell, value, reader, outline, caption))
    fields = {
        "headings": headings or None,
        "field": cell.field.name,
        "item": cell.item,
        "value": _tidy(value.value),
        "unit": value.unit,
        "upper": None if value.upper is None else _tidy(value.upper),
        "tolerance": value.tolerance,
        "bound": value.bound,
        "condition": place.condition,
    }
    return Backing(
        one_line(claim), cited, place.basis, headings, None, doubts, [value.span], fields
    )


def read_cell(cell: CellProposal, reader: ValueReader, document: Document) -> Value | None:
    # A number is read among its neighbours, so that it keeps its sign, its range and its unit.
    place = cell.place
    is_numeric = cell.field.type.is_numeric
    span = place.holder if is_numeric else place.value
    in_prose = not place.labels and place.basis not in (Basis.MODEL, Basis.UNCONFIRMED)
    values = reader.read(cell.field, span, place.unit, in_prose=in_prose)
    value = next((value for value in values if value.span.overlaps(place.value)), None)
    if value is None or not is_numeric:
        return value
    if place.upper:
        upper = next((other for other in values if other.span.overlaps(place.upper)), None)
        if upper is None or upper.unit != (value.unit or upper.unit):
            return None
        value = replace(value, upper=float(upper.value), unit=upper.unit)
    if place.end and value.upper is not None:
        value = replace(value, value=value.upper if place.end == "max" else value.value, upper=None)
    return _scaled(value, place.scale, document) if place.scale else value


def _scaled(value: Value, note: Span, document: Document) -> Value:
    """Apply a note such as "in thousands"."""
    factor = noted_scale(document[note])
    # A figure with a scale word of its own has been scaled.
    if factor and not re.search(r"\d ?[^\W\d]", document[value.span]):
        ends = [
            round(float(end) * factor, 6) for end in (value.value, value.upper) if end is not None
        ]
        value = replace(value, value=ends[0], upper=ends[1] if ends[1:] else None)
    return value


def _doubts(
    cell: CellProposal, value: Value, reader: ValueReader, outline: Outline, caption: Span | None
) -> Iterator[Rating]:
    document, place = outline.document, cell.place
    if value.doubt:
        yield Confidence.UNCERTAIN, value.doubt
    if value.inferred:
        yield Confidence.SUPPORTED, value.inferred
    if rest := _left_over(cell, value, reader, document):
        yield Confidence.SUPPORTED, f"its cell also holds “{rest}”"
    position = value.span.start - place.holder.start
    if not is_asserted(document[place.holder], position, reader.language):
        yield Confidence.UNCERTAIN, "its sentence denies, supposes or only reports it"
    notes = [document[span] for span in (*place.labels, caption) if span]
    if cell.field.type.is_numeric and not place.scale and any(map(_scales_all, notes)):
        yield Confidence.UNCERTAIN, "its table gives a scale, which is not applied"
    raised = _POWER.match(document[value.span])
    if raised and f"\n{raised[1]}" in document.text:
        yield Confidence.UNCERTAIN, "its raised figure may be the mark of a note"


def _left_over(cell: CellProposal, value: Value, reader: ValueReader, document: Document) -> str:
    place = cell.place
    if not (place.labels and cell.field.type.is_numeric):
        return ""
    values = reader.read(cell.field, place.holder, place.unit)
    used = [
        other
        for other in values
        if other.span.overlaps(value.span)
        or (place.upper and other.span.overlaps(place.upper))
        or _is_in_other_unit(value, other, cell.field.spoken)
    ]
    return left_over(document.text, place.holder, used, place.condition or "")


def _is_in_other_unit(value: Value, other: Value, about: str) -> bool:
    """Return whether `other` restates the value in another unit.

    A unit that has several sizes, such as a horsepower, is taken to do so.
    """
    unit, other_unit = (side.printed_unit or side.unit or "" for side in (value, other))
    if unit == other_unit or not is_comparable(unit, other_unit):
        return False
    return convert(1, other_unit, unit, about) is None or is_restated(value, other, about)


@lru_cache(maxsize=256)
def _scales_all(note: str) -> bool:
    return has_scale_note(note) and not _EXCEPTION.search(note)


def _tidy(value: bool | float | str) -> bool | int | float | str:
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return int(value) if is_whole else value
