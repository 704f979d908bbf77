"""An extractive reader: points at the words of a passage that answer a question, or at none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy

from factmine_extract.local.encoder import Array, Encoder

_WORD = re.compile(r"'(?:[stmd]|re|ve|ll)| ?[^\W\d_]+| ?\d+| ?[^\w\s]+|_+")
_START, _END = 0, 2
_MOST_TOKENS = 320
_LONGEST_ANSWER = 30


@dataclass(frozen=True, slots=True)
class Pointer:
    start: int
    end: int
    margin: float
    """How far its score is above that of giving no answer. It is not a probability."""


class Reader:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder)

    def read(self, question: str, passage: str) -> Pointer:
        """Point at the answer in a passage, which must hold at least one word."""
        return self.read_each(question, [passage])[0]

    def read_each(self, question: str, passages: Sequence[str]) -> list[Pointer]:
        asked = [_START, *self._ids(question)[:64], _END, _END]
        tokens = [self._tokens(passage, _MOST_TOKENS - len(asked)) for passage in passages]
        vectors = self._encoder.encode([[*asked, *ids, _END] for ids, _ in tokens])
        return [
            self._pointer(passage_vectors, len(asked), places)
            for passage_vectors, (_, places) in zip(vectors, tokens, strict=True)
        ]

    def _tokens(self, passage: str, most: int) -> tuple[list[int], list[tuple[int, int]]]:
        """Return the ids of a passage's tokens, and where the word of each stands."""
        ids: list[int] = []
        places = []
        # The tokenizer gives no offsets, so each word is encoded by itself.
        for word in _WORD.finditer(re.sub(r"\s", " ", passage)):
            pieces = self._ids(word[0])[: most - len(ids)]
            ids += pieces
            places += [(word.end() - len(word[0].lstrip()), word.end())] * len(pieces)
        return ids, places

    def _pointer(self, vectors: Array, first: int, places: list[tuple[int, int]]) -> Pointer:
        starts, ends = self._encoder.linear(vectors, "qa_outputs").T
        lengths = -numpy.subtract.outer(*[numpy.arange(len(places))] * 2)
        scores = numpy.add.outer(starts[first:-1], ends[first:-1])
        scores[(lengths < 0) | (lengths > _LONGEST_ANSWER)] = -numpy.inf
        start, end = divmod(int(scores.argmax()), len(places))
        return Pointer(places[start][0], places[end][1], float(scores.max() - starts[0] - ends[0]))

    def _ids(self, text: str) -> list[int]:
        tokenizer = self._encoder.tokenizer
        return tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids


load = cache(Reader)
