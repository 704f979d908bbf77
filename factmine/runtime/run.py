"""What every job starts with: its files, the ledger, the cache and the workers."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NoReturn, Self, TypeVar

from msgspec.structs import replace

from factmine.errors import FactmineError, UsageError
from factmine.runtime.cache import Cache, cache_folder
from factmine.runtime.conversion import Converter
from factmine.runtime.member_sources import Members, chosen
from factmine.runtime.own_outputs import OwnOutputs
from factmine.runtime.paths import PathLike as PathLike
from factmine.runtime.paths import local_path, outermost
from factmine.runtime.pools import POOLS
from factmine.runtime.stopping import cleaning_up_on_signals
from factmine.runtime.watching import WATCHER, Watcher
from factmine.runtime.workers import Executor, Workers
from factmine.settings import ModelSettings, Settings
from factmine_facts.coverage import OUTPUTS, Account, Coverage, Ledger, passed_over
from factmine_ingest.discovery import Discovery, Source, is_passed_over
from factmine_ingest.locators import INSIDE
from factmine_ingest.read_options import Reach
from factmine_ingest.remote import StoreError, is_url, list_url

if TYPE_CHECKING:
    from factmine.runtime.model_calls import Asker, DrawPage

T = TypeVar("T")
R = TypeVar("R")


class Run:
    def __init__(
        self,
        paths: Sequence[PathLike],
        settings: Settings | None,
        model: ModelSettings | None = None,
        *,
        excluding: Path | None = None,
        apart: bool = False,
        alone: bool = False,
        reach: Reach = Reach.ALL,
    ) -> None:
        """`excluding` is a draft or a schema, which may lie inside the input. With `apart`,
        each path is one of `sets`, and may share files with the others. With `alone`, a file
        that is named comes without its attachments. `reach` is how far pictures are read at first;
        a model's calls cost too much to be made twice, so with one they all are."""
        self.settings = settings = settings or Settings()
        self.watcher = WATCHER.get() or Watcher()
        # Text that a password protects must not lie in the cache without one.
        self.cache = Cache(cache_folder() if settings.cache and not settings.password else None)
        self.asker = _asker(model, self.cache, self._picture_of) if model else None
        self.workers = _executor(settings)
        options = replace(settings.read_options(), reach=Reach.ALL if model else reach)
        self.converter = Converter(
            options, self.workers, self.cache, partial(self._count, "Reading")
        )
        # Members are written to this machine's disk, which a cluster does not share.
        self._unpackers = Workers(settings.workers) if settings.scheduler else self.workers
        self._members = Members(
            self._unpackers, self.converter.fetcher, self.cache, settings.password
        )
        self._outputs = OwnOutputs(self.converter.fetcher, self.cache)
        self.hints_met: dict[str, bool] = {}
        """Whether any file met each hint, by the notice that is shown if none does."""
        self._pools: list[ThreadPoolExecutor] = []
        self._steps: dict[str, tuple[int, int]] = {}
        self._lock, self._stopping = Lock(), Lock()
        self.watcher.on_cancel(self._stop_workers)
        groups = [[path] for path in paths] if apart else [list(paths)]
        tasks = model.task_folder if model else None
        no_input = filter(None, [excluding, tasks])
        discovery = Discovery([*settings.exclude, *no_input], settings.root)
        self._signals = ExitStack()
        self._signals.enter_context(cleaning_up_on_signals())
        try:
            self.watcher.check()
            sets = [self._list(group, discovery, alone=alone) for group in groups]
        except BaseException:
            self.__exit__()
            raise
        self.sets, hidden = _without_hidden(sets)
        self.sources = [source for sources in self.sets for source in sources]
        self.notices = list(_unread_beside_tasks(tasks, discovery)) if tasks else []
        self.notices += self._outputs.notices()
        self.ledger = self._new_ledger(discovery, hidden)

    def _new_ledger(self, discovery: Discovery, hidden: dict[str, str]) -> Ledger:
        """Start the ledger with the sources, and with the files that were passed over."""
        skipped = dict.fromkeys(discovery.ignored, "ignored by .gitignore")
        skipped |= dict.fromkeys({*self._outputs.names} - {s.name for s in self.sources}, OUTPUTS)
        skipped = dict(sorted(skipped.items()))
        skipped |= dict(discovery.hidden.values()) | hidden
        return Ledger(
            (source.name for source in self.sources),
            (passed_over(name, what) for name, what in skipped.items()),
        )

    def _picture_of(self, name: str, page: int) -> bytes | None:
        from factmine_ingest.page_images import page_png

        source = next(source for source in self.sources if source.name == name)
        path, options = self.converter.fetcher.local(source), self.settings.read_options()
        picture = self.workers.run(page_png, path, options, page)
        return picture if isinstance(picture, bytes) else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._signals:
            self._stop_workers()
            self._members.close()
            self.converter.fetcher.close()
        self.cache.trim(self.settings.cache_megabytes)
        if self.asker:
            self.asker.close()
        for pool in self._pools:
            pool.shutdown(wait=False, cancel_futures=True)
        # What a cancelled run has found is no result.
        self.watcher.check()

    def _stop_workers(self) -> None:
        with self._stopping:
            self.workers.close()
            if self._unpackers is not self.workers:
                self._unpackers.close()

    @property
    def coverage(self) -> Coverage:
        """The coverage so far. A file that no pass has reached yet is a gap."""
        return self.ledger.close()

    def coverage_from_now(self) -> Callable[[], Coverage]:
        """Track coverage for one of several questions: what another read says nothing about it."""
        return self.ledger.branch().close

    def account(self, source: str) -> Account:
        """Return what the passes so far have read of one file, and its gaps."""
        return self.ledger.account(source)

    def each(
        self,
        stage: str,
        work: Callable[[T], R],
        items: Sequence[T],
        threads: int | None = None,
        at_hand: Callable[[T], R | None] = lambda _: None,
    ) -> Iterator[R]:
        """Map in threads and in order, running only a little ahead of the consumer.

        What `at_hand` answers gets no thread: with nothing to wait for, threads only contend."""
        threads = threads or 2 * self.workers.size
        pool = ThreadPoolExecutor(threads)
        self._pools.append(pool)
        # Fork before the first count, on which a progress bar starts its thread.
        if items and isinstance(first := items[0], Source) and at_hand(items[0]) is None:
            self._fork_ahead(first)
        self._count(stage, len(items), 0)
        pending: deque[Future[R]] = deque()
        for item in items:
            self.watcher.check()
            if (known := at_hand(item)) is None:
                pending.append(pool.submit(work, item))
            else:
                pending.append(Future())
                pending[-1].set_result(known)
            pending[-1].add_done_callback(lambda _: self._count(stage, 0, 1))
            if len(pending) > 8 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _fork_ahead(self, first: Source) -> None:
        if not self.settings.scheduler and not first.remote:
            POOLS.fork_ahead(self.workers.size, first.path)

    def _list(
        self, paths: Sequence[PathLike], discovery: Discovery, *, alone: bool
    ) -> list[Source]:
        root, members = self.settings.root, self._members
        outers = {name: outermost(name, root) for name in (os.fspath(p) for p in paths)}
        whole = [name for name, outer in outers.items() if name == outer]
        sources = _find_sources(whole, discovery, root) if whole or not paths else []
        named = {_name_of(name, root) for name in whole}
        sources = self._outputs.without(sources, named)
        if not alone:
            contents = {source: members.at_hand(source) for source in sources}
            if packed := [source for source, known in contents.items() if known is None]:
                unpacked = self.each("Opening", members.with_members, packed)
                contents.update(zip(packed, unpacked, strict=True))
            sources = [
                member
                for source, inside in contents.items()
                for member in self._outputs.members_of(source, inside or [], named)
            ]
        for name, outer in outers.items():
            for container in _find_sources([outer], discovery, root) if name != outer else ():
                inner = name.removeprefix(outer + INSIDE)
                sources += chosen(container, members.with_members(container), inner, alone=alone)
        return list({source.name: source for source in sources}.values())

    def _count(self, stage: str, found: int, done: int) -> None:
        with self._lock:
            before = self._steps.get(stage, (0, 0))
            self._steps[stage] = steps = before[0] + done, before[1] + found
            if steps[1]:
                self.watcher.status = f"{stage}: {steps[0]:,} of {steps[1]:,}"
            if self.settings.progress and steps[1]:
                self.settings.progress(stage, *steps)


