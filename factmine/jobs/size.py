"""Measure the input before any work is spent on it."""

from collections import Counter
from functools import partial

from factmine.results import FileSize, Size
from factmine.run import PathLike, Run
from factmine.settings import Settings
from factmine.workers import Lost
from factmine_ingest.discovery import Source
from factmine_ingest.document import Document, unread
from factmine_ingest.formats import refusal
from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Unit
from factmine_ingest.measuring import Extent, measure

_LARGEST = 10


def size(*paths: PathLike, settings: Settings | None = None) -> Size:
    """Count files, bytes, pages, lines and scans, converting nothing."""
    files = []
    with Run(paths, settings) as run:
        extents = run.each("Measuring", partial(_measure, run), run.sources)
        for source, extent in zip(run.sources, extents, strict=True):
            opened = Document("", (), (), Unit.FILE, 1)
            run.ledger.enter(source.name, unread(extent) if isinstance(extent, Gap) else opened)
            counts = Extent() if isinstance(extent, Gap) else extent
            files.append(
                FileSize(
                    source=source.name,
                    bytes=0 if source.gap else source.path.stat().st_size,
                    pages=counts.pages,
                    lines=counts.lines,
                    scanned_pages=counts.scans,
                )
            )
        coverage = run.ledger.close()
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
        plan=_plan(len(files) - len(coverage.gaps), scans, run.settings.workers),
        coverage=coverage,
    )


def _measure(run: Run, source: Source) -> Extent | Gap:
    if gap := source.gap or refusal(source.path):
        return gap
    outcome = run.workers.run(measure, source.path, run.settings.read_options())
    return outcome.gap if isinstance(outcome, Lost) else outcome


def _plan(files: int, scans: int, workers: int) -> str:
    ocr = f", with OCR for about {scans} page{'s' * (scans != 1)}" if scans else ""
    return (
        f"convert {files} file{'s' * (files != 1)} in {workers} worker{'s' * (workers != 1)}{ocr},"
        " then pass every section through the rules"
    )
