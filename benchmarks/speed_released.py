"""Time this version beside another, whose command is in BASELINE. Every run has an empty cache."""

import os
import shlex
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import generated
from product import COMMAND, CORPORA, Row, key
from timing import Cost, cost_of

Arguments = list[str | Path]

_REPEATS, _BRIEF_SECONDS = 3, 5
_CLAIMS, _SENTENCES_TO_A_FILE = 100, 6


@dataclass(frozen=True)
class Half:
    """Folders of the corpora."""

    specs: tuple[str, ...]
    sheets: tuple[str, ...]
    revisions: tuple[str, ...]

    @property
    def spec_folders(self) -> list[Path]:
        return [CORPORA / "specs" / name for name in self.specs]

    @property
    def sheet_folders(self) -> list[Path]:
        return [CORPORA / "sheets" / name for name in self.sheets]


HALVES = {
    "tuned": Half(
        (
            "android-cdd",
            "fr-tender",
            "gematik",
            "gtd-mlfs",
            "mqtt-3",
            "nist",
            "owasp-scvs",
            "student-srs",
        ),
        ("inverters", "plastics"),
        ("gsma-ts48", "isrg-subscriber", "olimex-manual"),
    ),
    "set-aside": Half(
        ("autosar", "mqtt-5", "navy-tcs", "unece"), ("relays",), ("isrg-cp", "va-pws")
    ),
}


def requirements(half: Half, _: Path) -> list[Arguments]:
    return [["requirements", *(folder / "docs" for folder in half.spec_folders)]]


def table(half: Half, _: Path) -> list[Arguments]:
    return [
        ["table", folder / "docs", "--schema", folder / "schema.json"]
        for folder in half.sheet_folders
    ]


def compare(half: Half, _: Path) -> list[Arguments]:
    folders = (CORPORA / "revisions" / name for name in half.revisions)
    return [["compare", folder / "old", folder / "new"] for folder in folders]


def check(half: Half, scratch: Path) -> list[Arguments]:
    """Each file has some consecutive requirements of a real specification."""
    rows = (row for folder in half.spec_folders for row in key(folder / "requirements.jsonl"))
    texts = dict.fromkeys(" ".join(row["text"].split()) for row in rows)
    prose = [text for text in texts if text.isascii() and text.endswith(".") and len(text) < 400]
    step = min(len(prose) // _CLAIMS, _SENTENCES_TO_A_FILE)
    generated.write_claims(scratch, [prose[n * step : (n + 1) * step] for n in range(_CLAIMS)])
    return [["check", scratch / "draft.md", scratch / "docs"]]


TRIALS: dict[str, Callable[[Path], list[Arguments]]] = {
    f"{job.__name__}-{name}": partial(job, half)
    for job in (requirements, table, compare, check)
    for name, half in HALVES.items()
}


def side_by_side(name: str) -> Row:
    if not (baseline := shlex.split(os.environ.get("BASELINE", ""))):
        return {"skipped": "set BASELINE to the command of another version"}
    with tempfile.TemporaryDirectory() as scratch:
        runs = TRIALS[name](Path(scratch))
        old, new = (
            _total([_best(run, command) for run in runs]) for command in (baseline, COMMAND)
        )
    return {
        "baseline": old,
        "this": new,
        "times_as_fast": round(old["seconds"] / new["seconds"], 2),
        "times_less_cpu": round(old["cpu_seconds"] / new["cpu_seconds"], 2),
    }


def _total(costs: list[Cost]) -> Row:
    return {
        "seconds": round(sum(cost.seconds for cost in costs), 2),
        "cpu_seconds": round(sum(cost.cpu_seconds for cost in costs), 2),
        "largest_megabytes": max(max(cost.main_megabytes, cost.worker_megabytes) for cost in costs),
        "total_megabytes": max(cost.total_megabytes for cost in costs),
    }


def _best(arguments: Arguments, command: list[str]) -> Cost:
    """Repeat a brief run, since noise weighs more in it."""
    costs = [_once(arguments, command)]
    while len(costs) < _REPEATS and costs[0].seconds < _BRIEF_SECONDS:
        costs.append(_once(arguments, command))
    return min(costs, key=lambda cost: cost.seconds)


def _once(arguments: Arguments, command: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        return cost_of(*arguments, command=command, cache=Path(name, "cache"), folder=Path(name))
