"""Measure a run's files in the workers, converting nothing."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from factmine.runtime.run import Run
from factmine.runtime.workers import Lost
from factmine_ingest.discovery import Source
from factmine_ingest.gaps import Gap, inaccessible
from factmine_ingest.measuring import Extent, measure_all

_BATCH = 25
"""How many files go in one task: handing one over takes longer than measuring it."""


def extents_of(run: Run) -> Iterator[Extent]:
    batches = [run.sources[start : start + _BATCH] for start in range(0, len(run.sources), _BATCH)]
    return chain.from_iterable(run.each("Measuring", partial(_measure, run), batches))


def _measure(run: Run, sources: list[Source]) -> list[Extent]:
    outcome: list[Extent] | Gap | None = next((s.gap for s in sources if s.gap), None)
    try:
        if outcome is None:
            paths = map(run.converter.fetcher.local, sources)
            measured = run.workers.run(measure_all, run.settings.read_options(), *paths)
            outcome = measured.gap if isinstance(measured, Lost) else measured
    except OSError as error:
        outcome = inaccessible(error)
    if not isinstance(outcome, Gap):
        return outcome
    if len(sources) == 1:
        return [Extent(gap=outcome)]
    return [extent for source in sources for extent in _measure(run, [source])]
