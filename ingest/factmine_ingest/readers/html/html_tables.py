"""The grid of an HTML table. Every markup language's tables are read through it."""

from collections.abc import Callable, Iterator

from factmine_ingest import limits
from factmine_ingest.builder import Merged, Piece, TableCell, cell_origins
from factmine_ingest.locators import Locator
from factmine_ingest.readers.grids import Grid, check_cells
from factmine_ingest.readers.html.parsing import Element

COLUMN = "data-column"
"""The attribute with a cell's column from 0, for formats whose cells may skip columns."""

Cells = list[tuple[Element, list[Piece]]]


def lays_out_page(table: Element) -> bool:
    """Tell whether a table only positions its content, which may hold tables of data."""
    if table.xpath(".//h1 | .//h2 | .//h3"):
        return True
    inner = table.xpath("(tr | */tr)/td//table")
    if not inner or table.xpath("thead | (tr | */tr)/th"):
        return False
    is_one_column = not table.xpath("(tr | */tr)/td[normalize-space()][2]")
    largest = max(len(nested.text_content()) for nested in inner)
    return is_one_column or 2 * largest > len(table.text_content())


def grid_of(table: Element, read: Callable[[Element], Cells | None]) -> tuple[Grid, int]:
    """Return the rows, and how many are marked as header. `read` gives None for a hidden row."""
    rows: list[list[TableCell]] = []
    covered: dict[int, int] = {}
    marked, group = 0, None
    # A browser puts the head first and the foot last, wherever they are written.
    paths = ("thead/tr", "tr | tbody/tr", "tfoot/tr")
    for index, row in enumerate(row for path in paths for row in table.xpath(path)):
        if row.getparent() is not group:  # No cell reaches out of its group of rows.
            covered, group = {}, row.getparent()
        if (row_cells := read(row)) is None:
            continue
        cells: list[TableCell] = []
        for cell, pieces in row_cells:
            start = min(number_in(cell, COLUMN, 0), 1000)
            while (is_covered := covered.get(len(cells), 0) > index) or len(cells) < start:
                cells.append(Merged.ABOVE if is_covered else [])
            span = min(max(number_in(cell, "colspan", 1), 1), 1000)
            for column in range(len(cells), len(cells) + span):
                covered[column] = index + (number_in(cell, "rowspan", 1) or limits.TABLE_CELLS)
            cells += [pieces, *[Merged.LEFT] * (span - 1)]
        last = max((column for column, end in covered.items() if end > index), default=0)
        rest = range(len(cells), last + 1)
        cells += (Merged.ABOVE if covered.get(column, 0) > index else [] for column in rest)
        marked += marked == len(rows) and bool(row.xpath("parent::thead or not(td)"))
        rows.append(cells)
        check_cells(len(rows) * len(cells))
    return rows, marked


def as_lines(rows: Grid, place: Locator) -> Iterator[Piece]:
    """Write a nested table as one line for each row, repeating a tall cell in each of its rows."""
    origins = cell_origins(rows)
    for y, row in enumerate(rows):
        yield "\n", place
        for x in range(len(row)):
            top, left = origins.get((y, x), (y, x))
            if left == x and not isinstance(cell := rows[top][left], Merged):
                yield " | " if x else "", place
                yield from cell
    yield "\n", place


def number_in(element: Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else default
