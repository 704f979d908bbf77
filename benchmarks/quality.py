"""The sets that are scored for quality with no `--model`, each by its name."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

import answers
import briefs
import citations
import claims
import conversion
import drafts
import large_inputs
import matrices
import mining
import offers
import questions
import reviewing
import sheets
import word_coverage
from product import CORPORA, Row, key
from reviewing import CWE_CHANGED
from support.hard_cases import CASES

ASVS, JAKARTA = CORPORA / "owasp-asvs", CORPORA / "jakarta-interceptors"

RFC_FIELDS: list[Row] = [
    {"name": "rfc_number", "type": "text", "aliases": ["RFC"]},
    {"name": "title", "type": "text", "description": "The title of the document"},
    {"name": "published", "type": "date"},
    {"name": "category", "type": "text"},
    {"name": "obsoletes", "type": "text", "many": True},
    {"name": "updates", "type": "text", "many": True},
    {"name": "bcp_number", "type": "text", "aliases": ["BCP"]},
    {"name": "obsoleted_by", "type": "text"},
]


def rfc_table(folder: Path) -> Row:
    docs = {}
    for row in key(folder / "fields.jsonl"):
        printed, iso = (
            ("%d %B %Y", "%Y-%m-%d") if row["published"][0].isdigit() else ("%B %Y", "%Y-%m")
        )
        published = datetime.strptime(row["published"], printed).strftime(iso)
        docs[folder / "docs" / row["doc"]] = row | {"published": published}
    return mining.table(docs, RFC_FIELDS)


def asvs(suffix: str) -> Row:
    return mining.requirements(
        {
            ASVS / "docs" / f"asvs-{version}.{suffix}": key(ASVS / f"requirements-{version}.jsonl")
            for version in ("4.0.3", "5.0.0")
        },
        numbered=True,
    )


def sheet_cells(folder: Path) -> Row:
    return sheets.score(sheets.outcomes(folder, key(folder / "fields.jsonl")))


def each_set(
    prefix: str, corpus: str, score: Callable[[Path], Row]
) -> dict[str, Callable[[], Row]]:
    folders = sorted(path for path in (CORPORA / corpus).glob("*") if path.is_dir())
    return {f"{prefix}-{folder.name}": partial(score, folder) for folder in folders}


WITHOUT_CORPORA = ("convert-cases", "check-claims", "logs-planted", "transcripts")
SETS: dict[str, Callable[[], Row]] = {
    **each_set("specs", "specs", lambda folder: matrices.score(folder, [])),
    **each_set("sheets", "sheets", sheet_cells),
    **each_set("revisions", "revisions", lambda folder: briefs.score(folder, [])),
    **each_set("offers", "offers", lambda folder: offers.score(folder, [])),
    "convert-words": lambda: word_coverage.coverage(CORPORA / "specs", CORPORA / "sheets"),
    "requirements-asvs-pdf": lambda: asvs("pdf"),
    "requirements-asvs-docx": lambda: asvs("docx"),
    "requirements-rfc": lambda: mining.requirements(mining.by_document(CORPORA / "rfc")),
    "requirements-srs": lambda: mining.requirements(mining.by_document(CORPORA / "pure-srs")),
    "requirements-prose": lambda: mining.requirements(mining.by_document(JAKARTA)),
    "requirements-citations": lambda: citations.quotes_on_cited_pages(
        *(ASVS / "docs" / f"asvs-{version}.pdf" for version in ("4.0.3", "5.0.0")),
        *(folder / "docs" for folder in (CORPORA / "rfc", CORPORA / "pure-srs")),
        JAKARTA / "docs/interceptors-2.0.pdf",
    ),
    "convert-cases": lambda: conversion.cases(CASES),
    "convert-tables": lambda: conversion.tables(CORPORA / "icdar2013-us"),
    "convert-headings": lambda: conversion.headings(CORPORA / "rfc"),
    "convert-scans": lambda: conversion.scans(CORPORA / "mortgage"),
    "table-rfc": lambda: rfc_table(CORPORA / "rfc"),
    "table-forms": lambda: mining.table(
        answers.keyed("forms.jsonl", answers.MORTGAGE / "clean"), answers.FORM_FIELDS
    ),
    "table-scanned-forms": lambda: mining.table(
        answers.keyed("forms.jsonl", answers.MORTGAGE / "degraded", "_scan"), answers.FORM_FIELDS
    ),
    "table-contracts": lambda: mining.table(
        answers.keyed("contracts.jsonl", CORPORA / "contract-nli"), answers.CONTRACT_FIELDS
    ),
    "table-contracts-bare": lambda: mining.table(
        answers.keyed("contracts.jsonl", CORPORA / "contract-nli"),
        [field | {"description": None} for field in answers.CONTRACT_FIELDS],
    ),
    "ask-golden": answers.golden,
    "ask-sheets": questions.score,
    "check-drafts": lambda: drafts.generated(
        mining.by_document(CORPORA / "rfc")
        | mining.by_document(CORPORA / "pure-srs")
        | {ASVS / "docs/asvs-5.0.0.pdf": key(ASVS / "requirements-5.0.0.jsonl")}
    ),
    "check-claims-tuning": lambda: claims.labelled("claims-tuning.jsonl"),
    "check-claims-held-out": lambda: claims.labelled("claims-held-out.jsonl"),
    "check-sheets": lambda: claims.about_sheets(CORPORA / "sheets"),
    "check-contracts": lambda: mining.claims(CORPORA / "contract-nli"),
    "compare-asvs": lambda: mining.changes(
        ASVS / "docs/asvs-4.0.2.pdf",
        ASVS / "docs/asvs-4.0.3.pdf",
        [r for r in key(ASVS / "changes-4.0.2-to-4.0.3.jsonl") if r["id"] not in CWE_CHANGED],
    ),
    "compare-prose": lambda: mining.changes(
        JAKARTA / "docs/interceptors-2.0.pdf",
        JAKARTA / "docs/interceptors-2.2.pdf",
        key(JAKARTA / "changes-2.0-to-2.2.jsonl"),
    ),
    "compare-formats": lambda: mining.changes(
        ASVS / "docs/asvs-4.0.3.pdf",
        ASVS / "docs/asvs-4.0.3.docx",
        [
            {"change": "unchanged", "old": row["text"], "new": row["text"]}
            for row in key(ASVS / "requirements-4.0.3.jsonl")
        ],
    ),
    "compare-renumbered": lambda: mining.renumbering(
        ASVS / "docs/asvs-4.0.3.pdf",
        ASVS / "docs/asvs-5.0.0.pdf",
        key(ASVS / "changes-4.0.3-to-5.0.0.jsonl"),
    ),
    "logs-planted": large_inputs.planted_lines,
    "transcripts": large_inputs.transcripts,
    "review-amendment": reviewing.amendment,
}
