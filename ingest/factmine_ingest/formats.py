"""The formats that can be read, and the one way in to their readers."""

from __future__ import annotations

import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha256
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast
from zipfile import ZipFile

from factmine_ingest import limits, watchdog
from factmine_ingest.debug_log import log
from factmine_ingest.document import Document, unread
from factmine_ingest.gaps import Gap, UnreadableError, failed, inaccessible, too_large
from factmine_ingest.locators import Box, PageBox
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.syntax import GRAMMAR_OF

if TYPE_CHECKING:
    from factmine_ingest.layout.page_model import LaidPage, Page
    from factmine_ingest.ocr.picture import Picture
    from factmine_ingest.paging import PagePlan, Settled

ARCHIVE, MAIL = "archive", "mail.mail_reader"
# Readers are imported on first use, so a folder of PDFs never loads the Office libraries.
_READERS = {
    "pdf.pdf_reader": ".pdf",
    "image": ".png .jpg .jpeg .tif .tiff .webp .heic .heif .gif .bmp",
    "word.word_reader": ".docx .docm .dotx",
    "excel.excel_reader": ".xlsx .xlsm .xltx",
    "slides.slides_reader": ".pptx .pptm",
    "legacy": ".doc .rtf .odt .xls .ods .ppt .odp",
    "delimited": ".csv .tsv",
    "html.html_reader": ".html .htm .xhtml",
    "markdown_reader": ".md .markdown",
    "text": ".txt .text",
    "epub": ".epub",
    "markup.xml": ".xml .dita .dbk",
    "markup.reqif_reader": ".reqif",
    "markup.rst": ".rst .rest",
    "markup.asciidoc": ".adoc .asciidoc",
    "markup.latex": ".tex .ltx .latex",
    MAIL: ".eml .msg .mht .mhtml",
    ARCHIVE: ".zip .reqifz",
    "log": ".log .jsonl .ndjson .traj .gz .out .err",
    "code": " ".join(GRAMMAR_OF)
    + " .sh .bash .php .kt .swift .scala .sql .lua .pl .r .css .yaml .yml .toml .ini .json"
    + " .bat .cmd .ps1 .vb .vbs .m .hs .dart .vue .scss .less .cmake .mk .gradle .proto .tf .lock"
    + " .xsd .xsl .xslt .sty .cls .ipynb",
}
_NO_DOCUMENTS = frozenset(
    {
        *(".dwg", ".dxf", ".step", ".stp", ".igs", ".iges", ".ifc", ".stl", ".obj", ".svg", ".eps"),
        *(".exe", ".dll", ".so", ".bin", ".hex", ".map", ".whl", ".mbox", ".gz"),
        *(".pem", ".key", ".ppk", ".env"),
    }
)
"""Drawings, programs and secrets, which may be written in text and are still not read."""
_STANDS_FOR = {
    ".doc": (".mht", ".eml", ".html"),
    ".xls": (".mht",),
    ".msg": (".eml", ".txt"),
    ".xml": (".reqif", ".html", ".doc", ".xls"),
}
"""Suffixes under which programs also save these other formats."""
_ROTATED_LOG = re.compile(r"(?:[._]log|^syslog|^messages)(?:[.-][\d-]+)?$")
_ARCHIVE = re.compile(r"\.(?:tar|pdf|docx|xlsx)\.gz$")
_LARGEST_PICTURE, _MOST_PICTURES = 10 * limits.MEGABYTE, 1000
_PAGED = ("pdf.pdf_reader", "image")
_READER_OF = {suffix: name for name, suffixes in _READERS.items() for suffix in suffixes.split()}


class WholeReader(Protocol):
    def read(self, path: Path, options: ReadOptions) -> Document: ...


class PagedReader(Protocol):
    def plan(self, path: Path, options: ReadOptions) -> PagePlan: ...

    def read_pages(
        self, path: Path, options: ReadOptions, numbers: Sequence[int], settled: Settled
    ) -> list[LaidPage]: ...

    def render_area(self, path: Path, options: ReadOptions, number: int, box: Box) -> Picture: ...


def reader_name(path: Path) -> str | None:
    named = named_reader(path)
    if named and path.suffix.lower() not in _STANDS_FOR:
        return named
    return _READER_OF.get(suffix_of(path), named)


def suffix_of(path: Path) -> str:
    """Return the suffix of the file's format. Its content decides where its name does not."""
    suffix = path.suffix.lower()
    if suffix in _NO_DOCUMENTS or (named_reader(path) and suffix not in _STANDS_FOR):
        return suffix
    try:
        status = path.stat()
        marks = status.st_ino, status.st_size, status.st_ctime_ns
        sniffed = _sniffed(path, marks) if stat.S_ISREG(status.st_mode) else None
    except (OSError, ValueError):
        return suffix
    return sniffed if sniffed and sniffed in _STANDS_FOR.get(suffix, _READER_OF) else suffix


@lru_cache(maxsize=4096)
def _sniffed(path: Path, marks: tuple[int, ...]) -> str | None:
    from factmine_ingest.sniffing import sniffed_suffix

    return sniffed_suffix(path)


def named_reader(path: Path) -> str | None:
    """Choose a reader by the file's name alone."""
    name = path.name.lower()
    reader = _READER_OF.get(name[name.rfind(".") :])
    if reader is None:
        return "log" if _ROTATED_LOG.search(name) else None
    return None if reader == "log" and _ARCHIVE.search(name) else reader


