"""A change, as users receive and store it."""

from enum import StrEnum
from typing import Literal

from factmine_facts.model import Confidence, Fact, Omissible, Record


class Edit(StrEnum):
    """The weightiest first."""

    QUANTITY = "quantity"
    UNIT = "unit"
    MODALITY = "modality"
    NEGATION = "negation"
    CONDITION = "condition"
    WORDING = "wording"
    EDITORIAL = "editorial"


Piece = tuple[Literal["same", "removed", "added"], str]
Linked = Literal["split", "merged"]
Kind = Literal["added", "removed", "modified", "moved"]
_WEIGHTS = [*list(Edit)[:5], "removed", "added", Edit.WORDING, Edit.EDITORIAL, "moved"]


class Change(Record):
    kind: Kind
    old: Fact | None
    new: Fact | None
    confidence: Confidence
    edits: tuple[Edit, ...] = ()
    """The weightiest first."""
    summary: str = ""
    words: tuple[Piece, ...] = ()
    link: Omissible[Linked] = None
    """Its old side, or its new side, is in another change too."""

    @property
    def fact(self) -> Fact:
        fact = self.new or self.old
        assert fact is not None
        return fact

    @property
    def weight(self) -> tuple[int, bool]:
        return _WEIGHTS.index(self.edits[0] if self.edits else self.kind), not self.fact.modality
