"""The sheets that a workbook opens on: products or offers side by side, or a brief."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import date

from factmine.exports.file_labels import short_names
from factmine.exports.lines import lines_of
from factmine.exports.summary import change_counts
from factmine.exports.verdict_matrix import VerdictMatrix, question_for, spoken, verdict_matrix
from factmine.exports.wide import WideCell, wide_rows
from factmine.exports.workbook.matrix import TINTS, typed_value
from factmine.exports.workbook.seals import (
    BRIEF_SHEET,
    COMPARISON_SHEET,
    MATRIX_SHEET,
    as_in_cell,
    overview_mark,
)
from factmine.results import ResultRecord
from factmine_extract.values.label_parts import which_in
from factmine_facts.assessment import Assessment, Verdict
from factmine_facts.comparable_figures import in_unit
from factmine_facts.outcomes import Confidence, Fact
from factmine_ingest.characters import clean

_NAME_WIDTH, _VALUE_WIDTH = 34, 18
_LONGEST_NOTE = 1000
_LONGEST_TITLE = 31


@dataclass(frozen=True, slots=True)
class OverviewCell:
    value: object = None
    number_format: str = "General"
    tint: str | None = None
    is_italic: bool = False
    note: str = ""
    where: str = ""


@dataclass(frozen=True, slots=True)
class Overview:
    title: str
    widths: list[int]
    rows: list[list[OverviewCell]]
    """The first is the header."""
    folded: Container[int] = ()
    """The rows, counted from 0, that unfold from the one above them."""
    footer: int = 0
    """How many of the last rows are totals, which no filter takes in."""

    @property
    def seal(self) -> str:
        cells = [cell for row in self.rows for cell in row]
        return overview_mark([cell.value for cell in cells], [cell.note for cell in cells])


def overviews_of(result: ResultRecord) -> list[Overview]:
    if result.brief:
        return [_of_brief(result)]
    if matrix := verdict_matrix(result):
        return list(_of_offers(matrix))
    return [_of_products(result)] if wide_rows(result) else []


def _of_offers(matrix: VerdictMatrix) -> Iterator[Overview]:
    """Yield the matrix, and a sheet for each offer that says nothing of the others."""

    def named(assessment: Assessment) -> list[OverviewCell]:
        texts = assessment.label or "", assessment.requirement, assessment.modality or ""
        return [OverviewCell(_fitted(text)) for text in texts]

    def verdict(assessment: Assessment, note: str = "") -> OverviewCell:
        return OverviewCell(
            spoken(assessment.verdict),
            tint=TINTS[assessment.verdict],
            note=clean(note)[:_LONGEST_NOTE],
        )

    header = ["Id", "Requirement", "Modality"]
    rows = [[OverviewCell(_fitted(name)) for name in (*header, *matrix.names)]]
    rows += (
        [*named(row[0]), *(verdict(assessment, assessment.why) for assessment in row)]
        for row in matrix.rows
    )
    totals = [
        [
            OverviewCell(),
            OverviewCell(f"Mandatory: {spoken(kind)}"),
            OverviewCell(),
            *(OverviewCell(c[kind]) for c in matrix.totals),
        ]
        for kind in Verdict
    ]
    yield Overview(
        MATRIX_SHEET,
        [12, 70, 14, *[_VALUE_WIDTH] * len(matrix.names)],
        rows + totals,
        footer=len(totals),
    )
    header += ["Verdict", "Quote", "Page", "Reason", "Question to the bidder"]
    for position, name in enumerate(matrix.names):
        rows = [list(map(OverviewCell, header))]
        for assessment in matrix.column(position):
            first = next(
                (piece for piece in assessment.evidence if piece.role == "statement"), None
            )
            quote, where = (
                (first.quote.replace("\t", " | "), first.evidence_path) if first else ("", "")
            )
            place = OverviewCell(_fitted(where.rpartition("/")[2]), where=where)
            remarks = (
                OverviewCell(_fitted(text)) for text in (assessment.why, question_for(assessment))
            )
            rows.append(
                [
                    *named(assessment),
                    verdict(assessment),
                    OverviewCell(_fitted(quote)),
                    place,
                    *remarks,
                ]
            )
        title = re.sub(r"[][:*?/\\'\x00-\x1f]", " ", f"{position + 1} {name}")[
            :_LONGEST_TITLE
        ].strip()
        yield Overview(title, [12, 45, 14, 12, 45, 24, 36, 45], rows)


def _of_products(result: ResultRecord) -> Overview:
    rows = wide_rows(result)
    names = short_names(list(dict.fromkeys(source for source, _ in rows)))
    products = (" · ".join(filter(None, (names[source], item))) for source, item in rows)
    columns = [[OverviewCell("Product"), *(OverviewCell(_fitted(name)) for name in products)]]
    for field in result.fields or ():
        columns += _columns_of(field, [cells[field] for cells in rows.values()])
    widths = [_NAME_WIDTH, *[_VALUE_WIDTH] * (len(columns) - 1)]
    return Overview(COMPARISON_SHEET, widths, list(map(list, zip(*columns, strict=True))))


def _of_brief(result: ResultRecord) -> Overview:
    header = "No.", f"What changed: {change_counts(result)}", "Changes"
    rows, folded, lines = [list(map(OverviewCell, header))], set(), lines_of(result)
    for number, entry in enumerate(result.brief or (), 1):
        summary = OverviewCell(_fitted(entry.summary), where=lines[entry.changes[0]].where)
        rows.append([OverviewCell(number), summary, OverviewCell(len(entry.changes))])
        for line in (lines[n] for n in entry.changes):
            folded.add(len(rows))
            text = _fitted(" | ".join(filter(None, (line.label, line.value, line.text))))
            detail = OverviewCell(text, is_italic=True, where=line.where)
            rows.append([OverviewCell(""), detail, OverviewCell(line.kind)])
    return Overview(BRIEF_SHEET, [6, 120, 18], rows, folded)


def _columns_of(field: str, cells: list[WideCell]) -> Iterator[list[OverviewCell]]:
    """Yield a field's column, or two columns if any of its values is a range."""
    facts = [cell.facts[0] for cell in cells if len(cell.facts) == 1]
    unit = next(iter(Counter(fact.unit for fact in facts).most_common(1)), (None,))[0]
    for end in ("min", "max") if any(fact.upper is not None for fact in facts) else ("",):
        name = " ".join(filter(None, (field, end))) + (f" ({unit})" if unit else "")
        yield [OverviewCell(_fitted(name)), *(_cell_of(cell, unit, end) for cell in cells)]


