"""The value that a reviewer selected for a cell, and the label that it teaches."""

from dataclasses import dataclass, replace

from factmine.runtime.examination import Examination
from factmine_extract.matching.cell_figures import Figures
from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.values.conditions import condition_of
from factmine_extract.values.field import Field
from factmine_extract.values.from_forms import FormValues
from factmine_extract.values.sheet import ValueSheet
from factmine_extract.values.stated import StatedValue
from factmine_facts.gate.selections import SelectedWords, find_selection
from factmine_facts.gate.value_gate import CellProposal
from factmine_facts.outcomes import Fact, Placeholder, Reason
from factmine_ingest.document import Span

_LABEL_REACH = 300
"""Characters before a value in which its label may stand on a form."""


@dataclass(frozen=True, slots=True)
class SelectedCell:
    field: Field
    item: str | None
    words: SelectedWords
    """The value, its label, or its whole row."""
    question: str
    """The placeholder's question, if the words give no value."""


def admit_selected(file: Examination, cell: SelectedCell) -> Fact | Placeholder:
    span = find_selection(cell.words, file.document.text)
    if span is None:
        why = "the source no longer says it"
        return Placeholder(
            question=cell.question, reason=Reason.UNSUPPORTED, source=file.source, why=why
        )
    figures, query = Figures(file.document, file.gate.values), Query(cell.field)
    proposals = [
        replace(
            proposal, condition=proposal.condition or condition_of(stated, file.document) or None
        )
        for stated in _stated_at(file, span, cell.field, cell.item)
        for proposal in (*figures.of(stated, query, query.which), *figures.readings(stated, query))
        if proposal.value.overlaps(span) or not proposal.holder.contains(span)
        if any(map(span.overlaps, (proposal.holder, *proposal.labels[:1])))
    ]
    end = query.which if query.which != "typ" else None
    place = next(iter(proposals), ValueProposal(span, span, Basis.REVIEWER, end=end))
    if not cell.field.is_typed and place.holder.contains(span):
        place = replace(place, value=span)
    outcome = file.gate.admit(
        CellProposal(cell.field, replace(place, basis=Basis.REVIEWER), cell.item)
    )
    is_refused = isinstance(outcome, Placeholder)
    return outcome.model_copy(update={"question": cell.question}) if is_refused else outcome


def label_taught(file: Examination, words: SelectedWords) -> str | None:
    span = find_selection(words, file.document.text)
    stated = _stated_at(file, span, Field(name="any"), None) if span else []
    names = (" ".join(name.words) for value in stated[:1] for name in value.name.names)
    return next(
        names, next((symbol for value in stated[:1] for symbol in value.name.symbols), None)
    )


def _stated_at(file: Examination, span: Span, field: Field, item: str | None) -> list[StatedValue]:
    """Return the values that a selection touches: rows before columns, and the item's first."""
    sheet = ValueSheet(file.document)

    def is_touched(stated: StatedValue) -> bool:
        return any(map(span.overlaps, (*stated.values.values(), *stated.labels[-1:])))

    def rank(stated: StatedValue) -> tuple[bool, bool, bool]:
        heading = " ".join(file.document[part] for part in stated.heading)
        is_held = any(map(span.overlaps, stated.values.values()))
        return stated.is_across, not is_held, bool(item) and heading != item

    if touched := sorted(filter(is_touched, sheet.values), key=rank):
        return touched
    forms = FormValues(sheet.fragments, file.gate.values, ())
    near = (
        label for label in forms.labels if span.start - _LABEL_REACH <= label.span.start < span.end
    )
    labels = sorted(near, key=lambda label: (not forms.is_plain(label), -label.span.start))
    return [stated for label in labels for stated in forms.by(label, field) if is_touched(stated)]
