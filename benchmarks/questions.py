"""Score `factmine ask` on natural questions about real sheets.

    python benchmarks/questions.py [FOLDER ...] [--list]

A key's answer is a figure with its unit, a text, or the list of documents that fit the question.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from factmine_extract.text.unit_conversion import convert
from product import CORPORA, ROOT, Row, key, result
from text import squash

KEY = ROOT / "benchmarks" / "keys" / "sheet-questions.jsonl"
SCALES = {"USD": 1, "USD million": 1e6}


def outcome(case: Row, found: Row) -> str:
    """`among_others`: the keyed value is given with others, each under its own condition.

    `partial`: the answer lacks a keyed document, and names it as one that gave no value."""
    if isinstance(case["answer"], list):
        return _of_documents(set(case["answer"]), found)
    facts = found["facts"]
    if not facts:
        return "open"
    keyed = [is_keyed(fact, case) for fact in facts]
    if all(keyed):
        return "right"
    is_told_apart = all(
        is_match or fact.get("condition") for is_match, fact in zip(keyed, facts, strict=True)
    )
    return "among_others" if any(keyed) and is_told_apart else "wrong"


def _of_documents(wanted: set[str], found: Row) -> str:
    given, lacking = (
        {Path(item["source"] or "").name for item in found[part]}
        for part in ("facts", "placeholders")
    )
    if given == wanted:
        return "right"
    if not (given or found.get("answers")):
        return "open"
    return "partial" if given <= wanted <= given | lacking else "wrong"


def is_keyed(fact: Row, case: Row) -> bool:
    wanted, unit, value = case["answer"], case["unit"], fact.get("value")
    if Path(fact["source"]).name != case["doc"]:
        return False
    if isinstance(wanted, str):
        return squash(str(value)) == squash(wanted)
    if not isinstance(value, int | float) or fact.get("upper") is not None:
        return False
    if unit in SCALES:
        # Accounts print what was paid out in brackets.
        wanted, value = wanted * SCALES[unit], abs(value)
    elif unit:
        value = convert(value, fact.get("unit") or "", unit, "temperature")
    return value is not None and bool(abs(value - wanted) <= 0.004 * abs(wanted))


def score(folders: list[str] | None = None, *, is_listed: bool = False) -> Row:
    tally: Counter[str] = Counter()
    for case in (case for case in key(KEY) if not folders or case["folder"] in folders):
        docs = CORPORA / "sheets" / case["folder"] / "docs"
        found = result("ask", case["question"], docs, "--ocr", "never")
        tally[verdict := outcome(case, found)] += 1
        if is_listed and verdict != "right":
            given = [(fact.get("value"), fact["claim"][:80]) for fact in found["facts"]]
            holes = [(Path(p["source"] or "").name, p.get("why")) for p in found["placeholders"]]
            print(
                " ", verdict, case["question"], case["answer"], given, holes, sep=" | ", flush=True
            )
    return dict(sorted(tally.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="*", help="kinds of sheet; by default all")
    parser.add_argument("--list", action="store_true", help="print each answer that is not right")
    options = parser.parse_args()
    print(json.dumps(score(options.folders, is_listed=options.list)))
