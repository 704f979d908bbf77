"""Scores for `factmine convert`."""

import json
import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from product import Row, key, markdown
from support.hard_cases import faults
from text import f1, mean, squash, words

Grid = list[list[str]]
Convert = Callable[[Path], dict[str, str]]
"""From a folder to the markdown of each file, by name."""

# Five originals hold forms as pictures, which their text lacks; one has text too small to scan.
UNRELIABLE_TRUTH = "annotated|ftc_sample|explainer"


def cases(folder: Path, convert: Convert = markdown) -> Row:
    converted = convert(folder)
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    failed = {c["kind"]: f[0] for c in expected if (f := faults(converted.get(c["file"], ""), c))}
    return {"passed": len(expected) - len(failed), "of": len(expected), "failed": failed}


def grids(converted: str) -> list[Grid]:
    return [
        [
            re.split(r"(?<!\\)\|", re.sub(r"</?\w+ ?/?>", " ", line).strip())[1:-1]
            for line in table.splitlines()
            if not re.fullmatch(r"[\s|:]*-[\s|:-]*", line)
        ]
        for table in re.findall(r"(?m)(?:^\|.*\|[ \t]*(?:\n|\Z))+", converted)
    ]


def key_grid(cells: list[Row]) -> Grid:
    at = {(cell["row"], cell["col"]): cell["text"] for cell in cells}
    rows, columns = sorted({r for r, _ in at}), sorted({c for _, c in at})
    return [[at.get((r, c), "") for c in columns] for r in rows]


def neighbours(grid: Grid) -> list[tuple[str, str, str]]:
    """Return the pairs of adjacent non-empty cells, across and down."""
    width = max(map(len, grid), default=0)
    columns = [[row[i] for row in grid if i < len(row)] for i in range(width)]
    return [
        (direction, first, second)
        for direction, runs in (("across", grid), ("down", columns))
        for run in runs
        for first, second in pairwise(filter(None, map(squash, run)))
    ]


def tables(folder: Path, convert: Convert = markdown) -> Row:
    """Return the mean per-document F1 of neighbouring cells, after ICDAR 2013."""
    converted = convert(folder / "docs")
    truth = [table for table in key(folder / "tables.jsonl") if not table["alternative"]]
    scores = [
        f1(
            [pair for grid in grids(converted.get(doc, "")) for pair in neighbours(grid)],
            [pair for t in truth if t["doc"] == doc for pair in neighbours(key_grid(t["cells"]))],
        )
        for doc in {table["doc"] for table in truth}
    ]
    return {"f1": mean(scores)}


def headings(folder: Path, convert: Convert = markdown) -> Row:
    """Return the mean per-document F1 of numbered headings. Depth must follow the number."""
    converted = convert(folder / "docs")
    truth = [h for h in key(folder / "headings.jsonl") if (h["number"] or " ")[0].isdigit()]
    scores = []
    for doc in {heading["doc"] for heading in truth}:
        found = re.findall(r"(?m)^(#+) [*_ ]*(\d.*)", converted.get(doc, ""))
        top = min((len(marks) for marks, _ in found), default=1)
        scores.append(
            f1(
                [(len(marks) - top + 1, squash(title)) for marks, title in found],
                [(h["level"], squash(h["number"] + h["title"])) for h in truth if h["doc"] == doc],
            )
        )
    return {"f1": mean(scores)}


def scans(folder: Path, convert: Convert = markdown, pages: int = 4) -> Row:
    """Return the mean per-document word F1 of the mortgage scans against their originals' text."""
    converted = convert(folder / "degraded")
    scores = [
        f1(
            words(re.sub(r"</?\w+ ?/?>", " ", converted.get(f"{truth.stem}_scan.pdf", ""))),
            words(" ".join(truth.read_text(encoding="utf-8").split("\f")[:pages])),
        )
        for truth in (folder / "ground_truth").rglob("*.txt")
        if not re.search(UNRELIABLE_TRUTH, truth.stem)
    ]
    return {"word_f1": mean(scores)}
