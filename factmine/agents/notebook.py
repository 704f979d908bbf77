"""What an agent has found so far over MCP, and the saving of it."""

from dataclasses import replace
from pathlib import Path

from factmine.agents.task_tools import TaskTools, waiting_lines
from factmine.errors import UsageError, require_words
from factmine.exports import FORMATS
from factmine.exports.summary import coverage_lines
from factmine.jobs.propose import propose
from factmine.jobs.result import Result, conclude
from factmine.jobs.tools import Toolbox
from factmine.output_marks import is_untouched
from factmine.runtime.paths import local_path
from factmine.runtime.pipeline import adopt
from factmine.runtime.run import Run
from factmine.saving import Target
from factmine.wording import counted
from factmine_extract.claims.draft import Claim
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason
from factmine_ingest.discovery import is_passed_over
from factmine_ingest.locators import parse_evidence_path

_PROPOSALS = "propose"
_SUFFIXES = [suffix for format in FORMATS.values() for suffix in format.suffixes]


class Notebook:
    """A method with a docstring is a tool."""

    def __init__(self, tools: Toolbox, tasks: TaskTools) -> None:
        self._tools, self._tasks = tools, tasks
        self._proposed: dict[tuple[str, str], Fact | Placeholder] = {}
        self._results: dict[str, Result] = {}
        """Each tool's last result, with the most recent at the end."""
        self.saved: set[Path] = set()

    def propose(self, claim: str, evidence_path: str, as_model: bool = False) -> list[str]:
        """Offer one sentence of your own with the place that backs it. Get the fact, or the
        objection. Either is kept for save."""
        require_words(claim)
        self._tools.read(evidence_path)  # It explains a bad path.
        citation = parse_evidence_path(evidence_path)
        assert citation is not None
        model = self._tasks.model_for(as_model, _PROPOSALS, claim, evidence_path)
        with Run([citation.source], self._tools.settings, model, alone=True) as run:
            outcome = propose(run, Claim.of(claim), citation)
            if run.asker and (waiting := waiting_lines(run.asker.conclude())):
                return waiting
            gaps = [f"Gap: {gap}" for gap in run.coverage.gaps[:3]]
        self._proposed[claim, evidence_path] = outcome
        if isinstance(outcome, Fact):
            verdict = f"Admitted as {outcome.confidence}: {outcome.why}"
        else:
            verdict = ": ".join(filter(None, (f"Refused as {outcome.reason}", outcome.why)))
        return [verdict, *gaps, *(f"{e.evidence_path} {e.quote}" for e in outcome.evidence)]

    def save(self, path: str, of: str = "") -> list[str]:
        """Write facts, placeholders and coverage to a new file: .json, .jsonl, .md, .csv, .html,
        .xlsx, .docx, .reqif or .txt. `of` names the tool whose last result is saved; by default
        it is all that was proposed or, failing that, the latest result."""
        target = self._target(path)
        of = of or (_PROPOSALS if self._proposed else next(reversed(self._results), ""))
        is_proposed = of == _PROPOSALS and self._proposed
        result = self._proposals() if is_proposed else self._results.get(of)
        if result is None:
            known = ", ".join([*([_PROPOSALS] if self._proposed else []), *self._results])
            remedy = f"choose `of` among {known}" if known else "call propose, or a job, first"
            raise UsageError(f"there is no such result to save; {remedy}")
        messages = Target(target, None, ()).write(result, self._tools.settings)
        self.saved.add(target)
        # Like the -o of a command, they need not be named as left out in each later reply.
        self._tools.settings = replace(self._tools.settings, exclude=tuple(self.saved))
        facts, open_ = len(result.facts), len(result.placeholders)
        counts = f"{counted(facts, 'fact')} and {counted(open_, 'placeholder')}"
        return [
            f"Wrote {path}: {counts}, from {of}.",
            *messages,
            *coverage_lines(result.coverage, 5),
        ]

    def keep(self, tool: str, result: Result) -> None:
        self._results.pop(tool, None)
        self._results[tool] = result

    def _target(self, path: str) -> Path:
        root = self._tools.settings.root
        assert root is not None
        try:
            target = local_path(path, root).resolve()
            is_free = not target.exists() or (target in self.saved and is_untouched(target))
        except (OSError, RuntimeError) as error:
            raise UsageError(f"{path[:100]}: cannot be written; choose another path") from error
        if target.suffix[1:].lower() not in _SUFFIXES:
            raise UsageError(f"{path}: names no format; end it in one of {', '.join(_SUFFIXES)}")
        # Programs keep their settings in hidden files and folders.
        if any(map(is_passed_over, target.relative_to(root).parts)):
            raise UsageError(f"{path}: is hidden; choose another path")
        if not is_free:
            raise UsageError(f"{path}: exists, and is not as save left it; choose a new name")
        return target

    def _proposals(self) -> Result:
        """Only what the agent has read or searched through the tools counts as covered."""
        proposed = list(self._proposed.items())
        backed = {claim for (claim, _), outcome in proposed if isinstance(outcome, Fact)}
        outcomes = {
            outcome.model_dump_json(): outcome
            for (claim, _), outcome in proposed
            if isinstance(outcome, Fact)
            or claim not in backed
            or outcome.reason in (Reason.CONTRADICTED, Reason.CONFLICT)
        }
        with Run(["."], self._tools.settings) as run:
            for source in run.sources:
                adopt(run, self._tools.account(source.name))
            found = Findings.of(list(outcomes.values()))
            return conclude(run, "check", [found], plan="search first: the agent chooses")
