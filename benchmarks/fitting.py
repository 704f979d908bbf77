"""Fit the weights of named features, and test them on each group in turn."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

Example = tuple[dict[str, float], bool]
_STEPS, _LONGEST_STEP = 60, 0.5


def fit(
    groups: dict[str, list[Example]], shrink: float = 1.0, prior: dict[str, float] | None = None
) -> dict[str, float]:
    """Fit a logistic regression by Newton's method. Each group counts alike, however large.

    Weights are drawn towards the `prior`, or towards zero."""
    examples = [(example, 1 / len(group)) for group in groups.values() for example in group]
    names = list(examples[0][0][0])
    x = np.array([[features[name] for name in names] for (features, _), _ in examples], float)
    y = np.array([is_right for (_, is_right), _ in examples], float)
    share = np.array([weight for _, weight in examples]) * len(examples) / len(groups)
    ridge = shrink * np.diag([name != "bias" or 0.01 for name in names]).astype(float)
    start = np.array([(prior or {}).get(name, 0) for name in names], float)
    weights = start.copy()
    for _ in range(_STEPS):
        p = 1 / (1 + np.exp(-x @ weights))
        slope = x.T @ (share * (p - y)) + ridge @ (weights - start)
        step = np.linalg.solve((x.T * (share * p * (1 - p))) @ x + ridge, slope)
        # Far from the answer, a whole step overshoots.
        weights -= step / max(np.abs(step).max() / _LONGEST_STEP, 1)
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def left_out(
    groups: dict[str, list[Example]], shrink: float = 1.0, prior: dict[str, float] | None = None
) -> Iterator[tuple[str, list[tuple[float, bool]]]]:
    """Yield each group's likelihoods, from weights fitted on the others."""
    for name, group in groups.items():
        weights = fit(
            {other: rest for other, rest in groups.items() if other != name}, shrink, prior
        )
        scores = (sum(weights[key] * value for key, value in f.items()) for f, _ in group)
        yield name, [(1 / (1 + np.exp(-s)), ok) for s, (_, ok) in zip(scores, group, strict=True)]


def load(path: Path) -> dict[str, float]:
    return json.loads(path.read_text(encoding="utf-8"))


def save(weights: dict[str, float], path: Path) -> None:
    path.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
