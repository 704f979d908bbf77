"""Read a matrix, and work in it."""

import openpyxl


def rows_of(path, sheet=0):
    """Return each row by column name. `sheet` is a title, or a position among the matrices."""
    book = openpyxl.load_workbook(path)
    matrices = [tab for tab in book.worksheets if tab.title not in ("Comparison", "Brief")]
    rows = list((book[sheet] if isinstance(sheet, str) else matrices[sheet]).values)
    header = next(row for row in rows if "Row id" in row)
    return [dict(zip(header, row, strict=True)) for row in rows[rows.index(header) + 1 :]]


def column_of(sheet, name):
    return [cell.value for cell in sheet[1]].index(name) + 1


def answer(path, response_for, column="Response"):
    """Type an answer on each row, and return the workbook for further edits."""
    rows, book = rows_of(path), openpyxl.load_workbook(path)
    sheet = book.worksheets[0]
    for number, row in enumerate(rows, start=2):
        sheet.cell(number, column_of(sheet, column)).value = response_for(row)
    book.save(path)
    return book
