"""Split a long file into page ranges, and put the ranges together again."""

from collections.abc import Sequence
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from factmine_ingest.document import Document
from factmine_ingest.gaps import Gap
from factmine_ingest.layout.assembly import assemble
from factmine_ingest.layout.headings import OutlineEntry
from factmine_ingest.layout.model import LaidPage

_PAGES_PER_RANGE = 250
_SCAN_WEIGHT = 25
"""Ten scans make a range: enough to show a running header, few enough to share out."""


class PagePlan(Struct, frozen=True):
    extent: int
    ranges: list[list[int]]
    outline: list[OutlineEntry] = []
    gaps: list[Gap] = []

    def document(self, pages: list[LaidPage]) -> Document:
        document = assemble(pages, self.extent, self.outline)
        gaps = [*self.gaps, *document.gaps]
        if not pages:
            gaps.append(Gap(f"has only {self.extent} pages, none of them selected", "check --pages"))
        return replace(document, gaps=tuple(gaps))


def split_pages(numbers: Sequence[int], needs_ocr: Sequence[bool]) -> list[list[int]]:
    """Ranges of about equal cost. They never depend on the workers, so neither does the text."""
    weights = [_SCAN_WEIGHT if scan else 1 for scan in needs_ocr]
    total = sum(weights)
    ranges: list[list[int]] = [[] for _ in range(ceil(total / _PAGES_PER_RANGE))]
    done = 0
    for number, weight in zip(numbers, weights, strict=True):
        ranges[done * len(ranges) // total].append(number)
        done += weight
    return [pages for pages in ranges if pages]
