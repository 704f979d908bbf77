"""What an engine hands to the gate."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from factmine_extract.statements.statement import Statement
from factmine_ingest.document import Span


class Basis(Enum):
    """Why an engine chose these words. The gate derives confidence from it."""

    MODAL = auto()
    """A requirement with a word such as "shall"."""
    RECORD = auto()
    """What stands under an id of a series of requirements."""
    ITEM = auto()
    """An imperative or a plain statement in a numbered series of requirements."""
    WORDING = auto()
    """It reads like a rule, in words that also describe: "will", "can", "is invoked"."""
    LABEL = auto()
    """The whole of what stands by the field's own name."""
    NEAR_LABEL = auto()
    OTHER_LABEL = auto()
    """A label with more or fewer words, or of a like meaning."""
    NARROWER_LABEL = auto()
    """A label such as "Expiry date", for a field that is called only date."""
    DISTANT_LABEL = auto()
    """The closest label, though it shares little with the field's name."""
    NO_CONDITION = auto()
    """A figure that is not said to hold under the condition that was asked for."""
    PART = auto()
    """A part of what stands by a label."""
    CLOSEST = auto()
    """Of several values with the label, the one on the page that best fits the question."""
    SENTENCE = auto()
    DEFINITION = auto()
    ROLE = auto()
    CLAUSE = auto()
    """A contract's usual wording for the matter, or the one value under its heading."""
    PLACE = auto()
    LETTERHEAD = auto()
    READER = auto()
    WEAK_READER = auto()
    VERBATIM = auto()
    PARAMETER = auto()
    """A claim whose label, figure, condition and subject are those of a row of a sheet."""
    ENTAILED = auto()
    """A claim in other words, which the entailment model finds in a passage."""
    UNJUDGED = auto()
    """A claim in a passage's own words, shortened or reordered, that no model has judged."""
    NAMED_IN_CODE = auto()
    """A documented claim, for which code with its name will be looked for."""
    DECLARED = auto()
    """What an offer says of a requirement, under that requirement's id."""
    RANKED = auto()
    """The passage of an offer that is closest to a requirement."""
    SAVED = auto()
    """It was chosen in an earlier run, in a way that cannot be repeated."""
    UNREPEATED = auto()
    """A saved claim that is not the source's wording, and that no engine gives again."""
    PATTERN = auto()
    MODEL = auto()
    """A language model's pick, with which the rules or a second call agree."""
    UNCONFIRMED = auto()
    REVIEWER = auto()


LOOSE = (Basis.OTHER_LABEL, Basis.NARROWER_LABEL, Basis.DISTANT_LABEL)
"""The bases of a value whose label is worded differently from the field's name."""


@dataclass(frozen=True, slots=True)
class ValueProposal:
    """A pointer at a value. The gate reads it again, so an engine cannot supply one."""

    value: Span
    holder: Span
    """The cell, line or sentence around the value."""
    basis: Basis
    labels: tuple[Span, ...] = ()
    unit: Span | None = None
    """The unit, if it is printed apart, as in a header."""
    item: str | None = None
    upper: Span | None = None
    """The other end of its range, where that is printed apart."""
    end: Literal["min", "max"] | None = None
    """The end of a range that is asked for."""
    scale: Span | None = None
    """A note such as "in millions"."""
    condition: str | None = None


@dataclass(frozen=True, slots=True)
class PassageProposal:
    """Passages that answer a requirement, the decisive one first."""

    spans: tuple[Span, ...]
    basis: Basis


@dataclass(frozen=True, slots=True)
class StatementProposal:
    statement: Statement
    basis: Basis
    is_requirement: bool = False
