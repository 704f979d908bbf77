"""Score every set of `quality.py`, write the figures to `scores.jsonl`, and say what fell.

    make scores [CORPORA=folder] [SETS="specs sheets-relays"]

A set is chosen by the start of its name. Falls are measured against the committed file, so they are
told on every run until they are mended or committed.
"""

import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from factmine.runtime.worker_side import prepare_process
from factmine.settings import Settings
from product import CORPORA, ROOT, Row
from quality import SETS, WITHOUT_CORPORA
from support.command import without_workers
from support.falls import falls

SCORES = "benchmarks/scores.jsonl"


def parsed(text: str) -> dict[str, Row]:
    rows = (json.loads(line) for line in text.splitlines())
    return {row.pop("set"): row for row in rows}


def committed() -> dict[str, Row]:
    shown = subprocess.run(["git", "show", f"HEAD:{SCORES}"], cwd=ROOT, capture_output=True)
    return parsed(shown.stdout.decode()) if shown.returncode == 0 else saved()


def saved() -> dict[str, Row]:
    path = ROOT / SCORES
    return parsed(path.read_text("utf-8")) if path.exists() else {}


def save(scores: dict[str, Row]) -> None:
    lines = (
        json.dumps({"set": name, **scores[name]}, ensure_ascii=False) for name in sorted(scores)
    )
    (ROOT / SCORES).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def score(name: str) -> tuple[Row, float]:
    started = time.perf_counter()
    with without_workers():
        return SETS[name](), time.perf_counter() - started


def scored(names: list[str]) -> Iterator[tuple[str, Row]]:
    """Sets run side by side, each in one process that keeps its models loaded."""
    prepare_process()
    with ProcessPoolExecutor(Settings().workers, get_context("spawn")) as pool:
        for name, (row, seconds) in zip(names, pool.map(score, names), strict=True):
            print(name, json.dumps(row, ensure_ascii=False), f"({seconds:.0f} s)", flush=True)
            yield name, row


def main(wanted: tuple[str, ...]) -> int:
    names = [name for name in SETS if name.startswith(wanted or "")]
    if not CORPORA.is_dir():
        print(f"{CORPORA} is missing, so only the sets that need no corpus are scored.")
        names = [name for name in names if name.startswith(WITHOUT_CORPORA)]
    if not names:
        kinds = dict.fromkeys(re.sub("-.*", "", name) for name in SETS)
        raise SystemExit(f"No set has such a name. They start with {', '.join(kinds)}.")
    before, scores = committed(), saved()
    for name, row in scored(names):
        save(scores := scores | {name: row})
    fallen = [
        f"{name}: {fall}" for name in names for fall in falls(before.get(name, {}), scores[name])
    ]
    print("\nFell:" if fallen else "\nNothing fell.", *fallen, sep="\n  ")
    return bool(fallen)


if __name__ == "__main__":
    sys.exit(main(tuple(sys.argv[1:])))
