"""Make one document of laid-out pages."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import zip_longest

from msgspec.structs import replace

from factmine_ingest.builder import Builder, Doubted, Piece, TableCell
from factmine_ingest.document import Document, Kind
from factmine_ingest.gaps import Gap
from factmine_ingest.layout.continuation import join_broken_parts
from factmine_ingest.layout.headings import OutlineEntry, mark_headings
from factmine_ingest.layout.hyphens import LineJoiner
from factmine_ingest.layout.page_model import (
    LaidFigure,
    LaidPage,
    LaidPassage,
    LaidTable,
    TextRun,
    lines_of,
    text_of,
)
from factmine_ingest.layout.table_rows import is_unfinished
from factmine_ingest.layout.tolerances import ROUNDING
from factmine_ingest.locators import Unit
from factmine_ingest.markers import BULLET, LIST_NUMBER, ends_sentence

_DRAWN = "a sign in it is drawn, and was told by its shape"
_LIST_INDENT = 0.8
"""The least indent of a nested list, in type sizes."""
_SPARE_ROOM = 2
"""In type sizes. A cell's line that leaves less after the next word may simply have wrapped."""
_MONO_WIDTH = 0.6
"""The width of a typewriter's character, in type sizes."""


def assemble(pages: list[LaidPage], extent: int, outline: list[OutlineEntry]) -> Document:
    """Join the pages into a document. `extent` counts all of the file's pages, selected or not."""
    parts = [part for page in pages for part in page.parts]
    mark_headings([part for part in parts if isinstance(part, LaidPassage)], outline)
    parts = join_broken_parts(parts)
    joiner = LineJoiner(lambda: "\n".join(line.text for line in lines_of(parts)))
    builder = Builder()
    indents: list[float] = []
    for part in parts:
        doubt = "" if isinstance(part, LaidFigure) else part.doubt
        with builder.doubting(doubt, is_grave=True) if doubt else nullcontext():
            if isinstance(part, LaidTable):
                headers = sum(row.is_header for row in part.rows)
                builder.add_table(_cells(part, joiner), headers)
            elif isinstance(part, LaidFigure):
                builder.add(Kind.FIGURE, list(_flow(part.lines, joiner, lambda *lines: True)))
            else:
                indents = _add_passage(part, indents, joiner, builder)
    for page in pages:
        builder.graphics += page.graphics
        for comment in page.comments:
            builder.add(Kind.COMMENT, [comment])
    _count_unread(pages, extent, builder)
    return builder.finish(Unit.PAGE, extent)


def _add_passage(
    passage: LaidPassage, indents: list[float], joiner: LineJoiner, builder: Builder
) -> list[float]:
    """Add the passage, and return the indents of the lists that are open after it."""
    first = passage.lines[0]
    if passage.kind is Kind.CODE:
        builder.add(Kind.CODE, list(_verbatim(passage.lines)))
        return indents
    level = passage.level
    if passage.kind is Kind.ITEM:
        indents = [*(x for x in indents if x < first.x0 - _LIST_INDENT * first.size), first.x0]
        level = len(indents) - 1
        if bullet := BULLET.match(first.text):
            first.text = first.text[bullet.end() :]
    elif passage.kind is Kind.HEADING or (
        passage.kind is Kind.PARAGRAPH and indents and first.x0 < indents[0] + ROUNDING
    ):
        indents = []
    builder.add(passage.kind, list(_flow(passage.lines, joiner)), level)
    return indents


def _cells(table: LaidTable, joiner: LineJoiner) -> Iterator[list[TableCell]]:
    widths: defaultdict[int, float] = defaultdict(float)
    for row in table.rows:
        for column, cell in enumerate(row.cells):
            if cell and column + 1 not in row.merged:
                widths[column] = max(widths[column], *[line.x1 - line.x0 for line in cell])
    for row in table.rows:
        yield [
            list(_flow(cell, joiner, partial(_ends_line, 0 if row.is_header else widths[column])))
            if cell
            else row.merged.get(column, ())
            for column, cell in enumerate(row.cells)
        ]


def _flow(
    lines: list[TextRun],
    joiner: LineJoiner,
    is_break: Callable[[TextRun, TextRun], bool] | None = None,
) -> Iterator[Piece]:
    for line, following in zip_longest(lines, lines[1:]):
        if following is None:
            text = line.text
        elif is_break and is_break(line, following):
            text = line.text + "\n"
        else:
            text = joiner.ending(line.text, following.text)
        place = line.place
        # Each phrase keeps its own box, which is what parts a label from its value.
        if line.phrases and line.text == text_of(line.phrases):
            for phrase in line.phrases[:-1]:
                assert phrase.place is not None
                yield phrase.text + " ", phrase.place
                text = text[len(phrase.text) + 1 :]
            place = line.phrases[-1].place
        assert place is not None
        is_drawn = any(run.has_drawn_sign for run in line.phrases or [line])
        yield Doubted.of(text, _DRAWN) if is_drawn else text, place


def _ends_line(width: float, line: TextRun, following: TextRun) -> bool:
    """A cell's line ends before a list item, or before a word that would have fitted `width`."""
    ended = ends_sentence(line.text)
    if BULLET.match(following.text):
        return ended or following.text[0] not in "-–—"
    if ended and LIST_NUMBER.match(following.text):
        return True
    if following.text[0].islower() or following.text[0] == "(" or is_unfinished(line.text):
        return False
    word = following.text.find(" ") + 1 or len(following.text)
    needed = (following.x1 - following.x0) * word / len(following.text)
    return line.x1 - line.x0 + (needed + _SPARE_ROOM * following.size) < width


def _verbatim(lines: list[TextRun]) -> Iterator[Piece]:
    left = min(line.x0 for line in lines)
    for index, line in enumerate(lines):
        assert line.place is not None
        indent = " " * round((line.x0 - left) / (_MONO_WIDTH * line.size))
        yield indent + line.text + ("\n" if index + 1 < len(lines) else ""), line.place


def _count_unread(pages: list[LaidPage], extent: int, builder: Builder) -> None:
    numbers: dict[Gap, list[int]] = {}
    for page in pages:
        builder.left_out.update(page.left_out)
        if page.gap:
            numbers.setdefault(page.gap, []).append(page.number)
    builder.gaps += [replace(gap, numbers=tuple(gap_pages)) for gap, gap_pages in numbers.items()]
    builder.unselected += sorted(set(range(1, extent + 1)) - {page.number for page in pages})
