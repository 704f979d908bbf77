"""All that a document states in rows and lines, but for contents lists, charts and comments."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from factmine_extract.statements.planted import planted_blocks
from factmine_extract.text.languages import WORDS
from factmine_extract.values.cell_parts import parts_of
from factmine_extract.values.contents_lists import contents_entries
from factmine_extract.values.fragments import Fragments
from factmine_extract.values.from_tables import Grids
from factmine_extract.values.label_parts import read_label
from factmine_extract.values.products import front_blocks, name_words
from factmine_extract.values.stated import Content, StatedValue
from factmine_ingest.document import ROWS, Block, Document, Kind, Span
from factmine_ingest.markers import CAPTION

_LINES_ABOVE = 4
_LONGEST_CAPTION = 200
_LINE = re.compile(r"^([^:\n]{2,90}?) ?: +(\S[^\n]{,100})$", re.MULTILINE)
_FEATURE = re.compile(
    rf"(?i:{WORDS.pattern('parameters.praise')} )+((?:[A-Za-z-]+ ){{,3}}[A-Za-z-]+) "
    r"\(?([-+<>≤≥]? ?\d[^():]{,24})\)?"
)
"""A selling point, such as "Low power dissipation (1 W typical)"."""
_WORDED = (Kind.PARAGRAPH, Kind.ITEM, Kind.HEADING)


@dataclass(frozen=True)
class ValueSheet:
    """A document as what it states under labels."""

    document: Document
    passed_over: Set[Span] = frozenset()

    @cached_property
    def planted(self) -> list[Span]:
        return planted_blocks(self.document)

    @cached_property
    def set_aside(self) -> list[Span]:
        return [*self.planted, *contents_entries(self.document)]

    @cached_property
    def values(self) -> list[StatedValue]:
        return stated_values(self.document, self.set_aside, self.passed_over)

    @cached_property
    def fragments(self) -> Fragments:
        return Fragments(self.document, [*self.set_aside, *self.passed_over])

    @cached_property
    def title_words(self) -> frozenset[str]:
        headings = (block for block in front_blocks(self.document) if block.kind is Kind.HEADING)
        return frozenset(name_words(" ".join(self.document[block.span] for block in headings)))

    def is_charted(self, span: Span) -> bool:
        """Whether it lies in a row that was read by the roles of its columns."""
        at = bisect_right(self._charted, span.start, key=lambda row: row.start)
        return at > 0 and self._charted[at - 1].overlaps(span)

    def holding(self, value: Span) -> StatedValue | None:
        """Return the stated value that holds a span, read along its row if it can be."""
        holders = [
            stated for stated in self.values if any(map(value.overlaps, stated.values.values()))
        ]
        return min(holders, key=lambda stated: stated.is_across, default=None)

    @cached_property
    def _charted(self) -> list[Span]:
        return sorted({stated.place for stated in self.values if stated.is_charted})


def stated_values(
    document: Document, set_aside: Sequence[Span] = (), passed_over: Container[Span] = ()
) -> list[StatedValue]:
    """Rows that are `passed_over` give none, but still show what their columns hold."""
    grids, skipped = Grids(document, passed_over), set(set_aside)
    values: list[StatedValue] = []
    above: list[Span] = []
    kept = (block for block in document.blocks if block.span not in skipped)
    for is_table, group in groupby(kept, key=lambda block: block.kind in ROWS):
        if not is_table:
            blocks = [block for block in group if block.kind in _WORDED]
            values += (parameter for block in blocks for parameter in _of_lines(document, block))
            above = _captions(blocks)
            continue
        for _, rows in groupby(group, key=lambda row: document.table_of(row).first):
            values += grids.parameters(list(rows), above)
    return [_with_content(part, document) for whole in values for part in parts_of(whole, document)]


def _with_content(stated: StatedValue, document: Document) -> StatedValue:
    texts = [document[cell] for cell in stated.values.values()]
    is_declined = texts and all(map(WORDS.regex("parameters.no_value").match, texts))
    return replace(stated, content=Content.DECLINED) if is_declined else stated


def _captions(blocks: list[Block]) -> list[Span]:
    """Return the short lines that stand over a table, the nearest first."""
    near = reversed(blocks[-_LINES_ABOVE:])
    return [block.span for block in near if block.span.end - block.span.start < _LONGEST_CAPTION]


def _of_lines(document: Document, block: Block) -> Iterator[StatedValue]:
    text = document[block.span]
    if CAPTION.match(text):
        return
    feature = _FEATURE.fullmatch(text) if block.kind is Kind.ITEM else None
    for found in [feature] if feature else _LINE.finditer(text):
        label, value = (Span(*(block.span.start + at for at in found.span(n))) for n in (1, 2))
        name = read_label(document.text, label)
        if name.names or name.symbols:
            parameter = StatedValue(name, (label,), {name.which: value}, block.span, {}, name.unit)
            yield replace(parameter, table=block.span.start, is_across=bool(feature))
