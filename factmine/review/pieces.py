"""Find the line that holds an earlier row's words, where a text is now cut up otherwise.

Another version or another `--column` gives the same document other ids, and other bounds to its
requirements. An id then proves little, and a row may be one of several pieces of a line.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from operator import eq

from factmine.exports.lines import Line
from factmine.review_records import Row
from factmine_extract.text.tokens import words
from factmine_ingest.locators import parse_evidence_path

_RUN = 3
"""How many consecutive words make a run. Texts are compared by the runs that they share."""
_MOSTLY, _WHOLLY = 0.6, 0.95
_MOST_HOLDERS = 50
_CELL_ROW = re.compile(r"\d+")

WordRun = tuple[str, ...]
Spot = tuple[str, int]


def word_runs(text: str) -> set[WordRun]:
    tokens = words(text)
    return {tuple(tokens[at : at + _RUN]) for at in range(max(len(tokens) - _RUN, 0) + 1)}


def spots_of(paths: Iterable[str]) -> set[Spot]:
    """Return the pages, paragraphs, lines or rows of a sheet that are cited."""
    spots = set()
    for citation in filter(None, map(parse_evidence_path, paths)):
        if citation.cell:
            sheet, address = citation.cell
            spots |= {(sheet, int(row)) for row in _CELL_ROW.findall(address)}
        spots |= {("", number) for number in citation.numbers[:1000]}
    return spots


def likely_holders(rows: Sequence[Row], lines: Sequence[Line]) -> Iterator[tuple[Row, Line]]:
    """Pair a file's rows and lines where one is mostly within the other, the likeliest first."""
    claims = [word_runs(line.text) for line in lines]
    cores = [_core_of(line) for line in lines]
    spots = [spots_of(item.evidence_path for item in line.evidence) for line in lines]
    holders: defaultdict[object, list[int]] = defaultdict(list)
    for position, line in enumerate(lines):
        for key in (*claims[position], *spots[position], line.label):
            holders[key].append(position)
    ranked = []
    for order, row in enumerate(rows):
        runs, cited = word_runs(row.text), spots_of([row.evidence_path or ""])
        few = (holders.get(key, ()) for key in (*runs, row.label))
        near = {n for spot in cited for n in holders.get(spot, ())}
        for n in near.union(*(positions for positions in few if len(positions) <= _MOST_HOLDERS)):
            shared = len(runs & claims[n])
            share = max(shared / len(runs), len(runs & cores[n]) / len(cores[n]))
            if share >= _MOSTLY:
                likeness = shared / len(runs | claims[n])
                core = len(runs & cores[n]) / len(runs | cores[n])
                is_named = is_named_by(row, lines[n])
                rank = share < _WHOLLY, not is_named, n not in near, -core, -likeness
                ranked.append((rank, order, n))
    return ((rows[order], lines[n]) for _, order, n in sorted(ranked))


def is_named_by(row: Row, line: Line) -> bool:
    """Whether the row has the line's id, if only as its first word. A counter is no id."""
    has_id = len(line.label) > 3
    return has_id and (row.label == line.label or row.text.startswith(f"{line.label} "))


def has_room(line: Line, held: Sequence[Row], row: Row) -> bool:
    """Whether a line can hold one more row.

    Words that one row accounts for are no other's, unless the line is stated there again."""
    if not held:
        return True
    cited = spots_of(item.evidence_path for item in line.evidence)
    shared = spots_of([row.evidence_path or ""]) & cited
    if shared and shared.isdisjoint(spots_of(other.evidence_path or "" for other in held)):
        return True
    # The items of a list begin with the same lead-in.
    whole = words(row.text)
    rest = whole[max(_shared_start(whole, words(other.text)) for other in held) :]
    if rest and _count(rest, line.text) > sum(_count(rest, other.text) for other in held):
        return True
    left = word_runs(" ".join(rest)).difference(*(word_runs(other.text) for other in held))
    return bool(left) and len(left & word_runs(line.text)) >= _MOSTLY * len(left)


def is_attribute_of(row: Row, line: Line) -> bool:
    """Whether the row is now an attribute, like a note once listed under its requirement's id."""
    return is_named_by(row, line) and any(
        _count(words(row.text), text) for text in line.attributes.values()
    )


def _count(wanted: Sequence[str], text: str) -> int:
    return f" {'  '.join(words(text))} ".count(f" {'  '.join(wanted)} ")


def _shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, first, second)))


def _core_of(line: Line) -> set[WordRun]:
    """Return a line's runs without the lead-in or condition, which its neighbours may share."""
    return word_runs(line.evidence[0].quote if line.evidence else line.text)
