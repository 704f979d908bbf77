"""A value, and where its words stand."""

from dataclasses import dataclass, field
from typing import Literal

from factmine_ingest.document import Span

Bound = Literal["<", "≤", ">", "≥", "≈"]


@dataclass(frozen=True, slots=True)
class Value:
    span: Span
    value: bool | float | str
    unit: str | None = None
    upper: float | None = None
    tolerance: str | None = None
    bound: Bound | None = None
    inferred: str | None = None
    """What was taken from elsewhere in the document in order to read it."""
    doubt: str | None = None
    """Another way to read it, which nothing rules out."""
    step: float | None = field(default=None, compare=False)
    """What its last printed digit is worth, if `value` alone does not show that."""
    printed_unit: str | None = field(default=None, compare=False)
    """The unit that was printed, if the value has been converted."""
