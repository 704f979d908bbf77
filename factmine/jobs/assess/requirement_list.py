"""The requirements to assess: from documents, from a saved result, or from a reviewed workbook."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from factmine.errors import FactmineError
from factmine.jobs.requirements.requirements_job import Requirements
from factmine.jobs.saved import load_result
from factmine.output_marks import output_in
from factmine.review.deciding import apply_decisions
from factmine.review.earlier_review import load_earlier
from factmine.review_records import REJECTED, Row, verdict_in
from factmine.runtime.paths import is_present, local_path
from factmine.runtime.pipeline import examine_each
from factmine.runtime.run import PathLike, Run
from factmine.settings import Settings
from factmine_extract.text.languages import Modality, language_of
from factmine_extract.text.modality import find_modals, strongest
from factmine_facts.merge import with_attachments_merged
from factmine_facts.outcomes import Evidence, Fact, Findings
from factmine_ingest.discovery import Source


@dataclass(frozen=True, slots=True)
class Required:
    label: str | None
    text: str
    modality: Modality | None
    evidence: Evidence

    @classmethod
    def of(cls, fact: Fact) -> "Required":
        return cls(fact.label, fact.claim, fact.modality, fact.evidence[0])


def mined(run: Run, sources: Sequence[Source]) -> list[Findings]:
    """Mine requirements by the rules alone, since the model is there for the offers."""
    asker, run.asker = run.asker, None
    try:
        found = examine_each(run, dict.fromkeys(sources, Requirements(None)))
        return list(with_attachments_merged(list(found)))
    finally:
        run.asker = asker


def stored(path: PathLike, settings: Settings) -> tuple[list[Required], list[str]] | None:
    """Load saved requirements, with notices for the user. Return None for any other file."""
    name = os.fspath(path)
    if Path(name).suffix.lower() not in (".json", ".xlsx", ".xlsm") or "://" in name:
        return None
    file = local_path(name, settings.root)
    if not file.is_file():
        return None
    try:
        if file.suffix.lower() != ".json":
            return _of_rows(load_earlier(file).rows, name, settings), []
        result = apply_decisions(load_result(file))
    except FactmineError:
        if output_in(file):
            raise
        return None
    if result.job not in ("requirements", "verify"):
        raise FactmineError(f"{name}: is a result of {result.job}; name one of requirements")
    notices = [f"{name} was made with a gap: {gap}" for gap in result.coverage.gaps]
    return list(map(Required.of, result.facts)), notices


def _of_rows(rows: Sequence[Row], name: str, settings: Settings) -> list[Required]:
    """A row has its page, for the report to show, if its file is here and still says the same."""
    kept = [
        row
        for row in rows
        if row.sheet == "facts" and row.text and not row.is_vanished
        if verdict_in(row.answers) != REJECTED
    ]
    facts: dict[tuple[str, str], Fact] = {}
    if here := sorted(
        {row.source for row in kept if row.source and is_present(row.source, settings.root)}
    ):
        with Run(here, settings) as run:
            facts = {(f.source, f.claim): f for part in mined(run, run.sources) for f in part.facts}
    return [
        Required.of(fact) if (fact := facts.get((row.source, row.text))) else _of_row(row, name)
        for row in kept
    ]


def _of_row(row: Row, workbook: str) -> Required:
    modal = strongest(find_modals(row.text, language_of(row.text)))
    evidence = Evidence(
        role="statement",
        evidence_path=row.evidence_path or workbook,
        quote=row.text,
        section=row.section,
        source_sha256=row.source_digest or "",
    )
    return Required(row.label or None, row.text, modal.modality if modal else None, evidence)
