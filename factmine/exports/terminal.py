"""Results for a person at a terminal. Document text is never read as markup or as an escape."""

import os
import re
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import IO

from factmine.exports.lines import Line, described, lines_of, remark_lines
from factmine.exports.summary import (
    answer_lines,
    change_counts,
    coverage_summary,
    doubt_lines,
    id_lines,
    pairing_lines,
    usage_summary,
)
from factmine.exports.verdict_matrix import spoken, verdict_matrix
from factmine.exports.wide import WideCell, wide_rows
from factmine.results import Passages, ResultRecord, Size
from factmine.wording import counted
from factmine_facts.assessment import Assessment
from factmine_facts.compare.change import Change
from factmine_facts.coverage import Coverage
from factmine_facts.outcomes import Fact, Placeholder, Reconciliation
from factmine_ingest.characters import clean

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "magenta": 35, "cyan": 36}
_TONES = {"verified": "green", "supported": "yellow", "not_stated": "dim"}
_TONES |= {"met": "green", "partly": "yellow", "to_check": "cyan", "no_evidence": "dim"}
_PIPE_WIDTH = 120
_BRIEF_PAGE = 15
_LONGEST_LABEL, _LONGEST_START = 12, 36
_LONGEST_ATTRIBUTE = 300


class Screen:
    def __init__(self, file: IO[str] | None = None) -> None:
        is_terminal = file is not None and file.isatty()
        self.has_color = (
            is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        )
        self.width = (
            max(shutil.get_terminal_size((_PIPE_WIDTH, 24)).columns, 20)
            if is_terminal or "COLUMNS" in os.environ
            else _PIPE_WIDTH
        )

    def styled(self, text: str, style: str = "") -> str:
        plain = re.sub(r"[\r\f\v]", " ", clean(text))
        return (
            f"\x1b[{_CODES[style]}m{plain}\x1b[0m" if style and plain and self.has_color else plain
        )

    def wrapped(self, text: str, indent: int = 0, style: str = "") -> list[str]:
        """A path is never broken, so that it can be copied."""
        width = max(self.width - indent, 12)
        return [
            " " * indent + self.styled(part, style)
            for line in clean(text).split("\n")
            for part in (
                [line]
                if len(line) <= width
                else textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
            )
        ]


def write_table(result: ResultRecord | Passages | Size, screen: Screen | None = None) -> str:
    screen = screen or Screen()
    counts: Sequence[Reconciliation] = ()
    if isinstance(result, ResultRecord):
        body, counts = _result(result, screen), result.reconciliation or ()
    else:
        body = _passages(result, screen) if isinstance(result, Passages) else _size(result, screen)
    doubts = (part for line in doubt_lines(counts) for part in screen.wrapped(line, 0, "red"))
    return "\n".join([*doubts, *body, write_coverage(result.coverage, counts, screen)])


def write_coverage(coverage: Coverage, counts: Sequence[Reconciliation], screen: Screen) -> str:
    tone = "yellow" if any(count.not_found for count in counts) else ""
    summary = [
        part for line in id_lines(counts, briefly=True) for part in screen.wrapped(line, 0, tone)
    ]
    tone = "green" if coverage.is_all_read else "yellow" if coverage.complete else "red"
    summary += screen.wrapped(coverage_summary(coverage), 0, tone)
    return (
        "\n".join([*summary, *(screen.styled(f"  {gap}", "red") for gap in coverage.gaps)]) + "\n"
    )


def _result(result: ResultRecord, screen: Screen) -> Iterator[str]:
    if result.draft:
        yield from (
            screen.styled(line) for line in (*result.draft.markdown.rstrip().split("\n"), "")
        )
    yield from _grid(result, screen)
    yield from _brief(result, screen)
    lines = _listed_lines(result)
    indent = min(max((len(line.label) for line in lines), default=0), _LONGEST_LABEL) + 2
    for heading, group in groupby(lines, key=_heading):
        yield screen.styled(heading, "bold")
        for line in group:
            yield from _line(line, screen, indent if screen.width >= 60 else 2)
        yield ""
    notes = [*pairing_lines(result), *([usage_summary(result.usage)] if result.usage else [])]
    for note in (
        *remark_lines(result),
        *answer_lines(result),
        *notes,
        *([f"Plan: {result.plan}."] if result.plan else []),
    ):
        yield from screen.wrapped(note)
    for notice in result.notices or ():
        yield from screen.wrapped(notice, 0, "red")
    yield from screen.wrapped(_totals(result), 0, "bold")


