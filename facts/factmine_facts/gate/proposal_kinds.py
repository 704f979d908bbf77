"""Choose the rules for each kind of proposal. A statement needs none of these modules."""

from typing import TYPE_CHECKING, assert_never

from factmine_extract.proposal import PassageProposal
from factmine_facts.gate.backing import Backing, Refusal
from factmine_facts.gate.claims import ClaimProposal, hold_claim
from factmine_facts.gate.excerpts import LinesProposal, hold_lines
from factmine_facts.gate.feature_gate import FeatureProposal, hold_feature
from factmine_facts.gate.figure_verdicts import FigureProposal, hold_figure
from factmine_facts.gate.opinions import OpinionProposal
from factmine_facts.gate.selections import ReviewerProposal, hold_amendment
from factmine_facts.gate.value_gate import CellProposal, hold_value

if TYPE_CHECKING:
    from factmine_facts.gate.admit import Gate

OtherProposal = (
    CellProposal
    | ClaimProposal
    | OpinionProposal
    | FigureProposal
    | FeatureProposal
    | LinesProposal
    | PassageProposal
    | ReviewerProposal
)


def hold_other(proposal: OtherProposal, gate: "Gate") -> Backing | Refusal:
    match proposal:
        case CellProposal():
            return hold_value(proposal, gate.outline, gate.values)
        case ClaimProposal():
            return hold_claim(proposal, gate.passages)
        case OpinionProposal():
            return gate.opinion(proposal).outcome()
        case FigureProposal():
            return hold_figure(proposal, gate.passages, gate.outline, gate.values)
        case FeatureProposal():
            return hold_feature(proposal, gate.converted.document)
        case LinesProposal():
            return hold_lines(proposal, gate.converted.document)
        case PassageProposal(spans=spans):
            claim, headings = gate.converted.document[spans[0]], gate.outline.headings_at(spans[0])
            return Backing(claim, [(span, "statement") for span in spans], proposal.basis, headings)
        case ReviewerProposal():
            return hold_amendment(proposal, gate.converted, gate.reading, gate.outline)
        case _:
            assert_never(proposal)
