"""A result in pandas, and in a notebook."""

from html import escape
from typing import TYPE_CHECKING

from factmine.errors import FactmineError
from factmine.exports.csv import line_records, wide_records
from factmine.exports.summary import closing_lines
from factmine.exports.tabular import TextTable, tables_of
from factmine.results import ResultRecord

if TYPE_CHECKING:
    import pandas

_SHOWN = 50


def to_frame(result: ResultRecord) -> "pandas.DataFrame":
    """Coverage and the count of ids travel in `attrs`."""
    try:
        import pandas
    except ImportError as error:
        raise FactmineError("to_pandas needs pandas: install factmine[pandas]") from error
    frame = pandas.DataFrame(wide_records(result) or line_records(result))
    frame.attrs["coverage"] = result.coverage.model_dump(mode="json")
    frame.attrs["reconciliation"] = [c.model_dump(mode="json") for c in result.reconciliation or ()]
    return frame


def to_notebook(result: ResultRecord) -> str:
    tables = "".join(map(_table, tables_of(result)))
    closing = "".join(f"<p>{escape(line)}</p>" for line in closing_lines(result))
    # Without these classes, a notebook would typeset the text between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{tables}{closing}</div>'


def _table(table: TextTable) -> str:
    def row(tag: str, cells: tuple[str, ...]) -> str:
        return (
            "<tr>"
            + "".join(f'<{tag} style="text-align:left">{escape(c)}</{tag}>' for c in cells)
            + "</tr>"
        )

    more = f"<p>The first {_SHOWN} of {len(table.rows):,}.</p>" if len(table.rows) > _SHOWN else ""
    body = "".join(row("td", cells) for cells in table.rows[:_SHOWN])
    return f"<h4>{table.title}</h4><table>{row('th', table.header)}{body}</table>{more}"
