"""Find the entries of a list of contents that the file does not mark as such."""

import re
from collections.abc import Sequence

from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Block, Document, Kind, Span

_TITLE = WORDS.regex("requirements.contents_titles")
_ENTRY = re.compile(r"([^\W\d].*?)[\s.|]+(\d{1,3})[\s|]*$", re.DOTALL)
_LEAST_ENTRIES = 3
_LEAST_RISING = 6
"""This many numbers do not rise by chance, even if they could be counts of parts."""
_LONGEST_TITLE, _LONGEST_ENTRY = 30, 200


def is_contents_title(document: Document, block: Block) -> bool:
    is_short = block.span.end - block.span.start < _LONGEST_TITLE
    return is_short and _TITLE.fullmatch(document[block.span].strip(" :|\t")) is not None


def contents_entries(document: Document) -> list[Span]:
    """Return the lines under a title such as "Contents" that end in rising page numbers."""
    found: list[Span] = []
    for index, block in enumerate(document.blocks):
        if is_contents_title(document, block):
            entries = _entries(document, document.blocks[index + 1 :])
            if len(entries) >= _LEAST_ENTRIES and _lists_headings(document, entries):
                found += entries
    return found


def _entries(document: Document, blocks: Sequence[Block]) -> dict[Span, str]:
    """Return the span of each entry, with its title in lower case."""
    entries: dict[Span, str] = {}
    last = 0
    for block in blocks:
        text = document[block.span].lower()
        if len(text) > _LONGEST_ENTRY or (text.endswith(".") and text.count(" ") > 8):
            break
        if block.kind is Kind.HEADING:
            # The body begins with the heading that the list begins with.
            if entries and text.endswith(next(iter(entries.values()))):
                break
        elif (entry := _ENTRY.search(text)) and int(entry[2]) >= last:
            entries[block.span], last = entry[1], int(entry[2])
    return entries


def _lists_headings(document: Document, entries: dict[Span, str]) -> bool:
    """Tell a list of headings from a kit's parts and counts, which no contract lists."""
    rest = document.text[max(entries).end :].lower()
    recurring = sum(f"{title}\n" in rest or f"{title}." in rest for title in entries.values())
    is_agreement = WORDS.phrases("agreements.itself").search(document.text) is not None
    numbers = {document[span].split()[-1] for span in entries}
    return is_agreement or len(numbers) >= _LEAST_RISING or 2 * recurring > len(entries)
