"""Which headings each block stands under."""

from bisect import bisect_right
from collections.abc import Container, Iterator
from dataclasses import dataclass

from factmine_extract.text.quantities import has_scale_note
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import APART, ROWS, Block, Document, Kind, Span
from factmine_ingest.tables import Table


@dataclass(frozen=True, slots=True)
class Section:
    headings: tuple[str, ...]
    """The headings above it, outermost first. It is empty before the first heading."""
    blocks: tuple[Block, ...]
    """Its own heading, and what follows up to the next."""

    @property
    def title(self) -> str | None:
        return self.headings[-1] if self.headings else None

    @property
    def nearest_headings(self) -> tuple[str, ...]:
        """The last two headings. The outermost, a document's title, counts only if it is alone."""
        return self.headings[1:][-2:] or self.headings


def sections(document: Document, ids: Container[int] = ()) -> Iterator[Section]:
    """Yield the sections. `ids` are the starts of headings that are only an id, and open none."""
    path: list[tuple[int, str]] = []
    blocks: list[Block] = []
    for block in document.blocks:
        if block.kind is Kind.HEADING and block.span.start not in ids:
            if blocks:
                yield Section(tuple(title for _, title in path), tuple(blocks))
            path = [(level, title) for level, title in path if level < block.level]
            path.append((block.level, " ".join(document[block.span].split())))
            blocks = []
        elif block.kind in APART and blocks and blocks[-1].kind is not block.kind:
            yield Section(tuple(title for _, title in path), tuple(blocks))
            path, blocks = [], []
        blocks.append(block)
    if blocks:
        yield Section(tuple(title for _, title in path), tuple(blocks))


def caption_of(document: Document, table: Table) -> Span | None:
    """Return the last sentence above a table, if it has no full stop or gives a scale."""
    if table.caption is None or table.caption.start == table.caption.end:
        return None
    last = split_sentences(document.text, table.caption)[-1]
    return last if not document[last].endswith(".") or has_scale_note(document[last]) else None


def line_over(document: Document, block: Block) -> Span | None:
    """Return the lead-in of a block's list, or the sentence before it, which may be its label."""
    blocks = document.blocks
    at = document.position_at(block.span.start)
    above = (blocks[n] for n in range(at - 1, -1, -1))
    if block.kind is Kind.ITEM:
        above = (b for b in above if b.kind is not Kind.ITEM or b.level < block.level)
    before = next(above, None)
    if before is None or before.kind in ROWS:
        return None
    return next(reversed(split_sentences(document.text, before.span)), None)


class Outline:
    """An index of the headings, block and caption at any place in a document."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._sections = list(sections(document))
        self._section_starts = [section.blocks[0].span.start for section in self._sections]
        self._block_starts = [block.span.start for block in document.blocks]
        self._captions: dict[int, Span | None] = {}

    def headings_at(self, span: Span) -> tuple[str, ...]:
        return self._sections[bisect_right(self._section_starts, span.start) - 1].headings

    def title_at(self, span: Span) -> str | None:
        return next(reversed(self.headings_at(span)), None)

    def block_at(self, span: Span) -> Block:
        return self.document.blocks[self._position(span)]

    def caption_at(self, span: Span) -> Span | None:
        """Return the caption of the table in which the span stands."""
        block = self.block_at(span)
        if block.kind not in ROWS:
            return None
        if (table := self.document.table_of(block)).first not in self._captions:
            self._captions[table.first] = caption_of(self.document, table)
        return self._captions[table.first]

    def _position(self, span: Span) -> int:
        return bisect_right(self._block_starts, span.start) - 1
