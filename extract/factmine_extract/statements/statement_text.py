"""A statement in its context, as plain text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from factmine_extract.text.dates import date_pattern
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Document
from factmine_ingest.markers import section_depth
from factmine_ingest.tables import Table

NamedCells = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    """It is empty for a table row that is taken whole."""
    lead_in: str = ""
    column: str = ""
    cells: NamedCells = ()
    """The rest of its row, each cell that holds anything under the name of its column."""
    subject: tuple[str, ...] = ()
    """What the headings above it name, outermost first."""

    @property
    def sentence(self) -> str:
        return f"{self.lead_in} {self.text}".strip()


def one_line(*texts: str) -> str:
    return " ".join(" ".join(texts).split())


def column_names(header: Sequence[str], width: int) -> list[str]:
    """Give each column a unique name. A missing or repeated name gets the column's number."""
    names: dict[str, None] = {}
    for index in range(width):
        name = one_line(header[index]) if index < len(header) else ""
        names[name if name and name not in names else f"{name} #{index + 1}".strip()] = None
    return list(names)


def subject_of(headings: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(_named_by, headings)))


@lru_cache(maxsize=4096)
def _named_by(heading: str) -> str:
    """Return a heading without its number, and without any revision at its end."""
    edition = WORDS.phrases("comparing.edition_marks").search(heading)
    if edition and not date_pattern().sub("", heading[edition.end() :]).strip(" ,()-–"):
        heading = heading[: edition.start()].rstrip(" ,(-–:")
    return unnumbered(heading)


def unnumbered(heading: str) -> str:
    return re.sub(r"^(?:[^\W\d]{4,} )?\S+\s+", "", heading) if section_depth(heading) else heading


def stacked_names(document: Document, table: Table) -> list[str]:
    """Join the header cells over each column, from the top down, into its name."""
    return [one_line(*(document[cell] for cell in cells)) for cells in table.columns]
