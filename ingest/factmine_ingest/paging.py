"""Split a long file into page ranges, and put the ranges together again."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from factmine_ingest import limits, watchdog
from factmine_ingest.debug_log import log
from factmine_ingest.document import Document
from factmine_ingest.gaps import ATTACHMENTS, Gap, UnreadableError, failed
from factmine_ingest.layout.assembly import assemble
from factmine_ingest.layout.headings import OutlineEntry
from factmine_ingest.layout.page_model import LaidPage, Page

_PAGES_PER_RANGE = 250
_SCAN_WEIGHT = 25
"""Ten scans make a range: enough to show a running header, few enough to share out."""
_FIGURES_PER_BATCH = 8
"""Enough figures to repay the start of Tesseract."""

Settled = Mapping[int, Page | Gap]
"""Pages that are not to be read again: those read ahead, and those that have ended a worker."""


class PagePlan(Struct, frozen=True):
    extent: int
    scans: int
    """How many pages look like scans, by their resources alone."""
    ranges: list[list[int]]
    outline: list[OutlineEntry] = []
    gaps: list[Gap] = []
    attachments: int = 0
    """Files attached to the whole, and to no page."""
    ahead: list[list[int]] = []
    """Batches of slow pages, for several workers to read before the ranges are laid out."""

    def document(self, pages: list[LaidPage]) -> Document:
        document = assemble(pages, self.extent, self.outline)
        gaps = [*self.gaps, *document.gaps]
        if not pages:
            gaps.append(
                Gap(f"has only {self.extent} pages, none of them selected", "check --pages")
            )
        left_out = Counter(dict(document.left_out)) + Counter({ATTACHMENTS: self.attachments})
        return replace(document, gaps=tuple(gaps), left_out=tuple(sorted(left_out.items())))


def split_pages(numbers: Sequence[int], scans: Sequence[int]) -> list[list[int]]:
    """Make ranges of about equal cost. They never depend on the workers, so the text does not."""
    scanned = set(scans)
    weights = [_SCAN_WEIGHT if number in scanned else 1 for number in numbers]
    total = sum(weights)
    ranges: list[list[int]] = [[] for _ in range(ceil(total / _PAGES_PER_RANGE))]
    done = 0
    for number, weight in zip(numbers, weights, strict=True):
        ranges[done * len(ranges) // total].append(number)
        done += weight
    return [pages for pages in ranges if pages]


def split_figures(numbers: list[int]) -> list[list[int]]:
    """Batch the pages with figures, unless they are few.

    Shorter ranges would share them out too, but would change the layout.
    """
    count = ceil(len(numbers) / _FIGURES_PER_BATCH)
    return [numbers[start::count] for start in range(count)] if count > 1 else []


def read_each(numbers: Sequence[int], settled: Settled, read: Callable[[int], Page]) -> list[Page]:
    """Read the pages. One that fails becomes a gap, and the rest are kept."""
    pages = []
    for number in numbers:
        if isinstance(known := settled.get(number), Page):
            pages.append(known)
            continue
        watchdog.allow(limits.PAGE_SECONDS, number)
        started = time.monotonic()
        try:
            pages.append(Page(number, gap=known) if known else read(number))
        except UnreadableError as error:
            pages.append(Page(number, gap=error.gap))
        # Decoders raise every kind of exception on a damaged page.
        except Exception as error:
            log("the reader failed", number, error)
            pages.append(Page(number, gap=failed(error)))
        gap = pages[-1].gap
        log(gap.cause if gap else f"read in {time.monotonic() - started:.2f} s", number)
    return pages
