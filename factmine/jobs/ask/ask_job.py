"""Answer a question: from labels and sentences, by searching a log, or by fanning out."""

from dataclasses import dataclass

from factmine.errors import UsageError, require_words
from factmine.jobs.absence import absent, closest_passages
from factmine.jobs.ask.field_answers import answer_by_fields
from factmine.jobs.ask.logs import MatchingLines
from factmine.jobs.ask.survey import answer_by_survey
from factmine.jobs.result import Result, conclude
from factmine.results import ComputedAnswer
from factmine.runtime.failures import is_waiting
from factmine.runtime.pipeline import pass_over, scan_all
from factmine.runtime.plan import Plan, Way, choose_plan
from factmine.runtime.run import PathLike, Run
from factmine.settings import ModelSettings, Settings
from factmine_extract.query.asked import Query
from factmine_extract.query.from_question import keywords, queries_of
from factmine_extract.query.from_survey import Aim, FieldSurvey, survey_of
from factmine_extract.text.languages import WORDS
from factmine_facts.outcomes import Confidence, Findings, Placeholder, Reason
from factmine_ingest.discovery import Source
from factmine_ingest.formats import is_bulk
from factmine_ingest.read_options import Reach


def ask(
    question: str,
    *paths: PathLike,
    audit: bool = False,
    explore: bool = False,
    settings: Settings | None = None,
    model: ModelSettings | None = None,
) -> Result:
    """Return the answers to each part of the question, best first, or a placeholder for it.

    With a `model`, `audit` digs until nothing new is found, and `explore` lets it drive the tools.
    """
    require_words(question)
    if (audit or explore) and model is None:
        raise UsageError("--audit and --explore need --model PROVIDER/NAME")
    with Run(paths, settings, model, reach=Reach.TEXT) as run:
        if explore:
            from factmine.jobs.ask.exploring import explore as explored

            found = explored(run, tuple(map(str, paths)), question)
            return conclude(
                run, "ask", found, question, asked=question, plan="search first: the model chooses"
            )
        run.converter.expect_second_pass()
        answers = [_Question(run, query, audit).answer() for query in queries_of(question)]
        plan = "; ".join(dict.fromkeys(answer.plan.text for answer in answers))
        count = next((answer.count for answer in answers if answer.count is not None), None)
        worked_out = tuple(answer.worked_out for answer in answers if answer.worked_out)
        found_all = [answer.found for answer in answers]
        return conclude(
            run,
            "ask",
            found_all,
            asked=question,
            plan=plan,
            count=count,
            answers=worked_out or None,
        )


@dataclass(frozen=True, slots=True)
class _Answer:
    found: Findings
    plan: Plan
    count: int | None = None
    worked_out: ComputedAnswer | None = None