def _brief(result: ResultRecord, screen: Screen) -> Iterator[str]:
    if not result.brief:
        return
    yield from screen.wrapped(f"Brief: {change_counts(result)}", 0, "bold")
    for number, entry in enumerate(result.brief[:_BRIEF_PAGE], 1):
        first, *rest = screen.wrapped(entry.summary, 4)
        yield from (f"{number:>2}. {first[4:]}", *rest)
    if more := len(result.brief[_BRIEF_PAGE:]):
        yield f"    And {more:,} lesser; their changes are among those below."
    yield ""


def _listed_lines(result: ResultRecord) -> list[Line]:
    """Return the lines to list, in the order in which they are shown."""
    lines = [line for line in lines_of(result) if _is_listed(line, result)]
    if result.job == "conflicts":
        lines.sort(key=lambda line: (True, line.source) if line.sheet == "facts" else (False, ""))
    elif result.assessments:
        columns = list(dict.fromkeys(line.topic for line in lines))
        lines.sort(key=lambda line: columns.index(line.topic))
    elif result.fields:
        lines = [replace(line, value="") if isinstance(line.of, Fact) else line for line in lines]
    return lines


def _is_listed(line: Line, result: ResultRecord) -> bool:
    """What the table, the draft or the totals have already said is not listed again."""
    of = line.of
    if isinstance(of, Change):
        unrelated = {
            n for p in result.documents or () if p.status == "unrelated" for n in (p.old, p.new)
        }
        is_renumbered = of.kind == "moved" and of.old and of.new and of.old.label != of.new.label
        return not is_renumbered and line.source not in unrelated
    if isinstance(of, Placeholder):
        return not result.fields or of.reason not in ("not_stated", "unreadable")
    is_told = isinstance(of, Fact) and (of.status == "current" or bool(result.draft))
    return not is_told or line.status == "uncertain"


def _heading(line: Line) -> str:
    if line.change == "vanished":
        return "Vanished since the review"
    if isinstance(line.of, Change):
        return (line.of.edits[0] if line.of.edits else line.of.kind).capitalize()
    if isinstance(line.of, Assessment):
        return line.topic
    return "Placeholders" if line.sheet == "placeholders" else line.source


def _line(line: Line, screen: Screen, indent: int) -> Iterator[str]:
    body = screen.wrapped(line.value, indent, "bold") if line.value else []
    body += screen.wrapped(
        _wording(line), indent, "magenta" if line.sheet == "placeholders" else ""
    )
    if len(line.label) < indent:
        body[0] = screen.styled(line.label.ljust(indent), "bold") + body[0][indent:]
    else:
        body.insert(0, screen.styled(line.label, "bold"))
    yield from body
    if (
        isinstance(line.of, Placeholder)
        and line.of.reason in ("contradicted", "unsupported")
        and line.evidence
        and not line.of.status
    ):
        yield from screen.wrapped(f"“{line.evidence[0].quote}”", indent)
    if isinstance(line.of, Assessment) and line.where:
        quote = line.evidence[0].quote.replace("\t", " | ")
        lead = "" if line.evidence[0].role == "statement" else "Closest: "
        yield from screen.wrapped(f"{lead}“{' '.join(quote.split())}”", indent)
    # For a change, the summary already names the attributes that matter.
    for detail in described(line if isinstance(line.of, Fact) else replace(line, attributes={})):
        cut = "…" if detail[_LONGEST_ATTRIBUTE:] else ""
        yield from screen.wrapped(detail[:_LONGEST_ATTRIBUTE] + cut, indent, "dim")
    tags = [(line.status.replace("_", " "), _TONES.get(line.status, "red")), (line.kind, "dim")]
    tags += [(line.change, "yellow")] if line.change in ("changed", "new") else []
    tag_line = " " * indent + "  ".join(screen.styled(text, style) for text, style in tags if text)
    if indent + sum(len(text) + 2 for text, _ in tags) + len(line.where) <= screen.width:
        yield f"{tag_line}  {screen.styled(line.where, 'cyan')}".rstrip()
    else:
        yield tag_line
        yield from screen.wrapped(line.where, indent, "cyan")
    yield from screen.wrapped(line.note, indent, "dim") if line.note else ()


