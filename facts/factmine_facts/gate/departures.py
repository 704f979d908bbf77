"""The ways in which a claim may depart from a passage."""

from dataclasses import dataclass
from enum import Enum


class Departure(Enum):
    NUMBER = "a number"
    UNIT = "a unit"
    NEGATION = "a negation"
    MODALITY = "its modality"
    BOUND = "a bound"
    NAME = "a name, a code or a sign"
    SUBJECT = "what it is said of"
    ROLES = "who does what"
    REACH = "how far it holds"


@dataclass(frozen=True, slots=True)
class Objection:
    departure: Departure
    words: str = ""
    opposes: bool = False
    """If both speak of one thing, they cannot both be true."""
    instead: str = ""
    """What the passage has in place of those words."""

    @property
    def text(self) -> str:
        if self.instead:
            return f"{self.departure.value}: it has {self.instead}, not {self.words}"
        return f"{self.departure.value}: {self.words}" if self.words else self.departure.value
