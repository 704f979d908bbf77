"""One self-contained page for review. Document text enters it only as JSON data."""

import json
import re
from base64 import b64encode
from collections import defaultdict
from dataclasses import replace
from hashlib import sha256
from importlib.resources import files
from typing import Any, cast

from factmine.exports.context import Context
from factmine.exports.contrasts import contrasts_in
from factmine.exports.document_order import places_in_documents
from factmine.exports.identity import project_of, wording_of
from factmine.exports.lines import Line, lines_of, rejected_lines
from factmine.exports.panes import Pages, panes_of
from factmine.exports.sources import Views, open_views, source_of
from factmine.exports.summary import change_counts, closing_lines, doubt_lines, id_summary
from factmine.exports.tabular import title_of
from factmine.exports.verdict_matrix import verdict_matrix
from factmine.exports.wide import wide_lines, wide_rows
from factmine.results import ResultRecord
from factmine.wording import counted, some_of
from factmine_extract.text.languages import language_of
from factmine_extract.text.ranking import stem
from factmine_extract.text.tokens import words
from factmine_facts.compare.change import Change
from factmine_facts.coverage import Coverage, CoverageGap, FileCoverage, State, as_ranges
from factmine_facts.gate.selections import REVIEWER_MARKS
from factmine_facts.outcomes import Evidence, Fact, Placeholder, Reconciliation, Unlisted
from factmine_ingest.locators import Unit, parse_evidence_path

# They share one scope, and the last starts the page.
_SCRIPTS = (
    "base",
    "pictures",
    "placing",
    "log",
    "keeping",
    "filing",
    "verdicts",
    "deciding",
    "wording",
    "search",
    "list",
    "table",
    "brief",
    "evidence",
    "coverage",
    "printing",
    "browsing",
    "amending",
    "unlisted",
    "report",
)
_CELLS_FOR_LINES = 40


def write_html(handed: ResultRecord, context: Context) -> bytes:
    """Write the report. A review goes on in it, so it has the rejected facts too."""
    result = cast(ResultRecord, (handed.review and handed.review.whole) or handed)
    gone = (line for line in rejected_lines(result, with_remarks=False) if line.text)
    lines = [*lines_of(result), *(replace(n, sheet="facts", change="vanished") for n in gone)]
    cited = [item for line in lines for item in line.evidence]
    contrasts, examined = contrasts_in(result.changes or ()), result.job == "requirements"
    views = open_views(cited, result.coverage.files, context, contrasts, examined=examined)
    holdings = _holdings(views, cited, result, examined or context.all_pages)
    context.told.extend(holdings)
    pages = {key: position for position, key in enumerate(views.pages)}
    places = places_in_documents(result, lines)
    data = {
        "title": _title(result),
        "asked": result.asked,
        "answers": [
            [answer.text, answer.confidence, answer.why] for answer in result.answers or ()
        ],
        "count": result.count,
        "lines": [
            _line(line, views, pages) | {"place": at}
            for line, at in zip(lines, places, strict=True)
        ],
        "table": _table(result, lines),
        "brief": _brief(result),
        "pages": [
            [f"data:{p.media_type};base64,{b64encode(p.content).decode()}", p.width, p.height]
            for p in views.pages.values()
        ],
        "pageOf": list(views.pages),
        "texts": list(views.texts.items()),
        "closing": [*closing_lines(handed), *holdings],
        "job": result.job,
        "offers": _files_of_offers(result),
        "verdict": _verdict(result.coverage),
        "nothing": _nothing_found(result),
        "search": _search(lines),
        **_id_counts(result.reconciliation or ()),
        "coverage": _coverage(result, cited, views),
        # What an earlier review holds beyond these lines must come back with the saved decisions.
        "kept": _kept(result) | {"rows": [_row(line) for line in wide_lines(handed)]},
        "project": project_of(result, context.settings),
        # The first release kept the decisions in the browser under this key.
        "key": sha256("".join(line.id for line in lines).encode()).hexdigest()[:16],
    }
    return _page_with(data)


def _page_with(data: dict[str, Any]) -> bytes:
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


def _title(result: ResultRecord) -> str:
    if result.fields:
        return "Fact table"
    return {"check": "Claim check", "conflicts": "Conflicts"}.get(result.job) or title_of(result)


def _brief(result: ResultRecord) -> dict[str, Any] | None:
    if not result.brief:
        return None
    entries = [[entry.summary, entry.changes] for entry in result.brief]
    return {"counts": change_counts(result), "entries": entries}


def _id_counts(counts: tuple[Reconciliation, ...]) -> dict[str, Any]:
    printed = [count for count in counts if count.printed]
    return {
        "ids": {"told": id_summary(printed), "complete": not any(c.not_found for c in printed)}
        if printed
        else None,
        "doubts": doubt_lines(counts),
        "unlisted": [
            _unlisted(passage, count.source) for count in counts for passage in count.unlisted or ()
        ],
    }


def _holdings(
    views: Views, cited: list[Evidence], result: ResultRecord, is_whole: bool
) -> list[str]:
    paged = {source for source, _ in views.pages}
    texts = views.texts.keys() - paged if is_whole else set()
    quoted = set(map(source_of, cited)) - paged - texts
    parts = [
        f"{counted(len(views.pages), 'examined page' if is_whole else 'cited page')}"
        f" of {counted(len(paged), 'file')}"
        if paged
        else "",
        f"the examined text of {counted(len(texts), 'file')} with no pages" if texts else "",
        f"passages of {counted(len(quoted), 'file')}" if quoted else "",
    ]
    messages = [
        f"The report holds {', and '.join(filter(None, parts)) or 'nothing of the sources'}."
    ]
    if views.lacking:
        messages.append(
            f"It only quotes {counted(len(views.lacking), 'file')} that had changed or gone:"
            f" {some_of(list(views.lacking))}. Export in the folder where the job was run, or run"
            " the job again."
        )
    if sheets := _private_sheets(result):
        messages.append(f"It leaves out {some_of(sheets)}, which the workbook still has.")
    return messages


