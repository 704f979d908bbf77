"""Narrow passages by keyword, and rank those that are left with BM25."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from math import log
from typing import Any

from factmine_extract.languages import Language

# Identifiers such as PMP-01, 3.2.1 and C++ stay whole, and also count by their parts.
_TOKEN = re.compile(r"[^\W_]+(?:[-._][^\W_]+)*[+#]*")
_PART = re.compile(r"[^\W_]+")
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")


class EmptyQueryError(ValueError):
    pass


def tokenize(text: str, language: Language) -> list[str]:
    tokens = []
    for token in _TOKEN.findall(_UNSPACED.sub(r" \g<0> ", text.casefold())):
        if not token.isalnum():
            tokens.append(token)
        if (
            not token.endswith(("+", "#")) and not token.replace(".", "").isdecimal()
        ) or token.isalnum():
            tokens += [_stem(part, language.stemmer) for part in _PART.findall(token)]
    return tokens


def query_terms(query: str, language: Language) -> list[str]:
    words = _TOKEN.findall(_UNSPACED.sub(r" \g<0> ", query.casefold()))
    if not words:
        raise EmptyQueryError(f"{query!r} has no word to search for")
    terms = []
    for word in [word for word in words if word not in language.stop_words] or words:
        tokens = tokenize(word, language)
        is_identifier = any(map(str.isdigit, word))
        terms += tokens[:1] if is_identifier or len(tokens) == 1 else tokens[1:]
    return list(dict.fromkeys(terms))


class Index:
    """Passages, each in its own language, for one query."""

    def __init__(self, query: str, passages: Sequence[tuple[str, Language]]) -> None:
        used = {language for _, language in passages}
        self._terms = {language: query_terms(query, language) for language in used}
        self._languages = [language for _, language in passages]
        self._tokens = [tokenize(text, language) for text, language in passages]
        held = [set(tokens) for tokens in self._tokens]
        terms = {term for terms in self._terms.values() for term in terms}
        # Unlike Okapi's, this weight stays positive in a small collection.
        self._weights = {
            term: log(1 + len(held) / (0.5 + sum(term in tokens for tokens in held)))
            for term in terms
        }

    def ranked(self) -> list[tuple[int, float]]:
        """The passages that hold any of the query's words, and their scores, best first."""
        from rank_bm25 import BM25Okapi

        matching = [
            index
            for index, tokens in enumerate(self._tokens)
            if not set(self._terms[self._languages[index]]).isdisjoint(tokens)
        ]
        if not matching:
            return []
        ranker = BM25Okapi([self._tokens[index] for index in matching])
        # The statistics of the matches alone would make every query word look common.
        ranker.idf = self._weights
        ranker.avgdl = sum(map(len, self._tokens)) / len(self._tokens)
        scores = ranker.get_scores(list(self._weights)).tolist()
        return sorted(zip(matching, scores, strict=True), key=lambda pair: -pair[1])

    def is_about(self, text: str, language: Language) -> bool:
        """Whether the text holds half of the query, rare words counting for more."""
        terms, tokens = self._terms[language], set(tokenize(text, language))
        held = sum(self._weights[term] for term in terms if term in tokens)
        return 2 * held >= sum(self._weights[term] for term in terms)


@cache
def _stemmer(name: str) -> Any:
    import snowballstemmer

    return snowballstemmer.stemmer(name)


@lru_cache(maxsize=200_000)
def _stem(word: str, stemmer: str) -> str:
    return str(_stemmer(stemmer).stemWord(word))
