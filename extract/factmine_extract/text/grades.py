"""Classes whose order is known, such as IP codes."""

import re
from dataclasses import dataclass
from functools import cache

from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Span

_INGRESS = re.compile(r"\bIP ?([0-6X])([\dX])\b")
_INGRESS_SCALE = -1
_STRONGEST_JET = 6
"""By IEC 60529, a housing that may be immersed need not stand a jet of water."""


@dataclass(frozen=True, slots=True)
class Grade:
    text: str
    scale: int
    ranks: tuple[int, ...]
    """Its ranks on the scale. An IP code has two, and -1 stands for one that was not tested."""

    def reaches(self, other: "Grade") -> bool | None:
        """Whether it is at least as high as the other, or None if their order is not known."""
        if any(0 <= rank < wanted for rank, wanted in zip(self.ranks, other.ranks, strict=True)):
            return False
        if any(rank < wanted for rank, wanted in zip(self.ranks, other.ranks, strict=True)):
            return None
        is_jet = (
            self.scale == _INGRESS_SCALE and _STRONGEST_JET - 1 <= other.ranks[1] <= _STRONGEST_JET
        )
        return None if is_jet and self.ranks[1] > _STRONGEST_JET else True


def grades_in(text: str) -> list[tuple[Grade, Span]]:
    grades = [
        (
            Grade(
                match[0], _INGRESS_SCALE, tuple(-1 if d == "X" else int(d) for d in match.groups())
            ),
            match,
        )
        for match in _INGRESS.finditer(text)
    ]
    grades += [
        (Grade(match[0], scale, (match.lastindex or 0,)), match)
        for scale, order in enumerate(_orders())
        for match in order.finditer(text)
    ]
    return [(grade, Span(*match.span())) for grade, match in grades]


@cache
def _orders() -> list[re.Pattern[str]]:
    return [
        re.compile(rf"\b(?:{'|'.join(f'({_spelt(name)})' for name in order)})\b")
        for order in next(WORDS.entries("assessing.orders"))
    ]


def _spelt(name: str) -> str:
    return re.sub("[- ]", "[- ]?", name)
