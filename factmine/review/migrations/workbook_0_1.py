"""Whether a row still stands in its source, for a review that kept no digest of the file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from rapidfuzz.distance import Indel

from factmine.exports.lines import Line
from factmine.review.pieces import Spot, spots_of
from factmine.review_records import Row
from factmine_extract.text.languages import Language
from factmine_extract.text.modality import find_modals
from factmine_facts.gate.fingerprint import fingerprint
from factmine_ingest.document import Document, Span
from factmine_ingest.locators import evidence_path
from factmine_ingest.markers import BULLET, MARKER, ends_sentence

_ALIKE = 0.8
_BREAK = re.compile(r"(?<=[.:;!?])\s+|[\n\t]+| \| ")


class SourceNow:
    """A source as it is now. Without the document, only what its lines quote is known of it."""

    def __init__(self, document: Document | None, language: Language) -> None:
        self._document, self._language = document, language

    def holds(self, row: Row, line: Line | None = None) -> bool:
        """Whether each of a row's sentences is still where it was, or in the line or beside it."""
        evidence = line.evidence if line else ()
        parts = [f"{line.label} {line.text}", line.title, *line.attributes.values()] if line else []
        paths = [row.evidence_path or "", *(item.evidence_path for item in evidence)]
        near = (
            _plain(" ".join([*parts, *(item.quote for item in evidence)])),
            self._text_at(spots_of(paths)),
        )
        items = {_plain(part) for item in evidence for part in _parts(item.quote)} - {""}

        def is_near(text: str) -> bool:
            """Accept the text as it stands, or as a lead-in that is joined to one of its items."""
            lead_ins = (text.removesuffix(item) for item in items if text.endswith(item))
            return any(text in nearby for nearby in near) or any(map(is_near, lead_ins))

        # A lead-in may stand pages before its item.
        return all(
            is_near(_plain(part)) or (part.endswith(":") and self.has(part))
            for part in _parts(row.text)
        ) or (line is not None and _is_interleaved(row, line))

    def has(self, text: str) -> bool:
        return _plain(text) in self._text

    def has_grown(self, rows: Sequence[Row], line: Line) -> bool:
        """Whether the line gained a sentence that the rows would have held, had it been there."""
        if any(_is_interleaved(row, line) for row in rows):
            return False
        earlier = _plain(" ".join(row.text for row in rows))
        claim = _plain(line.text)
        had_id = any(line.label and row.label == line.label for row in rows)
        return any(
            _plain(part) not in earlier and (had_id or any(find_modals(part, self._language)))
            for part in _parts(line.evidence[0].quote)
            if _plain(part) in claim
        )

    def _text_at(self, spots: Iterable[Spot]) -> str:
        spans = sorted({span for spot in spots for span in self._spans.get(spot, ())})
        return _plain(" ".join(self._document[span] for span in spans)) if self._document else ""

    @cached_property
    def _text(self) -> str:
        return _plain(self._document.text) if self._document else ""

    @cached_property
    def _spans(self) -> dict[Spot, list[Span]]:
        spans = defaultdict(list)
        for block in self._document.blocks if self._document else ():
            if self._document and (places := self._document.locate(block.span)):
                for spot in spots_of([evidence_path("file", places)]):
                    spans[spot].append(block.span)
        return spans


def lacks_parts(row: Row, line: Line) -> bool:
    """Whether the line has a context, title or attributes that the old row did not keep."""
    is_old = row.source_digest is None and row.context is None and row.attributes is None
    return is_old and bool(line.source_digest and (line.context or line.title or line.attributes))


def may_be_cut_short(rows: Sequence[Row], line: Line) -> bool:
    """On a page, a row could begin or end in mid-sentence, or end with the page."""
    main = line.evidence[0]
    is_broken = any(row.text[:1].islower() or not ends_sentence(row.text) for row in rows)
    cited = spots_of(row.evidence_path or "" for row in rows)
    return bool(main.regions) and (is_broken or cited < spots_of([main.evidence_path]))


def is_reworded_piece(row: Row, line: Line, held: Sequence[Row]) -> bool:
    """Whether the row is much like a sentence of the line that none of its rows accounts for."""
    earlier = _plain(" ".join(other.text for other in held))
    return any(
        Indel.normalized_similarity(_plain(row.text), sentence) >= _ALIKE
        for sentence in map(_plain, _parts(line.text))
        if sentence not in earlier
    )


def _is_interleaved(row: Row, line: Line) -> bool:
    """Whether the row is the line's statement with the cells beside it run into its words."""
    beside = [line.label, line.title, *line.attributes.values()]
    spare = Counter(" ".join([*beside, *(item.quote for item in line.evidence[1:])]).split())
    wanted = line.evidence[0].quote.split()[::-1]
    for word in row.text.split():
        if wanted and word == wanted[-1]:
            wanted.pop()
        else:
            spare[word] -= 1
    return not wanted and min(spare.values(), default=0) >= 0


def _parts(text: str) -> list[str]:
    """Split a text into sentences and items, without their markers."""
    parts = (part.strip() for part in _BREAK.split(text))
    markers = ((part, MARKER.match(part) or BULLET.match(part)) for part in parts)
    return [rest for part, marker in markers if (rest := part[marker.end() :] if marker else part)]


def _plain(text: str) -> str:
    return fingerprint(text).replace("_", "").rstrip("-")
