"""Put a job's questions to a model, and enter in the ledger whatever it did not answer."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from factmine.errors import UsageError
from factmine.results import Usage
from factmine.runtime.cache import Cache
from factmine.runtime.failures import as_gap
from factmine.runtime.task_folder import TaskFolder
from factmine.settings import ModelSettings
from factmine_extract.llm.chosen_model import Model, ModelSettingError
from factmine_extract.llm.forms import F
from factmine_extract.llm.llm_engine import LlmEngine
from factmine_extract.llm.prompts import Prompt, Task
from factmine_extract.llm.replies import Failure, Fault
from factmine_extract.llm.showing import Shown, show
from factmine_extract.statements.chunks import Chunk
from factmine_facts.coverage import Entry, units_of
from factmine_ingest.document import Document

Beside = Callable[[Shown], dict[str, object]]
"""What to show after the passages, such as the rules' own candidates by their ids."""
DrawPage = Callable[[str, int], bytes | None]
"""A function from a source's name and a page's number to a PNG."""


class Asker:
    """The model's client. All files share it, so that the budget and concurrency hold per run."""

    def __init__(self, settings: ModelSettings, store: Cache, draw: DrawPage) -> None:
        self.settings, self._draw = settings, draw
        self.was_needed = False
        self._engine = _engine(settings, store)
        self._threads = ThreadPoolExecutor(settings.concurrency)

    def read(
        self,
        task: Task[F],
        document: Document,
        batches: Sequence[list[Chunk]],
        entry: Entry,
        beside: Beside | None = None,
    ) -> Iterator[tuple[F, Shown]]:
        """Yield each reply, with what the model saw."""
        ask = partial(self._in_halves, task, partial(self._shown, document, entry.source), beside)
        for outcomes in self._threads.map(ask, batches):
            for outcome, shown in outcomes:
                if isinstance(outcome, Failure):
                    record_failure(outcome, entry, units_of(document, shown.seen))
                elif outcome is not None:
                    yield outcome, shown

    def replies(self, prompts: Sequence[Prompt[F]]) -> list[F | Failure | None]:
        """None stands for a call that a dry run did not make."""
        return list(self._threads.map(self._reply, prompts))

    def conclude(self) -> Usage:
        """Return the usage. Call it once the job has asked all that it will."""
        engine = self._engine
        if isinstance(engine, TaskFolder):
            return engine.conclude()
        return Usage(
            model=str(engine.model),
            dry_run=self.settings.dry_run,
            calls=engine.budget.calls,
            cached_calls=engine.cached_calls,
            input_tokens=engine.budget.input_tokens,
            output_tokens=engine.budget.output_tokens,
        )

    def close(self) -> None:
        if isinstance(self._engine, LlmEngine):
            self._engine.stop()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _shown(self, document: Document, source: str, batch: list[Chunk]) -> Shown:
        """An agent can look at a scanned page itself."""
        shown, folder = show(document, source, batch), self._engine
        if not (shown.scanned and isinstance(folder, TaskFolder)):
            return shown
        pictures = {n: folder.put_picture(self._draw(source, n)) for n in shown.scanned}
        return replace(shown, data=shown.data | {"pictures": pictures})

    def _reply(self, prompt: Prompt[F]) -> F | Failure | None:
        self.was_needed = True
        engine = self._engine
        if isinstance(engine, TaskFolder):
            return engine.reply(prompt)
        return engine.estimate(prompt) if self.settings.dry_run else engine.reply(prompt)

    def _in_halves(
        self,
        task: Task[F],
        show_batch: Callable[[list[Chunk]], Shown],
        beside: Beside | None,
        batch: list[Chunk],
    ) -> list[tuple[F | Failure | None, Shown]]:
        shown = show_batch(batch)
        outcome = self._reply(task.prompt(shown.data | (beside(shown) if beside else {})))
        is_long = isinstance(outcome, Failure) and outcome.fault is Fault.TOO_LONG
        if is_long and len(batch) > 1:
            halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
            return [p for half in halves for p in self._in_halves(task, show_batch, beside, half)]
        return [(outcome, shown)]


def _engine(settings: ModelSettings, store: Cache) -> LlmEngine | TaskFolder:
    if folder := settings.task_folder:
        return TaskFolder(folder, budget=settings.budget, dry_run=settings.dry_run)
    try:
        model = Model.parse(settings.name, settings.base_url)
        if not settings.dry_run:
            model.api_key()
    except ModelSettingError as error:
        raise UsageError(str(error)) from error
    budget = None if settings.dry_run else settings.budget
    return LlmEngine(model, store, budget=budget, timeout=settings.timeout)


def record_failure(failure: Failure, entry: Entry, numbers: set[int]) -> None:
    entry.record(*as_gap(failure), numbers)