def is_bulk(path: Path) -> bool:
    """Tell whether a file is searched line by line, on disk."""
    reader = reader_name(path)
    return reader == "log" or (reader == "text" and _size(path) > limits.LOG_BYTES)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def is_lined(path: Path) -> bool:
    reader = (reader_name(path) or "").partition(".")[0]
    return reader in ("delimited", "html", "markdown_reader", "markup", "text", "log", "code")


def is_paged(path: Path) -> bool:
    return reader_name(path) in _PAGED


def refusal(path: Path, *, is_local: bool = True) -> Gap | None:
    """Return the reason not to open a file, if there is one. It may raise `OSError`."""
    if reader_name(path) is None:
        if is_local and path.is_file():
            path.open("rb").close()  # A file that cannot be opened is of no known type either.
        kind = f"({path.suffix})" if path.suffix else "(its name has no suffix)"
        return Gap(f"is of an unsupported type {kind}", "save it as PDF, DOCX or text")
    size = path.stat().st_size if is_local else 1
    if size == 0 and reader_name(path) not in ("code", "log"):
        return Gap("is empty", "get a complete copy")
    if size > limits.FILE_BYTES and not is_bulk(path):
        return too_large(f"{limits.FILE_BYTES // limits.MEGABYTE} MB for a file").gap
    return None


def read_file(path: Path, options: ReadOptions, settled: Settled) -> Document | PagePlan:
    """Read a file, or return the plan of one that is long enough to share among workers."""
    watchdog.allow(limits.FILE_SECONDS)
    if reader_name(path) == ARCHIVE:
        return unread(Gap("is an archive", f"name a file in it, as in {path.name}!/a.pdf"))
    try:
        with _reading(path):
            if not is_paged(path):
                return whole_reader(path).read(path, options)
            reader = paged_reader(path)
            plan = reader.plan(path, options)
            if len(plan.ranges) > 1 or plan.ahead:
                return plan
            pages = reader.read_pages(path, options, plan.ranges[0], settled) if plan.ranges else []
            watchdog.allow(limits.FILE_SECONDS)
            return plan.document(pages)
    except UnreadableError as error:
        return unread(error.gap)


def whole_reader(path: Path) -> WholeReader:
    return cast(WholeReader, _reader(path))


def paged_reader(path: Path) -> PagedReader:
    return cast(PagedReader, _reader(path))


def read_range(
    path: Path, options: ReadOptions, numbers: Sequence[int], settled: Settled
) -> list[LaidPage] | Gap:
    watchdog.allow(limits.FILE_SECONDS)
    try:
        with _reading(path):
            return paged_reader(path).read_pages(path, options, numbers, settled)
    except UnreadableError as error:
        return error.gap


def read_ahead(
    path: Path, options: ReadOptions, numbers: Sequence[int], settled: Settled
) -> list[Page] | Gap:
    """Read some pages of a PDF, for `read_range` to lay out among the others."""
    from factmine_ingest.readers.pdf import pdf_reader

    watchdog.allow(limits.FILE_SECONDS)
    try:
        with _reading(path):
            return pdf_reader.read_ahead(path, options, numbers, settled)
    except UnreadableError as error:
        return error.gap


def picture_digests(path: Path, options: ReadOptions) -> list[str]:
    """Return the digests that `graphics` would have, without converting; none if that fails."""
    watchdog.allow(limits.FILE_SECONDS)
    try:
        with explained(path):
            if is_paged(path) and path.suffix.lower() == ".pdf":
                from factmine_ingest.readers.pdf import pdf_reader

                return sorted(pdf_reader.picture_digests(path, options))
            with ZipFile(path) as package:
                media = (entry for entry in package.infolist() if "/media/" in entry.filename)
                small = (entry for entry in media if entry.file_size <= _LARGEST_PICTURE)
                return sorted(
                    sha256(package.read(entry)).hexdigest()
                    for entry in islice(small, _MOST_PICTURES)
                )
    except UnreadableError:
        return []


def read_line_again(path: Path, options: ReadOptions, line: PageBox) -> str | None:
    """Return what the second OCR engine reads in a box, or None if it was also the first."""
    from factmine_ingest.ocr.second_reading import read_again

    def render(number: int, box: Box) -> Picture:
        return paged_reader(path).render_area(path, options, number, box)

    watchdog.allow(limits.FILE_SECONDS)
    try:
        with explained(path):
            return read_again(line, render)
    except UnreadableError:
        return ""  # It disagrees with every number, so the fact becomes uncertain.


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn whatever a parser raises into a cause and a remedy."""
    try:
        yield
    except UnreadableError:
        raise
    except PermissionError as error:
        raise UnreadableError(inaccessible(error)) from error
    # Parsers of damaged files raise every kind of exception, and each must cost only its file.
    except Exception as error:
        log(f"the reader of {path.name} failed", trace=error)
        raise UnreadableError(_misnamed(path) or failed(error)) from error


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    from factmine_ingest.ocr.tesseract_process import kept_running

    with explained(path), kept_running():
        yield


def _reader(path: Path) -> object:
    return import_module(f"factmine_ingest.readers.{reader_name(path)}")


def _misnamed(path: Path) -> Gap | None:
    from factmine_ingest.sniffing import sniffed_suffix

    if reader_name(path) in (ARCHIVE, MAIL):
        return None
    suffix = sniffed_suffix(path) or ""
    if suffix not in _READER_OF or _READER_OF[suffix] in (ARCHIVE, reader_name(path)):
        return None
    # A damaged file in a format that is written as text is still text.
    if suffix == ".txt" and (is_lined(path) or path.read_bytes().lstrip().startswith(b"%PDF")):
        return None
    return Gap(
        f"is named {path.suffix} but holds {suffix[1:].upper()} content",
        f"rename it to end in {suffix}, or get the real file",
    )
