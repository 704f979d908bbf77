"""Convert files to markdown."""

from collections.abc import Iterator

from factmine.errors import FactmineError
from factmine.results import Conversion, Markdown
from factmine.runtime.pipeline import convert_each
from factmine.runtime.run import PathLike, Run
from factmine.runtime.workers import Lost
from factmine.settings import Settings
from factmine_ingest.discovery import Source
from factmine_ingest.locators import Unit
from factmine_ingest.markdown_writer import to_markdown

_PAGES_AT_ONCE = 20


def convert(*paths: PathLike, settings: Settings | None = None) -> Conversion:
    """A file that cannot be read at all has no document, only a gap."""
    with Run(paths, settings) as run:
        return Conversion(documents=tuple(each_markdown(run)), coverage=run.coverage)


def each_markdown(run: Run) -> Iterator[Markdown]:
    for source, converted in zip(run.sources, convert_each(run, run.sources), strict=True):
        if converted.document.unit is not Unit.FILE:
            markdown = to_markdown(converted.document)
            yield Markdown(source=source.name, relative_path=source.relative, markdown=markdown)


def each_drawn_page(run: Run) -> Iterator[tuple[Source, int, bytes]]:
    """Yield each page as a PNG, with its source and its number."""
    from factmine_ingest.drawing import drawn_pages, outlines

    options = run.settings.read_options()
    for source, converted in zip(run.sources, convert_each(run, run.sources), strict=True):
        pages = sorted(outlines(converted.document).items())
        for start in range(0, len(pages), _PAGES_AT_ONCE):
            path = run.converter.fetcher.local(source)
            batch = pages[start : start + _PAGES_AT_ONCE]
            drawn = run.workers.run(drawn_pages, path, options, batch)
            if isinstance(drawn, Lost):
                raise FactmineError(f"{source.name}: {drawn.gap.cause}; {drawn.gap.remedy}")
            yield from ((source, number, png) for number, png in drawn.items())
