"""Cite a stretch of a converted file."""

from dataclasses import dataclass

from factmine_facts.outcomes import Evidence, Region, Role
from factmine_ingest.document import Document, Span
from factmine_ingest.locators import PageBox, evidence_path


@dataclass(frozen=True, slots=True)
class Converted:
    """A document, and the file that it came from."""

    source: str
    sha256: str
    document: Document

    def path_of(self, span: Span) -> str:
        return evidence_path(self.source, self.document.locate(span))

    def cite(self, span: Span, section: str | None, role: Role = "statement") -> Evidence:
        locators = self.document.locate(span)
        return Evidence(
            role=role,
            evidence_path=evidence_path(self.source, locators),
            quote=self.document[span],
            section=section,
            source_sha256=self.sha256,
            regions=tuple([region_of(p) for p in locators if isinstance(p, PageBox)]),
        )


def region_of(place: PageBox) -> Region:
    x0, y0, x1, y1 = (round(edge, 1) for edge in place.box)
    return Region(page=place.number, box=(x0, y0, x1, y1))
