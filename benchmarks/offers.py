"""Score `factmine assess`.

    python benchmarks/offers.py CORPORA/offers/* [--list]

With verdicts.jsonl each document is an offer. Without it, the whole folder is one.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from product import CORPORA, Row, key, result
from text import mean, ratio, share, trigrams

FIRST = 5


def score(folder: Path, faults: list[str], options: Sequence[str] = ()) -> Row:
    judged, linked = (keyed(folder / f"{name}.jsonl") for name in ("verdicts", "links"))
    docs = folder / "docs"
    if (borrowed := folder / "set.json").exists():
        docs = CORPORA / "sheets" / json.loads(borrowed.read_text())["docs"] / "docs"
    offers = sorted({docs / row["doc"] for row in judged}) or [docs]
    found = result("assess", folder / "requirements.csv", *offers, *options)["assessments"]
    given = {(a["label"], Path(a["offer"]).name): a for a in found}
    passages = defaultdict(list)
    for row in linked:
        passages[row["requirement"], row["doc"] if judged else docs.name].append(row["text"])
    return (of_verdicts(given, judged, faults) if judged else {}) | (
        of_links(given, passages) if linked else {}
    )


def keyed(path: Path) -> list[Row]:
    return key(path) if path.exists() else []


def of_verdicts(given: dict[tuple[str, str], Row], rows: list[Row], faults: list[str]) -> Row:
    """`wrong` is any other verdict than the key's or `to_check`. `false_met` is a share of those
    called met, and `denied` a share of the answered pairs."""
    pairs = []
    for row in (row for row in rows if row["verdict"]):
        assessment = given[row["requirement"], row["doc"]]
        pairs.append((assessment["verdict"], row["verdict"]))
        if assessment["verdict"] != row["verdict"]:
            told = row["requirement"], row["doc"], f"{assessment['verdict']} for {row['verdict']}"
            faults.append(" | ".join((*told, assessment["why"])))
    return {
        "right": mean([ours == theirs for ours, theirs in pairs]),
        "wrong": mean([ours not in (theirs, "to_check") for ours, theirs in pairs]),
        "false_met": mean([theirs != "met" for ours, theirs in pairs if ours == "met"]),
        "denied": mean(
            [ours == "no_evidence" for ours, theirs in pairs if theirs != "no_evidence"]
        ),
    }


def of_links(given: dict[tuple[str, str], Row], passages: dict[tuple[str, str], list[str]]) -> Row:
    """A pair counts as `found` if a keyed passage is among the first pieces of evidence."""
    found, recalled, precise = [], [], []
    for pair, assessment in given.items():
        wanted = passages.get(pair, [])
        cited = [piece["quote"] for piece in assessment["evidence"] if piece["role"] == "statement"]
        first = [piece["quote"] for piece in assessment["evidence"][:FIRST]]
        found += [any(is_in(quote, text) for quote in first for text in wanted)] if wanted else []
        recalled += [any(is_in(quote, text) for quote in cited) for text in wanted]
        precise += [any(is_in(quote, text) for text in wanted) for quote in cited]
    precision, recall = mean(precise), mean(recalled)
    return {"found": mean(found), "link_f1": ratio(2 * precision * recall, precision + recall)}


def is_in(quote: str, passage: str) -> bool:
    """A quote may be a part of the passage, or hold it with a little more."""
    holds = len(quote) <= 3 * len(passage) + 200 and share(passage, trigrams(quote)) >= 0.6
    return holds or share(quote, trigrams(passage)) >= 0.6


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true", help="print each verdict that differs")
    options = parser.parse_args()
    for folder in options.folders:
        faults: list[str] = []
        scores = score(folder, faults)
        if options.list:
            print(*(f"  {fault}" for fault in faults), sep="\n")
        print(folder.name, json.dumps(scores), flush=True)
