"""A log or a transcript as windows of lines, with an index from line numbers to byte offsets."""

import codecs
import gzip
import io
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

import stringzilla

from factmine_ingest import limits, watchdog
from factmine_ingest.gaps import Gap, damaged
from factmine_ingest.readers.decoding import read_text

_WINDOW = limits.MEGABYTE
_LONG = Gap(
    f"is read only in its first {limits.LINE_BYTES // limits.MEGABYTE} MB", "break up the line"
)
_BINARY = Gap("holds binary bytes, and is read around them", "check what wrote it")


@dataclass(frozen=True, slots=True)
class Window:
    first: int
    """The number of its first line."""
    data: bytes
    """Whole lines, each ending in a line feed."""

    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")[:-1]


def count_feeds(data: bytes, start: int = 0, end: int | None = None) -> int:
    return int(stringzilla.count(data, b"\n", start, len(data) if end is None else end))


def decode(line: bytes) -> str:
    return line.decode("utf-8-sig", "replace").rstrip("\r")


class LineFile:
    """A plain or gzipped file. A pass over its windows builds the index, and finds its gaps."""

    def __init__(self, path: Path, on_window: Callable[[int], None] | None = None) -> None:
        """`on_window` is told the number of each window's first line."""
        self.path, self._on_window = path, on_window
        self._firsts, self._offsets = array("q", [1]), array("q", [0])
        self._total: int | None = None
        self._faults: dict[Gap, set[int]] = {}

    @property
    def gaps(self) -> list[Gap]:
        return [Gap(g.cause, g.remedy, tuple(sorted(lines))) for g, lines in self._faults.items()]

    def note(self, gap: Gap, *lines: int) -> None:
        self._faults.setdefault(gap, set()).update(lines)

    def count(self) -> int:
        if self._total is None:
            for _ in self.windows(self._firsts[-1]):
                pass
        return self._total or 0

    def windows(self, from_line: int = 1) -> Iterator[Window]:
        """Yield windows from the one that holds `from_line`, or the last indexed before it."""
        at = bisect_right(self._firsts, from_line) - 1
        first = self._firsts[at]
        with self._open() as file:
            file.seek(self._offsets[at])
            while data := self._next(file, first):
                watchdog.allow(limits.FILE_SECONDS)
                if self._on_window:
                    self._on_window(first)
                window, first = Window(first, data), first + count_feeds(data)
                if first > self._firsts[-1]:
                    self._firsts.append(first)
                    self._offsets.append(file.tell())
                yield window
        self._total = first - 1

    def rows(self) -> Iterator[tuple[int, bytes]]:
        for window in self.windows():
            yield from enumerate(window.lines(), window.first)

    def read(self, numbers: Iterable[int]) -> dict[int, bytes]:
        """Return the given lines by number, leaving out those that do not exist."""
        wanted, by_number = sorted(set(numbers), reverse=True), {}
        while wanted:
            for window in self.windows(wanted[-1]):
                end = window.first + count_feeds(window.data)
                lines = window.lines() if wanted[-1] < end else []
                while wanted and wanted[-1] < end:
                    number = wanted.pop()
                    by_number[number] = lines[number - window.first]
                # Seeking anew in a gzipped file would unpack it from its start.
                if not wanted or (lines and not self._is_packed):
                    break
            else:
                break
        return by_number

    @property
    def _is_packed(self) -> bool:
        return self.path.suffix.lower() == ".gz"

    def _open(self) -> IO[bytes]:
        file = cast(IO[bytes], gzip.open(self.path)) if self._is_packed else self.path.open("rb")  # noqa: SIM115
        if self._is_packed or file.read(2) not in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            return file
        # PowerShell writes its logs in UTF-16.
        file.close()
        return io.BytesIO(read_text(self.path).encode())

    def _next(self, file: IO[bytes], first: int) -> bytes:
        data = b""
        try:
            while len(data) < _WINDOW and (more := file.read1(_WINDOW)):  # type: ignore[attr-defined]
                data += more
            if data and not data.endswith(b"\n"):
                data += file.readline(limits.LINE_BYTES)
            if len(data) >= limits.LINE_BYTES and not data.endswith(b"\n"):
                self.note(_LONG, first + count_feeds(data))
                while (rest := file.readline(_WINDOW)) and not rest.endswith(b"\n"):
                    pass
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            self.note(damaged(error))
        position = data.find(b"\0")
        while position >= 0:
            self.note(_BINARY, first + count_feeds(data, 0, position))
            end = data.find(b"\n", position)
            position = data.find(b"\0", end) if end >= 0 else -1
        return data if data.endswith(b"\n") or not data else data + b"\n"
