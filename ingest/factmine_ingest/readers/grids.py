"""Write a table whose cells are known."""

from collections.abc import Iterable, Sequence

from factmine_ingest import limits
from factmine_ingest.builder import Builder, Merged, Piece, TableCell
from factmine_ingest.document import Kind
from factmine_ingest.gaps import too_large
from factmine_ingest.tables import is_name

Grid = Sequence[Sequence[TableCell]]

_MOST_HEADER_ROWS = 4
"""Authors also mark every row of a table to repeat on each page."""


def add_grid(builder: Builder, rows: Grid, marked: int = 0) -> None:
    """`marked` counts the rows that the file itself calls headers."""
    if marked > _MOST_HEADER_ROWS or marked == len(rows):
        marked = 0
    if len(rows) > 1 and (title := _title(rows[0])):
        filled = [cell for cell in rows[1] if cell_text(cell)]
        is_header = len(rows) > 2 and len(rows[1]) > 2 and len(filled) > 1 and _are_names(filled)
        if marked > 1 or is_header:
            builder.add(Kind.PARAGRAPH, title)
            rows, marked = rows[1:], max(marked - 1, 0)
        else:
            rows = [[title, *([] for _ in rows[0][1:])], *rows[1:]]  # It names no column.
    builder.add_table(rows, header_rows=marked)


def cell_text(cell: TableCell) -> str:
    return "" if isinstance(cell, Merged) else "".join(text for text, _ in cell).strip()


def check_cells(count: int) -> None:
    if count > limits.TABLE_CELLS:
        raise too_large(f"{limits.TABLE_CELLS:,} cells in a table")


def _are_names(cells: Iterable[TableCell]) -> bool:
    return all(is_name(cell_text(cell)) for cell in cells)


def _title(row: Sequence[TableCell]) -> Sequence[Piece]:
    """Return the cell that spans a whole row, or nothing."""
    is_spanned = len(row) > 1 and all(cell is Merged.LEFT for cell in row[1:])
    return row[0] if is_spanned and not isinstance(row[0], Merged) else ()
