"""Find the segments that are most like a segment, without trying every pair."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import log, sqrt

from factmine_facts.compare.segments import Segment

_RAREST = 30
_MOST_HOLDERS = 120
Vector = dict[str, float]


class Vectors:
    """TF-IDF over the terms of the given segments."""

    def __init__(
        self, segments: Iterable[Segment], terms_of: Callable[[Segment], list[str]]
    ) -> None:
        counts = {segment: Counter(terms_of(segment)) for segment in segments}
        holders = Counter(term for terms in counts.values() for term in terms)
        self._holders = holders
        self._vectors: dict[Segment, Vector] = {}
        for segment, terms in counts.items():
            vector = {
                term: (1 + log(n)) * log(1 + (len(counts) + 20) / holders[term])
                for term, n in terms.items()
            }
            length = sqrt(sum(weight * weight for weight in vector.values())) or 1
            self._vectors[segment] = {term: weight / length for term, weight in vector.items()}

    def cosine(self, first: Segment, second: Segment) -> float:
        vector, other = self._vectors[first], self._vectors[second]
        return sum(vector[term] * other[term] for term in sorted(vector.keys() & other.keys()))

    def held_in(self, part: Segment, whole: Segment) -> float:
        """Return the share of the weight of `part` whose terms `whole` has too."""
        part_vector, whole_vector = self._vectors[part], self._vectors[whole]
        return sum(weight * weight for term, weight in part_vector.items() if term in whole_vector)

    def nearest(
        self, segments: Sequence[Segment], among: Sequence[Segment], count: int
    ) -> dict[Segment, list[Segment]]:
        """Map each segment to the `count` others that share the most of its rare words."""
        index: defaultdict[str, list[Segment]] = defaultdict(list)
        for other in among:
            for term in self._vectors[other]:
                index[term].append(other)
        nearest = {}
        for segment in segments:
            vector = self._vectors[segment]
            shared = (term for term in vector if 0 < len(index.get(term, ())) <= _MOST_HOLDERS)
            scores: defaultdict[Segment, float] = defaultdict(float)
            for term in sorted(shared, key=self._holders.__getitem__)[:_RAREST]:
                for other in index[term]:
                    scores[other] += vector[term] * self._vectors[other][term]
            nearest[segment] = sorted(scores, key=scores.__getitem__, reverse=True)[:count]
        return nearest
