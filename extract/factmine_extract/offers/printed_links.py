"""Where an offer prints a requirement's id: in a matrix, over an answer, or as a trace."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from factmine_extract.offers.offer_text import OfferText
from factmine_extract.statements.sections import sections
from factmine_extract.text.languages import WORDS
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Block, Document, Kind, Span

_TOKEN = re.compile(r"[^\W_]+(?:[-‐‑–._/][^\W_]+)*")
_BEFORE_ID = re.compile(rf"\b{WORDS.pattern('assessing.before_id')}:? $", re.IGNORECASE)
_ANSWERS = {
    verdict: re.compile(rf"\W*(?:{pattern})(?:\W*$|[.:;–—] | - )", re.IGNORECASE)
    for verdict, pattern in WORDS.table("assessing.answers").items()
}
_MOST_BLOCKS = 4
_LONGEST_LEAD = 20


@dataclass(frozen=True, slots=True)
class PrintedLink:
    spans: tuple[Span, ...]
    declared: str | None = None
    """The verdict that the offer gives itself there."""


def id_key(label: str) -> str:
    return re.sub(r"[\s‐‑–_-]+", "", label.casefold()).strip(".")


def printed_links(offer: OfferText, labels: Collection[str]) -> dict[str, list[PrintedLink]]:
    """Return the places that print each label, under its `id_key`."""
    document, keys = offer.document, set(map(id_key, labels))
    found = defaultdict(list)
    for section in sections(document):
        blocks = [block for block in section.blocks if block.span not in offer.planted]
        for position, block in enumerate(blocks):
            for key, link in _in_block(document, block, blocks[position + 1 :], keys):
                found[key].append(link)
    return found


def _in_block(
    document: Document, block: Block, following: list[Block], keys: set[str]
) -> Iterator[tuple[str, PrintedLink]]:
    if block.kind in (Kind.CONTENTS, Kind.COMMENT, Kind.MARGIN):
        return
    text = document.text
    for token in _TOKEN.finditer(text, block.span.start, block.span.end):
        if (key := id_key(token[0])) not in keys:
            continue
        place = Span(*token.span())
        has_own_cell = any(id_key(document[cell]) == key for cell in block.cells[:2])
        opens = not any(map(str.isalnum, text[block.span.start : place.start]))
        if block.cells:
            link = PrintedLink(
                (block.span,), _declared(document, block.cells) if has_own_cell else None
            )
        elif opens or block.kind is Kind.HEADING:
            spans = _under(document, block, following, keys)
            rest = Span(place.end, block.span.end)
            link = PrintedLink(
                spans, _declared(document, [rest, *spans[block.kind is not Kind.HEADING :]])
            )
        else:
            link = PrintedLink(
                tuple(s for s in split_sentences(text, block.span) if s.overlaps(place))
            )
        # An offer numbers its own sections and prices too.
        is_named = _BEFORE_ID.search(text, max(place.start - _LONGEST_LEAD, 0), place.start)
        is_tag = any(map(str.isalpha, key)) and any(map(str.isdigit, key))
        if link.spans and (is_tag or is_named or link.declared):
            yield key, link


def _under(
    document: Document, block: Block, following: list[Block], keys: set[str]
) -> tuple[Span, ...]:
    """A paragraph that opens with an id is the answer, unless a verdict follows it."""
    spans = []
    for after in following[:_MOST_BLOCKS]:
        first = _TOKEN.search(document[after.span])
        if first and id_key(first[0]) in keys:
            break
        spans.append(after.span)
    if block.kind is Kind.HEADING:
        return tuple(spans)
    return (block.span, *spans[: bool(_declared(document, spans[:1]))])


def _declared(document: Document, spans: Collection[Span]) -> str | None:
    """Return the one verdict that the spans declare. Columns for several make a tick ambiguous."""
    lead = WORDS.regex("assessing.before_answer")
    said = {
        next((verdict for verdict, answer in _ANSWERS.items() if answer.match(text)), None)
        for text in (lead.sub("", document[span]) for span in spans)
    } - {None}
    return said.pop() if len(said) == 1 else None
