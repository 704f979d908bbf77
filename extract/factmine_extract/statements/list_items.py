"""Which items stand under a lead-in, and whether each can stand without the others."""

import re
from collections.abc import Sequence

from factmine_extract.text.languages import WORDS, Language
from factmine_extract.text.modality import find_modals
from factmine_ingest.document import Block, Document, Kind
from factmine_ingest.markers import LIST_NUMBER

_FIRST = re.compile(r"\(?[1aAiI]\W")
_CHOICE = WORDS.phrases("statements.choices")
_STEPS = WORDS.phrases("statements.steps")
_ALTERNATIVE = re.compile(rf"\b{WORDS.pattern('statements.alternative')}\W*$", re.IGNORECASE)
BULLET = "•"


def item_mark(document: Document, block: Block) -> str:
    """Return the block's number or bullet, or "" if it is no list item."""
    if block.kind not in (Kind.ITEM, Kind.PARAGRAPH):
        return ""
    found = LIST_NUMBER.match(document.text, block.span.start, block.span.end)
    return found[0] if found else BULLET if block.kind is Kind.ITEM else ""


class OpenList:
    """The items under one block. Layout may miss their depth, so their marks count too."""

    def __init__(self, document: Document, opener: Block | None) -> None:
        self._document = document
        mark = item_mark(document, opener) if opener else ""
        self._opener = (_style(mark), opener.level) if opener and mark else None
        self._styles: set[str] = set()

    def takes(self, block: Block) -> bool:
        mark = item_mark(self._document, block)
        if not mark:
            return False
        style = _style(mark)
        if self._opener:
            opener_style, level = self._opener
            is_known = style in self._styles or mark == BULLET or _FIRST.match(mark)
            if block.level < level or (
                block.level == level and (style == opener_style or not is_known)
            ):
                return False
        self._styles.add(style)
        return True

    @property
    def has_items(self) -> bool:
        return bool(self._styles)


def holds_together(lead_in: str, items: Sequence[str], language: Language) -> bool:
    """Whether the items are conditions, choices or steps, so that none is a rule alone."""
    modals = find_modals(lead_in, language)
    ruled = sum(any(not m.weak for m in find_modals(item, language)) for item in items)
    if not modals or 2 * ruled > len(items):
        return False
    rest = lead_in[modals[-1].end :]
    return bool(
        _CHOICE.search(rest)
        or _STEPS.search(lead_in)
        or (WORDS.phrases("statements.open_conditions").search(rest) and not rest.endswith("."))
        or any(map(_ALTERNATIVE.search, items[:-1]))
    )


def _style(mark: str) -> str:
    return re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", re.sub(r"\d+[a-z]?", "1", mark)))
