"""Answer a question: from labels and sentences, by searching a log, or by fanning out."""

import re
from dataclasses import dataclass
from itertools import islice

from factmine.answering import answer_by_fields
from factmine.errors import UsageError, require_words
from factmine.pipeline import conclude, scan_all
from factmine.planning import Plan, Way, choose_plan
from factmine.results import Result
from factmine.run import PathLike, Run
from factmine.scanning import Scan
from factmine.settings import ModelSettings, Settings
from factmine_extract.excerpt import Excerpt, Place
from factmine_extract.fields.query import Query
from factmine_extract.fields.questions import keywords, queries_of
from factmine_facts.model import Findings, Placeholder, Reason
from factmine_ingest.bulk.matching import Pattern
from factmine_ingest.formats import is_bulk

_DENSE = re.compile(
    r"(?:list|name|find|give|what are|which are)(?: me)? (?:all|every|each)\b|list\b|how many|how often|count\b",
    re.I,
)
_COUNTING = re.compile(r"how many|how often|count\b", re.IGNORECASE)
_MOST_LINES = 50


def ask(
    question: str,
    *paths: PathLike,
    audit: bool = False,
    explore: bool = False,
    settings: Settings | None = None,
    model: ModelSettings | None = None,
) -> Result:
    """For each part of the question: its answers, best first, or a placeholder.

    With a `model`, `audit` digs until nothing new is found, and `explore` lets it drive the tools.
    """
    require_words(question)
    if (audit or explore) and model is None:
        raise UsageError("--audit and --explore need --model PROVIDER/NAME")
    with Run(paths, settings, model) as run:
        if explore:
            from factmine.exploring import explore as explored

            found = explored(run, tuple(map(str, paths)), question)
            return conclude(run, "ask", found, question, plan="search first: the model chooses")
        run.converter.expect_second_pass()
        answers = [_answer(run, query, audit) for query in queries_of(question)]
        plan = "; ".join(dict.fromkeys(plan.text for _, plan, _ in answers))
        count = next((count for _, _, count in answers if count is not None), None)
        return conclude(run, "ask", [found for found, _, _ in answers], plan=plan, count=count)


def _answer(run: Run, query: Query, audit: bool) -> tuple[Findings, Plan, int | None]:
    """Also the plan that was followed and, for "how many", the places that were counted."""
    question = query.question
    is_dense, is_count = audit or bool(_DENSE.match(question)), bool(_COUNTING.match(question))
    plan = choose_plan(run, dense=False)
    found = Findings()
    if not (is_dense and run.asker):
        found = answer_by_fields(
            run,
            query,
            [s for s in run.sources if not is_bulk(s.path)],
            use_model=plan.way is not Way.ONE_CALL and query.is_field,
        )
        logs = list(
            scan_all(
                run,
                _Lines(keywords(question), is_count),
                [s for s in run.sources if is_bulk(s.path)],
            )
        )
        if facts := [fact for part in logs for fact in part.facts]:
            more = tuple(placeholder for part in logs for placeholder in part.placeholders)
            total = sum(fact.count or 0 for fact in facts)
            return Findings(facts=(*found.facts, *facts), placeholders=more), plan, total or None
    is_settled = any(p.evidence for p in found.placeholders) or (
        found.facts and (query.is_field or not run.asker)
    )
    if is_dense and not run.asker and not (is_count and found.facts):
        why = "listing or counting by meaning needs --model; `search` lists by words"
        open_ = Placeholder(question=question, reason=Reason.NOT_EXAMINED, source=None, why=why)
        return Findings(facts=found.facts, placeholders=(open_,)), plan, None
    has_read_all = (
        query.is_field
        and not is_dense
        and plan.way is not Way.ONE_CALL
        and not any(is_bulk(s.path) for s in run.sources)
    )
    if is_settled or not run.asker or has_read_all:
        return _or_placeholder(run, question, found), plan, None
    return _by_model(run, question, plan, is_dense, audit, is_count)


def _by_model(
    run: Run, question: str, plan: Plan, is_dense: bool, audit: bool, is_count: bool
) -> tuple[Findings, Plan, int | None]:
    from factmine.recursion import fold, gather, in_one_call

    assert run.asker is not None
    found = in_one_call(run, question) if plan.way is Way.ONE_CALL and not is_dense else None
    if found is None:
        plan, found = choose_plan(run, dense=True), gather(run, question, audit=audit)
    if not is_dense:
        kept = fold(run.asker, question, list(found.facts))
        found = found.model_copy(update={"facts": tuple(kept)})
    places = sum(item.role == "statement" for fact in found.facts for item in fact.evidence)
    return _or_placeholder(run, question, found), plan, places if is_count and places else None


def _or_placeholder(run: Run, question: str, found: Findings) -> Findings:
    if found.facts or any(
        p.evidence or p.why for p in found.placeholders if p.question == question
    ):
        return found
    others = (p for p in found.placeholders if p.question != question)
    absent = Placeholder(question=question, reason=run.ledger.close().why_absent(), source=None)
    return Findings(placeholders=(absent, *others))


@dataclass(frozen=True, slots=True)
class _Lines:
    """The lines of a log that hold every keyword of a question."""

    keywords: str
    is_count: bool

    def scan(self, file: Scan) -> Findings:
        hits = Pattern(self.keywords).lines(file.lines) if self.keywords else iter(())
        places = [
            Place(range(n, n + 1))
            for n, _, _ in islice(hits, None if self.is_count else _MOST_LINES + 1)
        ]
        file.kept = {place.lines.start for place in places[:_MOST_LINES]}, (self.keywords,)
        if self.is_count and places:
            claim = f"Lines with “{self.keywords}”"
            return Findings.of(file.admit([Excerpt(tuple(places), claim, mode="matching-lines")]))
        outcomes = file.admit(Excerpt((place,)) for place in places[:_MOST_LINES])
        if len(places) > _MOST_LINES:
            why = f"the first {_MOST_LINES} are shown; use `search` for more"
            question = f"Which other lines hold “{self.keywords}”?"
            outcomes.append(
                Placeholder(
                    question=question, reason=Reason.NOT_EXAMINED, source=file.source, why=why
                )
            )
        return Findings.of(outcomes)
