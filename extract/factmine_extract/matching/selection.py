"""Choose among the stated values that match a query."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from factmine_extract.matching.cell_figures import Figures
from factmine_extract.matching.label_scores import LabelFit, LabelWay
from factmine_extract.matching.matches import FAINT, LIKELY, POSSIBLE, PROBABLE, Match
from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.text.languages import WORDS
from factmine_extract.values.conditions import condition_of, fitting, is_silent_on
from factmine_extract.values.label_words import name_of
from factmine_extract.values.products import is_code, name_words
from factmine_extract.values.sheet import ValueSheet
from factmine_extract.values.stated import Content, StatedValue
from factmine_ingest.document import Kind, Span

_AS_GOOD = 0.6
"""A label within this many log odds of the best counts as equally good."""
TakenValue = tuple[Span, str | None]
"""A value with the end of it that is taken, since two fields may share a range."""


@dataclass(slots=True)
class Lookup:
    proposals: list[ValueProposal] = field(default_factory=list)
    blanks: list[Span] = field(default_factory=list)
    """Labels with no value."""
    is_declined: bool = False
    """The document itself says there that it has none."""
    undecided: list[Span] = field(default_factory=list)
    """The TBD that stands by its label."""
    misfits: list[ValueProposal] = field(default_factory=list)
    """Figures by its label that are not of its type."""
    passages: list[Span] = field(default_factory=list)
    """Prose under a heading that is the field's name."""
    nearest: list[StatedValue] = field(default_factory=list)
    """Values of its kind that were not taken, the likeliest first."""
    is_near: bool = False
    """One of those may well be the answer."""
    is_settled: bool = False
    """Its label is there, with values for other conditions than the one asked for."""
    is_tabled: bool = False
    """What it has comes from rows or lines whose parts are all understood."""

    def __bool__(self) -> bool:
        return bool(self.proposals or self.blanks or self.undecided or self.is_settled)


