"""Show the passage that an evidence path cites."""

import os
from typing import NamedTuple

from factmine.errors import FactmineError, UsageError
from factmine.jobs.search.line_search import is_searched_by_line
from factmine.results import Passage, Passages
from factmine.runtime.paths import local_path
from factmine.runtime.pipeline import convert_each, look_through
from factmine.runtime.run import Run
from factmine.settings import Settings
from factmine_extract.statements.sections import sections
from factmine_facts.coverage import units_of
from factmine_facts.evidence import Converted
from factmine_ingest.bulk.line_file import LineFile, decode
from factmine_ingest.characters import clean
from factmine_ingest.document import Span
from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Citation, parse_evidence_path

MOST_LINES = 100_000


class ShownLine(NamedTuple):
    text: str
    evidence_path: str
    units: set[int]
    """The pages, paragraphs or lines that it lies in. A passage's heading has none."""


def show(evidence_path: str, *, settings: Settings | None = None) -> Passages:
    """Return the whole paragraphs and table rows at that place, as a passage for each section."""
    return show_by_line(evidence_path, settings)[0]


def show_by_line(evidence_path: str, settings: Settings | None) -> tuple[Passages, list[ShownLine]]:
    """Return what `show` does, and the same as lines, each passage under its evidence path."""
    citation = parse_evidence_path(evidence_path)
    if (
        citation is None
        or os.path.isdir(local_path(citation.source, settings.root if settings else None))  # noqa: PTH112
    ):
        raise UsageError(
            f"{evidence_path!r} is not an evidence path; they look like a.pdf#page=12,"
            " a.docx#paragraph=41, a.xlsx#Sheet1!B7, a.pptx#slide=3 and a.txt:10-12"
        )
    with Run([citation.source], settings, alone=True) as run:
        if len(run.sources) > 1:
            raise UsageError(f"{citation.source}: is a folder; name a file in it")
        if citation.prefix == ":" and is_searched_by_line(run.sources[0]):
            return _lines(run, citation)
        (converted,) = convert_each(run, run.sources)
        coverage = run.coverage
    document = converted.document
    passages: list[Passage] = []
    lines: list[ShownLine] = []
    for section in sections(document):
        spans = [
            block.span
            for block in section.blocks
            if block.span.end > block.span.start
            and any(map(citation.covers, document.locate(block.span)))
        ]
        if spans:
            span = Span(spans[0].start, spans[-1].end)
            passages.append(
                Passage(
                    evidence_path=converted.path_of(span),
                    source=converted.source,
                    section=section.title,
                    text=document[span],
                )
            )
            lines += _passage_lines(converted, span)
    if not passages:
        causes = [str(gap) for gap in coverage.gaps]
        extent = f"it has {document.extent} {document.unit}s, so check the path"
        raise FactmineError(f"{evidence_path}: no text there; {'; '.join(causes) or extent}")
    return Passages(passages=tuple(passages), matches=len(passages), coverage=coverage), lines


def _passage_lines(converted: Converted, span: Span) -> list[ShownLine]:
    path, start = converted.path_of(span), span.start
    lines = [ShownLine(path, path, set())]
    for text in converted.document[span].split("\n"):
        units = units_of(converted.document, [Span(start, start + len(text))] if text else [])
        path = converted.path_of(Span(start, start + len(text))) if units else path
        lines.append(ShownLine(text, path, units))
        start += len(text) + 1
    return lines


def _lines(run: Run, citation: Citation) -> tuple[Passages, list[ShownLine]]:
    (source,) = run.sources
    if len(citation.numbers) > MOST_LINES:
        raise UsageError(f"{source.name}: show at most {MOST_LINES:,} lines at a time")

    def look(file: LineFile) -> tuple[dict[int, bytes], set[int]]:
        lines = file.read(filter(None, citation.numbers))
        return lines, set(lines)

    if isinstance(lines := look_through(run, source, look), Gap):
        raise FactmineError(f"{source.name}: {lines.cause}; {lines.remedy}")
    if not lines:
        total = run.account(source.name).file.total
        raise FactmineError(f"{source.name}: it has {total:,} lines, so check the path")
    path = f"{source.name}:{min(lines)}" + (f"-{max(lines)}" if len(lines) > 1 else "")
    shown = [ShownLine(clean(decode(line)), f"{source.name}:{n}", {n}) for n, line in lines.items()]
    text = "\n".join(line.text for line in shown)
    passage = Passage(evidence_path=path, source=source.name, section=None, text=text)
    found = Passages(passages=(passage,), matches=1, coverage=run.coverage)
    return found, [ShownLine(path, path, set()), *shown]
