"""A pool of processes in which a crash or a hang costs one task."""

import tempfile
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from threading import Event, Lock
from typing import Any, Protocol, TypeVar, cast

from factmine.runtime.pools import POOLS, Pool
from factmine.runtime.worker_side import run_watched
from factmine_ingest import watchdog
from factmine_ingest.debug_log import emit, log
from factmine_ingest.gaps import RESAVE, Gap

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Lost:
    """A task that ended its worker."""

    gap: Gap
    page: int
    """The page that it was on, or 0."""


class Executor(Protocol):
    """Local processes, or a cluster. A task's `Path` arguments are files that it may read."""

    size: int

    def run(self, task: Callable[..., T], *arguments: object) -> T | Lost: ...

    def close(self) -> None: ...


class Workers:
    """Worker processes. They start on first use, so that a run from the cache starts none."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._pool: Pool | None = None
        self._unfinished: set[Future[Any]] = set()
        self._trails = tempfile.TemporaryDirectory(prefix="factmine-", ignore_cleanup_errors=True)
        self._numbers = count()
        self._lock = Lock()
        self._closed = Event()

    def run(self, task: Callable[..., T], *arguments: object) -> T | Lost:
        """Wait for a task. Several threads may be waiting at once."""
        from pebble import ProcessExpired

        with self._lock:
            if self._closed.is_set():
                raise CancelledError
            self._pool = self._pool or POOLS.take(self.size)
            trail = Path(self._trails.name, str(next(self._numbers)))
            call = [trail, task, *arguments]
            future = self._pool.processes.schedule(run_watched, call)
            self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        # A stopped pool never settles its futures, so closing must end the wait.
        while not self._closed.is_set():
            try:
                results, notes = future.result(timeout=0.2)
            except TimeoutError:
                continue
            except ProcessExpired:
                return _lost(trail)
            except BrokenExecutor:  # As a pool may seem to be while it is stopped.
                if self._closed.is_set():
                    break
                raise
            call.clear()  # The pool keeps its last task, which may hold a large document.
            trail.unlink(missing_ok=True)
            emit(notes)
            return cast(T, results.pop())
        raise CancelledError

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            pool, self._pool = self._pool, None
        if pool and all(future.done() for future in self._unfinished.copy()):
            POOLS.give_back(pool)
        elif pool:
            pool.stop()
        self._trails.cleanup()


def _lost(trail: Path) -> Lost:
    page, seconds, trace = watchdog.last_words(trail)
    cause = f"took over {seconds} s to read" if seconds else "crashed its reader"
    log(cause, page, trace)
    return Lost(Gap(cause, RESAVE), page)
