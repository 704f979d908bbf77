"""Recognise a table of contents, whose lines would otherwise pass for headings."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from factmine_ingest.languages import WORDS
from factmine_ingest.layout.page_model import Row, text_of

_FOLIO = re.compile(r"\d{1,4}|[ivx]{1,5}")
CONTENTS_TITLE = WORDS.regex("layout.contents_titles")
_MOST_PHRASES = 4
"""An entry holds at most a word such as "Annex", a number, the title and the page."""
_TALLEST_ENTRY = 3
"""The most rows that one entry takes."""
_TITLE_REACH = 3
"""The number of rows above the first entry in which the title is sought."""
_OUT_OF_ORDER = 0.1
"""The share of entries that may name an earlier page, as where an annex counts afresh."""
_FILLED = 0.75
"""The share of a page's top rows that are entries, if a list goes on there."""
_LEAST_PAGES = 4
"""Fewer different numbers may be a table's values."""


def split_contents(rows: list[Row]) -> Iterator[tuple[bool, list[Row]]]:
    """Yield stretches of rows, each with whether it is a list of contents."""
    entries = [index for index, row in enumerate(rows) if _is_entry(row)]
    listed: set[int] = set()
    for group in _groups(entries):
        if _is_contents(rows, group):
            listed.update(range(group[0], group[-1] + 1))
    for is_contents, indexed in groupby(enumerate(rows), key=lambda pair: pair[0] in listed):
        yield is_contents, [row for _, row in indexed]


def _is_entry(row: Row) -> bool:
    return (
        1 < len(row) <= _MOST_PHRASES
        and _FOLIO.fullmatch(row[-1].text) is not None
        and any(map(str.isalpha, row[-2].text))
    )


def _groups(entries: list[int]) -> list[list[int]]:
    """Group the entries that follow one another, allowing for titles that wrap."""
    groups: list[list[int]] = []
    for index in entries:
        if groups and index - groups[-1][-1] <= _TALLEST_ENTRY:
            groups[-1].append(index)
        else:
            groups.append([index])
    return groups


def _is_contents(rows: list[Row], group: list[int]) -> bool:
    pages = [int(rows[i][-1].text) for i in group if rows[i][-1].text.isdecimal()]
    steps = [after - before for before, after in pairwise(pages)]
    if len(group) < 2 or sum(step < 0 for step in steps) > _OUT_OF_ORDER * len(steps):
        return False
    led = sum(rows[index][-2].leader for index in group) > 0.5 * len(group)
    above = rows[max(group[0] - _TITLE_REACH, 0) : group[0]]
    titled = any(CONTENTS_TITLE.fullmatch(text_of(row)) for row in above)
    # A list that goes on from the page before has neither, but fills the top of its page.
    fills_top = group[0] < 2 and len(group) > _FILLED * (group[-1] + 1)
    return led or titled or (fills_top and len(set(pages)) >= _LEAST_PAGES)
