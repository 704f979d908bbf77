"""The sheet that compares products: a row for each, and a column that sorts for each field."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from factmine.exports.names import short_names
from factmine.exports.wide import WideCell, wide_rows
from factmine.exports.workbook.matrix import TINTS, typed_value
from factmine.exports.workbook.seals import as_in_cell, overview_mark
from factmine.results import ResultRecord
from factmine_extract.values.label_parts import which_in
from factmine_facts.model import Confidence, Fact
from factmine_facts.ordering import in_unit
from factmine_ingest.characters import clean

NAME_WIDTH, VALUE_WIDTH = 34, 18
_LONGEST_NOTE = 1000


@dataclass(frozen=True, slots=True)
class OverviewCell:
    value: object = None
    number_format: str = "General"
    tint: str | None = None
    is_italic: bool = False
    note: str = ""
    where: str = ""


def overview_rows(result: ResultRecord) -> list[list[OverviewCell]]:
    """The first is the header. The last seals the others, and is to be hidden."""
    rows = wide_rows(result)
    if not rows:
        return []
    names = short_names(list(dict.fromkeys(source for source, _ in rows)))
    products = (" · ".join(filter(None, (names[source], item))) for source, item in rows)
    columns = [[OverviewCell("Product"), *(OverviewCell(_fitted(own)) for own in products)]]
    for field in result.fields or ():
        columns += _columns_of(field, [cells[field] for cells in rows.values()])
    cells = [cell for column in columns for cell in column]
    mark = overview_mark([c.value for c in cells], [c.note for c in cells])
    return [*map(list, zip(*columns, strict=True)), [OverviewCell(mark)]]


def _columns_of(field: str, cells: list[WideCell]) -> Iterator[list[OverviewCell]]:
    """One, or two if any of its values is a range."""
    facts = [cell.facts[0] for cell in cells if len(cell.facts) == 1]
    unit = next(iter(Counter(fact.unit for fact in facts).most_common(1)), (None,))[0]
    for end in ("min", "max") if any(fact.upper is not None for fact in facts) else ("",):
        name = " ".join(filter(None, (field, end))) + (f" ({unit})" if unit else "")
        yield [OverviewCell(_fitted(name)), *(_cell_of(cell, unit, end) for cell in cells)]


def _cell_of(cell: WideCell, unit: str | None, end: str) -> OverviewCell:
    fact = cell.facts[0] if len(cell.facts) == 1 else None
    value = _sortable(fact, unit, end) if fact else None
    if value is None:
        is_open_end = fact and fact.bound and _sortable(fact, unit, "") is not None
        text = cell.text if cell.facts else f"[{str(cell.status).replace('_', ' ')}]"
        value = "" if is_open_end else text
    bound = fact.bound if fact and isinstance(value, int | float) else None
    return OverviewCell(
        _fitted(value) if isinstance(value, str) else value,
        "yyyy-mm-dd" if isinstance(value, date) else f'"{bound} "General' if bound else "General",
        TINTS.get(str(cell.status)),
        cell.status != Confidence.VERIFIED,
        clean("\n".join(_remarks(cell)))[:_LONGEST_NOTE].strip(),
        cell.where,
    )


def _sortable(fact: Fact, unit: str | None, end: str) -> object:
    if fact.value is None or isinstance(fact.value, str | bool):
        return typed_value(fact)
    is_open = fact.bound in {"min": ("<", "≤"), "max": (">", "≥")}.get(end, ())
    figure = fact.upper if end == "max" and fact.upper is not None else fact.value
    return None if is_open else in_unit(figure, fact.unit, unit, fact.field or "")


def _remarks(cell: WideCell) -> Iterator[str]:
    for fact in cell.facts:
        yield from [fact.claim] if fact.bound or fact.tolerance or which_in(fact.claim) else ()
        yield from [f"Condition: {fact.condition}"] if fact.condition else ()
        yield from [f"{fact.confidence.capitalize()}: {fact.why}"] if fact.confidence.doubt else ()
    yield from (own.why for own in cell.placeholders if own.why)


def _fitted(text: str) -> str:
    return as_in_cell(clean(text))
