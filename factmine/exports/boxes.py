"""Boxes around the very words of evidence, whose own regions are whole printed lines."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from factmine.exports.contrasts import Contrast
from factmine.runtime.run import Run
from factmine.runtime.workers import Lost
from factmine_facts.evidence import region_of
from factmine_facts.outcomes import Evidence, Region
from factmine_ingest.discovery import Source
from factmine_ingest.document import Document, Span
from factmine_ingest.locators import PageBox
from factmine_ingest.word_boxes import LinePart, word_boxes

Contrasts = Mapping[Evidence, Sequence[Contrast]]
Boxes = dict[Evidence | Contrast, list[Region]]
"""The regions of each piece of evidence's quote, and of each contrast's changed words."""


def exact_boxes(run: Run, cited: Mapping[Source, list[Evidence]], contrasts: Contrasts) -> Boxes:
    def of_source(source: Source) -> Boxes:
        document = run.converter.as_last_read(source)
        return _boxes_in(run, source, document, cited[source], contrasts)

    paged = [source for source, items in cited.items() if any(item.regions for item in items)]
    by_file = run.each("Placing boxes", of_source, paged)
    return {key: regions for boxes in by_file for key, regions in boxes.items()}


def _boxes_in(
    run: Run, source: Source, document: Document, items: list[Evidence], contrasts: Contrasts
) -> Boxes:
    """A line in which the words cannot be placed is boxed whole."""
    lines: defaultdict[Region, list[Span]] = defaultdict(list)
    for line, place in document.located(Span(0, len(document.text))):
        if isinstance(place, PageBox):
            lines[region_of(place)].append(line)
    parts: dict[Evidence | Contrast, list[LinePart]] = {}
    for item in items:
        if item.regions and (quote := _find(document, item.quote, lines[item.regions[0]])):
            parts[item] = _parts(document, [quote])
            for contrast in contrasts.get(item, ()):
                parts[contrast] = _parts(document, contrast.spans(document.text, quote))
    partial = list(
        {part for line_parts in parts.values() for part in line_parts if not part.is_whole}
    )
    path, options = run.converter.fetcher.local(source), run.settings.read_options()
    placed = run.workers.run(word_boxes, path, options, partial) if partial else {}
    boxes = {} if isinstance(placed, Lost) else placed
    return {
        key: [region_of(PageBox(p.place.number, boxes.get(p, p.place.box))) for p in line_parts]
        for key, line_parts in parts.items()
    }


def _find(document: Document, quote: str, first_lines: list[Span]) -> Span | None:
    for line in first_lines:
        start = document.text.find(quote, line.start, line.end + len(quote))
        if start >= 0:
            return Span(start, start + len(quote))
    return None


def _parts(document: Document, spans: list[Span]) -> list[LinePart]:
    parts = (
        LinePart(place, document[line], max(span.start - line.start, 0), span.end - line.start)
        for span in spans
        for line, place in document.located(span)
        if isinstance(place, PageBox)
    )
    return [part for part in parts if part.line[part.start : part.end].strip()]
