"""Save a workbook whose long sheets are made row by row, for cells cost much memory."""

import io
from collections.abc import Iterator
from heapq import merge
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

Body = Iterator[tuple[int, list[Any]]]
"""Each row's number and cells. They replace what the sheet holds in that row."""


def saved(book: Any, bodies: dict[str, Body]) -> bytes:
    content = io.BytesIO()
    writer = _BookWriter(book, ZipFile(content, "w", ZIP_DEFLATED))
    writer.bodies = bodies
    writer.save()
    return content.getvalue()


class _BookWriter(ExcelWriter):
    bodies: dict[str, Body]

    def write_worksheet(self: Any, ws: Any) -> None:
        """As in openpyxl, which has no other way to choose the writer of a sheet."""
        ws._drawing = SpreadsheetDrawing()
        ws._drawing.charts, ws._drawing.images = ws._charts, ws._images
        writer: Any = _RowWriter(ws)
        writer.body = self.bodies.get(ws.title, ())
        writer.write()
        ws._rels = writer._rels
        self._archive.write(writer.out, ws.path[1:])
        self.manifest.append(ws)
        writer.cleanup()


class _RowWriter(WorksheetWriter):
    body: Body

    def rows(self) -> Any:
        last = 0
        for number, cells in merge(self.body, super().rows(), key=lambda row: row[0]):
            if number > last:
                yield number, cells
            last = number
