"""Ordinary files that converters get wrong without a word, and what each must convert to."""

import re
import unicodedata
from pathlib import Path
from typing import Any

CASES = Path(__file__).parent / "cases"


def plain(text: str) -> str:
    unmarked = re.sub(r"[*_`#\\]", "", unicodedata.normalize("NFC", text))
    return " ".join(unmarked.split())


def faults(converted: str, case: dict[str, Any]) -> list[str]:
    """List what one entry of an expected.json finds wrong. Text inside ~~ ~~ counts as absent."""
    converted = re.sub(r"~~.*?~~", "", converted)
    text, lines = plain(converted), [plain(line) for line in converted.splitlines()]
    found = [f"missing {s!r}" for s in case.get("contains", []) if plain(s) not in text]
    found += [f"unwanted {s!r}" for s in case.get("absent", []) if plain(s) in text]
    in_order = ".*".join(re.escape(plain(s)) for s in case.get("order", []))
    if not re.search(in_order, text):
        found.append(f"not in order {case['order']!r}")
    for group in case.get("same_line", []):
        if not any(all(plain(s) in line for s in group) for line in lines):
            found.append(f"not on one line {group!r}")
    return found
