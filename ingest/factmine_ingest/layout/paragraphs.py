"""Group the lines of one column into paragraphs, list items and code."""

import re
from itertools import pairwise

from factmine_ingest.document import Kind
from factmine_ingest.layout.page_model import BOLD, MONO, LaidPassage, Row, TextRun
from factmine_ingest.layout.phrases import as_line
from factmine_ingest.layout.tolerances import SAME_EDGE
from factmine_ingest.markers import BULLET, LIST_NUMBER, MARKER, ends_sentence, is_numbered_title

_CLOSING_TAG = re.compile(r"[(\[][\w, -]{1,12}[)\]]\.?")
"""A tag such as `(M)` or `[REQ-7]`, wrapped on to a line of its own."""
_NOTE_NUMBER = re.compile(r"\(?[⁰¹²³⁴-⁹]")

# Pitches, in type sizes.
_USUAL_LEADING = 1.25
_TIGHTEST_LEADING = 0.9
_WIDEST_LEADING = 2.8
"""The pitch of double spacing in a tall font."""
_LEADING_SLACK = 0.3
"""How far a pitch may exceed the column's leading. More is the space between paragraphs."""
_FORMULA_SLACK = 0.8
"""A tall formula or an exponent pushes the lines of one sentence so much farther apart."""
_CODE_PITCH = 3.2
"""A listing goes on over a blank line."""

# Widths, in type sizes.
_RAGGED_EDGE = 6
"""How far a full line may fall short of the margin."""
_SPARE_ROOM = 1.5
"""A line that leaves less after the next word may have wrapped: that word's width is a guess."""
_LONG_LINE = 22
"""A first line of this width may have wrapped, wherever it ends."""
_NARROWEST_BLOCK = 14
"""Narrower lines are a list or an address, and set no margin."""
_LEAST_INDENT = 0.7

# The share by which the type sizes in one paragraph may differ.
_SAME_SIZE = 0.08
_ROUGHLY_SAME_SIZE = 0.25
"""The tolerance where OCR estimates the sizes, or the words show that the line goes on."""

_SAME_INDENT = 3
"""In points. The numbers of one list differ in width."""
_LONGEST_LEAD_IN = 60
"""In characters. A longer line in other type is a sentence with a link or stress in it."""
_LONGEST_PLAIN_TITLE = 50
"""In characters. A longer numbered line may be a clause that wraps."""


