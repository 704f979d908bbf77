"""Make a source of each file that lies inside another, in a temporary folder."""

import os
import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Lock

from msgspec.structs import replace

from factmine.runtime.cache import Cache, code_version
from factmine.runtime.fetching import Fetcher, has_changed, stamp_of
from factmine.runtime.paths import lies_in
from factmine.runtime.workers import Executor, Lost
from factmine_ingest import limits
from factmine_ingest.containers.members import Allowance, PastLimitError
from factmine_ingest.containers.unpacking import is_container, may_hold_members, unpack
from factmine_ingest.debug_log import logging_about
from factmine_ingest.discovery import Source
from factmine_ingest.formats import ARCHIVE, MAIL, reader_name
from factmine_ingest.gaps import Gap, inaccessible
from factmine_ingest.locators import INSIDE

_TOO_DEEP = Gap(
    f"is past the limit of {limits.CONTAINER_NESTING} files nested in one another",
    "unpack it, and name the folder",
)


class Members:
    """`workers` must share this machine's disk."""

    def __init__(
        self, workers: Executor, fetcher: Fetcher, store: Cache, password: str | None
    ) -> None:
        self._workers, self._fetcher, self._cache = workers, fetcher, store
        self._password = password
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._found: dict[Source, list[Source]] = {}
        self._numbers = count()
        self._lock = Lock()

    def at_hand(self, source: Source) -> list[Source] | None:
        """Return what `with_members` would, or None if that would take time to tell."""
        if source.gap or not is_container(source.path):
            return [source]
        if source in self._found:
            return self._found[source]
        with suppress(OSError):
            if (stamp := stamp_of(source)).size <= limits.MEGABYTE:
                if not may_hold_members(source.path):
                    return [source]
                key = self._key(source, self._fetcher.digest(source, stamp))
            else:
                key = self._key(source, stamp.marks)
            return [source] if self._cache.get(key) else None
        return None

    def with_members(self, source: Source) -> list[Source]:
        """Return the file, then all that is in it.

        An archive, like a folder, is only its members."""
        if known := self.at_hand(source):
            return known
        folder = self._new_folder()
        try:
            sources = self._unpacked(source, folder)
        except OSError as error:
            sources = [replace(source, gap=inaccessible(error))]
        except PastLimitError as error:
            shutil.rmtree(folder, ignore_errors=True)
            sources = _refused(source, error.gap)
        return self._found.setdefault(source, sources)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def _new_folder(self) -> Path:
        with self._lock:
            self._folder = self._folder or tempfile.TemporaryDirectory(prefix="factmine-")
            return Path(self._folder.name, str(next(self._numbers)))

    def _key(self, source: Source, content: str) -> tuple[str, ...]:
        """Return the cache key under which it is noted that a file holds no other."""
        return "no members", code_version("factmine_ingest"), source.path.suffix.lower(), content

    def _unpacked(self, source: Source, folder: Path) -> list[Source]:
        if not self._cache.folder:
            return self._opened(source, folder, Allowance.of(self._fetcher.local(source)), 0)[0]
        stamp = stamp_of(source)
        keys = [self._key(source, self._fetcher.digest(source, stamp))]
        sources = [source]
        if not self._cache.get(keys[0]):
            sources, _ = self._opened(source, folder, Allowance.of(self._fetcher.local(source)), 0)
        if stamp.is_settled and stamp.size > limits.MEGABYTE:
            keys.append(self._key(source, stamp.marks))
        for key in keys if sources == [source] and not has_changed(source, stamp) else ():
            self._cache.put(key, b"none")
        return sources

    def _opened(
        self, source: Source, folder: Path, allowance: Allowance, depth: int
    ) -> tuple[list[Source], Allowance]:
        path = self._fetcher.local(source)
        if source.gap or source.hidden or not may_hold_members(path):
            return [source], allowance
        with logging_about(source.name):
            outcome = self._workers.run(unpack, path, self._password, folder, allowance)
        if isinstance(outcome, Gap | Lost):
            return _refused(source, outcome if isinstance(outcome, Gap) else outcome.gap), allowance
        members, allowance = outcome
        if members and depth == limits.CONTAINER_NESTING:
            return _refused(source, _TOO_DEEP), allowance
        sources = [] if reader_name(path) == ARCHIVE else [source]
        for index, member in enumerate(members):
            name, relative = (
                outer + INSIDE + member.name for outer in (source.name, source.relative)
            )
            inner, allowance = self._opened(
                Source(name, member.path, relative, member.gap, hidden=member.hidden),
                folder / f"in{index}",
                allowance,
                depth + 1,
            )
            sources += inner
        if all(unpacked.hidden for unpacked in sources):
            sources += _refused(source, Gap("holds no files", "get a complete copy"))
        return sources, allowance


def _refused(source: Source, gap: Gap) -> list[Source]:
    """A PDF or an Office file is still read, and the gap is that of its attachments."""
    if reader_name(source.path) in (ARCHIVE, MAIL):
        return [replace(source, gap=gap)]
    return [source, _absent(source, "*", gap)]


def _absent(container: Source, name: str, gap: Gap) -> Source:
    return Source(
        container.name + INSIDE + name, Path(os.devnull), container.relative + INSIDE + name, gap
    )


def chosen(container: Source, found: list[Source], inner: str, *, alone: bool) -> list[Source]:
    """Pick the member that `inner` names and, unless it is wanted `alone`, what lies below it."""
    name = container.name + INSIDE + inner
    below = (name.rstrip("/") + "/", name + INSIDE)
    picked = [s for s in found if s.name == name or (not alone and s.name.startswith(below))]
    if [source.name for source in picked if source.hidden] == [name]:
        picked = [_absent(container, inner, Gap("is hidden", "unpack the archive, and name it"))]
    if not picked:
        gaps = (s.gap for s in found if s.gap and lies_in(name, s.name))
        picked = [_absent(container, inner, next(gaps, Gap("is not there", "check the path")))]
    start = name.rstrip("/").rfind("/") + 1
    return [replace(source, relative=source.name[start:]) for source in picked]
