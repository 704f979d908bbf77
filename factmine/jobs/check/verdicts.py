"""What one passage shows of one claim, and which of several such verdicts count."""

from collections.abc import Sequence
from dataclasses import dataclass

from factmine_facts.gate.claims import Standing
from factmine_facts.outcomes import Confidence, Fact, Placeholder, Reason

JUDGED_SOURCES = 3


@dataclass(frozen=True, slots=True)
class ClaimVerdict:
    """What one passage shows of one claim."""

    position: int
    """The claim's position in its draft."""
    outcome: Fact | Placeholder
    standing: Standing
    share: float
    """The share of the claim's words that the passage has."""
    is_twin: bool = False
    """The two have the same words, but for any in which they are opposed."""
    has_other_figure: bool = False
    is_parameter: bool = False
    is_value: bool = False
    """It rests on a cell or a labelled value, which does not say whose it is."""
    names: frozenset[str] = frozenset()
    """The words of a claim with a figure that name its file's product."""
    unknown: frozenset[str] = frozenset()
    """The words of the claim that are nowhere in its file."""
    is_exhaustive: bool = False
    """All its file's passages with a word of the claim were assessed, and no model could make
    one back it."""

    @property
    def settles(self) -> bool:
        """Whether it decides the claim, so that no model need be asked."""
        is_backed = self.is_parameter and isinstance(self.outcome, Fact)
        return self.standing is Standing.SAME or is_backed

    def displaces(self, other: "ClaimVerdict") -> bool:
        """A product's own sheet speaks before another's, and a parameter before its bare words."""
        is_firm = isinstance(other.outcome, Fact) or other.is_twin
        if other.outcome.source == self.outcome.source:
            is_loose = other.standing is not Standing.SAME and (other.is_value or not is_firm)
            return self.is_parameter and not other.is_parameter and is_loose
        is_elsewhere = self.is_parameter or not self.names.isdisjoint(other.unknown)
        return other.names < self.names and is_elsewhere and (other.is_value or not is_firm)

    @property
    def rank(self) -> tuple[float, ...]:
        if isinstance(self.outcome, Fact):
            return 0, self.outcome.confidence.doubt, self.standing.value, -self.share
        return 1 + (self.outcome.reason is not Reason.CONTRADICTED), -self.is_twin, -self.share

    def disputes(self, backing: "ClaimVerdict") -> bool:
        """Return whether it opposes the claim, and is at least as close to it as the backing."""
        is_closer = backing.standing is Standing.OPEN and self.share > backing.share
        return self.is_twin or (self.standing is Standing.OPPOSED and is_closer)

    def overrules(self, earlier: "ClaimVerdict") -> bool:
        is_decided = earlier.standing is Standing.OPPOSED or earlier.is_parameter
        return earlier.outcome.source == self.outcome.source and not is_decided


def is_firm_fact(outcome: Fact | Placeholder) -> bool:
    return isinstance(outcome, Fact) and outcome.confidence is not Confidence.UNCERTAIN


def conflict(backed: Fact, rival: Fact | Placeholder) -> Placeholder:
    against = rival.evidence[0].evidence_path
    return Placeholder(
        question=backed.claim,
        reason=Reason.CONFLICT,
        source=None,
        why=f"{backed.evidence_path} backs it, but {against} {rival.why}",
        item=backed.item,
        evidence=backed.evidence + rival.evidence,
    )


def best_of(known: Sequence[ClaimVerdict]) -> list[ClaimVerdict]:
    """Keep a claim's best verdicts from the closest files and the one it names, and a rival."""
    standing = (v for v in known if not any(other.displaces(v) for other in known))
    ranked = sorted(standing, key=lambda v: v.rank)
    best = {v.outcome.source: v for v in reversed(ranked)}
    kept = [v for v in ranked if best[v.outcome.source] is v][:JUDGED_SOURCES]
    opposed = [v for v in ranked if v.standing is Standing.OPPOSED][:1]
    named = sorted((v for v in ranked if v.names), key=lambda v: -len(v.names))[:1]
    return [v for v in ranked if any(v is chosen for chosen in (*kept, *opposed, *named))]