def _wording(line: Line) -> str:
    if not isinstance(line.of, Change) or not line.of.words:
        return line.text
    marks = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    return re.sub(
        r" (?=[.,;:)])", "", " ".join(marks[kind].format(words) for kind, words in line.of.words)
    )


def _grid_rows(result: ResultRecord) -> list[list[str]]:
    """Return the header and the rows of the fact table, or of the matrix of verdicts."""
    if matrix := verdict_matrix(result):
        header = matrix.names
        rows = [
            [row[0].label or row[0].requirement[:_LONGEST_START], *(spoken(a.verdict) for a in row)]
            for row in matrix.rows
        ]
    else:
        header = list(result.fields or ())
        rows = [
            [" ".join(names), *map(_cell_text, cells.values())]
            for names, cells in wide_rows(result).items()
        ]
    return [["", *header], *([" ".join(clean(text).split()) for text in row] for row in rows)]


def _cell_text(cell: WideCell) -> str:
    if cell.placeholders and not cell.facts:
        return f"[{cell.status.replace('_', ' ')}]"
    return f"{cell.text} ?" if cell.status == "uncertain" else cell.text


def _grid(result: ResultRecord, screen: Screen) -> Iterator[str]:
    """Set the table out in columns if it fits the screen, and otherwise row by row."""
    rows = _grid_rows(result)
    if len(rows) == 1:
        return
    if result.job == "compare":
        rows = [list(column) for column in zip(*rows, strict=True)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for index, row in enumerate(rows):
        if sum(widths) + 2 * len(widths) <= screen.width:
            yield screen.styled(
                "  ".join(map(str.ljust, row, widths)).rstrip(), "" if index else "bold"
            )
        elif index:
            yield screen.styled(row[0], "bold")
            for name, text in zip(rows[0][1:], row[1:], strict=True):
                if text:
                    yield from screen.wrapped(f"{name}: {text}", 2)
    yield ""


def _totals(result: ResultRecord) -> str:
    parts = [counted(len(result.facts), "fact")]
    if result.assessments:
        parts = [counted(len(result.assessments), "assessment")]
    elif result.changes is not None:
        parts = [*parts[: bool(result.fields)], change_counts(result)]
    elif result.job == "verify":
        standing = Counter(o.status for o in result.outcomes)
        parts = [f"{standing[status]:,} {status}" for status in ("current", "moved", "stale")]
    parts += [f"counted in code: {result.count:,}"] if result.count is not None else []
    if result.review:
        changes_since = Counter(carried.change for carried in result.review.lines.values())
        parts += [
            f"{changes_since['changed']} changed, {changes_since['new']} new,"
            f" {len(result.review.vanished)} vanished"
        ]
    return ", ".join([*parts, counted(len(result.placeholders), "placeholder")]) + "."


def _passages(result: Passages, screen: Screen) -> Iterator[str]:
    for passage in result.passages:
        section = screen.styled(passage.section or "", "bold")
        yield f"{screen.styled(passage.evidence_path, 'cyan')}  {section}".rstrip()
        body = passage.text.removeprefix(f"{passage.section}\n\n")
        is_prose = passage.section is not None or "#" in passage.evidence_path
        yield from screen.wrapped(
            body.replace("\n\n", "\n").replace("\t", " | ") if is_prose else body, 2
        )
        yield ""
    if result.matches > len(result.passages):
        yield f"{len(result.passages)} of {result.matches:,} matches; see --limit."
    elif not result.passages:
        yield "Nothing matches."


def _size(size: Size, screen: Screen) -> Iterator[str]:
    types = ", ".join(f"{count:,} {name}" for name, count in size.by_type.items())
    yield from screen.wrapped(
        f"{counted(size.files, 'file')} ({types}), {in_bytes(size.bytes)}", 0, "bold"
    )
    pages, lines = counted(size.pages, "page"), counted(size.lines, "line")
    yield f"{pages}, about {size.scanned_pages:,} scanned; {lines} of text"
    yield "\nLargest:"
    for file in size.largest:
        length = counted(file.lines, "line") if file.lines else ""
        extent = counted(file.pages, "page") if file.pages else length
        yield screen.styled(f"{in_bytes(file.bytes):>10} {extent:>13}  {file.source}")
    yield from screen.wrapped(f"\nPlan: {size.plan}.")


def in_bytes(count: int) -> str:
    from rich.filesize import decimal

    return decimal(count)
