"""What the files of an offer say to each demand of a requirement, and the verdict that follows."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from factmine_facts.assessment import Verdict
from factmine_facts.outcomes import Confidence, Evidence, Fact

WHOLE = -1
"""Stands in place of a demand's position, for what concerns all of the requirement."""


class DemandState(IntEnum):
    """Among findings on one demand, the highest counts."""

    SILENT = 0
    OPEN = 1
    KEPT = 2
    DOUBTED = 3
    """It may fall short, or be taken back, so that no other passage makes it met."""
    RESERVED = 4
    SHORT = 5


STANDINGS = {
    Verdict.NO_EVIDENCE: DemandState.SILENT,
    Verdict.MET: DemandState.KEPT,
    Verdict.TO_CHECK: DemandState.DOUBTED,
    Verdict.PARTLY: DemandState.RESERVED,
    Verdict.NOT_MET: DemandState.SHORT,
}


@dataclass(frozen=True, slots=True)
class OfferFinding:
    demand: int
    standing: DemandState
    why: str = ""
    evidence: tuple[Evidence, ...] = ()
    confidence: Confidence = Confidence.UNCERTAIN
    item: str | None = None
    is_guess: bool = False
    """Its passage may be about something else."""
    is_firm: bool = False
    """It is a figure under the very words of the limit, which no model need look for."""

    @classmethod
    def of(cls, demand: int, standing: DemandState, why: str, fact: Fact) -> "OfferFinding":
        if fact.confidence is Confidence.UNCERTAIN:
            why = f"{why} ({fact.why})"
        return cls(demand, standing, why, fact.evidence, fact.confidence, fact.item)


@dataclass(frozen=True, slots=True)
class OfferRuling:
    verdict: Verdict
    grounds: tuple[OfferFinding, ...]

    @property
    def confidence(self) -> Confidence:
        """A verdict is never `verified`: only its evidence can be."""
        is_open = self.verdict is Verdict.TO_CHECK
        if is_open or any(
            finding.confidence is Confidence.UNCERTAIN
            for finding in self.grounds
            if finding.evidence
        ):
            return Confidence.UNCERTAIN
        return Confidence.SUPPORTED


def rule(findings: Sequence[OfferFinding], demands: int, *, is_all_read: bool) -> OfferRuling:
    parts = [_decisive(findings, demand) for demand in range(demands)]
    whole = _decisive(findings, WHOLE)
    every = sorted((*parts, whole), key=lambda finding: -finding.standing)
    worst, standings = every[0].standing, {finding.standing for finding in parts}
    if worst is DemandState.SHORT:
        verdict = Verdict.NOT_MET
    elif worst is DemandState.RESERVED:
        verdict = Verdict.PARTLY
    elif worst is DemandState.DOUBTED:
        verdict = Verdict.TO_CHECK
    elif whole.standing is DemandState.KEPT or standings == {DemandState.KEPT}:
        verdict, every = (
            Verdict.MET,
            [finding for finding in every if finding.standing is DemandState.KEPT],
        )
    elif DemandState.OPEN in (*standings, whole.standing) or not is_all_read:
        verdict = Verdict.TO_CHECK
    else:
        verdict = Verdict.PARTLY if DemandState.KEPT in standings else Verdict.NO_EVIDENCE
    return OfferRuling(
        verdict, tuple(finding for finding in every if finding.why or finding.evidence)
    )


def _decisive(findings: Sequence[OfferFinding], demand: int) -> OfferFinding:
    of_demand = (finding for finding in findings if finding.demand == demand)
    nothing = OfferFinding(demand, DemandState.SILENT)
    return max(
        of_demand,
        key=lambda finding: (finding.standing, -finding.confidence.doubt),
        default=nothing,
    )
