"""Update everything in a workbook that depends on where the rows of a matrix stand."""

from copy import copy
from itertools import groupby
from typing import Any

from openpyxl.formatting.formatting import ConditionalFormattingList
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.worksheet.cell_range import CellRange

from factmine.exports.workbook.formula_references import Repointer, RowMoves

_BROKEN = "#REF!"
_MISFIT = "Its rows have moved apart or are gone: "


def follow_rows(book: Any, moves: dict[str, RowMoves]) -> None:
    repointer = Repointer(moves)
    for sheet in book.worksheets:
        for cell in sheet._cells.values():
            follow_in_cell(cell, repointer)
        _follow_in_rules(sheet, moves.get(sheet.title), repointer)
        if sheet.title in moves:
            _follow_in_anchors([*sheet._images, *sheet._charts], moves[sheet.title])
        _follow_in_pivots(sheet, moves, repointer)
    for name in (n for home in (book, *book.worksheets) for n in home.defined_names.values()):
        name.attr_text = repointer.formula(name.attr_text or "", "") or _BROKEN
    _follow_in_charts(book, repointer)
    book.calculation.fullCalcOnLoad = True


def _follow_in_pivots(sheet: Any, moves: dict[str, RowMoves], repointer: Repointer) -> None:
    for pivot in sheet._pivots:
        source = pivot.cache.cacheSource.worksheetSource
        if source and source.sheet in moves and source.ref:
            source.ref = repointer.formula(source.ref, source.sheet) or source.ref
            pivot.cache.refreshOnLoad = True


def _follow_in_charts(book: Any, repointer: Repointer) -> None:
    charts = (c for sheet in book._sheets for chart in sheet._charts for c in chart._charts)
    for series in (series for chart in charts for series in chart.series):
        for source in (series.tx, series.cat, series.val, series.xVal, series.yVal):
            for cells in filter(None, (getattr(source, n, None) for n in ("numRef", "strRef"))):
                cells.f = repointer.formula(cells.f or "", "") or _BROKEN


def follow_in_cell(cell: Any, repointer: Repointer) -> None:
    home, link = cell.parent.title, cell.hyperlink
    if link and link.location and not link.target:
        link.location = repointer.formula(link.location, home) or link.location
    if cell.data_type != "f" or not isinstance(
        text := getattr(cell.value, "text", cell.value), str
    ):
        return
    if (moved := repointer.formula(text, home)) is None:
        cell._value, cell.data_type = _MISFIT + text, "s"
    elif isinstance(cell.value, str):
        cell._value = moved
    else:
        array = cell._value = copy(cell.value)
        cells = CellRange(array.ref)
        cells.shift(row_shift=cell.row - cells.min_row)
        array.ref, array.text = cells.coord, moved


def _follow_in_anchors(drawn: list[Any], moves: RowMoves) -> None:
    """A picture beside a requirement may be part of the answer."""
    for anchor in (drawing.anchor for drawing in drawn if hasattr(drawing.anchor, "_from")):
        row = anchor._from.row + 1
        for corner in filter(None, (anchor._from, getattr(anchor, "to", None))):
            corner.row += (moves.row(row) or row) - row


def _follow_in_rules(sheet: Any, moves: RowMoves | None, repointer: Repointer) -> None:
    """Move the conditional formats and drop-down lists with their rows."""

    def placed(cells: Any) -> tuple[str, int]:
        """Return the new ranges, and how far the first row, for which a rule is written, moved."""
        olds = list(cells.ranges)
        news = [new for old in olds for new in _ranges_now(old, moves)] if moves else olds
        tops = [min((area.min_row for area in side), default=0) for side in (olds, news)]
        return " ".join(area.coord for area in news), tops[1] - tops[0]

    def followed(formula: str, shift: int) -> str:
        try:
            slid = Translator(f"={formula}", "A1").translate_formula(row_delta=shift)[1:]
        except TranslatorError:
            return _BROKEN
        return repointer.formula(slid if shift else formula, sheet.title, slides=True) or _BROKEN

    formats, sheet.conditional_formatting = (
        sheet.conditional_formatting,
        ConditionalFormattingList(),
    )
    for formatting in formats:
        cells, shift = placed(formatting.sqref)
        for rule in formatting.rules if cells else ():
            rule.formula = [followed(formula, shift) for formula in rule.formula]
            sheet.conditional_formatting.add(cells, rule)
    for rule in sheet.data_validations.dataValidation:
        rule.sqref, shift = placed(rule.sqref)
        rule.formula1 = rule.formula1 and followed(rule.formula1, shift)
        rule.formula2 = rule.formula2 and followed(rule.formula2, shift)


def _ranges_now(cells: Any, moves: RowMoves) -> list[CellRange]:
    if span := moves.span(cells.min_row, cells.max_row):
        spans = [span]
    else:
        rows = sorted({n for o, n in moves.moved.items() if cells.min_row <= o <= cells.max_row})
        runs = (list(run) for _, run in groupby(enumerate(rows), lambda at: at[1] - at[0]))
        spans = [(run[0][1], run[-1][1]) for run in runs]
    return [
        CellRange(min_col=cells.min_col, min_row=first, max_col=cells.max_col, max_row=last)
        for first, last in spans
    ]
