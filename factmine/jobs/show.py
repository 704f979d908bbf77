"""Show the passage that an evidence path cites."""

from pathlib import Path

from factmine.errors import FactmineError, UsageError
from factmine.results import Passage, Passages
from factmine.run import Run
from factmine.settings import Settings
from factmine_extract.sections import sections
from factmine_ingest.document import Span
from factmine_ingest.locators import parse_evidence_path


def show(evidence_path: str, *, settings: Settings | None = None) -> Passages:
    """The whole paragraphs and table rows at that place: a passage for each section there."""
    citation = parse_evidence_path(evidence_path)
    if citation is None or Path(citation.source).is_dir():
        raise UsageError(
            f"{evidence_path!r} is not an evidence path; they look like a.pdf#page=12,"
            " a.docx#paragraph=41, a.xlsx#Sheet1!B7, a.pptx#slide=3 and a.txt:10-12"
        )
    with Run([citation.source], settings) as run:
        ((_, converted, _),) = run.documents()
        coverage = run.ledger.close()
    document = converted.document
    passages = []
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
    if not passages:
        causes = [str(gap) for gap in coverage.gaps]
        extent = f"it has {document.extent} {document.unit}s, so check the path"
        raise FactmineError(f"{evidence_path}: no text there; {'; '.join(causes) or extent}")
    return Passages(passages=tuple(passages), matches=len(passages), coverage=coverage)
