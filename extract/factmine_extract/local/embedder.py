"""Vectors whose dot product says how alike two texts are in meaning."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy
from tokenizers import Tokenizer

from factmine_extract.local.encoder import Array, Encoder, open_session

_MOST_TOKENS = 160
_BATCH = 16


class Embedder:
    def __init__(self, tokenizer: Any, summed: Callable[[list[list[int]]], Array]) -> None:
        """`summed` adds up the vectors of each text's tokens. The last text is the longest."""
        self._tokenizer, self._summed = tokenizer, summed
        self._words: dict[str, Array] = {}

    def embed(self, texts: Sequence[str]) -> Array:
        encode = self._tokenizer.encode
        rows = [encode(text, padding=None, truncation=None).ids[:_MOST_TOKENS] for text in texts]
        vectors = numpy.zeros((len(texts), 384), numpy.float32)
        by_length = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        for start in range(0, len(rows), _BATCH):
            batch = by_length[start : start + _BATCH]
            vectors[batch] = self._summed([rows[index] for index in batch])
        vectors /= numpy.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def word_likeness(self, first: str, second: str) -> float:
        if first not in self._words or second not in self._words:
            self.embed_words([first, second])
        return float(self._words[first] @ self._words[second])

    def embed_words(self, words: Sequence[str]) -> Array:
        """Embed single words and labels, and keep their vectors, since they recur."""
        new = [word for word in dict.fromkeys(words) if word not in self._words]
        self._words.update(zip(new, self.embed(new), strict=True))
        return numpy.array([self._words[word] for word in words], numpy.float32).reshape(-1, 384)

    def likeness(self, text: str, others: Sequence[str]) -> list[float]:
        vectors = self.embed([text, *others])
        return list(map(float, vectors[1:] @ vectors[0]))


@cache
def load(folder: Path) -> Embedder:
    session = open_session(str(folder / "onnx/model.onnx"))

    def summed(rows: list[list[int]]) -> Array:
        ids = numpy.zeros((len(rows), len(rows[-1])), numpy.int64)
        for line, row in zip(ids, rows, strict=True):
            line[: len(row)] = row
        mask = (ids > 0).astype(numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        vectors: Array = (session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
        return vectors

    return Embedder(Tokenizer.from_file(str(folder / "tokenizer.json")).compile(), summed)


@cache
def load_multilingual(folder: Path) -> Embedder:
    encoder = Encoder(folder)
    return Embedder(
        encoder.tokenizer,
        lambda rows: numpy.array([vectors.sum(0) for vectors in encoder.encode(rows)]),
    )
