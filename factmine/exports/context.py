"""What a format may need beside the result."""

from dataclasses import dataclass, field
from pathlib import Path

from factmine.settings import Settings


@dataclass(frozen=True, slots=True)
class Context:
    folder: Path = Path()
    """The output's folder, to which links to the sources are relative."""
    settings: Settings = field(default_factory=Settings)
    """The settings with which the sources are opened again."""
    all_pages: bool = False
    told: list[str] = field(default_factory=list)
    """A writer adds what the user must know of the file, such as what it holds or lacks."""
