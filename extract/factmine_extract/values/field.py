"""The columns of a fact table."""

import datetime
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from factmine_extract.text.unit_conversion import is_unit


class Type(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    MONEY = "money"
    PERCENT = "percent"
    QUANTITY = "quantity"
    DATE = "date"
    BOOLEAN = "boolean"
    CHOICE = "choice"

    @property
    def is_numeric(self) -> bool:
        return self in _NUMERIC

    @property
    def is_number_or_date(self) -> bool:
        return self in _NUMERIC or self is Type.DATE


_NUMERIC = frozenset((Type.NUMBER, Type.MONEY, Type.PERCENT, Type.QUANTITY))
WHICH = {word: word[:3] for word in ("min", "minimum", "typ", "typical", "max", "maximum")}
"""The ways to write a field's `which`."""


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value or []


def _lower(value: object) -> object:
    return (value.strip().lower() if isinstance(value, str) else value) or "text"


def _which(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = value.strip().lower().removesuffix(".")
    return WHICH.get(word, word) or None


def _printed(value: object) -> object:
    """YAML and TOML read a period such as 2024-06-30 as a date."""
    return value.isoformat() if isinstance(value, datetime.date) else value


Words = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Field(BaseModel):
    """A column: what to look for in each document."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    name: str
    type: Annotated[Type, BeforeValidator(_lower)] = Type.TEXT
    description: str | None = None
    aliases: Words = ()
    many: bool = False
    unit: str | None = None
    """Quantities are converted to it."""
    choices: Words = ()
    which: Annotated[Literal["min", "typ", "max"] | None, BeforeValidator(_which)] = None
    """The figure wanted, where a document gives several."""
    at: Annotated[str | None, BeforeValidator(_printed)] = None
    """The test condition or period wanted."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not any(map(str.isalnum, self.name)):
            raise ValueError("its name is empty; give it the words of its label")
        if self.unit and self.type is not Type.QUANTITY:
            raise ValueError(f"a {self.type} is not converted; drop the unit, or use quantity")
        if self.unit and not is_unit(self.unit):
            raise ValueError(f"{self.unit!r} is no known unit; write it like kW, m3/h or degC")
        if self.choices and self.type is not Type.CHOICE:
            raise ValueError("only a choice has choices; set its type to choice")
        return self

    def with_aliases(self, labels: Iterable[str]) -> Self:
        known = {name.casefold() for name in (self.name, *self.aliases)}
        new = dict.fromkeys(label for label in labels if label.casefold() not in known)
        return self.model_copy(update={"aliases": (*self.aliases, *new)})

    @property
    def is_typed(self) -> bool:
        """Whether its value is known by its look."""
        return self.type is not Type.TEXT and (self.type is not Type.CHOICE or bool(self.choices))

    @property
    def spoken(self) -> str:
        return self.name.replace("_", " ")

    @property
    def question(self) -> str:
        return f"What is the {self.spoken}?"
