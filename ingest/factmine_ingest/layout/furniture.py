"""Keep running headers and page numbers out of the text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise, product
from math import ceil

from msgspec import Struct

from factmine_ingest.languages import WORDS
from factmine_ingest.layout.page_model import BOLD, Row, Rule, TextRun, body_size, text_of
from factmine_ingest.layout.tolerances import LARGER_TYPE, SAME_EDGE, SENTENCE_SPACES
from factmine_ingest.markers import MARKER, NOTE_START

_MARGIN = 0.17
"""The share of a page's height, at each end, in which furniture may stand."""
_OUTER_MARGIN = 0.075
"""The share of a page's height, at each end, that the body hardly ever enters."""
_MOST_ROWS = 5
_MOST_PAGES = 0.7
"""The share of pages on which large type must repeat."""
_LONE_GAP = 2.4
"""The least gap from the body to a header that no other page confirms, in type sizes."""
_LEAST_BODY_ROWS = 4
_NUMBER = re.compile(r"\d{1,6}")
PAGE_NUMBER = re.compile(
    rf"[-–—\[ ]*(?:{WORDS.pattern('layout.page')}\s*)?"
    r"(?:(?:[A-Z]{1,2}-)?\d{1,4}|(?-i:[ivx]{1,5}))"
    rf"(?:\s*(?:/|{WORDS.pattern('layout.before_page_count')})\s*\d{{1,4}})?[-–—\] ]*",
    re.IGNORECASE,
)

_NAMES_PAGE = re.compile(
    rf"\b{WORDS.pattern('layout.page')}|\d\s*(?:/|{WORDS.pattern('layout.before_page_count')})\s*\d"
)

# When a row counts as repeated.
_LEAST_REPEATS = 3
_FEW_PAGES = 6
"""With fewer pages, two repeats must do, as odd and even pages may differ."""
_SAME_DEPTH = 0.5
"""How much a header's distance from the edge may vary, in type sizes."""
_FOLIO_MARGIN = 0.1
"""A bare number more than this share of the page's height from the top may be a chapter's."""

# Type, as multiples of the body's size.
_SMALL_TYPE = 0.95
_BODY_TYPE = 1.02
_LARGEST_HEADER = 1.5
"""The largest type of a header in the outer margin, where a title seldom stands."""

# Text, in characters.
_LONGEST_MARK = 3
"""Text this short is a logo's letters or a number, whose size says nothing of the row."""
_LONGEST_FOLIO = 4
"""A page's number may be set large."""
_LONGEST_CELL = 8
"""Text this short may repeat in a table's rows by chance."""

# Distances from a repeated row to the body, in type sizes.
_ATTACHED = 1.5
"""A closer row is a line of the body."""
_FARTHEST_HEADER_ROW = 5
"""A row up to this far away may head a table."""

_Key = tuple[bool, str]


class Sheet(Struct):
    """The rows of one page, from which furniture is moved to `margin`."""

    number: int
    rows: list[Row]
    height: float
    down: list[Rule]
    margin: list[Row] = []


class _Repeats(Struct):
    """Where each text stands in the margins, and on how many pages a running one must."""

    seen: dict[_Key, list[tuple[int, float]]]
    needed: int
    needed_if_large: int
    """Large type must be on most pages, since a chapter's or a slide's title may recur."""


def strip_furniture(sheets: list[Sheet]) -> None:
    """Furniture repeats at one height, counts with the page, and stands apart from the body."""
    body = body_size(phrase for sheet in sheets for row in sheet.rows for phrase in row)
    needed = 2 if len(sheets) < _FEW_PAGES else _LEAST_REPEATS
    repeats = _Repeats(_sightings(sheets), needed, ceil(_MOST_PAGES * len(sheets)))
    running = []
    for sheet in sheets:
        for top in (True, False):
            edge = _edge(sheet, top)
            count = 0
            while count < len(edge) and _is_running(edge[count], sheet, top, repeats, body):
                count += 1
            running.append((sheet, top, count))
    _peel_running(running, body)
    _strip_section_titles(sheets, needed, body)
    _strip_closing_numbers(sheets, needed, body)
    for sheet in sheets:
        if len(sheets) < needed + 1 or sheet.number == 1:
            for top in (True, False):
                _peel(sheet, top, _lone_rows(sheet, top, body), body)


