"""The names and marks by which factmine knows its own cells in a workbook."""

import datetime
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

from factmine.exports.lines import Line
from factmine.exports.tabular import columns_of

ROW_ID, SEAL, NOTES, CONTEXT = "Row id", "Seal", "Notes", "Context"
OUR_COLUMNS = frozenset(
    (*columns_of(Line("", "facts", "", "")), "Reason", "Source", CONTEXT, ROW_ID, SEAL)
)
"""Any other column that factmine fills holds an attribute."""
COVERAGE_SHEET = "Coverage"
SHEET_TITLES = {"table": "Table", "placeholders": "Placeholders"}
LONGEST_CELL = 32_767
DIGEST = "@"
MARK_LENGTH = 6


def seal_of(sheet: str, cells: dict[str, object], source_digest: str | None) -> str:
    """A mark for each cell that factmine wrote, by which a person's edit of it is known."""
    marks = (cell_mark(name, value) for name, value in cells.items())
    return " ".join([sheet, *marks, *([DIGEST + source_digest] if source_digest else [])])


def cell_mark(name: str, value: object) -> str:
    return name_mark(name) + value_mark(value)


def sealed_mark(seal: str, name: str) -> str | None:
    """The mark of what was written in that column."""
    return seal.partition(f" {name_mark(name)}")[2][:MARK_LENGTH] or None


def coverage_mark(values: Sequence[object]) -> str:
    return f"Seal {value_mark(''.join(map(value_mark, values)))}"


@lru_cache(maxsize=1024)
def name_mark(name: str) -> str:
    return value_mark(name.casefold())


def value_mark(value: object) -> str:
    if isinstance(value, datetime.date):
        value = value.isoformat()[:10]
    text = (
        f"{value:.10g}" if isinstance(value, int | float) else "" if value is None else str(value)
    )
    return f"{crc32(''.join(text.split()).encode(errors='replace')) & 0xFFFFFF:06x}"
