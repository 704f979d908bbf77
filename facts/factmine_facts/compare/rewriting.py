"""Pair the statements of a document that was rewritten, where ids and places say nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from factmine_extract.text.languages import Language
from factmine_extract.text.ranking import stems
from factmine_facts.compare.likeness import Vectors
from factmine_facts.compare.segments import Segment

Pair = tuple[Segment, Segment]
_CANDIDATES = 10
_RIVALS = 3
_LEAST, _LEAST_WITH_ID = 0.25, 0.13
"""An item with an id more likely lives on under another than a sentence of prose does."""
_HEADINGS, _COMPANY = 0.1, 0.03


def rewritten_pairs(olds: list[Segment], news: list[Segment], language: Language) -> list[Pair]:
    def phrases(segment: Segment) -> list[str]:
        terms = stems(segment.text, language)
        return terms + list(map(" ".join, pairwise(terms)))

    def headings(segment: Segment) -> list[str]:
        titles = " ".join(segment.wording.subject[-2:])
        return stems(re.sub(r"\S*\d\S*", "", titles), language)

    wording, placing = Vectors([*olds, *news], phrases), Vectors([*olds, *news], headings)
    pairs = [(o, n) for o, near in wording.nearest(olds, news, _CANDIDATES).items() for n in near]
    pairs += [(o, n) for n, near in wording.nearest(news, olds, _CANDIDATES).items() for o in near]
    scores = _against_rivals(
        {p: wording.cosine(*p) + _HEADINGS * placing.cosine(*p) for p in pairs}
    )
    # Statements travel in company: what went with its neighbours is the likelier match.
    first = set(_best(scores))
    routes = Counter((old.section, new.section) for old, new in first)
    for old, new in scores:
        company = routes[old.section, new.section] - ((old, new) in first)
        scores[old, new] += _COMPANY * min(company, 2)
    return list(_best(scores))


def _against_rivals(scores: dict[Pair, float]) -> dict[Pair, float]:
    """A general statement is somewhat like many others, so its likeness counts for less."""
    by_segment: defaultdict[Segment, list[float]] = defaultdict(list)
    for pair, score in scores.items():
        for segment in pair:
            by_segment[segment].append(score)
    rivals = {
        s: sum(sorted(values, reverse=True)[1 : _RIVALS + 1]) / _RIVALS
        for s, values in by_segment.items()
    }
    return {(a, b): score - (rivals[a] + rivals[b]) / 4 for (a, b), score in scores.items()}


def _best(scores: dict[Pair, float]) -> Iterator[Pair]:
    taken: set[Segment] = set()
    for pair in sorted(scores, key=lambda pair: -scores[pair]):
        if scores[pair] >= (_LEAST_WITH_ID if pair[0].label else _LEAST) and taken.isdisjoint(pair):
            taken.update(pair)
            yield pair
