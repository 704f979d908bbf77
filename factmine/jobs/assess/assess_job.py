"""A row for each requirement, and a column for each offer."""

import os
from collections.abc import Iterator, Sequence
from heapq import nlargest

from factmine.errors import FactmineError, UsageError
from factmine.jobs.assess.examining import ClosePassage, FileAnswer, FileAnswers, Offered
from factmine.jobs.assess.requirement_list import Required, mined, stored
from factmine.jobs.result import Result, conclude
from factmine.runtime.pipeline import examine_each
from factmine.runtime.run import PathLike, Run
from factmine.settings import ModelSettings, Settings
from factmine.wording import counted
from factmine_extract.query.from_requirement import demands_of
from factmine_facts.assessment import Assessment, Verdict
from factmine_facts.judge.offer_findings import DemandState, rule
from factmine_facts.judge.offer_rules import MOST_CLOSE, AskedRequirement
from factmine_facts.outcomes import Evidence, Findings
from factmine_ingest.discovery import Source
from factmine_ingest.read_options import Reach


def assess(
    requirements: PathLike,
    *offers: PathLike,
    rows: bool = False,
    settings: Settings | None = None,
    model: ModelSettings | None = None,
) -> Result:
    """Return a verdict for each requirement and offer, in `assessments`.

    `requirements` is a file, a folder, a saved result or a reviewed workbook. Each offer is a file
    or a folder. With `rows`, each model of a family gets a column.
    """
    names = list(dict.fromkeys(os.fspath(offer) for offer in offers))
    if not names:
        raise UsageError("assess takes REQUIREMENTS, and then one OFFER or more")
    saved = stored(requirements, settings or Settings())
    paths = names if saved else [*names, requirements]
    with Run(paths, settings, model, apart=True, reach=Reach.TEXT) as run:
        tender = [] if saved else run.sets[-1]
        found = mined(run, tender)
        required = saved[0] if saved else [Required.of(f) for part in found for f in part.facts]
        if not required:
            gaps = "".join(
                f" ({gap})"
                for gap in run.coverage.gaps[:1]
                if tender and gap.source == tender[0].name
            )
            raise FactmineError(
                f"{requirements}: has no requirements{gaps}; name them first, and then the offers"
            )
        run.notices += saved[1] if saved else []
        columns = _offer_columns(run, names, tender, required, by_item=rows)
        assessments = (a for n in range(len(required)) for c in columns for a in c.assessments(n))
        return conclude(run, "assess", _open_points(run, found), assessments=tuple(assessments))


def _offer_columns(
    run: Run, names: list[str], tender: Sequence[Source], required: list[Required], *, by_item: bool
) -> "list[_OfferColumn]":
    """Examine each offer's files, except any that hold the requirements."""
    job = Offered(tuple(AskedRequirement(row.label, row.text) for row in required), by_item)
    offer_files = [[s for s in files if s not in tender] for files in run.sets[: len(names)]]
    columns = [_OfferColumn(name, required) for name in names]
    jobs = dict.fromkeys((source for files in offer_files for source in files), job)
    for source, answers in zip(jobs, examine_each(run, jobs), strict=True):
        for column, files in zip(columns, offer_files, strict=True):
            if source in files:
                column.add(answers)
    for column in columns:
        if not column.has_text and not column.unread:
            raise FactmineError(f"{column.offer}: has no text of its own; name an offer's files")
    return columns


def _open_points(run: Run, tender: list[Findings]) -> Iterator[Findings]:
    """Yield what may be wrong with the list of requirements, which is mended in its own report."""
    counts = [part.reconciliation for part in tender if part.reconciliation]
    if unlisted := sum(len(count.unlisted or ()) for count in counts):
        run.notices.append(
            f"Among the requirements, {counted(unlisted, 'passage')} with a number or a modal gave"
            " no row. `factmine requirements --open` shows why."
        )
    for findings in tender:
        count = findings.reconciliation and findings.reconciliation.model_copy(
            update={"unlisted": None}
        )
        yield Findings(placeholders=findings.placeholders, reconciliation=count)


class _OfferColumn:
    """All that the files of one offer have said so far."""

    def __init__(self, offer: str, required: Sequence[Required]) -> None:
        self.offer, self._required = offer, required
        self.has_text = False
        self.unread: str | None = None
        self._answers = [FileAnswer((), ())] * len(required)
        self._items: dict[str, None] = {}

    def add(self, file: FileAnswers) -> None:
        self.has_text |= bool(file.answers)
        self.unread = self.unread or file.unread
        for position, new in enumerate(file.answers):
            old = self._answers[position]
            self._items |= {finding.item: None for finding in new.findings if finding.item}
            close = nlargest(MOST_CLOSE, old.close + new.close, key=lambda near: near.closeness)
            self._answers[position] = FileAnswer(
                tuple(dict.fromkeys(old.findings + new.findings)),
                tuple(close),
                old.is_judged or new.is_judged,
            )

    def assessments(self, position: int) -> Iterator[Assessment]:
        required, answer = self._required[position], self._answers[position]
        for item in self._items or [None]:
            findings = [finding for finding in answer.findings if finding.item in (None, item)]
            # A figure that is given for other models only is not this model's silence.
            is_elsewhere = len(findings) < len(answer.findings) and not any(
                f.item for f in findings
            )
            is_all_read = not self.unread and not is_elsewhere
            ruling = rule(findings, len(demands_of(required.text)), is_all_read=is_all_read)
            whys = dict.fromkeys(finding.why for finding in ruling.grounds if finding.why)
            is_silent = all(finding.standing is DemandState.SILENT for finding in findings)
            cited = [piece for finding in ruling.grounds for piece in finding.evidence]
            is_linked = ruling.verdict is Verdict.TO_CHECK and not answer.is_judged
            yield Assessment(
                label=required.label,
                offer=self.offer,
                item=item,
                verdict=ruling.verdict,
                confidence=ruling.confidence,
                why="; ".join(whys) or self._why_open(ruling.verdict, is_silent=is_silent),
                evidence=_with_closest(cited, answer.close, is_linked=is_linked),
                requirement=required.text,
                modality=required.modality,
                required_at=required.evidence,
            )

    def _why_open(self, verdict: Verdict, *, is_silent: bool) -> str:
        if verdict is Verdict.NO_EVIDENCE:
            return "all of the offer was read, and nothing answers it"
        if is_silent and self.unread:
            return f"nothing answers it in what was read, but {self.unread}"
        return "no verdict was earned; see the closest passages"


def _with_closest(
    cited: list[Evidence], close: Sequence[ClosePassage], *, is_linked: bool
) -> tuple[Evidence, ...]:
    """Add the closest passages. With `is_linked`, those that stand out count as answers."""
    ranked = [
        passage.evidence.model_copy(update={"role": "statement"})
        if is_linked and passage.may_answer
        else passage.evidence
        for passage in close
    ]
    every = sorted((*cited, *ranked), key=lambda piece: piece.role not in ("statement", "context"))
    places = {(piece.evidence_path, piece.quote): piece for piece in reversed(every)}
    return tuple(piece for piece in every if places[piece.evidence_path, piece.quote] is piece)
