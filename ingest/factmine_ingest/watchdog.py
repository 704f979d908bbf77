"""End a worker that is stuck in native code, leaving word of the page it was on."""

import faulthandler
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

_HEAD = b"%9d %9d\n"
_SLACK = 0.05
"""The share of a limit that is added to it. Setting the timer starts a thread, and so is spared
while the time that is left is still within this share of the limit."""
_trail: BinaryIO | None = None
_deadline = 0.0


@contextmanager
def watching(trail: Path) -> Iterator[None]:
    """Arm `allow` in this process. Only a disposable worker should do so."""
    global _trail, _deadline
    with trail.open("wb", buffering=0) as _trail:
        _trail.write(_HEAD % (0, 0))
        # A crash in native code then leaves its traceback too.
        is_ours = not faulthandler.is_enabled()
        if is_ours:
            faulthandler.enable(_trail, all_threads=False)
        try:
            yield
        finally:
            if is_ours:
                faulthandler.disable()
            faulthandler.cancel_dump_traceback_later()
            _trail, _deadline = None, 0.0


def allow(seconds: float, page: int = 0) -> None:
    """Exit unless the next call comes in time. The timer is a C thread, so it needs no GIL."""
    global _deadline
    if _trail is None:
        return
    _trail.seek(0, os.SEEK_SET)
    _trail.write(_HEAD % (page, seconds))
    now, longest = time.monotonic(), seconds * (1 + _SLACK)
    if not seconds <= _deadline - now <= longest:
        _deadline = now + longest
        faulthandler.dump_traceback_later(longest, exit=True, file=_trail)


def last_words(trail: Path) -> tuple[int, int | None, str]:
    """Return a dead worker's page (or 0), its time limit if that ended it, and its traceback."""
    head, _, rest = (trail.read_bytes() if trail.exists() else b"").partition(b"\n")
    page, seconds = map(int, head.split() or (0, 0))
    return page, seconds if rest.startswith(b"Timeout") else None, rest.decode(errors="replace")
