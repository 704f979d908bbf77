"""Whether the winning reading adds up, by counts that did not choose it."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from factmine_extract.statements.labels import Label, Style
from factmine_extract.statements.records.census import Census
from factmine_extract.statements.records.record import IdSide, PrintedRecord, RecordState
from factmine_ingest.document import Document, Kind
from factmine_ingest.markers import OBLIGATION

_LEAST, _SHARE = 4, 0.25
"""The least number, and the least share, of a scheme's ids that must be amiss."""
_LIKELY = 1.0
"""The score from which a reading is trusted."""
_HIDDEN = 3
"""The duties in a record's fields, for each in its text, from which it may be a whole section."""
_WORD = re.compile(r"(?<![\w./-])[^\W\d_]{2,}(?![\w/-])")


@dataclass(frozen=True, slots=True)
class ReadingDoubt:
    why: str
    shape: str | None = None
    """The shape of the ids concerned, or None if it concerns every requirement of the file."""


def doubts_of(
    records: Sequence[PrintedRecord], census: Census, document: Document
) -> Iterator[ReadingDoubt]:
    if unused := list(census.unused):
        yield ReadingDoubt(f"{len(unused):,} ids like {unused[0]} are printed, but label no row")
    schemes = defaultdict(list)
    for record in records:
        if record.state is RecordState.LISTED:
            schemes[record.label.shape].append(record)
    is_all_read = not (document.gaps or document.unselected)
    # An id that a sentence names may well be another document's.
    openings = {block.span.start + bracket for block in document.blocks for bracket in (0, 1)}
    missing = Counter(
        Label(label, Style.TAG).shape
        for label in census.not_found
        if is_all_read and census.printed[label].start in openings
    )
    headings = [block.span.start for block in document.blocks if block.kind is Kind.HEADING]
    for shape, members in schemes.items():
        like = f"ids like {members[0].label.text}"
        for count, why in _faults(members, missing[shape], headings, document):
            if count >= max(_LEAST, _SHARE * len(members)):
                yield ReadingDoubt(f"{count:,} {like} {why}", shape)


def _faults(
    records: list[PrintedRecord], missing: int, headings: list[int], document: Document
) -> Iterator[tuple[int, str]]:
    """Yield each possible fault of a scheme, with the number of ids that have it."""
    series = [record.series for record in records if record.series and not record.series.is_told]
    rivals = [winner.rival.label.text for winner in series if winner.rival]
    yield len(rivals), f"may as well be others, like {next(iter(rivals), '')}"
    wordless = (len(_WORD.findall(" ".join(document[s] for s in r.text))) < 2 for r in records)
    yield sum(wordless), "have next to no words under them"
    hiding = sum(_hides_duties(record, document) for record in records)
    yield hiding, "stand over many more duties than their texts hold"
    if records[0].label.style is not Style.TAG:
        return  # A paragraph's number is a true label, whether or not the document means one.
    yield (
        sum(bool(r.series and r.series.score < _LIKELY) for r in records if not r.is_firm),
        "may number something else",
    )
    yield missing, "have no text that could be found"
    sides = Counter((record.label.family, record.place.side) for record in records)
    astray = (
        min(n, sides[family, IdSide.OPENS])
        for (family, s), n in sides.items()
        if s is IdSide.CLOSES
    )
    yield sum(astray), "stand on the other side of their text"
    texts = {(r.label, bisect_right(headings, r.start), document[r.text[0]]) for r in records}
    yield len(texts) - len({text[:2] for text in texts}), "stand over two different texts"


def _hides_duties(record: PrintedRecord, document: Document) -> bool:
    shown = sum(len(OBLIGATION.findall(document[piece])) for piece in record.text)
    printed = len(OBLIGATION.findall(document.text, record.start, record.end))
    return printed - shown > _HIDDEN * max(shown, 1)
