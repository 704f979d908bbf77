"""The part of a file's text that a report may hold."""

import json
import zlib
from base64 import b64encode
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator

from factmine_facts.outcomes import Evidence
from factmine_ingest.document import Block, Document, Kind, Span
from factmine_ingest.locators import Locator, PageBox, Unit, parse_evidence_path

_CONTEXT = 350
_FIRST_REACH = 2000
_Piece = list[str | int]


class ShownText:
    """The text of a file's shown units, without the comments and notes that nothing cites."""

    def __init__(
        self, document: Document, is_shown: Callable[[int], bool], cited: Iterable[Evidence]
    ) -> None:
        self._document = document
        self._cited = list(cited)
        # On a page, a note is a footnote in plain sight.
        private = (Kind.COMMENT,) if document.unit is Unit.PAGE else (Kind.COMMENT, Kind.NOTE)
        hidden = [b.span for b in document.blocks if b.kind in private and not self._is_cited(b)]
        whole = Span(0, len(document.text))
        hidden += (s for s, at in document.located(whole) if not all(map(is_shown, at.numbers)))
        self._holes: list[Span] = []
        for span in sorted(map(self._trimmed, hidden)):
            if self._holes and not document.text[self._holes[-1].end : span.start].strip():
                span = Span(self._holes[-1].start, max(span.end, self._holes.pop().end))
            self._holes.append(span)
        self._starts = [hole.start for hole in self._holes]

    def layer(self) -> str:
        """Return the text in pieces, as deflated JSON. A printed line has its page and its box.

        A piece that is only a number stands for so many characters that are left out."""
        pieces: list[_Piece] = []
        reached = 0
        for hole in (*self._holes, Span(len(self._document.text), len(self._document.text))):
            pieces += self._pieces(Span(reached, hole.start))
            pieces += [[hole.end - hole.start]] if hole.end > hole.start else []
            reached = hole.end
        packed = zlib.compress(json.dumps(pieces, separators=(",", ":")).encode())
        return b64encode(packed).decode()

    def around(self) -> dict[Evidence, tuple[str, str]]:
        """Return the text before and after each quote."""
        document, contexts, reached = self._document, {}, 0
        for item in self._cited:
            citation = parse_evidence_path(item.evidence_path)
            for start in _starts_near(document.text, item.quote, reached):
                quote = Span(start, start + len(item.quote))
                if citation and any(map(citation.covers, document.locate(quote))):
                    contexts[item], reached = self._context(quote), start
                    break
        return contexts

    def _is_cited(self, block: Block) -> bool:
        text, places = self._document[block.span], self._document.locate(block.span)
        return any(
            item.quote in text
            and (citation := parse_evidence_path(item.evidence_path)) is not None
            and any(map(citation.covers, places))
            for item in self._cited
            if item.role in ("statement", "context") and item.quote
        )

    def _trimmed(self, span: Span) -> Span:
        """Leave the blank lines around a span, for they belong to the words beside a selection."""
        text = self._document[span]
        start = span.start + len(text) - len(text.lstrip())
        return Span(start, max(span.start + len(text.rstrip()), start))

    def _pieces(self, stretch: Span) -> Iterator[_Piece]:
        text, reached = self._document.text, stretch.start
        located: list[tuple[Span, Locator]] = self._document.located(stretch)
        for span, place in located:
            start, end = max(span.start, reached), min(span.end, stretch.end)
            if isinstance(place, PageBox) and text[start:end].strip():
                if start > reached:
                    yield [text[reached:start]]
                yield [text[start:end], place.number, *map(round, place.box)]
                reached = end
        yield [text[reached : stretch.end]]

    def _context(self, quote: Span) -> tuple[str, str]:
        text = self._document.text
        before, after = (
            bisect_right(self._starts, quote.start),
            bisect_left(self._starts, quote.end),
        )
        first = min(self._holes[before - 1].end, quote.start) if before else 0
        last = self._starts[after] if after < len(self._starts) else len(text)
        if before and self._holes[before - 1].end > quote.end:
            last = quote.end
        start, end = max(quote.start - _CONTEXT, first), min(quote.end + _CONTEXT, last)
        return (
            ("…" if start > 0 else "") + text[start : quote.start],
            text[quote.end : end] + ("…" if end < len(text) else ""),
        )


def _starts_near(text: str, quote: str, position: int) -> Iterator[int]:
    """Search outwards from `position`, since evidence mostly lies next to the previous piece."""
    near, far = 0, _FIRST_REACH
    while quote and near <= len(text):
        yield from _starts(text, quote, position + near, position + far)
        yield from _starts(text, quote, max(position - far, 0), position - near)
        near, far = far, 4 * far


def _starts(text: str, quote: str, first: int, stop: int) -> Iterator[int]:
    while first < stop and (first := text.find(quote, first, stop + len(quote) - 1)) >= 0:
        yield first
        first += 1
