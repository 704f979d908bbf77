"""Sort the lines of a log into kinds: one wording, with its variable parts left out, at one level.

Lines with the same words have one shape, which is worked out in bulk. Only the first line of each
shape is then read closely.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import numpy

from factmine_extract.logs.levels import MESSAGE_KEY, Gravity, said_in
from factmine_extract.logs.routine import Ids, Routine
from factmine_extract.text.languages import WORDS
from factmine_ingest.bulk.line_file import LineFile, decode

LONGEST_LINE = 4000
_SHAPES_PER_GRAIN = 20_000
"""After each so many shapes, new ones are told apart by fewer of their words."""
_ANY = "*"
_MOST_WORDS = 24
_VARIED = 4
"""If this many words fill one place in lines that are otherwise alike, it holds a variable."""
_KEPT_QUOTE = re.compile(rf'\b{MESSAGE_KEY}="((?:\\.|[^"\\])*)"')
_QUOTED = re.compile(r""""[^"]*"|(?<!\w)'[^']*'|\[[^\]]*\]|(?<==)\S+""")
_VARIABLE = re.compile(r"[\d/\\@*]|\w\.\w+\.[a-z]+\W*$|^\W*$|(?<![^\W_])[a-f]{5,}\b")
"""The last form is a hexadecimal id that happens to have no digit."""
_CALENDAR = frozenset(WORDS.words("logs.calendar"))
_RESTART = re.compile(WORDS.pattern("logs.restart"), re.IGNORECASE)
Wording = tuple[str, ...]


@dataclass(slots=True)
class LineKind:
    template: int
    """The same for one wording at any level."""
    gravity: Gravity
    status: str
    is_restart: bool
    first: int
    count: int = 0


class LineKinds:
    def __init__(self, file: LineFile, routine: Routine, spool: IO[bytes]) -> None:
        self._spool = spool
        self._starts: list[int] = []
        self.all: list[LineKind] = []
        self._of_shape = self._sorted(file, *self._shapes(routine))

    def windows(self) -> Iterator[tuple[int, Ids]]:
        """Yield the number of each window's first line, and the kind of each of its lines."""
        self._spool.seek(0)
        for first in self._starts:
            yield first, self._of_shape[numpy.load(self._spool)]

    def grave(self) -> set[int]:
        """Return the kinds above the calm levels, unless a level is strewn over calm messages."""
        calm: Counter[tuple[int, str]] = Counter()
        for kind in self.all:
            calm[kind.template, kind.status] += 0 if kind.gravity else kind.count
        grave = {number: kind for number, kind in enumerate(self.all) if kind.gravity}
        strewn = {
            number
            for number, kind in grave.items()
            if kind.gravity < Gravity.FATAL and calm[kind.template, kind.status] > 5 * kind.count
        }
        levels = Counter(grave[number].gravity for number in strewn)
        return grave.keys() - {number for number in strewn if levels[grave[number].gravity] > 3}

    def _shapes(self, routine: Routine) -> tuple[list[int], list[int]]:
        """Return the first line of each shape, and how many lines have that shape."""
        known: dict[int, int] = {}
        firsts: list[int] = []
        counts: list[int] = []
        for first, grains in routine.shapes():
            keys = grains[min(len(known) // _SHAPES_PER_GRAIN, len(grains) - 1)]
            distinct, places, inverse, sizes = numpy.unique(
                keys, return_index=True, return_inverse=True, return_counts=True
            )
            numbers = [known.setdefault(key, len(known)) for key in distinct.tolist()]
            for number, place, size in zip(numbers, places.tolist(), sizes.tolist(), strict=True):
                if number == len(firsts):
                    firsts.append(first + place)
                    counts.append(0)
                counts[number] += size
            numpy.save(self._spool, numpy.array(numbers, numpy.int32)[inverse])
            self._starts.append(first)
        return firsts, counts

    def _sorted(self, file: LineFile, firsts: list[int], counts: list[int]) -> Ids:
        shape_at = {first: shape for shape, first in enumerate(firsts)}
        read = []
        for number, line in picked(file, numpy.array(sorted(firsts), numpy.int64)):
            said = said_in(line)
            is_restart = bool(_RESTART.search(said.message))
            read.append((number, _wording(said.message), (said.gravity, said.status, is_restart)))
        templates = _templates({wording for _, wording, _ in read})
        numbers: dict[tuple[int, Gravity, str, bool], int] = {}
        of_shape = numpy.zeros(len(firsts), numpy.int64)
        for first, wording, traits in read:
            key = templates[wording], *traits
            if key not in numbers:
                numbers[key] = len(self.all)
                self.all.append(LineKind(*key, first))
            self.all[numbers[key]].count += counts[shape_at[first]]
            of_shape[shape_at[first]] = numbers[key]
        return of_shape


def picked(file: LineFile, numbers: Ids) -> Iterator[tuple[int, str]]:
    """Yield the start of each of these lines, in one pass. The numbers must ascend."""
    for window in file.windows() if len(numbers) else ():
        ends = numpy.flatnonzero(numpy.frombuffer(window.data, numpy.uint8) == ord("\n"))
        low, high = numpy.searchsorted(numbers, (window.first, window.first + len(ends)))
        for number in numbers[low:high].tolist():
            at = number - window.first
            start = ends[at - 1] + 1 if at else 0
            yield number, decode(window.data[start : min(ends[at], start + LONGEST_LINE)])
        if high == len(numbers):
            return


def _wording(message: str) -> Wording:
    words: list[str] = []
    for word in _QUOTED.sub(f" {_ANY} ", _KEPT_QUOTE.sub(r"\1", message)).split():
        if not (_VARIABLE.search(word) or word.lower() in _CALENDAR):
            words.append(word)
        elif words and words[-1] != _ANY:
            words.append(_ANY)
    return tuple(words[:_MOST_WORDS])


def _templates(wordings: set[Wording]) -> dict[Wording, int]:
    general = {wording: wording for wording in wordings}
    for place in reversed(range(_MOST_WORDS)):
        fillers: defaultdict[Wording, set[str]] = defaultdict(set)
        opened = {
            wording: (*template[:place], _ANY, *template[place + 1 :])
            for wording, template in general.items()
            if len(template) > max(place, 2)
        }
        for wording, rest in opened.items():
            fillers[rest].add(general[wording][place])
        for wording, rest in opened.items():
            is_varied = len(fillers[rest]) >= _VARIED or _ANY in fillers[rest]
            if is_varied and len(rest) - rest.count(_ANY) > 1:
                general[wording] = rest
    numbers: dict[Wording, int] = {}
    return {
        wording: numbers.setdefault(general[wording], len(numbers)) for wording in sorted(general)
    }