def _cell_of(cell: WideCell, unit: str | None, end: str) -> OverviewCell:
    fact = cell.facts[0] if len(cell.facts) == 1 else None
    value = _sortable(fact, unit, end) if fact else None
    if value is None:
        is_open_end = fact and fact.bound and _sortable(fact, unit, "") is not None
        text = cell.text if cell.facts else f"[{str(cell.status).replace('_', ' ')}]"
        value = "" if is_open_end else text
    bound = fact.bound if fact and isinstance(value, int | float) else None
    return OverviewCell(
        _fitted(value) if isinstance(value, str) else value,
        "yyyy-mm-dd" if isinstance(value, date) else f'"{bound} "General' if bound else "General",
        TINTS.get(str(cell.status)),
        cell.status != Confidence.VERIFIED,
        clean("\n".join(_remarks(cell)))[:_LONGEST_NOTE].strip(),
        cell.where,
    )


def _sortable(fact: Fact, unit: str | None, end: str) -> object:
    if fact.value is None or isinstance(fact.value, str | bool):
        return typed_value(fact)
    is_open = fact.bound in {"min": ("<", "≤"), "max": (">", "≥")}.get(end, ())
    figure = fact.upper if end == "max" and fact.upper is not None else fact.value
    return None if is_open else in_unit(figure, fact.unit, unit, fact.field or "")


def _remarks(cell: WideCell) -> Iterator[str]:
    for fact in cell.facts:
        yield from [fact.claim] if fact.bound or fact.tolerance or which_in(fact.claim) else ()
        yield from [f"Condition: {fact.condition}"] if fact.condition else ()
        yield from [f"{fact.confidence.capitalize()}: {fact.why}"] if fact.confidence.doubt else ()
    yield from (placeholder.why for placeholder in cell.placeholders if placeholder.why)


def _fitted(text: str) -> str:
    return as_in_cell(clean(text))
