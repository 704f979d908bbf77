"""Count a file's pages or lines without converting it."""

import re
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

from msgspec import Struct

from factmine_ingest import limits, watchdog
from factmine_ingest.bulk.line_file import LineFile
from factmine_ingest.formats import (
    explained,
    is_lined,
    is_paged,
    paged_reader,
    refusal,
)
from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.read_options import ReadOptions

_TEXT_PARTS = re.compile(r"word/document|xl/(worksheets/|shared)|ppt/slides/s|content\.xml|.*html$")
_LINE_ENDS = re.compile(rb"</(?:\w+:)?(?:p|row)>")
_MOST_MARKUP = 100
"""Bytes of a part for each byte of its text."""


class Extent(Struct, frozen=True):
    """Office files have neither pages nor lines until a program lays them out."""

    size: int = 0
    pages: int = 0
    lines: int = 0
    scans: int = 0
    gap: Gap | None = None


def measure_all(options: ReadOptions, *paths: Path) -> list[Extent]:
    return [_measure(path, options) for path in paths]


def text_extent(path: Path, enough: int) -> Extent:
    """Count the bytes and lines of text in a small file. Past `enough` bytes, counting may stop.

    An Office file is packed, so its size on disk says little. Its rows and paragraphs are lines."""
    if is_lined(path):
        return Extent(path.stat().st_size, lines=LineFile(path).count())
    if is_paged(path) or not path.is_file() or not is_zipfile(path):
        return Extent()
    try:
        with ZipFile(path) as package:
            parts = [part for part in package.infolist() if _TEXT_PARTS.match(part.filename)]
            if (unpacked := sum(part.file_size for part in parts)) > _MOST_MARKUP * enough:
                return Extent(unpacked)
            markup = b"".join(map(package.read, parts))
    except (BadZipFile, EOFError, RuntimeError, zlib.error):
        return Extent()  # Reading it will report the gap.
    return Extent(len(re.sub(rb"<[^<>]*>", b"", markup)), lines=len(_LINE_ENDS.findall(markup)))


def _measure(path: Path, options: ReadOptions) -> Extent:
    watchdog.allow(limits.FILE_SECONDS)
    size = 0
    try:
        with explained(path):
            size = path.stat().st_size
            if is_lined(path):
                return Extent(size, lines=LineFile(path).count())
            if not is_paged(path):
                return Extent(size)
            if gap := refusal(path):
                return Extent(size, gap=gap)
            plan = paged_reader(path).plan(path, options)
            return Extent(size, pages=plan.extent, scans=plan.scans)
    except UnreadableError as error:
        return Extent(size, gap=error.gap)
