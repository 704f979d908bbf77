"""Check that every word of a page ended somewhere."""

import re
from collections import Counter

from factmine_ingest.document import Kind
from factmine_ingest.layout.page_model import LaidPassage, Part, Row, lines_of, text_of
from factmine_ingest.layout.phrases import as_line

_WORD = re.compile(r"\w+")
_UNPLACED = "the layout of its page was not understood"


def leftovers(rows: list[Row], parts: list[Part]) -> list[LaidPassage]:
    """Return the rows with a word that is in none of the parts, each as a passage in doubt."""
    printed = text_of(phrase for row in rows for phrase in row)
    placed = text_of(lines_of(parts))
    if _ink(placed) >= _ink(printed):
        return []
    lost = Counter(_WORD.findall(printed)) - Counter(_WORD.findall(placed))
    words = [Counter(_WORD.findall(text_of(row))) for row in rows] if lost else []
    unplaced = []
    # Common words stand in other rows too, so those that lost the most account for them first.
    for n in sorted(range(len(words)), key=lambda n: (words[n] - lost).total()):
        if words[n] & lost:
            lost -= words[n]
            unplaced.append(n)
    return [
        LaidPassage(Kind.PARAGRAPH, [as_line(rows[n])], doubt=_UNPLACED) for n in sorted(unplaced)
    ]


def _ink(text: str) -> int:
    return len(text) - text.count(" ")
