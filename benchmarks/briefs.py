"""Score the brief of `factmine compare` on real revisions.

    python benchmarks/briefs.py CORPORA/revisions/* [--list]

A matter is a change that a reader would tell their boss. `found` counts those in any change, and
`briefed` those in the first 15 entries. With no `brief` in the result, each change is an entry.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from product import Row, key, result
from text import share, squash, trigrams

PAGE = 15


def score(folder: Path, faults: list[str]) -> Row:
    found = result("compare", *(next((folder / side).iterdir()) for side in ("old", "new")))
    changes = found["changes"]
    entries = [entry["changes"] for entry in found.get("brief", [])]
    entries = entries or [[index] for index in range(len(changes))]
    ranks = []
    for matter in key(folder / "matters.jsonl"):
        holders = {index for index, change in enumerate(changes) if holds(change, matter)}
        rank = next((n for n, entry in enumerate(entries, 1) if holders.intersection(entry)), None)
        ranks.append(rank)
        if rank is None or rank > PAGE:
            faults.append(f"{rank or 'missed'} | {matter['what']}")
    return {
        "matters": len(ranks),
        "found": sum(rank is not None for rank in ranks),
        "briefed": sum(rank is not None and rank <= PAGE for rank in ranks),
        "entries": len(entries),
        "changes": len(changes),
    }


def holds(change: Row, matter: Row) -> bool:
    fact, wanted = change[matter["side"]], matter["words"]
    texts = [fact[name] or "" for name in ("claim", "quote")] if fact else []
    return any(squash(wanted) in squash(t) or share(wanted, trigrams(t)) >= 0.8 for t in texts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true", help="print each matter that is not briefed")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for folder in options.folders:
        faults: list[str] = []
        total.update(scores := score(folder, faults))
        if options.list:
            print(*(f"  {fault}" for fault in faults), sep="\n")
        print(folder.name, json.dumps(scores), flush=True)
    print("all", json.dumps(total))
