"""Exact counts of a pattern's matches, or of a JSON field's values."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec

from factmine.jobs.search.line_search import is_searched_by_line
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each, look_through
from factmine.runtime.run import Run
from factmine.wording import counted
from factmine_ingest.bulk.line_file import LineFile, decode
from factmine_ingest.bulk.matching import Pattern, compile_regex
from factmine_ingest.gaps import Gap

_MOST_GROUPS, _LONGEST_NAME = 100_000, 200
_NONE, _EMPTY, _NOT_JSON, _OTHERS = "(none)", "(empty list)", "(not JSON)", "(others)"
_NO_VALUES = (_NONE, _EMPTY, _NOT_JSON)


def count_in(run: Run, pattern: str, field: str) -> tuple[str, list[str]]:
    """Return a sentence that says what was counted, and a line for each group, largest first."""
    job, groups = _Tally(pattern, field), Counter[str]()
    lines = paragraphs = 0
    for source in filter(is_searched_by_line, run.sources):
        if not isinstance(found := look_through(run, source, job.look, (pattern or "^",)), Gap):
            lines += found[0]
            _add(groups, found[1].items())
    documents = [source for source in run.sources if not is_searched_by_line(source)]
    for number, counts in examine_each(run, dict.fromkeys(documents, job)):
        paragraphs += number
        _add(groups, counts.items())
    extents = [counted(lines, "line")] if lines or not paragraphs else []
    extents += [f"{counted(paragraphs, 'paragraph')} or rows of documents"] if paragraphs else []
    where, total = " and ".join(extents), groups.total()
    if field:
        values = counted(total - sum(groups[name] for name in _NO_VALUES), "value")
        summary = f"{values} of {field} in {where}; every element of a list counts."
    elif pattern:
        summary = f"{total:,} {'match' if total == 1 else 'matches'} in {where}."
    else:
        summary = f"{where} in all."
    if _OTHERS in groups:
        summary += f" Past {_MOST_GROUPS:,} groups, a count may lack some that are among {_OTHERS}."
    is_grouped = field or compile_regex(pattern).groups
    return summary, [f"{count}\t{group}" for group, count in groups.most_common() if is_grouped]


@dataclass(frozen=True, slots=True)
class _Tally:
    pattern: str
    field: str

    def look(self, lines: LineFile) -> tuple[tuple[int, dict[str, int]], set[int]]:
        return self._grouped(line for _, line, _ in self._matcher.lines(lines)), set()

    def examine(self, file: Examination) -> tuple[int, dict[str, int]]:
        data = file.document.text.replace("\n\n", "\n").encode()
        return self._grouped(data[start:end] for start, _, end in self._matcher.matches(data))

    @property
    def _matcher(self) -> Pattern:
        return Pattern(self.pattern or "^", "regex")

    def _grouped(self, lines: Iterable[bytes]) -> tuple[int, dict[str, int]]:
        number, groups = 0, Counter[str]()
        for line in lines:
            number += 1
            names = _values(line, self.field) if self.field else self._matches(line)
            _add(groups, ((name, 1) for name in names))
        return number, groups

    def _matches(self, line: bytes) -> list[str]:
        # A pattern such as ^ or $ matches no text, and counts its line once.
        matches = [m for m in compile_regex(self.pattern or "^").finditer(line) if m.group()]
        captures = (next((g for g in m.groups() if g is not None), None) for m in matches)
        return [_NONE if text is None else _name(decode(text)) for text in captures] or [_NONE]


def _add(groups: Counter[str], counts: Iterable[tuple[str, int]]) -> None:
    for group, count in counts:
        has_room = group in groups or len(groups) < _MOST_GROUPS or group in _NO_VALUES
        groups[group if has_room else _OTHERS] += count


def _values(line: bytes, path: str) -> list[str]:
    try:
        return list(_below(msgspec.json.decode(decode(line)), path.split(".")))
    except (msgspec.DecodeError, RecursionError):
        return [_NOT_JSON]


def _below(value: object, keys: list[str]) -> Iterator[str]:
    if isinstance(value, list):
        for element in value:
            yield from _below(element, keys)
        if not value:
            yield _EMPTY
    elif not keys and value is not None:
        is_text = isinstance(value, str)
        yield _name(
            str(value) if is_text else json.dumps(value, ensure_ascii=False, sort_keys=True)
        )
    else:
        # A key may hold dots itself, as "log.level" does.
        members = value if isinstance(value, dict) else {}
        ends = [end for end in range(1, len(keys) + 1) if ".".join(keys[:end]) in members]
        found = (name for end in ends for name in _below(members[".".join(keys[:end])], keys[end:]))
        names = list(found)
        yield from (names if len(ends) == 1 else [n for n in names if n != _NONE]) or [_NONE]


def _name(text: str) -> str:
    """Return a short name on one line, which no other value has."""
    if not text or not text.isprintable() or text in (*_NO_VALUES, _OTHERS):
        text = json.dumps(text, ensure_ascii=False)
    if len(text) <= _LONGEST_NAME:
        return text
    return f"{text[:_LONGEST_NAME]}… ({hashlib.sha256(text.encode()).hexdigest()[:12]})"
