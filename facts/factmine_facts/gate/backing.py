"""What the source is found to say of a proposal. Only `admit` makes a fact of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from factmine_extract.proposal import Basis
from factmine_facts.gate.confidence import Rating
from factmine_facts.outcomes import Reason, Role
from factmine_ingest.document import Span

Cited = Sequence[tuple[Span, Role]]
"""The cited spans with their roles, the statement first."""


@dataclass(frozen=True, slots=True)
class Backing:
    claim: str
    cited: Cited
    basis: Basis
    headings: tuple[str, ...] = ()
    label: str | None = None
    doubts: Sequence[Rating] = ()
    decisive: Sequence[Span] = ()
    """The words that must be read right, if not all of the statement."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """The fields of a `Fact` that only this kind of proposal fills."""


@dataclass(frozen=True, slots=True)
class Refusal:
    question: str
    reason: Reason
    why: str | None = None
    cited: Cited = ()
    headings: tuple[str, ...] = ()
    item: str | None = None
