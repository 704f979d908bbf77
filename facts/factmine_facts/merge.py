"""What may be added to an admitted fact: more evidence, links and notes.

Its claim, its value and its confidence stay as the gate gave them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from itertools import pairwise
from typing import Literal

from factmine_extract.excerpt import Detail
from factmine_facts.gate.fingerprint import fingerprint
from factmine_facts.outcomes import Evidence, Fact, Findings
from factmine_ingest.locators import INSIDE

MOST_TWINS = 20
_OF_WHOLE_LOG = ("lines", "last_time", "note")


def merge_repeats(facts: Iterable[Fact]) -> list[Fact]:
    """Merge the facts of one source that share a claim and label, the surest evidence first."""
    repeats: defaultdict[tuple[object, ...], list[Fact]] = defaultdict(list)
    for fact in facts:
        repeats[fact.id, fingerprint(fact.claim), fact.modality].append(fact)
    return [as_one(group) for group in repeats.values()]


def as_one(facts: list[Fact]) -> Fact:
    if len(facts) == 1:
        return facts[0]
    facts = sorted(facts, key=lambda fact: fact.confidence.doubt)
    places = dict.fromkeys(fact.evidence for fact in facts)
    return facts[0].model_copy(update={"evidence": tuple(e for place in places for e in place)})


def with_attachments_merged(parts: list[Findings]) -> list[Findings]:
    """Merge an attachment's facts into those of its host that have the same id and words.

    A file may carry its own source as an attachment.
    """

    def key(source: str, fact: Fact) -> tuple[str, str | None, str]:
        return source, fact.label, "".join(re.findall(r"[^\s•]", fingerprint(fact.claim)))

    inner = [fact for part in parts for fact in part.facts if INSIDE in fact.source]
    outer = {key(f.source, f): f for part in parts if inner for f in part.facts}
    merged: dict[int, Fact | None] = {}
    for fact in inner:
        if host := outer.get(key(fact.source.rpartition(INSIDE)[0], fact)):
            merged[id(host)] = noted(merged.get(id(host)) or host, evidence=fact.evidence)
            merged[id(fact)] = None
    return [
        part.model_copy(
            update={"facts": tuple(filter(None, (merged.get(id(f), f) for f in part.facts)))}
        )
        for part in parts
    ]


def noted(
    fact: Fact,
    *,
    details: dict[str, Detail] | None = None,
    item: str | None = None,
    field: str | None = None,
    evidence: tuple[Evidence, ...] = (),
) -> Fact:
    """Copy a fact with other `details`, with an `item` or `field`, or with further `evidence`."""
    return fact.model_copy(
        update={
            "details": fact.details if details is None else details or None,
            "item": item or fact.item,
            "field": field or fact.field,
            "evidence": fact.evidence + evidence,
        }
    )


def resting_on(fact: Fact, table: Iterable[Fact]) -> Fact:
    """Add the facts against which it was compared, as context."""
    others = (other for other in table if (other.source, other.id) != (fact.source, fact.id))
    cited = (other.evidence[0].model_copy(update={"role": "context"}) for other in others)
    return noted(fact, evidence=tuple(cited))


def as_successor(fact: Fact, saved: Fact) -> Fact:
    """Give a fact that was admitted again the id and the notes that it was saved with."""
    files = {(version.source, version.evidence[0].source_sha256) for version in (fact, saved)}
    # In a file that is the same, only the way of citing a place can have changed.
    is_moved = len(files) > 1 and fact.evidence_path != saved.evidence_path
    status: Literal["moved", "current"] = "moved" if is_moved else "current"
    kept: dict[str, object] = {"id": saved.id, "item": saved.item, "details": saved.details}
    if saved.details and "lines" in saved.details:
        # Only the quoted record of a log was found again. Its like may have come or gone.
        if fact.evidence[0].source_sha256 == saved.evidence[0].source_sha256:
            kept["count"] = saved.count
        else:
            kept["details"] = {k: v for k, v in saved.details.items() if k not in _OF_WHOLE_LOG}
    was = saved.evidence_path if is_moved else None
    return fact.model_copy(update=kept | {"status": status, "was": was})


def under_id(fact: Fact, reviewed_id: str) -> Fact:
    """Give a fact the id by which a review knows it."""
    return fact.model_copy(update={"id": reviewed_id})


def link_twins(facts: list[Fact]) -> list[Fact]:
    """Link facts with the same claim in other files, and make all ids distinct.

    An id comes from the wording alone, so each later holder of it adds a mark of its source.
    """
    is_one_source = len({fact.source for fact in facts}) < 2
    if is_one_source and all(a != b for a, b in pairwise(sorted(fact.id for fact in facts))):
        return facts
    taken: set[str] = set()
    ids = []
    for fact in facts:
        unique_id = fact.id
        while unique_id in taken:
            unique_id += "-" + sha256(f"{fact.source}\0{fact.modality}".encode()).hexdigest()[:6]
        taken.add(unique_id)
        ids.append(unique_id)
    keys = [fingerprint(fact.claim) for fact in facts]
    holders: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for fact, unique_id, key in zip(facts, ids, keys, strict=True):
        holders[key].append((fact.source, unique_id))
    linked = []
    for fact, unique_id, key in zip(facts, ids, keys, strict=True):
        # Boilerplate in a thousand files would otherwise make a million links.
        twins = tuple(other for source, other in holders[key][:MOST_TWINS] if source != fact.source)
        linked.append(
            fact.model_copy(update={"id": unique_id, "twins": twins})
            if twins or unique_id != fact.id
            else fact
        )
    return linked
