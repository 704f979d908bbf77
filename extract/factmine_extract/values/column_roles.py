"""What each column of a table holds, by its header and its contents."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from factmine_extract.text.languages import WORDS
from factmine_extract.text.quantities import has_scale_note
from factmine_extract.text.units import CURRENCY_SIGNS
from factmine_extract.values.label_parts import NOTE_MARK, which_in, without_which
from factmine_extract.values.label_units import UNIT_ALONE, unit_in
from factmine_extract.values.label_words import latin_half
from factmine_extract.values.stated import Which
from factmine_extract.values.typed_reading import STANDARD
from factmine_ingest.document import Block, Document, Span

_HEDGE = WORDS.pattern("parameters.hedge")
FIGURE = re.compile(rf"(?:[-−–+±<>≤≥~≈=(\s{CURRENCY_SIGNS}]|US\$|{_HEDGE}\.? )*\.?\d")
NOTHING = re.compile(r"[-–—\s/.]*")
_SHORT_SYMBOL = re.compile(r"[^\s]{1,14}(?:[ ,\n]+[^\s]{1,8}){,2}(?: ?@.*)?")
_WORDED = re.compile(r".*(?:[a-z]{4}|[A-Z]{7}|[A-Z]{3} [A-Z]{4})", re.DOTALL)
_SENTENCE = re.compile(r"\?$|(?: [a-z]+){3}\. |(?: [a-z]+){6}")
_MOST = 0.5
_SAMPLED = 1000
"""This many rows, evenly spread, show what the columns of a longer table hold."""


class Holds(Enum):
    LABEL = auto()
    SYMBOL = auto()
    CONDITION = auto()
    VALUE = auto()
    UNIT = auto()
    REMARK = auto()


@dataclass(frozen=True, slots=True)
class TableColumn:
    holds: Holds
    header: tuple[Span, ...] = ()
    """Its header cells, from the top down."""
    heading: tuple[Span, ...] = ()
    """The parts of its header that say more than its role, its unit or its scale."""
    which: Which | None = None
    unit: Span | None = None
    is_named: bool = False
    """Its header names its role."""


_NAMED = {
    Holds.UNIT: "fields.unit_column",
    Holds.SYMBOL: "parameters.symbol_column",
    Holds.CONDITION: "parameters.condition_column",
    Holds.REMARK: "parameters.remark_column",
    Holds.LABEL: "parameters.label_column",
}


def names_roles(document: Document, row: Block) -> bool:
    """Whether a row reads as a header wherever it stands: "Min | Typ | Max | Unit"."""
    texts = {_plain(document[cell]) for cell in row.cells} - {""}
    if any(map(FIGURE.match, texts)):
        return False
    return sum(bool(_role(text) or _is_value_name(text)) for text in texts) >= 2


def read_columns(
    document: Document, headers: Sequence[Block], body: Sequence[Block]
) -> list[TableColumn]:
    width = max(len(row.cells) for row in (*headers, *body))
    sample = body[:: len(body) // _SAMPLED + 1]
    columns: list[TableColumn] = []
    for index in range(width):
        over = (row.filled[index] for row in headers if index < len(row.cells))
        header = tuple(cell for cell in dict.fromkeys(over) if cell.end > cell.start)
        cells = [document[row.cells[index]] for row in sample if index < len(row.cells)]
        has_label = any(column.holds in (Holds.LABEL, Holds.SYMBOL) for column in columns)
        columns.append(_column(document, header, cells, has_label=has_label))
    return columns


def is_side_by_side(document: Document, columns: Sequence[TableColumn]) -> bool:
    """Whether labels and values come twice, as on a form, where later labels head no column."""
    valued = [n for n, column in enumerate(columns) if column.holds is Holds.VALUE]
    if not valued or any(column.which for column in columns):
        return False
    if [column.holds for column in columns] == [Holds.LABEL, Holds.VALUE] * 2 and any(
        letter.isdigit() for n in valued for cell in columns[n].header for letter in document[cell]
    ):
        return True  # What passes for its header is the first two pairs.
    return any(
        column.holds is Holds.LABEL
        and (column.is_named or not column.header or column.header in (before.header, after.header))
        for n in range(valued[0] + 1, valued[-1])
        for before, column, after in [columns[n - 1 : n + 2]]
    )


def _column(
    document: Document, header: tuple[Span, ...], cells: list[str], *, has_label: bool
) -> TableColumn:
    texts = [_plain(document[cell]) for cell in header]
    filled = [text for cell in cells if not NOTHING.fullmatch(text := _plain(cell))]
    role = next(filter(None, map(_role, reversed(texts))), None)
    which = next(filter(None, map(which_in, reversed(texts))), None)
    is_valued = bool(texts) and _is_value_name(texts[-1])
    if is_valued and not (has_label or which) and _are_words(filled):
        return TableColumn(Holds.LABEL, header, is_named=True)  # Such as "Rating" over names.
    is_misnamed = role is Holds.LABEL and has_label and _most(FIGURE.match, filled)
    if role and not is_valued and not is_misnamed:
        return TableColumn(role, header, is_named=True)
    if has_label and (holds := _qualifying_role(filled)):
        return TableColumn(holds, header)
    if is_valued or _are_figures(filled, has_label=has_label):
        heading, unit = _heading_and_unit(document, header, texts)
        return TableColumn(Holds.VALUE, header, heading, which, unit, is_valued)
    return TableColumn(_naming_role(filled, has_label=has_label), header)


def _most(test: Callable[[str], object], cells: list[str]) -> bool:
    return sum(map(bool, map(test, cells))) > _MOST * len(cells)


def _are_words(cells: list[str]) -> bool:
    return not any(map(FIGURE.match, cells)) and _most(_WORDED.match, cells)


def _are_figures(cells: list[str], *, has_label: bool) -> bool:
    """After a column of labels, a smaller share of figures is enough."""
    has_figures = sum(bool(FIGURE.match(text)) for text in cells) >= max(0.3 * len(cells), 1)
    return has_figures and (has_label or _most(FIGURE.match, cells))


def _qualifying_role(cells: list[str]) -> Holds | None:
    """Return the role of a column that holds mostly standards, units or conditions."""
    if _most(STANDARD.match, cells):
        return Holds.REMARK
    if _most(UNIT_ALONE.fullmatch, cells):
        return Holds.UNIT
    return Holds.CONDITION if _most(lambda text: "=" in text[1:], cells) else None


def _naming_role(cells: list[str], *, has_label: bool) -> Holds:
    """Tell symbols from labels in a column with no values. An empty one counts as remarks."""
    is_short = _most(_SHORT_SYMBOL.fullmatch, cells) and not _most(_WORDED.match, cells)
    if is_short and (has_label or any("_" in text for text in cells)):
        return Holds.SYMBOL
    return Holds.LABEL if cells else Holds.REMARK


def _heading_and_unit(
    document: Document, header: tuple[Span, ...], texts: list[str]
) -> tuple[tuple[Span, ...], Span | None]:
    """Read the header of a column of values. `texts` has the plain text of each header cell."""
    cells = list(zip(header, texts, strict=True))
    units = (
        cell if UNIT_ALONE.fullmatch(document[cell]) else unit_in(document.text, cell)
        for cell, text in cells
        if without_which(text).strip(" .")
    )
    unit = next(filter(None, units), None)
    return tuple(cell for cell, text in cells if _says_more(text)), unit


def _plain(text: str) -> str:
    return " ".join(latin_half(NOTE_MARK.sub("", text)).split()).rstrip(".:")


@lru_cache(maxsize=4096)
def _role(text: str) -> Holds | None:
    return next((role for role, key in _NAMED.items() if WORDS.regex(key).fullmatch(text)), None)


@lru_cache(maxsize=4096)
def _is_value_name(text: str) -> bool:
    rest = re.sub(r"[(\[].*[)\]]", "", without_which(text)).strip(" ./")
    return bool(text) and (
        WORDS.regex("parameters.value_column").fullmatch(rest) is not None
        or (not rest and text[0] not in "([")
    )


def _says_more(text: str) -> bool:
    is_remark = has_scale_note(text) or WORDS.regex("parameters.header_remark").fullmatch(text)
    is_remark = is_remark or _SENTENCE.search(text)
    return not (_is_value_name(text) or UNIT_ALONE.fullmatch(text) or is_remark)
