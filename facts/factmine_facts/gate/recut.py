"""Find a saved statement in a file that is unchanged, but is now cut up differently."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import one_line
from factmine_facts.gate.differences import is_same_text
from factmine_facts.gate.quotes import find_quote
from factmine_facts.outcomes import Evidence, Fact
from factmine_ingest.document import Block, Span
from factmine_ingest.locators import Locator, parse_evidence_path


class SameFile:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._document = reading, reading.document

    def statement_of(self, saved: Fact) -> Statement | None:
        """Rebuild the statement with its saved bounds and lead-ins, if its words are there."""
        company = takewhile(lambda item: item.role != "statement", saved.evidence[1:])
        lead_ins = [item for item in company if item.role == "lead_in"]
        lead_in = one_line(*(item.quote for item in lead_ins))
        # A condition is joined to its statement by a colon.
        quoted = (one_line(lead_in + joint, saved.quote) for joint in ("", ":"))
        if not any(is_same_text(saved.claim, text, self._reading.language) for text in quoted):
            return None
        for block, span in self._places(saved.quote, saved.evidence[0]):
            found = ([place for _, place in self._places(item.quote, item)] for item in lead_ins)
            nearest = [
                min(places, key=lambda s: abs(s.end - span.start)) for places in found if places
            ]
            if len(nearest) == len(lead_ins) and (now := self._nearest(block, span)):
                return replace(now, span=span, lead_ins=tuple(nearest), parts=())
        return next((s for s in self._cited(saved) if self._is_run_into(s, saved.claim)), None)

    def _places(self, quote: str, item: Evidence) -> Iterator[tuple[Block, Span]]:
        if not (blocks := self._blocks(item)):
            return
        cited = Span(min(b.span.start for b in blocks), max(b.span.end for b in blocks))
        # A quote that was cut at the end of a line may stop in mid-word.
        spans = find_quote(quote, self._document.text, cited) or find_quote(
            quote.rstrip("-"), self._document.text, cited
        )
        for span in spans:
            yield next((b for b in blocks if b.span.overlaps(span)), blocks[0]), span

    def _nearest(self, block: Block, span: Span) -> Statement | None:
        """Return the statement at the span, or make one.

        What is no statement now, such as a record's attribute, takes its neighbour's section.
        """
        if touching := self._reading.touching(span):
            return touching[0]
        near = min(
            self._reading.statements, key=lambda s: abs(s.span.start - span.start), default=None
        )
        return near and Statement(span, block, near.section)

    def _cited(self, saved: Fact) -> list[Statement]:
        blocks = self._blocks(saved.evidence[0])
        return [statement for block in blocks for statement in self._reading.touching(block.span)]

    def _is_run_into(self, statement: Statement, claim: str) -> bool:
        """Return whether the claim is the statement, with other cells of its row mixed in."""
        stated = self._document[statement.span].split()
        given = iter(claim.split())
        row = Counter(self._document[statement.block.span].split())
        is_most = 2 * len(stated) > len(claim.split())
        return is_most and all(word in given for word in stated) and Counter(claim.split()) <= row

    def _blocks(self, item: Evidence) -> list[Block]:
        citation = parse_evidence_path(item.evidence_path)
        return [b for b, places in self._located if citation and any(map(citation.covers, places))]

    @cached_property
    def _located(self) -> list[tuple[Block, list[Locator]]]:
        return [(block, list(self._document.locate(block.span))) for block in self._document.blocks]
