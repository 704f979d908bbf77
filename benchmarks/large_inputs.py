"""Logs and transcripts: what is found, and how fast."""

import subprocess
import tempfile
from dataclasses import asdict
from pathlib import Path

from factmine_ingest.bulk.line_file import LineFile
from factmine_ingest.bulk.matching import Pattern
from product import Row, result
from support.planted import write_log, write_transcript
from timing import cost_of, seconds

LINES = 600_000


def with_drain(path: Path) -> None:
    from drain3.drain import Drain

    drain = Drain()
    with path.open() as file:
        for line in file:
            drain.add_log_message(line.partition(" ")[2])  # It expects the time cut off.


def planted_lines() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        planted = write_log(log := Path(folder, "a.log"), LINES, seed=7)
        facts = result("anomalies", log, "--no-cache")["facts"]
    found = [line for fact in facts for line in fact["details"]["lines"]]
    story = [fact["details"]["lines"][0] for fact in facts if "story" in fact["details"]]
    return {
        "needles": len(set(found) & set(planted)),
        "others": len(set(found) - set(planted)),
        "story_in_order": len(story) == 5 and story == sorted(story),
    }


def logs() -> Row:
    with tempfile.TemporaryDirectory() as folder:
        log, big = Path(folder, "a.log"), Path(folder, "big.log")
        write_log(log, LINES, seed=7)
        content = log.read_bytes()
        with big.open("wb") as file:
            file.writelines([content] * (copies := -(-500_000_000 // len(content))))
        small, large = (cost_of("anomalies", path, "--no-cache") for path in (log, big))
        needle = "concurrent map writes"
        ripgrep = seconds(lambda: subprocess.run(["rg", "-nF", needle, big], capture_output=True))
        engine = seconds(lambda: list(Pattern(needle, "literal").lines(LineFile(big))))
        command = min(cost_of("search", needle, big, "--literal").seconds for _ in range(3))
        return {
            "lines_per_cpu_second": round(LINES / small.cpu_seconds),
            "drain3_lines_per_second": round(LINES / seconds(lambda: with_drain(log), 1)),
            "small": asdict(small),
            f"{copies}_times_as_large": asdict(large),
            "search_seconds": {"ripgrep": ripgrep, "engine": engine, "whole_command": command},
        }


def transcripts() -> Row:
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        for style in ("anthropic", "openai"):
            planted = write_transcript(path := Path(folder, "t.jsonl"), 50_000, style)
            counts = {fact["mode"]: fact["count"] for fact in result("diagnose", path)["facts"]}
            rows[style] = {"exact": counts == planted}
    return rows
