"""The ledger: every page, paragraph or line of every file ends in exactly one state."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum
from itertools import groupby

from pydantic import computed_field

from factmine_facts.model import Omissible, Reason, Record
from factmine_ingest.document import Document, Span, unread
from factmine_ingest.gaps import Gap as IngestGap
from factmine_ingest.locators import PageBox, Unit


class State(StrEnum):
    EXAMINED = "examined"
    FILTERED_OUT = "filtered_out"
    OVER_BUDGET = "over_budget"
    FAILED = "failed"
    UNREADABLE = "unreadable"


Ranges = tuple[tuple[int, int], ...]
_GRAVITY = {state: rank for rank, state in enumerate(State)}


class Gap(Record):
    source: str
    cause: str
    remedy: str
    state: State
    unit: Unit
    ranges: Ranges
    """Inclusive; none if the gap concerns the file as a whole."""

    def __str__(self) -> str:
        spans = ", ".join(f"{a}-{b}" if b > a else str(a) for a, b in self.ranges[:20])
        spans += f" and {len(self.ranges) - 20:,} more" * (len(self.ranges) > 20)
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
    searched_for: Omissible[tuple[str, ...]] = None
    """Set if what is filtered out was searched for these, and not read."""
    read: Omissible[Ranges] = None
    """Of a file that is filtered out in part, what was examined."""


class Coverage(Record):
    gaps: tuple[Gap, ...]
    files: tuple[FileCoverage, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        return not self.gaps

    def why_absent(self) -> Reason:
        states = (state for file in self.files for state in file.states)
        return why_absent([*states, *(gap.state for gap in self.gaps)])


class Account(Record):
    """One file's closed entry."""

    file: FileCoverage
    gaps: tuple[Gap, ...]


class Ledger:
    """Opened with every discovered file, so that one which nobody reports on is a gap."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._accounts: dict[str, Account | None] = dict.fromkeys(sources)

    def enter(self, account: Account) -> None:
        self._accounts[account.file.source] = account

    def close(self) -> Coverage:
        dropped = unread(IngestGap("was never reached", "run again"))
        accounts = [a or Entry(source, dropped).close() for source, a in self._accounts.items()]
        return Coverage(
            gaps=tuple(gap for account in accounts for gap in account.gaps),
            files=tuple(account.file for account in accounts),
        )


def passed_over(source: str, what: str) -> Account:
    """Of a file that a job has no use for."""
    entry = Entry(source, Document("", (), (), Unit.FILE, 1, left_out=((what, 1),)))
    entry.keep_only(set())
    return entry.close()


def why_absent(states: Iterable[State]) -> Reason:
    """Nothing is "not stated" of text that was not read."""
    unread = set(states) - {State.EXAMINED}
    if State.UNREADABLE in unread:
        return Reason.UNREADABLE
    return Reason.NOT_EXAMINED if unread else Reason.NOT_STATED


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
        self._rest = State.EXAMINED
        self._searched_for: tuple[str, ...] | None = None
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

    def keep_only(self, numbers: set[int], searched_for: tuple[str, ...] | None = None) -> None:
        self._rest, self._searched_for = State.FILTERED_OUT, searched_for
        for number in numbers:
            self._mark(number, State.EXAMINED)

    def leave_out(self, what: str, count: int) -> None:
        if count:
            self._left_out[what] = count

    def why_absent(self) -> Reason:
        return why_absent([*self._summary().states, *(state for state, _, _ in self._gaps)])

    def close(self) -> Account:
        return Account(file=self._summary(), gaps=tuple(self._listed_gaps()))

    def _listed_gaps(self) -> list[Gap]:
        return [
            Gap(
                source=self._source,
                cause=cause,
                remedy=remedy,
                state=state,
                unit=self._unit,
                ranges=as_ranges(numbers),
            )
            for (state, cause, remedy), numbers in self._gaps.items()
        ]

    def _summary(self) -> FileCoverage:
        counts = Counter(self._states.values())
        counts[self._rest] += self._total - len(self._states)
        read = {number for number, state in self._states.items() if state is State.EXAMINED}
        if self._rest is State.EXAMINED and counts[State.FILTERED_OUT]:
            read = set(range(1, self._total + 1)) - self._states.keys()
        return FileCoverage(
            source=self._source,
            unit=self._unit,
            total=self._total,
            states={state: counts[state] for state in State if counts[state]},
            read_by_ocr=self._ocr,
            left_out=self._left_out,
            searched_for=self._searched_for,
            read=as_ranges(read) if counts[State.FILTERED_OUT] else None,
        )

    def _mark(self, number: int, state: State) -> None:
        self._states[number] = max(self._states.get(number, state), state, key=_GRAVITY.__getitem__)


def units_of(document: Document, spans: Iterable[Span]) -> set[int]:
    return {n for span in spans for locator in document.locate(span) for n in locator.numbers}


def as_ranges(numbers: set[int]) -> Ranges:
    runs = [list(run) for _, run in groupby(enumerate(sorted(numbers)), lambda p: p[1] - p[0])]
    return tuple((run[0][1], run[-1][1]) for run in runs)
