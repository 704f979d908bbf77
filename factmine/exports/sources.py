"""Open a result's sources again, for pictures of their pages and for their text."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, islice
from pathlib import Path

from factmine.exports.boxes import Boxes, Contrasts, exact_boxes
from factmine.exports.context import Context
from factmine.exports.shown_text import ShownText
from factmine.runtime.paths import is_present
from factmine.runtime.pipeline import convert_each
from factmine.runtime.run import Run
from factmine.runtime.workers import Lost
from factmine.settings import Settings
from factmine_facts.coverage import FileCoverage, State
from factmine_facts.outcomes import Evidence
from factmine_ingest.discovery import Source
from factmine_ingest.document import Document
from factmine_ingest.formats import is_bulk, is_paged, named_reader
from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Box, Cell, Unit, parse_evidence_path
from factmine_ingest.page_images import PageImage, highlighted, page_images

MOST_PAGES = 4000
MOST_FILES = 500
MOST_CHARACTERS = 20_000_000
_PAGES_PER_TASK = 20
_LEAVES = (Unit.PAGE, Unit.SLIDE)


@dataclass(slots=True)
class Views:
    pages: dict[tuple[str, int], PageImage] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    around: dict[Evidence, tuple[str, str]] = field(default_factory=dict)
    boxes: Boxes = field(default_factory=dict)
    sheets: dict[tuple[str, str], int] = field(default_factory=dict)
    """The number of each sheet, by its file and its name."""
    lacking: dict[str, None] = field(default_factory=dict)
    """The cited files that are gone, or have changed."""


def source_of(evidence: Evidence) -> str:
    citation = parse_evidence_path(evidence.evidence_path)
    return citation.source if citation else ""


def open_views(
    evidence: Iterable[Evidence],
    files: Sequence[FileCoverage],
    context: Context,
    contrasts: Contrasts,
    *,
    examined: bool,
) -> Views:
    """Open the cited pages and, if `examined`, the other pages of their files that the job read."""
    views, covered = Views(), {file.source: file for file in files}
    cited = list(evidence)
    others = (f.source for f in files if State.EXAMINED in f.states and not is_bulk(Path(f.source)))
    uncited = islice(others, MOST_FILES if context.all_pages else 0)
    views.lacking = dict.fromkeys(map(source_of, cited))
    for run, unchanged in _reopened(cited, context.settings, uncited):
        shown = {
            source: _ShownUnits(covered.get(source.name), items, examined or context.all_pages)
            for source, items in unchanged.items()
        }
        for source in shown:
            views.lacking.pop(source.name, None)
        wanted = _wanted_pages(shown)
        _add_texts(views, run, unchanged, shown, drawn={source for source, _ in wanted})
        views.boxes = exact_boxes(run, unchanged, contrasts)
        quotes = {source: [item.quote for item in items] for source, items in unchanged.items()}
        views.pages = dict(_drawn(run, wanted, quotes))
    return views


class _ShownUnits:
    """Which units of one file a report holds."""

    def __init__(self, file: FileCoverage | None, items: list[Evidence], is_whole: bool) -> None:
        self.is_whole = is_whole
        self.cited_pages = sorted({region.page for item in items for region in item.regions})
        citations = filter(None, (parse_evidence_path(item.evidence_path) for item in items))
        self._cited = {number for citation in citations for number in citation.numbers}
        self._is_paged = file is not None and file.unit is Unit.PAGE
        # A result of the first release does not say which part of a file was filtered out.
        is_filtered = file is None or State.FILTERED_OUT in file.states
        self._examined = (
            ((file and file.read) or ()) if is_filtered else ((1, file.total if file else 0),)
        )

    def other_pages(self) -> Iterator[int]:
        for first, last in self._examined if self.is_whole and self._is_paged else ():
            yield from range(first, last + 1)

    def has(self, unit: Unit, number: int) -> bool:
        """A file with no pages shows the words around its evidence."""
        if number in self._cited or (unit in _LEAVES and not self.is_whole):
            return number in self._cited
        at = bisect_right(self._examined, number, key=lambda span: span[0])
        return bool(at) and number <= self._examined[at - 1][1]


def _wanted_pages(shown: dict[Source, _ShownUnits]) -> dict[tuple[Source, int], None]:
    """Choose the pages to draw, up to the limit. The cited pages of all files come first."""
    wanted = dict.fromkeys(
        islice(((s, n) for s in shown for n in shown[s].cited_pages), MOST_PAGES)
    )
    for source, units in shown.items():
        rest = ((source, n) for n in units.other_pages() if (source, n) not in wanted)
        wanted |= dict.fromkeys(islice(rest, MOST_PAGES - len(wanted)))
    return wanted


def _add_texts(
    views: Views,
    run: Run,
    cited: dict[Source, list[Evidence]],
    shown: dict[Source, _ShownUnits],
    drawn: set[Source],
) -> None:
    """Add each file's sheet numbers, the text around its quotes, and its text up to the limit."""
    read = [s for s in cited if s in drawn or not (is_paged(s.path) or is_bulk(s.path))]
    room = MOST_CHARACTERS
    documents = run.each("Reading", run.converter.as_last_read, read)
    for source, document in zip(read, documents, strict=True):
        units = shown[source]
        text = ShownText(document, partial(units.has, document.unit), cited[source])
        cells = (a.locator for a in document.anchors if isinstance(a.locator, Cell))
        views.sheets |= {(source.name, cell.sheet): cell.number for cell in cells}
        if source not in drawn:
            views.around |= text.around()
        if 0 < len(document.text) <= room and (units.is_whole or document.unit in _LEAVES):
            views.texts[source.name] = text.layer()
            room -= len(document.text)


