"""The ledger: every page, paragraph or line of every file ends in exactly one state."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum
from itertools import groupby

from pydantic import computed_field

from factmine_facts.model import Record
from factmine_ingest.document import Document, Span, unread
from factmine_ingest.gaps import Gap as IngestGap
from factmine_ingest.locators import PageBox, Unit


class State(StrEnum):
    EXAMINED = "examined"
    FILTERED_OUT = "filtered_out"
    OVER_BUDGET = "over_budget"
    FAILED = "failed"
    UNREADABLE = "unreadable"


_GRAVITY = {state: rank for rank, state in enumerate(State)}


class Gap(Record):
    source: str
    cause: str
    remedy: str
    state: State
    unit: Unit
    ranges: tuple[tuple[int, int], ...]
    """Inclusive; none if the gap concerns the file as a whole."""

    def __str__(self) -> str:
        spans = ", ".join(f"{a}-{b}" if b > a else str(a) for a, b in self.ranges)
        several = "s" if "-" in spans or "," in spans else ""
        where = f"{self.source}, {self.unit}{several} {spans}" if spans else self.source
        return f"{where}: {self.cause}; {self.remedy}"


class FileCoverage(Record):
    source: str
    unit: Unit
    total: int
    states: dict[State, int]
    """These add up to `total`."""
    read_by_ocr: int
    left_out: dict[str, int]
    """What was passed over by design, such as hidden rows and pictures with no text."""


class Coverage(Record):
    gaps: tuple[Gap, ...]
    files: tuple[FileCoverage, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        return not self.gaps


class Ledger:
    """Opened with every discovered file, so that one which nobody reports on is a gap."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._entries: dict[str, Entry | None] = dict.fromkeys(sources)

    def enter(self, source: str, document: Document) -> "Entry":
        entry = self._entries[source] = Entry(source, document)
        return entry

    def close(self) -> Coverage:
        dropped = unread(IngestGap("was never reached", "run again"))
        entries = [entry or Entry(source, dropped) for source, entry in self._entries.items()]
        return Coverage(
            gaps=tuple(gap for entry in entries for gap in entry.gaps()),
            files=tuple(entry.summary() for entry in entries),
        )


class Entry:
    """One file's units. Each counts as examined unless a graver state is recorded for it."""

    def __init__(self, source: str, document: Document) -> None:
        self._source, self._unit, self._total = source, document.unit, document.extent
        self._left_out = dict(document.left_out)
        places = (anchor.locator for anchor in document.anchors)
        self._ocr = len(
            {p.number for p in places if isinstance(p, PageBox) and p.ocr_angle is not None}
        )
        self._states = dict.fromkeys(document.unselected, State.FILTERED_OUT)
        self._gaps: defaultdict[tuple[State, str, str], set[int]] = defaultdict(set)
        for gap in document.gaps:
            self.record(State.UNREADABLE, gap.cause, gap.remedy, gap.numbers)
        if document.unit is Unit.FILE and document.gaps:
            self._states[1] = State.UNREADABLE

    def record(self, state: State, cause: str, remedy: str, numbers: Iterable[int]) -> None:
        for number in numbers:
            self._mark(number, state)
            self._gaps[state, cause, remedy].add(number)
        self._gaps.setdefault((state, cause, remedy), set())

    def keep_only(self, numbers: set[int]) -> None:
        for number in range(1, self._total + 1):
            if number not in numbers:
                self._mark(number, State.FILTERED_OUT)

    def gaps(self) -> list[Gap]:
        return [
            Gap(
                source=self._source,
                cause=cause,
                remedy=remedy,
                state=state,
                unit=self._unit,
                ranges=_ranges(numbers),
            )
            for (state, cause, remedy), numbers in self._gaps.items()
        ]

    def summary(self) -> FileCoverage:
        counts = Counter(self._states.values())
        counts[State.EXAMINED] = self._total - len(self._states)
        return FileCoverage(
            source=self._source,
            unit=self._unit,
            total=self._total,
            states={state: counts[state] for state in State if counts[state]},
            read_by_ocr=self._ocr,
            left_out=self._left_out,
        )

    def _mark(self, number: int, state: State) -> None:
        self._states[number] = max(self._states.get(number, state), state, key=_GRAVITY.__getitem__)


def units_of(document: Document, spans: Iterable[Span]) -> set[int]:
    return {n for span in spans for locator in document.locate(span) for n in locator.numbers}


def _ranges(numbers: set[int]) -> tuple[tuple[int, int], ...]:
    runs = [list(run) for _, run in groupby(enumerate(sorted(numbers)), lambda p: p[1] - p[0])]
    return tuple((run[0][1], run[-1][1]) for run in runs)
