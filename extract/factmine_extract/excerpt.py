"""What an engine for logs, transcripts or code hands to the gate."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Place:
    lines: range
    focus: str = ""
    """Words that must stand there. Of a long line, the part around them is quoted."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    places: tuple[Place, ...]
    claim: str | None = None
    """By default, the quote."""
    section: str | None = None
    details: dict[str, bool | int | float | str] = field(default_factory=dict)
    mode: str | None = None
    """Set if the places are occurrences of one thing, which the gate then counts."""
