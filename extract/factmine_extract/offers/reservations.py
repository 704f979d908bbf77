"""What takes an answer back: an exclusion, an option, a plan or a hedge."""

import re
from dataclasses import dataclass

from factmine_extract.text.languages import WORDS

_KINDS = {
    told: re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])", re.IGNORECASE)
    for told, pattern in WORDS.table("assessing.reservations").items()
}


@dataclass(frozen=True, slots=True)
class Reservation:
    told: str
    words: str

    @property
    def is_exclusion(self) -> bool:
        return self.told == next(iter(_KINDS))

    def __str__(self) -> str:
        return f"the offer {self.told} (“{self.words}”)"


def reservation_in(text: str, requirement: str) -> Reservation | None:
    """Words that the requirement uses too take nothing back."""
    for told, pattern in _KINDS.items():
        if (found := pattern.search(text)) and not pattern.search(requirement):
            return Reservation(told, found[0])
    return None


def is_reserving(headings: tuple[str, ...]) -> bool:
    return any(map(WORDS.phrases("assessing.reserving_heading").search, headings))


def has_condition(text: str, requirement: str) -> bool:
    """Whether the text has a condition that the requirement does not have."""
    doubting = WORDS.phrases("assessing.doubting")
    return bool({*doubting.findall(text.lower())} - {*doubting.findall(requirement.lower())})
