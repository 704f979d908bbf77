"""Whether a parameter is stated under a claim's conditions, and for its period."""

from collections.abc import Sequence

from factmine_extract.query.from_claim import ClaimedCondition, FigureClaim
from factmine_extract.text.languages import WORDS
from factmine_extract.text.unit_conversion import convert, is_comparable
from factmine_extract.text.value import Value
from factmine_extract.values.conditions import (
    condition_of,
    dates_in,
    holds,
    is_room_temperature,
    months_in,
    settings_in,
    time_of,
)
from factmine_extract.values.label_words import name_of, senses_of
from factmine_extract.values.stated import StatedValue
from factmine_ingest.document import Document

_IDLE = senses_of("claims.idle_in_condition")
_QUANTITIES = frozenset(name_of(" ".join(WORDS.table("parameters.letters"))).senses)


class Circumstances:
    def __init__(self, parameter: StatedValue, document: Document) -> None:
        self._parameter = parameter
        self.heading = " ".join(" ".join(document[span] for span in parameter.heading).split())
        self.time = time_of(self.heading)
        cells = (document[cell].replace("\n", " ") for cell in parameter.values.values())
        opener = WORDS.phrases("claims.before_condition")
        after = (cell[found.start() :] for cell in cells if (found := opener.search(cell)))
        self._printed = "; ".join((condition_of(parameter, document), *after))

    def lacking(self, claim: FigureClaim) -> str | None:
        """Name what the claim says of its circumstances, and the source does not."""
        if claim.months and claim.months != months_in(self.heading):
            return "that period"
        if not claim.dates <= dates_in(self.heading):
            return "that date"
        return None if all(map(self._confirms, claim.conditions)) else "that condition"

    def is_headed_by(self, claim: FigureClaim) -> bool:
        """Whether its column's heading, such as "50 Hz", is a condition of the claim."""
        return any(
            _is_met(condition, _rivals(condition, self.heading), self._printed)
            for condition in claim.conditions
        )

    def is_usual(self, claim: FigureClaim) -> bool:
        """Whether it holds at room temperature, or the claim gives a temperature itself."""
        if any(_celsius(condition.value) is not None for condition in claim.conditions):
            return True
        degrees = [
            d for _, value in settings_in(self._printed) if (d := _celsius(value)) is not None
        ]
        return not degrees or any(map(is_room_temperature, degrees))

    def _confirms(self, condition: ClaimedCondition) -> bool:
        if rivals := _rivals(condition, self._printed):
            return _is_met(condition, rivals, self._printed)
        # A table's conditions count where its row is silent. Its title may have other figures.
        setting = self._parameter.setting
        shared = [
            (symbol, value)
            for symbol, value in _rivals(condition, setting)
            if symbol or _celsius(value) is not None
        ]
        return _is_met(condition, shared, setting)


def _rivals(condition: ClaimedCondition, printed: str) -> list[tuple[str, Value]]:
    """Return the printed figures that may be of the same thing as the condition."""
    unit = condition.value.unit or ""
    alike = [
        (s, value) for s, value in settings_in(printed) if is_comparable(value.unit or "", unit)
    ]
    return [(s, value) for s, value in alike if condition.symbol in ("", s) or not s]


def _is_met(condition: ClaimedCondition, rivals: Sequence[tuple[str, Value]], printed: str) -> bool:
    claimed = condition.value
    for symbol in {symbol for symbol, _ in rivals if _is_called(condition, symbol, printed)}:
        values = [value for name, value in rivals if name == symbol]
        if claimed.bound or claimed.upper is not None:
            shape = claimed.value, claimed.upper, claimed.unit, claimed.bound
            is_met = any(shape == (v.value, v.upper, v.unit, v.bound) for v in values)
        else:
            # Two bounds on one symbol are the ends of a range.
            is_met = (all if values[0].bound else any)(holds(claimed, value) for value in values)
        if is_met:
            return True
    return False


def _is_called(condition: ClaimedCondition, symbol: str, printed: str) -> bool:
    """Whether each of its words is printed, or has its initial in the symbol: "case" in T_C."""
    senses = set(name_of(condition.words).senses) - _IDLE - _QUANTITIES
    if symbol:
        return all(sense[0] in symbol[1:] for sense in senses)
    return senses <= set(name_of(printed).senses)


def _celsius(value: Value) -> float | None:
    return convert(float(value.value), value.unit or "", "°C", "temperature")
