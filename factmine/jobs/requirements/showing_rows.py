"""Choose what a model sees of a file's requirements: a sample, and then what is in doubt."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from factmine_extract.llm.showing import Shown
from factmine_extract.proposal import Basis, StatementProposal
from factmine_extract.requirements.certainty import SURE, certainty
from factmine_extract.requirements.unlisted import passed_over
from factmine_extract.statements.chunks import Chunk
from factmine_extract.statements.cited import pieces_of
from factmine_extract.statements.segmenting import Reading
from factmine_ingest.document import Span
from factmine_ingest.markers import OBLIGATION

_SAMPLE_CHARACTERS, _SAMPLED_PLACES = 8000, 3
_MOST_ROWS = 0.6
"""Where so many rows have an id, the text with none and with no modal only explains."""


def sample_of(chunks: list[Chunk], listed: Sequence[StatementProposal]) -> list[Chunk]:
    """Return all of a short file, or stretches of a long one from where its duties stand."""
    if sum(chunk.span.end - chunk.span.start for chunk in chunks) <= _SAMPLE_CHARACTERS:
        return chunks
    starts = [chunk.span.start for chunk in chunks]
    marks = [proposal.statement.span.start for proposal in listed] or starts
    sample: dict[Chunk, None] = {}
    for n in range(_SAMPLED_PLACES):
        mark = marks[(2 * n + 1) * len(marks) // (2 * _SAMPLED_PLACES)]
        room = _SAMPLE_CHARACTERS // _SAMPLED_PLACES
        for chunk in chunks[max(bisect_right(starts, mark) - 1, 0) :]:
            sample[chunk] = None
            if (room := room - (chunk.span.end - chunk.span.start)) <= 0:
                break
    return list(sample)


def doubtful_chunks(
    chunks: list[Chunk], listed: Sequence[StatementProposal], reading: Reading, seen: Sequence[Span]
) -> list[Chunk]:
    """Rules miss too much of plain prose, so all of that is in doubt."""
    unseen = [chunk for chunk in chunks if chunk.span not in seen]
    if sum(bool(proposal.statement.record) for proposal in listed) <= _MOST_ROWS * len(listed):
        return unseen
    blocks, starts = reading.document.blocks, [chunk.span.start for chunk in unseen]
    found: dict[Span, Chunk] = {}
    for span in _doubts(listed, reading):
        first, last = map(reading.document.position_at, (span.start, span.end - 1))
        # An id may stand in the block before, and a paragraph go on in the next.
        reach = 0 if blocks[first].cells else 1
        for block in blocks[max(first - reach, 0) : last + 1 + reach]:
            home = unseen[bisect_right(starts, block.span.start) - 1] if unseen else None
            if home and home.span.overlaps(block.span):
                found[block.span] = Chunk(block.span, home.headings)
    return [found[span] for span in sorted(found)]


def _doubts(listed: Sequence[StatementProposal], reading: Reading) -> Iterator[Span]:
    shapes = {doubt.shape for doubt in reading.doubts}
    for proposal in listed:
        statement = proposal.statement
        is_misread = None in shapes or (statement.record and statement.record.label.shape in shapes)
        if is_misread or proposal.basis is Basis.WORDING or certainty(statement, reading) < SURE:
            yield statement.span
    for other in passed_over(reading, [proposal.statement for proposal in listed]):
        if not other.is_settled and OBLIGATION.search(reading.document[other.statement.span]):
            yield other.statement.span
    # An id that only a table names has no text near it to be found.
    named = (reading.census.printed[label] for label in reading.census.not_found)
    yield from (span for span in named if not any(s.block.cells for s in reading.touching(span)))


def listed_in(shown: Shown, listed: Sequence[StatementProposal], reading: Reading) -> list[str]:
    """Describe each row as it will be published: its label, and its lead-ins' and text's ids."""
    rows = []
    for row in (proposal.statement for proposal in listed):
        if any(map(row.span.overlaps, shown.seen)):
            label = reading.label_of(row)
            if names := shown.ids_over([*row.lead_ins, *pieces_of(row)]):
                rows.append(" ".join([f"{label}:", *names] if label else names))
    return list(dict.fromkeys(rows))
