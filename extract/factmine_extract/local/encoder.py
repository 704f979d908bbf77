"""The forward passes of BERT and its kin in numpy, for models that publish no ONNX file."""

import json
import os
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

Array = NDArray[numpy.float32]


def softmax(scores: Array) -> Array:
    powers: Array = numpy.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def gelu(x: Array) -> Array:
    activated: Array = 0.5 * x * (1 + numpy.tanh(x * (0.7978846 + 0.0356774 * x * x)))
    return activated


def _opened(path: Path) -> Any:
    return safe_open(path, "numpy")


def open_session(model: str) -> Any:
    """Open an ONNX Runtime session on one thread, since the workers already run in parallel."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


class Encoder:
    """The forward pass of BERT and RoBERTa."""

    _PROJECTIONS = ("query", "key", "value")

    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        path = folder / "model.safetensors"
        file = _opened(path)
        names = {name.partition("berta.")[2] or name: name for name in file.keys()}  # noqa: SIM118
        # The vocabulary is half of the weights, and a text needs few of its rows.
        self._vocabulary = file.get_slice(names.pop("embeddings.word_embeddings.weight"))
        # What is read of an open file stays in memory beside its copy, so it is opened anew.
        self._weights: dict[str, Array] = {
            name: _opened(path).get_tensor(stored).astype("f", copy=False)
            for name, stored in names.items()
        }

    def encode(self, texts: Sequence[Sequence[int]]) -> list[Array]:
        """Return a vector for each token of each text. All pass through the weights at once."""
        cuts = list(accumulate(map(len, texts)))[:-1]
        x = self._norm(numpy.concatenate([self._embed(ids) for ids in texts]), "embeddings")
        for index in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{index}"
            name = f"{layer}.attention.self"
            parts = (numpy.split(self._heads(x, f"{name}.{n}"), cuts, 1) for n in self._PROJECTIONS)
            attended = [self._attend(q, k, name) @ v for q, k, v in zip(*parts, strict=True)]
            joined = numpy.concatenate(attended, 1).swapaxes(0, 1).reshape(x.shape)
            x = self._add(x, joined, f"{layer}.attention.output")
            x = self._add(x, gelu(self.linear(x, f"{layer}.intermediate.dense")), f"{layer}.output")
        return numpy.split(x, cuts)

    def linear(self, x: Array, name: str) -> Array:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _words(self, ids: Sequence[int]) -> Array:
        return numpy.concatenate([self._vocabulary[n : n + 1] for n in ids], dtype="f")

    def _embed(self, ids: Sequence[int]) -> Array:
        places, kinds = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("position", "token_type")
        )
        first = self.config["pad_token_id"] + 1 if self.config["model_type"] == "roberta" else 0
        embedded: Array = self._words(ids) + places[first : first + len(ids)] + kinds[0]
        return embedded

    def _attend(self, query: Array, key: Array, name: str) -> Array:
        return softmax(query @ key.swapaxes(1, 2) / key.shape[-1] ** 0.5)

    def _heads(self, x: Array, name: str) -> Array:
        heads = self.config["num_attention_heads"]
        return self.linear(x, name).reshape(len(x), heads, -1).swapaxes(0, 1)

    def _add(self, x: Array, inner: Array, name: str) -> Array:
        return self._norm(x + self.linear(inner, f"{name}.dense"), name)

    def _norm(self, x: Array, name: str) -> Array:
        centred = x - x.mean(axis=-1, keepdims=True)
        variance = (centred * centred).mean(axis=-1, keepdims=True)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        normed: Array = centred / numpy.sqrt(variance + self.config["layer_norm_eps"]) * scale
        return normed + shift


class RelativeEncoder(Encoder):
    """DeBERTa v3, in which tokens attend to the distance between them and have no position."""

    _PROJECTIONS = ("query_proj", "key_proj", "value_proj")

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        distances = self._norm(self._weights["encoder.rel_embeddings.weight"], "encoder")
        self._by_distance = {
            name: self._heads(distances, name).swapaxes(1, 2).copy()
            for name in (weight.removesuffix(".bias") for weight in self._weights)
            if name.endswith(("query_proj", "key_proj"))
        }
        # Far distances share buckets, on a logarithmic scale.
        near, farthest = self.config["position_buckets"] // 2, 511
        apart = numpy.subtract.outer(*[numpy.arange(farthest + 1)] * 2)
        scaled = numpy.log(numpy.maximum(abs(apart), near) / near) / numpy.log(farthest / near)
        far = numpy.sign(apart) * (numpy.ceil(scaled * (near - 1)) + near)
        self._buckets = numpy.where(abs(apart) <= near, apart, far).astype(int) + 2 * near

    def _embed(self, ids: Sequence[int]) -> Array:
        return self._words(ids)

    def _attend(self, query: Array, key: Array, name: str) -> Array:
        length = query.shape[1]
        buckets = self._buckets[:length, :length]
        used = slice(buckets.min(), buckets.max() + 1)
        rows, columns = numpy.arange(length), buckets - used.start
        to_distance = query @ self._by_distance[f"{name}.key_proj"][..., used]
        from_distance = key @ self._by_distance[f"{name}.query_proj"][..., used]
        scores = query @ key.swapaxes(1, 2)
        scores += to_distance[:, rows[:, None], columns] + from_distance[:, rows, columns]
        return softmax(scores / (3 * key.shape[-1]) ** 0.5)
