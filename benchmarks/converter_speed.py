"""The CPU time of factmine beside other converters: the same PDFs, one process, and no cache."""

import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import pymupdf

from converters import (
    attempt,
    bare_pass,
    with_anydoc,
    with_factmine,
    with_ocr_off,
    with_pymupdf4llm,
)
from factmine.runtime.worker_side import prepare_process
from product import Row
from speed_released import HALVES
from timing import children_cpu

SAMPLED_PAGES = 50
"""The pages of each set that pymupdf4llm reads. All of them would take it many minutes."""


def side_by_side() -> Row:
    return compared(
        {
            f"{kind}-{name}": sorted(path for folder in folders for path in folder.rglob("*.pdf"))
            for name, half in HALVES.items()
            for kind, folders in (("specs", half.spec_folders), ("sheets", half.sheet_folders))
        }
    )


def compared(sets: dict[str, list[Path]]) -> Row:
    prepare_process()  # As in factmine's workers, and here for every converter alike.
    first = next(iter(sets.values()))[0]
    with redirect_stdout(sys.stderr):
        for converter in (with_ocr_off, with_anydoc):
            attempt(converter, first)  # Imports are not timed. factmine's models are.
        totals = {name: sum(map(costs, paths), Counter()) for name, paths in sets.items()}
        # Last, because importing it changes how PyMuPDF extracts text.
        with_pymupdf4llm(first, [0])
        for name, paths in sets.items():
            totals[name]["pymupdf4llm"] = sampled_cost(paths) * totals[name]["pages"]
    totals["all"] = sum(totals.values(), Counter())
    return {name: ratios(total) for name, total in totals.items()}


def costs(path: Path) -> Counter[str]:
    """The converters take turns on each file, so that a slow minute costs them all alike."""
    found = Counter({"pages": page_count(path)})
    for name, converter in {
        "bare pass": bare_pass,
        "ocr off": with_ocr_off,
        "defaults": with_factmine,
    }.items():
        pymupdf.TOOLS.store_shrink(100)  # None may find the fonts that another has loaded.
        found[name], _ = cpu_seconds(partial(converter, path))
    seconds, markdown = cpu_seconds(partial(attempt, with_anydoc, path))
    if markdown is not None:
        found.update({"anydoc": seconds, "accepted": 1, "ocr off, accepted": found["ocr off"]})
    return found


def sampled_cost(paths: list[Path]) -> float:
    """pymupdf4llm's CPU seconds for a page, with its OCR off."""
    pages = [(path, number) for path in paths for number in range(page_count(path))]
    sample = sorted(random.Random(0).sample(pages, min(SAMPLED_PAGES, len(pages))))
    chosen = {path: [n for other, n in sample if other == path] for path, _ in sample}
    seconds, _ = cpu_seconds(lambda: [with_pymupdf4llm(*pair) for pair in chosen.items()])
    return seconds / len(sample)


def ratios(total: Counter[str]) -> Row:
    timed = ("bare pass", "ocr off", "defaults", "pymupdf4llm")
    accepted = total["ocr off, accepted"]
    return {
        "pages": total["pages"],
        "pages_per_cpu_second": {name: round(total["pages"] / total[name], 1) for name in timed},
        "defaults_times_pymupdf4llm": round(total["pymupdf4llm"] / total["defaults"], 1),
        "defaults_cpu_over_bare_pass": round(total["defaults"] / total["bare pass"], 1),
        "ocr_off_cpu_over_bare_pass": round(total["ocr off"] / total["bare pass"], 2),
        "files_that_anydoc_accepts": total["accepted"],
        "ocr_off_times_anydoc": round(total["anydoc"] / accepted, 2) if accepted else None,
    }


def page_count(path: Path) -> int:
    with pymupdf.open(path) as pdf:
        return len(pdf)


def cpu_seconds(work: Callable[[], object]) -> tuple[float, object]:
    """With those of the programs that it runs; and what it returns."""
    before = time.process_time() + children_cpu()
    outcome = work()
    return time.process_time() + children_cpu() - before, outcome
