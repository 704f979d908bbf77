"""Open a PDF, or say why it cannot be opened."""

from pathlib import Path

import pymupdf

from factmine_ingest.gaps import DamagedError, Gap, locked

MUPDF_ERRORS = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)

# MuPDF prints to stdout, which belongs to the result.
pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)


def open_pdf(path: Path, password: str | None) -> pymupdf.Document:
    try:
        pdf = pymupdf.open(path, filetype="pdf")
    except pymupdf.FileDataError as error:
        raise DamagedError("no PDF structure was found") from error
    # MuPDF goes by content, and would open a misnamed image or Word file as well.
    if not pdf.is_pdf:
        raise DamagedError("no PDF structure was found")
    if pdf.needs_pass and not pdf.authenticate(password or ""):
        raise locked(password)
    if pdf.page_count == 0:
        raise DamagedError("no page was found")
    return pdf


def file_gaps(pdf: pymupdf.Document, path: Path) -> list[Gap]:
    """Report what may be missing from a PDF whose pages can all be read."""
    gaps = []
    if pdf.is_repaired and not _has_end_mark(path):
        gaps.append(Gap("is cut short, so pages or text may be missing", "get a complete copy"))
    catalog = pdf.pdf_catalog()
    if pdf.xref_get_key(catalog, "NeedsRendering")[1] == "true":
        gaps.append(Gap("is a dynamic XFA form", "print it to a new PDF from Adobe Reader"))
    return gaps


def _has_end_mark(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 2048, 0))
        return b"%%EOF" in file.read()
