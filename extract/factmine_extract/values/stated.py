"""One thing that a document states under a label, with all that is needed to read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from factmine_extract.values.label_words import Name
from factmine_ingest.document import Span

Which = Literal["min", "typ", "max"]


@dataclass(frozen=True, slots=True)
class ValueLabel:
    names: tuple[Name, ...] = ()
    """The ways to read its words: a cell may stack several labels, or offer two with a slash."""
    asides: frozenset[str] = frozenset()
    """The senses of its words in brackets, which a field may use or leave out."""
    symbols: tuple[str, ...] = ()
    conditions: tuple[Span, ...] = ()
    unit: Span | None = None
    which: Which | None = None
    other_unit: Span | None = None
    """As in "Mass, lb (kg)", for the figure in brackets."""
    is_limit: bool = False
    """Its words name a minimum or a maximum, or both."""

    def __or__(self, other: "ValueLabel") -> "ValueLabel":
        """Join this label with that of the cell after it, whose words narrow it down."""
        both = tuple(a + b for a in self.names for b in other.names)
        return ValueLabel(
            both or self.names or other.names,
            self.asides | other.asides,
            self.symbols + other.symbols,
            self.conditions + other.conditions,
            self.unit or other.unit,
            self.which or other.which,
            self.other_unit or other.other_unit,
            self.is_limit or other.is_limit,
        )


class Content(Enum):
    """What stands by a label."""

    VALUE = auto()
    BLANK = auto()
    """Nothing after a label's colon, or in its cell."""
    BARE = auto()
    """Nothing, by a phrase that may be no label at all."""
    DECLINED = auto()
    """Words such as "not available"."""
    UNDECIDED = auto()
    MISFIT = auto()
    """A figure that is not of the type that was asked for."""
    PROSE = auto()


@dataclass(frozen=True, slots=True, eq=False)
class StatedValue:
    name: ValueLabel
    labels: tuple[Span, ...]
    values: Mapping[Which | None, Span]
    """Its cells, by the role of their columns."""
    place: Span
    """Its row or line."""
    headers: Mapping[Which | None, Span]
    unit: Span | None = None
    scale: Span | None = None
    heading: tuple[Span, ...] = ()
    """What crosses its label: a part, a variant or a period."""
    group: Span | None = None
    """The subhead that it stands under."""
    setting: str = ""
    """What its table's caption and header say of all its rows."""
    table: int = 0
    is_across: bool = False
    """It stands in a summary, such as a list of features, or its label heads a column."""
    is_charted: bool = False
    """Its table names the roles of its columns, so no other reading of its row is needed."""
    content: Content = Content.VALUE
    is_on_form: bool = False
    """It was found by its position on the page, and not as a row or a line."""
    is_whole: bool = True
    """Finding where it begins and ends, and whom it holds for, took no guess."""
    section: str = ""
    """On a form, the heading over it."""

    @property
    def cell(self) -> Span:
        """Its first cell, or its label if it has none."""
        return next(iter(self.values.values()), self.labels[0])

    def labels_for(self, *roles: Which | None) -> tuple[Span, ...]:
        """Return all the spans that name the figures in these columns."""
        crossing = (span for span in self.heading if span != self.cell)
        return (*self.labels, *crossing, *filter(None, map(self.headers.get, roles)))
