"""HTML whose blocks name the lines of the source that they came from."""

import re
from collections.abc import Iterable, Mapping, Sequence

from factmine_ingest.builder import Builder
from factmine_ingest.locators import Lines, Locator
from factmine_ingest.readers.grids import check_cells
from factmine_ingest.readers.html.parsing import Element, parse_rendered
from factmine_ingest.readers.html.walking import write_tree

NUMBERING = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
INCLUDED = "included files"
"""A key of `left_out`. Included files are never opened, since they may lie anywhere."""


def tagged(tag: str, inner: str, first: int, last: int = 0, attributes: str = "") -> str:
    """Wrap the HTML `inner` in an element that names its source lines."""
    return f'<{tag} data-lines="{first} {max(first, last)}"{attributes}>{inner}</{tag}>'


def in_doubt(inner: str, name: str) -> str:
    """Wrap HTML in an element that the HTML reader does not know, so that it doubts the text."""
    tag = "unknown:" + re.sub(r"[^\w-]", "-", name, flags=re.ASCII)
    return f"<{tag}>{inner}</{tag}>"


def spans(columns: int, rows: int = 1) -> str:
    return f' colspan="{columns}" rowspan="{rows}"'


def table_of_records(
    records: Sequence[Mapping[str, tuple[str, int, int]]], order: Sequence[str] = ()
) -> str:
    """Write a table. A record maps the HTML of a column's name to a cell's HTML and lines."""
    columns: dict[str, int] = {}
    for record in records:
        for name, (_, first, _) in record.items():
            columns.setdefault(name, first)
    columns = {name: columns[name] for name in order} or columns
    check_cells(len(columns) * len(records))
    head = "".join(tagged("th", name, line) for name, line in columns.items())
    rows = (
        row_of(tagged("td", *record[name]) if name in record else "<td></td>" for name in columns)
        for record in records
    )
    return f"<table><thead><tr>{head}</tr></thead>{''.join(rows)}</table>" if columns else ""


def row_of(cells: Iterable[str]) -> str:
    return f"<tr>{''.join(cells)}</tr>"


def built(markup: str, left_out: Mapping[str, int] | None = None) -> Builder:
    builder = write_tree(parse_rendered(f"<body>{markup}</body>"), _lines_of)
    builder.left_out.update(left_out or {})
    return builder


def _lines_of(element: Element) -> Locator:
    marked: Element | None = element
    while marked is not None and marked.get("data-lines") is None:
        marked = marked.getparent()
    first, last = map(int, ("1 1" if marked is None else marked.get("data-lines", "")).split())
    return Lines(first, last)
