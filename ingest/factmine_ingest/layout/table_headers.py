"""Mark the rows that a page sets as a header. `tables.py` decides which rows are one."""

from factmine_ingest.layout.page_model import BOLD, LaidRow, text_of
from factmine_ingest.layout.table_rows import is_figure


def mark_headers(rows: list[LaidRow]) -> None:
    """Mark a bold first row, and bold rows under it that have no label of their own."""
    for index, row in enumerate(rows[:-1]):
        is_named = bool(index and row.cells[0] and not rows[index - 1].merged)
        has_figures = index and any(is_figure(text_of(cell)) for cell in row.cells)
        if not is_bold(row) or is_named or has_figures:
            return
        row.is_header = True


def is_bold(row: LaidRow) -> bool:
    lines = [line for cell in row.cells for line in cell]
    return len(lines) > 1 and all(line.style & BOLD for line in lines)
