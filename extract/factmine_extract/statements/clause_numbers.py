"""How a person cites each block: `Article 16(3)(b)`, `1.01.B.2`, `4.5.3a`, `§ 5(2)`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from factmine_extract.statements.enumerators import (
    Alphabet,
    Count,
    counter,
    division,
    dotted_number,
    opens_container,
)
from factmine_ingest.document import ROWS, Block, Document, Kind
from factmine_ingest.locators import PageBox
from factmine_ingest.markers import TAG

_NUMBERED = (Kind.HEADING, Kind.PARAGRAPH, Kind.ITEM)
_CITED = (*_NUMBERED, *ROWS, Kind.CODE)
_TAGGED = re.compile(rf"{TAG}[.:]? [A-Z]")
_OPENING = 200
"""The number of characters at the start of a block that can hold its numbers."""


@dataclass(frozen=True, slots=True)
class _Root:
    """A number that is a whole citation by itself."""

    text: str
    is_named: bool
    heading_level: int | None = None
    is_inferred: bool = False


@dataclass(frozen=True, slots=True)
class _Level:
    count: Count
    block: Block
    is_point: bool
    """It is an item of a list within a paragraph, so later prose belongs to that paragraph."""


def clauses_of(document: Document) -> dict[int, str]:
    """Map the start of each block in a numbered clause to that clause's citation."""
    clauses: dict[int, str] = {}
    for blocks, is_excerpt in _stretches(document):
        texts = [document[block.span][:_OPENING] for block in blocks]
        numbering = _OpenClauses(_division_before(texts) if is_excerpt else None)
        after_colon = False
        for block, text, coming in zip(blocks, texts, _coming_counts(texts), strict=True):
            if block.kind in _NUMBERED:
                numbering.read(block, text, coming, after_colon=after_colon)
            if clause := numbering.citation():
                clauses[block.span.start] = clause
            after_colon = document.text.endswith((":", "—"), 0, block.span.end)
    return clauses


