"""Bursts and silences, from the times of evenly spaced lines."""

from collections.abc import Iterator
from itertools import pairwise

import numpy

from factmine_extract.logs.line_kinds import LineKinds, picked
from factmine_extract.logs.oddities import Oddity, OddLines
from factmine_extract.logs.stamps import stamp_of
from factmine_ingest.bulk.line_file import LineFile

_SAMPLES, _FEWEST_SAMPLES = 10_000, 50
_MOST_SILENCES, _SHORTEST_SILENCE = 5, 5.0
_PERIODS, _FEWEST_PERIODS = 2000, 20
_MOST_KINDS, _SMALLEST_BURST = 500, 20


class Pace:
    def __init__(self, file: LineFile) -> None:
        self._file = file
        self._stride = file.count() // _SAMPLES + 1
        timed = self._timed([*range(1, file.count(), self._stride), file.count()])
        self._lines = numpy.array([number for number, _ in timed], numpy.int64)
        self._times = numpy.array([seconds for _, seconds in timed])
        steps = numpy.diff(self._times)
        # Lines that are not in the order of time have no pace.
        self._is_known = len(timed) >= _FEWEST_SAMPLES and (steps < -1).mean() < 0.02
        self._steps = numpy.maximum(steps, 0)

    def silences(self) -> Iterator[OddLines]:
        """Yield the line that ends each silence. Pauses that recur are routine."""
        if not self._is_known:
            return
        longest = numpy.argsort(-self._steps, kind="stable")
        usual = self._steps[longest[max(_MOST_SILENCES, len(longest) // 100)]]
        least = max(_SHORTEST_SILENCE, 10 * usual / self._stride, usual / 2)
        for at in longest[:_MOST_SILENCES]:
            if self._steps[at] >= max(least, 1.5 * usual):
                timed = self._timed(list(range(self._lines[at], self._lines[at + 1] + 1)))
                pause, number = max((b[1] - a[1], b[0]) for a, b in pairwise(timed))
                if pause >= least:
                    note = f"nothing was logged for {pause:,.0f} s before it"
                    yield OddLines(Oddity.SILENCE, note).add([number])

    def bursts(self, kinds: LineKinds, among: set[int]) -> list[OddLines]:
        """Find the lines of a kind in periods when it comes ten times as fast as usual."""
        if not self._is_known:
            return []
        chosen = sorted(among, key=lambda number: -kinds.all[number].count)[:_MOST_KINDS]
        rows = numpy.full(len(kinds.all), len(chosen))
        rows[chosen] = range(len(chosen))
        elapsed = numpy.concatenate(([0], numpy.cumsum(self._steps)))
        width = max(elapsed[-1] / _PERIODS, 1)
        counts = numpy.zeros((len(chosen) + 1, _PERIODS + 1), numpy.int64)

        def cells() -> Iterator[tuple[int, numpy.ndarray, numpy.ndarray]]:
            for first, kind_ids in kinds.windows():
                times = numpy.interp(first + numpy.arange(len(kind_ids)), self._lines, elapsed)
                yield first, rows[kind_ids], (times / width).astype(int)

        for _, row, period in cells():
            numpy.add.at(counts, (row, period), 1)
        active = counts[:, counts.any(axis=0)]
        if active.shape[1] < _FEWEST_PERIODS:
            return []
        usual = numpy.quantile(active, 0.9, axis=1, keepdims=True)
        is_hot = counts >= numpy.maximum(10 * usual, _SMALLEST_BURST)
        is_hot[-1] = False
        groups = {}
        for hot in numpy.flatnonzero(is_hot.any(axis=1)).tolist():
            note = f"up to about {counts[hot].max():,} in {width:,.0f} s"
            rate = f"up to {numpy.ceil(usual[hot, 0]):,.0f}" if usual[hot, 0] else "none"
            groups[hot] = OddLines(Oddity.BURST, f"{note}; usually {rate}")
        for first, row, period in cells() if groups else ():
            places = numpy.flatnonzero(is_hot[row, period])
            for hot in numpy.unique(row[places]).tolist():
                groups[hot].add((first + places[row[places] == hot]).tolist())
        return list(groups.values())

    def _timed(self, numbers: list[int]) -> list[tuple[int, float]]:
        lines = picked(self._file, numpy.array(numbers, numpy.int64)[numpy.array(numbers) > 0])
        return [(number, stamp.seconds) for number, line in lines if (stamp := stamp_of(line))]
