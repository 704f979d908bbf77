"""Make a backing or a refusal of what a document's parameters show of a claim."""

from dataclasses import dataclass
from enum import Enum, auto

from factmine_extract.claims.draft import Claim
from factmine_extract.claims.passages import SourcePassages
from factmine_extract.proposal import Basis
from factmine_extract.statements.sections import Outline
from factmine_extract.values.conditions import condition_of
from factmine_extract.values.stated import StatedValue
from factmine_extract.values.typed_reading import ValueReader
from factmine_facts.gate.backing import Backing, Refusal
from factmine_facts.gate.setting import Setting
from factmine_facts.gate.value_gate import CellProposal, hold_value
from factmine_facts.outcomes import Confidence, Reason, Role
from factmine_ingest.document import Span


class Agreement(Enum):
    SAME = auto()
    DOUBTFUL = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class FigureVerdict:
    """What the judge makes of a claim, having weighed every stated value that it may mean."""

    agreement: Agreement
    parameter: StatedValue
    why: str
    cell: CellProposal | None = None
    share: float = 1
    """The share of the claim's words that the stated value accounts for."""


@dataclass(frozen=True, slots=True)
class FigureProposal:
    claim: Claim
    verdict: FigureVerdict


def hold_figure(
    proposal: FigureProposal, passages: SourcePassages, outline: Outline, reader: ValueReader
) -> Backing | Refusal:
    claim, verdict = proposal.claim, proposal.verdict
    parameter = verdict.parameter
    headings = outline.headings_at(parameter.place)
    cited: list[tuple[Span, Role]] = [(parameter.place, "statement")]
    if verdict.cell is None:
        return Refusal(claim.text, Reason.UNSUPPORTED, verdict.why, cited, headings, claim.item)
    held = hold_value(verdict.cell, outline, reader)
    cited = list(held.cited)
    for span in filter(None, (*parameter.name.conditions, verdict.cell.place.unit)):
        if not any(other.contains(span) for other, _ in cited):
            cited.append((span, "label"))

    def refusal(why: str | None, reason: Reason = Reason.UNSUPPORTED) -> Refusal:
        return Refusal(claim.text, reason, why, cited, headings, claim.item)

    if isinstance(held, Refusal):
        return refusal(held.why)
    doubts = list(held.doubts)
    passage = next((p for p in passages.all if p.span.overlaps(cited[0][0])), None)
    if passage:
        setting = Setting(claim, passage, passages)
        doubts += setting.doubts()
        doubts += (
            (Confidence.UNCERTAIN, f"it differs in {o.text}") for o in setting.other_headings()
        )
        doubts += (
            (Confidence.UNCERTAIN, f"it leaves out “{w}”") for w in setting.dropped_introduction()
        )
    if grave := next((why for level, why in doubts if level is Confidence.UNCERTAIN), None):
        return refusal(grave)
    if verdict.agreement is not Agreement.SAME:
        is_other = verdict.agreement is Agreement.OTHER
        return refusal(verdict.why, Reason.CONTRADICTED if is_other else Reason.UNSUPPORTED)
    fields = {
        "item": claim.item,
        "headings": headings or None,
        "condition": condition_of(parameter, outline.document) or None,
    }
    return Backing(
        claim.text, cited, Basis.PARAMETER, headings, None, doubts, held.decisive, fields
    )
