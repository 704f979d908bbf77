"""What an engine hands to the gate."""

from dataclasses import dataclass
from enum import StrEnum

from factmine_ingest.document import Span


class Basis(StrEnum):
    """Why an engine takes a statement for a requirement."""

    MODAL = "modal"
    """It has a word such as "shall"."""
    ITEM = "item"
    """It is an imperative or a plain statement in a numbered series of requirements."""
    WORDING = "wording"
    """It reads like a rule, in words that also describe: "will", "can", "is invoked"."""
    MODEL = "model"


@dataclass(frozen=True, slots=True)
class Proposal:
    claim: str
    quote: str
    seen: tuple[Span, ...]
    """The text that the engine had before it. The gate looks for the quote nowhere else."""
    basis: Basis
