"""What a format may need beside the result."""

from dataclasses import dataclass, field
from pathlib import Path

from factmine.settings import Settings


@dataclass(frozen=True, slots=True)
class Context:
    folder: Path = Path()
    """Where the file goes; links to the sources are relative to it."""
    settings: Settings = field(default_factory=Settings)
    """For opening the sources again."""
    all_pages: bool = False
    told: list[str] = field(default_factory=list)
    """A writer adds what the user must know of the file, such as what it holds or lacks."""
