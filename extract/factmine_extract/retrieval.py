"""Rank one document's passages for many queries, by their words and their meaning together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy
from rank_bm25 import BM25Okapi

from factmine_extract.local.embedder import Embedder
from factmine_extract.local.encoder import Array
from factmine_extract.text.languages import Language
from factmine_extract.text.ranking import content_stems, weight

_KEPT_TERMS = 2048


@dataclass(frozen=True, slots=True)
class Closeness:
    """How close each passage is to a query, in words and in meaning.

    Both run from about 0 to 1 in any document, so the scores of different files can be compared."""

    words: Array
    meaning: Array

    @property
    def score(self) -> Array:
        return (self.words + self.meaning) / 2


class PassageRanking:
    def __init__(self, texts: Sequence[str], language: Language, embedder: Embedder | None) -> None:
        self._language, self._embedder, self._count = language, embedder, len(texts)
        tokens = [content_stems(text, language) or [""] for text in texts]
        self._holders = Counter(term for stems in tokens for term in set(stems))
        self._ranker = BM25Okapi(tokens or [[""]])
        self._ranker.idf = {term: weight(len(texts), n) for term, n in self._holders.items()}
        self._of_term = lru_cache(_KEPT_TERMS)(self._scores_of)
        self._vectors = embedder.embed(texts) if embedder else None

    def expect(self, queries: Sequence[str]) -> None:
        """Embed the queries together, which is quicker than one by one."""
        if self._embedder:
            self._embedder.embed_words(queries)

    def closeness(self, query: str) -> Closeness:
        """Score every passage. With no model, the words stand for the meaning too."""
        terms = sorted(set(content_stems(query, self._language)))
        words = numpy.zeros(self._count, numpy.float32)
        for term in filter(self._holders.__contains__, terms):
            words += self._of_term(term)
        # A word that the document lacks weighs as much as its rarest words.
        words /= sum(weight(self._count, self._holders[term] or 1) for term in terms) or 1
        if self._embedder is None or self._vectors is None:
            return Closeness(words, words)
        return Closeness(words, self._vectors @ self._embedder.embed_words([query])[0])

    def _scores_of(self, term: str) -> Array:
        scores: Array = self._ranker.get_scores([term]).astype(numpy.float32)
        return scores
