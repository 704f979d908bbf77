"""Find the value that an offer gives for a limit, and compare the two."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice

from factmine_extract.local.model_store import LocalModels
from factmine_extract.matching.by_label import LabelSearch
from factmine_extract.matching.label_features import IDLE
from factmine_extract.matching.selection import Lookup
from factmine_extract.offers.limit_sums import could_be, keeps, sum_of
from factmine_extract.offers.offer_text import OfferText, RankedPassage
from factmine_extract.offers.reservations import has_condition, reservation_in
from factmine_extract.proposal import LOOSE, Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.query.from_requirement import Demand, Fit, RequiredLimit, demands_of
from factmine_extract.text.assertion import is_asserted
from factmine_extract.text.languages import WORDS
from factmine_extract.text.quantities import find_values
from factmine_extract.text.unit_conversion import is_comparable
from factmine_extract.text.value import Value
from factmine_extract.values.conditions import holds, settings_in
from factmine_extract.values.field import Field
from factmine_extract.values.label_words import name_of
from factmine_extract.values.products import codes_in
from factmine_extract.values.sheet import ValueSheet
from factmine_extract.values.stated import Which
from factmine_facts.gate.admit import Gate
from factmine_facts.gate.value_gate import CellProposal, read_cell
from factmine_facts.judge.offer_findings import DemandState, OfferFinding
from factmine_facts.outcomes import Confidence, Fact
from factmine_ingest.document import Span

_RIVALS = 8
_SHEET_VALUES, _FIGURE_WITHIN = 15, 8
_LIKELY, _ALIKE, _ALIKE_ALONE = 0.33, 0.37, 0.3
"""A passage's figure is the one asked for from this closeness, or from this likeness of meaning,
which may be less if no other figure could be it."""
_SURE = 0.5
_LEAD = 0.1
"""The lead needed over the next passage whose figure would give another verdict."""
_OUTSHONE = 0.25
"""A passage with no figure that leads by this much shows that the matter is dealt with there."""


@dataclass(frozen=True, slots=True)
class OfferedValue:
    value: Value
    place: ValueProposal
    field: Field
    is_kept: bool | None


_Figured = tuple[RankedPassage, list[OfferedValue]]


class FigureFinder:
    """Finds a file's figures by their labels or, failing that, in the closest passage with one."""

    def __init__(
        self, gate: Gate, offer: OfferText, requirements: Sequence[str], models: LocalModels | None
    ) -> None:
        self._gate, self._offer, self._models = gate, offer, models
        self._requirements = requirements
        self._ranked = cache(self._ranked_figures)
        self._document = offer.document
        self.sheet = ValueSheet(offer.document)
        self._labels = LabelSearch(self.sheet, gate.values, [])
        self._holding = cache(self._passages_holding)

    @cached_property
    def is_datasheet(self) -> bool:
        """Whether it has many rows of one dimension in much the same words, and little prose."""
        cells = (self._document[stated.cell] for stated in self.sheet.values if stated.name.names)
        figures = sum(any(map(str.isdigit, text[:_FIGURE_WITHIN])) for text in cells)
        return figures >= max(_SHEET_VALUES, len(self._offer.passages) / 10)

    def look_up(self, query: Query, *, by_item: bool = False) -> Lookup:
        return self._labels.select(query, self._models, by_item=by_item).lookup({})

    def findings(
        self, position: int, demand: Demand, requirement: str, *, by_item: bool
    ) -> list[OfferFinding]:
        """Return the findings on a limit, or none if no figure speaks to it."""
        assert demand.limit is not None
        labelled, lookup = self._by_label(demand.limit, requirement, by_item=by_item)
        if lookup.is_declined and not labelled:
            cited = self._gate.evidence([(span, "context") for span in lookup.blanks[:1]])
            return [OfferFinding(position, DemandState.SILENT, "its label has no value", cited)]
        needs_passages = _has_distant_label(labelled) or not labelled
        close = self._closest_figures(demand, requirement) if needs_passages else []
        if labelled := self._confirmed(labelled, demand, close):
            groups = _by_model(labelled) if by_item else {None: labelled}
            return [
                self._finding(position, demand, requirement, offered, model)
                for model, offered in groups.items()
            ]
        if close:
            finding = self._of_closest(position, demand, requirement, close)
            is_other_row = self.is_datasheet and not self._may_be_labelled(
                close[0][0], demand, lookup
            )
            return [_as_guess(finding, is_harmless=False) if is_other_row else finding]
        is_near = lookup.is_near or lookup.is_settled or lookup.undecided or lookup.misfits
        return [OfferFinding(position, DemandState.OPEN)] if is_near else []

    def _confirmed(
        self, labelled: list[OfferedValue], demand: Demand, close: list[_Figured]
    ) -> list[OfferedValue]:
        """Trust values under a distant label more if the closest passages hold them too."""
        assert demand.limit is not None
        is_plausible = all(could_be(demand.limit, offered.value) for offered in labelled)
        if not (_has_distant_label(labelled) and is_plausible):
            return labelled
        best = [ranked for ranked, _ in close] or self._offer.closest(demand.matter, _RIVALS)
        if _are_among_best(labelled, best):
            return [_with_basis(offered, Basis.RANKED) for offered in labelled]
        return labelled

    def in_answer(
        self, position: int, demand: Demand, requirement: str, spans: Sequence[Span]
    ) -> list[OfferFinding]:
        """Judge the figures of passages that are known to be about the demand."""
        offered = [figure for span in spans for figure in self.values_in(span, demand, requirement)]
        offered = [_with_basis(figure, Basis.DECLARED) for figure in offered]
        return [self._finding(position, demand, requirement, offered)] if offered else []

    def _by_label(
        self, limit: RequiredLimit, requirement: str, *, by_item: bool
    ) -> tuple[list[OfferedValue], Lookup]:
        for which in _ends_to_ask(limit):
            field = limit.query.field.model_copy(update={"which": which})
            lookup = self.look_up(Query(field), by_item=by_item)
            places = (p for p in lookup.proposals if self._offer.own_words(p.holder, requirement))
            if offered := [
                figure for place in places for figure in self._read(limit, field, place)
            ]:
                break
        return [figure for figure in offered if self._has_its_form(limit, figure.value)], lookup

    def _has_its_form(self, limit: RequiredLimit, value: Value) -> bool:
        """A rating that holds either way is printed so."""
        before = self._document.text[max(value.span.start - 4, 0) : value.span.start + 1]
        is_signed = value.upper is not None or "±" in before or "+/-" in before
        return is_signed or not (limit.is_either_way and limit.is_rating)

    def _read(
        self, limit: RequiredLimit, field: Field, place: ValueProposal
    ) -> Iterator[OfferedValue]:
        """Read the value in the unit in which it is printed, so that the sum can show it."""
        printed = field.model_copy(update={"unit": None})
        for variant in (printed, field):
            value = read_cell(CellProposal(variant, place), self._gate.values, self._document)
            if value is not None:
                yield OfferedValue(value, place, variant, keeps(limit, value))
                return

    def _may_be_labelled(self, best: RankedPassage, demand: Demand, lookup: Lookup) -> bool:
        """Flexural and tensile modulus are close in meaning, and their labels tell them apart."""
        assert demand.limit is not None
        printed = set(name_of(self._document[best.span]).senses)
        is_named = any(
            printed.issuperset(set(n.senses) - IDLE) for n in demand.limit.query.label.names
        )
        return is_named or (
            lookup.is_near and lookup.nearest[0].place.overlaps(best.span) and best.score >= _SURE
        )

    def _closest_figures(self, demand: Demand, requirement: str) -> list[_Figured]:
        """The limits compete, so that one figure does not answer two of them."""
        free = (
            (ranked, [v for v in values if self._taken.get(v.value.span, 0) < ranked.score + _LEAD])
            for ranked, values in self._ranked(demand, requirement)
        )
        return [(ranked, values) for ranked, values in free if values]

    @cached_property
    def _taken(self) -> dict[Span, float]:
        """For each figure that is the closest to some limit, how close it is."""
        limits = ((d, text) for text in self._requirements for d in demands_of(text) if d.limit)
        best = [
            figured for pair in limits for figured in self._ranked(*pair)[:1] if not figured[1][1:]
        ]
        rising = sorted(best, key=lambda figured: figured[0].score)
        return {values[0].value.span: ranked.score for ranked, values in rising}

    def _ranked_figures(self, demand: Demand, requirement: str) -> list[_Figured]:
        assert demand.limit is not None
        unit = demand.limit.values[0].unit
        close = self._offer.closest(demand.matter, 4 * _RIVALS, self._holding(unit)) if unit else []
        read = ((ranked, self.values_in(ranked.span, demand, requirement)) for ranked in close)
        return list(islice(((ranked, values) for ranked, values in read if values), _RIVALS))

    def _of_closest(
        self, position: int, demand: Demand, requirement: str, close: list[_Figured]
    ) -> OfferFinding:
        assert demand.limit is not None
        (best, values), *others = close
        verdicts = {value.is_kept for value in values}
        rivals = [c for c, figures in others if {value.is_kept for value in figures} != verdicts]
        finding = self._finding(position, demand, requirement, values)
        is_leading = all(rival.score <= best.score - _LEAD for rival in rivals)
        is_likely = best.score >= _LIKELY or best.meaning >= (_ALIKE if others else _ALIKE_ALONE)
        if is_leading and is_likely and self._is_about(best, demand, requirement):
            return finding
        return _as_guess(finding, is_harmless=verdicts == {True} and is_leading)

    def _is_about(self, best: RankedPassage, demand: Demand, requirement: str) -> bool:
        assert demand.limit is not None
        stated = [value for _, value in settings_in(self._document[best.span])]
        asked = (value for _, value in settings_in(demand.limit.query.conditions))
        margin = 0 if self.sheet.is_charted(best.span) else _OUTSHONE
        return all(any(holds(setting, other) for other in stated) for setting in asked) and not any(
            ranked.score > best.score + margin
            and ranked.passage.block.kind is best.passage.block.kind
            for ranked in self._offer.closest(demand.matter, _RIVALS)
            if self._offer.own_words(ranked.span, requirement)
            == self._offer.own_words(ranked.span, "")
        )

    def values_in(self, span: Span, demand: Demand, requirement: str) -> list[OfferedValue]:
        """Return the values that could be the limit's, by their dimension, size and column."""
        limit = demand.limit
        assert limit is not None
        field = limit.query.field.model_copy(update={"unit": None})
        asked = [value for _, value in settings_in(limit.query.conditions)]
        cells = self._offer.own_words(span, requirement)
        if roles := {self._stated[cell][0] for cell in cells if cell in self._stated} - {None}:
            wanted = (*_ends_to_ask(limit), *(() if limit.query.which else ("typ", "max")))
            role = next((end for end in wanted if end in roles), "")
            cells = [
                cell for cell in cells if cell in self._stated and self._stated[cell][0] == role
            ]
        offered = []
        for cell in cells:
            unit = self._stated.get(cell, (None, None))[1]
            for value in self._gate.values.read(field, cell, unit, in_prose=unit is None):
                is_condition = any(holds(setting, value) for setting in asked)
                if could_be(limit, value) and self._has_its_form(limit, value) and not is_condition:
                    place = ValueProposal(value.span, cell, Basis.RANKED, unit=unit)
                    offered.append(OfferedValue(value, place, field, keeps(limit, value)))
        return self._named(offered, demand) or offered

    def _named(self, offered: list[OfferedValue], demand: Demand) -> list[OfferedValue]:
        """Keep the values that a word such as "wide" follows, if the demand is about a width."""
        extents = WORDS.table("assessing.extents").items()
        wanted = [f" {word}" for noun, word in extents if noun in demand.matter.lower().split()]
        return [
            figure
            for figure in offered
            if self._document.text.startswith(tuple(wanted), figure.value.span.end)
        ]

    def _finding(
        self,
        position: int,
        demand: Demand,
        requirement: str,
        offered: Sequence[OfferedValue],
        item: str | None = None,
    ) -> OfferFinding:
        assert demand.limit is not None
        first = min(offered, key=lambda figure: figure.is_kept is not False)
        place, document = first.place, self._document
        around = self._offer.whole_row(place.holder)
        fact = self._gate.admit(CellProposal(first.field, place, item))
        if not isinstance(fact, Fact):
            return OfferFinding(
                position, DemandState.OPEN, fact.why or "", fact.evidence, item=item
            )
        why = _sums(demand.limit, [first, *offered])
        said = " ".join(document[span] for span in self._offer.own_words(around, requirement))
        verdicts = {figure.is_kept for figure in offered}
        standing = DemandState.KEPT if first.is_kept else DemandState.SHORT
        is_unsure = fact.confidence is Confidence.UNCERTAIN and (
            place.basis is not Basis.RANKED or self._is_misread(first)
        )
        is_far_off = place.basis in LOOSE and not could_be(demand.limit, first.value)
        if verdicts not in ({True}, {False}) or is_unsure or is_far_off:
            standing = DemandState.DOUBTED
        else:
            standing, why = _with_reservations(standing, why, said, requirement, fact)
        cited = self._gate.evidence([(around, "statement")], fact.headings or ())
        labels = tuple(
            evidence for evidence in fact.evidence[1:] if evidence.quote not in cited[0].quote
        )
        is_firm = place.basis in (Basis.LABEL, Basis.NEAR_LABEL, Basis.PART) and not is_unsure
        finding = OfferFinding.of(position, standing, why, fact)
        return replace(finding, evidence=cited + labels, is_firm=is_firm)

    def _is_misread(self, offered: OfferedValue) -> bool:
        """Whether it is in doubt for any other reason than that its passage is only the closest."""
        place = replace(offered.place, basis=Basis.SENTENCE)
        fact = self._gate.admit(CellProposal(offered.field, place))
        at = place.value.start - place.holder.start
        is_said = is_asserted(self._document[place.holder], at, self._offer.language)
        return not (isinstance(fact, Fact) and is_said) or fact.confidence is Confidence.UNCERTAIN

    @cached_property
    def _stated(self) -> dict[Span, tuple[Which | None, Span | None]]:
        """For each cell of a value, the role of its column and its unit, if that stands apart."""
        values = reversed(self.sheet.values)
        return {
            cell: (role if stated.is_charted else None, stated.unit)
            for stated in values
            for role, cell in stated.values.items()
        }

    @cached_property
    def _by_unit(self) -> dict[str, list[int]]:
        found: defaultdict[str, list[int]] = defaultdict(list)
        for position, passage in enumerate(self._offer.passages):
            values = find_values(self._document[passage.span], self._offer.language)
            apart = (self._stated[cell][1] for cell in passage.block.cells if cell in self._stated)
            for unit in {*(v.unit for v in values), *(self._document[u] for u in apart if u)}:
                found[unit or ""].append(position)
        return found

    def _passages_holding(self, unit: str) -> list[int]:
        alike = (
            positions
            for other, positions in self._by_unit.items()
            if other and is_comparable(other, unit)
        )
        return sorted({position for positions in alike for position in positions})


