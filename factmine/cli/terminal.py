"""Results for a person at a terminal. Document text goes through `_text`, so it is never markup."""

import re
import sys
from itertools import groupby
from typing import IO

from rich import box
from rich.console import Console
from rich.filesize import decimal
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from factmine.exports.summary import counted, coverage_summary, usage_summary
from factmine.results import Passages, Result, Size
from factmine_facts.coverage import Coverage
from factmine_facts.model import Confidence, Fact
from factmine_ingest.characters import clean

_COLORS = {
    Confidence.VERIFIED: "green",
    Confidence.SUPPORTED: "yellow",
    Confidence.UNCERTAIN: "bold red",
}
_PIPE_WIDTH = 140


def open_console(file: IO[str]) -> Console:
    return Console(file=file, highlight=False, width=None if file.isatty() else _PIPE_WIDTH)


def print_message(message: str, style: str = "") -> None:
    _line(open_console(sys.stderr), message, style)


def print_result(console: Console, result: Result | Passages | Size) -> None:
    if isinstance(result, Result):
        _print_facts(console, result)
    elif isinstance(result, Passages):
        _print_passages(console, result)
    else:
        _print_size(console, result)
    print_coverage(console, result.coverage)


def print_coverage(console: Console, coverage: Coverage) -> None:
    _line(console, coverage_summary(coverage), "green" if coverage.complete else "bold red")
    for gap in coverage.gaps:
        _line(console, f"  {gap}", "red")


def _text(text: str, style: str = "") -> Text:
    return Text(re.sub(r"[\r\f\v]", " ", clean(text)), style)


def _line(console: Console, text: str, style: str = "") -> None:
    """Unwrapped, so that a path in it can be copied."""
    console.print(_text(text, style), soft_wrap=True)


def _print_facts(console: Console, result: Result) -> None:
    for source, facts in groupby(result.facts, key=lambda fact: fact.source):
        _line(console, source, "bold")
        table = Table(box=box.SIMPLE_HEAD, expand=True, pad_edge=False, show_edge=False)
        table.add_column("Id", overflow="fold", max_width=18)
        table.add_column("Claim and evidence", overflow="fold", ratio=1)
        table.add_column("Kind", no_wrap=True)
        for fact in facts:
            kind = Text.assemble(f"{fact.modality}\n", (fact.confidence, _COLORS[fact.confidence]))
            table.add_row(_text(fact.label or "", "bold"), _claim(fact), kind)
        console.print(table, "")
    for placeholder in result.placeholders:
        _line(console, placeholder.text, "magenta")
        _line(
            console, f"  {placeholder.reason.replace('_', ' ')}  {placeholder.where or ''}", "dim"
        )
    if result.usage:
        _line(console, usage_summary(result.usage))
    totals = counted(len(result.facts), "fact"), counted(len(result.placeholders), "placeholder")
    _line(console, "\n" * bool(result.placeholders) + ", ".join(totals) + ".", "bold")


def _claim(fact: Fact) -> Text:
    lines = [_text(fact.claim)]
    if fact.flags:
        lines[0] += Text(f"  ({', '.join(fact.flags)})", "italic yellow")
    lines += [_text(path, "cyan") for path in (fact.evidence_path, *fact.repeats)]
    if fact.confidence is Confidence.UNCERTAIN:
        lines.append(_text(fact.why, "red"))
    return Text("\n").join(lines)


def _print_passages(console: Console, result: Passages) -> None:
    for passage in result.passages:
        heading = _text(passage.evidence_path, "cyan") + _text(f"  {passage.section or ''}", "bold")
        console.print(heading, soft_wrap=True)
        body = passage.text.removeprefix(f"{passage.section}\n\n").replace("\n\n", "\n")
        console.print(Padding(_text(body.replace("\t", " | ")), (0, 0, 1, 2), expand=False))
    if result.matches > len(result.passages):
        _line(
            console, f"The best {len(result.passages)} of {result.matches:,} passages; see --limit."
        )
    elif not result.passages:
        _line(console, "No passage holds a word of the query.")


def _print_size(console: Console, size: Size) -> None:
    types = ", ".join(f"{count:,} {name}" for name, count in size.by_type.items())
    _line(console, f"{counted(size.files, 'file')} ({types}), {decimal(size.bytes)}", "bold")
    pages = f"{counted(size.pages, 'page')}, about {size.scanned_pages:,} scanned"
    _line(console, f"{pages}; {counted(size.lines, 'line')} of text\n\nLargest:")
    for file in size.largest:
        extent = (
            counted(file.pages, "page")
            if file.pages
            else counted(file.lines, "line") * bool(file.lines)
        )
        _line(console, f"{decimal(file.bytes):>10} {extent:>13}  {file.source}")
    _line(console, f"\nPlan: {size.plan}.")
