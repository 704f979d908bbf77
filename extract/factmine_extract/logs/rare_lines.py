"""Put the rare lines of a log together: those of one wording, and those of one event."""

import re
from collections.abc import Container, Iterator, Mapping

from factmine_extract.logs.levels import TROUBLE
from factmine_extract.logs.log_records import LogRecords
from factmine_extract.logs.oddities import Oddity, OddLines
from factmine_extract.logs.routine import words_of
from factmine_extract.logs.stamps import stamp_of
from factmine_extract.text.languages import WORDS

_CONCERN = re.compile(WORDS.pattern("logs.concern"), re.IGNORECASE)
_CALENDAR = {word.encode() for word in WORDS.words("logs.calendar")}
_NEAR_LINES, _NEAR_SECONDS = 8, 1.0
_SHORTEST_PASSAGE = 3


def rare_lines(
    lines: Mapping[int, str], restarts: Container[int], records: LogRecords
) -> Iterator[OddLines]:
    """`lines` are in the file's order. The start-up with which a log opens is not odd."""
    troubled = {n for n, line in lines.items() if TROUBLE.search(line) or _CONCERN.search(line)}
    single = troubled | {n for n, line in lines.items() if records.continues(line)}
    for event in _events({n: line for n, line in lines.items() if n not in single}):
        if any(number in restarts for number in event):
            if event[0] > _NEAR_LINES or not _is_opening(event[0], lines):
                yield OddLines(Oddity.RESTART, is_passage=True).add(event)
        elif _SHORTEST_PASSAGE <= len(event) == event[-1] - event[0] + 1:
            yield OddLines(Oddity.RARE, is_passage=True).add(event)
        else:
            single.update(event)
    alike: dict[tuple[bytes, ...], OddLines] = {}
    for number in sorted(single):
        words = tuple(w for w in words_of(lines[number].encode()) if w not in _CALENDAR)
        oddity = Oddity.TROUBLE if number in troubled else Oddity.RARE
        alike.setdefault(words, OddLines(oddity)).add([number])
    yield from alike.values()


def _is_opening(number: int, lines: Mapping[int, str]) -> bool:
    first, stamp = stamp_of(lines[min(lines)]), stamp_of(lines[number])
    return not (first and stamp) or stamp.seconds - first.seconds <= _NEAR_SECONDS


def _events(lines: Mapping[int, str]) -> Iterator[list[int]]:
    event: list[int] = []
    before = None
    for number, line in lines.items():
        stamp = stamp_of(line)
        is_later = stamp and before and abs(stamp.seconds - before.seconds) > _NEAR_SECONDS
        if event and (is_later or number - event[-1] > _NEAR_LINES):
            yield event
            event = []
        event.append(number)
        before = stamp
    if event:
        yield event