def _ends_to_ask(limit: RequiredLimit) -> list[Which | None]:
    """Return the ends to look up: the worst case first, where a sheet gives one."""
    bound = limit.values[0].bound
    if limit.query.which or limit.fit is not Fit.INSIDE or not bound or limit.is_either_way:
        return [limit.query.which]
    if limit.is_rating:
        return ["max" if bound in "≥>" else "min", None]
    return ["max" if bound in "≤<" else "min", None]


def _has_distant_label(labelled: list[OfferedValue]) -> bool:
    return any(offered.place.basis is Basis.DISTANT_LABEL for offered in labelled)


def _sums(limit: RequiredLimit, offered: list[OfferedValue]) -> str:
    """Say what is needed once, and then up to four figures that are offered."""
    first, *others = dict.fromkeys(sum_of(limit, figure.value) for figure in offered)
    return ", or ".join([first, *(other.partition("; offers ")[2] for other in others[:3])])


def _with_reservations(
    standing: DemandState, why: str, said: str, requirement: str, fact: Fact
) -> tuple[DemandState, str]:
    """Change a figure's standing and reason if the words around it take it back."""
    held_back = reservation_in(said, requirement)
    if held_back and not held_back.is_exclusion:
        return DemandState.RESERVED, f"{why}, but {held_back}"
    if standing is DemandState.KEPT and (held_back or has_condition(said, requirement)):
        return DemandState.DOUBTED, f"{why}, but with a reservation"
    if standing is DemandState.KEPT and _is_only_typical(fact, requirement):
        return DemandState.RESERVED, f"{why}, but only as a typical value"
    return standing, why


