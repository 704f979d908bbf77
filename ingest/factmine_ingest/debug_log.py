"""The debug log, by file and page. A worker's notes travel back with its result."""

import logging
import textwrap
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

LOGGER = logging.getLogger("factmine")
_source: ContextVar[str] = ContextVar("source", default="")
_held: ContextVar["list[LogNote] | None"] = ContextVar("held", default=None)


@dataclass(frozen=True, slots=True)
class LogNote:
    message: str
    page: int
    trace: str


def is_logging() -> bool:
    return LOGGER.isEnabledFor(logging.DEBUG)


def log(message: str, page: int = 0, trace: BaseException | str = "") -> None:
    held = _held.get()
    if held is None and not is_logging():
        return
    if isinstance(trace, BaseException):
        trace = "".join(traceback.format_exception(trace))
    note = LogNote(message, page, trace)
    if held is None:
        emit([note])
    else:
        held.append(note)


def emit(notes: Iterable[LogNote]) -> None:
    """Log notes. The traceback joins the message, since `exc_info` is printed unescaped."""
    source = _source.get()
    for note in notes:
        place = f"{source}#page={note.page}" if note.page else source
        head = _escaped(f"{place}: {note.message}" if place else note.message)
        # Indented, so that a line of a document cannot pass for a line of the log.
        trace = textwrap.indent("\n".join(map(_escaped, note.trace.rstrip().split("\n"))), "    ")
        where = {"source": source or None, "page": note.page or None}
        LOGGER.debug("%s", f"{head}\n{trace}".rstrip(), extra=where)


@contextmanager
def logging_about(source: str) -> Iterator[None]:
    """Attribute to one file what this thread logs, and what the workers that it awaits log."""
    token = _source.set(source)
    try:
        yield
    finally:
        _source.reset(token)


@contextmanager
def holding_notes() -> Iterator[list[LogNote]]:
    """Collect notes in a worker, which lacks the caller's handlers and may be remote."""
    notes: list[LogNote] = []
    token = _held.set(notes)
    try:
        yield notes
    finally:
        _held.reset(token)


def _escaped(text: str) -> str:
    """Escape control characters, which a file's name or an error's message may hold."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
