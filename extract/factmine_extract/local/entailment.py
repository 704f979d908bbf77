"""Whether a passage bears a claim out, or contradicts it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from factmine_extract.local.encoder import RelativeEncoder, gelu, softmax

_MOST_TOKENS = 400


@dataclass(frozen=True, slots=True)
class Odds:
    entailment: float
    neutral: float
    contradiction: float


class Entailment:
    def __init__(self, encoder: RelativeEncoder) -> None:
        self._encoder = encoder

    def judge(self, passage: str, claim: str) -> Odds:
        encoder = self._encoder
        ids = encoder.tokenizer.encode((passage, claim), padding=None, truncation=None).ids
        if len(ids) > _MOST_TOKENS:
            return Odds(0, 1, 0)  # The part that would be cut off might hold the exception.
        pooled = gelu(encoder.linear(encoder.encode([ids])[0][0], "pooler.dense"))
        odds = softmax(encoder.linear(pooled, "classifier")).tolist()
        return Odds(**{name: odds[int(i)] for i, name in encoder.config["id2label"].items()})


@cache
def load(folder: Path) -> Entailment:
    return Entailment(RelativeEncoder(folder))
