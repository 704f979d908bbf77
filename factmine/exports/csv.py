"""CSV that a spreadsheet opens as text: the lines or the wide table, then gaps and coverage."""

import csv
import io
import re

from factmine.exports.attribute_columns import attribute_columns
from factmine.exports.lines import Line, amendment_notes, lines_of, rejected_lines
from factmine.exports.summary import coverage_summary, doubt_lines, id_lines
from factmine.exports.tabular import answer_columns, answers_of
from factmine.exports.wide import answers_by_cell, cell_of, wide_lines, wide_rows
from factmine.results import ResultRecord
from factmine.review_records import REJECTED
from factmine_facts.assessment import Assessment
from factmine_facts.compare.change import Change
from factmine_facts.outcomes import Fact, Placeholder
from factmine_ingest.characters import clean

_ALWAYS = (
    "kind",
    "claim",
    "evidence_path",
    "confidence",
    "label",
    "section",
    "source",
    "id",
    "reason",
)
_OF_FACTS = {
    "modality",
    "field",
    "value",
    "upper",
    "unit",
    "bound",
    "condition",
    "mode",
    "count",
    "status",
    "was",
}
_NEGATIVE = re.compile(r"-\d+(?:\.\d+)?")


def write_csv(result: ResultRecord) -> str:
    rows = line_records(result)
    if result.fields:
        rows = wide_records(result) + _beside_the_table(result, rows)
    text_column = "source" if result.fields else "claim"
    rows += [{"kind": "gap", text_column: str(gap)} for gap in result.coverage.gaps]
    counts = result.reconciliation or ()
    closing = [*doubt_lines(counts), coverage_summary(result.coverage), *id_lines(counts)]
    rows.append({"kind": "coverage", text_column: " | ".join([*closing, *(result.notices or ())])})
    names = list(
        dict.fromkeys([*(() if result.fields else _ALWAYS), *(n for row in rows for n in row)])
    )
    writer = csv.writer(output := io.StringIO(), lineterminator="\n")
    writer.writerow(map(_as_text, names))
    writer.writerows([_as_text(row.get(name, "")) for name in names] for row in rows)
    return output.getvalue()


def line_records(result: ResultRecord) -> list[dict[str, object]]:
    lines = _lines(result)
    records = list(map(_record_of, lines))
    # A program that reads one of our columns must never find a document's text under its name.
    reserved = {*_ALWAYS, *_OF_FACTS, *(name for record in records for name in record)}
    spread = attribute_columns(
        [line.attributes for line in lines], [*reserved, *answer_columns(result)]
    )
    return [
        {name: value for name, value in record.items() if value != "" or name in _ALWAYS}
        | attributes
        | answers_of(line, reserved)
        for line, record, attributes in zip(lines, records, spread, strict=True)
    ]


def _lines(result: ResultRecord) -> list[Line]:
    return [*lines_of(result), *rejected_lines(result)]


def _beside_the_table(
    result: ResultRecord, records: list[dict[str, object]]
) -> list[dict[str, object]]:
    """Return what no cell holds: the changes, and what was written on a row that is gone."""
    cells = {(*row, name) for row in wide_rows(result) for name in result.fields or ()}
    gone = (line for line in wide_lines(result) if line.change == "vanished" and line.answers)
    beside = [
        record
        for line, record in zip(_lines(result), records, strict=True)
        if isinstance(line.of, Change)
        or (line.of is None and line.answers and cell_of(line, result) not in cells)
    ]
    for line in gone:
        beside.append({"kind": "vanished", "source": line.source, **answers_of(line, _ALWAYS)})
    return beside


def _record_of(line: Line) -> dict[str, object]:
    of = line.of
    fact = of.fact if isinstance(of, Change) else of if isinstance(of, Fact) else None
    record: dict[str, object] = {
        "kind": of.kind
        if isinstance(of, Change)
        else "placeholder"
        if line.sheet == "placeholders"
        else "rejected"
        if line.sheet == REJECTED
        else "fact",
        "claim": line.text,
        "evidence_path": fact.evidence_path if fact else line.where,
        "reason" if isinstance(of, Placeholder) else "confidence": str(line.status),
        "label": line.label,
        "section": line.section,
        "source": line.source,
        "id": line.lasting_id,
    }
    more: dict[str, object] = {
        "why": line.note,
        "change": line.change,
        "previous_text": line.previous_text,
        "clause": line.clause,
        "title": line.title,
        "party": line.party,
    }
    if fact:
        more |= fact.model_dump(mode="json", include=_OF_FACTS)
        more |= {
            "quantities": "; ".join(q.text for q in fact.quantities or ()),
            "flags": "; ".join(fact.flags or ()),
            "amended_by": "; ".join(amendment_notes(fact)),
        }
        more |= {
            "further_evidence": "; ".join(fact.repeats),
            "why": fact.why,
            **{
                key: "; ".join(map(str, value)) if isinstance(value, list) else value
                for key, value in (fact.details or {}).items()
            },
        }
    if isinstance(of, Assessment):
        record |= {"kind": "assessment", "confidence": str(of.confidence)}
        more |= {"verdict": str(of.verdict), "modality": of.modality or "", "quote": line.context}
    if isinstance(of, Change):
        more |= {"edits": "; ".join(of.edits), "summary": of.summary}
        more |= (
            {"old_claim": of.old.claim, "old_evidence_path": of.old.evidence_path} if of.old else {}
        )
    return record | more


def wide_records(result: ResultRecord) -> list[dict[str, object]]:
    records, answers = [], answers_by_cell(result)
    rows = zip(wide_rows(result).items(), wide_lines(result), strict=False)
    for ((source, item), cells), line in rows:
        record: dict[str, object] = {
            "kind": "row",
            "source": source,
            **({"item": item} if item else {}),
        }
        for field, cell in cells.items():
            name = f"{field} (field)" if field in ("kind", "source", "item") else field
            single = cell.exact
            record[name] = single.value if single else cell.text
            record |= {f"{name} unit": single.unit} if single and single.unit else {}
            record |= {f"{name} condition": cell.condition} if cell.condition else {}
            record |= {f"{name} confidence": str(cell.status), f"{name} evidence": cell.where}
            given = answers.get((source, item, field), {})
            record |= {f"{name} {column.lower()}": text for column, text in given.items()}
        records.append(record | answers_of(line, record))
    return records


def _as_text(value: object) -> str:
    """Escape a cell that opens like a formula, which a spreadsheet would run."""
    cell = clean(str(value)).replace("\r", " ")
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not _NEGATIVE.fullmatch(cell)
    return "'" + cell if is_formula else cell