def _sightings(sheets: list[Sheet]) -> dict[_Key, list[tuple[int, float]]]:
    """Return for each text in a margin its pages, and its distance from their edge."""
    seen: defaultdict[_Key, list[tuple[int, float]]] = defaultdict(list)
    for sheet, top in product(sheets, (True, False)):
        for row in _edge(sheet, top):
            for key in {key for phrase in row for key in running_keys(phrase, sheet)}:
                seen[top, key].append((sheet.number, _depth(row, sheet, top)))
    # A heading that recurs through the text opens some pages by chance.
    inner = (row for sheet in sheets for row in sheet.rows[_MOST_ROWS:-_MOST_ROWS])
    within = Counter(row[0].text.casefold() for row in inner if len(row) == 1)
    for (top, key), places in seen.items():
        if top and within[key] > max(len(places), _LEAST_REPEATS):
            places.clear()
    return seen


def _peel_running(running: list[tuple[Sheet, bool, int]], body: float) -> None:
    """A row that stands apart on most pages is no table's header where one begins close to it."""
    votes: Counter[str] = Counter()
    for sheet, top, count in running:
        rows = _rows_inwards(sheet, top)
        if 0 < count < len(rows):
            is_body = _belongs_to(rows[count - 1], rows[count], sheet, body)
            votes[text_of(rows[count - 1])] += -1 if is_body else 1
    for sheet, top, count in running:
        rows = _rows_inwards(sheet, top)
        if 0 < count < len(rows) and votes[text_of(rows[count - 1])] > 1:
            _move_to_margin(sheet, top, count)
        else:
            _peel(sheet, top, min(count, len(rows)), body)


def _strip_section_titles(sheets: list[Sheet], needed: int, body: float) -> None:
    """A header that names a one-page section never repeats, but stands where the others do."""
    slots = Counter(_slot(row) for sheet in sheets for row in sheet.margin)
    for sheet in sheets:
        for top in (True, False):
            for row in _edge(sheet, top)[:1]:
                if slots[_slot(row)] >= needed and not _is_sentence(text_of(row)):
                    _peel(sheet, top, 1, body)


def _strip_closing_numbers(sheets: list[Sheet], needed: int, body: float) -> None:
    """A page that was printed from the web has its number under the text, however short that is."""
    offsets = [
        (sheet, int(row[0].text) - sheet.number)
        for sheet in sheets
        for row in sheet.rows[-1:]
        if len(row) == 1 and _NUMBER.fullmatch(row[0].text)
    ]
    counts = Counter(offset for _, offset in offsets)
    for sheet, offset in offsets:
        if counts[offset] >= needed:
            _peel(sheet, False, 1, body)


def _lone_rows(sheet: Sheet, top: bool, body: float) -> int:
    """Count the rows of furniture with no other page to go by.

    They are in plain type, in the outer margin, and well apart from the body.
    """
    rows = _rows_inwards(sheet, top)
    for count, (row, inner) in enumerate(pairwise(rows[: len(rows) - _LEAST_BODY_ROWS + 1]), 1):
        size = max(phrase.size for phrase in row)
        is_small = size < _SMALL_TYPE * body
        is_plain = size < _BODY_TYPE * body and not any(phrase.style & BOLD for phrase in row)
        text = text_of(row)
        if (
            _depth(row, sheet, top) > _OUTER_MARGIN * sheet.height
            or not (is_small or (is_plain and not _is_sentence(text)))
            or MARKER.match(text)
            or NOTE_START.match(text)
        ):
            return 0
        if abs(inner[0].base - row[0].base) > _LONE_GAP * body:
            return count
    return 0


def _slot(row: Row) -> tuple[int, int, int]:
    return round(row[0].base), round(row[0].size), row[0].style


def _rows_inwards(sheet: Sheet, top: bool) -> list[Row]:
    return sheet.rows if top else sheet.rows[::-1]


def _edge(sheet: Sheet, top: bool) -> list[Row]:
    """Return the rows in one margin, outermost first."""
    rows = sheet.rows[:_MOST_ROWS] if top else sheet.rows[: -_MOST_ROWS - 1 : -1]
    return [row for row in rows if _depth(row, sheet, top) < _MARGIN * sheet.height]


def _depth(row: Row, sheet: Sheet, top: bool) -> float:
    return row[0].base if top else sheet.height - row[0].base


