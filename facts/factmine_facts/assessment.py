"""A requirement set against an offer."""

from enum import StrEnum

from factmine_extract.text.languages import Modality
from factmine_facts.outcomes import Confidence, Evidence, Omissible, Record


class Verdict(StrEnum):
    MET = "met"
    PARTLY = "partly"
    NOT_MET = "not_met"
    TO_CHECK = "to_check"
    NO_EVIDENCE = "no_evidence"


class Assessment(Record):
    label: str | None
    """The requirement's."""
    offer: str
    """Its path, as given."""
    item: Omissible[str] = None
    """With `--rows`, one model of the offer."""
    verdict: Verdict
    confidence: Confidence
    why: str
    evidence: tuple[Evidence, ...]
    """The best first. A `statement` answers the requirement, and `context` is only close to it."""
    requirement: str
    modality: Modality | None
    required_at: Evidence
    overruled: Omissible[Verdict] = None
    """If a reviewer set the verdict: factmine's own, to which `confidence` applies."""
    is_picked: Omissible[bool] = None
    """A reviewer picked the first piece of evidence."""

    @property
    def column(self) -> str:
        return " · ".join(filter(None, (self.offer, self.item)))

    @property
    def is_mandatory(self) -> bool:
        return self.modality not in (Modality.RECOMMENDED, Modality.OPTIONAL)
