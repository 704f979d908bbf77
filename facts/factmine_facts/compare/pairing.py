"""Pair the files of two sets, by what they say as well as by name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import PurePosixPath
from zlib import crc32

from factmine_facts.compare.units import Unit

_LEAST_SHARED = 0.25
_MOST_HOLDERS = 20
"""Wording in more files than this is boilerplate, and tells none of them apart."""


def pair_files(
    old: Sequence[tuple[str, list[Unit]]], new: Sequence[tuple[str, list[Unit]]]
) -> dict[int, int]:
    """Each file is its path within its set, and its units. Returns positions, old to new."""
    if len(old) == 1 == len(new):
        return {0: 0}
    marks = [[_marks(units) for _, units in side] for side in (old, new)]
    holders: defaultdict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, files in enumerate(marks):
        for position, own in enumerate(files):
            for mark in own:
                holders[mark][side].append(position)
    shared = Counter(
        pair
        for ours, theirs in holders.values()
        if len(ours + theirs) <= _MOST_HOLDERS
        for pair in product(ours, theirs)
    )
    scores = {(a, b): 2 * n / (len(marks[0][a]) + len(marks[1][b])) for (a, b), n in shared.items()}
    for spell, bonus in ((str, 0.1), (_stem, _LEAST_SHARED)):
        named = {spell(path): position for position, (path, _) in enumerate(new)}
        for a, (path, _) in enumerate(old):
            if (b := named.get(spell(path))) is not None:
                scores[a, b] = scores.get((a, b), 0) + bonus
    pairs: dict[int, int] = {}
    taken = set()
    for (a, b), score in sorted(scores.items(), key=lambda item: (-item[1], item[0])):
        if score >= _LEAST_SHARED / 2 and a not in pairs and b not in taken:
            pairs[a] = b
            taken.add(b)
    return pairs


def _stem(path: str) -> str:
    return str(PurePosixPath(path.lower()).with_suffix(""))


def _marks(units: list[Unit]) -> set[int]:
    """Runs of three words. The start of a long file is enough to know it by."""
    marks = set()
    for unit in units[:3000]:
        words = unit.text.lower().split()
        marks |= {crc32(" ".join(words[i : i + 3]).encode()) for i in range(max(len(words) - 2, 1))}
    return marks
