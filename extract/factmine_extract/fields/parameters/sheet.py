"""All of a document's parameters. Contents lists, charts and comments give none."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from factmine_extract.fields.parameters.grids import Grids
from factmine_extract.fields.parameters.naming import read_label
from factmine_extract.fields.parameters.parameter import Parameter
from factmine_extract.text.languages import WORDS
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


def read_parameters(
    document: Document, set_aside: Sequence[Span] = (), passed_over: Container[Span] = ()
) -> list[Parameter]:
    """Rows that are `passed_over` give none, but still show what their columns hold."""
    grids, skipped = Grids(document, passed_over), set(set_aside)
    found: list[Parameter] = []
    above: list[Span] = []
    kept = (block for block in document.blocks if block.span not in skipped)
    for is_table, group in groupby(kept, key=lambda block: block.kind in ROWS):
        if not is_table:
            blocks = [block for block in group if block.kind in _WORDED]
            found += (parameter for block in blocks for parameter in _of_lines(document, block))
            above = _captions(document, blocks)
            continue
        for _, rows in groupby(group, key=lambda row: document.table_of(row).first):
            found += grids.parameters(list(rows), above)
    return found


def _captions(document: Document, blocks: list[Block]) -> list[Span]:
    """The short lines that stand over a table, the nearest first."""
    near = reversed(blocks[-_LINES_ABOVE:])
    return [block.span for block in near if block.span.end - block.span.start < _LONGEST_CAPTION]


def _of_lines(document: Document, block: Block) -> Iterator[Parameter]:
    text = document[block.span]
    if CAPTION.match(text):
        return
    feature = _FEATURE.fullmatch(text) if block.kind is Kind.ITEM else None
    for found in [feature] if feature else _LINE.finditer(text):
        label, value = (Span(*(block.span.start + at for at in found.span(n))) for n in (1, 2))
        name = read_label(document.text, label)
        if name.names or name.symbols:
            parameter = Parameter(name, (label,), {name.which: value}, block.span, {}, name.unit)
            yield replace(parameter, table=block.span.start, is_across=bool(feature))