class ValueChoice:
    """The choice among the values of one document for one query."""

    def __init__(
        self,
        query: Query,
        matches: Sequence[Match],
        sheet: ValueSheet,
        figures: Figures,
        *,
        by_item: bool = False,
    ) -> None:
        self._query, self._sheet, self._document = query, sheet, sheet.document
        self._figures, self._by_item = figures, by_item
        # Only its place on the page shows whether words beside a label are the next label.
        empty = {m.stated.labels for m in matches if m.stated.is_on_form and not m.stated.values}
        # Beside the header of a column stands the next header.
        headers = {m.stated.labels for m in matches if m.stated.is_across and m.stated.heading}
        self._fits = {
            match.stated: match.fit
            for match in matches
            if self._may_count(match)
            if not (match.stated.labels in headers and _is_beside_label(match.stated))
            if match.stated.is_on_form or query.is_typed or match.stated.labels not in empty
        }
        self._read = {
            stated: figures.of(stated, query, query.which)
            for stated in self._fits
            if stated.content is Content.VALUE
        }
        self._filled = [
            stated for stated, read in self._read.items() if self._is_filled(stated, read)
        ]

    @property
    def is_sure(self) -> bool:
        """Whether no model would change the choice."""
        spoken = (*self._filled, *self._blanks, *self._holding(Content.UNDECIDED))
        return any(self._fits[stated].way is not LabelWay.OTHER_WORDS for stated in spoken)

    @property
    def is_plain(self) -> bool:
        """Whether a value stands under the query's own words."""
        return any(
            self._fits[stated].way in (LabelWay.SAME_WORDS, LabelWay.SYMBOL)
            for stated in self._filled
        )

    def scores(self) -> dict[TakenValue, float]:
        """Return the score of each value that the query might take."""
        rising = sorted(self._filled, key=lambda stated: self._fits[stated].score)
        return {(p.value, p.end): self._fits[s].score for s in rising for p in self._read[s]}

    def lookup(self, rivals: Mapping[TakenValue, float]) -> Lookup:
        """`rivals` has the best score that another field gives to each value."""
        query, free = self._query, [s for s in self._filled if not self._is_taken(s, rivals)]
        close = self._closest(free)
        chosen = self._most_explicit(fitting(close, query.conditions, self._document))
        if query.field.unit and not self._by_item:
            chosen = self._unconverted(chosen)
        blanks = [] if chosen else self._blanks
        falling = sorted(free, key=lambda stated: -self._fits[stated].score)
        return Lookup(
            self._proposals(chosen),
            list(dict.fromkeys(stated.labels[0] for stated in blanks)),
            any(stated.content is Content.DECLINED for stated in blanks),
            [stated.cell for stated in self._holding(Content.UNDECIDED)],
            [
                ValueProposal(stated.cell, stated.cell, Basis.LABEL, item=self._item(stated))
                for stated in self._holding(Content.MISFIT)
                if self._fits[stated].way is LabelWay.SAME_WORDS
            ],
            [stated.cell for stated in self._holding(Content.PROSE)],
            [stated for stated in falling if stated not in chosen],
            is_near=any(self._fits[stated].likelihood >= POSSIBLE for stated in free),
            is_settled=bool(close) and not chosen,
            is_tabled=any(not stated.is_on_form for stated in (*close, *blanks))
            and query.field.type.is_numeric,
        )

    def _may_count(self, match: Match) -> bool:
        stated = match.stated
        if match.fit.likelihood < FAINT:
            return False
        if not stated.is_on_form:
            return True
        # Where a table's columns are understood, nearness to a name makes no answer.
        is_charted = self._query.field.type.is_numeric and self._sheet.is_charted(stated.cell)
        return not is_charted and (
            not stated.name.is_limit or stated.name.which == self._query.which
        )

    def _is_filled(self, stated: StatedValue, read: list[ValueProposal]) -> bool:
        is_named = self._fits[stated].way is not LabelWay.OTHER_WORDS
        return bool(read) and (is_named or not self._figures.is_bare(read[0], self._query))

    def _holding(self, content: Content) -> list[StatedValue]:
        """Return the values with this content under the best label that is probably the field's."""
        found = [
            s
            for s, fit in self._fits.items()
            if s.content is content and fit.likelihood >= PROBABLE
        ]
        best = max((self._fits[stated].score for stated in found), default=0)
        return [stated for stated in found if self._fits[stated].score >= best - _AS_GOOD]

    @cached_property
    def _blanks(self) -> list[StatedValue]:
        """Labels with no value. The less one looks like a label, the closer its words must be."""
        fits, which = self._fits, self._query.which
        marked = [
            s for s in self._holding(Content.BLANK) if fits[s].way is not LabelWay.OTHER_WORDS
        ]
        bare = [
            stated
            for stated in self._holding(Content.BARE)
            if fits[stated].way is LabelWay.SAME_WORDS and stated.name.which == which
            if not any(self._has_figure(s) for s in fits if s.labels[0].overlaps(stated.labels[0]))
        ]
        return [*self._holding(Content.DECLINED), *marked, *bare]

    def _has_figure(self, stated: StatedValue) -> bool:
        return any(c.isdigit() for cell in stated.values.values() for c in self._document[cell])

    def _is_taken(self, stated: StatedValue, rivals: Mapping[TakenValue, float]) -> bool:
        fit = self._fits[stated]
        best = max(
            rivals.get((proposal.value, proposal.end), fit.score) for proposal in self._read[stated]
        )
        return fit.way is LabelWay.OTHER_WORDS and best > fit.score + _AS_GOOD / 2

    def _closest(self, filled: list[StatedValue]) -> list[StatedValue]:
        query, fits = self._query, self._fits
        # Words have no dimension that would give a wrong label away.
        filled = [
            s for s in filled if fits[s].likelihood >= (LIKELY if query.is_typed else PROBABLE)
        ]
        empty = [*self._blanks, *self._holding(Content.UNDECIDED)]
        if any(fits[stated].way in (LabelWay.SAME_WORDS, LabelWay.SYMBOL) for stated in empty):
            filled = [stated for stated in filled if fits[stated].way is not LabelWay.OTHER_WORDS]
        # Beside "Rated capacity", "Minimum capacity" is not the capacity.
        read = list(self._read)
        if not query.which and any(
            not s.name.is_limit and fits[s].way is not LabelWay.OTHER_WORDS for s in filled
        ):
            filled = [stated for stated in filled if not stated.name.is_limit]
            read = [stated for stated in read if not stated.name.is_limit]
        # If its own row has only a minimum, no other row gives the maximum.
        named = [
            stated
            for stated in read
            if fits[stated].way is LabelWay.SAME_WORDS and self._figures.of(stated, query, None)
        ]
        # A blank line to sign on must not hide a filled label that is all but the same.
        decisive = (*filled, *named, *(stated for stated in empty if not stated.is_on_form))
        best = max((fits[stated].score for stated in decisive), default=0)
        close = [stated for stated in filled if fits[stated].score >= best - _AS_GOOD]
        return _in_same_words(self._clearest(close), query)

    def _clearest(self, close: list[StatedValue]) -> list[StatedValue]:
        """Among labels that fit equally well, keep those that are least likely to be misread."""
        query, fits = self._query, self._fits
        if not (self._by_item or query.is_typed):
            # A list of labels, read downwards, gives each label as the value of the first.
            close = [stated for stated in close if stated.cell not in stated.heading] or close
        # A row shows a figure's unit and condition. Position on the page shows where words end.
        close = [s for s in close if s.is_on_form != query.field.type.is_numeric] or close
        if any(fits[stated].likelihood < PROBABLE for stated in close):
            # Two labels that are both far from the name cannot be told apart.
            likely = [stated for stated in close if fits[stated].likelihood >= PROBABLE]
            close = close if len({stated.name.names[:1] for stated in close}) == 1 else likely
        return close

    def _most_explicit(self, kept: list[StatedValue]) -> list[StatedValue]:
        """Prefer tables to summaries, which say less, and accounts to notes that reuse labels."""
        document, which = self._document, self._query.which
        preferences: list[Callable[[StatedValue], bool]] = [
            lambda stated: not stated.is_across,
            lambda stated: which in stated.values if which else not stated.name.is_limit,
            lambda stated: stated.is_charted,
            lambda stated: (
                document.blocks[document.position_at(stated.cell.start)].kind is not Kind.MARGIN
            ),
        ]
        if not (self._by_item or self._query.is_typed):
            # A column that has the same name, as in a list of ingredients, is about other things.
            preferences.append(lambda stated: not stated.heading)
            preferences += [] if self._query.field.many else [lambda stated: stated.is_whole]
        if not self._by_item and any(map(self._is_titled, kept)):
            preferences.append(lambda stated: self._is_titled(stated) or self._is_coded(stated))
        for is_preferred in preferences:
            kept = list(filter(is_preferred, kept)) or kept
        dated = WORDS.regex("parameters.dated")
        if self._by_item or not any(
            s.scale or dated.search(condition_of(s, document)) for s in kept
        ):
            return kept
        rising = sorted(kept, key=lambda stated: -self._fits[stated].score)[::-1]
        best = {stated.heading: stated for stated in rising if stated.table == kept[0].table}
        return [stated for stated in kept if best.get(stated.heading) is stated]

    def _is_titled(self, stated: StatedValue) -> bool:
        """Whether its column is that of the product in the title, and not of an accessory."""
        words = name_words(self._item(stated) or "")
        return any(map(is_code, words)) and self._sheet.title_words.issuperset(words)

    def _is_coded(self, stated: StatedValue) -> bool:
        return not stated.heading or is_code(self._item(stated) or "")

    def _unconverted(self, chosen: list[StatedValue]) -> list[StatedValue]:
        """Two columns may give one figure in two systems of units."""
        rows = defaultdict(list)
        for stated in chosen:
            rows[stated.place].append(self._read[stated][0])
        return [
            stated
            for stated in chosen
            if not any(
                self._figures.is_conversion(self._read[stated][0], other, self._query)
                for other in rows[stated.place]
            )
        ]

    def _proposals(self, chosen: list[StatedValue]) -> list[ValueProposal]:
        document = self._document
        printed = {document[proposal.value] for stated in chosen for proposal in self._read[stated]}
        is_single = self._by_item or len(printed) == 1
        return [
            replace(
                proposal,
                basis=self._basis(stated, proposal, is_single=is_single or stated.is_on_form),
                condition=self._condition(stated, proposal),
                item=self._item(stated),
            )
            for stated in chosen
            for proposal in self._read[stated]
        ]

    def _condition(self, stated: StatedValue, proposal: ValueProposal) -> str | None:
        described = replace(stated, heading=()) if self._by_item or stated.is_on_form else stated
        parts = (condition_of(described, self._document), proposal.condition)
        return "; ".join(dict.fromkeys(filter(None, parts))) or None

    def _item(self, stated: StatedValue) -> str | None:
        return " ".join(self._document[span] for span in stated.heading) or None

    def _basis(self, stated: StatedValue, proposal: ValueProposal, *, is_single: bool) -> Basis:
        query, fit = self._query, self._fits[stated]
        if is_silent_on(stated, query.conditions, self._document):
            return Basis.NO_CONDITION
        if fit.way is LabelWay.OTHER_WORDS:
            return _of_other_words(fit, query)
        if fit.way is LabelWay.NEARLY_SAME_WORDS or (stated.name.is_limit and not query.which):
            return Basis.NEAR_LABEL
        lead = self._document.text[proposal.holder.start : proposal.value.start]
        is_plain = stated.is_whole and (stated.is_on_form or not any(map(str.isalpha, lead)))
        is_chosen = len(stated.values) > 1 and not (query.which or proposal.upper)
        if not _has_own_words(stated, query):
            return Basis.NEAR_LABEL
        return Basis.LABEL if is_single and is_plain and not is_chosen else Basis.PART