class _OpenClauses:
    def __init__(self, root: _Root | None) -> None:
        self._root = root
        self._levels: list[_Level] = []
        self._open = 0
        """The number of levels that are cited. A closed level reopens at its next number."""
        self._is_root_open = True
        self._awaits_title = False

    def read(self, block: Block, text: str, coming: list[Count], *, after_colon: bool) -> None:
        is_heading = block.kind is Kind.HEADING
        is_title, self._awaits_title = self._awaits_title and is_heading, False
        if opens_container(text):
            self._start(None)
            return
        end = self._read_root(block, text)
        # As in "2. (a) The ...". After a letter, another is more likely a person's initial.
        while (found := counter(text[end:])) and not (end and text[end].isupper()):
            end += found[1]
            is_point = after_colon or text[end : end + 1].islower()
            self._count(found[0], coming, block, is_point=is_point)
        if end or is_title:
            return
        if is_heading:
            self._close_under(block, text)
        elif block.kind is Kind.PARAGRAPH and not text[:1].islower() and not after_colon:
            while self._open and self._levels[self._open - 1].is_point:
                self._open -= 1

    def citation(self) -> str:
        root = self._root if self._is_root_open else None
        cited = root.text if root else ""
        for depth, level in enumerate(self._levels[: self._open], start=root is not None):
            mark = level.count.mark
            if level.count.closer == "()" or (root and root.is_named):
                cited += f"({mark})"
            elif not cited or (depth == 1 and mark[0].islower() and cited[-1].isdigit()):
                cited += mark
            else:
                cited += f".{mark}"
        return cited

    def _read_root(self, block: Block, text: str) -> int:
        """Open the division or dotted number that the text starts with. Return its end, or 0."""
        is_heading = block.kind is Kind.HEADING
        named = division(text)
        if found := named or dotted_number(text, is_heading=is_heading):
            number, end = found
            self._start(_Root(number, named is not None, block.level if is_heading else None))
            self._awaits_title = end == len(text)
            return end
        if self._root and self._root.heading_level is None and _TAGGED.match(text):
            self._start(None)  # The number before stood in the wording of another requirement.
        return 0

    def _start(self, root: _Root | None) -> None:
        self._root, self._levels, self._open, self._is_root_open = root, [], 0, True

    def _close_under(self, heading: Block, text: str) -> None:
        """Close the clauses of a title's rank. An id, or a lesser title, closes none."""
        if any(map(str.isdigit, text)):
            return
        above = [
            depth + 1
            for depth, level in enumerate(self._levels[: self._open])
            if level.block.kind is Kind.HEADING and level.block.level < heading.level
        ]
        self._open = max(above, default=0)
        if self._root and (rank := self._root.heading_level) and heading.level <= rank:
            self._is_root_open = False

    def _count(
        self, counts: list[Count], coming: list[Count], block: Block, *, is_point: bool
    ) -> None:
        count = self._likeliest(counts, coming)
        depth = self._continued(count, block)
        if depth is not None:
            is_point, self._is_root_open = self._levels[depth].is_point, True
        elif self._succeeds_root(count, block):
            self._start(None)
            depth, is_point = 0, False
        else:
            depth = self._new_depth(count, block)
            is_adrift = count.value > 1 and count.alphabet is not Alphabet.DIGITS and not depth
            if is_adrift and self._root and self._root.is_inferred:
                return  # Its paragraph's number is on a page that was not read.
            if not self._is_root_open:
                self._root = None
        self._levels[depth:] = [_Level(count, block, is_point and block.kind is not Kind.HEADING)]
        self._open = depth + 1

    def _likeliest(self, counts: list[Count], coming: list[Count]) -> Count:
        return max(
            counts,
            key=lambda count: (
                any(later.follows(count) for later in coming),
                any(count.follows(level.count) for level in self._levels),
                -count.value,
            ),
        )

    def _continued(self, count: Count, block: Block) -> int | None:
        """Return the depth of the sequence that this count continues, if there is one."""
        return max(
            (depth for depth, level in enumerate(self._levels) if count.follows(level.count)),
            key=lambda depth: (_is_set_alike(self._levels[depth].block, block), depth),
            default=None,
        )

    def _succeeds_root(self, count: Count, block: Block) -> bool:
        """Whether the count follows the open dotted number, as "4." follows 3.2."""
        if self._root is None or self._root.is_named or count.alphabet is not Alphabet.DIGITS:
            return False
        if count.value > 1 and block.kind is Kind.HEADING:
            return True
        return count.closer == "." and self._root.text.split(".")[0] == str(count.value - 1)

    def _new_depth(self, count: Count, block: Block) -> int:
        """Return the depth of a sequence that starts, starts again, or skips a number."""
        levels = self._levels[: self._open]
        for depth, level in reversed(list(enumerate(levels))):
            if level.count.style != count.style:
                continue
            above = level.block
            is_within = above.kind is Kind.HEADING and block.kind is not Kind.HEADING
            is_indented = above.kind is block.kind and above.level < block.level
            is_nested = is_within or (count.value == 1 and is_indented)
            return len(levels) if is_nested else depth
        depth = len(levels)
        # A list in a sentence holds no heading, and no paragraph from the middle of a sequence.
        if block.kind is Kind.HEADING or (count.value > 1 and count.alphabet is Alphabet.DIGITS):
            while depth and levels[depth - 1].is_point:
                depth -= 1
        return depth


def _is_set_alike(first: Block, second: Block) -> tuple[bool, bool]:
    return first.kind is second.kind, first.level == second.level


def _coming_counts(texts: Sequence[str]) -> list[list[Count]]:
    """Return, for each block, the counts of the next block that has a counter."""
    coming: list[list[Count]] = [[]]
    for text in reversed(texts[1:]):
        found = counter(text)
        coming.append(found[0] if found else coming[-1])
    return coming[::-1]


def _division_before(texts: Sequence[str]) -> _Root | None:
    """Infer the division in which an excerpt opens.

    Numbered paragraphs that come before Article 17 belong to Article 16."""
    is_counted = False
    for text in texts:
        if named := division(text):
            parts = re.fullmatch(r"(\D+ )(\d+)", named[0])
            if parts and is_counted and int(parts[2]) > 1:
                return _Root(f"{parts[1]}{int(parts[2]) - 1}", True, is_inferred=True)
            break
        if dotted_number(text, is_heading=False):
            break
        is_counted = is_counted or counter(text) is not None
    return None


def _stretches(document: Document) -> Iterator[tuple[list[Block], bool]]:
    """Split the blocks at unread pages. Yield each run, and whether an unread page precedes it."""
    unread = set(document.unselected)
    run: list[Block] = []
    is_excerpt, last_page = False, 0
    for block in document.blocks:
        if block.kind not in _CITED:
            continue
        places = document.locate(block.span) if unread else []
        if pages := [place.number for place in places if isinstance(place, PageBox)]:
            if pages[0] > last_page and pages[0] - 1 in unread:
                if run:
                    yield run, is_excerpt
                run, is_excerpt = [], True
            last_page = pages[-1]
        run.append(block)
    if run:
        yield run, is_excerpt
