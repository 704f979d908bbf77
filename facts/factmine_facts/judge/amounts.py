"""Whether a claimed figure is a parameter's: in column, size, unit, scale and bound."""

from dataclasses import dataclass, replace

from factmine_extract.matching.cell_figures import Figures
from factmine_extract.query.asked import Query
from factmine_extract.query.from_claim import ClaimedFigure
from factmine_extract.statements.sections import Outline
from factmine_extract.text.comparing import Relation, are_equal, compare_values
from factmine_extract.text.languages import WORDS
from factmine_extract.text.units import CURRENCY, currency_sign
from factmine_extract.text.value import Bound, Value
from factmine_extract.values.field import Field, Type
from factmine_extract.values.label_parts import which_in
from factmine_extract.values.stated import StatedValue, Which
from factmine_extract.values.typed_reading import PLUS_MINUS, ValueReader
from factmine_facts.gate.figure_verdicts import Agreement
from factmine_facts.gate.value_gate import CellProposal, read_cell
from factmine_ingest.characters import SHOWN_AS
from factmine_ingest.document import Span

_END_OF: dict[Bound | None, Which] = {"≤": "max", "≥": "min"}
_ROLES: dict[Which, str] = {"min": "minimum", "typ": "typical figure", "max": "maximum"}
_ABOUT = 0.1
"""The share by which a figure after "about" may be off, and not be called wrong."""


@dataclass(frozen=True, slots=True)
class Amount:
    agreement: Agreement
    why: str = ""
    cell: CellProposal | None = None
    """None if the parameter has no figure of the kind that is claimed."""
    is_explicit: bool = False
    """Its column or its label says what the claim does: minimum, typical or maximum."""


class Amounts:
    def __init__(self, outline: Outline, reader: ValueReader) -> None:
        self._outline, self._document, self._reader = outline, outline.document, reader
        self._figures = Figures(outline.document, reader)

    def compare(self, figure: ClaimedFigure, which: Which | None, parameter: StatedValue) -> Amount:
        claimed, field = figure.value, self._field(figure.value, parameter)
        end = which or _END_OF.get(claimed.bound)
        if claimed.upper is not None and which != "typ":
            parameter, end = _without_typical(parameter), None
        read = self._read(parameter, field, end)
        if read is None:
            return Amount(Agreement.DOUBTFUL, f"the source gives no such {_role(end)}")
        cell, source = read
        is_range = claimed.upper is not None and source.upper is not None
        is_explicit = end in parameter.values if end else is_range
        if doubt := self._doubt(claimed, source, cell, parameter) or (
            None if is_explicit else self._other_role(end, source, cell, parameter)
        ):
            return Amount(Agreement.DOUBTFUL, doubt, cell)
        claimed, source = _with_like_bounds(figure, source, which, end)
        if PLUS_MINUS.search(self._before(cell)) and claimed.upper is not None:
            source = replace(source, value=-float(source.value), upper=float(source.value))
        agreement = _agreement(replace(figure, value=claimed), source)
        if any(_agreement(figure, shown) is Agreement.SAME for shown in self._displayed(cell)):
            agreement = Agreement.SAME
        if agreement is Agreement.OTHER and not end and self._is_in_row(figure, parameter, field):
            why = "the source gives it only as a minimum or a maximum"
            return Amount(Agreement.DOUBTFUL, why, cell)
        printed = " ".join(self._document[cell.place.holder].split())
        why = f"differs in its figure, which the source gives as “{printed}”"
        return Amount(agreement, why, cell, is_explicit)

    def _field(self, claimed: Value, parameter: StatedValue) -> Field:
        """Make a field for the figure. Its name tells a temperature from a difference of two."""
        words = parameter.name.names[0].words if parameter.name.names else ("value",)
        field = Field(name=" ".join(words), type=Type.NUMBER)
        if claimed.unit and CURRENCY.fullmatch(claimed.unit):
            return field.model_copy(update={"type": Type.MONEY})
        measured = {"type": Type.QUANTITY, "unit": claimed.unit}
        return field.model_copy(update=measured) if claimed.unit else field

    def _read(
        self, parameter: StatedValue, field: Field, end: Which | None
    ) -> tuple[CellProposal, Value] | None:
        for place in self._figures.of(parameter, Query(field), end):
            cell = CellProposal(field, place)
            if value := read_cell(cell, self._reader, self._document):
                return cell, value
        return None

    def _displayed(self, cell: CellProposal) -> list[Value]:
        """Return what a spreadsheet shows of the figure that it stores."""
        holder = cell.place.holder
        start = self._document.text.find(SHOWN_AS, holder.start, holder.end)
        shown = Span(start + len(SHOWN_AS), holder.end) if start >= 0 else None
        return self._reader.read(cell.field, shown, cell.place.unit)[:1] if shown else []

    def _before(self, cell: CellProposal) -> str:
        return self._document.text[cell.place.holder.start : cell.place.value.start]

    def _doubt(
        self, claimed: Value, source: Value, cell: CellProposal, parameter: StatedValue
    ) -> str | None:
        place, document = cell.place, self._document
        if claimed.doubt or source.doubt:
            return claimed.doubt or source.doubt
        if cell.field.type is not Type.QUANTITY and not self._has_unit(claimed, source, parameter):
            return "the source does not give it in that unit"
        if claimed.tolerance and not are_equal(
            replace(source, tolerance=claimed.tolerance), source
        ):
            return "the source does not give that tolerance"
        if limit := WORDS.phrases("claims.limiting_a_figure").search(document[place.holder]):
            return f"it leaves out “{limit[0]}”"
        opener = WORDS.phrases("claims.before_condition").search(
            document.text, place.value.end, place.holder.end
        )
        stated = Span(place.holder.start, opener.start() if opener else place.holder.end)
        printed = self._reader.read(
            cell.field.model_copy(update={"unit": None}), stated, place.unit
        )
        units = [value.unit for value in printed if value.unit or not claimed.unit]
        if place.upper is None and len(set(units)) < len(units) - len(self._displayed(cell)):
            return "its cell has several figures"
        return None

    def _has_unit(self, claimed: Value, source: Value, parameter: StatedValue) -> bool:
        """Accounts print their currency in the first row of a table alone."""
        table = self._document.text[parameter.table : parameter.place.end]
        noted = CURRENCY.search(f"{table} {parameter.setting}") if claimed.unit else None
        unit = source.unit or (noted[0] if noted else "")
        return currency_sign(unit) == currency_sign(claimed.unit or "")

    def _other_role(
        self, end: Which | None, source: Value, cell: CellProposal, parameter: StatedValue
    ) -> str | None:
        """Say why a figure that no column calls so may not be the minimum or maximum claimed."""
        if end is None:
            is_limit = parameter.name.which in ("min", "max")
            return f"the source gives it as a {_role(parameter.name.which)}" if is_limit else None
        whole = self._read(parameter, cell.field, None)
        if end != "typ" and (source.bound or (whole and whole[1].upper is not None)):
            return None
        label = " ".join(self._document[span] for span in parameter.labels)
        around = (self._document[cell.place.holder], parameter.setting)
        said = map(which_in, (*around, *self._outline.headings_at(parameter.place)[-1:]))
        is_usual = WORDS.phrases("parameters.usual").search(label)
        if next(filter(None, said), None) == end and (end == "typ" or not is_usual):
            return None
        return f"the source does not call it the {_role(end)}"

    def _is_in_row(self, figure: ClaimedFigure, parameter: StatedValue, field: Field) -> bool:
        ends = (self._read(parameter, field, role) for role in parameter.values if role)
        is_bounded = figure.value.bound in ("<", ">") and len(parameter.values) > 1
        return is_bounded or any(end and _is_equal(figure, end[1]) for end in ends)


