"""Facts and placeholders, as users receive and store them."""

from enum import StrEnum
from functools import partial
from hashlib import sha256
from operator import is_
from pathlib import PurePosixPath
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, computed_field

from factmine_extract.excerpt import Detail
from factmine_extract.text.languages import Modality
from factmine_extract.text.quantities import Quantity
from factmine_extract.text.value import Bound

T = TypeVar("T")
Omissible = Annotated[T | None, Field(exclude_if=partial(is_, None))]
"""A field that only some jobs fill, and that is left out of JSON otherwise."""
Scalar = bool | int | float | str
Role = Literal["statement", "lead_in", "table_header", "label", "context"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Confidence(StrEnum):
    """From the surest down."""

    VERIFIED = "verified"
    SUPPORTED = "supported"
    UNCERTAIN = "uncertain"

    @property
    def doubt(self) -> int:
        return _DOUBTS[self]


_DOUBTS = {confidence: rank for rank, confidence in enumerate(Confidence)}


class Reason(StrEnum):
    NOT_STATED = "not_stated"
    NOT_FOUND = "not_found"
    TO_BE_DECIDED = "to_be_decided"
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"
    CONFLICT = "conflict"
    UNREADABLE = "unreadable"
    NOT_EXAMINED = "not_examined"


class Region(Record):
    """Printed words that hold evidence, in points from the displayed page's top left."""

    page: int
    box: tuple[float, float, float, float]


class Evidence(Record):
    role: Role
    evidence_path: str
    quote: str
    section: str | None
    source_sha256: str
    regions: tuple[Region, ...] = ()


AmendingAction = Literal["deletes", "replaces", "clarifies"]


class AmendedBy(Record):
    """A passage of another file. It is `uncertain` if it only shares the requirement's subject."""

    action: AmendingAction
    evidence_path: str
    quote: str
    confidence: Confidence


class Fact(Record):
    """Only `Gate.admit` makes one."""

    claim: str
    evidence_path: str
    confidence: Confidence
    id: str
    source: str
    quote: str
    section: str | None
    label: str | None
    why: str
    """The ground for its confidence."""
    headings: Omissible[tuple[str, ...]] = None
    """All those above it, outermost first."""
    clause: Omissible[str] = None
    """How a person cites its place, such as `Article 16(3)(b)`."""
    title: Omissible[str] = None
    party: Omissible[str] = None
    """Who is bound."""
    modality: Omissible[Modality] = None
    quantities: Omissible[tuple[Quantity, ...]] = None
    flags: Omissible[tuple[Literal["vague", "compound"], ...]] = None
    column: Omissible[str] = None
    """In a table, the name of its column."""
    attributes: Omissible[dict[str, str]] = None
    """The other fields of its row or record, by their printed names."""
    pictures: Omissible[str] = None
    """A digest of the pictures that it stands by or refers to."""
    amended_by: Omissible[tuple[AmendedBy, ...]] = None
    field: Omissible[str] = None
    item: Omissible[str] = None
    value: Omissible[Scalar] = None
    unit: Omissible[str] = None
    upper: Omissible[int | float] = None
    """The end of a range, of which `value` is the start."""
    tolerance: Omissible[str] = None
    bound: Omissible[Bound] = None
    condition: Omissible[str] = None
    """The test condition, period or part for which the value holds, as printed."""
    mode: Omissible[str] = None
    count: Omissible[int] = None
    status: Omissible[Literal["current", "moved"]] = None
    was: Omissible[str] = None
    """Where a moved fact stood when it was saved."""
    details: Omissible[dict[str, Detail]] = None
    """What a job adds of its own, such as a priority or a severity."""
    evidence: tuple[Evidence, ...]
    """Every place that states it, each followed by its lead-ins, labels and headers."""
    twins: tuple[str, ...] = ()
    """The ids of facts with the same claim in other files."""

    @property
    def repeats(self) -> list[str]:
        """The evidence paths of the other places that state it."""
        return [path for path in _paths(self.evidence) if path != self.evidence_path]


class Placeholder(Record):
    question: str
    reason: Reason
    source: str | None
    why: Omissible[str] = None
    field: Omissible[str] = None
    item: Omissible[str] = None
    status: Omissible[Literal["stale"]] = None
    values: Omissible[tuple[Scalar, ...]] = None
    """The sides of a conflict."""
    evidence: tuple[Evidence, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return f"[fact: {self.question}]"

    @property
    def where(self) -> str | None:
        return ", ".join(_paths(self.evidence)) or self.source

    @property
    def key(self) -> str:
        """An id that, like a fact's, does not depend on the folder that the file is in."""
        name = PurePosixPath(self.source or "").name
        return sha256(f"{self.question}\0{name}".encode()).hexdigest()[:12]


class Unlisted(Record):
    """A numbered paragraph, or a sentence with a modal, that gave no fact."""

    evidence_path: str
    why: str
    quote: str
    start: int
    """In characters of the converted text, which tells equal sentences apart."""
    label: Omissible[str] = None


class Reconciliation(Record):
    """What became of each id that one file prints, and of all else that might be required."""

    source: str
    patterns: tuple[str, ...]
    """How its ids look and where they stand."""
    listed: int
    withdrawn: tuple[str, ...] = ()
    not_found: tuple[str, ...] = ()
    """Each has a placeholder."""
    rejected: Omissible[tuple[str, ...]] = None
    """By a reviewer."""
    skipped: Omissible[tuple[str, ...]] = None
    """Not printed at all, though the ids before and after them are."""
    unlisted: Omissible[tuple[Unlisted, ...]] = None
    doubts: Omissible[tuple[str, ...]] = None
    """Why the file's reading does not add up."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def printed(self) -> int:
        return self.listed + sum(map(len, (self.withdrawn, self.not_found, self.rejected or ())))


class Findings(Record):
    facts: tuple[Fact, ...] = ()
    placeholders: tuple[Placeholder, ...] = ()
    reconciliation: Omissible[Reconciliation] = None

    @classmethod
    def of(cls, outcomes: list[Fact | Placeholder]) -> "Findings":
        return cls(
            facts=tuple(o for o in outcomes if isinstance(o, Fact)),
            placeholders=tuple(o for o in outcomes if isinstance(o, Placeholder)),
        )


def _paths(evidence: tuple[Evidence, ...]) -> list[str]:
    stated = [item for item in evidence if item.role == "statement"] or evidence
    return list({item.evidence_path: None for item in stated})
