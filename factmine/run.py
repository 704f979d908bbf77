"""What every job starts with: its files, the ledger, the cache and the workers."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Self, TypeVar

from factmine.cache import Cache, cache_folder
from factmine.conversion import Converter
from factmine.errors import FactmineError, UsageError
from factmine.settings import Settings
from factmine.workers import Workers
from factmine_facts.coverage import Entry, Ledger
from factmine_facts.evidence import Converted
from factmine_ingest.discovery import Source, discover

PathLike = str | os.PathLike[str]
T = TypeVar("T")
R = TypeVar("R")


class Run:
    def __init__(
        self, paths: Sequence[PathLike], settings: Settings | None, excluding: Path | None = None
    ) -> None:
        """`excluding` is a folder of output, which may lie inside the input."""
        self.settings = settings = settings or Settings()
        self.sources = _find_sources(paths, excluding)
        self.ledger = Ledger(source.name for source in self.sources)
        self.cache = Cache(cache_folder() if settings.cache else None)
        self.workers = Workers(settings.workers)
        self._pools: list[ThreadPoolExecutor] = []
        self._steps: dict[str, tuple[int, int]] = {}
        self._lock = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.workers.close()
        for pool in self._pools:
            pool.shutdown(wait=False, cancel_futures=True)

    def documents(self) -> Iterator[tuple[Source, Converted, Entry]]:
        """Each file in order, converted and entered in the ledger."""
        size = self.settings.workers
        converter = Converter(self.settings.read_options(), self.workers, self.cache, size)

        def convert(source: Source) -> Converted:
            return converter.convert(
                source, lambda found, done: self._count("Reading", found, done)
            )

        for source, converted in zip(
            self.sources, self.each("Reading", convert, self.sources), strict=True
        ):
            yield source, converted, self.ledger.enter(source.name, converted.document)

    def each(
        self, stage: str, work: Callable[[T], R], items: Sequence[T], threads: int | None = None
    ) -> Iterator[R]:
        """Map in threads and in order, running only a little ahead of the consumer."""
        threads = threads or 2 * self.settings.workers
        pool = ThreadPoolExecutor(threads)
        self._pools.append(pool)
        self._count(stage, len(items), 0)
        pending: deque[Future[R]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            pending[-1].add_done_callback(lambda _: self._count(stage, 0, 1))
            if len(pending) > 8 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _count(self, stage: str, found: int, done: int) -> None:
        with self._lock:
            before = self._steps.get(stage, (0, 0))
            self._steps[stage] = steps = before[0] + done, before[1] + found
            if self.settings.progress and steps[1]:
                self.settings.progress(stage, *steps)


def _find_sources(paths: Iterable[PathLike], excluding: Path | None) -> list[Source]:
    named = [Path(path).expanduser() for path in paths]
    if not named:
        raise UsageError("name at least one file or folder")
    for path in named:
        if not os.path.lexists(path):
            raise FactmineError(f"{path}: no such file or folder; check the path")
    if sources := discover(named, excluding):
        return sources
    raise FactmineError(f"{', '.join(map(str, named))}: no files there; name a folder of documents")
