"""How a caller in another thread follows the runs of one call, and cancels them."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextvars import ContextVar
from threading import Event, Thread


class Watcher:
    def __init__(self) -> None:
        self.status = "Starting"
        self._cancelled = Event()
        self._stops: list[Callable[[], None]] = []

    def on_cancel(self, stop: Callable[[], None]) -> None:
        self._stops.append(stop)

    def cancel(self) -> None:
        """Returns at once, though workers take a moment to end."""
        self._cancelled.set()
        for stop in self._stops:
            Thread(target=stop).start()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError

    def step(self, status: str) -> None:
        self.status = status
        self.check()


WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
"""The watcher of every run that is opened in this context."""
