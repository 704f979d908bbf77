"""One self-contained page for review. Document text enters it only as JSON data."""

import json
from base64 import b64encode
from collections import defaultdict
from hashlib import sha256
from importlib.resources import files
from typing import Any

from factmine.exports.context import Context
from factmine.exports.contrasts import contrasts_in
from factmine.exports.identity import project_of, wording_of
from factmine.exports.lines import Line, lines_of
from factmine.exports.panes import Pages, panes_of
from factmine.exports.sources import Views, open_views
from factmine.exports.summary import closing_lines, id_summary
from factmine.exports.tabular import title_of
from factmine.exports.wide import wide_lines, wide_rows
from factmine.results import ResultRecord
from factmine_extract.text.languages import language_of
from factmine_extract.text.ranking import stem
from factmine_extract.text.tokens import words
from factmine_facts.compare.model import Change
from factmine_facts.coverage import Coverage, CoverageGap, FileCoverage, State
from factmine_facts.model import Fact
from factmine_ingest.locators import Unit

# They share one scope, and the last starts the page.
_SCRIPTS = (
    "base",
    "pictures",
    "placing",
    "log",
    "keeping",
    "filing",
    "deciding",
    "wording",
    "search",
    "list",
    "table",
    "evidence",
    "coverage",
    "printing",
    "browsing",
    "amending",
    "report",
)
_CELLS_FOR_LINES = 40


