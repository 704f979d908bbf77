"""The names and marks by which factmine knows its own cells in a workbook."""

import datetime
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from zlib import crc32

from factmine.exports.lines import Line
from factmine.exports.tabular import columns_of
from factmine.review_records import REJECTED

ROW_ID, SEAL, NOTES, CONTEXT = "Row id", "Seal", "Notes", "Context"
OUR_COLUMNS = frozenset(
    (
        *columns_of(Line("", "facts", "", "")),
        "Reason",
        "Verdict",
        "Offer",
        "Source",
        CONTEXT,
        ROW_ID,
        SEAL,
    )
)
"""Any other column that factmine fills holds an attribute."""
COVERAGE_SHEET, LEFT_BEHIND_SHEET = "Coverage", "Not carried over"
SHEET_TITLES = {"table": "Table", "placeholders": "Placeholders", REJECTED: "Rejected"}
OVERVIEW_SHEETS = COMPARISON_SHEET, BRIEF_SHEET, MATRIX_SHEET = "Comparison", "Brief", "Matrix"
LONGEST_CELL = 32_767
DIGEST, PICTURES, TOPIC = "@", "~", "?"
"""The signs that open, in a seal, the digests of the row's file, pictures and topic."""
MARK_LENGTH = 6


def seal_of(sheet: str, cells: dict[str, object], line: Line) -> str:
    """Return a mark for each cell that factmine wrote, so that a person's edit can be detected."""
    marks = (cell_mark(name, value) for name, value in cells.items())
    topic = line.topic and topic_mark(line.topic)
    digests = {TOPIC: topic, PICTURES: line.pictures, DIGEST: line.source_digest}
    return " ".join([sheet, *marks, *(sign + digest for sign, digest in digests.items() if digest)])


def sealed_digest(seal: str, sign: str) -> str | None:
    return seal.partition(f" {sign}")[2].partition(" ")[0] or None


@lru_cache(maxsize=1024)
def topic_mark(topic: str) -> str:
    """Return a topic's mark. A row read from a workbook has the mark in place of its topic."""
    is_mark = re.fullmatch(r"\?[0-9a-f]{12}", topic)
    return topic[1:] if is_mark else sha256(topic.encode(errors="replace")).hexdigest()[:12]


def as_in_cell(text: str) -> str:
    """Cut a text that Excel has no room for, and say so.

    A mark of the whole text tells a later run if the rest has changed."""
    if len(text) <= LONGEST_CELL // 2 or (excess := _excess(text)) <= 0:
        return text
    ending = f" […] [Cut here: a cell holds no more. Mark of the whole: {value_mark(text)}]"
    return text[: len(text) - excess - len(ending)] + ending


def is_cut(text: str) -> bool:
    return as_in_cell(text) != text


def _excess(text: str) -> int:
    """Excel counts in UTF-16."""
    return len(text.encode("utf-16-le", "replace")) // 2 - LONGEST_CELL


def cell_mark(name: str, value: object) -> str:
    return name_mark(name) + value_mark(value)


def sealed_mark(seal: str, name: str) -> str | None:
    """Return the mark of what was written in the named column."""
    return seal.partition(f" {name_mark(name)}")[2][:MARK_LENGTH] or None


def coverage_mark(values: Sequence[object]) -> str:
    return f"Seal {value_mark(''.join(map(value_mark, values)))}"


def overview_mark(values: Iterable[object], notes: Iterable[str]) -> str:
    """Return a mark that stays the same when the rows are sorted."""
    return coverage_mark(
        sorted(value_mark(value) for value in (*values, *notes) if value not in ("", None))
    )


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