def _drawn(
    run: Run, pages: Iterable[tuple[Source, int]], quotes: dict[Source, list[str]]
) -> Iterator[tuple[tuple[str, int], PageImage]]:
    by_source: defaultdict[Source, list[int]] = defaultdict(list)
    for source, number in pages:
        by_source[source].append(number)
    tasks = [
        (s, sorted(ns)[at : at + _PAGES_PER_TASK])
        for s, ns in by_source.items()
        for at in range(0, len(ns), _PAGES_PER_TASK)
    ]
    for (source, _), images in zip(
        tasks, run.each("Drawing pages", partial(_draw, run, quotes), tasks), strict=True
    ):
        yield from (((source.name, number), image) for number, image in images.items())


def open_documents(
    evidence: Iterable[Evidence], settings: Settings
) -> Iterator[tuple[str, Document]]:
    """Yield the name and document of each cited file that has not changed since it was mined."""
    for run, unchanged in _reopened(evidence, settings):
        documents = [source for source in unchanged if not is_bulk(source.path)]
        yield from ((file.source, file.document) for file in convert_each(run, documents))


def highlighted_copies(
    notes: dict[Evidence, str], settings: Settings
) -> Iterator[tuple[str, bytes | None]]:
    """Yield each cited PDF with its evidence marked, or None for one that is gone or changed."""
    left = dict.fromkeys(
        source_of(item)
        for item in notes
        if item.regions and named_reader(Path(source_of(item))) in ("pdf.pdf_reader", None)
    )
    for run, unchanged in _reopened((item for item in notes if source_of(item) in left), settings):
        boxes = exact_boxes(run, unchanged, {})
        for source, items in unchanged.items():
            marks: list[tuple[int, list[Box], str]] = [
                (page, [region.box for region in regions], notes[item])
                for item in items
                for page, regions in groupby(
                    boxes.get(item, item.regions), lambda region: region.page
                )
            ]
            copy = run.workers.run(
                highlighted, run.converter.fetcher.local(source), settings.read_options(), marks
            )
            if isinstance(copy, bytes):
                del left[source.name]
                yield source.name, copy
    yield from ((name, None) for name in left)


def _reopened(
    evidence: Iterable[Evidence], settings: Settings, others: Iterable[str] = ()
) -> Iterator[tuple[Run, dict[Source, list[Evidence]]]]:
    """Open the cited files, but not one that has changed: a box on it would mark other words.

    Those of `others` that nothing cites come last, as they are now."""
    cited: defaultdict[str, dict[Evidence, None]] = defaultdict(dict)
    for item in evidence:
        cited[source_of(item)][item] = None
    present = [name for name in dict.fromkeys([*cited, *others]) if is_present(name, settings.root)]
    if not present:
        return
    with Run(present, replace(settings, exclude=()), apart=True, alone=True) as run:
        run.converter.expect_second_pass()
        unchanged = {}
        for source in run.sources:
            identity = run.converter.identify(source)
            digest = None if isinstance(identity, Gap) else identity.sha256
            items = [item for item in cited[source.name] if item.source_sha256 == digest]
            if items or (digest and not cited[source.name]):
                unchanged[source] = items
        yield run, unchanged


def _draw(
    run: Run, quotes: dict[Source, list[str]], task: tuple[Source, list[int]]
) -> dict[int, PageImage]:
    path = run.converter.fetcher.local(task[0])
    images = run.workers.run(
        page_images, path, run.settings.read_options(), task[1], quotes[task[0]]
    )
    return {} if isinstance(images, Lost) else images
