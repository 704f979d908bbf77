"""What an engine for logs, transcripts or code hands to the gate."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Detail = bool | int | float | str | list[int]


@dataclass(frozen=True, slots=True)
class Place:
    lines: range
    focus: str = ""
    """Words that must stand in these lines. Of a long line, the part around them is quoted."""
    ordinal: int = 0
    """A number that tells apart occurrences on the same lines."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    places: tuple[Place, ...]
    claim: str | None = None
    """If it is None, the quote is the claim."""
    section: str | None = None
    details: Mapping[str, Detail] = field(default_factory=dict)
    mode: str | None = None
    """Set if the places are occurrences of one thing, which the gate then counts."""
    count: int | None = None
    """How many records of a log the one that is quoted stands for."""
