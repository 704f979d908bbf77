"""Hold a draft's claim to a passage."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from factmine_extract.claims.draft import Claim
from factmine_extract.claims.passages import SourcePassage, SourcePassages
from factmine_extract.proposal import Basis
from factmine_extract.statements.statement_text import Wording
from factmine_extract.text.tokens import words
from factmine_facts.gate.backing import Backing, Cited, Refusal
from factmine_facts.gate.departures import Departure, Objection
from factmine_facts.gate.differences import is_same_wording
from factmine_facts.gate.objections import objections
from factmine_facts.gate.omitted_limits import dropped_limits
from factmine_facts.gate.overlap import Overlap
from factmine_facts.gate.setting import Setting
from factmine_facts.outcomes import Confidence, Reason, Role
from factmine_ingest.document import Span

_SAME_SUBJECT = 0.6
"""The least share of a claim's words that a passage must have, for a model to set them at odds."""


class Standing(Enum):
    """What the words alone show, the most decisive first."""

    SAME = auto()
    OPPOSED = auto()
    OPEN = auto()
    """Only a model can decide."""
    BARRED = auto()
    """No model's word can make the passage back the claim."""


@dataclass(frozen=True, slots=True)
class ClaimAssessment:
    standing: Standing
    overlap: Overlap
    objection: Objection | None = None
    limits: tuple[str, ...] = ()
    """Words of the passage that may limit it, and that the claim drops."""


@dataclass(frozen=True, slots=True)
class ClaimProposal:
    claim: Claim
    passage: SourcePassage
    judge: Basis | None = None
    """The kind of model that has read the two, if any."""
    agrees: bool | None = None
    """False if it found them at odds, and None if it found neither."""


def assess(claim: Claim, passage: SourcePassage, passages: SourcePassages) -> ClaimAssessment:
    language, setting = passages.reading.language, Setting(claim, passage, passages)
    overlap = Overlap(claim.sentence, passage.text, passage.context, language, passage.is_value)
    if misplaced := next(setting.objections(), None):
        return ClaimAssessment(Standing.BARRED, overlap, misplaced)
    is_whole = passage.is_whole and setting.has_same_introduction()
    if is_whole and is_same_wording(
        _bare(claim.wording, claim.introduction), _passage_wording(claim, passage), language
    ):
        return ClaimAssessment(Standing.SAME, overlap)
    raised, limits = (
        objections(overlap),
        (*dropped_limits(overlap), *setting.dropped_introduction()),
    )
    if not raised:
        return ClaimAssessment(Standing.OPEN, overlap, limits=limits)
    opposition = next((objection for objection in raised if objection.opposes), None)
    if opposition and not limits and _is_of_one_subject(overlap, raised):
        return ClaimAssessment(Standing.OPPOSED, overlap, opposition)
    return ClaimAssessment(Standing.BARRED, overlap, opposition or raised[0], limits)


def hold_claim(proposal: ClaimProposal, passages: SourcePassages) -> Backing | Refusal:
    claim, passage = proposal.claim, proposal.passage
    assessment = assess(claim, passage, passages)
    cited, headings = cited_for(passage), passage.statement.section.headings
    basis = _basis(proposal, assessment)
    if basis is None:
        reason, why = _refusal(proposal, assessment)
        return Refusal(claim.text, reason, why, cited, headings, claim.item)
    doubts = list(Setting(claim, passage, passages).doubts())
    if assessment.limits:
        doubts.append((Confidence.UNCERTAIN, f"it leaves out “{assessment.limits[0]}”"))
    if assessment.standing is Standing.SAME and _is_restated(claim, passage):
        doubts.append((Confidence.SUPPORTED, "a quantity is given as an equal one"))
    if basis is Basis.ENTAILED and assessment.overlap.added_words and passages.is_agreement:
        doubts.append((Confidence.UNCERTAIN, "the entailment model often misreads contracts"))
    label = passage.statement.label
    fields = {"item": claim.item, "headings": headings or None}
    return Backing(
        claim.text, cited, basis, headings, label.text if label else None, doubts, fields=fields
    )


def cited_for(passage: SourcePassage) -> Cited:
    role: Role = "label" if passage.is_value else "lead_in"
    cited: list[tuple[Span, Role]] = [(passage.span, "statement")]
    cited += [(span, role) for span in passage.lead_ins]
    return cited + ([(passage.antecedent, "context")] if passage.antecedent else [])


def _bare(wording: Wording, introduction: str) -> Wording:
    return replace(wording, subject=(), lead_in="" if introduction else wording.lead_in)


def _passage_wording(claim: Claim, passage: SourcePassage) -> Wording:
    """Return the passage's wording. A sentence in a cell is whole without the rest of its row."""
    wording = _bare(passage.wording, passage.introduction)
    return wording if claim.wording.cells else replace(wording, column="", cells=())


def _is_restated(claim: Claim, passage: SourcePassage) -> bool:
    claimed, stated = (
        sorted("".join(words(" ".join((w.sentence, *(text for _, text in w.cells))))))
        for w in (_bare(claim.wording, claim.introduction), _passage_wording(claim, passage))
    )
    return claimed != stated


def _is_of_one_subject(overlap: Overlap, found: list[Objection]) -> bool:
    """With other words or names, a claim may be about something else, and true of that."""
    is_renamed = any(objection.departure is Departure.NAME for objection in found)
    return not is_renamed and not overlap.added_words and len(overlap.kept) > 0


def _basis(proposal: ClaimProposal, found: ClaimAssessment) -> Basis | None:
    if found.standing is Standing.SAME:
        return Basis.VERBATIM
    if found.standing is not Standing.OPEN:
        return None
    if proposal.judge:
        return proposal.judge if proposal.agrees else None
    return None if found.overlap.added or not found.overlap.kept else Basis.UNJUDGED


def _refusal(proposal: ClaimProposal, found: ClaimAssessment) -> tuple[Reason, str]:
    objection = found.objection
    if objection and found.standing is Standing.OPPOSED:
        return Reason.CONTRADICTED, f"differs in {objection.text}"
    if proposal.agrees is False and may_oppose(found):
        return Reason.CONTRADICTED, "by a model's judgement"
    if objection:
        return Reason.UNSUPPORTED, f"the closest passage differs in {objection.text}"
    if proposal.judge is None:
        return Reason.UNSUPPORTED, "no model has judged it, so judge the closest passage yourself"
    return Reason.UNSUPPORTED, "the closest passage is cited"


def may_oppose(found: ClaimAssessment) -> bool:
    """Return whether the two are enough alike for a model's contradiction to count."""
    is_elsewhere = found.objection and found.objection.departure in (
        Departure.SUBJECT,
        Departure.NAME,
    )
    # The model misreads a cell whose every word and figure the claim has.
    is_cell = found.overlap.is_value and found.standing is Standing.OPEN
    return not is_elsewhere and not is_cell and found.overlap.share >= _SAME_SUBJECT
