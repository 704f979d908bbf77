"""Files attached to a PDF: to the whole, to a page, or in a portfolio."""

from collections.abc import Iterator
from pathlib import Path

import pymupdf
from pymupdf import mupdf

from factmine_ingest import limits
from factmine_ingest.containers.members import Unpacker
from factmine_ingest.gaps import DamagedError, UnreadableError
from factmine_ingest.readers.pdf.opening import MUPDF_ERRORS, open_pdf

# What the program that made the PDF attached for itself.
_DISTILLER_SETTINGS, _PROVENANCE = ".joboptions", "C2PA_Manifest"


def unpack(path: Path, password: str | None, into: Unpacker) -> None:
    try:
        pdf = open_pdf(path, password)
    except (UnreadableError, *MUPDF_ERRORS):
        return  # The PDF's reader reports it.
    with pdf:
        document = mupdf.pdf_specifics(pdf.this)
        seen = set()
        for entry in _file_specifications(pdf, document):
            stream = _file_entry(mupdf.pdf_dict_gets(entry, "EF"))
            name = mupdf.pdf_to_text_string(_file_entry(entry))
            if name.endswith(_DISTILLER_SETTINGS) or _relationship(entry) == _PROVENANCE:
                continue
            # A file that is only named lies elsewhere, and one file may be listed twice.
            if (number := mupdf.pdf_to_num(stream)) and number not in seen:
                seen.add(number)
                into.add(name, _content(stream))


def _file_specifications(
    pdf: pymupdf.Document, document: mupdf.PdfDocument
) -> Iterator[mupdf.PdfObj]:
    # PyMuPDF's own list misses a tree with branches, as Acrobat writes for a portfolio.
    catalog = mupdf.pdf_dict_gets(mupdf.pdf_trailer(document), "Root")
    nodes, seen = [mupdf.pdf_dict_getp(catalog, "Names/EmbeddedFiles")], set()
    while nodes:
        node = nodes.pop()
        if (number := mupdf.pdf_to_num(node)) and number in seen:
            continue
        seen.add(number)
        yield from _items(node, "Names")[1::2]
        nodes += reversed(_items(node, "Kids"))
    yield from _items(catalog, "AF")
    for index in range(pdf.page_count):
        try:
            page = mupdf.pdf_lookup_page_obj(document, index)
        except MUPDF_ERRORS:
            continue  # The page is a gap of the PDF.
        yield from _items(page, "AF")
        yield from (mupdf.pdf_dict_gets(note, "FS") for note in _items(page, "Annots"))


def _items(dictionary: mupdf.PdfObj, key: str) -> list[mupdf.PdfObj]:
    array = mupdf.pdf_dict_gets(dictionary, key)
    return [mupdf.pdf_array_get(array, index) for index in range(mupdf.pdf_array_len(array))]


def _relationship(entry: mupdf.PdfObj) -> str:
    return str(mupdf.pdf_to_name(mupdf.pdf_dict_gets(entry, "AFRelationship")))


def _file_entry(dictionary: mupdf.PdfObj) -> mupdf.PdfObj:
    """Return the Unicode entry (`UF`) or, failing that, the older one (`F`)."""
    return mupdf.pdf_dict_getsa(dictionary, "UF", "F")


def _content(stream: mupdf.PdfObj) -> Iterator[bytes]:
    opened = mupdf.pdf_open_stream(stream)
    piece = bytearray(limits.MEGABYTE)
    pymupdf.TOOLS.mupdf_warnings()
    while size := mupdf.fz_read(opened, mupdf.python_mutable_buffer_data(piece), len(piece)):
        yield bytes(piece[:size])
    # MuPDF takes an error in a stream for its end, and only warns.
    if warning := pymupdf.TOOLS.mupdf_warnings():
        raise DamagedError(warning)
