"""Choose the files that a language model reads, and weigh its opinions against the rules'."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from factmine.jobs.check.by_rules import MOST_SOURCES, RuleVerdicts
from factmine.jobs.check.claims_by_model import ByModel
from factmine.jobs.check.verdicts import JUDGED_SOURCES, conflict
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_all, examine_each
from factmine.runtime.run import Run
from factmine_extract.claims.draft import Claim
from factmine_extract.claims.proper_names import names_borne, proper_names
from factmine_facts.gate.opinions import OVERRULED
from factmine_facts.outcomes import Confidence, Fact, Placeholder, Reason

Outcome = Fact | Placeholder


def with_model(run: Run, claims: tuple[Claim, ...], rules: RuleVerdicts) -> list[Outcome]:
    opinions = _opinions(run, claims, rules)
    rules.judge_by_meaning(p for p in rules.unsettled() if not any(map(_is_firm, opinions[p])))
    outcomes = []
    for position in range(len(claims)):
        outcome = _weigh(rules.outcome(position), rules.opposition(position), opinions[position])
        if len(run.sources) > MOST_SOURCES and _has(outcome, Reason.UNSUPPORTED):
            outcome = _adding(outcome, f"the model read only the {MOST_SOURCES} closest files")
        outcomes.append(outcome)
    return outcomes


@dataclass(frozen=True, slots=True)
class _NamesBorne:
    def examine(self, file: Examination) -> tuple[str, ...]:
        return tuple(sorted(names_borne(file.document, file.source)))


def _opinions(
    run: Run, claims: tuple[Claim, ...], rules: RuleVerdicts
) -> Mapping[int, list[Outcome]]:
    outcomes: defaultdict[int, list[Outcome]] = defaultdict(list)
    left = rules.unsettled()
    borne = examine_all(run, _NamesBorne()) if left and len(run.sources) > 1 else ()
    named = frozenset(name for claim in claims for name in proper_names(claim))
    names = named.intersection(name for file_names in borne for name in file_names)
    for ranks in (slice(JUDGED_SOURCES), slice(JUDGED_SOURCES, MOST_SOURCES)):
        by_source: defaultdict[str, list[int]] = defaultdict(list)
        for position in left:
            for source in rules.closest_sources(position)[ranks]:
                by_source[source].append(position)
        asked = (source for source in run.sources if source.name in by_source)
        jobs = {source: ByModel(claims, tuple(by_source[source.name]), names) for source in asked}
        for opinions in examine_each(run, jobs):
            for opinion in opinions:
                outcomes[opinion.position].append(opinion.outcome)
        left = [
            p for p in left if all(_has(outcome, Reason.UNSUPPORTED) for outcome in outcomes[p])
        ]
    return outcomes


def _weigh(ruled: Outcome, opposition: Placeholder | None, opinions: Sequence[Outcome]) -> Outcome:
    """Only an opinion that the rules or a second look bear out can change what the rules found."""
    if not opinions or _has(ruled, Reason.CONFLICT):
        return ruled
    facts = (own for own in (ruled, *opinions) if isinstance(own, Fact))
    best = min(facts, key=lambda fact: fact.confidence.doubt, default=None)
    refusals = [own for own in opinions if isinstance(own, Placeholder)]
    denial = next((own for own in refusals if own.reason is Reason.CONTRADICTED), None)
    if best and (_is_firm(best) or (best is ruled and not denial)):
        rival = denial or (None if best is ruled else opposition)
        return conflict(best, rival) if rival else best
    clash = next((own for own in refusals if own.reason is Reason.CONFLICT), None)
    if _has(ruled, Reason.CONTRADICTED):
        if clash and clash.source == ruled.source and not denial:
            return clash
        is_overruled = not denial and (best or any(own.evidence for own in refusals))
        return _adding(ruled, OVERRULED) if is_overruled else ruled
    if decided := denial or clash or best:
        return decided
    told = min(refusals, key=lambda own: (own.reason is Reason.UNSUPPORTED, not own.evidence))
    if told.evidence:
        return told
    return ruled.model_copy(update={"reason": told.reason, "why": told.why})


def _is_firm(outcome: Outcome) -> bool:
    return isinstance(outcome, Fact) and outcome.confidence is not Confidence.UNCERTAIN


def _has(outcome: Outcome, reason: Reason) -> bool:
    return isinstance(outcome, Placeholder) and outcome.reason is reason


def _adding(outcome: Outcome, remark: str) -> Outcome:
    return outcome.model_copy(update={"why": "; ".join(filter(None, (outcome.why, remark)))})
