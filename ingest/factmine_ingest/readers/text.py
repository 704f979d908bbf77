"""Plain text, hard-wrapped or with a line to each paragraph."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from factmine_ingest.builder import Builder, Piece
from factmine_ingest.document import Document, Kind
from factmine_ingest.layout.hyphens import LineJoiner
from factmine_ingest.locators import Lines, Locator, Unit
from factmine_ingest.markers import (
    BULLET,
    LIST_NUMBER,
    MARKER,
    could_be_title,
    ends_sentence,
    is_numbered_title,
    section_depth,
)
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.decoding import count_lines, decode_file

_UNDERLINE = re.compile(r"={3,}|-{3,}|_{3,}|\*{3,}")
_TYPED_BULLET = re.compile(r"[*+]\s+|o\s{2,}")
_LEADER = re.compile(r"(?:\. ?){4}\s*\d+$")
_BOUND = re.compile(r"[<>≤≥±]=? ?\d")
_WIDEST_WRAP = 132


class _TextLine(Struct, frozen=True, gc=False):
    number: int
    indent: int
    text: str


def read(path: Path, options: ReadOptions) -> Document:
    text, is_guess = decode_file(path)
    builder = Builder()
    add_text(builder, text)
    return builder.finish(Unit.LINE, count_lines(text), is_encoding_guessed=is_guess)


def add_text(builder: Builder, text: str, next_place: Callable[[], Locator] | None = None) -> None:
    """`next_place` locates each paragraph of a text whose lines are not those of its file."""
    joiner = LineJoiner(lambda: text)
    indents: list[int] = []
    for lines in _paragraphs(_without_furniture(text)):
        underlined = len(lines) > 1 and _UNDERLINE.fullmatch(lines[-1].text)
        lines = [line for line in lines if not _UNDERLINE.fullmatch(line.text)]
        if not lines:
            continue
        place = next_place() if next_place else None
        pieces: list[Piece] = [
            (joiner.ending(line.text, after.text), place or Lines(line.number, line.number))
            for line, after in zip(lines, [*lines[1:], _TextLine(0, 0, "")], strict=True)
        ]
        first = lines[0]
        bullet = BULLET.match(first.text) or _TYPED_BULLET.match(first.text)
        if _LEADER.search(lines[-1].text):
            builder.add(Kind.CONTENTS, pieces)
        elif len(lines) == 1 and not bullet and _is_heading(first, underlined=bool(underlined)):
            builder.add(Kind.HEADING, pieces, section_depth(first.text) or 1)
        elif bullet or LIST_NUMBER.match(first.text):
            indents = [*(indent for indent in indents if indent < first.indent), first.indent]
            pieces[0] = pieces[0][0][bullet.end() if bullet else 0 :], pieces[0][1]
            builder.add(Kind.ITEM, pieces, len(indents) - 1)
        else:
            indents = []
            builder.add(Kind.PARAGRAPH, pieces)


def _is_heading(line: _TextLine, *, underlined: bool) -> bool:
    text = line.text
    if not could_be_title(text):
        return False
    plain = not ends_sentence(text) and len(text.split()) <= 8
    numbered = section_depth(text) > 0 and line.indent == 0 and text.split()[-1].istitle()
    return underlined or is_numbered_title(text) or (plain and (text.isupper() or numbered))


def _without_furniture(text: str) -> list[_TextLine]:
    """Return the lines, without a header or footer that repeats beside each form feed."""
    raw = text.split("\n")
    lines = [
        _TextLine(number, len(line) - len(line.lstrip()), " ".join(line.split()))
        for number, line in enumerate((line.expandtabs(4) for line in raw), start=1)
    ]
    edges: list[int] = []
    for index in (index for index, line in enumerate(raw) if "\f" in line):
        for nearby in (range(index - 1, max(index - 5, -1), -1), range(index, len(raw))[:5]):
            edges += [other for other in nearby if lines[other].text][:1]
    shapes = {index: re.sub(r"\d+", "", lines[index].text) for index in edges}
    counts = Counter(shapes.values())
    dropped = {i for i, shape in shapes.items() if counts[shape] > 1 and not shape.endswith(".")}
    return [line for index, line in enumerate(lines) if index not in dropped]


def _paragraphs(lines: list[_TextLine]) -> list[list[_TextLine]]:
    widths = sorted(line.indent + len(line.text) for line in lines if line.text)
    width = widths[int(0.95 * len(widths))] if widths else 0
    paragraphs: list[list[_TextLine]] = []
    parted = True
    for line in lines:
        if not line.text:
            parted = True
            continue
        if paragraphs and _continues(paragraphs[-1], line, width, parted=parted):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
        parted = False
    return paragraphs


def _continues(paragraph: list[_TextLine], line: _TextLine, width: int, *, parted: bool) -> bool:
    last = paragraph[-1]
    if BULLET.match(line.text) or _TYPED_BULLET.match(line.text) or _LEADER.search(last.text):
        return False
    if _UNDERLINE.fullmatch(line.text) or _UNDERLINE.fullmatch(last.text):
        return not parted and len(paragraph) == 1 and not _UNDERLINE.fullmatch(last.text)
    return _is_wrapped(paragraph, line, width, parted=parted)


def _is_wrapped(paragraph: list[_TextLine], line: _TextLine, width: int, *, parted: bool) -> bool:
    """Judge by wording, indent and width whether a line goes on with the paragraph's text."""
    last = paragraph[-1]
    ended = ends_sentence(last.text)
    full = last.indent + len(last.text) + len(line.text.partition(" ")[0]) >= width - 8 > 30
    if MARKER.match(line.text) and (ended or not full or MARKER.match(paragraph[0].text)):
        return not parted and line.indent > paragraph[0].indent and not ended
    if not ended and (line.text[0].islower() or _BOUND.match(line.text)):
        return not parted or full
    if ended:
        return not parted and (line.indent > paragraph[0].indent or (full and len(paragraph) > 1))
    return not parted and full and width <= _WIDEST_WRAP
