"""Measure the input before any work is spent on it."""

from collections import Counter
from dataclasses import replace

from factmine.results import FileSize, Size
from factmine.runtime.pipeline import measure_each
from factmine.runtime.plan import choose_plan
from factmine.runtime.run import PathLike, Run
from factmine.settings import Settings
from factmine.wording import counted
from factmine_ingest.formats import reader_name

_LARGEST = 10


def size(*paths: PathLike, settings: Settings | None = None) -> Size:
    """Count files, bytes, pages, lines and scans, converting nothing."""
    files = []
    # Looking for members would leave notes in the cache, and measuring leaves no trace.
    with Run(paths, replace(settings or Settings(), cache=False)) as run:
        for source, extent in measure_each(run):
            files.append(
                FileSize(
                    source=source.name,
                    bytes=extent.size,
                    pages=extent.pages,
                    lines=extent.lines,
                    scanned_pages=extent.scans,
                )
            )
        coverage = run.coverage
    unsupported = sum(reader_name(source.path) is None for source in run.sources)
    pages = sum(file.pages for file in files)
    scans = sum(file.scanned_pages for file in files)
    types = Counter(source.path.suffix.lower().lstrip(".") or "none" for source in run.sources)
    return Size(
        files=len(files),
        bytes=sum(file.bytes for file in files),
        pages=pages,
        lines=sum(file.lines for file in files),
        scanned_pages=scans,
        by_type=dict(types.most_common()),
        largest=tuple(sorted(files, key=lambda file: -file.bytes)[:_LARGEST]),
        plan=_plan(run, unsupported, pages, scans),
        coverage=coverage,
    )


def _plan(run: Run, unsupported: int, pages: int, scans: int) -> str:
    question, everything = (choose_plan(run, dense=dense, pages=pages) for dense in (False, True))
    plan = question.text
    if everything != question:
        plan = f"for a question, {plan}; to list everything, {everything.text}"
    if scans:
        plan += f"; OCR for about {counted(scans, 'page')}"
    if unsupported:
        plan += f"; {counted(unsupported, 'file')} of other types will not be read"
    return plan
