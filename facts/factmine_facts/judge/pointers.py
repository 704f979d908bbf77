"""Follow a model's pointer to a value, and check its row, column, unit, condition and subject."""

import re
from collections.abc import Mapping
from dataclasses import replace

from factmine_extract.llm.filling import PointedValue
from factmine_extract.matching.cell_figures import Figures, is_in_condition
from factmine_extract.matching.label_scores import LabelWay
from factmine_extract.matching.matches import LIKELY, match
from factmine_extract.proposal import Basis, ValueProposal
from factmine_extract.query.asked import Query
from factmine_extract.statements.sections import Outline
from factmine_extract.statements.statement_text import one_line
from factmine_extract.text.quantities import has_scale_note
from factmine_extract.values.conditions import condition_of, fitting
from factmine_extract.values.label_units import UNIT_ALONE, unit_in
from factmine_extract.values.sheet import ValueSheet
from factmine_extract.values.stated import StatedValue
from factmine_facts.gate.quotes import find_quote
from factmine_ingest.document import Span

_FIGURE = re.compile(r"\.?\d+(?:[.,]\d+)*")
_LONGEST_LABEL = 200
Objection = str


class PointerCheck:
    def __init__(self, outline: Outline, sheet: ValueSheet, figures: Figures) -> None:
        self._outline, self._document = outline, outline.document
        self._sheet, self._figures = sheet, figures

    def follow(
        self, query: Query, pointer: PointedValue, places: Mapping[str, Span]
    ) -> ValueProposal | Objection:
        cited = [pointer.at, *filter(None, [pointer.upper_at]), *pointer.context]
        if unknown := [name for name in cited if name not in places]:
            return f"it cites {unknown[0]!r}, which it was not shown"
        value = self._find(query, pointer.value, places[pointer.at])
        if value is None:
            return f"“{pointer.value}” is not in the text that it cites"
        cells = self._outline.block_at(value).cells
        holder = next((cell for cell in cells if cell.contains(value)), places[pointer.at])
        which = query.which
        proposal = ValueProposal(
            value, holder, Basis.UNCONFIRMED, end=which if which != "typ" else None
        )
        if pointer.upper_at and (upper := places[pointer.upper_at]) > holder:
            if upper not in cells:
                return "the ends of its range are not in one row"
            proposal = replace(proposal, holder=Span(holder.start, upper.end), upper=upper)
        proposal = self._in_context(proposal, [places[name] for name in pointer.context])
        if not query.field.type.is_numeric:
            return proposal
        if cells and is_in_condition(self._document.text[holder.start : value.start]):
            return f"“{one_line(self._document[holder])}” is a test condition"
        stated = self._sheet.holding(value)
        return self._in_parameter(query, proposal, stated) if stated else proposal

    def _find(self, query: Query, said: str, place: Span) -> Span | None:
        """A figure is often said with a unit that is printed in another cell."""
        text = self._document.text
        if found := find_quote(said, text, place):
            return found[0]
        figure = _FIGURE.search(said) if query.field.type.is_numeric else None
        printed = _FIGURE.finditer(text, place.start, place.end)
        return next((Span(*m.span()) for m in printed if figure and m[0] == figure[0]), None)

    def _in_context(self, proposal: ValueProposal, context: list[Span]) -> ValueProposal:
        document = self._document
        row = self._outline.block_at(proposal.value)
        context = [span for span in context if not span.overlaps(proposal.holder)]
        # A unit holds for its own row and for what stands under it, never for an earlier row.
        near = [span for span in context if span.start < row.span.end]
        alone = [span for span in near if UNIT_ALONE.fullmatch(document[span])]
        bare = filter(None, (UNIT_ALONE.fullmatch(document.text, s.start, s.end) for s in alone))
        units = [Span(*found.span(1)) for found in bare]
        unit = next(filter(None, [*units, *(unit_in(document.text, s) for s in near)]), None)
        scale = next((span for span in near if has_scale_note(document[span])), None)
        first = [cell for cell in row.cells[:1] if cell.start < cell.end <= proposal.holder.start]
        labels = [
            span
            for span in dict.fromkeys([*first, *context])
            if span not in (*alone, scale) and span.end - span.start <= _LONGEST_LABEL
        ]
        return replace(proposal, labels=tuple(labels), unit=unit, scale=scale)

    def _in_parameter(
        self, query: Query, proposal: ValueProposal, stated: StatedValue
    ) -> ValueProposal | Objection:
        """Where the table is understood, it says the unit and scale, whatever the model cited."""
        if objection := self._misplaced(query, proposal.value, stated):
            return objection
        role = next(role for role, cell in stated.values.items() if cell.overlaps(proposal.value))
        read = next(
            (p for p in self._figures.readings(stated, query) if p.value.overlaps(proposal.value)),
            None,
        )
        header = filter(None, [None if proposal.upper else stated.headers.get(role)])
        return replace(
            proposal,
            labels=(*stated.labels, *stated.heading, *header),
            unit=stated.unit or proposal.unit,
            scale=read.scale if read and stated.scale else proposal.scale,
            condition=(read and read.condition) or condition_of(stated, self._document) or None,
            item=" ".join(self._document[span] for span in stated.heading) or None,
            upper=proposal.upper
            or (read.upper if read and read.holder == proposal.holder else None),
        )

    def _misplaced(self, query: Query, value: Span, stated: StatedValue) -> Objection | None:
        document = self._document
        role = next(role for role, cell in stated.values.items() if cell.overlaps(value))
        # A sheet with no typical figure is fairly answered by a limit.
        is_other = query.which in (*stated.values, "min", "max") and role not in (query.which, None)
        if query.which and is_other and role in stated.headers:
            return f"it stands in the column “{one_line(document[stated.headers[role]])}”"
        name = stated.table, stated.name.names, stated.name.symbols
        namesakes = [
            p for p in self._sheet.values if (p.table, p.name.names, p.name.symbols) == name
        ]
        if stated not in fitting(namesakes, query.conditions, document):
            return f"it holds for “{condition_of(stated, document)}”, which was not asked"
        matches = match(query, self._sheet.values, document)
        named = (found.stated for found in matches if found.fit.way is not LabelWay.OTHER_WORDS)
        # A cell is named by its row and by its column.
        is_likely = any(
            found.fit.likelihood >= LIKELY
            and any(map(value.overlaps, found.stated.values.values()))
            for found in matches
        )
        if not is_likely and any(
            p.table == stated.table and any(self._figures.readings(p, query)) for p in named
        ):
            label = one_line(*(document[span] for span in stated.labels))
            return f"it stands in the row “{label}”, and another row has the field's name"
        return None
