"""JSON and JSON Lines. Both come in pieces, so that no copy of the whole is held."""

import json
from collections.abc import Iterator

from factmine.results import ResultRecord
from factmine_facts.outcomes import Findings, Record

_BATCH = 1000
_OPENING, _CLOSING = '\n  "facts": [', "\n  ]"


def write_json(result: Record) -> Iterator[str]:
    if not isinstance(result, ResultRecord) or not result.facts:
        yield result.model_dump_json(indent=2) + "\n"
        return
    head, _, tail = (
        result.model_copy(update={"facts": ()}).model_dump_json(indent=2).partition(_OPENING + "]")
    )
    yield head + _OPENING
    for start in range(0, len(result.facts), _BATCH):
        batch = Findings(facts=result.facts[start : start + _BATCH]).model_dump_json(indent=2)
        yield ("," if start else "") + batch[len(_OPENING) + 1 : batch.rindex(_CLOSING)]
    yield _CLOSING + tail + "\n"


def write_jsonl(result: ResultRecord) -> Iterator[str]:
    """Yield a line for each change, assessment, fact and placeholder, and one for coverage."""
    yield from (change.model_dump_json() + "\n" for change in result.changes or ())
    kinds: dict[str, tuple[Record, ...]] = {"assessment": result.assessments or ()}
    for kind, records in (
        kinds | {"fact": result.facts, "placeholder": result.placeholders}
    ).items():
        yield from (f'{{"kind":"{kind}",{record.model_dump_json()[1:]}\n' for record in records)
    rest = result.model_dump(
        mode="json", exclude={"changes", "assessments", "facts", "placeholders"}
    )
    yield json.dumps({"kind": "coverage"} | rest.pop("coverage") | rest, ensure_ascii=False) + "\n"
