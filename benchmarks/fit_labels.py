"""Fit how labels match fields on the glossary in `keys/labels`, and compile that for the product.

    python benchmarks/fit_labels.py

Each label is asked of an invented sheet of its kind, which prints one label for each parameter of a
like unit, and a few labels of other kinds. Some sheets lack the parameter. A kind never sees its
own entries in the glossary.
"""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from factmine_extract.local.model_store import LocalModels
from factmine_extract.matching import label_scores
from factmine_extract.matching.glossary import GLOSSARY_FILE, Glossary
from factmine_extract.matching.label_features import (
    Features,
    Worded,
    glossary_features,
    meaning_features,
    word_features,
)
from factmine_extract.matching.matches import LIKELY, PROBABLE
from factmine_extract.text.unit_conversion import is_comparable
from factmine_extract.values.label_parts import which_in, without_which
from factmine_extract.values.label_words import name_of

LABELS = Path(__file__).with_name("keys") / "labels"
PACKAGE = Path(label_scores.__file__).parent
_LACKING = 0.3
"""Of sheets with no label in the field's own words, the share that lack the parameter."""
_STRANGERS = 3
_SHEETS = 3
"""For a buyer's own name of a parameter. Each other label is asked of one."""
_LEAST_KINDS = 3
"""A word gets a weight only if so many kinds have it."""
_SHRINK, _SHRINK_WORDS, _STEPS, _FOLDS = 0.3, 2.0, 400, 5


class Parameter(NamedTuple):
    unit: str
    english: list[Worded]
    foreign: list[list[Worded]]


class Trial(NamedTuple):
    kind: str
    labels: list[Features]
    has_answer: bool
    """It is then the first label."""


def worded(column: str) -> list[Worded]:
    labels = (Worded(name_of(without_which(text)), which_in(text)) for text in column.split("; "))
    return [label for label in labels if label.senses]


@cache
def kinds() -> dict[str, list[Parameter]]:
    return {
        path.stem: [
            Parameter(unit, worded(english), list(map(worded, foreign)))
            for line in path.read_text("utf-8").splitlines()
            for unit, english, *foreign in [line.split(" | ")]
        ]
        for path in sorted(LABELS.glob("*.txt"))
    }


def compiled() -> dict[str, list[list[list[str]]]]:
    def keys(labels: list[Worded]) -> list[str]:
        return sorted({" ".join(sorted(label.listed)) for label in labels})

    return {
        kind: [
            [keys(parameter.english), keys([w for ws in parameter.foreign for w in ws])]
            for parameter in lines
        ]
        for kind, lines in kinds().items()
    }


def sheets(*, is_foreign: bool) -> Iterator[tuple[str, Worded, list[Worded], bool]]:
    chance = random.Random(1)
    glossary = Glossary(compiled())
    for kind, lines in kinds().items():
        others = [other for name, listed in kinds().items() if name != kind for other in listed]
        for parameter in lines:
            rivals = [
                o for o in lines if o is not parameter and is_comparable(o.unit, parameter.unit)
            ]
            strangers = [
                other
                for other in others
                if is_comparable(other.unit, parameter.unit)
                and not glossary.kinship(parameter.english[0].listed, other.english[0].listed).alike
            ]
            for asked in [
                *parameter.english[:1] * _SHEETS,
                *parameter.english[1 : 2 if is_foreign else None],
            ]:
                language = chance.randrange(len(parameter.foreign))
                shown = (
                    parameter,
                    *rivals,
                    *chance.sample(strangers, min(len(strangers), _STRANGERS)),
                )
                choices = [o.foreign[language] if is_foreign else o.english for o in shown]
                # The product settles the same words, and another limit, before it weighs anything.
                choices = [[w for w in labels if _is_open(asked, w)] for labels in choices]
                has_answer = bool(choices[0]) and chance.random() > _LACKING
                printed = [chance.choice(labels) for labels in choices[not has_answer :] if labels]
                if printed:
                    yield kind, asked, printed, has_answer


def _is_open(asked: Worded, printed: Worded) -> bool:
    is_other_limit = asked.which and printed.which not in (None, asked.which)
    return asked.senses != printed.senses and not is_other_limit


