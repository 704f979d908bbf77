"""Scores for `factmine ask`, and for tables over forms and contracts."""

import json
import re
from collections import Counter
from pathlib import Path

from factmine_extract.local.model_store import LocalModels
from factmine_extract.matching.field_search import FieldEngine
from factmine_extract.query.asked import Query
from factmine_extract.statements.chunks import split_chunks
from factmine_extract.values.field import Field
from factmine_extract.values.label_words import name_of
from factmine_ingest.formats import read_file
from factmine_ingest.read_options import Ocr, ReadOptions
from mining import tally_confidence
from product import CORPORA, ROOT, Row, key, result
from text import squash
from timing import seconds

MORTGAGE = CORPORA / "mortgage"
FORM_FIELDS = [
    {"name": "date issued", "type": "date"},
    {"name": "loan term", "type": "quantity"},
    {"name": "purpose"},
    {"name": "product"},
    {"name": "loan id"},
    {"name": "sale price", "type": "money"},
    {"name": "loan amount", "type": "money"},
    {"name": "interest rate", "type": "percent"},
]
CONTRACT_FIELDS = [
    {"name": "date", "type": "date", "description": "The date of this agreement"},
    {"name": "governing law", "description": "Which law governs this agreement?"},
    {"name": "term", "type": "quantity", "description": "How long does this agreement last?"},
]


def keyed(name: str, folder: Path, suffix: str = "") -> dict[Path, Row]:
    rows = key(ROOT / "benchmarks" / "keys" / name)
    names = (Path(row["doc"]) for row in rows)
    paths = [next(folder.rglob(name.stem + suffix + name.suffix)) for name in names]
    return dict(zip(paths, rows, strict=True))


def is_keyed(value: object, case: Row) -> bool:
    if case["answer_type"] == "numeric":
        return isinstance(value, int | float) and value == float(case["expected_answer"])
    return squash(str(value)) == squash(case["expected_answer"])


def golden() -> Row:
    """An answer is right if it has the exact value, and cites the keyed document or pages."""
    tally: Counter[str] = Counter()
    for case in filter(lambda case: case["expected_answer"], key(MORTGAGE / "golden_set.jsonl")):
        bundle = case["scope"].partition(":")[2]
        path = MORTGAGE / (f"loan_files/{bundle}.pdf" if bundle else case["variant"])
        answer = result("ask", case["question"], path)
        conflicts = [value for p in answer["placeholders"] for value in p.get("values", ())]
        if facts := answer["facts"]:
            cited = any(is_keyed_place(fact, case, path) for fact in facts)
            is_right = cited and all(is_keyed(fact["value"], case) for fact in facts)
            outcome = "right" if is_right else "wrong"
            tally_confidence(tally, facts[0]["confidence"], is_right)
        else:
            holds_key = any(is_keyed(value, case) for value in conflicts)
            outcome = "conflict_with_key" if holds_key else "abstained"
        tally[outcome] += 1
        if outcome != "right":
            tally[f"{outcome}: {case['id']}"] += 1
    return dict(sorted(tally.items()))


def is_keyed_place(fact: Row, case: Row, path: Path) -> bool:
    if path.is_dir():
        return Path(fact["source"]).name == case["doc_id"]
    roles = json.loads(path.with_suffix(".json").read_text())["pages"]
    page = int(re.search(r"#page=(\d+)", fact["evidence_path"])[1])
    return roles[page - 1]["source"] == case["doc_id"]


def label_cost() -> Row:
    """Time one cell of the filled forms, with the index of labels, and one reader call."""
    paths = [
        path for path, row in keyed("forms.jsonl", MORTGAGE / "clean").items() if row["purpose"]
    ]
    documents = [read_file(path, ReadOptions(Ocr.NEVER), {}) for path in paths]
    queries = [Query(Field(**field)) for field in FORM_FIELDS]
    models = LocalModels()

    def fill() -> int:
        name_of.cache_clear()
        engines = (FieldEngine(document, queries, models) for document in documents)
        return sum(bool(s.found.proposals) for e in engines for s in e.search(labels_only=True))

    passages = [c for c in split_chunks(documents[0], 600) if c.span.end - c.span.start > 300][:10]
    reader = seconds(
        lambda: [
            models.reader().read("What is the loan amount?", documents[0][c.span]) for c in passages
        ],
        3,
    )
    cell, call = seconds(fill, 3) / fill(), reader / len(passages)
    return {
        "cell_ms": round(1000 * cell, 1),
        "reader_ms": round(1000 * call),
        "share": round(cell / call, 3),
    }
