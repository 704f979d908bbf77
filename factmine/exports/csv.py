"""CSV that a spreadsheet opens as text: facts, then placeholders, gaps and coverage."""

import csv
import io

from factmine.exports.summary import coverage_summary
from factmine.results import Result

_COLUMNS = (
    *("kind", "claim", "evidence_path", "confidence", "label", "modality", "section"),
    *("quantities", "flags", "source", "id", "further_evidence", "reason"),
)


def write_csv(result: Result) -> str:
    rows: list[dict[str, str]] = [
        {
            "kind": "fact",
            "claim": fact.claim,
            "evidence_path": fact.evidence_path,
            "confidence": fact.confidence,
            "label": fact.label or "",
            "modality": fact.modality,
            "section": fact.section or "",
            "quantities": "; ".join(quantity.text for quantity in fact.quantities),
            "flags": "; ".join(fact.flags),
            "source": fact.source,
            "id": fact.id,
            "further_evidence": "; ".join(fact.repeats),
        }
        for fact in result.facts
    ]
    rows += [
        {
            "kind": "placeholder",
            "claim": placeholder.text,
            "evidence_path": placeholder.where or "",
            "source": placeholder.source or "",
            "reason": placeholder.reason,
        }
        for placeholder in result.placeholders
    ]
    rows += [
        {"kind": "gap", "claim": str(gap), "source": gap.source, "reason": gap.state}
        for gap in result.coverage.gaps
    ]
    rows.append({"kind": "coverage", "claim": coverage_summary(result.coverage)})
    output = io.StringIO()
    writer = csv.DictWriter(output, _COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _as_text(cell) for name, cell in row.items()} for row in rows)
    return output.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that opens like a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
