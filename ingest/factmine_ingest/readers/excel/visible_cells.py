"""The cells of one sheet that a reader of it can see, or can bring back with a click."""

import re
from collections.abc import Sequence
from datetime import date, time, timedelta
from typing import IO, Any, NamedTuple

from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.datetime import CALENDAR_MAC_1904, to_excel
from openpyxl.worksheet._reader import WorkSheetParser

from factmine_ingest.builder import Builder, Doubted
from factmine_ingest.characters import from_symbol_font, struck, subscript, superscript
from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Cell
from factmine_ingest.readers.grids import check_cells
from factmine_ingest.readers.office.markup import Element, is_on, local_name
from factmine_ingest.readers.office.number_formats import spell_text, spell_value
from factmine_ingest.readers.office.package_parts import Part
from factmine_ingest.readers.sheets import Area, SheetCells, SheetRow

S = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384
_ISO_DATE = "yyyy-mm-dd"
_BUILT_IN = {
    **BUILTIN_FORMATS,
    # Excel shows these in the reader's locale. ISO's spelling is the one that none misreads.
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), _ISO_DATE),
    **dict.fromkeys(range(32, 36), "hh:mm:ss"),
    22: f"{_ISO_DATE} hh:mm",
    44: BUILTIN_FORMATS[44].replace("_)_(", "_);_(").replace(r"\)_(", r"\);_("),
    47: "mm:ss.0",
}
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_CONDITIONAL = "a conditional format may show it otherwise"
_PARSED = ("row", "col", "mergeCell", "autoFilter", "sheetPr", "headerFooter", "cfRule")


class _Look(NamedTuple):
    code: str
    font: Any
    is_stressed: bool


