"""The result that users get, and the last step of every job, which makes it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from factmine.exports.summary import waiting_summary
from factmine.jobs.absence import absent, closest_passages
from factmine.results import ResultRecord, Usage
from factmine.runtime.pipeline import report_failure
from factmine.runtime.plan import choose_plan
from factmine.runtime.run import Run
from factmine_extract.llm.replies import Failure, Fault
from factmine_facts.merge import link_twins
from factmine_facts.outcomes import Findings
from factmine_ingest.debug_log import log, logging_about

if TYPE_CHECKING:
    import pandas

_MODEL_UNUSED = "--model was not used: this job had nothing to ask a model, and sent it no text."


class Result(ResultRecord):
    def save(
        self, path: str | os.PathLike[str], *, force: bool = False, all_pages: bool = False
    ) -> None:
        """Write it in the format that the suffix names. `force` replaces somebody's work, and
        `all_pages` puts uncited files and pages in a report too."""
        from factmine.saving import Target

        Target(Path(path), None, (), force=force).write(self._decided(), all_pages=all_pages)

    def to_pandas(self) -> "pandas.DataFrame":
        """Return a row for each fact, change and placeholder, or a fact table in wide form."""
        from factmine.exports.frames import to_frame

        return to_frame(self._decided())

    def _repr_html_(self) -> str:
        from factmine.exports.frames import to_notebook

        return to_notebook(self._decided())

    def _decided(self) -> "Result":
        """Apply the decisions, since an earlier release may have saved some without doing so."""
        from factmine.review.deciding import apply_decisions

        return apply_decisions(self)


def conclude(
    run: Run,
    job: str,
    findings: Iterable[Findings],
    question: str | None = None,
    *,
    about: str | None = None,
    has_model: bool = False,
    **more: Any,
) -> Result:
    """Make the result. With no fact at all, `question` becomes a placeholder.

    `about` has the question's telling words. `has_model` is for a job that was given a model, and
    ran without it.
    """
    found = list(findings)
    facts = link_twins([fact for part in found for fact in part.facts])
    placeholders = [placeholder for part in found for placeholder in part.placeholders]
    if question and not facts:
        # Rules weigh every sentence, but a model's silence does not show that none bears on it.
        matter = about or (question if run.asker else None)
        closest = closest_passages(run, matter) if matter else []
        placeholders.append(absent(question, run.coverage, evidence=closest))
    counts = tuple(part.reconciliation for part in found if part.reconciliation)
    for count in counts:
        with logging_about(count.source):
            for pattern in count.patterns:
                log(f"id pattern: {pattern}")
    more.setdefault("plan", choose_plan(run, dense=True).text)
    usage = run.asker.conclude() if run.asker else None
    if usage and usage.waiting and run.coverage.complete:
        # A call about no file in particular leaves the result unfinished all the same.
        report_failure(run, run.sources[0].name, Failure(Fault.WAITING, "a task waits"), ())
    return Result(
        job=job,
        facts=tuple(facts),
        placeholders=tuple(placeholders),
        reconciliation=counts or None,
        notices=_notices(run, usage, has_model=has_model) or None,
        usage=usage,
        coverage=run.coverage,
        **more,
    )


def _notices(run: Run, usage: Usage | None, *, has_model: bool) -> tuple[str, ...]:
    notices = [*run.notices, *(text for text, is_met in run.hints_met.items() if not is_met)]
    if usage and usage.waiting:
        notices.append(waiting_summary(usage.waiting))
    is_unused = not run.asker.was_needed if run.asker else has_model
    if is_unused:
        notices.append(_MODEL_UNUSED)
    return tuple(notices)