def _unlisted(passage: Unlisted, source: str) -> dict[str, Any]:
    where = passage.evidence_path
    first = re.search(r"=(\d+)[^=]*$", where) if "#page=" in where else None
    return {
        "source": source,
        "where": where,
        "page": first and int(first[1]),
        "quote": passage.quote,
        "why": passage.why,
        "start": passage.start,
        "label": passage.label or "",
    }


def _private_sheets(result: ResultRecord) -> list[str]:
    """Name a workbook's other sheets. They may hold prices, which must not hide in a report."""
    return [f"the sheet “{name}”" for name in (result.review.sheets if result.review else ())]


def _kept(result: ResultRecord) -> dict[str, Any]:
    if (review := result.review) is None:
        return {"columns": []}
    left_behind = [
        f"{part} of the workbook that the report was made from" for part in _private_sheets(result)
    ]
    kept = review.model_dump(mode="json", include={"columns", "above", "log"})
    return kept | {"left_behind": left_behind}


def _row(line: Line) -> dict[str, Any]:
    answers = {
        k: v if isinstance(v, str | int | float) else v.model_dump()
        for k, v in line.answers.items()
    }
    return {
        "id": line.lasting_id,
        "sheet": line.sheet,
        "topic": line.topic,
        "label": line.label,
        "value": line.value,
        "pictures": line.pictures,
        "previous_text": line.previous_text or None,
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
        "where",
        "why",
        "note",
        "change",
    )
    filled = {name: value for name in names if (value := getattr(line, name))}
    return (
        _row(line)
        | filled
        | {"panes": panes_of(line, views, pages), "wording": wording_of(line)}
        | ({"condition": line.of.condition} if isinstance(line.of, Fact) else {})
        | ({"item": line.item} if line.item else {})
        | ({"nearest": nearest} if (nearest := _nearest(line)) else {})
        | ({"amended": True} if isinstance(line.of, Fact) and _is_by_reviewer(line.of) else {})
        | ({"words": change.words} if change and change.words else {})
    )


def _nearest(line: Line) -> list[str]:
    """Return the rows and lines that may hold the value of an empty cell."""
    is_cell = isinstance(line.of, Placeholder) and line.of.field
    return [item.quote for item in line.evidence if is_cell and item.role == "context"]


def _is_by_reviewer(fact: Fact) -> bool:
    return not (fact.details or {}).keys().isdisjoint(REVIEWER_MARKS.values())


def _search(lines: list[Line]) -> dict[str, Any]:
    """Return the report's words by their stems, and the endings to try on any other word."""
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
    """Return the tone and the words of the verdict on coverage."""
    if coverage.gaps:
        return "bad", "Coverage incomplete"
    return ("good", "Coverage complete") if coverage.is_all_read else ("fair", "Coverage partial")


def _nothing_found(result: ResultRecord) -> str:
    """Say that nothing was found, since an empty list does not show that anything was sought."""
    scope = "" if result.coverage.is_all_read else " in what was read"
    if result.job == "conflicts" and not result.placeholders:
        return f"No conflicts were found{scope}."
    return f"No changes were found{scope}." if result.changes == () and not result.outcomes else ""


def _table(result: ResultRecord, lines: list[Line]) -> dict[str, Any] | None:
    position = {id(line.of): index for index, line in enumerate(lines)}
    if matrix := verdict_matrix(result):
        required = [
            {"source": row[0].label or "", "item": row[0].requirement}
            | {"is_mandatory": row[0].is_mandatory, "cells": [[position[id(cell)]] for cell in row]}
            for row in matrix.rows
        ]
        return {"fields": matrix.names, "rows": required}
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


def _files_of_offers(result: ResultRecord) -> dict[str, list[str]]:
    sources: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for assessment in result.assessments or ():
        sources[assessment.offer] |= dict.fromkeys(map(source_of, assessment.evidence))
    return {offer: list(files) for offer, files in sources.items()}


def _coverage(result: ResultRecord, evidence: list[Evidence], views: Views) -> list[dict[str, Any]]:
    cited: defaultdict[str, set[int]] = defaultdict(set)
    for citation in filter(None, map(parse_evidence_path, {e.evidence_path for e in evidence})):
        sheet = views.sheets.get((citation.source, citation.cell[0])) if citation.cell else None
        cited[citation.source].update([sheet] if sheet else citation.numbers)
    gaps: dict[str, list[CoverageGap]] = {}
    for gap in result.coverage.gaps:
        gaps.setdefault(gap.source, []).append(gap)
    return [
        {
            "source": file.source,
            "unit": file.unit,
            "cells": _cells(file, gaps.get(file.source, [])),
            "cited": as_ranges(cited[file.source]),
            "left_out": [f"{what} ({count:,})" for what, count in file.left_out.items()],
            "gaps": list(map(str, gaps.get(file.source, []))),
        }
        for file in result.coverage.files
    ]


def _cells(file: FileCoverage, gaps: list[CoverageGap]) -> list[tuple[int, int, State]]:
    """Return a cell for each page, slide or sheet, and for each stretch of lines or paragraphs."""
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
