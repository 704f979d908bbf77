"""Questions with their answers, as an addendum to a tender prints them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from factmine_extract.statements.labels import leading_label
from factmine_extract.statements.statement import Statement
from factmine_ingest.document import Block, Document, Kind, Span
from factmine_ingest.markers import LIST_NUMBER, ends_sentence

_PROSE = Kind.HEADING, Kind.PARAGRAPH, Kind.ITEM
_LONGEST_ANSWER = 12
"""The most blocks in one answer."""


def answers_in(document: Document, statements: Sequence[Statement]) -> Iterator[Statement]:
    """Yield each answer with its question as a lead-in, as "Yes" or "14" says nothing alone."""
    blocks = document.blocks
    asked = {s.block: s for s in reversed(statements) if _asks(document, s.block)}
    for index, block in enumerate(blocks if asked else ()):
        if (question := asked.get(block)) is None:
            continue
        after = blocks[index + 1 : index + 1 + _LONGEST_ANSWER]
        answer = list(takewhile(lambda other: _may_answer(document, other, asked), after))
        if answer:
            # The loose words of a map or a drawing may follow.
            kept = [answer[0], *takewhile(lambda b: _goes_on(document, b), answer[1:])]
            yield replace(
                question,
                span=Span(kept[0].span.start, kept[-1].span.end),
                block=kept[0],
                lead_ins=(Span(question.span.start, block.span.end),),
                parts=tuple(("", other.span) for other in kept) if kept[1:] else (),
                record=None,
            )


def _asks(document: Document, block: Block) -> bool:
    return block.kind in _PROSE and document[block.span].endswith("?")


def _may_answer(document: Document, block: Block, asked: dict[Block, Statement]) -> bool:
    text = document[block.span]
    printed = leading_label(text)
    is_numbered = printed is not None and printed.end < len(text) and not LIST_NUMBER.match(text)
    return block.kind in _PROSE[1:] and block not in asked and not is_numbered


def _goes_on(document: Document, block: Block) -> bool:
    return block.kind is Kind.ITEM or ends_sentence(document[block.span])
