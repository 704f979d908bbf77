"""What wording, parameters and the local entailment model make of each claim."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from factmine.jobs.check.claim_checking import ByMeaning, ByWording, UnsettledClaim
from factmine.jobs.check.keys import ToKeys
from factmine.jobs.check.verdicts import (
    JUDGED_SOURCES,
    ClaimVerdict,
    best_of,
    conflict,
    is_firm_fact,
)
from factmine.runtime.pipeline import examine_all, examine_each
from factmine.runtime.run import Run
from factmine_extract.claims.draft import Claim
from factmine_extract.claims.paraphrase import DraftWords
from factmine_facts.gate.claims import Standing
from factmine_facts.outcomes import Fact, Placeholder, Reason

if TYPE_CHECKING:
    from factmine.jobs.check.claim_index import Leads

MOST_SOURCES = 12
"""The most files that a language model reads for a claim which the closest do not settle."""
_FEW_PAIRS = 200
"""Up to this many pairs of a claim and a file, assessing all costs less than an index."""


class RuleVerdicts:
    """The verdicts on each claim, by its position. They begin with wording and parameters."""

    def __init__(self, run: Run, claims: tuple[Claim, ...]) -> None:
        self._run, self._claims = run, claims
        self._found: defaultdict[int, list[ClaimVerdict]] = defaultdict(list)
        self._shares: defaultdict[int, dict[str | None, float]] = defaultdict(dict)
        self._leads: list[Leads] = []
        self._unjudged: dict[int, str] = {}
        run.converter.expect_second_pass()
        count = len(run.sources)
        if count <= JUDGED_SOURCES or count * len(claims) <= _FEW_PAIRS:
            self._keep(examine_all(run, ByWording(tuple(enumerate(claims)))))
        else:
            self._follow_leads()

    def unsettled(self) -> list[int]:
        return [position for position in range(len(self._claims)) if not self._settles(position)]

    def judge_by_meaning(self, positions: Iterable[int]) -> None:
        run, found = self._run, self._found
        draft = DraftWords([claim.sentence for claim in self._claims])
        by_source: defaultdict[str | None, list[UnsettledClaim]] = defaultdict(list)
        for position in positions:
            claim = self._claims[position]
            is_contradicted = any(v.standing is Standing.OPPOSED for v in found[position])
            spent = {v.outcome.source for v in found[position] if v.is_exhaustive}
            for source in self._best_sources(position)[:JUDGED_SOURCES]:
                if not (is_contradicted and source in spent):
                    uses = draft.uses(claim.sentence)
                    by_source[source].append(UnsettledClaim(position, claim, uses, is_contradicted))
        jobs = {s: ByMeaning(tuple(by_source[s.name])) for s in run.sources if s.name in by_source}
        for job, (verdicts, missing) in zip(jobs.values(), examine_each(run, jobs), strict=True):
            self._unjudged |= {unsettled.position: missing for unsettled in job.claims if missing}
            for new in verdicts:
                found[new.position] = [v for v in found[new.position] if not new.overrules(v)]
            self._keep([verdicts])

    def closest_sources(self, position: int) -> list[str]:
        """Return as many sources as a model may read, even those with no word of the claim."""
        sources, shares = self._run.sources, self._shares[position]
        if self._leads:
            closest = [sources[file] for file in self._leads[position].closest]
        else:
            closest = sorted(sources, key=lambda source: -shares.get(source.name, 0))
        names = (source.name for source in (*closest, *sources[:MOST_SOURCES]))
        best = filter(None, self._best_sources(position))
        return list(dict.fromkeys((*best, *names)))[:MOST_SOURCES]

    def outcome(self, position: int) -> Fact | Placeholder:
        claim, verdicts = self._claims[position], self._found[position]
        if not verdicts:
            return Placeholder(
                question=claim.text, reason=Reason.UNSUPPORTED, source=None, item=claim.item
            )
        best = verdicts[0].outcome
        is_open = isinstance(best, Placeholder) and best.reason is Reason.UNSUPPORTED
        if is_open and (why := self._unjudged.get(position)):
            return best.model_copy(update={"reason": Reason.NOT_EXAMINED, "why": why})
        rival = next((v.outcome for v in verdicts if v.disputes(verdicts[0])), None)
        return conflict(best, rival) if isinstance(best, Fact) and rival else best

    def opposition(self, position: int) -> Placeholder | None:
        """Return a contradiction that no reading can undo: the same words, with another figure."""
        found = (v.outcome for v in self._found[position] if v.is_twin or v.has_other_figure)
        return next((outcome for outcome in found if isinstance(outcome, Placeholder)), None)

    def _best_sources(self, position: int) -> list[str | None]:
        return list({verdict.outcome.source: None for verdict in self._found[position]})

    def _settles(self, position: int) -> bool:
        return any(verdict.settles for verdict in self._found[position])

    def _keep(self, files: Iterable[Iterable[ClaimVerdict]]) -> None:
        for verdict in (verdict for verdicts in files for verdict in verdicts):
            self._found[verdict.position] = best_of([*self._found[verdict.position], verdict])
            if self._run.asker:
                self._shares[verdict.position].setdefault(verdict.outcome.source, verdict.share)

    def _follow_leads(self) -> None:
        """Examine each claim's likeliest files, and then all that could change its outcome."""
        from factmine.jobs.check.claim_index import ClaimIndex

        run, claims = self._run, self._claims
        index = ClaimIndex(claims, examine_all(run, ToKeys()))
        self._leads = [index.leads(position, MOST_SOURCES) for position in range(len(claims))]
        heard: defaultdict[int, set[int]] = defaultdict(set)

        def hear(files_for: Callable[[int], Iterable[int]]) -> bool:
            asked: defaultdict[int, list[tuple[int, Claim]]] = defaultdict(list)
            for position, claim in enumerate(claims):
                for file in set(files_for(position)) - heard[position]:
                    asked[file].append((position, claim))
                    heard[position].add(file)
            jobs = {run.sources[file]: ByWording(tuple(asked[file])) for file in sorted(asked)}
            self._keep(examine_each(run, jobs))
            return bool(jobs)

        hear(self._likeliest)
        while hear(self._outstanding):
            pass

    def _likeliest(self, position: int) -> Iterator[int]:
        leads = self._leads[position]
        for files in (leads.backers, leads.rivals, leads.named):
            yield from files[:JUDGED_SOURCES]
        if not leads.has_copy:
            yield from _closest(leads)

    def _outstanding(self, position: int) -> Iterator[int]:
        """Yield the files that may still matter.

        One firm backing and one contradiction in the claim's own words leave nothing to find.
        """
        leads, verdicts = self._leads[position], self._found[position]
        has_twin = any(verdict.is_twin for verdict in verdicts)
        if not (verdicts and is_firm_fact(verdicts[0].outcome) and self._settles(position)):
            yield from leads.backers
            yield from _closest(leads)
        if not has_twin:
            yield from leads.rivals


def _closest(leads: "Leads") -> tuple[int, ...]:
    """Return the files that may hold the claim in other words, and one to cite if none does."""
    return *leads.alike[:JUDGED_SOURCES], *leads.closest[:1]