def trials(model: str, glossary: Glossary) -> list[Trial]:
    is_foreign, likeness = model.startswith("foreign"), None
    drawn = list(sheets(is_foreign=is_foreign))
    if model.endswith("meaning"):
        embedder = LocalModels().multilingual() if is_foreign else LocalModels().embedder()
        labels = {label for _, asked, printed, _ in drawn for label in (asked, *printed)}
        embedder.embed_words(
            sorted({t for label in labels for t in (label.text, *label.name.words)})
        )
        likeness = embedder.word_likeness
    by_words = glossary_features if is_foreign else word_features

    def features(kind: str, asked: Worded, printed: Worded) -> Features:
        meant = meaning_features(asked, printed, likeness) if likeness else {}
        return by_words(asked, printed, glossary, kind) | meant

    return [
        Trial(kind, [features(kind, asked, label) for label in printed], has_answer)
        for kind, asked, printed, has_answer in drawn
    ]


def fit(tried: list[Trial]) -> Features:
    """The labels of a sheet, and its having no answer, compete in one softmax."""
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for trial in tried:
        for name in {name for label in trial.labels for name in label}:
            seen[name].add(trial.kind)
    names = {n: i for i, n in enumerate(sorted(n for n in seen if len(seen[n]) >= _LEAST_KINDS))}
    labels = [
        (n, at == 0 and t.has_answer, features)
        for n, t in enumerate(tried)
        for at, features in enumerate(t.labels)
    ]
    cells = [
        (r, names[k], v)
        for r, (*_, features) in enumerate(labels)
        for k, v in features.items()
        if v and k in names
    ]
    rows, columns, values = map(np.array, zip(*cells, strict=True))
    sheet, is_right = (
        np.array([label[0] for label in labels]),
        np.array([label[1] for label in labels]),
    )
    shrink = np.array([_SHRINK_WORDS if " " in name else _SHRINK for name in names])
    weights, speed, size = np.zeros((3, len(names)))
    for step in range(_STEPS):
        odds = np.exp(np.bincount(rows, values * weights[columns], len(labels)))
        errors = odds / (1 + np.bincount(sheet, odds))[sheet] - is_right
        slope = np.bincount(columns, values * errors[rows], len(names)) + shrink * weights
        speed, size = 0.9 * speed + 0.1 * slope, 0.99 * size + 0.01 * slope**2
        weights -= 0.15 * (1 - step / _STEPS) * speed / (np.sqrt(size) + 1e-9)
    return {
        name: round(float(w), 2) for name, w in zip(names, weights, strict=True) if abs(w) > 0.1
    }


def left_out(tried: list[Trial]) -> dict[str, float]:
    """Measure how often the best label is taken and right, on each held-out fifth of the kinds."""
    tally: Counter[tuple[float, bool]] = Counter()
    for fold in range(_FOLDS):
        held = set(list(kinds())[fold::_FOLDS])
        weights = fit([trial for trial in tried if trial.kind not in held])
        for trial in (trial for trial in tried if trial.kind in held):
            scores = [
                sum(weights.get(k, 0) * v for k, v in label.items()) for label in trial.labels
            ]
            is_right = trial.has_answer and scores[0] == max(scores)
            levels = (low for low in (LIKELY, PROBABLE) if 1 / (1 + np.exp(-max(scores))) >= low)
            tally.update((low, is_right) for low in levels)
    stated = sum(trial.has_answer for trial in tried)
    return {
        f"{name} from {low}": round(tally[low, True] / count, 2)
        for low in (LIKELY, PROBABLE)
        for name, count in (("found", stated), ("right", tally[low, True] + tally[low, False] or 1))
    }


def save(name: str, content: dict[str, object]) -> None:
    """Write a line for each key, so that a change shows in a diff."""
    lines = (f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in content.items())
    (PACKAGE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    save(GLOSSARY_FILE, compiled())
    glossary, fitted = Glossary(compiled()), {}
    for model in ("words", "meaning", "foreign words", "foreign meaning"):
        tried = trials(model, glossary)
        print(
            model, sum(len(trial.labels) for trial in tried), "pairs", left_out(tried), flush=True
        )
        fitted[model] = fit(tried)
    save(label_scores.WEIGHTS_FILE, fitted)
