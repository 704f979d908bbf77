"""The worker's side of a task. Workers import this, so it imports little."""

import gc
import os
import signal
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from factmine.runtime.stopping import SIGNALS
from factmine_ingest import formats, watchdog
from factmine_ingest.debug_log import LogNote, holding_notes

T = TypeVar("T")


def start_worker(first: Path | None) -> None:
    """`first` is a file of the run, whose reader all workers then load at the same time."""
    # A Python handler cannot run while native code hangs.
    for stop in SIGNALS:
        signal.signal(stop, signal.SIG_DFL)
    prepare_process()
    # Whatever a library prints must not end up in the result.
    os.dup2(2, 1)
    if first and formats.is_paged(first):
        formats.paged_reader(first)


def prepare_process() -> None:
    # The workers are the parallelism; threads within each would only contend.
    for name in ("OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ[name] = "1"
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # A page makes tens of thousands of short-lived objects and few cycles.
    gc.set_threshold(100_000)


def run_watched(
    trail: Path, task: Callable[..., T], *arguments: object
) -> tuple[list[T], list[LogNote]]:
    """The result is in a list, from which the caller can take it: a pool keeps its last reply."""
    # The run removes this folder, with whatever a worker that was killed has left there.
    before, tempfile.tempdir = tempfile.tempdir, str(trail.parent)
    try:
        with watchdog.watching(trail), holding_notes() as notes:
            return [task(*arguments)], notes
    finally:
        tempfile.tempdir = before
