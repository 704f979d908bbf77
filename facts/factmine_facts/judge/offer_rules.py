"""What one file of an offer says to a requirement, as far as code can tell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from factmine_extract.local.model_store import LocalModels
from factmine_extract.offers.offer_text import OfferText, RankedPassage
from factmine_extract.offers.printed_links import PrintedLink, id_key, printed_links
from factmine_extract.offers.reservations import (
    Reservation,
    has_condition,
    is_reserving,
    reservation_in,
)
from factmine_extract.proposal import Basis, PassageProposal
from factmine_extract.query.from_requirement import Demand, demands_of
from factmine_extract.text.grades import Grade, grades_in
from factmine_extract.text.languages import WORDS
from factmine_extract.text.negation import find_negations
from factmine_extract.text.ranking import content_stems
from factmine_extract.values.products import codes_in, is_spelled_in
from factmine_facts.assessment import Verdict
from factmine_facts.gate.admit import Gate
from factmine_facts.gate.value_gate import CellProposal
from factmine_facts.judge.offer_findings import STANDINGS, WHOLE, DemandState, OfferFinding
from factmine_facts.judge.offered_figures import FigureFinder
from factmine_facts.outcomes import Confidence, Fact
from factmine_ingest.document import Kind, Span

MOST_CLOSE = 5
_RESERVING = 8
"""How many of the closest passages may take an answer back."""
_NEAR, _ABOUT_IT = 0.2, 0.36
"""The closeness from which a passage may answer a demand, and from which it is about that."""
_UNRELATED = 0.08
_LEAD = 0.08
_DECLARED = {
    DemandState.KEPT: "the offer says that it complies",
    DemandState.RESERVED: "the offer says that it complies only in part, or later",
    DemandState.SHORT: "the offer says that it does not comply",
}


@dataclass(frozen=True, slots=True)
class AskedRequirement:
    label: str | None
    text: str


class OfferRules:
    def __init__(
        self, gate: Gate, asked: Sequence[AskedRequirement], models: LocalModels | None
    ) -> None:
        self._gate, self._document = gate, gate.converted.document
        self.offer = OfferText(self._document, models.embedder() if models else None)
        texts = [requirement.text for requirement in asked]
        self.offer.expect(
            [*texts, *(demand.matter for text in texts for demand in demands_of(text))]
        )
        self.figures = FigureFinder(gate, self.offer, texts, models)
        self._links = printed_links(
            self.offer, [requirement.label for requirement in asked if requirement.label]
        )

    def links(self, asked: AskedRequirement) -> list[PrintedLink]:
        return self._links.get(id_key(asked.label or ""), [])

    def closest(self, asked: AskedRequirement) -> list[RankedPassage]:
        """Return the closest passages, with only the best of each paragraph or row."""
        close = [
            ranked for ranked in self.offer.closest(asked.text, 3 * MOST_CLOSE) if ranked.score > 0
        ]
        best = {ranked.passage.block.span: ranked for ranked in reversed(close)}
        return [ranked for ranked in close if best[ranked.passage.block.span] is ranked][
            :MOST_CLOSE
        ]

    def findings(self, asked: AskedRequirement, *, by_item: bool) -> list[OfferFinding]:
        findings = [finding for link in self.links(asked) for finding in self._of_link(link, asked)]
        linked = [span for link in self.links(asked) for span in link.spans]
        demands = demands_of(asked.text)
        for position, demand in enumerate(demands):
            close = self.offer.closest(demand.matter, _RESERVING)
            close = [ranked for ranked in close if self.said(ranked.span, asked)]
            of_demand = self._of_demand(position, demand, asked, close, by_item=by_item)
            if any(finding.demand == position for finding in findings):
                of_demand = [finding for finding in of_demand if not finding.is_guess]
            elif not of_demand:
                of_demand = [self._unanswered(position, demand, close, is_part=bool(demands[1:]))]
            elsewhere = [c for c in close if not any(map(c.span.overlaps, linked))]
            findings += (*of_demand, *self._taking_back(position, demand, asked, elsewhere))
        return findings

    def cited(
        self, demand: int, standing: DemandState, why: str, spans: Sequence[Span], basis: Basis
    ) -> OfferFinding:
        fact = self._gate.admit(PassageProposal(tuple(spans), basis))
        assert isinstance(fact, Fact)
        return OfferFinding.of(demand, standing, why, fact)

    def _unanswered(
        self, position: int, demand: Demand, close: list[RankedPassage], *, is_part: bool
    ) -> OfferFinding:
        """Other words can say the same, but not without the figure or the name of the standard."""
        codes = codes_in(demand.matter)
        lacks_code = bool(codes) and not any(
            is_spelled_in(code, self._document.text) for code in codes
        )
        is_exact = (demand.limit and demand.limit.values[0].unit) or demand.grade or lacks_code
        least = (_ABOUT_IT if self.figures.is_datasheet else _NEAR) if is_exact else _UNRELATED
        if close and close[0].score >= least:
            return OfferFinding(position, DemandState.OPEN)
        why = f"nothing answers “{demand.text}”" if is_part else ""
        return OfferFinding(position, DemandState.SILENT, why)

    def said(self, span: Span, asked: AskedRequirement) -> str:
        """Return the offer's own words. A row with only the id beside the quote says nothing."""
        texts = (self._document[part] for part in self.offer.own_words(span, asked.text))
        return " ".join(text for text in texts if id_key(text) != id_key(asked.label or ""))

    def _of_link(self, link: PrintedLink, asked: AskedRequirement) -> Iterator[OfferFinding]:
        spans = [span for span in link.spans if self.said(span, asked)]
        said = " ".join(self.said(span, asked) for span in spans)
        if not spans:
            return
        held_back = reservation_in(said, asked.text)
        standing, why = DemandState.OPEN, ""
        if link.declared:
            standing = STANDINGS[Verdict(link.declared)]
            why = _DECLARED[standing]
        if held_back and standing is not DemandState.SHORT:
            standing = DemandState.DOUBTED if held_back.is_exclusion else DemandState.RESERVED
            why = ", but ".join(filter(None, (why, str(held_back))))
        elif standing is DemandState.KEPT and self._is_qualified(said, asked):
            standing, why = DemandState.DOUBTED, f"{why}, but its remark may qualify that"
        yield self.cited(WHOLE, standing, why, spans, Basis.DECLARED)
        for position, demand in enumerate(demands_of(asked.text)):
            if demand.limit:
                yield from self.figures.in_answer(position, demand, asked.text, spans)

    def _is_qualified(self, said: str, asked: AskedRequirement) -> bool:
        is_contrasted = WORDS.phrases("text.contrasts").search(said) is not None
        denies, forbids = (find_negations(text, self.offer.language) for text in (said, asked.text))
        return is_contrasted or has_condition(said, asked.text) or bool(denies and not forbids)

    def _of_demand(
        self,
        position: int,
        demand: Demand,
        asked: AskedRequirement,
        close: list[RankedPassage],
        *,
        by_item: bool,
    ) -> list[OfferFinding]:
        if demand.limit:
            return self.figures.findings(position, demand, asked.text, by_item=by_item)
        if demand.grade:
            return list(self._of_grade(position, demand, asked))
        chosen = list(self._of_choice(position, demand, asked))
        return chosen or list(self._in_same_words(position, demand, asked, close))

    def _of_grade(
        self, position: int, demand: Demand, asked: AskedRequirement
    ) -> Iterator[OfferFinding]:
        needed = demand.grade
        assert needed is not None
        offered = [
            (grade, span, said)
            for span in self._graded.get(needed.scale, ())
            for said in [self.said(span, asked)]
            for grade, _ in grades_in(said)
            if grade.scale == needed.scale
        ]
        if not offered:
            return
        verdicts = {_has_grade(grade, needed, demand) for grade, _, _ in offered}
        is_plain = not any(self._is_held_back(said, asked) for _, _, said in offered)
        standing = DemandState.KEPT if True in verdicts else DemandState.SHORT
        names = ", or ".join(dict.fromkeys(grade.text for grade, _, _ in offered))
        why = f"needs {needed.text}{' or better' if demand.is_least_grade else ''}; offers {names}"
        is_decided = is_plain and verdicts in ({True}, {False})
        spans = list(dict.fromkeys(span for _, span, _ in offered))[:3]
        yield self.cited(
            position, standing if is_decided else DemandState.DOUBTED, why, spans, Basis.PART
        )

    @cached_property
    def _graded(self) -> dict[int, list[Span]]:
        found: dict[int, list[Span]] = {}
        for passage in self.offer.passages:
            for grade, _ in grades_in(self._document[passage.span]):
                found.setdefault(grade.scale, []).append(passage.span)
        return found

    def _of_choice(
        self, position: int, demand: Demand, asked: AskedRequirement
    ) -> Iterator[OfferFinding]:
        if demand.choice is None:
            return
        for place in self.figures.look_up(demand.choice).proposals:
            fact = self._gate.admit(CellProposal(demand.choice.field, place))
            said = self.said(place.holder, asked)
            if isinstance(fact, Fact) and fact.confidence is not Confidence.UNCERTAIN and said:
                standing = (
                    DemandState.DOUBTED if self._is_held_back(said, asked) else DemandState.KEPT
                )
                why = f"needs {' or '.join(demand.choice.field.choices)}; offers {fact.value}"
                yield OfferFinding.of(position, standing, why, fact)

    def _in_same_words(
        self, position: int, demand: Demand, asked: AskedRequirement, close: list[RankedPassage]
    ) -> Iterator[OfferFinding]:
        """A passage that says all of the demand's words, and little else, commits to it."""
        language = self.offer.language
        idle = content_stems(" ".join(WORDS.words("assessing.idle_verbs")), language)
        needed = set(content_stems(demand.matter, language)).difference(idle)
        is_denied = bool(find_negations(demand.text, language))
        for ranked in close[:3] if needed and not is_denied else ():
            said = self.said(ranked.span, asked)
            stems = content_stems(said, language)
            is_short = len(set(stems)) <= 2 * len(needed) + 4
            is_aside = said.endswith(("?", ":")) or is_reserving(ranked.passage.headings)
            if (
                needed.issubset(stems)
                and is_short
                and not (is_aside or self._is_held_back(said, asked))
            ):
                why = "the offer says so, in the same words"
                yield self.cited(position, DemandState.KEPT, why, [ranked.span], Basis.SENTENCE)
                return

    def _is_held_back(self, said: str, asked: AskedRequirement) -> bool:
        is_hedged = WORDS.phrases("assessing.uncommitted").search(said) is not None
        is_denied = bool(find_negations(said, self.offer.language))
        return (
            is_hedged
            or is_denied
            or bool(reservation_in(said, asked.text))
            or has_condition(said, asked.text)
        )

    def _taking_back(
        self, position: int, demand: Demand, asked: AskedRequirement, close: list[RankedPassage]
    ) -> Iterator[OfferFinding]:
        """Judge the close passages with a reservation. Only the plainly closest one decides."""
        least = max(_ABOUT_IT if demand.limit else _NEAR, close[0].score / 2) if close else 0
        for ranked in close:
            if ranked.score < least:
                continue
            held_back = self._reservation(ranked, asked)
            if not (held_back or is_reserving(ranked.passage.headings)):
                continue
            is_plain = _is_plainly_closest(ranked, close)
            if held_back and is_plain and not find_negations(asked.text, self.offer.language):
                standing = DemandState.SHORT if held_back.is_exclusion else DemandState.RESERVED
                yield self.cited(position, standing, str(held_back), [ranked.span], Basis.RANKED)
            elif (
                not demand.limit
                or not held_back
                or held_back.is_exclusion
                or self.figures.values_in(ranked.span, demand, asked.text)
            ):
                why = f"perhaps {held_back or 'an assumption or an exclusion takes it back'}"
                finding = self.cited(
                    position, DemandState.DOUBTED, why, [ranked.span], Basis.RANKED
                )
                yield replace(finding, why=why, is_guess=True)

    def _reservation(self, ranked: RankedPassage, asked: AskedRequirement) -> Reservation | None:
        """Find a reservation in a passage, or in the lead-in of its list."""
        passage = ranked.passage
        lead_in = "".join(passage.headings[-1:]) if passage.block.kind is Kind.ITEM else ""
        return reservation_in(f"{lead_in} {self.said(passage.span, asked)}", asked.text)


def _is_plainly_closest(ranked: RankedPassage, close: list[RankedPassage]) -> bool:
    others = (other.score + _LEAD for other in close if other is not ranked)
    return ranked.score >= max([_ABOUT_IT, *others]) and ranked.meaning >= _ABOUT_IT


def _has_grade(offered: Grade, needed: Grade, demand: Demand) -> bool | None:
    reaches = offered.reaches(needed)
    is_other = reaches and not demand.is_least_grade and offered.ranks != needed.ranks
    return None if is_other else reaches
