"""Put a job's question to a model, and enter in the ledger whatever it did not answer."""

from factmine.cache import Cache
from factmine.candidates import Candidate
from factmine.errors import UsageError
from factmine.results import Usage
from factmine.run import Run
from factmine.settings import ModelSettings
from factmine_extract.chunks import Chunk
from factmine_extract.llm.engine import Answer, LlmEngine
from factmine_extract.llm.model import Model, ModelSettingError
from factmine_extract.llm.prompts import split_batches, write_prompt
from factmine_extract.llm.replies import Fault
from factmine_facts.coverage import State, units_of

_Call = tuple[Candidate, list[Chunk]]


def start_engine(settings: ModelSettings, run: Run) -> LlmEngine:
    """Fails on a wrong setting before any file is read."""
    try:
        model = Model.parse(settings.name, settings.base_url)
        if not settings.dry_run:
            model.api_key()
    except ModelSettingError as error:
        raise UsageError(str(error)) from error
    # A reply quotes its document, so it is as secret as the document.
    store = run.cache if run.settings.password is None else Cache(None)
    return LlmEngine(model, store, budget=settings.budget, timeout=settings.timeout)


def ask_model(
    engine: LlmEngine, settings: ModelSettings, question: str, candidates: list[Candidate], run: Run
) -> Usage:
    """Adds the model's proposals to each candidate."""
    calls = [(c, batch) for c in candidates for batch in split_batches(c.chunks())]
    if settings.dry_run:
        return _estimate(engine, question, calls)

    def ask(call: _Call) -> Answer:
        return engine.ask(question, call[0].converted.document, call[1])

    answers = run.each("Asking the model", ask, calls, settings.concurrency)
    try:
        for (candidate, _), answer in zip(calls, answers, strict=True):
            candidate.proposals += answer.proposals
            for chunk, failure in answer.failures:
                state = State.OVER_BUDGET if failure.fault is Fault.OVER_BUDGET else State.FAILED
                numbers = units_of(candidate.converted.document, [chunk.span])
                cause = f"only the rules read it: {failure.cause}"
                candidate.entry.record(state, cause, failure.fault.value, numbers)
    finally:
        engine.stop()
    return Usage(
        model=str(engine.model),
        dry_run=False,
        calls=engine.budget.calls,
        cached_calls=engine.cached_calls,
        input_tokens=engine.budget.input_tokens,
        output_tokens=engine.budget.output_tokens,
    )


def _estimate(engine: LlmEngine, question: str, calls: list[_Call]) -> Usage:
    prompts = [write_prompt(question, c.converted.document, batch) for c, batch in calls]
    new = [prompt for prompt in prompts if engine.cached(prompt) is None]
    return Usage(
        model=str(engine.model),
        dry_run=True,
        calls=len(new),
        cached_calls=len(prompts) - len(new),
        input_tokens=sum(prompt.input_estimate for prompt in new),
        output_tokens=sum(prompt.most_output for prompt in new),
    )
