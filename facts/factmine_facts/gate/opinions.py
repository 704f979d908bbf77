"""Hold a language model's opinion of a claim to the passages that it cites.

Figures, units and names are for code to compare. The sense of words is for the model, as word
lists misread a long sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

from factmine_extract.claims.draft import Claim
from factmine_extract.claims.passages import SourcePassage, SourcePassages
from factmine_extract.claims.proper_names import names_borne, proper_names
from factmine_extract.proposal import Basis
from factmine_extract.statements.statement_text import one_line
from factmine_extract.values.products import is_code, name_words
from factmine_facts.gate.backing import Backing, Cited, Refusal
from factmine_facts.gate.claimed_figures import figure_objections
from factmine_facts.gate.claims import ClaimAssessment, Standing, assess, cited_for
from factmine_facts.gate.confidence import Rating
from factmine_facts.gate.departures import Departure
from factmine_facts.gate.figure_verdicts import Agreement, FigureVerdict
from factmine_facts.gate.omitted_limits import dropped_conditions
from factmine_facts.gate.overlap import Overlap
from factmine_facts.gate.setting import Setting
from factmine_facts.outcomes import Confidence, Reason
from factmine_ingest.document import Span

OVERRULED = "the language model was overruled"
BY_MODEL = {"rests_on": "model"}
"""The `details` of its facts, by which `verify` knows that no rule need give them again."""
_SERIES_LETTERS = 2


class Stance(Enum):
    BACKS = auto()
    CONTRADICTS = auto()
    BACKS_IN_PART = auto()


@dataclass(frozen=True, slots=True)
class OpinionProposal:
    claim: Claim
    stance: Stance
    cited: tuple[Span, ...]
    """The cited spans, the decisive one first."""
    basis: Basis = Basis.UNCONFIRMED
    objection: str | None = None
    """The model's objection: from its second look, or to a claim that it finds backed in part."""
    other_names: frozenset[str] = frozenset()
    """Words of the claim that name the subject of some file of the run."""
    row: FigureVerdict | None = None
    """What the document's stated values say of the claim's figure."""


