"""A progress bar on stderr, shown only to a terminal that no log is written to."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from factmine.settings import Progress
from factmine_ingest.debug_log import is_logging


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Start the bar at the first count, so that workers can be forked before its thread runs."""
    if is_logging() or not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    with ExitStack() as stack:
        started = cache(lambda: stack.enter_context(_bar()))
        yield lambda stage, done, total: started()(stage, done, total)


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    stderr = console.Console(stderr=True)
    with progress.Progress(*columns, console=stderr, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )
