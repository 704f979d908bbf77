"""Find a field by its label."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from factmine_extract.fields.captions import Caption, find_captions
from factmine_extract.fields.fragments import Fragments
from factmine_extract.fields.names import Match, Name, match, may_mean, measure_of, name_of
from factmine_extract.fields.query import Query
from factmine_extract.fields.roles import Roles
from factmine_extract.fields.schema import Type
from factmine_extract.fields.slots import Slot, Slots
from factmine_extract.fields.values import ValueReader
from factmine_extract.local.store import LocalModels
from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.text.conversion import are_equal, convert, is_comparable
from factmine_extract.text.languages import WORDS, Language
from factmine_extract.text.value import Value
from factmine_ingest.document import Kind, Span

_LEAST_LIKENESS = 0.72
_MOST_WORDS = 15
"""More, by a label, may as well be a remark as its value."""
_BASES = {Match.EXACT: Basis.LABEL, Match.NEAR: Basis.NEAR_LABEL}
_HEDGE = re.compile(
    rf"(?:[\W_]|{WORDS.pattern('fields.before_figure')}|[AD]C|\d+ ?(?:x|×|~|ph)(?= ))*",
    re.IGNORECASE,
)
_BETWEEN_VALUES = re.compile(
    rf"(?: ?\([^()]*\))? ?(?:[/,;x×\n–-]|{WORDS.pattern('fields.between_values')})? ?"
)
_TYPICAL = WORDS.regex("fields.typical_column")
_LINE_NUMBER = re.compile(r"\d\d?[a-z]?(?:[.)](?: |$)| [A-Z][A-Za-z]+ )")
_CODE = re.compile(r"\d{3}|\d\S*$|\d[-/.]\w")
_MOST_SMALL_WORDS = 3
"""Those of a name that are in lower case."""
_NOTHING = name_of("")


@dataclass(slots=True)
class Lookup:
    proposals: list[ValueProposal] = field(default_factory=list)
    blanks: list[Span] = field(default_factory=list)
    """Labels with no value."""
    undecided: list[Span] = field(default_factory=list)
    """Labels, with the TBD that stands by them."""
    misfits: list[ValueProposal] = field(default_factory=list)
    """Figures by its label that are not of its type."""
    passages: list[Span] = field(default_factory=list)
    """Prose under a heading that is the field's name."""
    is_settled: bool = False
    """Its label is there, with values for other conditions than the one asked for."""

    def __bool__(self) -> bool:
        return bool(self.proposals or self.blanks or self.undecided or self.is_settled)


class LabelFinder:
    def __init__(
        self, fragments: Fragments, language: Language, values: ValueReader, wanted: list[Name]
    ) -> None:
        self._fragments, self._document = fragments, fragments.document
        self._language, self._values = language, values
        self.roles = Roles(fragments, wanted)
        self.slots = Slots(fragments, self.roles)
        self.captions = find_captions(fragments)
        self._wanted = wanted
        self._by_sense: defaultdict[str, list[Caption]] = defaultdict(list)
        for caption in self.captions:
            for sense in {s for name in caption.names for s in (*name.senses, name.run_together)}:
                self._by_sense[sense].append(caption)

    def by_wording(self, query: Query, *, by_item: bool = False) -> Lookup:
        """The closest labels decide, even if they are blank."""
        senses = {s for name in query.names for s in (*name.senses, name.run_together)}
        captions = {caption for sense in senses for caption in self._by_sense.get(sense, ())}
        tiers: defaultdict[Match, Lookup] = defaultdict(Lookup)
        for caption in sorted(captions, key=lambda caption: caption.span):
            if self._could_match(query, caption):
                self._look(query, caption, tiers, None)
        passages = [span for tier in sorted(tiers) for span in tiers[tier].passages]
        # A blank label with a signature line must not hide a filled one that is all but the same.
        close = [tiers[tier] for tier in (Match.EXACT, Match.NEAR) if tiers[tier].proposals]
        wider = [tiers[Match.WIDER]] if tiers[Match.WIDER].proposals else []
        order = [*close, tiers[Match.EXACT], *wider, *(tiers[tier] for tier in Match)]
        found = next(filter(None, order), Lookup())
        in_body = [p for p in found.proposals if not self._is_in_margin(p.holder)]
        found.proposals = in_body or found.proposals
        found.passages = passages
        # A column that has the same name, as in a list of ingredients, is about other things.
        own = [proposal for proposal in found.proposals if proposal.item is None]
        found.proposals = own if own and not (query.is_typed or by_item) else found.proposals
        return found

    def _is_in_margin(self, span: Span) -> bool:
        return self._document.blocks[self._document.position_at(span.start)].kind is Kind.MARGIN

    def by_meaning(self, query: Query, models: LocalModels) -> Lookup:
        claimed = {frozenset(name.senses) for name in self._wanted}
        wordings: defaultdict[str, list[Caption]] = defaultdict(list)
        for caption in self.captions:
            name = caption.names[0]
            is_free = 0 < len(name.senses) < 6 and frozenset(name.senses) not in claimed
            if is_free and self.is_plain_label(caption) and may_mean(query.names[0], name):
                wordings[" ".join(name.words)].append(caption)
        tiers: defaultdict[Match, Lookup] = defaultdict(Lookup)
        if wordings:
            vectors = models.embedder().embed_words([" ".join(query.names[0].words), *wordings])
            score, best = max(zip(map(float, vectors[1:] @ vectors[0]), wordings, strict=True))
            for caption in wordings[best] if score >= _LEAST_LIKENESS else ():
                self._look(query, caption, tiers, Match.MEANING)
        return tiers[Match.MEANING]

    def is_plain_label(self, caption: Caption) -> bool:
        in_cell = bool(caption.fragment.table) and caption.rest is None
        return (
            caption.marked or in_cell or self.roles.is_worded_as_label(self._document[caption.span])
        )

    def _could_match(self, query: Query, caption: Caption) -> bool:
        """With the best context that it could have."""
        return any(
            match(name, own, name, name) is not None or match(name, own, _NOTHING, name) is not None
            for name in query.names
            for own in caption.names
        )

    def _look(
        self, query: Query, caption: Caption, tiers: defaultdict[Match, Lookup], given: Match | None
    ) -> None:
        own = given if given is not None else self._match(query, caption, None, "")
        ways = list(self.slots.ways(caption, typed=query.is_typed))
        if caption.rest is not None and query.is_typed:
            ways.insert(0, self.slots.row_after(caption)[:1] if not caption.marked else [])
        if own is Match.EXACT:
            tiers[own].misfits += self._misfits(query, caption, next(filter(None, ways), []))
        for slots in filter(None, ways):
            if own is not None and self._is_prose(caption, slots[0]):
                tiers[own].passages.append(
                    Span(caption.span.start, self._block_end(slots[0], caption))
                )
                return
            if own is not None and self._language.undecided.match(self._document[slots[0].span]):
                tiers[own].undecided.append(slots[0].span)
                return
            if filled := list(self._filled(query, caption, slots)):
                self._propose(query, caption, filled, tiers, given)
                return
        if own is not None and self._is_blank(caption):
            tiers[own].blanks.append(caption.span)

    def _misfits(
        self, query: Query, caption: Caption, slots: list[Slot]
    ) -> Iterator[ValueProposal]:
        for slot in slots:
            text = self._document[slot.span]
            is_figure = text[:1].isdigit() and " " not in text[10:] and not _LINE_NUMBER.match(text)
            if is_figure and not self._read(query, caption, slot):
                item = self._document[slot.header] if slot.header else None
                yield ValueProposal(slot.span, slot.span, Basis.LABEL, item=item)

    def _is_blank(self, caption: Caption) -> bool:
        fragment = caption.fragment
        if caption.rest is not None:
            return caption.marked
        return caption.marked or (
            fragment.block.kind is not Kind.HEADING and fragment.text[-1] != "."
        )

    def _is_prose(self, caption: Caption, slot: Slot) -> bool:
        """A run-in heading or a heading, and not the label of a value."""
        if (slot.first and slot.first.table) or (caption.fragment.table and caption.marked):
            return False
        words = self._document.text[slot.span.start : self._block_end(slot, caption)].split()
        if caption.marked and slot.first is None:
            words = self._document[slot.span].split()
        return len(words) > 12 and sum(w in self._language.stop_words for w in words) > 3

    def _block_end(self, slot: Slot, caption: Caption) -> int:
        return max((slot.first or caption.fragment).cell.end, caption.span.end)

    def _filled(
        self, query: Query, caption: Caption, slots: Sequence[Slot]
    ) -> Iterator[tuple[Slot, list[Value]]]:
        for index, slot in enumerate(slots):
            values = self._read(query, caption, slot)
            is_list = query.field.many and slot.first and slot.first.block.kind is Kind.ITEM
            if index and not (slot.header or is_list or (query.is_typed and values)):
                return
            if values:
                yield slot, values
            elif not slot.header or self._is_row_label(caption, slot):
                return

    def _is_row_label(self, caption: Caption, slot: Slot) -> bool:
        """Worded text further along the row opens another pair."""
        in_row = slot.first is not None and slot.first.block is caption.fragment.block
        return in_row and re.search(r"[^\W\d]{4}", self._document[slot.span]) is not None

    def _read(self, query: Query, caption: Caption, slot: Slot) -> list[Value]:
        text, wanted = self._document.text, query.field
        if caption.rest is not None and caption.rest.end <= caption.span.start:
            is_ticked = wanted.type is Type.BOOLEAN and self._document[slot.span] != "☐"
            return [Value(slot.span, True)] if is_ticked else []
        # Words after a label and a full stop, or printed on the form itself, only explain it.
        explains = text.startswith(". ", caption.span.end) or caption.fragment.is_preprinted
        if slot.first is None and explains and not query.is_typed:
            return []
        values = self._values.read(wanted, slot.span, slot.unit)
        if wanted.type is Type.TEXT:
            return [value for value in values if fits_noun(query, str(value.value))]
        if not values or not (wanted.type.is_numeric or wanted.type is Type.DATE):
            return values
        lines = self._fragments.in_cell(slot.span)
        start = max([slot.span.start, *(f.span.start for f in lines if f.span <= values[0].span)])
        is_bare = self._document[values[0].span].isdecimal()
        is_counter = _LINE_NUMBER.match(text, values[0].span.start, slot.span.end)
        if is_bare and (is_counter or start > slot.span.start):
            return []
        is_own_line = caption.marked and slot.first is None and ":" not in self._lead(slot, values)
        if not is_own_line and not _HEDGE.fullmatch(text, start, values[0].span.start):
            return []  # Perhaps another label, with its own value.
        return values if wanted.many else self._alternatives(values)

    def _alternatives(self, values: list[Value]) -> list[Value]:
        """The first value and its alternatives, but no remark such as "at 25 °C" or "(26 lb)"."""
        kept, first = values[:1], values[0]
        for value in values[1:]:
            between = self._document.text[kept[-1].span.end : value.span.start]
            if not _BETWEEN_VALUES.fullmatch(between):
                break
            if isinstance(first.value, str) or first.unit == value.unit:
                kept.append(value)
            elif first.unit and value.unit:
                ours, theirs = (float(first.value), first.unit), (float(value.value), value.unit)
                if convert(*ours, value.unit) and not are_equal(ours, theirs, 0.03):
                    kept.append(value)
        if isinstance(first.value, str) or first.unit is None:
            return kept
        # Converted to one unit, a figure given in two differs only by rounding.
        return [v for v in kept if v is first or not self._is_restated(first, v)]

    def _is_restated(self, first: Value, other: Value) -> bool:
        units = {
            self._document[v.span].rpartition(" ")[2]
            for v in (first, other)
            if " " in self._document[v.span]
        }
        return len(units) > 1 and abs(float(first.value) - float(other.value)) < 0.03 * abs(
            float(first.value)
        )

    def _propose(
        self,
        query: Query,
        caption: Caption,
        filled: list[tuple[Slot, list[Value]]],
        tiers: defaultdict[Match, Lookup],
        given: Match | None,
    ) -> None:
        matched = [
            (tier, slot, values)
            for slot, values in filled
            if (tier := given or self._match(query, caption, slot.header, self._lead(slot, values)))
            is not None
        ]
        typical = [
            m for m in matched if m[1].header and _TYPICAL.fullmatch(self._document[m[1].header])
        ]
        is_choice = bool(typical) and len(matched) > 1
        for tier, slot, values in typical or matched:
            if caption.rest and not caption.marked and not query.is_typed:
                tier = max(tier, Match.NEAR)  # "Figure 3" and "RFC 2119" only look like pairs.
            for value in values:
                if tier > Match.NEAR and not fits_measure(query, value):
                    continue
                basis = _BASES.get(tier, Basis.OTHER_LABEL)
                if basis is Basis.OTHER_LABEL and query.names[0].is_generic:
                    basis = Basis.NARROWER_LABEL
                if basis is Basis.LABEL and (
                    is_choice or not self._is_whole(query, caption, slot, values)
                ):
                    basis = Basis.PART
                header = [slot.header] if slot.header and slot.header != slot.span else []
                item = self._document[slot.header] if slot.header and not is_choice else None
                labels = (caption.span, *header)
                tiers[tier].proposals.append(
                    ValueProposal(value.span, slot.span, basis, labels, slot.unit, item)
                )

    def _lead(self, slot: Slot, values: list[Value]) -> str:
        return self._document.text[slot.span.start : max(values[0].span.start, slot.span.start)]

    def _is_whole(self, query: Query, caption: Caption, slot: Slot, values: list[Value]) -> bool:
        """Whether reading it took no guess."""
        if query.is_typed:
            return not any(map(str.isalpha, self._lead(slot, values)))
        if self._document[slot.span].count(" ") > _MOST_WORDS:
            return False
        if slot.first is None:
            return caption.marked and slot.span.end == caption.fragment.span.end
        is_beside = slot.first.block is caption.fragment.block or slot.header is not None
        lines = self._fragments.in_cell(slot.first.cell)
        is_complete = slot.span.end == slot.first.cell.end or not caption.fragment.table
        return is_beside and is_complete and (len(lines) < 2 or not query.field.many)

    def _match(
        self, query: Query, caption: Caption, header: Span | None, lead: str
    ) -> Match | None:
        crossing = name_of(self._document[header][:200]) if header else _NOTHING
        around = name_of(f"{caption.fragment.section.title or ''} {lead[-40:]}")
        tiers = (
            match(name, own, crossing, around) for name in query.names for own in caption.names
        )
        return min((tier for tier in tiers if tier is not None), default=None)


def fits_noun(query: Query, text: str) -> bool:
    """A number has figures, and a name is no sentence."""
    noun = query.names[0].words[-1] if query.names else ""
    if noun in WORDS.words("fields.number"):
        return _CODE.search(text) is not None
    if name_of(noun).senses == name_of(next(WORDS.entries("fields.number"))).senses:
        return text.count(" ") < 2 or any(map(str.isdigit, text))
    is_sentence = sum(map(str.islower, text.split())) > _MOST_SMALL_WORDS and text.endswith(".")
    return not (is_sentence and noun in WORDS.words("fields.name"))


def fits_measure(query: Query, value: Value) -> bool:
    """A mass is not given in kilowatts."""
    measure = measure_of(query.names[0]) if query.field.type is Type.QUANTITY else None
    return measure is None or value.unit is None or is_comparable(value.unit, measure)
