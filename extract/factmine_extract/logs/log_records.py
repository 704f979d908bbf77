"""Which lines of a log belong together, as a stack trace does with the line that reports it."""

import re
from collections.abc import Container, Iterable, Mapping

from factmine_extract.logs.levels import TROUBLE, said_in
from factmine_extract.logs.stamps import stamp_of

REACH = 200
"""The most lines of one record on either side of an odd line."""
_TRACE = re.compile(r"\s|Traceback|Caused by|[\w.$]+(?:Exception|Error)\b")
_POSTGRES_PART = re.compile(r"\b(?:DETAIL|HINT|STATEMENT|CONTEXT|QUERY|LOCATION):  ")
_LEVEL_FIRST = re.compile(r"\W?(?:INFO|WARN|ERROR|DEBUG|FATAL)")


class LogRecords:
    def __init__(self, sample: Iterable[str]) -> None:
        heads = [_is_head(line) for line in sample]
        self._is_stamped = 4 * sum(heads) > len(heads)

    def continues(self, line: str) -> bool:
        if _POSTGRES_PART.search(line, 0, 200):
            return True
        return not _is_head(line) if self._is_stamped else bool(_TRACE.match(line))

    def around(self, number: int, lines: Mapping[int, str], odd: Container[int]) -> range:
        """Return the lines of the record that holds a line.

        A trace stays with the line that reports it, but not with a routine line before it.
        """
        start, stop = number, number + 1
        while start - 1 in lines and self.continues(lines[start]):
            start -= 1
        is_grave = said_in(lines[start]).gravity or TROUBLE.search(lines[start], 0, 300)
        if start < number and not (start in odd or is_grave or _TRACE.match(lines[start + 1])):
            start += 1
        while stop in lines and self.continues(lines[stop]):
            stop += 1
        filled = [at for at in range(start, stop) if lines[at].strip()] or [number]
        return range(filled[0], filled[-1] + 1)


def _is_head(line: str) -> bool:
    if line.startswith("{") or _LEVEL_FIRST.match(line):
        return True
    return bool(line[:1].strip()) and stamp_of(line) is not None
