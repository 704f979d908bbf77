"""A document's tables: which rows name the columns, and what stands around them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile, zip_longest

from factmine_ingest.document import Block, Document, Kind, Span
from factmine_ingest.markers import CLAUSE, NOTE_START, OBLIGATION, TAG

_LONGEST_NAME = 60
"""In characters. A wide sheet may explain its columns, at up to twice that."""
_NARROW = 4
_MOST_NOTES = 12
_MOST_STACKED = 4
_ID = re.compile(rf"\[?(?:{CLAUSE}|{TAG}|\d{{1,4}})[.)\]]?")
_FIGURE = re.compile(r"[^\w#]*\d")
_FIGURE_OR_ID = re.compile(r"\W*\d|[^\W\d]+[-_.][\w.-]*\d\w*$")
_YEAR = re.compile(r"(?:19|20)\d\d\b")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Table:
    """A whole table, over any number of pages.

    A merged cell is one span, in each row's `filled`.
    """

    rows: Sequence[Block]
    first: int
    """The position of its first row among the document's blocks."""
    header: Sequence[Block]
    """The rows that name its columns; there may be none."""
    caption: Span | None
    """The paragraph directly over it."""
    notes: tuple[Span, ...]

    @property
    def body(self) -> Sequence[Block]:
        return self.rows[len(self.header) :]

    @cached_property
    def width(self) -> int:
        return max(len(row.cells) for row in self.rows)

    @cached_property
    def columns(self) -> list[list[Span]]:
        """For each column, the cells over it, from the top down."""
        stacks = zip_longest(*(row.filled for row in self.header))
        return [[cell for cell in dict.fromkeys(stack) if cell] for stack in stacks]

    def section_over(self, position: int) -> Block | None:
        """Return the last row with a single cell, at or above this block position."""
        return next((row for row in self._upwards(position) if _is_section(row)), None)

    def row_header_of(self, position: int) -> Block | None:
        """Return the row whose first cell names this row: itself, or the last above with one."""
        return next((row for row in self._upwards(position) if _is_filled(row.filled[0])), None)

    def _upwards(self, position: int) -> Iterator[Block]:
        return (self.rows[n] for n in range(position - self.first, -1, -1))


def _is_section(row: Block) -> bool:
    return len(set(filter(_is_filled, row.filled))) == 1


def find_tables(document: Document) -> Iterator[Table]:
    blocks = document.blocks
    for first in (n for n, block in enumerate(blocks) if block.kind is Kind.FIRST_ROW):
        end = first + 1
        while end < len(blocks) and blocks[end].kind is Kind.ROW:
            end += 1
        rows = blocks[first:end]
        below = takewhile(lambda after: _is_note(document, after), blocks[end : end + _MOST_NOTES])
        yield Table(
            rows,
            first,
            rows[: _header_depth(document, rows)],
            blocks[first - 1].span if first and blocks[first - 1].kind is Kind.PARAGRAPH else None,
            tuple(note.span for note in below),
        )


def is_figure(text: str) -> bool:
    """Tell whether a text is a number, a date or an id. A year is none, as it may name a column."""
    return _FIGURE_OR_ID.match(text) is not None and not _YEAR.fullmatch(text)


def is_name(text: str) -> bool:
    """Tell whether a text could name a column."""
    is_sentence = text.endswith(".") and text.count(" ") > 2
    return len(text) <= _LONGEST_NAME and not is_sentence and not is_figure(text)


def _header_depth(document: Document, rows: Sequence[Block]) -> int:
    """Count the header rows. The file's marks are evidence, but merged cells and wording decide."""
    cells = [document[cell] for cell in rows[0].cells]
    if len(rows) < 2 or _ID.fullmatch(cells[0]):
        return 0
    depth = 1
    while depth < len(rows) - 1 and (
        rows[depth].is_header
        or _names_periods(document, rows[depth])
        or (depth < _MOST_STACKED and _refines(document, *rows[depth - 1 : depth + 2]))
    ):
        depth += 1
    is_marked = (rows[0].is_header or depth > 1) and len(cells) > 2
    return depth if is_marked or _are_names(cells) else 0


def _refines(document: Document, above: Block, row: Block, below: Block) -> bool:
    """Tell whether a row divides the merged headers above it, or gives their units."""
    wide = {a for a, b in pairwise(above.filled) if a == b and _is_filled(a)}
    grouped = {x for x, cell in enumerate(above.filled) if cell in wide}
    used = {x for x, cell in enumerate(row.cells) if _is_filled(cell)}
    are_names = _has_only_names(document, row)
    reaches_down = row.filled[0] == above.filled[0]
    if len(used & grouped) > 1:
        # Figures, such as "25 °C", name columns where every other header reaches down beside them.
        is_clear = 0 not in used or used <= grouped or not _is_filled(above.cells[0])
        return (reaches_down and used <= grouped) or (is_clear and are_names)
    return (
        bool(used)
        and 0 not in used
        and are_names
        and _has_only_names(document, above)
        and used <= _figure_columns(document, below)
        and (reaches_down or _is_filled(below.cells[0]))
    )


def _has_only_names(document: Document, row: Block) -> bool:
    return all(is_name(document[cell]) for cell in row.cells)


def _figure_columns(document: Document, row: Block) -> set[int]:
    return {x for x, cell in enumerate(row.cells) if is_figure(document[cell])}


def _are_names(cells: list[str]) -> bool:
    if len(cells) == 2 and _FIGURE.match(cells[1]) and not _YEAR.match(cells[1]):
        return False  # A label with its value.
    longest = _LONGEST_NAME * (2 if len(cells) > _NARROW else 1)
    return not any(
        len(cell) > longest or (OBLIGATION.search(cell) and " " in cell) for cell in cells
    )


def _names_periods(document: Document, row: Block) -> bool:
    """Tell whether a row names years. A date or a single year beside a label is only a value."""
    label, *others = (document[cell] for cell in row.cells)
    texts = list(filter(None, others))
    is_value = bool(label) and (len(texts) == 1 or any(map(_DATE.fullmatch, texts)))
    return bool(texts) and all(map(_YEAR.match, texts)) and not is_value


def _is_note(document: Document, block: Block) -> bool:
    is_text = block.kind in (Kind.PARAGRAPH, Kind.NOTE, Kind.ITEM)
    return is_text and NOTE_START.match(document.text, block.span.start, block.span.end) is not None


def _is_filled(cell: Span) -> bool:
    return cell.end > cell.start
