"""The pictures that a statement goes with: those right after it, and those that it refers to."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from hashlib import sha256

from factmine_extract.text.languages import WORDS
from factmine_ingest.document import APART, Block, Document, Graphic, Kind, Span
from factmine_ingest.locators import Cell, Locator, PageBox, Slide

_MOST_USES = 2
"""A picture that is printed more often is a logo or a sign."""
_NUMBER = r"\s*([A-Z]{0,2}[-.]?\d+(?:[-.]\d+)*)?"
_Place = tuple[int, float]


class Illustrations:
    def __init__(self, document: Document) -> None:
        uses = Counter(graphic.digest for graphic in document.graphics)
        graphics = [graphic for graphic in document.graphics if uses[graphic.digest] <= _MOST_USES]
        self._all = {graphic.digest for graphic in graphics}
        self._after: defaultdict[int, set[str]] = defaultdict(set)
        self._numbered: defaultdict[str, set[str]] = defaultdict(set)
        self._reference = re.compile(WORDS.phrases("statements.pictures").pattern + _NUMBER, re.I)
        body = (b for b in document.blocks if graphics and b.kind not in (*APART, Kind.FIGURE))
        placed = ((document.locate(block.span), block) for block in body)
        self._blocks = sorted(
            ((_place_of(places[0]), block) for places, block in placed if places),
            key=lambda pair: pair[0],
        )
        for graphic in graphics:
            self._place(graphic, document)

    def digest_for(self, block: Block, claim: str) -> str | None:
        if not self._all:
            return None
        digests = set(self._after.get(block.span.start, ()))
        for reference in self._reference.finditer(claim):
            digests |= self._numbered.get(reference[1]) or digests or self._all
        return sha256(" ".join(sorted(digests)).encode()).hexdigest()[:12] if digests else None

    def _place(self, graphic: Graphic, document: Document) -> None:
        unit, depth = _place_of(graphic.locator, is_end=True)
        at = bisect_left(self._blocks, (unit, depth), key=lambda pair: pair[0])
        if isinstance(graphic.locator, Slide):
            first = bisect_left(self._blocks, (unit, 0.0), key=lambda pair: pair[0])
            owners = self._blocks[first:at]
        else:
            owners = self._blocks[max(at - 1, 0) : at] if depth else []
        for _, block in owners:
            self._after[block.span.start].add(graphic.digest)
        for _, block in self._blocks[max(at - 1, 0) : at + 1] if depth else ():
            opening = document[Span(block.span.start, min(block.span.end, block.span.start + 40))]
            if (caption := self._reference.match(opening)) and caption[1]:
                self._numbered[caption[1]].add(graphic.digest)


def _place_of(locator: Locator, *, is_end: bool = False) -> _Place:
    """Return a page, sheet or slide, and how far down it the place is, or 0 if that is unknown."""
    if isinstance(locator, PageBox):
        _, top, _, bottom = locator.box
        return locator.number, (top + bottom) / 2 if is_end else top
    if isinstance(locator, Cell):
        return locator.number, int(re.sub(r"\D", "", locator.address) or 0) + is_end / 2
    return locator.number, is_end / 2
