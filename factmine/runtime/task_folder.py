"""The calling agent as the model: a call is a task file, and its outcome the agent's reply file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from threading import Lock

from factmine.errors import FactmineError
from factmine.results import TaskBatch, Usage
from factmine.runtime.task_files import (
    LONGEST_REPLY,
    batch_text,
    parse_reply,
    reply_path,
    task_id,
    task_path,
    task_text,
)
from factmine.runtime.whole_files import write_whole
from factmine.settings import AGENT
from factmine_extract.llm.forms import F
from factmine_extract.llm.prompts import Prompt
from factmine_extract.llm.replies import Failure, Fault
from factmine_ingest.discovery import TASK_FILE

_BATCH_TASKS, _BATCH_TOKENS = 8, 40_000
"""What one sub-agent reads with care, and with room left to think."""


@dataclass(frozen=True, slots=True)
class _Asked:
    input_tokens: int
    output_tokens: int
    is_answered: bool
    objection: str | None = None


class TaskFolder:
    """A folder of tasks, safe across threads.

    Replies are the agent's work, and are never removed."""

    def __init__(self, folder: Path, *, budget: int | None, dry_run: bool) -> None:
        self._folder = folder.absolute()
        self._left, self._dry_run = budget, dry_run
        self._calls: dict[str, _Asked] = {}
        self._lock = Lock()
        if not dry_run:
            with self._explained():
                self._folder.mkdir(parents=True, exist_ok=True)

    def reply(self, prompt: Prompt[F]) -> F | Failure | None:
        """None stands for a task that a dry run did not write."""
        task = task_id(prompt)
        path = reply_path(self._folder, task)
        with self._lock, self._explained():
            parsed = _read(path, prompt.form)
            if parsed is not None and not isinstance(parsed, str):
                size = len(parsed.model_dump_json().encode())
                self._calls[task] = _Asked(prompt.input_estimate, size // 3, is_answered=True)
                return parsed
            if self._dry_run:
                self._calls[task] = _Asked(prompt.input_estimate, prompt.most_output, False)
                return None
            if task not in self._calls and not self._spend(prompt):
                return Failure(Fault.OVER_BUDGET, "the token budget ran out")
            self._calls[task] = _Asked(prompt.input_estimate, 0, False, parsed)
            _write(task_path(self._folder, task), task_text(prompt, path, parsed))
        cause = f"{path.name} is malformed ({parsed})" if parsed else "its task waits for a reply"
        return Failure(Fault.WAITING, cause)

    def put_picture(self, content: bytes | None) -> str | None:
        """Write a picture beside the tasks, and return its name."""
        if content is None:
            return None
        name = f"factmine-page-{sha256(content).hexdigest()[:16]}.png"
        if not self._dry_run:
            with self._explained():
                write_whole(self._folder / name, content, private=True)
        return name

    def conclude(self) -> Usage:
        """Leave in the folder only the tasks that wait, and the batches that list them."""
        calls = self._calls.values()
        answered = sum(call.is_answered for call in calls)
        counted = [call for call in calls if not (self._dry_run and call.is_answered)]
        with self._explained():
            batches = () if self._dry_run else self._set_out()
        return Usage(
            model=AGENT,
            dry_run=self._dry_run,
            calls=len(counted),
            cached_calls=answered if self._dry_run else 0,
            input_tokens=sum(call.input_tokens for call in counted),
            output_tokens=sum(call.output_tokens for call in counted),
            waiting=batches or None,
        )

    def _spend(self, prompt: Prompt[F]) -> bool:
        cost = prompt.input_estimate + prompt.most_output
        if self._left is None:
            return True
        if cost > self._left:
            return False
        self._left -= cost
        return True

    def _set_out(self) -> tuple[TaskBatch, ...]:
        batches, current = [], set[Path]()
        for number, group in enumerate(self._groups(), 1):
            path = self._folder / f"factmine-batch-{number}.md"
            tasks = {task_path(self._folder, task): self._calls[task].objection for task in group}
            _write(path, batch_text(tasks))
            to_mend = {str(task): objection for task, objection in tasks.items() if objection}
            batches.append(
                TaskBatch(path=str(path), tasks=tuple(map(str, tasks)), to_mend=to_mend or None)
            )
            current |= {path, *tasks}
        pictures = () if batches else self._folder.glob("*.png")
        for path in {*self._folder.glob("*.md"), *pictures} - current:
            if TASK_FILE.fullmatch(path.name):
                path.unlink(missing_ok=True)
        return tuple(batches)

    def _groups(self) -> list[list[str]]:
        """Group the waiting tasks in the order of their ids, since threads ask in no fixed
        order."""
        groups: list[list[str]] = []
        size = 0
        for task in sorted(task for task, call in self._calls.items() if not call.is_answered):
            tokens = self._calls[task].input_tokens
            if not groups or len(groups[-1]) == _BATCH_TASKS or size + tokens > _BATCH_TOKENS:
                groups.append([])
                size = 0
            groups[-1].append(task)
            size += tokens
        return groups

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise FactmineError(
                f"{error.filename or self._folder}: {error.strerror};"
                " give --tasks a folder that you can read and write"
            ) from error


def _read(path: Path, form: type[F]) -> F | str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return parse_reply(file.read(LONGEST_REPLY + 1), form)


def _write(path: Path, text: str) -> None:
    write_whole(path, text.encode(errors="backslashreplace"), private=True)
