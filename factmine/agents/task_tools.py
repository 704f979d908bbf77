"""Tasks and replies over MCP: the files of `--model agent`, in a folder of the server's own."""

import hashlib
import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from factmine.errors import UsageError
from factmine.results import Usage
from factmine.runtime.task_files import WHERE_TO_REPLY, id_of_task, reply_path, task_path
from factmine.runtime.whole_files import write_whole
from factmine.settings import AGENT, ModelSettings
from factmine.wording import counted


class TaskTools:
    """A method with a docstring is a tool."""

    def __init__(self) -> None:
        self._temporary: TemporaryDirectory[str] | None = None
        self._lock = Lock()

    def task(self, id: str) -> list[str]:
        """A task that a call with as_model left waiting: passages, question and reply schema."""
        text = self._waiting(id)[0].read_text("utf-8").rpartition(WHERE_TO_REPLY)[0]
        where = f"{WHERE_TO_REPLY}\n\nPass one JSON object that fits the schema to reply, id {id}."
        return (text + where).split("\n")

    def reply(self, id: str, reply: dict[str, Any] | str) -> list[str]:
        """Hand in a task's reply: one JSON object that fits its schema."""
        text = reply if isinstance(reply, str) else json.dumps(reply)
        for task in self._waiting(id):
            write_whole(reply_path(task.parent, id), text.encode(errors="replace"), private=True)
        return ["Kept. When all tasks have replies, repeat the call that gave them."]

    def model_for(self, as_model: bool, *call: object) -> ModelSettings | None:
        # A folder for each call, since a run clears away the tasks that are not its own.
        name = hashlib.sha256(ascii(call).encode()).hexdigest()[:16]
        return ModelSettings(AGENT, tasks=self._folder() / name) if as_model else None

    def _folder(self) -> Path:
        with self._lock:
            self._temporary = self._temporary or TemporaryDirectory(prefix="factmine-")
        return Path(self._temporary.name)

    def _waiting(self, id: str) -> list[Path]:
        folders = self._folder().iterdir() if re.fullmatch(r"\w{1,64}", id, re.ASCII) else ()
        if paths := [path for folder in folders if (path := task_path(folder, id)).is_file()]:
            return paths
        raise UsageError(f"no task {id[:40]!r} waits; repeat the call with as_model to list them")


def waiting_lines(usage: Usage | None) -> list[str]:
    """Tell the agent which tasks wait. There are no lines once every task has its reply."""
    if not (batches := usage.waiting if usage else None):
        return []
    total = counted(sum(len(batch.tasks) for batch in batches), "task")
    return [
        f"Waiting for replies to {total}. Read each with task, answer it with reply, and then"
        " repeat this call. The batches are disjoint: each can go to a sub-agent.",
        *(
            f"Mend the reply to {id_of_task(task)}: {objection}"
            for batch in batches
            for task, objection in (batch.to_mend or {}).items()
        ),
        *(
            f"Batch {number}: {' '.join(map(id_of_task, batch.tasks))}"
            for number, batch in enumerate(batches, 1)
        ),
    ]