@dataclass(frozen=True)
class HeldOpinion:
    proposal: OpinionProposal
    passages: SourcePassages
    source: str

    def outcome(self) -> Backing | Refusal:
        match self.proposal.stance:
            case Stance.BACKS:
                return self._backing()
            case Stance.CONTRADICTS:
                return self._contradiction()
            case Stance.BACKS_IN_PART:
                why = _with("the language model finds only part of it", self.proposal.objection)
                return self._refusal(Reason.UNSUPPORTED, why)

    def needs_second_look(self) -> bool:
        """Return whether the model's word could change the outcome."""
        if self.proposal.stance is Stance.BACKS_IN_PART or self._other_product:
            return False
        if self.proposal.stance is Stance.CONTRADICTS:
            return not self._opposition
        return bool(self._opposition) or not (self._rules_agree or self._missing_figure)

    @cached_property
    def cited(self) -> Cited:
        """Each passage with its lead-ins. A heading is no passage, and stands as it was cited."""
        found = [part for passage in self._cited_passages for part in cited_for(passage)]
        found += ((span, "statement") for span in self._cited_headings)
        roles = {found[0][0]: found[0][1]}
        for span, role in found:
            roles.setdefault(span, "context" if role == "statement" else role)
        return list(roles.items())

    def _backing(self) -> Backing | Refusal:
        proposal = self.proposal
        if clash := self._other_product or self._opposition:
            # A model that takes its word back is no longer at odds with the rules.
            reason = Reason.CONFLICT if proposal.objection is None else Reason.UNSUPPORTED
            return self._refusal(reason, f"{OVERRULED}: it finds it backed, but {clash}")
        if figure := self._missing_figure:
            why = f"{OVERRULED}: it finds it backed, but what it cites does not give {figure}"
            return self._refusal(Reason.UNSUPPORTED, why)
        is_agreed = self._rules_agree and proposal.basis is Basis.UNCONFIRMED
        label = self._cited_passages[0].statement.label if self._cited_passages else None
        return Backing(
            proposal.claim.text,
            self.cited,
            Basis.MODEL if is_agreed else proposal.basis,
            self._headings,
            label.text if label else None,
            list(self._doubts()),
            [span for span, _ in self.cited],
            {"item": proposal.claim.item, "headings": self._headings or None, "details": BY_MODEL},
        )

    def _contradiction(self) -> Refusal:
        if other := self._other_product:
            why = f"{OVERRULED}: it finds it contradicted, but {other}"
            return self._refusal(Reason.UNSUPPORTED, why)
        if self._opposition:
            return self._refusal(Reason.CONTRADICTED, self._opposition.removeprefix("the passage "))
        if self.proposal.basis is Basis.MODEL:
            return self._refusal(Reason.CONTRADICTED, "contradicts it, as the model reads it")
        why = f"{OVERRULED}: it finds it contradicted, but no second look confirms that"
        return self._refusal(Reason.UNSUPPORTED, _with(why, self.proposal.objection))

    def _refusal(self, reason: Reason, why: str) -> Refusal:
        claim = self.proposal.claim
        return Refusal(claim.text, reason, why, self.cited, self._headings, claim.item)

    def _doubts(self) -> Iterator[Rating]:
        claim, objection = self.proposal.claim, self.proposal.objection
        if objection is not None:
            yield Confidence.UNCERTAIN, _with("the model's second look objects", objection)
        # In a passage's own words, a condition that a claim leaves out is plain to see.
        if (found := self._assessment) and not found.overlap.added_words:
            setting = Setting(claim, self._cited_passages[0], self.passages)
            for dropped in (*dropped_conditions(found.overlap), *setting.dropped_introduction()):
                yield Confidence.UNCERTAIN, f"it leaves out “{dropped}”"
        row = self.proposal.row
        is_cited = row and any(row.parameter.place.overlaps(span) for span, _ in self.cited)
        if row and is_cited and row.cell and row.agreement is Agreement.DOUBTFUL:
            yield Confidence.UNCERTAIN, row.why

    @cached_property
    def _cited_passages(self) -> list[SourcePassage]:
        found = (p for span in self.proposal.cited for p in _passages_at(span, self.passages.all))
        return list(dict.fromkeys(found))

    @property
    def _cited_headings(self) -> list[Span]:
        cited = self.proposal.cited
        return [
            span for span in cited if not any(span.overlaps(p.span) for p in self._cited_passages)
        ]

    @property
    def _headings(self) -> tuple[str, ...]:
        return self._cited_passages[0].statement.section.headings if self._cited_passages else ()

    @cached_property
    def _assessment(self) -> ClaimAssessment | None:
        """The rules' assessment, if only one passage is cited: they read one at a time."""
        is_single = len(self._cited_passages) == 1
        return (
            assess(self.proposal.claim, self._cited_passages[0], self.passages)
            if is_single
            else None
        )

    @cached_property
    def _overlap(self) -> Overlap:
        reading, passages = self.passages.reading, self._cited_passages
        text = one_line(*(passage.text for passage in passages))
        headings = (reading.document[span] for span in self._cited_headings)
        context = one_line(*(passage.context for passage in passages), *headings)
        return Overlap(self.proposal.claim.sentence, text, context, reading.language)

    @property
    def _rules_agree(self) -> bool:
        """Whether the claim is in the passage's own words, and drops none that limits them."""
        assessment = self._assessment
        if not assessment or assessment.standing not in (Standing.SAME, Standing.OPEN):
            return False
        setting = Setting(self.proposal.claim, self._cited_passages[0], self.passages)
        is_in_its_words = (
            assessment.overlap.kept and not assessment.overlap.added and not assessment.limits
        )
        return bool(is_in_its_words) and not any(setting.doubts())

    @cached_property
    def _opposition(self) -> str | None:
        """Describe another figure in the passage, or the same sentence with its sense reversed."""
        row = self.proposal.row
        if row and row.agreement is Agreement.OTHER:
            return row.why
        objections = [
            objection for objection in figure_objections(self._overlap) if objection.opposes
        ]
        if self.proposal.stance is Stance.CONTRADICTS:
            # Any sentence has other figures. Only one about the same matter contradicts.
            objections = objections if self._overlap.kept and not self._overlap.added_words else []
        assessment = self._assessment
        if assessment and assessment.objection and assessment.overlap.distance == 0:
            is_turned = assessment.objection.departure is Departure.ROLES
            objections += (
                [assessment.objection]
                if assessment.standing is Standing.OPPOSED or is_turned
                else []
            )
        return f"the passage differs in {objections[0].text}" if objections else None

    @cached_property
    def _missing_figure(self) -> str | None:
        raised = figure_objections(self._overlap)
        return next(
            (objection.words for objection in raised if objection.departure is not Departure.BOUND),
            None,
        )

    @cached_property
    def _other_product(self) -> str | None:
        claim = self.proposal.claim
        settings = [Setting(claim, passage, self.passages) for passage in self._cited_passages]
        others = [next(setting.other_things(), None) for setting in settings]
        if others and others[0] and all(others):
            return f"the passage differs in {others[0].text}"
        names = proper_names(claim)
        borne = names_borne(self.passages.reading.document, self.source)
        for name in (
            sorted(names - _words_of(self.passages.reading.document.text))
            if names.isdisjoint(borne)
            else ()
        ):
            if name in self.proposal.other_names or any(_is_of_series(name, b) for b in borne):
                return f"this file is about something else, and nowhere names “{name}”"
        return None


def _passages_at(span: Span, passages: Sequence[SourcePassage]) -> list[SourcePassage]:
    """Return the passage that is most nearly the span, and any others that the span holds."""

    def misfit(passage: SourcePassage) -> int:
        return abs(passage.span.start - span.start) + abs(passage.span.end - span.end)

    chosen: list[SourcePassage] = []
    for passage in sorted((p for p in passages if p.span.overlaps(span)), key=misfit):
        if not any(passage.span.overlaps(other.span) for other in chosen):
            chosen.append(passage)
    return chosen


@lru_cache(maxsize=1)
def _words_of(text: str) -> frozenset[str]:
    return frozenset(name_words(text))


def _is_of_series(name: str, other: str) -> bool:
    """Recognise another model of a series, as KX21 is beside KX20. KX20B may be a kind of KX20."""
    is_alike = name[:_SERIES_LETTERS] == other[:_SERIES_LETTERS]
    is_kind = name.startswith(other) or other.startswith(name)
    return is_code(name) and is_code(other) and is_alike and not is_kind


def _with(why: str, remark: str | None) -> str:
    return f"{why}: {one_line(remark)}" if remark else why
