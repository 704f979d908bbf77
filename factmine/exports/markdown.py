"""A markdown report or, for `check`, the draft written back."""

from factmine.exports.lines import remark_lines
from factmine.exports.summary import closing_lines, doubt_lines
from factmine.exports.tabular import TextTable, tables_of
from factmine.results import ResultRecord
from factmine_ingest.characters import clean
from factmine_ingest.markdown_writer import escape, table_cell


def write_markdown(result: ResultRecord) -> str:
    closing = "\n\n".join(map(_text, closing_lines(result, with_doubts=False)))
    if result.draft:
        remarks = "".join(f"{_text(line)}\n\n" for line in remark_lines(result))
        return f"{result.draft.markdown.rstrip()}\n\n---\n\n{remarks}{closing}\n"
    doubts = "".join(f"**{_text(line)}**\n\n" for line in doubt_lines(result.reconciliation or ()))
    return doubts + "".join(map(_table, tables_of(result))) + f"# Coverage\n\n{closing}\n"


def _text(text: str) -> str:
    return escape(" ".join(clean(text).split()))


def _table(table: TextTable) -> str:
    header, *rows = (
        [table_cell(_text(cell)) for cell in row] for row in (table.header, *table.rows)
    )
    lines = ("| " + " | ".join(row) + " |\n" for row in (header, ["---"] * len(header), *rows))
    return f"# {table.title}\n\n{''.join(lines)}\n"
