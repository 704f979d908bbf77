"""Measure the input before any work is spent on it."""

from collections import Counter
from functools import partial
from itertools import chain

from factmine.exports.summary import counted
from factmine.results import FileSize, Size
from factmine.run import PathLike, Run
from factmine.settings import Settings
from factmine.workers import Lost
from factmine_ingest.discovery import Source
from factmine_ingest.document import Document, unread
from factmine_ingest.formats import reader_name
from factmine_ingest.locators import Unit
from factmine_ingest.measuring import Extent, measure_all

_LARGEST = 10
_BATCH = 25
"""Files to a task: handing one over takes longer than measuring it."""


def size(*paths: PathLike, settings: Settings | None = None) -> Size:
    """Count files, bytes, pages, lines and scans, converting nothing."""
    files = []
    with Run(paths, settings) as run:
        batches = [
            run.sources[start : start + _BATCH] for start in range(0, len(run.sources), _BATCH)
        ]
        extents = chain.from_iterable(run.each("Measuring", partial(_measure, run), batches))
        for source, extent in zip(run.sources, extents, strict=True):
            document = unread(extent.gap) if extent.gap else Document("", (), (), Unit.FILE, 1)
            run.ledger.enter(source.name, document)
            files.append(
                FileSize(
                    source=source.name,
                    bytes=extent.size,
                    pages=extent.pages,
                    lines=extent.lines,
                    scanned_pages=extent.scans,
                )
            )
        coverage = run.ledger.close()
    unsupported = sum(reader_name(source.path) is None for source in run.sources)
    scans = sum(file.scanned_pages for file in files)
    types = Counter(source.path.suffix.lower().lstrip(".") or "none" for source in run.sources)
    return Size(
        files=len(files),
        bytes=sum(file.bytes for file in files),
        pages=sum(file.pages for file in files),
        lines=sum(file.lines for file in files),
        scanned_pages=scans,
        by_type=dict(types.most_common()),
        largest=tuple(sorted(files, key=lambda file: -file.bytes)[:_LARGEST]),
        plan=_plan(len(files), unsupported, scans, run.settings.workers),
        coverage=coverage,
    )


def _measure(run: Run, sources: list[Source]) -> list[Extent]:
    outcome = run.workers.run(measure_all, sources, run.settings.read_options())
    if not isinstance(outcome, Lost):
        return outcome
    if len(sources) == 1:
        return [Extent(gap=outcome.gap)]
    return [extent for source in sources for extent in _measure(run, [source])]


def _plan(files: int, unsupported: int, scans: int, workers: int) -> str:
    plan = f"convert {counted(files - unsupported, 'file')} in {counted(workers, 'worker')}"
    plan += f", with OCR for about {counted(scans, 'page')}" if scans else ""
    plan += ", then pass every section through the rules"
    return plan + (
        f"; {counted(unsupported, 'file')} of other types will not be read" if unsupported else ""
    )