def _without_hidden(sets: list[list[Source]]) -> tuple[list[list[Source]], dict[str, str]]:
    """Return the sets without their hidden sources, and what each of those is, by its name."""
    hidden = {s.name: s.hidden for sources in sets for s in sources if s.hidden}
    return [[s for s in sources if not s.hidden] for sources in sets], hidden


def _name_of(path: str, root: Path | None) -> str:
    """Return the name that a source at this path would have."""
    if root is None and is_url(path):
        return path
    local = local_path(path, root)
    return Source.of(local.relative_to(root) if root else local).name


def _asker(model: ModelSettings, store: Cache, draw: "DrawPage") -> "Asker":
    from factmine.runtime.model_calls import Asker

    return Asker(model, store, draw)


def _unread_beside_tasks(folder: Path, discovery: Discovery) -> Iterator[str]:
    if os.path.realpath(folder) in discovery.left_aside and folder.is_dir():
        others = sorted(path.name for path in folder.iterdir() if not is_passed_over(path.name))
        if others:
            more = f", nor were {len(others) - 1:,} more" if others[1:] else ""
            yield (
                f"{folder} is for tasks, so {others[0]} in it was not read{more};"
                " give --tasks a folder of its own"
            )


def _executor(settings: Settings) -> Executor:
    if settings.scheduler is None:
        return Workers(settings.workers)
    from factmine.runtime.cluster import Cluster

    return Cluster(settings.scheduler)


def _find_sources(
    paths: Sequence[PathLike], discovery: Discovery, root: Path | None
) -> list[Source]:
    if not paths:
        raise UsageError("name at least one file or folder")
    named = {str(path): local_path(path, root) for path in paths if root or not is_url(path)}
    for given, path in named.items():
        if not os.path.lexists(path):
            raise FactmineError(f"{given}: no such file or folder; check the path")
    sources = discovery.find(list(named.values()))
    for url in (str(path) for path in paths if str(path) not in named):
        try:
            sources += list_url(url) or _nothing_in([url])
        except StoreError as error:
            raise FactmineError(f"{url}: {error}") from error
    if not sources and discovery.ignored:
        raise FactmineError(
            f"{discovery.ignored[0]}: a .gitignore leaves out every file here; name the files"
        )
    return sources or _nothing_in(paths)


def _nothing_in(paths: Iterable[PathLike]) -> NoReturn:
    raise FactmineError(f"{', '.join(map(str, paths))}: no files there; name a folder of documents")
