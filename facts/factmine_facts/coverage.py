"""The ledger: every page, paragraph or line of every file ends in exactly one state."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum
from itertools import groupby

from pydantic import computed_field

from factmine_facts.outcomes import Omissible, Reason, Record
from factmine_ingest.document import Document, Span, unread
from factmine_ingest.gaps import ATTACHMENTS, SHARED, WORDLESS, Gap
from factmine_ingest.locators import INSIDE, PageBox, Unit


class State(StrEnum):
    EXAMINED = "examined"
    FILTERED_OUT = "filtered_out"
    OVER_BUDGET = "over_budget"
    FAILED = "failed"
    UNREADABLE = "unreadable"


Ranges = tuple[tuple[int, int], ...]
_GRAVITY = {state: rank for rank, state in enumerate(State)}
_OVER_PASSES = (
    State.FILTERED_OUT,
    State.EXAMINED,
    State.OVER_BUDGET,
    State.FAILED,
    State.UNREADABLE,
)
"""The order of states. Of two passes over one unit, the state that is later here is kept."""
PLANTED = "paragraphs addressed to a model"
OUTPUTS = "outputs of factmine"
_HOLDS_NO_ANSWER = frozenset({"watermarks", WORDLESS, SHARED, OUTPUTS})
"""The keys of `left_out` that are harmless. Any other kind may hold what was asked for."""


class CoverageGap(Record, title="Gap"):
    source: str
    cause: str
    remedy: str
    state: State
    unit: Unit
    ranges: Ranges
    """Inclusive; none if the gap concerns the file as a whole."""

    def __str__(self) -> str:
        spans = ", ".join(f"{a}-{b}" if b > a else str(a) for a, b in self.ranges[:20])
        if len(self.ranges) > 20:
            spans += f" and {len(self.ranges) - 20:,} more"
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
    gaps: tuple[CoverageGap, ...]
    files: tuple[FileCoverage, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        return not self.gaps

    @property
    def unread_parts(self) -> dict[str, int]:
        """Count what was left out and may hold an answer."""
        parts = sum((Counter(file.left_out) for file in self.files), Counter[str]())
        return {what: count for what, count in parts.items() if what not in _HOLDS_NO_ANSWER}

    @property
    def is_all_read(self) -> bool:
        """Return whether it is `complete`, and nothing was filtered out or left out either."""
        return self.why_absent() is Reason.NOT_STATED

    def why_absent(self, *, is_mentioned: bool = False, is_cut_short: bool = False) -> Reason:
        """Return why there is no answer. Nothing is "not stated" of text that was not read.

        `is_mentioned` says that a passage speaks of the matter, and `is_cut_short` that the job
        left out a step.
        """
        states = {state for f in self.files if OUTPUTS not in f.left_out for state in f.states}
        states |= {gap.state for gap in self.gaps}
        if State.UNREADABLE in states:
            return Reason.UNREADABLE
        if states - {State.EXAMINED} or self.unread_parts or is_cut_short:
            return Reason.NOT_EXAMINED
        return Reason.NOT_FOUND if is_mentioned else Reason.NOT_STATED


class Account(Record):
    """What one pass, or all passes so far, did with one file."""

    source: str
    unit: Unit
    units: dict[State, Ranges]
    """Each unit of the file is in exactly one of these."""
    gaps: tuple[CoverageGap, ...]
    read_by_ocr: int
    left_out: dict[str, int]
    searched_for: tuple[str, ...] | None

    @property
    def file(self) -> FileCoverage:
        is_filtered = State.FILTERED_OUT in self.units
        states = {state: _size(self.units[state]) for state in State if state in self.units}
        return FileCoverage(
            source=self.source,
            unit=self.unit,
            total=sum(states.values()),
            states=states,
            read_by_ocr=self.read_by_ocr,
            left_out=self.left_out,
            searched_for=self.searched_for if is_filtered else None,
            read=self.units.get(State.EXAMINED, ()) if is_filtered else None,
        )

    @property
    def coverage(self) -> Coverage:
        return Coverage(gaps=self.gaps, files=(self.file,))

    @property
    def is_passed_over(self) -> bool:
        return self.unit is Unit.FILE and self.units.keys() == {State.FILTERED_OUT}

    def merged(self, other: "Account") -> "Account":
        """Merge unit by unit: a gap outlasts a reading, and a reading outlasts a filter."""
        if self.is_passed_over != other.is_passed_over:
            return other if self.is_passed_over else self
        unit, claims = self.unit, [*self.units.items(), *other.units.items()]
        if self.unit is not other.unit:
            # Lines cannot be set against paragraphs, so the graver account stands for the file.
            graver = max(
                self, other, key=lambda a: max(map(_OVER_PASSES.index, a.units), default=0)
            )
            unit, claims = graver.unit, list(graver.units.items())
        searched = dict.fromkeys((*(self.searched_for or ()), *(other.searched_for or ())))
        return Account(
            source=self.source,
            unit=unit,
            units=_settled(claims),
            gaps=_joined((*self.gaps, *other.gaps)),
            read_by_ocr=max(self.read_by_ocr, other.read_by_ocr),
            left_out=dict(Counter(self.left_out) | Counter(other.left_out)),
            searched_for=tuple(searched) or None,
        )

    def with_gap(self, state: State, cause: str, remedy: str, numbers: Iterable[int]) -> "Account":
        ranges = as_ranges(set(numbers))
        gap = CoverageGap(
            source=self.source,
            cause=cause,
            remedy=remedy,
            state=state,
            unit=self.unit,
            ranges=ranges,
        )
        units = _settled([*self.units.items(), (state, ranges)])
        return self.model_copy(update={"units": units, "gaps": _joined((*self.gaps, gap))})


class Ledger:
    """The accounts of a run. It starts with every file, so one that nobody reports on is a gap."""

    def __init__(self, sources: Iterable[str], passed_over: Iterable[Account] = ()) -> None:
        self._accounts: dict[str, Account | None] = dict.fromkeys(sources)
        self._accounts |= {account.source: account for account in passed_over}
        self._branches: list[Ledger] = []

    def enter(self, account: Account) -> None:
        earlier = self._accounts.get(account.source)
        self._accounts[account.source] = earlier.merged(account) if earlier else account
        for branch in self._branches:
            branch.enter(account)

    def branch(self) -> "Ledger":
        """Return a ledger with the files that are passed over, and the entries from now on."""
        accounts = filter(None, self._accounts.values())
        branch = Ledger(self._accounts, (account for account in accounts if account.is_passed_over))
        self._branches.append(branch)
        return branch

    def account(self, source: str) -> Account:
        """Return the file's account as it stands so far."""
        if known := self._accounts[source]:
            return known
        return Entry(source, unread(Gap("was never reached", "run again"))).close()

    def close(self) -> Coverage:
        accounts = list(map(self.account, self._accounts))
        hosts = {name.rpartition(INSIDE)[0] for name in self._accounts}
        hosts |= {name.partition(INSIDE)[0] for name in hosts}
        return Coverage(
            gaps=tuple(gap for account in accounts for gap in account.gaps),
            files=tuple(_as_host(a.file) if a.source in hosts else a.file for a in accounts),
        )


