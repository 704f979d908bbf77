"""The columns that the plain tabular formats share."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from factmine.exports.attribute_columns import listed
from factmine.exports.lines import Line, lines_of, rejected_lines
from factmine.exports.summary import change_counts
from factmine.exports.verdict_matrix import spoken, verdict_matrix
from factmine.exports.wide import wide_lines, wide_rows
from factmine.results import ResultRecord
from factmine.review_records import ANSWER_COLUMNS, OFFER_COLUMNS, REJECTED, Carried, Row, as_text
from factmine_facts.assessment import Assessment
from factmine_facts.compare.change import Change

_JOB_TITLES = {
    "assess": "Assessments",
    "requirements": "Requirements",
    "check": "Backed claims",
    "conflicts": "Duplicates",
}
TITLES = (*_JOB_TITLES.values(), "Changes", "Facts")


@dataclass(frozen=True, slots=True)
class TextTable:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def columns_of(line: Line) -> dict[str, str]:
    """Return the columns that factmine fills."""
    old = line.of.old.claim if isinstance(line.of, Change) and line.of.old and line.of.new else ""
    is_verdict = isinstance(line.of, Assessment)
    return {
        "Id": line.label,
        "Title": line.title,
        "Text": line.text,
        "Value": line.value,
        "Old text": old if old != line.text else "",
        "Kind": line.kind,
        "Party": line.party,
        "Clause": line.clause,
        "Section": line.section,
        "Evidence": line.where,
        "Reason" if line.sheet == "placeholders" else "Confidence": ""
        if is_verdict
        else line.status,
        **({"Verdict": line.status, "Offer": line.source} if is_verdict else {}),
        "Remarks": line.note,
        "Change": line.change,
        "Previous text": line.previous_text,
    }


def answers_of(line: Line, reserved: Container[str]) -> dict[str, str]:
    return {_answer_name(name, reserved): as_text(value) for name, value in line.answers.items()}


def _answer_name(name: str, reserved: Container[str]) -> str:
    """Name a column that people fill, so that it differs from those that factmine fills."""
    return _answer_name(f"{name} (yours)", reserved) if name in reserved else name


def answer_columns(result: ResultRecord) -> list[str]:
    standing = OFFER_COLUMNS if result.assessments else ANSWER_COLUMNS
    if (review := result.review) is None:
        return list(standing)
    answered: Iterable[Carried | Row] = (
        *review.lines.values(),
        *review.vanished,
        *(review.rejected or ()),
    )
    names = (name for entry in answered for name in entry.answers)
    return list(dict.fromkeys((*standing, *review.columns, *names)))


def tables_of(result: ResultRecord) -> list[TextTable]:
    """Return the tables of a result, each without its empty columns."""
    lines, tables = [*lines_of(result), *rejected_lines(result)], []
    if result.brief:
        entries = enumerate(result.brief, 1)
        summaries: list[tuple[str, ...]] = [
            (str(n), entry.summary, f"{len(entry.changes):,}") for n, entry in entries
        ]
        tables.append(
            TextTable(f"Brief: {change_counts(result)}", ("No.", "Summary", "Changes"), summaries)
        )
    if matrix := verdict_matrix(result):
        verdicts = [
            (r[0].label or "", r[0].requirement, *(spoken(a.verdict) for a in r))
            for r in matrix.rows
        ]
        tables.append(TextTable("Matrix", ("Id", "Text", *matrix.names), verdicts))
    if rows := wide_rows(result):
        wide = wide_lines(result)
        named = [{"Source": line.source, "Item": line.label} for line in wide]
        values = [{f"{n} ": cell.text for n, cell in row.items()} for row in rows.values()]
        cells = [
            name | (values[at] if at < len(values) else {}) | answers_of(line, name)
            for at, (name, line) in enumerate(zip(named, wide, strict=True))
            if line.change != "vanished" or line.answers
        ]
        tables.append(_table("Table", cells))
    titles = {"facts": title_of(result), "placeholders": "Placeholders", REJECTED: "Rejected"}
    for sheet, title in titles.items():
        if sheet_rows := [_on_a_page(line) for line in lines if line.sheet == sheet]:
            tables.append(_table(title, sheet_rows))
    return tables


def title_of(result: ResultRecord) -> str:
    if result.changes is not None and not result.fields:
        return "Changes"
    return _JOB_TITLES.get(result.job, "Facts")


def _on_a_page(line: Line) -> dict[str, str]:
    """Put all attributes in one column, since a page has no room for a column for each."""
    columns = columns_of(line) | {"Attributes": ";\n".join(listed(line.attributes))}
    return columns | answers_of(line, columns)


def _table(title: str, rows: list[dict[str, str]]) -> TextTable:
    names = [
        name
        for name in {n: None for row in rows for n in row}
        if any(row.get(name) for row in rows)
    ]
    return TextTable(
        title,
        tuple(name.strip() for name in names),
        [tuple(row.get(n, "") for n in names) for row in rows],
    )
