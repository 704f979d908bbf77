"""The cells that a workbook stores. `load_workbook` also makes each empty one between them, and
takes quadratic time over links."""

import io
import warnings
from dataclasses import dataclass, field
from typing import Any

from openpyxl.cell.rich_text import CellRichText
from openpyxl.comments.comment_sheet import CommentSheet
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import COMMENTS_NS, SHEET_MAIN_NS
from openpyxl.xml.functions import fromstring

from factmine.review_records import Looks

_INLINE_TEXT = f"{{{SHEET_MAIN_NS}}}t"


@dataclass(slots=True)
class StoredSheet:
    title: str
    part: str
    is_hidden: bool
    values: dict[int, dict[int, Any]] = field(default_factory=dict)
    """The values by row and column, from 1. A formula has its last result, or else its text."""
    formulas: dict[tuple[int, int], str] = field(default_factory=dict)
    comments: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)
    """The first column and row of each range, and the last."""
    looks: Looks = field(default_factory=Looks)


def stored_sheets(content: bytes) -> list[StoredSheet]:
    reader: Any = ExcelReader(io.BytesIO(content), keep_links=False, rich_text=True)
    with warnings.catch_warnings(action="ignore"):  # They are about parts that hold no cells.
        reader.read_manifest()
        reader.read_strings()
        reader.read_workbook()
        apply_stylesheet(reader.archive, reader.wb)
        return [
            _read(reader, StoredSheet(entry.name, link.target, entry.state != "visible"))
            for entry, link in reader.parser.find_sheets()
            if "chartsheet" not in link.Type
        ]


def _read(reader: Any, sheet: StoredSheet) -> StoredSheet:
    book, looks = reader.wb, sheet.looks
    shared: dict[tuple[tuple[int, int], ...], dict[int, int]] = {}
    with reader.archive.open(sheet.part) as source:
        parser: Any = _CellParser(
            source,
            reader.shared_strings,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
            rich_text=True,
        )
        for row, cells in parser.parse():
            if styles := tuple((c["column"], c["style_id"]) for c in cells if c["style_id"]):
                looks.styles[row] = shared.setdefault(styles, dict(styles))
            filled = (cell for cell in cells if cell["value"] not in (None, ""))
            if values := {cell["column"]: _plain(cell, sheet) for cell in filled}:
                sheet.values[row] = values
    looks.rows.update((int(row), size) for row, size in parser.row_dimensions.items())
    sheet.merged += (merged.bounds for merged in getattr(parser.merged_cells, "mergeCell", ()))
    related = get_rels_path(sheet.part)
    parts = get_dependents(reader.archive, related) if related in reader.valid_files else []
    targets = {part.Id: part.Target for part in parts}
    for link in parser.hyperlinks.hyperlink:
        column, row, *_ = range_boundaries(link.ref)
        looks.links[row or 1, column or 1] = targets.get(link.id), link.location
    for part in (part for part in parts if part.Type == COMMENTS_NS):
        comments: Any = CommentSheet.from_tree(fromstring(reader.archive.read(part.target)))
        sheet.comments |= {coordinate_to_tuple(at): note.text for at, note in comments.comments}
    return sheet


def _plain(cell: dict[str, Any], sheet: StoredSheet) -> Any:
    """Return a cell's plain value. Anything richer is also kept in the sheet's `looks`."""
    value, kind, at = cell["value"], cell["data_type"], (cell["row"], cell["column"])
    if kind in ("f", "e") or isinstance(value, CellRichText):
        sheet.looks.contents[at] = value, kind
    if kind == "f":
        sheet.formulas[at] = str(getattr(value, "text", None) or value)
        return sheet.formulas[at] if cell["result"] is None else cell["result"]
    return str(value).replace("_x005F_", "_") if kind == "s" else value


class _CellParser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        """A formula comes with its result, and plain text is read the short way."""
        inline: Any = element[0] if len(element) == 1 and element.get("t") == "inlineStr" else ()
        if len(inline) == 1 and inline[0].tag == _INLINE_TEXT:
            text = inline[0].text
            element.remove(inline)
            return {**super().parse_cell(element), "value": text, "data_type": "s"}
        cell: Any = super().parse_cell(element)
        if cell["data_type"] == "f":
            self.data_only, self.col_counter = True, cell["column"] - 1
            cell["result"] = super().parse_cell(element)["value"]
            self.data_only = False
        return cell