class _Question:
    def __init__(self, run: Run, query: Query, audit: bool) -> None:
        self._run, self._query, self._audit = run, query, audit
        self._text = query.question
        self._is_count = WORDS.phrases("ask.counting").match(self._text) is not None
        listing = WORDS.phrases("ask.listing").match(self._text)
        self._is_dense = audit or listing is not None or self._is_count
        self._matter = self._text[listing.end() :] if listing else query.field.name
        self._coverage = run.coverage_from_now()
        self._plan = choose_plan(run, dense=False)

    def answer(self) -> _Answer:
        run = self._run
        logs = [source for source in run.sources if is_bulk(source.path)]
        documents = [source for source in run.sources if not is_bulk(source.path)]
        survey = survey_of(self._text) if documents and not self._audit else None
        if survey and (surveyed := self._by_table(survey, documents, logs)):
            return surveyed
        if run.asker and survey and survey.compares and (self._is_dense or documents[1:]):
            return self._by_model(compares=True)
        if self._is_dense and run.asker:
            return self._by_model()
        return self._by_fields_and_lines(documents, logs)

    def _by_fields_and_lines(self, documents: list[Source], logs: list[Source]) -> _Answer:
        """Answer from the documents' labels and the logs' lines, and failing that by a model."""
        run, is_field = self._run, self._query.is_field
        asks_per_file = is_field and self._plan.way is not Way.ONE_CALL
        by_fields = answer_by_fields(run, self._query, documents, use_model=asks_per_file)
        found = by_fields.found
        lines = list(scan_all(run, MatchingLines(keywords(self._text), self._is_count), logs))
        if hits := [fact for part in lines for fact in part.facts]:
            more = tuple(placeholder for part in lines for placeholder in part.placeholders)
            count = sum(fact.count or 0 for fact in hits) or None
            return _Answer(
                Findings(facts=(*found.facts, *hits), placeholders=more), self._plan, count
            )
        is_settled = by_fields.is_settled or (found.facts and is_field)
        if run.asker and not is_settled and (logs or not asks_per_file):
            return self._by_model()
        if self._is_dense and not (self._is_count and is_settled):
            why = "listing or counting by meaning needs --model; `search` lists by words"
            placeholder = self._placeholder(Reason.NOT_EXAMINED, why)
            return _Answer(Findings(facts=found.facts, placeholders=(placeholder,)), self._plan)
        return _Answer(by_fields.or_absent(self._text, self._coverage()), self._plan)

    def _by_table(
        self, survey: FieldSurvey, documents: list[Source], logs: list[Source]
    ) -> _Answer | None:
        """Answer from a table. None leaves it to a model, the logs or one document's words."""
        run = self._run
        if not survey.is_understood:
            if run.asker or logs:
                self._is_dense = True
                return None
            pass_over(run, documents, "documents that were not searched")
            why = "code joins tests only by “and”; ask in steps, or use `table` or --model"
            placeholder = self._placeholder(Reason.NOT_EXAMINED, why)
            return _Answer(Findings.of([placeholder]), self._plan)
        surveyed = answer_by_survey(run, survey, documents)
        answer = surveyed.answer
        if answer is None and self._waits():
            pass_over(run, logs, "logs")
            return _Answer(surveyed.found, self._plan)
        has_fallback = bool(run.asker or logs)
        if _needs_other_route(survey, answer, len(documents), has_fallback=has_fallback):
            return None
        pass_over(run, logs, "logs")
        plan = Plan(Way.FAN_OUT, f"a table of the {survey.query.field.name}, compared in code")
        count = answer.value if answer and survey.aim is Aim.COUNT else None
        return _Answer(surveyed.found, plan, count, answer)

    def _placeholder(self, reason: Reason, why: str) -> Placeholder:
        return Placeholder(question=self._text, reason=reason, source=None, why=why)

    def _waits(self) -> bool:
        run = self._run
        return bool(run.asker) and any(is_waiting(run.account(s.name)) for s in run.sources)

    def _by_model(self, *, compares: bool = False) -> _Answer:
        from factmine.jobs.ask.fan_out import gather, in_one_call
        from factmine.jobs.ask.folding import RANKED, fold, rank
        from factmine_extract.llm.listing import for_candidates

        run, text, plan = self._run, self._text, choose_plan(self._run, dense=True)
        if compares:
            found = gather(run, for_candidates(text), doubts=(RANKED,))
        elif self._is_dense:
            found = gather(run, text, audit=self._audit, is_list=True)
        elif self._plan.way is Way.ONE_CALL and (together := in_one_call(run, text)) is not None:
            found, plan = together, self._plan
        else:
            found = gather(run, text)
        if (compares or not self._is_dense) and not self._waits():
            kept = (rank if compares else fold)(run, text, list(found.facts))
            found = Findings(facts=tuple(kept), placeholders=found.placeholders)
        if not found.facts:
            closest = closest_passages(run, self._matter)
            placeholder = absent(self._text, self._coverage(), evidence=closest)
            found = Findings(placeholders=(placeholder, *found.placeholders))
        return self._counted(found, plan) if self._is_count else _Answer(found, plan)

    def _counted(self, found: Findings, plan: Plan) -> _Answer:
        places = [f.confidence for f in found.facts for e in f.evidence if e.role == "statement"]
        if unsure := places.count(Confidence.UNCERTAIN):
            verb = "is" if unsure == 1 else "are"
            why = f"the count may be too high: {unsure:,} of its places {verb} uncertain"
            placeholder = self._placeholder(Reason.UNSUPPORTED, why)
            found = Findings(facts=found.facts, placeholders=(placeholder, *found.placeholders))
        return _Answer(found, plan, len(places) or None)


def _needs_other_route(
    survey: FieldSurvey, answer: ComputedAnswer | None, documents: int, *, has_fallback: bool
) -> bool:
    """Return whether a table is no way to answer. `has_fallback` means a model or a log."""
    is_one_value = documents == 1 and not survey.subjects and not (answer and answer.table[1:])
    is_word_unknown = survey.wording is not None and not (answer and answer.sources)
    is_listing = survey.aim is Aim.LIST and not (survey.limits or survey.rival)
    return is_one_value or is_word_unknown or (answer is None and (has_fallback or is_listing))
