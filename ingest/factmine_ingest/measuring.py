"""Count a file's pages or lines without converting it."""

from functools import partial
from pathlib import Path

from msgspec import Struct

from factmine_ingest import limits, watchdog
from factmine_ingest.discovery import Source
from factmine_ingest.formats import explained, is_paged, paged_reader, reader_name, refusal
from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.options import ReadOptions

_LINED = ("delimited", "html", "markdown", "text")


class Extent(Struct, frozen=True):
    """Office files have neither pages nor lines until a program lays them out."""

    size: int = 0
    pages: int = 0
    lines: int = 0
    scans: int = 0
    gap: Gap | None = None


def measure_all(sources: list[Source], options: ReadOptions) -> list[Extent]:
    return [Extent(gap=s.gap) if s.gap else _measure(s.path, options) for s in sources]


def _measure(path: Path, options: ReadOptions) -> Extent:
    watchdog.allow(limits.FILE_SECONDS)
    size = 0
    try:
        with explained(path):
            size = path.stat().st_size
            if reader_name(path) in _LINED:
                return Extent(size, lines=_count_lines(path))
            if not is_paged(path):
                return Extent(size)
            if gap := refusal(path):
                return Extent(size, gap=gap)
            plan = paged_reader(path).plan(path, options)
            return Extent(size, pages=plan.extent, scans=plan.scans)
    except UnreadableError as error:
        return Extent(size, gap=error.gap)


def _count_lines(path: Path) -> int:
    count, last = 0, b"\n"
    with path.open("rb") as file:
        for block in iter(partial(file.read, limits.MEGABYTE), b""):
            count, last = count + block.count(b"\n"), block[-1:]
    return count + (last not in b"\n\0")
