"""What the user says of a document's records, which outranks what is learnt."""

import re
from dataclasses import dataclass
from enum import StrEnum

_ENOUGH_WORDS = 8


class ColumnRole(StrEnum):
    ID = "id"
    TEXT = "text"
    TITLE = "title"
    CONDITION = "condition"
    ATTRIBUTE = "attribute"


@dataclass(frozen=True, slots=True)
class Example:
    """The text from `first` to `last` belongs to this id."""

    label: str
    first: str
    last: str = ""
    """It is empty if `first` is all of the text."""

    @classmethod
    def of(cls, label: str, text: str) -> "Example":
        words = re.sub(r"\.{3,}|…", " ", text).split()
        is_long = len(words) > 2 * _ENOUGH_WORDS
        parts = (words[:_ENOUGH_WORDS], words[-_ENOUGH_WORDS:]) if is_long else (words,)
        return cls(label, *map(" ".join, parts))

    def __str__(self) -> str:
        return f"{self.label}={self.first}" + (f" ... {self.last}" if self.last else "")


@dataclass(frozen=True, slots=True)
class Hints:
    id_pattern: str | None = None
    """An RE2 expression that matches a whole id. No other series is then one of requirements."""
    columns: tuple[tuple[ColumnRole, str], ...] = ()
    """Each role with the name of its column, or of a record's field, in any letter case."""
    examples: tuple[Example, ...] = ()

    def role_of(self, name: str) -> ColumnRole | None:
        wanted = _plain(name)
        return next((role for role, column in self.columns if _plain(column) == wanted), None)


NO_HINTS = Hints()


def _plain(name: str) -> str:
    return " ".join(name.casefold().split()).rstrip(":")