def _with_basis(offered: OfferedValue, basis: Basis) -> OfferedValue:
    return replace(offered, place=replace(offered.place, basis=basis))


def _as_guess(finding: OfferFinding, *, is_harmless: bool) -> OfferFinding:
    if finding.is_guess:
        return finding
    standing = DemandState.OPEN if is_harmless else DemandState.DOUBTED
    return replace(finding, standing=standing, why=f"perhaps: {finding.why}", is_guess=True)


def _are_among_best(labelled: list[OfferedValue], close: list[RankedPassage]) -> bool:
    """Whether the closest passages hold these values, so that two ways of looking agree."""
    best = [ranked.span for ranked in close if ranked.score >= close[0].score - _LEAD / 2]
    return all(any(span.overlaps(offered.place.holder) for span in best) for offered in labelled)


def _by_model(labelled: list[OfferedValue]) -> dict[str | None, list[OfferedValue]]:
    """Group values by the model code that heads them, and those with none under None."""
    groups: dict[str | None, list[OfferedValue]] = {}
    for offered in labelled:
        item = offered.place.item
        groups.setdefault(item if codes_in(item or "") else None, []).append(offered)
    return groups


def _is_only_typical(fact: Fact, requirement: str) -> bool:
    is_typical = WORDS.phrases("assessing.typical").search(fact.claim)
    return bool(is_typical and WORDS.phrases("assessing.guaranteed").search(requirement))
