"""Save a workbook whose long sheets are made row by row, for cells cost much memory."""

import io
import re
from collections.abc import Iterator
from heapq import merge
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

_BLANK_RUN = re.compile(rb"<t>(\s+)</t>")
_KEPT_BLANK = rb'<t xml:space="preserve">\1</t>'
"""Excel strips a run of blanks that lacks this, and then repairs the workbook for an empty run."""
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
        """Do as openpyxl does, which has no other way to choose the writer of a sheet."""
        ws._drawing = SpreadsheetDrawing()
        ws._drawing.charts, ws._drawing.images = ws._charts, ws._images
        writer: Any = _RowWriter(ws)
        writer.body = self.bodies.get(ws.title, ())
        writer.write()
        ws._rels = writer._rels
        with Path(writer.out).open("rb") as written, self._archive.open(ws.path[1:], "w") as part:
            # A piece ends with a row, so that no run of text is cut in two.
            rest = b""
            while piece := written.read(2**20):
                whole, end, rest = (rest + piece).rpartition(b"</row>")
                part.write(_BLANK_RUN.sub(_KEPT_BLANK, whole + end))
            part.write(rest)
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
