"""List every requirement."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from factmine.errors import require_words
from factmine.jobs.requirements.addendum_marks import with_amendments
from factmine.jobs.result import Result, conclude
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_all
from factmine.runtime.run import PathLike, Run
from factmine.settings import ModelSettings, Settings
from factmine_extract.proposal import StatementProposal
from factmine_extract.requirements.foreign import language_without_rules
from factmine_extract.requirements.requirement_engine import propose_requirements
from factmine_extract.requirements.topic_filter import narrow
from factmine_extract.statements.chunks import Chunk, split_chunks
from factmine_facts.addenda import AmendingPassage, amending_passages
from factmine_facts.coverage import State, units_of
from factmine_facts.merge import with_attachments_merged
from factmine_facts.outcomes import Findings
from factmine_facts.reconciling import reconciled
from factmine_ingest.formats import reader_name
from factmine_ingest.read_options import Reach


def requirements(
    *paths: PathLike,
    about: str | None = None,
    settings: Settings | None = None,
    model: ModelSettings | None = None,
) -> Result:
    """Mine the requirements of files and folders, or only those `about` a topic.

    The rules read every document. A `model` is shown a sample, and then what is in doubt.
    """
    if about is not None:
        require_words(about)
    job = Requirements(about)
    with Run(paths, settings, model, reach=Reach.TEXT) as run:
        if run.sources[1:]:
            mined = list(examine_all(run, _WithAmendingPassages(job)))
            passages = [passage for _, in_file in mined for passage in in_file]
            findings = with_amendments(
                run, with_attachments_merged([f for f, _ in mined]), passages
            )
        else:
            findings = list(examine_all(run, job))
        return conclude(run, "requirements", findings, job.question, about=about)


@dataclass(frozen=True, slots=True)
class Requirements:
    topic: str | None

    @property
    def question(self) -> str:
        topic = "" if self.topic is None else f" about {self.topic}"
        return (
            f"Which requirements, recommendations, permissions and prohibitions{topic} are stated?"
        )

    def examine(self, file: Examination) -> Findings:
        if reader_name(Path(file.source)) == "code":
            file.entry.keep_only(set())
            file.entry.leave_out("files of code or data", 1)
            return Findings()
        if file.asker:
            from factmine.jobs.requirements.rows_by_model import amended_by_model

            amended = amended_by_model(file, self.question, partial(self._proposed, file))
            findings, listed, dropped = amended.findings, amended.listed, amended.dropped
        else:
            _record_unknown_language(file)
            _, proposals = self._proposed(file)
            findings, dropped = file.gate.admit_statements(proposals), []
            listed = [proposal.statement for proposal in proposals]
        if not findings.facts:
            file.want_pictures(is_absent=True)
        return reconciled(findings, listed, file.gate, dropped, is_whole=not self.topic)

    def _proposed(self, file: Examination) -> tuple[list[Chunk], list[StatementProposal]]:
        proposals = list(propose_requirements(file.reading))
        chunks = split_chunks(file.document) if self.topic or file.asker else []
        if self.topic:
            chunks, proposals = narrow(self.topic, file.reading, chunks, proposals)
            spans = [chunk.span for chunk in chunks] + [p.statement.span for p in proposals]
            file.entry.keep_only(units_of(file.document, spans))
        return sorted(chunks, key=lambda chunk: chunk.span), proposals


@dataclass(frozen=True, slots=True)
class _WithAmendingPassages:
    job: Requirements

    def examine(self, file: Examination) -> tuple[Findings, list[AmendingPassage]]:
        return self.job.examine(file), amending_passages(file.gate.converted)


def _record_unknown_language(file: Examination) -> None:
    """Record a gap, since finding nothing would pass for the file's having no requirements."""
    document = file.document
    if code := language_without_rules(document, file.reading.language):
        cause = f"is in a language ({code}) for which there are no rules to find requirements"
        numbers = units_of(document, (block.span for block in document.blocks))
        file.entry.record(State.FAILED, cause, "have a model read it, with --model", numbers)