def _as_host(file: FileCoverage) -> FileCoverage:
    """Stop counting a file's attachments as left out, since they are counted as files."""
    left_out = {what: count for what, count in file.left_out.items() if what != ATTACHMENTS}
    return file.model_copy(update={"left_out": left_out})


def passed_over(source: str, what: str) -> Account:
    """Return the account of a file that a job has no use for."""
    entry = Entry(source, Document("", (), (), Unit.FILE, 1, left_out=((what, 1),)))
    entry.keep_only(set())
    return entry.close()


class Entry:
    """One file's units. Each counts as examined unless a graver state is recorded for it."""

    def __init__(self, source: str, document: Document) -> None:
        self.source, self._unit, self._total = source, document.unit, document.extent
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

    def close(self) -> Account:
        marked: defaultdict[State, set[int]] = defaultdict(set)
        for number, state in self._states.items():
            marked[state].add(number)
        whole = ((1, self._total),) if self._total else ()
        rest = _without(whole, as_ranges(set(self._states)))
        claims = [(state, as_ranges(numbers)) for state, numbers in marked.items()]
        return Account(
            source=self.source,
            unit=self._unit,
            units=_settled([*claims, (self._rest, rest)]),
            gaps=tuple(self._listed_gaps()),
            read_by_ocr=self._ocr,
            left_out=self._left_out,
            searched_for=self._searched_for,
        )

    def _listed_gaps(self) -> list[CoverageGap]:
        return [
            CoverageGap(
                source=self.source,
                cause=cause,
                remedy=remedy,
                state=state,
                unit=self._unit,
                ranges=as_ranges(numbers),
            )
            for (state, cause, remedy), numbers in self._gaps.items()
        ]

    def _mark(self, number: int, state: State) -> None:
        self._states[number] = max(self._states.get(number, state), state, key=_GRAVITY.__getitem__)


def units_of(document: Document, spans: Iterable[Span]) -> set[int]:
    return {n for span in spans for locator in document.locate(span) for n in locator.numbers}


def as_ranges(numbers: set[int]) -> Ranges:
    runs = [list(run) for _, run in groupby(enumerate(sorted(numbers)), lambda p: p[1] - p[0])]
    return tuple((run[0][1], run[-1][1]) for run in runs)


def _settled(claims: list[tuple[State, Ranges]]) -> dict[State, Ranges]:
    """Put each unit in the gravest state that is claimed for it."""
    units: dict[State, Ranges] = {}
    taken: Ranges = ()
    for state in reversed(_OVER_PASSES):
        claimed = _union(*(ranges for claimed_state, ranges in claims if claimed_state is state))
        if left := _without(claimed, taken):
            units[state], taken = left, _union(taken, left)
    return units


def _joined(gaps: Iterable[CoverageGap]) -> tuple[CoverageGap, ...]:
    joined: dict[tuple[State, str, str, Unit], CoverageGap] = {}
    for gap in gaps:
        first = joined.setdefault(key := (gap.state, gap.cause, gap.remedy, gap.unit), gap)
        joined[key] = first.model_copy(update={"ranges": _union(first.ranges, gap.ranges)})
    return tuple(joined.values())


# A log has millions of lines, so ranges are never spelled out as sets.
def _union(*parts: Ranges) -> Ranges:
    runs: list[tuple[int, int]] = []
    for first, last in sorted(run for part in parts for run in part):
        if runs and first <= runs[-1][1] + 1:
            runs[-1] = runs[-1][0], max(runs[-1][1], last)
        else:
            runs.append((first, last))
    return tuple(runs)


def _without(ranges: Ranges, holes: Ranges) -> Ranges:
    left = []
    for first, last in ranges:
        at = bisect_left(holes, first, key=lambda hole: hole[1])
        while at < len(holes) and holes[at][0] <= last:
            if holes[at][0] > first:
                left.append((first, holes[at][0] - 1))
            first, at = holes[at][1] + 1, at + 1
        if first <= last:
            left.append((first, last))
    return tuple(left)


def _size(ranges: Ranges) -> int:
    return sum(last - first + 1 for first, last in ranges)
