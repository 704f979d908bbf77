"""Narrow passages by keyword, and rank those that are left with BM25."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from math import log

from factmine_extract.text.languages import Language
from factmine_extract.text.tokens import compounds, words

_stemmers = threading.local()


def stems(text: str, language: Language) -> list[str]:
    """Stem the words. Names such as PMP-01, 3.2.1 and C++ stay whole, and count by parts too."""
    terms = []
    for compound in compounds(text):
        if compound.isalnum():
            terms.append(stem(compound, language.stemmer))
            continue
        terms.append(compound)
        if not compound.endswith(("+", "#")) and not compound.replace(".", "").isdecimal():
            terms += [stem(part, language.stemmer) for part in words(compound)]
    return terms


def content_stems(text: str, language: Language) -> list[str]:
    """Stem the words that are not stop words."""
    kept = (word for word in compounds(text) if word not in language.stop_words)
    return stems(" ".join(kept), language)


def query_terms(query: str, language: Language) -> list[str]:
    asked = compounds(query)
    terms = []
    for word in [word for word in asked if word not in language.stop_words] or asked:
        word_stems = stems(word, language)
        is_identifier = any(map(str.isdigit, word))
        terms += word_stems[:1] if is_identifier or len(word_stems) == 1 else word_stems[1:]
    return list(dict.fromkeys(terms))


def weight(passages: int, holders: int) -> float:
    """Weigh a term. Unlike Okapi's weight, this one stays positive in a small collection."""
    return log(1 + passages / (0.5 + holders))


def bm25(
    passages: Sequence[Sequence[str]], weights: dict[str, float], mean_length: float
) -> list[float]:
    """Score passages by the whole collection's statistics.

    Among the matches alone, every word of the query would look common."""
    from rank_bm25 import BM25Okapi

    ranker = BM25Okapi(passages)
    ranker.idf, ranker.avgdl = weights, mean_length
    return list(ranker.get_scores(list(weights)).tolist())


class Index:
    """One document's passages, for one query."""

    def __init__(self, query: str, passages: Sequence[str], language: Language) -> None:
        self._language = language
        self._tokens = [stems(text, language) for text in passages]
        held = [set(tokens) for tokens in self._tokens]
        self._weights = {
            term: weight(len(held), sum(term in tokens for tokens in held))
            for term in query_terms(query, language)
        }

    def ranked(self) -> list[tuple[int, float]]:
        """Return the passages that hold any of the query's words, with scores, best first."""
        terms = self._weights.keys()
        matching = {i: tokens for i, tokens in enumerate(self._tokens) if terms & set(tokens)}
        if not matching:
            return []
        mean_length = sum(map(len, self._tokens)) / len(self._tokens)
        scores = bm25(list(matching.values()), self._weights, mean_length)
        return sorted(zip(matching, scores, strict=True), key=lambda pair: -pair[1])

    def is_about(self, text: str) -> bool:
        """Whether the text holds half of the query, rare words counting for more."""
        tokens = set(stems(text, self._language))
        held = sum(weight for term, weight in self._weights.items() if term in tokens)
        return 2 * held >= sum(self._weights.values())


@lru_cache(maxsize=200_000)
def stem(word: str, stemmer: str) -> str:
    # A stemmer keeps the word that it is working on, so each thread has its own.
    if not hasattr(_stemmers, stemmer):
        import snowballstemmer

        setattr(_stemmers, stemmer, snowballstemmer.stemmer(stemmer))
    return str(getattr(_stemmers, stemmer).stemWord(word))
