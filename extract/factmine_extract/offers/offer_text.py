"""An offer's sentences and rows, and those among them that are closest to a requirement."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy
from rapidfuzz.fuzz import partial_ratio

from factmine_extract.local.embedder import Embedder
from factmine_extract.retrieval import PassageRanking
from factmine_extract.statements.chunks import sentences_and_rows
from factmine_extract.statements.planted import planted_blocks
from factmine_extract.statements.sections import line_over
from factmine_extract.text.languages import WORDS, language_of
from factmine_extract.text.modality import find_modals
from factmine_extract.text.sentences import split_sentences
from factmine_extract.text.tokens import words
from factmine_ingest.document import Block, Document, Kind, Span

_LONGEST_SUBHEAD = 40
_LONGEST_ROW = 400
"""In characters. The sentences of a longer row are ranked one by one."""
_SAME_WORDING = 92
_ASKED_COLUMN = WORDS.regex("assessing.asked_column")
_NUMBER = re.compile(r"(?<![\w.-])[-+±]?\d[\d.,]*(?![\w-])")
"""Figures are compared apart, and would only blur what a passage is about."""
_NO_ANSWER = (Kind.COMMENT, Kind.HEADING)


@dataclass(frozen=True, slots=True)
class OfferPassage:
    span: Span
    block: Block
    headings: tuple[str, ...]
    """The headings over it, and then the lead-in of its list or the subhead of its row."""


@dataclass(frozen=True, slots=True)
class RankedPassage:
    passage: OfferPassage
    score: float
    meaning: float

    @property
    def span(self) -> Span:
        return self.passage.span


class OfferText:
    def __init__(self, document: Document, embedder: Embedder | None) -> None:
        self.document, self.language = document, language_of(document.text)
        self.planted, self._embedder = set(planted_blocks(document)), embedder
        self.passages = list(self._passages())

    def _passages(self) -> Iterator[OfferPassage]:
        document = self.document
        subhead = None
        for span, block, section in sentences_and_rows(document, self.planted):
            lead_in = line_over(document, block) if block.kind is Kind.ITEM else None
            if block.cells:
                lead_in = _subhead(document, block, subhead)
            subhead = lead_in if block.cells else None
            headings = (*section.headings, *([document[lead_in]] if lead_in else []))
            is_long = block.cells and span.end - span.start > _LONGEST_ROW
            cut = (
                sentence
                for cell in block.cells
                for sentence in split_sentences(document.text, cell)
            )
            for piece in () if block.kind in _NO_ANSWER else cut if is_long else [span]:
                if any(map(str.isalpha, document[piece])) or block.cells:
                    yield OfferPassage(piece, block, headings)

    @cached_property
    def _ranking(self) -> PassageRanking:
        texts = [
            " ".join(self.document[cell] for cell in dict.fromkeys(passage.block.filled))
            if passage.span == passage.block.span and passage.block.merged
            else self.document[passage.span]
            for passage in self.passages
        ]
        return PassageRanking(
            [_NUMBER.sub("", text) for text in texts], self.language, self._embedder
        )

    def expect(self, matters: Iterable[str]) -> None:
        self._ranking.expect([_NUMBER.sub("", matter) for matter in matters])

    def closest(
        self, matter: str, count: int, among: Sequence[int] | None = None
    ) -> list[RankedPassage]:
        """`among` has positions in `passages`."""
        closeness = self._ranking.closeness(_NUMBER.sub("", matter))
        score, meaning = closeness.score, closeness.meaning
        positions = numpy.arange(len(score)) if among is None else numpy.array(among, int)
        best = positions[numpy.argsort(-score[positions], kind="stable")[:count]]
        return [RankedPassage(self.passages[n], float(score[n]), float(meaning[n])) for n in best]

    def whole_row(self, span: Span) -> Span:
        """A cell, or what follows a colon, says little without its label."""
        block = self.document.blocks[self.document.position_at(span.start)]
        is_short = block.span.end - block.span.start <= _LONGEST_ROW
        if block.cells:
            return block.span if is_short else span
        text = self.document.text
        line = max(text.rfind("\n", 0, span.start) + 1, block.span.start)
        is_labelled = text.endswith(": ", 0, span.start) and span.start - line <= _LONGEST_ROW
        return Span(line, span.end) if is_labelled else span

    def own_words(self, span: Span, requirement: str) -> list[Span]:
        """Return the passage or its cells, less whatever only repeats the requirement."""
        block = self.document.blocks[self.document.position_at(span.start)]
        if not block.cells:
            return [] if self._quotes(span, requirement, is_in_table=False) else [span]
        asked = self._asked_cells(block)
        return [
            cell if span.contains(cell) else span
            for cell in block.cells
            if cell.overlaps(span) and cell not in asked
            if not self._quotes(cell, requirement, is_in_table=True)
        ]

    def _quotes(self, span: Span, requirement: str, *, is_in_table: bool) -> bool:
        """Whether it quotes the requirement. A sheet's "Weight: max. 25 kg" matches by chance."""
        text = self.document[span]
        if len(text) < len(requirement) / 2:
            return False
        if not (is_in_table or find_modals(text, self.language) or re.search('["“]', text)):
            return False
        asked, said = (" ".join(words(wording)) for wording in (requirement, text))
        figures = [set(re.findall(r"\d+", wording)) for wording in (asked, said)]
        is_same = figures[0] <= figures[1] or (len(said) < len(asked) and figures[1] <= figures[0])
        return is_same and partial_ratio(asked, said, score_cutoff=_SAME_WORDING) > 0

    def _asked_cells(self, row: Block) -> list[Span]:
        """Return the cells under a header such as "Required", if others are left for the answer."""
        columns = self.document.table_of(row).columns
        is_asked = [
            any(_ASKED_COLUMN.fullmatch(self.document[name]) for name in names) for names in columns
        ]
        cells = zip(row.cells, is_asked, strict=False)
        return [cell for cell, asked in cells if asked] if len(columns) > 2 else []


def _subhead(document: Document, row: Block, above: Span | None) -> Span | None:
    """A short row of one cell heads the rows after it."""
    filled = {cell for cell in row.filled if cell.end > cell.start}
    is_subhead = len(filled) == 1 and len(document[row.span]) <= _LONGEST_SUBHEAD
    return filled.pop() if is_subhead else above if row.kind is Kind.ROW else None
