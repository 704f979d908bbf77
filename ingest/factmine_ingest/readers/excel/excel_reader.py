"""A workbook's sheets, each with what is drawn and noted on it."""

import warnings
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.reader.strings import read_rich_text
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from factmine_ingest.builder import Builder
from factmine_ingest.document import Document, Kind
from factmine_ingest.gaps import RESAVE, DamagedError, Gap
from factmine_ingest.locators import Cell, Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.excel.overlays import add_drawings, add_margins, add_notes
from factmine_ingest.readers.excel.visible_cells import S, SheetParser
from factmine_ingest.readers.office.markup import R, attribute, is_on
from factmine_ingest.readers.office.office_graphics import GraphicsReader
from factmine_ingest.readers.office.package_parts import OfficePackage
from factmine_ingest.readers.sheets import add_sheet


def read(path: Path, options: ReadOptions) -> Document:
    package = OfficePackage(path, options.password)
    main = package.main
    entries = main.root.findall(f"{S}sheets/{S}sheet")
    if not entries:
        raise DamagedError("it has no sheets")
    book, strings = _load_shared(package)
    is_stale = is_on(attribute(main.root, S + "calcPr", "fullCalcOnLoad"))
    builder = Builder()
    graphics = GraphicsReader(builder, options)
    for number, entry in enumerate(entries, start=1):
        corner = Cell(number, entry.get("name", ""), "A1")
        if entry.get("state", "visible") != "visible":
            builder.left_out["hidden sheets"] += 1
            builder.unselected.append(number)
        elif (part := main.target(entry.get(R + "id"))) is None:
            remedy = f"get a complete copy, or {RESAVE}"
            builder.gaps.append(Gap(f"lacks its sheet {corner.sheet}", remedy, (number,)))
        else:
            parser = SheetParser(book, strings, corner, is_stale=is_stale)
            with package.archive.open(part.name) as source:
                sheet = parser.read(source, part, builder)
            first = next((at for row in sheet.rows.values() for _, at in row.values()), corner)
            if sheet.rows or part.related("drawing"):
                builder.add(Kind.HEADING, [(corner.sheet, first)], 1)
                add_sheet(builder, sheet)
                add_drawings(builder, graphics, part, corner)
                add_margins(builder, parser.margins, corner)
            add_notes(builder, main, part, corner)
    return builder.finish(Unit.SHEET, len(entries))


def _load_shared(package: OfficePackage) -> tuple[Workbook, list[Any]]:
    """Load only styles and strings, since `load_workbook` fails on flaws that Excel overlooks."""
    book = Workbook()
    if is_on(attribute(package.main.root, S + "workbookPr", "date1904")):
        book.epoch = CALENDAR_MAC_1904
    with warnings.catch_warnings(action="ignore"):  # It warns of styles that it fills in.
        apply_stylesheet(package.archive, book)
    for part in package.main.related("sharedStrings"):
        with package.archive.open(part.name) as source:
            return book, read_rich_text(source)
    return book, []
