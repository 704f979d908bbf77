"""What an operator would want to see of a log, the most pressing first."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy

from factmine_extract.excerpt import Detail, Excerpt, Place
from factmine_extract.logs.extremes import extreme_numbers
from factmine_extract.logs.levels import Gravity
from factmine_extract.logs.line_kinds import LineKinds, picked
from factmine_extract.logs.log_records import REACH, LogRecords
from factmine_extract.logs.oddities import Oddity, OddLines
from factmine_extract.logs.pace import Pace
from factmine_extract.logs.rare_lines import rare_lines
from factmine_extract.logs.rare_values import rare_values
from factmine_extract.logs.routine import Routine
from factmine_extract.logs.stamps import stamp_of
from factmine_extract.text.languages import WORDS
from factmine_ingest.bulk.line_file import LineFile

_ID = re.compile(
    rf"(?i:\b\w*{WORDS.pattern('logs.id_keys')})\"?[=:] ?\"?([\w-]*\d[\w-]*)"
    r"|\b((?=[\w-]*[A-Za-z])(?=[\w-]*\d)[\w-]{6,}|(?:\d{1,3}\.){3}\d{1,3})"
)
_MEASURE = re.compile(r"[\d.]+[a-zA-Z]{1,3}|0x[\da-f]+")
_SAMPLE = 1000
_LONGEST_PASSAGE = 40
_MOST_RESTARTS = 20
"""A line that speaks of starting more often than this is about something smaller than a server."""
_GRAVE = {Gravity.FATAL: Oddity.FATAL, Gravity.ERROR: Oddity.ERROR, Gravity.WARNING: Oddity.WARNING}
_ORDER = {oddity: rank for rank, oddity in enumerate(Oddity)}


def odd_records(file: LineFile, limit: int) -> tuple[list[Excerpt], int]:
    """Return the most pressing records in that order, and about how many there are in all."""
    sample = _read(file, range(1, _SAMPLE))
    records = LogRecords(sample.values())
    with tempfile.TemporaryFile() as words, tempfile.TemporaryFile() as shapes:
        routine = Routine(file, words)
        odd = routine.odd_lines()
        kinds = LineKinds(file, routine, shapes)
        oddest = sorted(odd, key=lambda number: (-odd[number], number))[: 50 * limit]
        groups = list(_by_wording(file, kinds, routine, records, oddest))
        pace = Pace(file)
        calm = set(range(len(kinds.all))) - kinds.grave()
        groups += [*extreme_numbers(file, kinds), *pace.silences(), *pace.bursts(kinds, calm)]
    if 2 * sum(line.startswith("{") for line in sample.values()) > len(sample):
        groups += rare_values(file)

    def weight(group: OddLines) -> tuple[int, int, int]:
        is_rare = group.oddity in (Oddity.RARE, Oddity.TROUBLE)
        return (
            _ORDER[group.oddity],
            -(odd.get(group.lines[0], 0) if is_rare else group.count),
            group.last,
        )

    groups.sort(key=weight)
    chosen = sorted(_leaders_first(groups)[: 4 * limit], key=weight)
    near = (n for group in chosen for n in range(group.lines[0] - REACH, group.lines[0] + REACH))
    lines = _read(file, [*near, *(group.last for group in chosen)])
    quoted = _quoted(chosen, lines, records, odd)
    distinct = _leaders_first([group for group in chosen if id(group) in quoted])
    everyday = Counter(i for n, line in sample.items() if n not in odd for i in _ids(line))
    excerpts = [_excerpt(group, quoted[id(group)], lines, everyday) for group in distinct[:limit]]
    return excerpts, len(distinct) + len(groups) - len(chosen) + len(odd) - len(oddest)


def _by_wording(
    file: LineFile, kinds: LineKinds, routine: Routine, records: LogRecords, odd: list[int]
) -> Iterator[OddLines]:
    """Group grave lines by kind, and add the other lines that are rare or tell of a restart."""
    grave = {number: OddLines(_GRAVE[kinds.all[number].gravity]) for number in kinds.grave()}
    is_grave = numpy.isin(numpy.arange(len(kinds.all)), list(grave))
    is_restart = numpy.array([k.is_restart and k.count <= _MOST_RESTARTS for k in kinds.all], bool)
    rare: set[int] = set()
    restarts: set[int] = set()
    for first, kind_ids in kinds.windows():
        numbers = first + numpy.arange(len(kind_ids))
        rare.update(numbers[numpy.isin(numbers, odd) & ~is_grave[kind_ids]].tolist())
        restarts.update(numbers[is_restart[kind_ids] & ~is_grave[kind_ids]].tolist())
        places = numpy.flatnonzero(is_grave[kind_ids])
        places = places[numpy.argsort(kind_ids[places], kind="stable")]
        for run in numpy.split(places, numpy.flatnonzero(numpy.diff(kind_ids[places])) + 1):
            if len(run):
                grave[int(kind_ids[run[0]])].add(numbers[run].tolist())
    yield from grave.values()
    lines = {
        number: line
        for number, line in _read(file, rare | restarts).items()
        if number in restarts or (line.strip() and not routine.is_chance(line.encode()))
    }
    yield from rare_lines(lines, restarts, records)


def _leaders_first(groups: list[OddLines]) -> list[OddLines]:
    """Move the first group of each oddity to the front, so that errors do not hide a restart."""
    leaders = {group.oddity: id(group) for group in reversed(groups)}
    return sorted(groups, key=lambda group: leaders[group.oddity] != id(group))


def _quoted(
    groups: list[OddLines], lines: Mapping[int, str], records: LogRecords, odd: Mapping[int, int]
) -> dict[int, range]:
    """Map the `id` of each group to its quoted lines, unless it repeats a more pressing one."""
    quoted = {}
    told: set[int] = set()
    for group in groups:
        first = group.lines[0]
        record = records.around(first, lines, odd)
        if group.is_passage:
            record = range(first, min(group.last + 1, first + _LONGEST_PASSAGE))
        elif group.oddity not in (Oddity.SILENCE, Oddity.BURST):
            # One message may head the traces of different exceptions, and each is worth a fact.
            covering = first if group.oddity in _GRAVE.values() else record.start
            if (record.start < first and covering in told) or told.issuperset(group.lines):
                continue
            told.update(record)
        if group.oddity not in (Oddity.SILENCE, Oddity.BURST):
            told.update(group.lines)
        quoted[id(group)] = record
    return quoted


def _excerpt(
    group: OddLines, record: range, lines: Mapping[int, str], everyday: Counter[str]
) -> Excerpt:
    head = lines[record.start]
    first, last = stamp_of(head), stamp_of(lines[group.last])
    details: dict[str, Detail] = {"oddity": group.oddity.value, "note": group.note}
    if first:
        details |= {"time": first.text, "last_time": (last or first).text}
    details["lines"] = group.lines
    if group.count == 1:
        details["ids"] = " ".join(name for name in _ids(head) if everyday[name] < 3)
    return Excerpt(
        (Place(record),), details={k: v for k, v in details.items() if v}, count=group.count
    )


def _read(file: LineFile, numbers: Iterable[int]) -> dict[int, str]:
    return dict(picked(file, numpy.array(sorted({n for n in numbers if n > 0}), numpy.int64)))


def _ids(line: str) -> list[str]:
    stamp = stamp_of(line)
    candidates = (a or b for a, b in _ID.findall(line.replace(stamp.text, " ") if stamp else line))
    return list(dict.fromkeys(i for i in candidates if len(i) > 2 and not _MEASURE.fullmatch(i)))
