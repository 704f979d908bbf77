"""Find text that speaks to a model rather than to a reader."""

import re

from factmine_extract.statements.sections import sections
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Block, Document, Span
from factmine_ingest.locators import Unit

_CHAT_MARKUP = r"<\|im_start\|>|\[INST\]"
_ADDRESSES_MODEL = re.compile(
    rf"{WORDS.pattern('statements.addresses_model')}|{_CHAT_MARKUP}", re.IGNORECASE | re.MULTILINE
)
_SHORT_PAGE = 1500


def planted_blocks(document: Document) -> list[Span]:
    """Return each paragraph that addresses a model.

    The rest of its page, or else of its section, is included if it is short."""
    if not _ADDRESSES_MODEL.search(document.text):
        return []
    groups: dict[object, list[Block]] = {}
    for section in sections(document):
        for block in section.blocks:
            places = document.locate(block.span)
            is_paged = document.unit in (Unit.PAGE, Unit.SLIDE) and places
            groups.setdefault(places[0].number if is_paged else section.blocks[0], []).append(block)
    planted = []
    for blocks in groups.values():
        marked = [block for block in blocks if _ADDRESSES_MODEL.search(document[block.span])]
        if marked and blocks[-1].span.end - marked[0].span.start < _SHORT_PAGE:
            marked = blocks[blocks.index(marked[0]) :]
        planted += [block.span for block in marked]
    return planted
