"""Fit the ranking of a brief on the matters of the corpus `revisions`.

CORPORA=DIR python benchmarks/fit_brief.py [PAIR...]
"""

import os
import sys
from pathlib import Path

import factmine
import fitting
from briefs import PAGE, holds
from factmine_facts.compare import brief
from factmine_facts.compare.brief_features import entry_features
from product import key

PRIOR = Path(__file__).with_name("brief_weights_prior.json")
_SHRINK = 4.0
"""There are few matters, and many a weighty change is none of them."""


def examples(folder: Path) -> list[fitting.Example]:
    found = factmine.compare(*(next((folder / side).iterdir()) for side in ("old", "new")))
    matters = key(folder / "matters.jsonl")
    entries = ((e.kind, [found.changes[n] for n in e.changes]) for e in found.brief)
    return [
        (
            entry_features(kind, changes),
            any(holds(c.model_dump(), m) for c in changes for m in matters),
        )
        for kind, changes in entries
    ]


if __name__ == "__main__":
    pairs = Path(os.environ["CORPORA"], "revisions")
    names = sys.argv[1:] or sorted(path.name for path in pairs.iterdir())
    groups, prior = {name: examples(pairs / name) for name in names}, fitting.load(PRIOR)
    for name, scored in fitting.left_out(groups, _SHRINK, prior):
        first = sum(is_matter for _, is_matter in sorted(scored, key=lambda pair: -pair[0])[:PAGE])
        print(name, "left out:", first, "of", sum(is_matter for _, is_matter in scored))
    weights = fitting.fit(groups, _SHRINK, prior)
    fitting.save(weights, Path(brief.__file__).with_name(brief.WEIGHTS_FILE))
