"""Write the cells of a sheet."""

from collections.abc import Sequence

from factmine_ingest import limits
from factmine_ingest.builder import Builder, Piece
from factmine_ingest.document import Kind
from factmine_ingest.gaps import too_large

SheetRow = dict[int, Piece]
"""The filled cells of a row, by column."""


def add_sheet(builder: Builder, rows: Sequence[SheetRow]) -> None:
    """Rows above the header, such as a title or a date, become paragraphs; the rest one table."""
    rows = [row for row in rows if row]
    widest = max(map(len, rows[:50]), default=0)
    start = next((i for i, row in enumerate(rows) if len(row) > max(widest / 2, 1)), len(rows))
    for row in rows[:start]:
        builder.add(Kind.PARAGRAPH, [(text + " ", place) for text, place in row.values()])
    columns = sorted({column for row in rows[start:] for column in row})
    check_cells(len(columns) * (len(rows) - start))
    builder.add_table([[row[c]] if c in row else [] for c in columns] for row in rows[start:])


def check_cells(count: int) -> None:
    if count > limits.TABLE_CELLS:
        raise too_large(f"{limits.TABLE_CELLS:,} cells in a table")
