"""Choose the files that a language model reads, and weigh its opinions against the rules'."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from factmine.jobs.check.by_rules import MOST_SOURCES, RuleVerdicts
from factmine.jobs.check.claims_by_model import ByModel
from factmine.jobs.check.verdicts import JUDGED_SOURCES, conflict, is_firm_fact
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_all, examine_each
from factmine.runtime.run import Run
from factmine_extract.claims.draft import Claim
from factmine_extract.claims.proper_names import names_borne, proper_names
from factmine_facts.gate.opinions import OVERRULED
from factmine_facts.outcomes import Fact, Placeholder, Reason

Outcome = Fact | Placeholder


def with_model(run: Run, claims: tuple[Claim, ...], rules: RuleVerdicts) -> list[Outcome]:
    opinions = _opinions(run, claims, rules)
    rules.judge_by_meaning(p for p in rules.unsettled() if not any(map(is_firm_fact, opinions[p])))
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
    facts = (outcome for outcome in (ruled, *opinions) if isinstance(outcome, Fact))
    best = min(facts, key=lambda fact: fact.confidence.doubt, default=None)
    refusals = [opinion for opinion in opinions if isinstance(opinion, Placeholder)]
    denial = _first(refusals, Reason.CONTRADICTED)
    if best and (is_firm_fact(best) or (best is ruled and not denial)):
        rival = denial or (None if best is ruled else opposition)
        return conflict(best, rival) if rival else best
    if _has(ruled, Reason.CONTRADICTED):
        return ruled if denial else _unconfirmed_contradiction(ruled, best, refusals)
    return denial or _first(refusals, Reason.CONFLICT) or best or _unsettled(ruled, refusals)


def _unconfirmed_contradiction(
    ruled: Outcome, backing: Fact | None, refusals: list[Placeholder]
) -> Outcome:
    """Keep a contradiction that only the rules find, and show where the model disagrees."""
    clash = _first(refusals, Reason.CONFLICT)
    if clash and clash.source == ruled.source:
        return clash
    is_overruled = backing or any(refusal.evidence for refusal in refusals)
    return _adding(ruled, OVERRULED) if is_overruled else ruled


def _unsettled(ruled: Outcome, refusals: list[Placeholder]) -> Outcome:
    """Return the model's most telling refusal, with the rules' evidence if it cites none."""
    refusal = min(refusals, key=lambda r: (r.reason is Reason.UNSUPPORTED, not r.evidence))
    if refusal.evidence:
        return refusal
    return ruled.model_copy(update={"reason": refusal.reason, "why": refusal.why})


def _first(refusals: list[Placeholder], reason: Reason) -> Placeholder | None:
    return next((refusal for refusal in refusals if refusal.reason is reason), None)


def _has(outcome: Outcome, reason: Reason) -> bool:
    return isinstance(outcome, Placeholder) and outcome.reason is reason


def _adding(outcome: Outcome, remark: str) -> Outcome:
    return outcome.model_copy(update={"why": "; ".join(filter(None, (outcome.why, remark)))})
