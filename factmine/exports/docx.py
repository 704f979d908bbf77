"""A Word report or, for `check` on a Word draft, that draft written back."""

import io
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt

from factmine.errors import FactmineError
from factmine.exports.context import Context
from factmine.exports.document_order import places_in_documents
from factmine.exports.drafts import mark_docx
from factmine.exports.lines import lines_of, remark_lines
from factmine.exports.redline import add_redline
from factmine.exports.summary import closing_lines, doubt_lines
from factmine.exports.tabular import TextTable, tables_of
from factmine.output_marks import NAME
from factmine.results import ResultRecord
from factmine.runtime.pipeline import read_aside
from factmine.runtime.run import Run
from factmine_facts.compare.change import Change
from factmine_ingest.characters import clean

_MOST_COLUMNS = 8
_WIDTH, _NARROWEST = 26, 2.3
"""Widths in centimetres. The narrowest column holds a word such as "recommended"."""
_NAMING = ("Source", "Item", "Id", "Text")
_DETAILS = (
    "Kind",
    "Title",
    "Party",
    "Clause",
    "Section",
    "Remarks",
    "Attributes",
    "Change",
    "Previous text",
)


def write_docx(result: ResultRecord, context: Context) -> bytes:
    if result.draft and result.draft.source.lower().endswith(".docx"):
        package = _written_back(result, Path(result.draft.source), context)
        for line in remark_lines(result):
            package.add_paragraph(clean(line))
    else:
        package = docx.Document()
        page = package.sections[0]
        page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Cm(29.7), Cm(21)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(1.8)
        package.styles["Normal"].font.name, package.styles["Normal"].font.size = "Calibri", Pt(9)
        package.core_properties.author = package.core_properties.comments = ""
        for line in doubt_lines(result.reconciliation or ()):
            package.add_paragraph().add_run(clean(line)).bold = True
        for table in tables_of(result):
            package.add_heading(table.title, 1)
            for number, part in enumerate(_legible(table)):
                if number:
                    package.add_paragraph()  # Word joins tables that touch.
                _add_table(package, part)
            if result.brief and table.title.startswith("Brief"):
                package.add_heading("Redline", 1)
                add_redline(package, _in_order(result))
        package.add_heading("Coverage", 1)
    for line in closing_lines(result, with_doubts=False):
        package.add_paragraph(clean(line))
    keywords = package.core_properties.keywords
    if NAME not in keywords:
        package.core_properties.keywords = f"{keywords[:200]} {NAME}".strip()
    package.save(content := io.BytesIO())
    return content.getvalue()


def _in_order(result: ResultRecord) -> list[Change]:
    lines = lines_of(result)
    placed = sorted(zip(places_in_documents(result, lines), range(len(lines)), strict=True))
    return [change for _, n in placed if isinstance(change := lines[n].of, Change)]


def _written_back(result: ResultRecord, path: Path, context: Context) -> Any:
    with Run([path], context.settings) as run:
        draft = read_aside(run, path)
    try:
        return mark_docx(path, draft, result.outcomes)
    except KeyError as error:
        raise FactmineError(f"{path}: has changed since it was checked; check it again") from error


def _legible(table: TextTable) -> Iterator[TextTable]:
    """Fit a table to a page, which has room for few columns.

    Details share a cell. Other columns go on in a further table, which repeats those that name a
    row."""
    if len(table.header) > _MOST_COLUMNS and table.title != "Table":
        with_kind = _with_details(table, _DETAILS[1:])
        table = (
            with_kind if len(with_kind.header) <= _MOST_COLUMNS else _with_details(table, _DETAILS)
        )
    header, rows = table.header, table.rows
    naming = [at for at, name in enumerate(header[:3]) if name in _NAMING]
    others = [at for at in range(len(header)) if at not in naming]
    room = _MOST_COLUMNS - len(naming)
    for first in range(0, max(len(others), 1), room):
        shown = sorted([*naming, *others[first : first + room]])
        cut = [tuple(row[at] for at in shown) for row in (header, *rows)]
        yield TextTable(table.title, cut[0], cut[1:])


def _with_details(table: TextTable, names: tuple[str, ...]) -> TextTable:
    folded = {
        at: "" if n == "Attributes" else f"{n}: " for at, n in enumerate(table.header) if n in names
    }
    header, *rows = (
        tuple(text for at, text in enumerate(row) if at not in folded)
        for row in (table.header, *table.rows)
    )
    details = (
        "\n".join(name + row[at] for at, name in folded.items() if row[at]) for row in table.rows
    )
    if not folded:
        return table
    return TextTable(
        table.title, (*header, "Details"), [(*a, b) for a, b in zip(rows, details, strict=True)]
    )


def _add_table(package: Any, table: TextTable) -> None:
    grid = package.add_table(1, len(table.header), "Light Grid Accent 1")
    grid.autofit = False
    lengths = [
        sum(len(row[i]) for row in table.rows) / len(table.rows) for i in range(len(table.header))
    ]
    shares = [min(max(length - 10, 1), 150) for length in lengths]
    spare = _WIDTH - _NARROWEST * len(shares)
    widths = [Cm(_NARROWEST + spare * share / sum(shares)) for share in shares]
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    (blank,) = grid.rows
    for cell, width in zip(blank.cells, widths, strict=True):
        # For a text with a space at its end, python-docx has Word keep the spaces.
        cell.text, cell.width = " ", width
    # Copying a row is ten times as fast as filling its cells through python-docx.
    for texts in (table.header, *table.rows):
        grid._tbl.append(row := deepcopy(blank._tr))
        for element, text in zip(list(row.iter(qn("w:t"))), texts, strict=True):
            _fill(element, clean(text).replace("\f", " ").replace("\v", " "))
    grid._tbl.remove(blank._tr)
    grid.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))


def _fill(element: Any, text: str) -> None:
    if text.isprintable():
        element.text = text
    else:  # Its run makes elements of tabs and line breaks.
        element.getparent().text = text
