"""Admit the findings of a model that has had several files, or parts of them, before it at once."""

from collections.abc import Sequence
from dataclasses import dataclass

from factmine.jobs.picking import Picker, not_shown
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each, examine_lines
from factmine.runtime.run import Run
from factmine_extract.llm.listing import Finding
from factmine_extract.llm.showing import Shown
from factmine_facts.evidence import Converted
from factmine_facts.outcomes import Evidence, Findings
from factmine_ingest.discovery import Source


@dataclass(frozen=True, slots=True)
class View:
    """What was shown of one file, under ids that no other view has."""

    source: Source
    converted: Converted
    shown: Shown
    lines: Sequence[int] | None = None
    """The lines that make up the document, if the file is a log."""

    def cite(self, name: str) -> Evidence:
        return self.converted.cite(self.shown.span_of(name), None, "context")


def admit_across(
    run: Run, question: str, findings: Sequence[Finding], views: Sequence[View]
) -> list[Findings]:
    """Admit each finding in the file that it cites. Nothing is marked as examined."""
    homes = {name: view for view in views for name in view.shown.places}
    outcomes, known = [], []
    for finding in findings:
        if unknown := [name for name in (finding.id, *finding.via) if name not in homes]:
            outcomes.append(Findings.of([not_shown(question, unknown[0], None)]))
        else:
            known.append(finding)
    for view in views:
        picks = tuple(
            (
                Finding(id=finding.id, via=[name for name in finding.via if homes[name] is view]),
                tuple(homes[name].cite(name) for name in finding.via if homes[name] is not view),
            )
            for finding in known
            if homes[finding.id] is view
        )
        job = _Admit(question, view.shown, picks)
        if picks and view.lines is None:
            outcomes += examine_each(run, {view.source: job})
        elif picks and view.lines:
            outcomes += examine_lines(run, view.source, job, view.lines)
    return outcomes


@dataclass(frozen=True, slots=True)
class _Admit:
    question: str
    shown: Shown
    findings: tuple[tuple[Finding, tuple[Evidence, ...]], ...]
    """Each finding, with the passages of other views by way of which it answers."""

    def examine(self, file: Examination) -> Findings:
        file.entry.keep_only(set())
        picker = Picker(file, self.question)
        for finding, elsewhere in self.findings if file.document.blocks else ():
            picker.add(finding, self.shown, elsewhere)
        return picker.findings()
