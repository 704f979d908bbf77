"""Facts and placeholders, as users receive and store them."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, computed_field

from factmine_extract.languages import Modality
from factmine_extract.quantities import Quantity


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Confidence(StrEnum):
    """From the surest down."""

    VERIFIED = "verified"
    SUPPORTED = "supported"
    UNCERTAIN = "uncertain"


class Reason(StrEnum):
    NOT_STATED = "not_stated"
    TO_BE_DECIDED = "to_be_decided"
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"
    CONFLICT = "conflict"
    UNREADABLE = "unreadable"
    NOT_EXAMINED = "not_examined"


class Region(Record):
    """A printed line that holds evidence, in points from the displayed page's top left."""

    page: int
    box: tuple[float, float, float, float]


class Evidence(Record):
    role: Literal["statement", "lead_in", "table_header"]
    evidence_path: str
    quote: str
    section: str | None
    source_sha256: str
    regions: tuple[Region, ...] = ()


class Fact(Record):
    """Only `factmine_facts.gate` makes one."""

    claim: str
    evidence_path: str
    confidence: Confidence
    id: str
    source: str
    quote: str
    section: str | None
    label: str | None
    modality: Modality
    quantities: tuple[Quantity, ...]
    flags: tuple[Literal["vague", "compound"], ...]
    why: str
    """The ground for its confidence."""
    evidence: tuple[Evidence, ...]
    """Every place that states it, each followed by its lead-ins and headers."""
    twins: tuple[str, ...] = ()
    """The ids of facts with the same claim in other files."""

    @property
    def repeats(self) -> list[str]:
        """The evidence paths of the other places that state it."""
        paths = {item.evidence_path: None for item in self.evidence if item.role == "statement"}
        return [path for path in paths if path != self.evidence_path]


class Placeholder(Record):
    question: str
    reason: Reason
    source: str | None
    evidence: tuple[Evidence, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return f"[fact: {self.question}]"

    @property
    def where(self) -> str | None:
        return self.evidence[0].evidence_path if self.evidence else self.source
