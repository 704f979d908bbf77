"""The ways in which records of a log can be odd."""

from dataclasses import dataclass, field
from enum import StrEnum

MOST_LINES = 1000
"""The most records of one kind that are listed. All are counted."""


class Oddity(StrEnum):
    """The oddities, from the most pressing down."""

    FATAL = "fatal"
    ERROR = "error"
    RESTART = "restart"
    TROUBLE = "rare trouble"
    NUMBER = "extreme number"
    SILENCE = "silence"
    BURST = "burst"
    WARNING = "warning"
    VALUE = "rare value"
    RARE = "rare line"


@dataclass(slots=True)
class OddLines:
    oddity: Oddity
    note: str = ""
    is_passage: bool = False
    """Whether its lines tell of one event, and are quoted together."""
    lines: list[int] = field(default_factory=list)
    count: int = 0
    last: int = 0

    def add(self, numbers: list[int]) -> "OddLines":
        self.lines += numbers[: MOST_LINES - len(self.lines)]
        self.count += len(numbers)
        self.last = numbers[-1] if numbers else self.last
        return self
