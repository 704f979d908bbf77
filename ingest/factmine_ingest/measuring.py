"""Count a file's pages or lines without converting it."""

from pathlib import Path

from msgspec import Struct

from factmine_ingest import limits, watchdog
from factmine_ingest.formats import explained, is_paged, paged_reader, reader_name
from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.options import ReadOptions

_LINED = ("delimited", "html", "markdown", "text")


class Extent(Struct, frozen=True):
    """Office files have neither pages nor lines until a program lays them out."""

    pages: int = 0
    lines: int = 0
    scans: int = 0


def measure(path: Path, options: ReadOptions) -> Extent | Gap:
    watchdog.allow(limits.FILE_SECONDS)
    try:
        with explained(path):
            if is_paged(path):
                plan = paged_reader(path).plan(path, options)
                return Extent(pages=plan.extent, scans=plan.scans)
            if reader_name(path) in _LINED:
                from factmine_ingest.readers.decoding import count_lines, read_text

                return Extent(lines=count_lines(read_text(path)))
            return Extent()
    except UnreadableError as error:
        return error.gap
