"""What is wrong or unusual in logs, the most pressing first."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from factmine.errors import UsageError
from factmine.jobs.result import Result, conclude
from factmine.runtime.pipeline import pass_over, scan_all
from factmine.runtime.run import PathLike, Run
from factmine.runtime.scanning import Scan
from factmine.settings import Settings
from factmine_extract.logs.oddities import Oddity
from factmine_extract.logs.stamps import stamp_of
from factmine_facts.merge import noted
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason
from factmine_ingest.formats import reader_name

_LOOKED_FOR = (
    "Looked for: errors and warnings, unless their level is strewn over routine messages; restarts;"
    " rare lines; numbers far outside their range; rare values of JSON fields; and, where lines"
    " have times, bursts and silences."
)


def anomalies(*paths: PathLike, limit: int = 50, settings: Settings | None = None) -> Result:
    """Return a fact for each kind of odd record, at most `limit` to a file.

    Records that share an id make a story.
    """
    if limit < 1:
        raise UsageError("--limit must be 1 or more")
    with Run(paths, settings) as run:
        logs = [
            s
            for s in run.sources
            if reader_name(s.path) in ("log", "text", "delimited", None) or s.gap
        ]
        if not logs:
            raise UsageError(f"{run.sources[0].name}: is no log; name .log, .jsonl or .txt files")
        pass_over(run, set(run.sources) - set(logs), "files that are not logs")
        found = list(scan_all(run, _Anomalies(limit), logs))
        facts = _with_stories(_ranked(found))
        run.notices.append(_LOOKED_FOR)
        placeholders = tuple(placeholder for part in found for placeholder in part.placeholders)
        return conclude(run, "anomalies", [Findings(facts=facts, placeholders=placeholders)])


@dataclass(frozen=True, slots=True)
class _Anomalies:
    limit: int

    def scan(self, file: Scan) -> Findings:
        from factmine_extract.logs.log_findings import odd_records

        excerpts, total = odd_records(file.lines, self.limit)
        outcomes = file.admit(excerpts)
        if total > len(excerpts):
            why = f"the oddest {len(excerpts)} of about {total:,} are shown; raise --limit"
            question = "Which other lines are odd?"
            outcomes.append(
                Placeholder(
                    question=question, reason=Reason.NOT_EXAMINED, source=file.source, why=why
                )
            )
        return Findings.of(outcomes)


def _ranked(found: list[Findings]) -> list[Fact]:
    """Put each file's first fact of each oddity before the rest, and sort both by urgency."""
    ranked = []
    for part in found:
        seen: Counter[Oddity] = Counter()
        for fact in part.facts:
            oddity = Oddity(str((fact.details or {})["oddity"]))
            ranked.append(((seen[oddity] > 0, list(Oddity).index(oddity), seen[oddity]), fact))
            seen[oddity] += 1
    return [fact for _, fact in sorted(ranked, key=lambda pair: pair[0])]


def _seconds(fact: Fact) -> float:
    stamp = stamp_of(fact.quote)
    return stamp.seconds if stamp else 0


def _with_stories(facts: list[Fact]) -> tuple[Fact, ...]:
    """Put the steps of each story together in time order, at the place of its most pressing."""
    ids = [str((fact.details or {}).get("ids", "")).split() for fact in facts]
    uses = Counter(name for fact_ids in ids for name in fact_ids)
    groups: defaultdict[str | int, list[Fact]] = defaultdict(list)
    for position, (fact, fact_ids) in enumerate(zip(facts, ids, strict=True)):
        shared = max(
            (name for name in fact_ids if uses[name] > 1), key=uses.__getitem__, default=position
        )
        groups[shared].append(fact)
    ordered = []
    for story, steps in groups.items():
        steps.sort(key=lambda fact: (_seconds(fact), fact.source, (fact.details or {})["lines"]))
        for step, fact in enumerate(steps, start=1):
            details = {key: value for key, value in (fact.details or {}).items() if key != "ids"}
            details |= {"story": story, "step": step} if len(steps) > 1 else {}
            ordered.append(noted(fact, details=details))
    return tuple(ordered)
