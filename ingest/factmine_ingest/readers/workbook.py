"""Excel workbooks, with each cell as the sheet displays it."""

import re
import zipfile
from pathlib import Path
from typing import IO, Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser
from xlfmt import format_value

from factmine_ingest.builder import Builder
from factmine_ingest.characters import from_symbol_font, struck, subscript, superscript
from factmine_ingest.document import Document, Kind
from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Cell, Unit
from factmine_ingest.options import ReadOptions
from factmine_ingest.readers.grids import SheetRow, add_sheet, check_cells
from factmine_ingest.readers.packages import open_package

# Excel shows these two in the reader's locale. ISO's spelling is the one that none misreads.
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_UNREAD_PARTS = {
    "pictures": r"xl/media/.+",
    "charts": r"xl/charts/chart\d*\.xml",
    "embedded files": r"xl/embeddings/.+",
}


def read(path: Path, options: ReadOptions) -> Document:
    content = open_package(path, options.password)
    book = openpyxl.load_workbook(content, read_only=True, data_only=True, rich_text=True)
    builder = Builder()
    for number, sheet in enumerate(book.worksheets, start=1):
        if sheet.sheet_state != "visible":
            builder.left_out["hidden sheets"] += 1
            builder.unselected.append(number)
        elif rows := _read_sheet(sheet, number, builder):
            builder.add(Kind.HEADING, [(sheet.title, next(iter(rows[0].values()))[1])], 1)
            add_sheet(builder, rows)
    _count_unread_parts(content, builder)
    return builder.finish(Unit.SHEET, len(book.worksheets))


class _Parser(WorkSheetParser):
    """openpyxl's streaming parser. Its public read-only rows lose which are hidden."""

    uncomputed = 0

    def parse_cell(self, element: Any) -> Any:
        computed = element.findtext(VALUE_TAG) or element.get("t") == "str"
        self.uncomputed += element.find(FORMULA_TAG) is not None and not computed
        return super().parse_cell(element)


def _read_sheet(sheet: Any, number: int, builder: Builder) -> list[SheetRow]:
    rows: list[SheetRow] = []
    total = 0
    with sheet._get_source() as source:
        parser = _Parser(source, sheet._shared_strings, data_only=True, rich_text=True)
        hidden_columns: set[int] | None = None
        for index, cells in parser.parse():
            if hidden_columns is None:
                hidden_columns = _hidden_columns(parser)
                builder.left_out["hidden columns"] += len(hidden_columns)
            filled = [ReadOnlyCell(sheet, **cell) for cell in cells if cell["value"] is not None]
            if _is_hidden(parser.row_dimensions.pop(str(index), {})):
                builder.left_out["hidden rows"] += bool(filled)
                continue
            row: SheetRow = {
                cell.column: (
                    text,
                    Cell(number, sheet.title, f"{get_column_letter(cell.column)}{index}"),
                )
                for cell in filled
                if cell.column not in hidden_columns and (text := _displayed(cell)).strip()
            }
            rows += [row] if row else []
            check_cells(total := total + len(row))
    if parser.uncomputed:
        cause = f"has {parser.uncomputed} formulas with no stored value on sheet {sheet.title}"
        builder.gaps.append(Gap(cause, "open it in Excel or LibreOffice and save it", (number,)))
    return rows


def _is_hidden(dimension: dict[str, str]) -> bool:
    return dimension.get("hidden") in ("1", "true")


def _hidden_columns(parser: _Parser) -> set[int]:
    return {
        column
        for dimension in parser.column_dimensions.values()
        if _is_hidden(dimension)
        for column in range(int(dimension["min"]), min(int(dimension["max"]), 16384) + 1)
    }


def _displayed(cell: Any) -> str:
    value = cell.value
    if isinstance(value, CellRichText):
        return "".join(
            _styled(part.text, part.font)
            if isinstance(part, TextBlock)
            else _styled(part, cell.font)
            for part in value
        )
    if cell.data_type != "e":
        code = _LOCAL_DATES.get(cell.number_format, cell.number_format)
        value = format_value(value, code, date1904=cell.parent.parent.epoch == CALENDAR_MAC_1904)
    return _styled(str(value), cell.font)


def _styled(text: str, font: Any) -> str:
    text = re.sub(r"_x00(0D|0B|09)_", " ", text)
    text = from_symbol_font(text, getattr(font, "rFont", None) or getattr(font, "name", None) or "")
    if font.vertAlign in ("superscript", "subscript"):
        text = superscript(text) if font.vertAlign == "superscript" else subscript(text)
    return struck(text) if font.strike else text


def _count_unread_parts(content: IO[bytes], builder: Builder) -> None:
    with zipfile.ZipFile(content) as package:
        for name in package.namelist():
            for what, pattern in _UNREAD_PARTS.items():
                builder.left_out[what] += re.fullmatch(pattern, name) is not None
            if re.fullmatch(r"xl/(comments/)?comments?\d*\.xml", name):
                builder.left_out["comments"] += package.read(name).count(b"<comment ")
            elif re.fullmatch(r"xl/drawings/drawing\d*\.xml", name):
                builder.left_out["text boxes"] += package.read(name).count(b":txBody>") // 2
