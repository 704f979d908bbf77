"""Learn which words follow which in a log, and find the lines that break the pattern.

Tokens that hold a digit are dropped, and a run of rare words becomes a wildcard. A template is
then a chain of common steps from word to word. A line is odd if it takes a step that the log
hardly ever takes, unless that step is at a place where the log is always varied.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import isqrt
from string import ascii_letters, ascii_lowercase, digits
from typing import IO
from zlib import crc32

import numpy
from numpy.typing import NDArray

from factmine_extract.logs.levels import alarm_words, spelled_out
from factmine_extract.text.languages import WORDS
from factmine_ingest.bulk.line_file import LineFile

Ids = NDArray[numpy.int64]
_BITS = 22
_MASK = (1 << _BITS) - 1
_END = 0
_SPELLING = bytes(
    ord(chr(b).lower())
    if chr(b) in ascii_letters + digits + "\n"
    else ord("q")
    if chr(b) in "-_"
    else ord(ascii_lowercase[b % 26])
    if b > 127
    else 32
    for b in range(256)
)
_HEX = re.compile(rb"[a-fq]{4,}|[a-z]+q[a-f]{5,}")
_LONGEST_RUN = 3
_SHORT_LOG = 20_000
"""In a log of fewer lines, every word counts towards a line's shape."""


def words_of(data: bytes) -> list[bytes]:
    data = spelled_out(data)
    return list(filter(bytes.isalpha, data.translate(_SPELLING).replace(b"\n", b" END ").split()))


def _ids(words: list[bytes]) -> Ids:
    """Hash the words, so that memory use is the same for any vocabulary."""
    hashes = numpy.fromiter(map(crc32, words), numpy.int64, len(words))
    return numpy.where(hashes == crc32(b"END"), _END, numpy.maximum(hashes & _MASK, 1))


class Routine:
    def __init__(self, file: LineFile, spool: IO[bytes]) -> None:
        self._file, self._spool = file, spool
        self._counts = numpy.zeros(_MASK + 1, numpy.int64)
        self._rare = 0
        self._firsts = self._count_words()

    def odd_lines(self) -> dict[int, int]:
        """Map the number of each odd line to how many odd steps it takes."""
        steps: Counter[int] = Counter()
        for keys, _ in self._steps():
            distinct, counts = numpy.unique(keys, return_counts=True)
            steps.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))
        odd_steps = numpy.array(list(self._odd_steps(steps)), numpy.int64)
        odd: Counter[int] = Counter()
        for keys, lines in self._steps():
            odd.update(lines[numpy.isin(keys, odd_steps)].tolist())
        return odd

    def shapes(self) -> Iterator[tuple[int, tuple[Ids, ...]]]:
        """Yield each window's first line number, and ever coarser hashes of its lines' words."""
        alarms = numpy.zeros(_MASK + 1, bool)
        alarms[_ids(alarm_words())] = True
        self._spool.seek(0)
        for first in self._firsts:
            ids = numpy.load(self._spool).astype(numpy.int64)
            starts = numpy.concatenate(([0], numpy.flatnonzero(ids == _END)[:-1] + 1))
            # Mixed, so that the sums of different words differ.
            mixed = ids * 0x5851F42D4C957F2D
            mixed = (mixed ^ (mixed >> 29)) * 0x2545F4914F6CDD1D
            is_alarm = alarms[ids]
            is_rare = (self._counts[ids] <= self._rare) & ~is_alarm
            every, rare, grave, rare_words = (
                numpy.add.reduceat(values, starts)
                for values in (mixed, mixed * is_rare, mixed * is_alarm, is_rare.astype(int))
            )
            is_told = (grave != 0) | (rare_words > 1) | (self._file.count() < _SHORT_LOG)
            yield first, (numpy.where(is_told, every, every - rare), every - rare, grave)

    def is_chance(self, line: bytes) -> bool:
        """Tell whether a line's only rare words are ids that happen to have no digit."""
        words = words_of(line + b"\n")
        rare = {w for w, n in zip(words, self._counts[_ids(words)], strict=True) if n <= self._rare}
        jumbled = {
            w.lower()
            for w in re.findall(rb"\b\w*(?:[a-z][A-Z]{2}|[A-Z][a-z][A-Z][a-z]?[A-Z])\w*", line)
        }
        return bool(rare) and all(_HEX.fullmatch(word) or word in jumbled for word in rare)

    def _count_words(self) -> list[int]:
        firsts = []
        calendar = _ids([word.encode() for word in WORDS.words("logs.calendar")])
        for window in self._file.windows():
            ids = _ids(words_of(window.data))
            ids = ids[~numpy.isin(ids, calendar)]
            numpy.add.at(self._counts, ids, 1)
            numpy.save(self._spool, ids.astype(numpy.int32))
            firsts.append(window.first)
        lines = self._file.count()
        self._rare = 1 if lines < 100 else max(isqrt(lines) // 30, min(lines // 100, 6), 2)
        self._counts[_END] = lines + self._rare
        self._counts[calendar] = lines
        return firsts

    def _steps(self) -> Iterator[tuple[Ids, Ids]]:
        """Yield the steps of each window, and the line of each step.

        A step is a common word, the number of rare words after it, and the next common word.
        """
        self._spool.seek(0)
        for first in self._firsts:
            ids = numpy.concatenate(([_END], numpy.load(self._spool))).astype(numpy.int64)
            places = numpy.flatnonzero(self._counts[ids] > self._rare)
            common, runs = ids[places], numpy.minimum(numpy.diff(places) - 1, _LONGEST_RUN)
            keys = (common[:-1] << (_BITS + 2)) | (runs << _BITS) | common[1:]
            yield keys, first - 1 + numpy.cumsum(common[:-1] == _END)

    def _odd_steps(self, steps: Counter[int]) -> Iterator[int]:
        rare = self._rare
        wildcards: Counter[tuple[int, int, int]] = Counter()
        spread: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for key, count in steps.items():
            before, run, after = _parts(key)
            for side in ((0, before), (1, after)):
                wildcards[*side, run] += count
                spread[side] += [] if run else [count]
        # Where many neighbours are fairly rare, a rare one is only the end of the tail.
        thinning = {side: sum(rare < n <= 5 * rare for n in ns) for side, ns in spread.items()}
        for key, count in steps.items():
            before, run, after = _parts(key)
            sides = (0, before), (1, after)
            if run:
                is_open = count > max(3 * rare, 4) or any(
                    (word != _END and thinning[side, word] >= 5)
                    or (
                        word != _END
                        and wildcards[side, word, run] > max(4 * rare, self._counts[word] / 50)
                    )
                    for side, word in sides
                )
            else:
                is_open = count > rare or any(
                    thinning[side] > 1 or self._counts[side[1]] < 20 * rare for side in sides
                )
            if not is_open:
                yield key


def _parts(key: int) -> tuple[int, int, int]:
    return key >> (_BITS + 2), (key >> _BITS) & 3, key & _MASK
