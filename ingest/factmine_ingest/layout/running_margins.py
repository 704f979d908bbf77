"""Keep each running header and footer once."""

from factmine_ingest.document import Kind
from factmine_ingest.layout.furniture import PAGE_NUMBER, Sheet, running_keys
from factmine_ingest.layout.page_model import LaidPassage
from factmine_ingest.layout.paragraphs import Column, find_passages


def new_margins(sheet: Sheet, seen: set[str]) -> list[LaidPassage]:
    """Return the margin's rows that no earlier page had, page numbers aside."""
    fresh = []
    for row in sorted(sheet.margin, key=lambda row: row[0].base):
        worded = [phrase for phrase in row if not PAGE_NUMBER.fullmatch(phrase.text)]
        keys = [set(running_keys(phrase, sheet)) for phrase in worded]
        if any(map(seen.isdisjoint, keys)):
            fresh.append(worded)
            seen.update(*keys)
    if not fresh:
        return []
    passages = find_passages(fresh, Column(fresh, typewritten=True, scanned=False))
    return [LaidPassage(Kind.MARGIN, passage.lines) for passage in passages]
