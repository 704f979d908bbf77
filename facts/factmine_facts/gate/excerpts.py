"""Hold a proposal to lines of a log, a transcript or code, which are read again from the file."""

from collections.abc import Mapping
from dataclasses import dataclass

from factmine_extract.excerpt import Excerpt, Place
from factmine_extract.proposal import Basis
from factmine_facts.gate.backing import Backing, Refusal
from factmine_facts.outcomes import Reason
from factmine_ingest.builder import Builder
from factmine_ingest.bulk.line_file import decode
from factmine_ingest.document import Document, Kind
from factmine_ingest.locators import Lines, Unit

_LONGEST_LINE = 600
MOST_EXAMPLES = 25


@dataclass(frozen=True, slots=True)
class LinesProposal:
    """A proposal for the gate of the document that `excerpted` makes."""

    excerpt: Excerpt
    basis: Basis


def excerpted(
    excerpt: Excerpt, lines: Mapping[int, bytes], *, is_encoding_guessed: bool
) -> Document:
    """Build a document with a block for each place that holds what the engine said."""
    builder = Builder()
    examples = excerpt.places[:MOST_EXAMPLES]
    for place in examples:
        builder.add(Kind.CODE, _pieces(lines, place))
    extent = max(place.lines[-1] for place in examples)
    return builder.finish(Unit.LINE, extent, is_encoding_guessed=is_encoding_guessed)


def hold_lines(proposal: LinesProposal, document: Document) -> Backing | Refusal:
    excerpt = proposal.excerpt
    if len(document.blocks) < len(excerpt.places[:MOST_EXAMPLES]):
        question = excerpt.claim or f"What stands at line {excerpt.places[0].lines[0]}?"
        return Refusal(question, Reason.UNSUPPORTED)
    claim = excerpt.claim or document[document.blocks[0].span].strip()
    count = (
        len({(place.lines, place.ordinal) for place in excerpt.places}) if excerpt.mode else None
    )
    return Backing(
        f"{claim}: {count} time{'' if count == 1 else 's'}" if count else claim,
        [(block.span, "statement") for block in document.blocks],
        Basis.PATTERN if excerpt.mode else proposal.basis,
        (excerpt.section,) if excerpt.section else (),
        fields={
            "details": dict(excerpt.details) or None,
            "mode": excerpt.mode,
            "count": count or excerpt.count,
        },
    )


def clipped(line: str, at: int = 0) -> str:
    """Cut a long line down to the part around the position `at`."""
    start = max(min(at - _LONGEST_LINE // 4, len(line) - _LONGEST_LINE), 0)
    return line[start : start + _LONGEST_LINE]


def _pieces(lines: Mapping[int, bytes], place: Place) -> list[tuple[str, Lines]]:
    """Return the place's lines, or nothing if they do not hold what the engine said."""
    texts = {number: decode(lines.get(number, b"")) for number in place.lines}
    if not any(place.focus in text for text in texts.values()):
        return []
    return [
        (
            clipped(text, text.find(place.focus)) + ("\n" if number < place.lines[-1] else ""),
            Lines(number, number),
        )
        for number, text in texts.items()
    ]