class Column:
    """The measures of a column that its paragraphs are judged against."""

    def __init__(self, rows: list[Row], *, typewritten: bool, scanned: bool) -> None:
        self.typewritten = typewritten
        self.size_tolerance = _ROUGHLY_SAME_SIZE if scanned else _SAME_SIZE
        self.right = max(row[-1].x1 for row in rows)
        pitches = sorted(
            pitch
            for upper, lower in pairwise(rows)
            if lower[0].text[0].islower()
            and _TIGHTEST_LEADING
            < (pitch := (lower[0].base - upper[0].base) / lower[0].size)
            < _WIDEST_LEADING
        )
        self.leading = pitches[len(pitches) // 2] if pitches else _USUAL_LEADING


def find_passages(rows: list[Row], column: Column) -> list[LaidPassage]:
    passages: list[LaidPassage] = []
    for row in rows:
        line = as_line(row)
        if passages and _continues(passages[-1], line, row, column):
            passages[-1].lines.append(line)
        else:
            passages.append(LaidPassage(_kind(line, column), [line]))
    for passage in passages:
        last = passage.lines[-1]
        passage.full = last.x1 > column.right - _RAGGED_EDGE * last.size
    return passages


def _kind(line: TextRun, column: Column) -> Kind:
    if line.style & MONO and not column.typewritten:
        return Kind.CODE
    return Kind.ITEM if BULLET.match(line.text) or LIST_NUMBER.match(line.text) else Kind.PARAGRAPH


def _continues(passage: LaidPassage, line: TextRun, row: Row, column: Column) -> bool:
    last = passage.lines[-1]
    size = max(last.size, line.size)
    pitch = (line.base - last.base) / size
    is_code = _kind(line, column) is Kind.CODE
    if passage.kind is Kind.CODE:
        return is_code and pitch < _CODE_PITCH
    if pitch > column.leading + _FORMULA_SLACK:
        return False
    ended = ends_sentence(last.text)
    runs_on = (not ended and line.text[0].islower()) or bool(_CLOSING_TAG.fullmatch(line.text))
    is_full = last.x1 > column.right - _RAGGED_EDGE * size
    slack = _FORMULA_SLACK if runs_on and is_full else _LEADING_SLACK
    if pitch > column.leading + slack or line.x0 > last.x1 or line.x1 < last.x0:
        return False
    tolerance = _ROUGHLY_SAME_SIZE if runs_on or is_code else column.size_tolerance
    if abs(last.size - line.size) > tolerance * size:
        return False
    had_room = _had_room(passage, line, column)
    if _opens_item(passage, line, row, ended or had_room):
        return False
    return runs_on or not (had_room or _changes_role(passage, line, ended))


def _had_room(passage: LaidPassage, line: TextRun, column: Column) -> bool:
    """Return whether the next word would have fitted, so that the line was broken on purpose."""
    last = passage.lines[-1]
    word = len(line.text.split(" ", 1)[0]) + 1
    width = (line.x1 - line.x0) * min(word / len(line.text), 1)
    right = column.right
    if len(passage.lines) > 1 or last.x1 - last.x0 > _LONG_LINE * last.size:
        # An indented block may have its own right margin.
        block_right = max(line.x1, *(other.x1 for other in passage.lines))
        if block_right - last.x0 > _NARROWEST_BLOCK * last.size and (
            len(passage.lines) > 1 or not ends_sentence(last.text)
        ):
            right = block_right
    elif last.style == line.style and _are_centred(last, line):
        return False  # As in a title.
    return last.x1 + width + _SPARE_ROOM * last.size < right


def _are_centred(a: TextRun, b: TextRun) -> bool:
    return abs(a.centre - b.centre) < SAME_EDGE < abs(a.x0 - b.x0)


def _opens_item(passage: LaidPassage, line: TextRun, row: Row, after_break: bool) -> bool:
    if BULLET.match(line.text):
        return after_break or line.text[0] not in "-–—" or passage.kind is Kind.ITEM
    if _NOTE_NUMBER.match(line.text) and _NOTE_NUMBER.match(passage.lines[0].text):
        return True
    if not MARKER.match(line.text) or " " not in line.text:
        return False
    return _number_opens_item(passage, line, row, after_break)


def _number_opens_item(passage: LaidPassage, line: TextRun, row: Row, after_break: bool) -> bool:
    """A number at the start of a line may also be the wrapped end of a sentence."""
    first, last = passage.lines[0], passage.lines[-1]
    hangs = len(row) > 1 and MARKER.fullmatch(row[0].text) is not None
    sibling = MARKER.match(first.text) is not None and abs(first.x0 - line.x0) < _SAME_INDENT
    listed = LIST_NUMBER.match(line.text) is not None
    capital = not line.text.split(" ", 1)[1][0].islower()
    is_outdented = last.x0 > line.x0 + _SAME_INDENT
    if hangs or (sibling and (is_outdented or (listed and passage.kind is Kind.ITEM))):
        return True
    if sibling and capital and _shape(first.text) == _shape(line.text):
        return True
    return after_break and (sibling or capital or listed)


def _shape(text: str) -> str:
    return re.sub(r"\d+[a-z]?", "0", text.split(" ", 1)[0])


def _changes_role(passage: LaidPassage, line: TextRun, ended: bool) -> bool:
    first, last = passage.lines[0], passage.lines[-1]
    restyled = (last.style ^ line.style) & BOLD or last.color != line.color
    if restyled and (len(passage.lines) == 1 or ended):
        return ended or last.style & BOLD > 0 or len(last.text) < _LONGEST_LEAD_IN
    if len(passage.lines) == 1:
        is_short = len(first.text) < _LONGEST_PLAIN_TITLE
        return is_numbered_title(first.text) and is_short and not line.style & BOLD
    # A first-line indent, or a return from a hanging one.
    return ended and abs(line.x0 - last.x0) > _LEAST_INDENT * line.size
