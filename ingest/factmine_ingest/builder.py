"""The one writer of a document's text and offsets."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum

from msgspec.structs import replace

from factmine_ingest.characters import END, NOTE_MARK, STRUCK, clean
from factmine_ingest.document import (
    APART,
    IN_A_DRAWING,
    ROWS,
    Anchor,
    Aside,
    Block,
    Caveat,
    Document,
    Graphic,
    Kind,
    Span,
)
from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Locator, Paragraph, Unit

Piece = tuple[str, Locator]
"""Text from one place. Pieces join as they are, so each brings its own spaces."""


class Doubted(str):
    """Text of a piece that may not be what its reader sees. Its block gets a caveat."""

    why: str

    @classmethod
    def of(cls, text: str, why: str) -> "Doubted":
        doubted = cls(text)
        doubted.why = why
        return doubted


class Merged(Enum):
    """A place in a table that is covered by a cell which begins elsewhere."""

    ABOVE = "above"
    LEFT = "left"


TableCell = Sequence[Piece] | Merged
Doubt = tuple[str, bool]
"""The `why` and `is_grave` of a caveat."""

_DOUBT_OF = {
    Kind.COMMENT: ("it is a comment on the document, and not its text", True),
    Kind.FIGURE: (IN_A_DRAWING, True),
}
_ASIDE = re.compile(f"([{STRUCK}{NOTE_MARK}])([^{END}]*){END}")
_STRAY_MARKS = dict.fromkeys(map(ord, STRUCK + NOTE_MARK + END))


class Builder:
    """Readers add blocks in reading order, then call `finish`."""

    def __init__(self) -> None:
        self.gaps: list[Gap] = []
        self.left_out: Counter[str] = Counter()
        self.unselected: list[int] = []
        self.graphics: list[Graphic] = []
        self._parts: list[str] = []
        self._length = 0
        self._blocks: list[Block] = []
        self._anchors: list[Anchor] = []
        self._asides: list[Aside] = []
        self._doubts: tuple[Doubt, ...] = ()
        self._caveats: list[Caveat] = []
        self._apart: dict[tuple[Kind, object], tuple[Sequence[Piece], tuple[Doubt, ...]]] = {}

    def add(self, kind: Kind, pieces: Sequence[Piece], level: int = 0) -> None:
        """A header or a footer is kept once, however often it is added."""
        if not _has_text(pieces):
            return
        if kind in APART:
            wording = " ".join("".join(text for text, _ in pieces).split())
            key = wording if kind is Kind.MARGIN else len(self._apart)
            self._apart.setdefault((kind, key), (pieces, self._doubts))
        else:
            self._add_block(kind, [pieces], level)

    def add_table(self, rows: Iterable[Sequence[TableCell]], header_rows: int = 0) -> None:
        """Add rows of cells, less the rows and columns that are empty throughout."""
        grid = list(rows)
        kept = [(y, row) for y, row in enumerate(grid) if any(map(_has_text, row))]
        used = sorted({x for _, row in kept for x, cell in enumerate(row) if _has_text(cell)})
        origins = cell_origins(grid)
        wanted = set(origins.values())
        spans: dict[tuple[int, int], Span] = {}
        for index, (y, row) in enumerate(kept):
            columns = [x for x in used if x < len(row)]
            cells = [_pieces(row[x]) for x in columns]
            if len(used) == 1:
                self._add_block(Kind.PARAGRAPH, cells, 0)
                continue
            self._add_block(Kind.ROW if index else Kind.FIRST_ROW, cells, 0)
            if origins or y < header_rows:
                block = self._blocks[-1]
                for x, span in zip(columns, block.cells, strict=True):
                    if (y, x) in wanted and span.end > span.start:
                        spans[y, x] = span
                covered = ((n, origins.get((y, x))) for n, x in enumerate(columns))
                merged = tuple((n, spans[origin]) for n, origin in covered if origin in spans)
                self._blocks[-1] = replace(block, merged=merged, is_header=y < header_rows)

    @contextmanager
    def doubting(self, why: str, *, is_grave: bool) -> Iterator[None]:
        """Put a caveat on each block that is added meanwhile."""
        before, self._doubts = self._doubts, (*self._doubts, (why, is_grave))
        try:
            yield
        finally:
            self._doubts = before

    def has_text(self) -> bool:
        return self._length > 0

    def finish(self, unit: Unit, extent: int, *, is_encoding_guessed: bool = False) -> Document:
        for wanted in APART:
            for (kind, _), (pieces, doubts) in self._apart.items():
                if kind is wanted:
                    self._doubts = doubts
                    self._add_block(kind, [pieces], 0)
        return Document(
            "".join(self._parts),
            tuple(self._blocks),
            tuple(self._anchors),
            unit,
            extent,
            tuple(self.gaps),
            tuple(sorted((+self.left_out).items())),
            tuple(self.unselected),
            is_encoding_guessed,
            tuple(self._caveats),
            graphics=tuple(self.graphics),
        )

    def _add_block(self, kind: Kind, cells: Sequence[Sequence[Piece]], level: int) -> None:
        if self._blocks:
            self._write("\n\n")
        self._asides = []
        spans: list[Span] = []
        for pieces in cells:
            if spans:
                self._write("\t")
            start = self._length
            if kind is Kind.CODE:
                self._write_verbatim(pieces)
            else:
                self._write_flowing(pieces)
            spans.append(Span(start, self._length))
        whole = Span(spans[0].start, self._length)
        columns = tuple(spans) if kind in ROWS else ()
        self._blocks.append(Block(kind, whole, level, columns, tuple(self._asides)))
        doubts = (*self._doubts, _DOUBT_OF[kind]) if kind in _DOUBT_OF else self._doubts
        self._caveats += (Caveat(whole, *doubt) for doubt in doubts)
        if whys := [text.why for pieces in cells for text, _ in pieces if type(text) is Doubted]:
            self._caveats += (Caveat(whole, why, False) for why in dict.fromkeys(whys))

    def _write_verbatim(self, pieces: Sequence[Piece]) -> None:
        for text, locator in pieces:
            self._write_words("", clean(text).translate(_STRAY_MARKS), locator)

    def _write_flowing(self, pieces: Sequence[Piece]) -> None:
        """Write with single spaces and line breaks between words, and none at either end."""
        start = self._length
        pending = ""
        for text, locator in pieces:
            if text.isascii() and text.isprintable() and text[:1].strip() and "  " not in text:
                # Nearly every printed line is this plain, and needs none of the work below.
                words = text.rstrip()
                self._write_words(pending if self._length > start else "", words, locator)
                pending = text[len(words) :]
                continue
            parts = _ASIDE.split(clean(text))
            for index in range(0, len(parts), 3):
                part = parts[index] if len(parts) == 1 else parts[index].translate(_STRAY_MARKS)
                for row, line in enumerate(part.split("\n")):
                    pending = "\n" if row else pending or (" " if line[:1].isspace() else "")
                    if words := " ".join(line.split()):
                        self._write_words(pending if self._length > start else "", words, locator)
                        pending = " " if line[-1].isspace() else ""
                if index + 1 < len(parts):
                    self._set_aside(parts[index + 2], struck=parts[index + 1] == STRUCK)

    def _set_aside(self, text: str, *, struck: bool) -> None:
        last = self._asides[-1] if self._asides else None
        if struck and last and last.struck and last.offset == self._length:
            text = f"{self._asides.pop().text} {text}"
        self._asides.append(Aside(self._length, " ".join(text.split()), struck))

    def _write_words(self, space: str, words: str, locator: Locator) -> None:
        start = self._length + len(space)
        if not self._anchors or self._anchors[-1].locator != locator:
            self._anchors.append(Anchor(start, locator))
        self._parts.append(space + words)
        self._length = start + len(words)

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)


def renumbered(document: Document) -> Document:
    """Number the paragraphs from 1, closing the holes left by elements that hold no text."""
    used = sorted({anchor.locator.number for anchor in document.anchors})
    places = {old: Paragraph(new) for new, old in enumerate(used, start=1)}
    anchors = tuple(
        replace(anchor, locator=places[anchor.locator.number]) for anchor in document.anchors
    )
    return replace(document, anchors=anchors, extent=max(len(used), 1))


def cell_origins(rows: Sequence[Sequence[TableCell]]) -> dict[tuple[int, int], tuple[int, int]]:
    """Map each covered place to the row and column in which its cell begins."""
    origins: dict[tuple[int, int], tuple[int, int]] = {}
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if isinstance(cell, Merged):
                before = (y - 1, x) if cell is Merged.ABOVE else (y, x - 1)
                origins[y, x] = origins.get(before, before)
    return origins


def _pieces(cell: TableCell) -> Sequence[Piece]:
    return () if isinstance(cell, Merged) else cell


def _has_text(cell: TableCell) -> bool:
    pieces = _pieces(cell)
    return bool(pieces) and (
        pieces[0][0][:1].isalnum() or any(clean(text).strip() for text, _ in pieces)
    )
