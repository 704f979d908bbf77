"""Start worker processes, and keep idle ones a short while: starting outlasts a small job."""

import atexit
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, Timer
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pebble import ProcessPool

IDLE_SECONDS = 15
_POLL_SECONDS = 0.01
"""How long pebble's threads sleep. Each must wake once before a pool has stopped."""


@dataclass(frozen=True, slots=True)
class Pool:
    processes: "ProcessPool"
    size: int
    inherited: tuple[int, str, dict[str, str]]

    def stop(self) -> None:
        # A fork of the process that started it has only a copy.
        if self.inherited[0] == os.getpid():
            self.processes.stop()
            self.processes.join()


class Pools:
    def __init__(self) -> None:
        self.may_fork = False
        """Only the command sets this.

        In another program, a fork would copy its files and patches."""
        self._idle: tuple[Pool, Timer] | None = None
        self._lock = Lock()

    def take(self, size: int) -> Pool:
        if pool := self._take_idle():
            if (pool.size, pool.inherited) == (size, _inherited()) and pool.processes.active:
                return pool
            pool.stop()
        return self._start(size, None)

    def give_back(self, pool: Pool) -> None:
        """Keep a pool for the next run. It must have no task under way."""
        from multiprocessing import parent_process

        # A child of `multiprocessing` waits for its own children, and runs no exit handler.
        if parent_process() is not None:
            pool.stop()
            return
        timer = Timer(IDLE_SECONDS, self.stop_idle)
        timer.daemon = True
        with self._lock:
            earlier, self._idle = self._idle, (pool, timer)
            timer.start()
        if earlier:
            earlier[1].cancel()
            earlier[0].stop()

    def fork_ahead(self, size: int, first: Path) -> None:
        """Forks need not import again what this process has, but are only safe before threads."""
        if self.may_fork and _has_one_thread():
            self.give_back(self._start(size, first))

    def stop_idle(self) -> None:
        if pool := self._take_idle():
            pool.stop()

    def _take_idle(self) -> Pool | None:
        with self._lock:
            idle, self._idle = self._idle, None
        if idle is None:
            return None
        idle[1].cancel()
        return idle[0]

    def _start(self, size: int, first: Path | None) -> Pool:
        import multiprocessing.resource_tracker

        from loky.backend import get_context, resource_tracker
        from pebble import CONSTS, ProcessPool

        from factmine.runtime.worker_side import start_worker

        CONSTS.sleep_unit = _POLL_SECONDS
        # Starting a tracker unblocks Ctrl-C, so it must not be left to the first worker's launch.
        resource_tracker.ensure_running()
        if os.name == "posix":
            multiprocessing.resource_tracker.ensure_running()
        # loky's processes neither fork nor re-run the caller's script, so it needs no main guard.
        fresh = get_context("loky")

        def process(**arguments: object) -> object:
            """Fork if that is safe. A lost worker is replaced among threads, and so afresh."""
            is_forked = self.may_fork and _has_one_thread()
            kind: Any = multiprocessing.get_context("fork") if is_forked else fresh
            return kind.Process(**arguments)

        context: Any = SimpleNamespace(Process=process, Pipe=fresh.Pipe, RLock=fresh.RLock)
        processes = ProcessPool(size, initializer=start_worker, initargs=[first], context=context)
        with _deaf_to_interrupts():
            _ = processes.active  # Asking starts it.
        # Registered last, it runs before the handlers of pebble and of multiprocessing.
        atexit.unregister(self.stop_idle)
        atexit.register(self.stop_idle)
        return Pool(processes, size, _inherited())


POOLS = Pools()


def _inherited() -> tuple[int, str, dict[str, str]]:
    """Return what a worker inherits from the process that starts it."""
    return os.getpid(), str(Path.cwd()), dict(os.environ)


def _has_one_thread() -> bool:
    """Count native libraries' threads too. Only Linux tells, and only there is a fork safe."""
    threads = Path("/proc/self/task")
    return sys.platform == "linux" and threads.is_dir() and len(list(threads.iterdir())) == 1


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Workers inherit this, so Ctrl-C cannot catch one that is still starting."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