def _role(which: Which | None) -> str:
    return _ROLES[which] if which else "figure"


def _without_typical(parameter: StatedValue) -> StatedValue:
    """Leave out the typical figure, unless the parameter has no other."""
    ends: dict[Which | None, Span] = {
        role: cell for role, cell in parameter.values.items() if role != "typ"
    }
    return replace(parameter, values=ends or parameter.values)


def _with_like_bounds(
    figure: ClaimedFigure, source: Value, which: Which | None, end: Which | None
) -> tuple[Value, Value]:
    """Return the claim's and the source's value, with like bounds if both give the same `end`."""
    claimed = figure.value
    if not end or _END_OF.get(source.bound, end) != end or source.bound in ("<", ">"):
        return claimed, source
    # "At most 7" is true of a maximum of 6, though "the maximum is 7" is not.
    if which or _is_equal(figure, source):
        bound = None if claimed.bound in _END_OF else claimed.bound
        return replace(claimed, bound=bound), replace(source, bound=None)
    return claimed, replace(source, bound=claimed.bound)


def _agreement(figure: ClaimedFigure, source: Value) -> Agreement:
    is_rough = "≈" in (figure.value.bound, source.bound)
    claimed, source = (
        replace(v, bound=None) if v.bound == "≈" else v for v in (figure.value, source)
    )
    # A claim may leave a tolerance out, and accounts print their currency only once.
    source = replace(
        source, unit=claimed.unit, tolerance=claimed.tolerance and source.tolerance, step=0
    )
    relation = compare_values(source, replace(claimed, step=figure.step))
    if relation is Relation.EQUAL or (relation is Relation.ROUNDED and _may_round(figure)):
        return Agreement.SAME
    is_alike = (claimed.bound, claimed.upper is None) == (source.bound, source.upper is None)
    gap = abs(float(claimed.value) - float(source.value))
    is_near = is_rough and claimed.upper is None and gap <= _ABOUT * abs(float(source.value))
    is_implied = relation is Relation.WITHIN and bool(claimed.bound or claimed.tolerance)
    if relation is Relation.ROUNDED or is_implied or (is_alike and is_near):
        return Agreement.DOUBTFUL
    return Agreement.OTHER if is_alike or relation is Relation.OUTSIDE else Agreement.DOUBTFUL


def _may_round(figure: ClaimedFigure) -> bool:
    """Whether the figure keeps three digits, or keeps two and says that it rounds."""
    claimed = figure.value
    least = 10 if figure.is_scaled or claimed.bound == "≈" else 100
    return claimed.upper is None and abs(float(claimed.value)) >= least * figure.step


def _is_equal(figure: ClaimedFigure, source: Value) -> bool:
    """Whether the two figures are the same, apart from their bounds."""
    bound: Bound | None = "≈" if figure.value.bound == "≈" else None
    claimed = replace(figure, value=replace(figure.value, bound=bound))
    return _agreement(claimed, replace(source, bound=None)) is Agreement.SAME