def write_html(result: ResultRecord, context: Context) -> bytes:
    lines = lines_of(result)
    cited = (item for line in lines for item in line.evidence)
    views = open_views(
        cited, result.coverage.files, context.settings, contrasts_in(result.changes or ())
    )
    pages = {key: position for position, key in enumerate(views.pages)}
    review = result.review
    data = {
        "title": "Fact table"
        if result.fields
        else {"check": "Claim check", "conflicts": "Conflicts"}.get(result.job) or title_of(result),
        "lines": [_line(line, views, pages) for line in lines],
        "table": _table(result, lines),
        "pages": [
            [f"data:{p.media_type};base64,{b64encode(p.content).decode()}", p.width, p.height]
            for p in views.pages.values()
        ],
        "pageOf": list(views.pages),
        "texts": list(views.texts.items()),
        "closing": closing_lines(result),
        "job": result.job,
        "verdict": _verdict(result.coverage),
        "nothing": _nothing_found(result),
        "search": _search(lines),
        "ids": {"told": id_summary(counts), "complete": not any(c.not_found for c in counts)}
        if (counts := result.reconciliation)
        else None,
        "coverage": _coverage(result),
        # What an earlier review holds beyond these lines must come back with the saved decisions.
        "kept": (
            review.model_dump(mode="json", include={"columns", "above", "sheets", "hidden", "log"})
            if review
            else {"columns": []}
        )
        | {"rows": [_row(line) for line in wide_lines(result)]},
        "project": project_of(result, context.settings),
        # Under this the first release kept the decisions in the browser.
        "key": sha256("".join(line.id for line in lines).encode()).hexdigest()[:16],
    }
    assets = files(__package__) / "report"
    page = (assets / "report.html").read_text("utf-8")
    style = "".join((assets / f"{name}.css").read_text("utf-8") for name in ("report", "browsing"))
    script = "\n".join((assets / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    digest = b64encode(sha256(script.encode()).digest()).decode()
    page = (
        page.replace("/*STYLE*/", style).replace("/*SCRIPT*/", script).replace("/*DIGEST*/", digest)
    )
    shown = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return page.replace("/*DATA*/", shown).encode()


def _row(line: Line) -> dict[str, Any]:
    answers = {
        k: v if isinstance(v, str | int | float) else v.model_dump()
        for k, v in line.answers.items()
    }
    return {
        "id": line.lasting_id,
        "sheet": line.sheet,
        "label": line.label,
        "text": line.text,
        "source": line.source,
        "section": line.section,
        "context": line.context,
        "title": line.title,
        "attributes": line.attributes,
        "source_digest": line.source_digest,
        "answers": answers,
    }


def _line(line: Line, views: Views, pages: Pages) -> dict[str, Any]:
    change = line.of if isinstance(line.of, Change) else None
    names = (
        "status",
        "kind",
        "clause",
        "party",
        "value",
        "where",
        "why",
        "note",
        "change",
        "previous_text",
    )
    told = {name: value for name in names if (value := getattr(line, name))}
    return (
        _row(line)
        | told
        | {"panes": panes_of(line, views, pages), "wording": wording_of(line)}
        | ({"condition": line.of.condition} if isinstance(line.of, Fact) else {})
        | ({"words": change.words} if change and change.words else {})
    )


def _search(lines: list[Line]) -> dict[str, Any]:
    """The report's words by their stems, and the endings with which to try any other word."""
    texts = [
        " ".join(
            [line.text, line.title, line.section, line.previous_text, *line.attributes.values()]
        )
        for line in lines
    ]
    texts += [piece for line in lines if isinstance(line.of, Change) for _, piece in line.of.words]
    text = " ".join(texts)
    language = language_of(text)
    forms: defaultdict[str, list[str]] = defaultdict(list)
    for word in sorted(filter(str.isalpha, set(words(text)))):
        forms[stem(word, language.stemmer)].append(word)
    return {"stems": forms, "endings": sorted(language.lists.words("text.endings"))}


def _verdict(coverage: Coverage) -> tuple[str, str]:
    """Its tone, and its words."""
    if coverage.gaps:
        return "bad", "Coverage incomplete"
    return ("good", "Coverage complete") if coverage.is_all_read else ("fair", "Coverage partial")


def _nothing_found(result: ResultRecord) -> str:
    """An empty list does not say whether anything was sought."""
    scope = "" if result.coverage.is_all_read else " in what was read"
    if result.job == "conflicts" and not result.placeholders:
        return f"No conflicts were found{scope}."
    return f"No changes were found{scope}." if result.changes == () and not result.outcomes else ""


def _table(result: ResultRecord, lines: list[Line]) -> dict[str, Any] | None:
    position = {id(line.of): index for index, line in enumerate(lines)}
    rows = [
        {
            "source": source,
            "item": item,
            "cells": [
                [position[id(o)] for o in (*cell.facts, *cell.placeholders)]
                for cell in cells.values()
            ],
        }
        for (source, item), cells in wide_rows(result).items()
    ]
    return {"fields": result.fields, "rows": rows} if rows else None


def _coverage(result: ResultRecord) -> list[dict[str, Any]]:
    gaps: dict[str, list[CoverageGap]] = {}
    for gap in result.coverage.gaps:
        gaps.setdefault(gap.source, []).append(gap)
    return [
        {
            "source": file.source,
            "unit": file.unit,
            "cells": _cells(file, gaps.get(file.source, [])),
            "left_out": [f"{what} ({count:,})" for what, count in file.left_out.items()],
            "gaps": list(map(str, gaps.get(file.source, []))),
        }
        for file in result.coverage.files
    ]


def _cells(file: FileCoverage, gaps: list[CoverageGap]) -> list[tuple[int, int, State]]:
    """A cell for each page, slide or sheet, and for each stretch of lines or paragraphs."""
    is_fine = file.unit in (Unit.LINE, Unit.PARAGRAPH)
    step = max(-(-file.total // _CELLS_FOR_LINES), 1) if is_fine else 1
    cells = []
    for first in range(1, file.total + 1, step):
        last = min(first + step - 1, file.total)
        touching = (
            g.state
            for g in gaps
            if file.unit is Unit.FILE or any(a <= last and first <= b for a, b in g.ranges)
        )
        is_read = file.read is None or any(a <= last and first <= b for a, b in file.read)
        cells.append(
            (first, last, next(touching, State.EXAMINED if is_read else State.FILTERED_OUT))
        )
    return cells
