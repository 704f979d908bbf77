"""What a document has in place of a field's value, sorted by the item that it concerns."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from factmine_extract.matching.mentions import Mention
from factmine_extract.matching.selection import Lookup
from factmine_extract.statements.sections import Outline
from factmine_ingest.document import Kind, Span

_NEAREST = 2


class ItemNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._lengths = set(map(len, self._names))

    def in_passage(self, text: str, section: str | None) -> set[str]:
        """Each stretch of the text is looked up, since there may be far more names than those."""
        stretches = (text[at : at + n] for n in self._lengths for at in range(len(text) - n + 1))
        return self._names.intersection([section, *stretches])


class Clues:
    """The clues for one field. With no item, each method gives those of the whole document."""

    def __init__(
        self,
        found: Lookup,
        mentions: Callable[[], list[Mention]],
        outline: Outline,
        items: ItemNames,
    ) -> None:
        self._found, self._find_mentions = found, mentions
        self._outline, self._items = outline, items
        self._undecided: defaultdict[str | None, list[Span]] = defaultdict(list)
        for span in found.undecided:
            self._undecided[outline.title_at(span)].append(span)
        self._misfits: defaultdict[str | None, list[Span]] = defaultdict(list)
        for proposal in found.misfits:
            self._misfits[proposal.item].append(proposal.holder)

    def undecided(self, item: str | None) -> list[Span]:
        return self._undecided[item] if item else self._found.undecided

    def misfits(self, item: str | None) -> list[Span]:
        return self._misfits[item] if item else [p.holder for p in self._found.misfits]

    def closest(self, item: str | None, most: int) -> list[Mention]:
        """Return the mentions that name the item, or that name none and so may hold for all."""
        if not item:
            return self._mentions[:most]
        ranks = sorted([*self._ranks.get(item, ()), *self._ranks.get(None, [])[:most]])
        return [self._mentions[rank] for rank in ranks[:most]]

    @cached_property
    def _mentions(self) -> list[Mention]:
        headed = [Mention(span, self._outline.title_at(span), 1) for span in self._found.passages]
        if headed:
            return headed
        near = list(dict.fromkeys(stated.place for stated in self._found.nearest))[:_NEAREST]
        rows = [Mention(span, self._outline.title_at(span), 1) for span in near]
        worded = self._find_mentions()
        found = [*rows, *worded] if self._found.is_near else worded and [*worded, *rows]
        return list({mention.span: mention for mention in found}.values())

    @cached_property
    def _ranks(self) -> dict[str | None, list[int]]:
        ranks: defaultdict[str | None, list[int]] = defaultdict(list)
        for rank, mention in enumerate(self._mentions):
            named = self._items.in_passage(self._outline.document[mention.span], mention.section)
            for item in named:
                ranks[item].append(rank)
            block = self._outline.block_at(mention.span)
            if not (named or block.is_header or block.kind is Kind.FIRST_ROW):
                ranks[None].append(rank)
        return ranks
