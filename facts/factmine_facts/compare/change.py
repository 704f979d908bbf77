"""A change, as users receive and store it."""

from typing import Literal

from factmine_facts.gate.edits import Edit, Piece
from factmine_facts.outcomes import Confidence, Fact, Omissible, Record

Linked = Literal["split", "merged"]
ChangeKind = Literal["added", "removed", "modified", "moved"]
EntryKind = Literal[
    "change",
    "repeated",
    "passage",
    "table",
    "section",
    "file",
    "renumbering",
    "editorial",
    "related",
]
_WEIGHTS = [*list(Edit)[:5], "removed", "added", Edit.WORDING, Edit.EDITORIAL, "moved"]


class Change(Record):
    kind: ChangeKind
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


class BriefEntry(Record):
    summary: str
    """A line that can be read alone."""
    kind: EntryKind
    changes: tuple[int, ...]
    """Their positions in the result's `changes`. Each change is in one entry."""
