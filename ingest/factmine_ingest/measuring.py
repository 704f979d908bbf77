"""Count a file's pages or lines without converting it."""

from pathlib import Path

from msgspec import Struct

from factmine_ingest import limits, watchdog
from factmine_ingest.bulk.lines import LineFile
from factmine_ingest.formats import (
    explained,
    is_lined,
    is_paged,
    paged_reader,
    refusal,
)
from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.options import ReadOptions


class Extent(Struct, frozen=True):
    """Office files have neither pages nor lines until a program lays them out."""

    size: int = 0
    pages: int = 0
    lines: int = 0
    scans: int = 0
    gap: Gap | None = None


def measure_all(options: ReadOptions, *paths: Path) -> list[Extent]:
    return [_measure(path, options) for path in paths]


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
