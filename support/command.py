"""Run the factmine command, in this process or in one of its own.

A new process takes a second to import factmine, and more to load a local model. That is far longer
than a small job, so only what is about processes starts one.
"""

import io
import json
import pickle
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from threading import Lock
from unittest.mock import patch

from factmine.cli.app import execute
from factmine_ingest.debug_log import LOGGER

COMMAND = [sys.executable, "-m", "factmine"]
PARTLY_READ = 3


class InlineWorkers:
    """Does the workers' tasks in this process, one at a time, since PyMuPDF takes no threads."""

    _turn = Lock()

    def __init__(self, size):
        self.size = size

    def run(self, task, *arguments):
        # What could not be sent to a worker, or back, must fail here too.
        task, arguments = pickle.loads(pickle.dumps((task, arguments)))
        with self._turn:
            return pickle.loads(pickle.dumps(task(*arguments)))

    def close(self):
        pass


def without_workers():
    return patch("factmine.runtime.run.Workers", InlineWorkers)


def attempt(*arguments):
    """Run the command in this process and return it finished, whatever its exit status."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace") for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err), _log_restored():
        try:
            execute(list(map(str, arguments)))
            status = 0
        except SystemExit as ended:
            status = ended.code or 0
    return subprocess.CompletedProcess(arguments, status, *map(_text_of, (out, err)))


def attempt_apart(*arguments, command=COMMAND, **options):
    """Run the command as `attempt` does, but in a process of its own."""
    line = [*command, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8", **options)


def printed(*arguments, by=attempt):
    """Return the command's output. A run that read only some of its input still counts."""
    done = by(*arguments)
    if done.returncode not in (0, PARTLY_READ):
        raise RuntimeError(f"{arguments[0]} exited {done.returncode}: {done.stderr[-400:]}")
    return done.stdout


def result(*arguments):
    return json.loads(printed(*arguments, "--format", "json"))


def claims_from(*arguments):
    return [fact["claim"] for fact in result(*arguments)["facts"]]


def _text_of(stream):
    stream.flush()
    return stream.buffer.getvalue().decode()


@contextmanager
def _log_restored():
    """Restore the logger afterwards, because --verbose changes it."""
    handlers, level, propagates = list(LOGGER.handlers), LOGGER.level, LOGGER.propagate
    try:
        yield
    finally:
        LOGGER.handlers, LOGGER.propagate = handlers, propagates
        LOGGER.setLevel(level)
