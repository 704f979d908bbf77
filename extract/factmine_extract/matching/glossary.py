"""The labels that vendors print for one parameter, over many kinds of product and form."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from math import log
from typing import NamedTuple

GLOSSARY_FILE = "label_glossary.json"
"""Written by benchmarks/fit_labels.py: for each kind and parameter, the senses of its English
labels, and those of its other ones."""
_LEAST_LIKENESS, _NEAR = 0.5, 0.6

Senses = frozenset[str]
Entries = Mapping[str, list[tuple[list[str], list[str]]]]


class GlossaryLine(NamedTuple):
    kind: str
    line: int


@dataclass(frozen=True, slots=True)
class Kinship:
    """How two labels are related in the glossary. Each figure is from 0 to 1."""

    alike: float
    """How well one entry holds both labels."""
    apart: float
    """How well they are two parameters of one kind."""


class Glossary:
    def __init__(self, entries: Entries) -> None:
        self._entries = entries
        self._holders: defaultdict[Senses, list[GlossaryLine]] = defaultdict(list)
        self.english: set[str] = set()
        self.foreign: set[str] = set()
        for kind, lines in entries.items():
            for line, (english, foreign) in enumerate(lines):
                self.english.update(" ".join(english).split())
                self.foreign.update(" ".join(foreign).split())
                for label in (*english, *foreign):
                    self._holders[frozenset(label.split())].append(GlossaryLine(kind, line))
        self._labels_with: defaultdict[str, list[Senses]] = defaultdict(list)
        for senses in self._holders:
            for sense in senses:
                self._labels_with[sense].append(senses)
        self._weights = {sense: self._weight(sense) for sense in self._labels_with}
        self.entries_like = lru_cache(maxsize=20_000)(self._entries_like)

    def kinship(self, first: Senses, second: Senses, without: str = "") -> Kinship:
        """`without` names a kind to leave out, in order to test on it."""
        of_first, of_second = self.entries_like(first), self.entries_like(second)
        alike = apart = 0.0
        for kind in of_first.keys() & of_second.keys() - {without}:
            lines, other_lines = of_first[kind], of_second[kind]
            best = max(lines.values()) * max(other_lines.values())
            shared = max(
                (lines[line] * other_lines[line] for line in lines.keys() & other_lines.keys()),
                default=0,
            )
            alike, apart = max(alike, shared), max(apart, best if shared < best else 0)
        return Kinship(alike, apart)

    def kin(self, senses: Senses) -> set[str]:
        """Return the senses of all labels in the entries that hold these senses, or nearly."""
        found = self.entries_like(senses).items()
        near = (
            (kind, n) for kind, lines in found for n, likeness in lines.items() if likeness > _NEAR
        )
        return {
            s
            for kind, n in near
            for labels in self._entries[kind][n]
            for s in " ".join(labels).split()
        }

    def likeness(self, first: Senses, second: Senses) -> float:
        """Return the share of their words that both have, where rare words count for more."""
        return self._sum(first & second) / (self._sum(first | second) or 1)

    def share(self, name: Senses, among: Iterable[str]) -> float:
        """Return how much of a name is among these words, where rare words count for more."""
        return self._sum(name.intersection(among)) / (self._sum(name) or 1)

    def is_foreign(self, senses: Iterable[str]) -> bool:
        """Whether these, a document's labels, are in another language than English."""
        votes = Counter(
            (sense in self.english, sense in self.foreign) for sense in senses if sense[3:]
        )
        return votes[False, True] + votes[False, False] / 3 > votes[True, False] + votes[True, True]

    def _entries_like(self, senses: Senses) -> dict[str, dict[int, float]]:
        found: defaultdict[str, dict[int, float]] = defaultdict(dict)
        shared: defaultdict[Senses, float] = defaultdict(float)
        for sense in sorted(senses):
            for label in self._labels_with.get(sense, ()):
                shared[label] += self._weights[sense]
        whole = self._sum(senses)
        # What a label shares is at least its likeness times the whole, which spares most sums.
        for label in (
            known for known, part in shared.items() if part >= _LEAST_LIKENESS * whole * 0.999
        ):
            if (likeness := self.likeness(senses, label)) >= _LEAST_LIKENESS:
                for kind, line in self._holders[label]:
                    found[kind][line] = max(found[kind].get(line, 0), likeness)
        return found

    def _weight(self, sense: str) -> float:
        return log(len(self._holders) / (1 + len(self._labels_with.get(sense, ()))))

    def _sum(self, senses: Senses) -> float:
        return sum(self._weights.get(sense) or self._weight(sense) for sense in sorted(senses))


@cache
def glossary() -> Glossary:
    return Glossary(json.loads((files(__package__) / GLOSSARY_FILE).read_bytes()))
