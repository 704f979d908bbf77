"""Which file of an earlier review each file of a new result is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from factmine.exports.lines import Line
from factmine.review_records import Row
from factmine_extract.statements.statement_text import Wording
from factmine_facts.compare.pairing import pair_files
from factmine_facts.compare.segments import Segment

E = TypeVar("E", Row, Line)
A = TypeVar("A")
B = TypeVar("B")
_LEAST_SHARED = 0.25


class FilePairs:
    """Files that share a name, as the lots of a tender do, mostly share their wording too. So
    their folders pair them, or else wording that none of the others has."""

    def __init__(self, rows: Sequence[Row], lines: Sequence[Line]) -> None:
        # A row that vanished long ago still names the file of that time.
        olds = by_source(row for row in rows if row.source and not row.is_vanished)
        news = by_source(line for line in lines if line.source)
        counts = (Counter(map(_name, side)) for side in (olds, news))
        shared = {name for uses in counts for name, count in uses.items() if count > 1}
        self._olds = {
            s: {row.text for row in group} for s, group in olds.items() if _name(s) in shared
        }
        self._news = {s: {n.text for n in group} for s, group in news.items() if _name(s) in shared}
        self.namesakes: dict[str, str] = {}
        self._pair_by_folder()
        self._pair_by_own_wording()
        self.new_of = dict(self.namesakes)
        old_names, new_names, taken = list(olds), list(news), set(self.new_of.values())
        for a, b in pair_files(_as_files(olds), _as_files(news)).items():
            old, new = old_names[a], new_names[b]
            if old not in self.new_of and new not in taken and self.allows(old, new):
                self.new_of[old] = new

    def allows(self, old: str, new: str) -> bool:
        """A requirement may move to another file, but not to another lot."""
        return old not in self._olds or new not in self._news or self.namesakes.get(old) == new

    def _pair_by_folder(self) -> None:
        sides = self._olds, self._news
        parts = {source: PurePosixPath(source).parts for side in sides for source in side}
        for depth in range(max(map(len, parts.values()), default=0), 1, -1):
            ends = {source: path[-depth:] for source, path in parts.items()}
            self._pair(ends.__getitem__, ends.__getitem__)
        olds, news = map(_distinct_folders, sides)
        self._pair(lambda s: (olds[s], _name(s)), lambda s: (news[s], _name(s)))
        self._pair(olds.__getitem__, news.__getitem__)

    def _pair(self, old_key: Callable[[str], Hashable], new_key: Callable[[str], Hashable]) -> None:
        taken = set(self.namesakes.values())
        olds = [(old_key(s), s) for s in self._olds if s not in self.namesakes]
        self.namesakes |= sole_pairs(olds, [(new_key(s), s) for s in self._news if s not in taken])

    def _pair_by_own_wording(self) -> None:
        olds, news = (
            [(text, source) for source, texts in side.items() for text in texts]
            for side in (self._olds, self._news)
        )
        taken = set(self.namesakes.values())
        for (old, new), count in Counter(sole_pairs(olds, news)).most_common():
            is_alike = count >= _LEAST_SHARED * min(len(self._olds[old]), len(self._news[new]))
            if is_alike and old not in self.namesakes and new not in taken:
                self.namesakes[old] = new
                taken.add(new)


def by_source(entries: Iterable[E]) -> dict[str, list[E]]:
    files = defaultdict(list)
    for entry in entries:
        files[entry.source].append(entry)
    return dict(files)


def sole_pairs(
    olds: Sequence[tuple[Hashable, A]], news: Sequence[tuple[Hashable, B]]
) -> Iterator[tuple[A, B]]:
    """Pair the entries that are the only ones with their key, on both sides."""
    old_uses, new_uses = Counter(key for key, _ in olds), Counter(key for key, _ in news)
    new_by_key = dict(news)
    return ((old, new_by_key[key]) for key, old in olds if old_uses[key] == 1 == new_uses[key])


def _distinct_folders(sources: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Return each source's folders, less those that all are in, such as their revision's."""
    folders = {source: PurePosixPath(source).parent.parts for source in sources}
    counts = Counter(name for path in folders.values() for name in set(path))
    return {s: tuple(n for n in path if counts[n] < len(folders)) for s, path in folders.items()}


def _as_files(files: dict[str, list[E]]) -> list[tuple[str, list[Segment]]]:
    return [
        (_name(source), [Segment(entry.text, Wording(entry.text)) for entry in entries])
        for source, entries in files.items()
    ]


def _name(source: str) -> str:
    return PurePosixPath(source).name