def running_keys(phrase: TextRun, sheet: Sheet) -> Iterator[str]:
    """Yield the text as it stands, and with each number in turn read as a page number."""
    text, page = phrase.text.casefold(), sheet.number
    yield text
    # Articles and ids that open their pages keep step with them by chance.
    opens_body = _OUTER_MARGIN < phrase.base / sheet.height < _MARGIN
    if opens_body and not (_NAMES_PAGE.search(text) or PAGE_NUMBER.fullmatch(text)):
        return
    for number in _NUMBER.finditer(text):
        yield f"{text[: number.start()]}\0{int(number[0]) - page}\0{text[number.end() :]}"


def _is_running(row: Row, sheet: Sheet, top: bool, repeats: _Repeats, body: float) -> bool:
    """Return whether the row is a page number, or repeats at this height on other pages."""
    depth = _depth(row, sheet, top)
    text = text_of(row)
    if PAGE_NUMBER.fullmatch(text) and (not top or depth < _FOLIO_MARGIN * sheet.height):
        return True
    outer = depth < _OUTER_MARGIN * sheet.height
    size = _type_size(row)
    needed = repeats.needed
    if size > (_LARGEST_HEADER if outer else LARGER_TYPE) * body and len(text) > _LONGEST_FOLIO:
        if sheet.number == 1:
            return False  # There it is the title.
        needed = max(needed, repeats.needed_if_large)
    if _is_sentence(text) and size > _SMALL_TYPE * body and not outer:
        return False

    def recurs(key: str) -> bool:
        level = (
            1 for _, other in repeats.seen[top, key] if abs(other - depth) < _SAME_DEPTH * size
        )
        return sum(islice(level, needed)) >= needed

    repeated = [phrase for phrase in row if any(recurs(key) for key in running_keys(phrase, sheet))]
    if len(repeated) == len(row):
        return True
    return (outer or not top or size < body) and _names_section(row, repeated)


def _type_size(row: Row) -> float:
    return max(p.size for p in row if len(p.text) > _LONGEST_MARK or p is row[0])


def _names_section(row: Row, repeated: list[TextRun]) -> bool:
    """A header may name the current section beside its constant part; a table row may not."""
    changing = [phrase for phrase in row if phrase not in repeated]
    return (
        any(len(p.text) > _LONGEST_CELL or PAGE_NUMBER.fullmatch(p.text) for p in repeated)
        and not any(_is_sentence(p.text) for p in changing)
        and not (MARKER.fullmatch(row[0].text) and len(row) > 1)
    )


def _is_sentence(text: str) -> bool:
    return text.endswith(".") and text.count(" ") >= SENTENCE_SPACES


def _peel(sheet: Sheet, top: bool, count: int, body: float) -> None:
    """Move off up to `count` outer rows, as far as the last one that stands apart."""
    rows = _rows_inwards(sheet, top)
    if count == len(rows) and not all(PAGE_NUMBER.search(text_of(row)) for row in rows):
        count -= 1  # Repeated words that are all a page holds are its content.
    while 0 < count < len(rows) and _belongs_to(rows[count - 1], rows[count], sheet, body):
        count -= 1
    if count > 0:
        _move_to_margin(sheet, top, count)


def _move_to_margin(sheet: Sheet, top: bool, count: int) -> None:
    rows = _rows_inwards(sheet, top)
    sheet.margin += rows[:count]
    sheet.rows = rows[count:] if top else rows[count:][::-1]


def _belongs_to(row: Row, inner: Row, sheet: Sheet, body: float) -> bool:
    """Return whether a repeated row is part of the body beside it, like a table's header row."""
    low, high = sorted((row[0].middle, inner[0].middle))
    texts = text_of(row), *(phrase.text for phrase in row)
    names_page = any(PAGE_NUMBER.fullmatch(t) and _NAMES_PAGE.search(t.casefold()) for t in texts)
    if names_page or low > (1 - _OUTER_MARGIN) * sheet.height:
        return False
    if high - low < _ATTACHED * min(body, row[0].size):
        return True
    if len(row) < 2 or high - low > _FARTHEST_HEADER_ROW * body:
        return False
    if any(r.start < low and high < r.end and row[0].x1 < r.at < row[-1].x0 for r in sheet.down):
        return True
    aligned = sum(
        any(abs(a.x0 - b.x0) < SAME_EDGE or abs(a.centre - b.centre) < SAME_EDGE for b in inner)
        for a in row
    )
    return aligned >= 2
