"""Clean up when told to stop: by default such a signal ends Python with its temporary files."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def cleaning_up_on_signals() -> Iterator[None]:
    """The block is left as by an exit, and then the signal does what it would have done.

    A program that has a handler of its own keeps it."""
    is_main = threading.current_thread() is threading.main_thread()
    taken = [stop for stop in SIGNALS if is_main and signal.getsignal(stop) is signal.SIG_DFL]
    received: list[int] = []

    def leave(number: int, frame: object) -> None:
        if not received:  # A second one must not cut the cleaning short.
            received.append(number)
            raise SystemExit(128 + number)

    for stop in taken:
        signal.signal(stop, leave)
    try:
        yield
    finally:
        for stop in taken:
            signal.signal(stop, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
