"""Test each claim of a draft against the sources."""

from pathlib import Path

from factmine.errors import FactmineError
from factmine.exports.drafts import as_markdown, claims_of
from factmine.jobs.check.by_rules import RuleVerdicts
from factmine.jobs.result import Result, conclude
from factmine.results import Draft
from factmine.runtime.pipeline import read_aside
from factmine.runtime.run import PathLike, Run
from factmine.settings import ModelSettings, Settings
from factmine_extract.claims.draft import Claim
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason


def check(
    draft: PathLike,
    *paths: PathLike,
    settings: Settings | None = None,
    model: ModelSettings | None = None,
) -> Result:
    """A backed claim is a fact; any other is a placeholder whose question is the sentence."""
    with Run(paths, settings, model, excluding=Path(draft)) as run:
        document = read_aside(run, Path(draft))
        claims = tuple(dict.fromkeys(claim for claim, _ in claims_of(document)))
        if not claims:
            raise FactmineError(f"{draft}: has no sentence to check; name the draft first")
        outcomes = check_claims(run, claims)
        written = Draft(source=str(draft), markdown=as_markdown(Path(draft), document, outcomes))
        return conclude(run, "check", [Findings.of(outcomes)], draft=written)


def check_claims(run: Run, claims: tuple[Claim, ...]) -> list[Fact | Placeholder]:
    """Check by wording and parameters in every file, and then by meaning in the closest."""
    rules = RuleVerdicts(run, claims)
    if run.asker:
        from factmine.jobs.check.weighing import with_model

        outcomes = with_model(run, claims, rules)
    else:
        rules.judge_by_meaning(rules.unsettled())
        outcomes = [rules.outcome(position) for position in range(len(claims))]
    absent = run.coverage.why_absent()
    return [_in_view_of(absent, outcome) for outcome in outcomes]


def _in_view_of(absent: Reason, outcome: Fact | Placeholder) -> Fact | Placeholder:
    """Change the reason of an unsupported claim if text that was not read may back it."""
    is_open = isinstance(outcome, Placeholder) and outcome.reason is Reason.UNSUPPORTED
    if is_open and absent is not Reason.NOT_STATED:
        return outcome.model_copy(update={"reason": absent})
    return outcome
