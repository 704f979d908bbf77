"""A markdown report."""

from collections.abc import Iterable
from itertools import groupby

from factmine.exports.summary import coverage_summary, usage_summary
from factmine.results import Result
from factmine_ingest.characters import clean
from factmine_ingest.markdown import escape, table_cell


def write_markdown(result: Result) -> str:
    lines = ["# Facts"]
    for source, facts in groupby(result.facts, key=lambda fact: fact.source):
        lines += ["", f"## {_text(source)}", ""]
        lines += _table(
            ("Id", "Claim", "Modality", "Section", "Evidence", "Confidence"),
            (
                (
                    fact.label or "",
                    fact.claim,
                    ", ".join((fact.modality, *fact.flags)),
                    fact.section or "",
                    ", ".join((fact.evidence_path, *fact.repeats)),
                    fact.confidence,
                )
                for fact in facts
            ),
        )
    if result.placeholders:
        lines += ["", "# Placeholders", ""]
        lines += _table(
            ("Placeholder", "Reason", "Where"),
            ((p.text, p.reason, p.where or "") for p in result.placeholders),
        )
    if result.usage:
        lines += ["", _text(usage_summary(result.usage))]
    lines += ["", "# Coverage", "", coverage_summary(result.coverage)]
    if result.coverage.gaps:
        lines += ["", *(f"- Gap: {_text(str(gap))}" for gap in result.coverage.gaps)]
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    return escape(" ".join(clean(text).split()))


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> list[str]:
    cells = [
        header,
        ("---",) * len(header),
        *(tuple(table_cell(_text(c)) for c in row) for row in rows),
    ]
    return ["| " + " | ".join(row) + " |" for row in cells]
