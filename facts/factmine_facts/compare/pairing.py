"""Pair the files of two sets, by what they say as well as by name."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from zlib import crc32

from factmine_extract.text.tokens import words
from factmine_facts.compare.segments import Segment

_LEAST_SHARED = 0.25
_MOST_HOLDERS = 20
"""Wording in more files than this is boilerplate, and tells none of them apart."""


def pair_files(
    old: Sequence[tuple[str, Sequence[Segment]]], new: Sequence[tuple[str, Sequence[Segment]]]
) -> dict[int, int]:
    """Map the positions of old files to those of new ones.

    Each file is given as its path within its set, and its segments.
    """
    if len(old) == 1 == len(new):
        return {0: 0}
    marks = [[_marks(segments) for _, segments in side] for side in (old, new)]
    holders: defaultdict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, files in enumerate(marks):
        for position, file_marks in enumerate(files):
            for mark in file_marks:
                holders[mark][side].append(position)
    shared = Counter(
        pair
        for olds, news in holders.values()
        if len(olds + news) <= _MOST_HOLDERS
        for pair in product(olds, news)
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
    return posixpath.splitext(path.lower())[0]


def _marks(segments: Sequence[Segment]) -> set[int]:
    """Hash each run of three words. The start of a long file is enough to know it by."""
    marks = set()
    for segment in segments[:3000]:
        tokens = words(segment.text)
        marks |= {
            crc32(" ".join(tokens[i : i + 3]).encode()) for i in range(max(len(tokens) - 2, 1))
        }
    return marks