class SheetParser:
    def __init__(self, book: Any, strings: Sequence[Any], corner: Cell, *, is_stale: bool) -> None:
        """`is_stale` says that the workbook asks to be calculated when it is opened."""
        self.margins: Element | None = None
        self._book, self._corner, self._is_stale = book, corner, is_stale
        # openpyxl's loop also parses filters and page settings, and fails on some of Excel's.
        self._cells: Any = WorkSheetParser("", strings, data_only=True, rich_text=True)
        self._looks: dict[int, _Look] = {}
        self._sheet = SheetCells({})
        self._filtered: list[Area] = []
        self._is_filtering = False
        self._uncalculated: list[tuple[int, int]] = []
        self._count = 0

    def read(self, source: IO[bytes], part: Part, builder: Builder) -> SheetCells:
        sheet = self._sheet
        tags = [S + name for name in _PARSED]
        for _, element in etree.iterparse(source, tag=tags, resolve_entities=False):
            self._take(element, builder)
        for table in part.related("table"):
            if area := _area(table.root.get("ref")):
                sheet.declared[area] = int(table.root.get("headerRowCount", 1))
            for auto_filter in table.root.iterfind(S + "autoFilter"):
                self._take(auto_filter, builder)
        sheet.rows = dict(sorted(sheet.rows.items()))
        self._leave_out_hidden(builder)
        if lacking := [
            f"{get_column_letter(x)}{y}"
            for y, x in self._uncalculated
            if y not in sheet.hidden_rows and x not in sheet.hidden_columns
        ]:
            cause = (
                f"has {len(lacking)} formulas with no stored value on sheet {self._corner.sheet}"
            )
            remedy = "open it in Excel or LibreOffice, calculate it and save it"
            builder.gaps.append(Gap(f"{cause}, from {lacking[0]}", remedy, (self._corner.number,)))
        return sheet

    def _take(self, element: Element, builder: Builder) -> None:
        name = local_name(element)
        if name == "row":
            self._take_row(element, builder)
            element.clear()
        elif name == "col" and _is_hidden_by_hand(element):
            last = min(int(element.get("max", 0)), _LAST_COLUMN)
            self._sheet.hidden_columns.update(range(int(element.get("min", 1)), last + 1))
        elif name == "sheetPr":
            self._is_filtering = is_on(element.get("filterMode"))
        elif name == "cfRule":
            self._doubt_if_reworded(element)
        elif name == "headerFooter":
            self.margins = element
        elif area := _area(element.get("ref")):
            if name == "mergeCell":
                self._sheet.merged.append(area)
            elif self._is_filtering or element.find(S + "filterColumn") is not None:
                self._filtered.append(area)

    def _doubt_if_reworded(self, rule: Element) -> None:
        """Doubt the cells whose number format a rule may change, or whose text it may strike.

        The rule's condition is not evaluated.
        """
        styles, number = self._book._differential_styles.styles, int(rule.get("dxfId", -1))
        if not 0 <= number < len(styles) or (formatting := rule.getparent()) is None:
            return
        style = styles[number]
        if style.numFmt is None and not (style.font and style.font.strike):
            return
        for left, top, right, bottom in filter(
            None, map(_area, formatting.get("sqref", "").split())
        ):
            rows = self._sheet.rows
            for y in range(top, bottom + 1) if bottom - top < len(rows) else rows:
                for x, (text, place) in rows.get(y, {}).items() if top <= y <= bottom else ():
                    if left <= x <= right:
                        rows[y][x] = Doubted.of(text, _CONDITIONAL), place

    def _take_row(self, element: Element, builder: Builder) -> None:
        y, cells = self._cells.parse_row(element)
        self._cells.row_dimensions.clear()
        row: SheetRow = {}
        is_stressed = True
        for cell, source in zip(cells, element, strict=True):
            x = cell["column"]
            if len(source) and self._is_uncalculated(source):
                self._uncalculated.append((y, x))
            elif source.get("vm") and cell["data_type"] == "e":
                builder.left_out["pictures"] += 1  # One placed in a cell is stored as an error.
            elif cell["value"] is not None:
                look = self._look(cell["style_id"] or 0)
                if (text := self._text(cell, look)).strip():
                    address = f"{get_column_letter(x)}{y}"
                    row[x] = text, Cell(self._corner.number, self._corner.sheet, address)
                    is_stressed = is_stressed and look.is_stressed
                elif str(cell["value"]).strip() not in ("", "0"):
                    builder.left_out["invisible text"] += 1
        check_cells(self._count + len(row))
        self._count += len(row)
        if row:
            self._sheet.rows[y] = row
        if row and is_stressed:
            self._sheet.stressed.add(y)
        if _is_hidden_by_hand(element):
            self._sheet.hidden_rows.add(y)

    def _is_uncalculated(self, cell: Element) -> bool:
        """Spot a formula that a library stored with no value, or with 0 in a stale workbook."""
        if cell[0].tag != S + "f" or cell.get("t") == "inlineStr":
            return False
        stored = cell.findtext(S + "v")
        if not stored:
            return cell.get("t") != "str" or stored is None
        return self._is_stale and stored in ("0", "0.0")

    def _leave_out_hidden(self, builder: Builder) -> None:
        sheet = self._sheet
        if self._is_filtering and not self._filtered:  # An advanced filter names no range here.
            sheet.hidden_rows.clear()
        for area in self._filtered:
            # A filter that is set on the header alone reaches all the way down.
            bottom = area.bottom if area.bottom > area.top else _LAST_ROW
            sheet.hidden_rows = {y for y in sheet.hidden_rows if not area.top < y <= bottom}
        if not sheet.hidden_rows and not sheet.hidden_columns:
            return
        for area in sheet.merged:
            self._move_into_view(area)
        builder.left_out["hidden rows"] += len(sheet.hidden_rows.intersection(sheet.rows))
        shown = {y: row for y, row in sorted(sheet.rows.items()) if y not in sheet.hidden_rows}
        columns = {x for row in shown.values() for x in row}
        builder.left_out["hidden columns"] += len(columns & sheet.hidden_columns)
        rows = ((y, sorted(row.keys() - sheet.hidden_columns)) for y, row in shown.items())
        sheet.rows = {y: {x: shown[y][x] for x in kept} for y, kept in rows if kept}

    def _move_into_view(self, area: Area) -> None:
        """A merged cell shows its text for as long as any of it is in view."""
        sheet = self._sheet
        y = next((y for y in range(area.top, area.bottom + 1) if y not in sheet.hidden_rows), 0)
        x = next((x for x in range(area.left, area.right + 1) if x not in sheet.hidden_columns), 0)
        if y and x and area.left in sheet.rows.get(area.top, ()):
            sheet.rows.setdefault(y, {})[x] = sheet.rows[area.top].pop(area.left)

    def _look(self, style_id: int) -> _Look:
        if style_id not in self._looks:
            book = self._book
            style = book._cell_styles[style_id if style_id < len(book._cell_styles) else 0]
            custom = style.numFmtId - BUILTIN_FORMATS_MAX_SIZE
            code = book._number_formats[custom] if custom >= 0 else _BUILT_IN.get(style.numFmtId)
            font = book._fonts[style.fontId]
            is_shaded = getattr(book._fills[style.fillId], "patternType", None) == "solid"
            self._looks[style_id] = _Look(code or "General", font, bool(font.b) or is_shaded)
        return self._looks[style_id]

    def _text(self, cell: dict[str, Any], look: _Look) -> str:
        value, code = cell["value"], look.code
        if isinstance(value, CellRichText):
            return "".join(
                _styled(part.text, part.font)
                if isinstance(part, TextBlock)
                else _styled(part, look.font)
                for part in value
            )
        if isinstance(value, date | time | timedelta):  # Strict files spell dates out.
            value = to_excel(value, self._book.epoch)
            code = _ISO_DATE if code == "General" else code
        if isinstance(value, bool):
            text = str(value).upper()
        elif isinstance(value, str):
            text = value if cell["data_type"] == "e" else spell_text(value, code)
        else:
            text = spell_value(value, code, is_1904=self._book.epoch == CALENDAR_MAC_1904)
        return _styled(text, look.font)


def unescaped(text: str) -> str:
    """Excel spells the characters that XML forbids by their codes."""
    return _ESCAPED.sub(lambda match: " " if int(match[1], 16) < 32 else match[0], text)


def _styled(text: str, font: Any) -> str:
    name = getattr(font, "rFont", None) or getattr(font, "name", None) or ""
    text = from_symbol_font(unescaped(text), name)
    if font.vertAlign in ("superscript", "subscript"):
        text = superscript(text) if font.vertAlign == "superscript" else subscript(text)
    return struck(text) if font.strike else text


def _is_hidden_by_hand(dimension: Element) -> bool:
    """Tell whether a row or column is hidden, other than by folding its group."""
    return is_on(dimension.get("hidden")) and dimension.get("outlineLevel", "0") == "0"


def _area(reference: str | None) -> Area | None:
    if not reference:
        return None
    left, top, right, bottom = range_boundaries(reference)
    return Area(left or 1, top or 1, right or _LAST_COLUMN, bottom or _LAST_ROW)
