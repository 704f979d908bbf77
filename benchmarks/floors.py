"""A peer for each job or, where none runs here, a floor: the least that the job must do.

Each works in the folder that holds the job's input."""

import csv
import difflib
import json
import subprocess
from hashlib import sha256
from pathlib import Path

from rapidfuzz import fuzz, process

from converters import bare_pass
from large_inputs import with_drain
from text import words


def bare_pymupdf_pass(folder: Path) -> None:
    for path in folder.rglob("*.pdf"):
        bare_pass(path)


def csv_reader(folder: Path) -> None:
    with (folder / "schedule.csv").open(newline="", encoding="utf-8") as file:
        list(csv.reader(file))


def bm25_ranking(folder: Path) -> None:
    from rank_bm25 import BM25Okapi

    BM25Okapi(list(map(words, _paragraphs(folder / "docs")))).get_scores(["rated", "flow"])


def rapidfuzz_closest_sentence(folder: Path) -> None:
    sources = _paragraphs(folder / "docs")
    for claim in _paragraphs(folder / "draft.md"):
        process.extractOne(claim, sources, scorer=fuzz.ratio)


def difflib_of_sentences(folder: Path) -> None:
    old, new = (_paragraphs(folder / name) for name in ("old.txt", "new.txt"))
    list(difflib.unified_diff(old, new))


def sorting_sentences(folder: Path) -> None:
    sorted(map(words, _paragraphs(folder / "docs")))


def loading_and_hashing(folder: Path) -> None:
    json.loads((folder / "facts.json").read_bytes())
    sha256((folder / "spec.txt").read_bytes())


def ripgrep(folder: Path) -> None:
    subprocess.run(["rg", "-in", "standby pump", folder / "docs"], capture_output=True, check=True)


def counting_pages(folder: Path) -> None:
    import pymupdf

    sum(len(pymupdf.open(path)) for path in folder.rglob("*.pdf"))


def drain3(folder: Path) -> None:
    with_drain(folder / "server.log")


def json_loads_of_each_line(folder: Path) -> None:
    with (folder / "session.jsonl").open("rb") as file:
        for line in file:
            json.loads(line)


def tree_sitter_parse(folder: Path) -> None:
    import tree_sitter_python
    from tree_sitter import Language, Parser

    parser = Parser(Language(tree_sitter_python.language()))
    for path in folder.rglob("*.py"):
        parser.parse(path.read_bytes())


def _paragraphs(path: Path) -> list[str]:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [
        paragraph for file in files for paragraph in file.read_text(encoding="utf-8").split("\n\n")
    ]
