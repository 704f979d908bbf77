"""Check claims in ordinary language against their sources: half true, half hard and false."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from product import ROOT, Row, key, result
from text import ratio, squash

_KEYS = ROOT / "benchmarks" / "keys"
_BEST_FIRST = ("verified", "supported", "uncertain", "unsupported", "conflict", "contradicted")


def labelled(name: str) -> Row:
    return _score(pair for document in key(_KEYS / name) for pair in outcomes(document))


def about_sheets(corpus: Path) -> Row:
    return _score(sheet_outcomes(corpus))


def sheet_outcomes(corpus: Path) -> Iterator[tuple[Row, Row]]:
    """Each claim is checked against all the sheets of its kind. Another sheet must not back it."""
    claims = key(_KEYS / "claims-sheets.jsonl")
    for kind in dict.fromkeys(claim["folder"] for claim in claims):
        of_kind = [claim for claim in claims if claim["folder"] == kind]
        with tempfile.TemporaryDirectory() as folder:
            draft = Path(folder, "draft.md")
            draft.write_text("\n\n".join(claim["claim"] for claim in of_kind), encoding="utf-8")
            found = result("check", draft, corpus / kind / "docs", "--ocr", "never")
        for claim in of_kind:
            parts = [
                o
                for o in (*found["facts"], *found["placeholders"])
                if squash(o.get("claim") or o["question"]) in squash(claim["claim"])
            ]
            outcome = max(parts, key=lambda o: len(o.get("claim") or o["question"]))
            is_misplaced = "claim" in outcome and Path(outcome["source"]).name != claim["doc"]
            yield claim | {"true": claim["true"] and not is_misplaced}, outcome


def _score(judged: Iterable[tuple[Row, Row]]) -> Row:
    tally = Counter((claim["true"], _status(outcome)) for claim, outcome in judged)
    trues = sum(count for (is_true, _), count in tally.items() if is_true)
    return {
        "true_backed": ratio(tally[True, "verified"] + tally[True, "supported"], trues),
        "true": {status: tally[True, status] for status in _BEST_FIRST},
        "false": {status: tally[False, status] for status in _BEST_FIRST},
    }


def _status(outcome: Row) -> str:
    """A source with a picture makes `not_examined` of what would be `unsupported`."""
    status: str = outcome.get("confidence") or outcome["reason"]
    return status if status in _BEST_FIRST else "unsupported"


def outcomes(document: Row) -> Iterator[tuple[Row, Row]]:
    """A claim with a heading, a lead-in or a table is a draft by itself. Its worst part counts."""
    plain = [claim for claim in document["claims"] if "\n" not in claim["draft"].strip()]
    found = _checked("\n\n".join(claim["draft"] for claim in plain), document["source"])
    for claim in document["claims"]:
        if claim in plain:
            parts = [
                o
                for o in found
                if squash(o.get("claim") or o["question"]) in squash(claim["draft"])
            ]
            parts = [max(parts, key=lambda o: len(o.get("claim") or o["question"]))]
        else:
            parts = _checked(claim["draft"], document["source"])
        yield claim, max(parts, key=lambda o: _BEST_FIRST.index(_status(o)))


def _checked(draft: str, source: str) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (("draft.md", draft), ("source.md", source)):
            Path(folder, name).write_text(text, encoding="utf-8")
        found = result("check", Path(folder, "draft.md"), Path(folder, "source.md"))
    return [*found["facts"], *found["placeholders"]]
