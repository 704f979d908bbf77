"""Find the files that can matter to each claim, so that it need not be set against the others."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy
from numpy.typing import NDArray

from factmine.jobs.check.keys import FileKeys, PassageQuery, SheetQuery, product_words
from factmine_extract.claims.draft import Claim
from factmine_extract.claims.passages import HEADING_WEIGHT
from factmine_extract.text.languages import language_named
from factmine_extract.text.ranking import weight

Files = NDArray[numpy.int32]
Marks = NDArray[numpy.bool_]
Scores = NDArray[numpy.float64]

_LENGTH_WEIGHT = 1e-6
"""The cost of each key of a passage, so that among equals the shortest comes first."""


@dataclass(frozen=True, slots=True)
class Leads:
    """Files by their positions, the closest first."""

    backers: Files
    """All files whose wording or parameters may back the claim."""
    rivals: Files
    """All files whose wording or parameters may contradict it."""
    named: Files
    """The files whose names fit it best."""
    alike: Files
    """The closest files in which a passage has all its names, as one that it paraphrases must."""
    closest: Files
    has_copy: bool


class ClaimIndex:
    """An index of only the keys that these claims look for. It keeps none of the files' text."""

    def __init__(self, claims: Sequence[Claim], files: Iterable[FileKeys]) -> None:
        self._products = list(map(product_words, claims))
        self._names = _Postings(word for words in self._products for word in words)
        self._sheets = _Sheets(claims)
        self._languages: dict[str, _IndexedPassages] = {}
        for position, file in enumerate(files):
            self._names.add(file.names)
            if file.labels:
                self._sheets.add(position, file)
            if file.passages:
                if file.language not in self._languages:
                    self._languages[file.language] = _IndexedPassages(claims, file.language)
                self._languages[file.language].add(position, file.passages)

    def leads(self, position: int, most: int) -> Leads:
        """Return a claim's leads. `most` limits only `closest`, `alike` and `named`."""
        count = self._names.size
        backs = numpy.zeros(count, bool)
        backs[self._sheets.match(position, self._names)] = True
        opposes, scores, alike = backs.copy(), numpy.zeros(count), numpy.zeros(count)
        has_copy = False
        for passages in self._languages.values():
            found, files = passages.match(position), passages.files()
            backs[files], opposes[files] = (
                backs[files] | found.backs,
                opposes[files] | found.opposes,
            )
            scores[files], alike[files] = found.scores, found.named_scores
            has_copy |= found.has_copy
        naming = self._names.scores(self._products[position])
        return Leads(
            _ranked(backs, scores + naming),
            _ranked(opposes, scores + naming),
            _best(numpy.where(naming > naming.max() / 2, naming, 0), most),
            _best(alike, most),
            _best(scores, most),
            has_copy,
        )


class _Sheets:
    """The files that have parameters. No claim is taken apart until there is one."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims, self._files = claims, array("i")

    def add(self, position: int, file: FileKeys) -> None:
        self._files.append(position)
        self._labels.add(file.labels)
        self._words.add(file.words)

    def match(self, position: int, products: "_Postings") -> Files:
        files = numpy.asarray(self._files)
        if not self._files:
            return files
        query = self._queries[position]
        found = self._labels.count(query.labels) > 0
        is_name = products.count(query.opening).any()
        for spellings in (*query.names, query.opening) if is_name else query.names:
            found &= self._words.count(spellings) > 0
        return files[numpy.flatnonzero(found)]

    @cached_property
    def _queries(self) -> list[SheetQuery]:
        return list(map(SheetQuery.of, self._claims))

    @cached_property
    def _labels(self) -> "_Postings":
        return _Postings(key for query in self._queries for key in query.labels)

    @cached_property
    def _words(self) -> "_Postings":
        return _Postings(
            key for q in self._queries for keys in (*q.names, q.opening) for key in keys
        )


@dataclass(frozen=True, slots=True)
class _PassageMatch:
    """How each file matches a claim, by the best of its passages."""

    backs: Marks
    opposes: Marks
    scores: Scores
    named_scores: Scores
    has_copy: bool


class _IndexedPassages:
    """The passages of all the files in one language."""

    def __init__(self, claims: Sequence[Claim], language: str) -> None:
        self._queries = [PassageQuery(claim, language_named(language)) for claim in claims]
        self._postings = _Postings(key for query in self._queries for key in query.all)
        self._files, self._starts, self._lengths = array("i"), array("i"), array("i")

    def add(self, file: int, passages: Sequence[str]) -> None:
        self._files.append(file)
        self._starts.append(self._postings.size)
        for keys in passages:
            self._postings.add(keys)
            self._lengths.append(keys.count(" "))

    def files(self) -> Files:
        return numpy.asarray(self._files)

    def match(self, position: int) -> _PassageMatch:
        query, postings = self._queries[position], self._postings
        is_copy, has_words = postings.have([query.copy]), postings.have(query.words)
        # In the same units, other numbers are other quantities.
        may_be_equal = postings.have(query.numbers) | ~postings.have([query.units])
        backs = is_copy | (has_words & postings.have(query.counts) & may_be_equal)
        scores = postings.scores({*query.words, *query.numbers, query.copy})
        ties = HEADING_WEIGHT * postings.scores(query.above)
        scores += (scores > 0) * (ties - _LENGTH_WEIGHT * numpy.asarray(self._lengths))
        by_file = partial(numpy.maximum.reduceat, indices=numpy.asarray(self._starts))
        return _PassageMatch(
            by_file(backs),
            by_file(has_words & ~is_copy),
            by_file(scores),
            by_file(scores * postings.have(query.names)),
            bool(is_copy.any()),
        )


class _Postings:
    """For each key that is wanted, the positions of the entries that have it."""

    def __init__(self, wanted: Iterable[str]) -> None:
        self._wanted = set(wanted)
        self._holders: defaultdict[str, array[int]] = defaultdict(partial(array, "i"))
        self.size = 0

    def add(self, keys: str) -> None:
        for key in self._wanted.intersection(keys.split()):
            self._holders[key].append(self.size)
        self.size += 1

    def count(self, keys: Iterable[str]) -> Files:
        counts = numpy.zeros(self.size, numpy.int32)
        for key in keys:
            counts[self._holders[key]] += 1
        return counts

    def have(self, keys: Collection[str]) -> Marks:
        found: Marks = self.count(keys) == len(keys)
        return found

    def scores(self, keys: Iterable[str]) -> Scores:
        scores = numpy.zeros(self.size)
        for holders in (self._holders[key] for key in sorted(keys)):
            scores[holders] += weight(self.size, len(holders))
        return scores


def _ranked(marks: Marks, scores: Scores) -> Files:
    """Return the marked files, best first. Among equals, the first file comes first."""
    files = numpy.flatnonzero(marks)
    return files[numpy.argsort(-scores[files], kind="stable")].astype(numpy.int32)


def _best(scores: Scores, most: int) -> Files:
    least = numpy.partition(scores, -most)[-most] if most < len(scores) else 0
    return _ranked((scores > 0) & (scores >= least), scores)[:most].copy()
