"""Run the factmine command and read answer keys."""

import json
import os
import re
import shlex
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from support.command import attempt, attempt_apart, printed

Row = dict[str, Any]

COMMAND = shlex.split(os.environ.get("FACTMINE", "factmine"))
ROOT = Path(__file__).resolve().parent.parent
CORPORA = Path(os.environ.get("CORPORA", ROOT / "benchmarks" / "corpora")).resolve()


def call(*args: str | Path) -> str:
    """Return the command's output. It runs in this process, unless FACTMINE names a version."""
    by = partial(attempt_apart, command=COMMAND) if "FACTMINE" in os.environ else attempt
    return printed(*args, by=by)


def result(*args: str | Path) -> Row:
    parsed: Row = json.loads(call(*args, "--format", "json"))
    return parsed


def markdown(folder: Path, *options: str) -> dict[str, str]:
    """Convert a folder; map each input's file name to its markdown, less page markers.

    Headers and footers are part of the output, and stay."""
    with tempfile.TemporaryDirectory() as out:
        call("convert", folder, "-o", out, *options)
        return {
            path.stem: without_markers(path.read_text(encoding="utf-8"))
            for path in Path(out).rglob("*.md")
        }


def without_markers(converted: str) -> str:
    return re.sub(r"<!--(?: header or footer:(.*?)|.*?)-->", r"\1", converted)


def key(path: Path) -> list[Row]:
    lines = path.read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line.strip()]


def about(rows: list[Row], name: str) -> list[Row]:
    """Return the facts or placeholders whose source is the file of this name."""
    return [row for row in rows if Path(row.get("source") or "").name == name]
