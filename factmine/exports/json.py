"""JSON, and JSON Lines for tools that stream."""

import json

from factmine.results import Result
from factmine_facts.model import Record


def write_json(result: Record) -> str:
    return result.model_dump_json(indent=2) + "\n"


def write_jsonl(result: Result) -> str:
    """A line for each change, fact and placeholder, then one for coverage; `kind` tells them apart."""
    whole = result.model_dump(mode="json")
    records = [
        *whole.pop("changes", ()),
        *({"kind": "fact"} | fact for fact in whole.pop("facts")),
        *({"kind": "placeholder"} | placeholder for placeholder in whole.pop("placeholders")),
        {"kind": "coverage"} | whole.pop("coverage") | whole,
    ]
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
