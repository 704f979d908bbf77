"""Merge repeats within a source, and link twins across sources."""

from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256

from factmine_facts.gate import claim_key
from factmine_facts.model import Confidence, Fact

MOST_TWINS = 20
_DOUBT = {confidence: rank for rank, confidence in enumerate(Confidence)}


def merge_repeats(facts: Iterable[Fact]) -> list[Fact]:
    """One fact for each claim and label of one source, with all its evidence, the surest first."""
    repeats: defaultdict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in facts:
        repeats[fact.id, fact.modality].append(fact)
    merged = []
    for group in repeats.values():
        group.sort(key=lambda fact: _DOUBT[fact.confidence])
        evidence = tuple(item for fact in group for item in fact.evidence)
        merged.append(
            group[0] if len(group) == 1 else group[0].model_copy(update={"evidence": evidence})
        )
    return merged


def link_twins(facts: list[Fact]) -> list[Fact]:
    """An id comes from the wording alone, so each later holder of it adds a mark of its source."""
    taken: set[str] = set()
    ids = []
    for fact in facts:
        own = fact.id
        if own in taken:
            own += "-" + sha256(f"{fact.source}\0{fact.modality}".encode()).hexdigest()[:6]
        taken.add(own)
        ids.append(own)
    holders: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for fact, own in zip(facts, ids, strict=True):
        holders[claim_key(fact.claim)].append((fact.source, own))
    linked = []
    for fact, own in zip(facts, ids, strict=True):
        # Boilerplate in a thousand files would otherwise make a million links.
        near = holders[claim_key(fact.claim)][:MOST_TWINS]
        twins = tuple(other for source, other in near if source != fact.source)
        linked.append(
            fact.model_copy(update={"id": own, "twins": twins}) if twins or own != fact.id else fact
        )
    return linked
