"""The parts of a contract: its cover, its opening, its body, and what is attached to it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from factmine_extract.text.languages import WORDS
from factmine_extract.text.sentences import split_sentences
from factmine_extract.values.contents_lists import is_contents_title
from factmine_extract.values.fragments import Fragments
from factmine_ingest.document import APART, Block, Kind, Span

ITSELF = WORDS.phrases("agreements.itself")
_ATTACHMENT = re.compile(
    rf"(?i:{WORDS.pattern('agreements.attachment')})\s+[A-Z\d][\dIVX.()a-z-]{{0,8}}"
    r"(?:\s*$|\s*[-–—:]|\s+[A-Z]|\s+t)"
)
_AFTER_OPENING = re.compile(
    rf"\b{WORDS.pattern('agreements.after_opening')}\b|[”\"] {WORDS.pattern('agreements.means')}\b",
    re.IGNORECASE,
)
_LONGEST_TITLE = 120
_LEAST_PARAGRAPHS = 8
_LONGEST_COVER, _LONGEST_OPENING = 2500, 5000
_LONGEST_FRONT = 40_000
"""A cover and a list of contents may precede the first sentence."""


class AgreementParts:
    def __init__(self, fragments: Fragments) -> None:
        self.document = fragments.document
        self._fragments = fragments

    @cached_property
    def blocks(self) -> list[Block]:
        """The document's blocks, without the contents, the margins, and what was set aside."""
        by_span = {f.block.span: f.block for f in self._fragments.all if f.block.kind not in APART}
        return list(by_span.values())

    @cached_property
    def text(self) -> str:
        """The text of those blocks, with blank lines for all else, so that offsets hold."""
        pieces, end = [], 0
        for block in self.blocks:
            pieces += ["\n" * (block.span.start - end), self.document[block.span]]
            end = block.span.end
        return "".join(pieces).replace("\xa0", " ")

    @cached_property
    def is_agreement(self) -> bool:
        return ITSELF.search(self.document.text, 0, _LONGEST_FRONT) is not None

    @cached_property
    def cover(self) -> Span:
        """What stands before the contents, or else before the first paragraph."""
        first = self._paragraphs[0] if self._paragraphs else len(self.text)
        end = min(self._contents or first, _LONGEST_COVER)
        return Span(0, max((b.span.end for b in self.blocks if b.span.end <= end), default=0))

    @cached_property
    def opening(self) -> Span:
        """The cover, and the sentences that name the parties."""
        first = next((start for start in self._paragraphs if start >= self._contents), 0)
        limit = min(first + _LONGEST_OPENING, self.body.end)
        after = _AFTER_OPENING.search(self.text, self._contents, limit)
        return Span(0, after.start() if after else limit)

    @cached_property
    def body(self) -> Span:
        """All before the first attachment. A filing's label or a list of exhibits starts none."""
        paragraphs = [start for start in self._paragraphs if start >= self._contents]
        if not paragraphs:
            return Span(0, len(self.text))
        start = paragraphs[min(_LEAST_PARAGRAPHS, len(paragraphs) // 2)]
        signed = WORDS.phrases("agreements.signing").search(self.text, paragraphs[0])
        start = signed.start() if signed else start
        titles = (title.start for title in self._attachment_titles if title.start > start)
        return Span(0, next(titles, len(self.text)))

    def is_paragraph(self, block: Block) -> bool:
        text = self.text[block.span.start : block.span.end]
        is_worded = len(re.findall(r" [a-z]{2}", text)) > 5
        return is_worded and bool(text.endswith((".", ":")) or ITSELF.search(text))

    def is_in_model(self, span: Span) -> bool:
        """Whether it is in an exhibit that shows what another document is to look like."""
        titles = [t for t in self._attachment_titles if self.body.end <= t.start <= span.start]
        model = WORDS.phrases("agreements.model")
        return bool(titles and model.search(self.text, titles[-1].start, titles[-1].end))

    def block_index(self, position: int) -> int:
        return max(bisect_right(self._starts, position) - 1, 0)

    def paragraph_end(self, position: int) -> int:
        """A paragraph goes on past the end of a page, and into the list that it leads to."""
        index = self.block_index(position)
        for block in self.blocks[index : index + 8]:
            end = block.span.end
            if end > position and (
                block.cells or self.text[end - 2 : end].rstrip('”")')[-1:] == "."
            ):
                break
        return end

    def sentences(self, span: Span) -> Iterator[Span]:
        """Yield the sentences of a span, which may run over several lines."""
        flat = self.text[span.start : span.end].replace("\n", " ")
        for sentence in split_sentences(flat, Span(0, len(flat))):
            yield Span(span.start + sentence.start, span.start + sentence.end)

    def sentence_at(self, position: int) -> Span:
        index = self.block_index(position)
        while index and self.text[self._starts[index]].islower():
            index -= 1
        around = Span(self._starts[index], self.paragraph_end(position))
        return next((s for s in self.sentences(around) if s.end > position), around)

    @cached_property
    def _starts(self) -> list[int]:
        return [block.span.start for block in self.blocks]

    @cached_property
    def _attachment_titles(self) -> list[Span]:
        spans = (b.span for b in self.blocks if b.span.end - b.span.start < _LONGEST_TITLE)
        return [
            span
            for span in spans
            if _ATTACHMENT.match(self.text, span.start, span.end) and self.text[span.end - 1] != "."
        ]

    @cached_property
    def _paragraphs(self) -> list[int]:
        return [block.span.start for block in self.blocks if self.is_paragraph(block)]

    @cached_property
    def _contents(self) -> int:
        """Where a list of contents follows the cover, or else 0."""
        front = (b for b in self.document.blocks if b.span.start < 2 * _LONGEST_COVER)
        lists = (b for b in front if b.kind is Kind.CONTENTS or is_contents_title(self.document, b))
        return next((block.span.start for block in lists), 0)
