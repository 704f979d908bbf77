"""A section's list items as a tree."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from factmine_ingest.document import Block, Document, Kind, Span

_BOX = re.compile(r"(?:[\d.]+ )?(?:\[([ xX])\]|([☐☑☒✅✔]))\ufe0f? ?")


@dataclass(frozen=True, slots=True)
class Item:
    span: Span
    words_start: int
    """The offset after its check box."""
    is_ticked: bool | None
    """None if it has no check box."""
    children: list["Item"] = field(default_factory=list)


def item_trees(document: Document, blocks: Iterable[Block]) -> list[Item]:
    roots: list[Item] = []
    path: list[tuple[int, Item]] = []
    for block in (block for block in blocks if block.kind is Kind.ITEM):
        box = _BOX.match(document.text, block.span.start, block.span.end)
        is_ticked = (box[1] or box[2]) not in " ☐" if box else None
        item = Item(block.span, box.end() if box else block.span.start, is_ticked)
        path = [(level, outer) for level, outer in path if level < block.level]
        (path[-1][1].children if path else roots).append(item)
        path.append((block.level, item))
    return roots
