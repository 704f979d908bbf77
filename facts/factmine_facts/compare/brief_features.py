"""What an entry of a brief does to its reader, as named features."""

from collections.abc import Sequence
from math import log

from factmine_extract.statements.statement_text import one_line
from factmine_extract.text.dates import date_pattern
from factmine_extract.text.languages import WORDS, Modality, languages
from factmine_extract.text.quantities import find_values
from factmine_facts.compare.change import Change, EntryKind
from factmine_facts.gate.edits import Edit
from factmine_facts.outcomes import Confidence, Fact

_SHORT = 6
"""A statement with fewer words than this is a title or a scrap."""
_MOST_WEIGHED = 30
_BINDING = (Modality.MANDATORY, Modality.PROHIBITED)


def is_heading(fact: Fact) -> bool:
    return bool(fact.section) and one_line(fact.section or "").endswith(one_line(fact.quote))


def most_telling(changes: Sequence[Change]) -> Change:
    def rank(change: Change) -> tuple[bool, ...]:
        fact = change.fact
        is_whole = not is_heading(fact) and _count_words(fact.quote) >= _SHORT
        return fact.modality in _BINDING, bool(fact.modality), is_whole and fact.quote[-1] != "?"

    return max(changes, key=rank)


def entry_features(kind: EntryKind, changes: Sequence[Change]) -> dict[str, float]:
    """Return an entry's features, each as strong as in the weightiest of its changes."""
    per_change = [_of_change(change) for change in changes[:_MOST_WEIGHED]]
    duties = sum(c.fact.modality in _BINDING for c in changes if not (c.old and c.new))
    lesser = ("housekeeping", "scrap", "moved", "editorial", "doubted")
    return {
        name: float((min if name in lesser else max)(features[name] for features in per_change))
        for name in per_change[0]
    } | {"bias": 1, "size": log(len(changes)), "duties": log(1 + duties), "file": kind == "file"}


def _of_change(change: Change) -> dict[str, bool]:
    fact, edits = change.fact, set(change.edits)
    is_lone = not (change.old and change.new)
    said = fact.quote if is_lone else " ".join(w for kind, w in change.words if kind != "same")
    modalities = {side.modality for side in (change.old, change.new) if side}
    is_bound = not modalities.isdisjoint(_BINDING)
    is_short = _count_words(fact.quote) < _SHORT
    near = f"{fact.section or ''} {fact.quote if is_short or not is_lone else ''}"
    is_housekeeping = WORDS.phrases("comparing.housekeeping").search(near) is not None
    has_measure = any(value.unit for value in find_values(said, languages()[0]))
    return {
        "duty": is_lone and is_bound,
        "ban": is_lone and fact.modality is Modality.PROHIBITED,
        "right": is_lone and bool(fact.modality) and not is_bound,
        "added": change.kind == "added",
        "in_duty": change.kind == "modified" and any(modalities),
        "force": not edits.isdisjoint((Edit.MODALITY, Edit.NEGATION)),
        "condition": Edit.CONDITION in edits,
        "figure": not edits.isdisjoint((Edit.QUANTITY, Edit.UNIT)),
        "measure": has_measure,
        "date": not is_short and date_pattern().search(said) is not None,
        "many_words": _count_words(said) >= _SHORT,
        "housekeeping": is_housekeeping and not is_bound,
        "scrap": is_short and not has_measure,
        "moved": change.kind == "moved",
        "editorial": edits == {Edit.EDITORIAL},
        "doubted": change.confidence is Confidence.UNCERTAIN,
    }


def _count_words(text: str) -> int:
    return len(text.split())
