"""Hold one file of an offer against every requirement."""

from dataclasses import dataclass

from factmine.runtime.examination import Examination
from factmine_extract.local.model_store import LocalModels, ModelUnavailableError
from factmine_facts.coverage import PLANTED
from factmine_facts.judge.offer_findings import DemandState, OfferFinding
from factmine_facts.judge.offer_rules import AskedRequirement, OfferRules
from factmine_facts.outcomes import Evidence
from factmine_ingest import limits, watchdog

_LINKED, _LINKED_SHARE = 0.3, 0.75
"""A passage counts as an answer from this closeness, and from this share of the best one's."""


@dataclass(frozen=True, slots=True)
class ClosePassage:
    closeness: float
    evidence: Evidence
    may_answer: bool


@dataclass(frozen=True, slots=True)
class FileAnswer:
    findings: tuple[OfferFinding, ...]
    close: tuple[ClosePassage, ...]
    is_judged: bool = False
    """A model has said which passages answer it."""


@dataclass(frozen=True, slots=True)
class FileAnswers:
    answers: tuple[FileAnswer, ...] = ()
    """An answer for each requirement, unless the file has no text."""
    unread: str | None = None
    """Why the file's silence shows nothing."""


@dataclass(frozen=True, slots=True)
class Offered:
    asked: tuple[AskedRequirement, ...]
    by_item: bool

    def examine(self, file: Examination) -> FileAnswers:
        answers: list[FileAnswer] = []
        skipped = None
        if file.document.text.strip():
            try:
                rules, answers = self._by_rules(file, file.models)
            except ModelUnavailableError as error:
                rules, answers = self._by_rules(file, None)
                file.is_provisional, skipped = (
                    True,
                    f"passages were found by their words alone: {error}",
                )
            file.entry.leave_out(PLANTED, len(rules.offer.planted))
            if file.asker:
                from factmine.jobs.assess.offers_by_model import judged_by_model

                found = [answer.findings for answer in answers]
                for position, findings in judged_by_model(file, rules, self.asked, found).items():
                    answers[position] = FileAnswer(
                        findings, answers[position].close, is_judged=True
                    )
                skipped = None
        if any(
            finding.standing is DemandState.SILENT
            for answer in answers
            for finding in answer.findings
        ):
            file.want_pictures(is_absent=True)
        coverage = file.entry.close().coverage
        parts = ", ".join(f"{what} ({count:,})" for what, count in coverage.unread_parts.items())
        unread = f"{file.source} was not all read" + (f": {parts}" if parts else "")
        return FileAnswers(tuple(answers), skipped if coverage.is_all_read else unread)

    def _by_rules(
        self, file: Examination, models: LocalModels | None
    ) -> tuple[OfferRules, list[FileAnswer]]:
        rules, answers = OfferRules(file.gate, self.asked, models), []
        for asked in self.asked:
            watchdog.allow(limits.FILE_SECONDS)
            close = rules.closest(asked)
            least = max(_LINKED, _LINKED_SHARE * close[0].score) if close else 0
            cited = (
                ClosePassage(
                    passage.score,
                    file.gate.evidence(
                        [(passage.span, "context")], file.gate.outline.headings_at(passage.span)
                    )[0],
                    may_answer=passage.score >= least and bool(rules.said(passage.span, asked)),
                )
                for passage in close
            )
            findings = rules.findings(asked, by_item=self.by_item)
            answers.append(FileAnswer(tuple(findings), tuple(cited)))
        return rules, answers
