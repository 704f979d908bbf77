"""Find headings and their levels from the outline, the numbering and the type."""

from collections import Counter, defaultdict
from itertools import pairwise

from factmine_ingest.characters import squash
from factmine_ingest.document import Kind
from factmine_ingest.layout.contents import CONTENTS_TITLE
from factmine_ingest.layout.page_model import BOLD, LaidPassage, TextRun, body_size, text_of
from factmine_ingest.layout.tolerances import SENTENCE_SPACES
from factmine_ingest.markers import BULLET, could_be_title, is_numbered_title, section_depth

_MOST_LINES = 3
_BODY_COLOR = 0.2
"""A colour is the running text's if more than this share of all lines have it."""

# The least size of a heading, as a multiple of the body's.
_LARGE = 1.12
_LARGE_IN_SCAN = 1.3
"""OCR only estimates sizes."""
_LEAST_IF_BOLD = 0.94
"""Smaller bold type is a caption's or a label's."""
_LEAST_IF_COLORED = 1.04
"""Links are coloured too, but no larger."""

OutlineEntry = tuple[int, str, int]
"""Level, title and page, as in a PDF's bookmarks."""

_Type = tuple[float, bool, bool]
"""Size, boldness and capitals; the greater is the more prominent."""


def mark_headings(passages: list[LaidPassage], outline: list[OutlineEntry]) -> None:
    """Set the kind and level of the passages that are headings."""
    body = _BodyType([line for passage in passages for line in passage.lines])
    bookmarks: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for level, title, page in outline:
        bookmarks[page].append((level, squash(title)))
    candidates = [p for p in passages if p.kind in (Kind.PARAGRAPH, Kind.ITEM)]
    clauses = {_parent(p.lines[0].text) for p in candidates if _is_clause(text_of(p.lines))}
    headings: list[tuple[LaidPassage, int]] = []
    contents: _Type | None = None
    for passage in candidates:
        text = text_of(passage.lines)
        if contents and _type(passage) < contents and could_be_title(text):
            passage.kind = Kind.CONTENTS  # It is listed with no page number.
            continue
        contents = None
        if len(passage.lines) > _MOST_LINES:
            continue
        place = passage.lines[0].place
        listed = _bookmark_level(text, bookmarks[place.number if place else 0])
        if _is_heading(passage, text, body, clauses) or listed:
            headings.append((passage, section_depth(text) or listed))
            contents = _type(passage) if CONTENTS_TITLE.fullmatch(text) else None
    _assign_levels(headings)


class _BodyType:
    """How the running text is set, against which a heading stands out."""

    def __init__(self, lines: list[TextRun]) -> None:
        self._size = body_size(lines)
        self._bold = sum(len(line.text) * (1 if line.style & BOLD else -1) for line in lines) > 0
        colors = Counter(line.color for line in lines)
        self._colors = {
            color for color, count in colors.items() if count > _BODY_COLOR * len(lines)
        }

    def is_large(self, passage: LaidPassage) -> bool:
        first = passage.lines[0]
        scanned = first.place is not None and first.place.ocr_angle is not None
        return first.size > (_LARGE_IN_SCAN if scanned else _LARGE) * self._size

    def is_prominent(self, passage: LaidPassage) -> bool:
        first = passage.lines[0]
        bold = not self._bold and all(line.style & BOLD for line in passage.lines)
        return (
            self.is_large(passage)
            or (bold and first.size > _LEAST_IF_BOLD * self._size)
            or (first.color not in self._colors and first.size > _LEAST_IF_COLORED * self._size)
        )


def _is_heading(passage: LaidPassage, text: str, body: _BodyType, clauses: set[str]) -> bool:
    """Judge by type and numbering. `clauses` has the sections that hold numbered sentences."""
    is_logo = passage.in_picture and " " not in text
    if body.is_prominent(passage) and not is_logo:
        return _reads_as_heading(text, large=body.is_large(passage))
    return is_numbered_title(text) and _parent(text) not in clauses


def _is_clause(text: str) -> bool:
    return section_depth(text) > 1 and not could_be_title(text)


def _parent(text: str) -> str:
    """Return `3.1` for `3.1.4 ...`. Among numbered sentences, a short entry is no title."""
    return text.partition(" ")[0].rstrip(".").rpartition(".")[0]


def _bookmark_level(text: str, bookmarks: list[tuple[int, str]]) -> int:
    """Return the level of the bookmark that names this text, with or without its number."""
    is_sentence = text[0].islower() and text.count(" ") > SENTENCE_SPACES
    if not bookmarks or is_sentence or not could_be_title(text.rstrip(".")):
        return 0
    whole, unnumbered = squash(text), squash(text.partition(" ")[2]) if section_depth(text) else ""
    for index, (level, title) in enumerate(bookmarks):
        if title and title in (whole, unnumbered):
            del bookmarks[index]
            return level
    return 0


def _reads_as_heading(text: str, *, large: bool) -> bool:
    if BULLET.match(text) or (text[0].islower() and not large):
        return False
    numbered = section_depth(text) > 0
    return could_be_title(text) and (large or numbered or not text.endswith((":", ".")))


def _type(passage: LaidPassage) -> _Type:
    line = passage.lines[0]
    return round(line.size), bool(line.style & BOLD), line.text.isupper() and " " in line.text


def _assign_levels(headings: list[tuple[LaidPassage, int]]) -> None:
    """Where neither number nor outline gives a level, go one below the last stronger heading."""
    stated: defaultdict[_Type, Counter[int]] = defaultdict(Counter)
    for passage, level in headings:
        if level:
            stated[_type(passage)][level] += 1
    open_headings: list[tuple[_Type, int]] = []
    within = _enclosing_depths([passage.lines[0].text for passage, _ in headings])
    for (passage, level), depth_around in zip(headings, within, strict=True):
        heading_type = _type(passage)
        if not level and len(stated[heading_type]) == 1:
            (level,) = stated[heading_type]
        if not level:
            stronger = [depth for other, depth in open_headings if other > heading_type]
            level = stronger[-1] + 1 if stronger else min(stated[heading_type], default=1)
            level = max(level, depth_around + 1)
        open_headings = [(other, depth) for other, depth in open_headings if depth < level]
        open_headings.append((heading_type, level))
        passage.kind, passage.level = Kind.HEADING, level


def _enclosing_depths(titles: list[str]) -> list[int]:
    """Between 2.1 and 2.2, section 2 is still open, however large a figure's title is set."""
    depths = [0] * len(titles)
    numbered = [n for n, title in enumerate(titles) if section_depth(title) > 1]
    for before, after in pairwise(numbered):
        if _parent(titles[before]) == _parent(titles[after]):
            depths[before + 1 : after] = [section_depth(titles[after]) - 1] * (after - before - 1)
    return depths