def _is_beside_label(stated: StatedValue) -> bool:
    return stated.is_on_form and bool(stated.values) and stated.place.contains(stated.cell)


def _of_other_words(fit: LabelFit, query: Query) -> Basis:
    if query.names[0].is_generic:
        return Basis.NARROWER_LABEL
    return Basis.OTHER_LABEL if fit.likelihood >= PROBABLE else Basis.DISTANT_LABEL


def _has_own_words(stated: StatedValue, query: Query) -> bool:
    """Whether the label has the query's very words, and not only synonyms or other forms."""
    printed = {word for name in stated.name.names for word in name.words}
    is_crossed = stated.is_on_form and stated.heading
    is_worded = any(printed.issuperset(name.words) for name in query.label.names)
    return is_worded or bool(is_crossed) or not query.label.symbols.isdisjoint(stated.name.symbols)


def _in_same_words(found: list[StatedValue], query: Query) -> list[StatedValue]:
    """A sheet that has "Melting temperature" means something else by "Melt temperature"."""
    asked = {word for name in query.label.names for word in name.words}

    def has_other_form(stated: StatedValue) -> bool:
        printed = {word for name in stated.name.names[:1] for word in name.words}
        return any(
            wanted[:3] == shown[:3] and name_of(wanted).senses == name_of(shown).senses
            for wanted in asked - printed
            for shown in printed - asked
        )

    return [stated for stated in found if not has_other_form(stated)] or found
