"""A fact table as people read it: a row to each document or item, and a column to each field."""

from collections import defaultdict
from dataclasses import dataclass
from hashlib import sha256
from pathlib import PurePosixPath

from factmine.exports.lines import Line, lines_of, rejected_lines, reviewed
from factmine.results import ResultRecord
from factmine.review_records import as_text
from factmine_facts.outcomes import Fact, Placeholder
from factmine_facts.settling import spelled


@dataclass(frozen=True, slots=True)
class WideCell:
    facts: list[Fact]
    placeholders: list[Placeholder]

    @property
    def exact(self) -> Fact | None:
        """Its one fact, if a bare value says it all: neither a range nor a bound."""
        if len(self.facts) != 1 or self.facts[0].upper is not None or self.facts[0].bound:
            return None
        return self.facts[0]

    @property
    def condition(self) -> str:
        """The condition of its one value. With several values, each has its own in `text`."""
        return (self.facts[0].condition or "") if len(self.facts) == 1 else ""

    @property
    def text(self) -> str:
        several = len(self.facts) > 1
        values = (
            spelled(f) + (f" ({f.condition})" if several and f.condition else "")
            for f in self.facts
        )
        return "; ".join([*values, *(p.text for p in self.placeholders)])

    @property
    def status(self) -> str:
        confidences = sorted((fact.confidence for fact in self.facts), key=lambda c: -c.doubt)
        return next(iter([*(p.reason for p in self.placeholders), *confidences]), "")

    @property
    def where(self) -> str:
        paths = [f.evidence_path for f in self.facts] + [
            p.where or "" for p in self.placeholders if p.evidence
        ]
        return ", ".join(dict.fromkeys(paths))


Rows = dict[tuple[str, str], dict[str, WideCell]]
"""The cells by source and item, and then by field."""


def wide_rows(result: ResultRecord) -> Rows:
    """In a comparison, each set is one row, whichever of its files states a value."""
    order = {file.source: position for position, file in enumerate(result.coverage.files)}
    rows: Rows = {}
    outcomes = result.outcomes
    for outcome in (
        sorted(outcomes, key=lambda o: order.get(o.source or "", len(order)))
        if result.fields
        else ()
    ):
        key = (
            (outcome.item or "", "")
            if result.job == "compare"
            else (outcome.source or "", outcome.item or "")
        )
        row = rows.setdefault(key, {name: WideCell([], []) for name in result.fields or ()})
        cell = row[outcome.field or ""]
        if isinstance(outcome, Fact):
            cell.facts.append(outcome)
        else:
            cell.placeholders.append(outcome)
    return rows


def cell_of(line: Line, result: ResultRecord) -> tuple[str, str, str] | None:
    """Return the line's key in `wide_rows` and its field, or None if its row has vanished."""
    row = (line.item or "", "") if result.job == "compare" else (line.source, line.item or "")
    return None if line.change == "vanished" else (*row, line.topic)


def answers_by_cell(result: ResultRecord) -> dict[tuple[str, str, str] | None, dict[str, str]]:
    """Return each cell's answers by column.

    Where a cell has several values, each answer names the one that it is about."""
    if result.review is None:
        return {}
    cells: defaultdict[tuple[str, str, str] | None, list[Line]] = defaultdict(list)
    for line in (*lines_of(result), *rejected_lines(result, with_remarks=False)):
        cells[cell_of(line, result)].append(line)
    answers: dict[tuple[str, str, str] | None, dict[str, str]] = {}
    for cell, lines in cells.items():
        is_shared = sum(line.sheet != "placeholders" for line in lines) > 1
        for line in lines:
            for name, value in line.answers.items():
                text = (
                    f"{line.value}: {as_text(value)}"
                    if is_shared and line.value
                    else as_text(value)
                )
                given = answers.setdefault(cell, {})
                given[name] = f"{given[name]}; {text}" if name in given else text
    return answers


def wide_lines(result: ResultRecord) -> list[Line]:
    """Return a line for each of `wide_rows`, and then for any rows that have vanished."""
    lines = (
        Line(
            id=sha256(f"{PurePosixPath(source).name}\0{item}".encode()).hexdigest()[:12],
            sheet="table",
            text=" | ".join(f"{name}: {cell.text}" for name, cell in cells.items()),
            status="",
            source=source,
            label=item,
        )
        for (source, item), cells in wide_rows(result).items()
    )
    return reviewed(result, lines, ("table",))
