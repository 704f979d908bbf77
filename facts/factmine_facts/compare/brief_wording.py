"""The line for an entry of a brief: where, about what, and from what to what."""

import textwrap
from collections.abc import Sequence
from pathlib import PurePosixPath

from factmine_extract.text.bounds import loose_bound
from factmine_extract.text.comparing import Relation, compare_values
from factmine_extract.text.languages import Modality, language_of
from factmine_extract.text.quantities import find_values
from factmine_extract.text.value import Value
from factmine_facts.compare.brief_features import most_telling
from factmine_facts.compare.change import Change, EntryKind
from factmine_facts.gate.edits import Edit
from factmine_facts.outcomes import Fact

_LONGEST_QUOTE, _LONGEST_PLACE, _AROUND = 170, 50, 7
_FORCE = {Modality.MANDATORY: 3, Modality.PROHIBITED: 3, Modality.RECOMMENDED: 2}
_NOUNS = {
    Modality.MANDATORY: "duty",
    Modality.PROHIBITED: "prohibition",
    Modality.RECOMMENDED: "recommendation",
    Modality.OPTIONAL: "permission",
}


def summary_of(kind: EntryKind, changes: Sequence[Change]) -> str:
    first, count = most_telling(changes), len(changes)
    fact, description = first.fact, _described(first)
    duties = sum(change.fact.modality is not None for change in changes)
    size = f"{count:,} statements"
    if duties:
        size += f", {duties:,} with a duty or a right"
    if kind == "file":
        return f"{PurePosixPath(fact.source).name}: file {first.kind} ({size}): {_quoted(fact)}"
    if count == 1:
        return f"{_place(fact)}: {description}"
    if kind == "section" and first.kind == "moved":
        return f"{first.summary}: {count:,} statements moved, such as {_quoted(fact)}"
    if kind == "section":
        titles = {change.fact.section for change in changes}
        what = f"{len(titles):,} sections from here on" if len(titles) > 1 else "section"
        title = _short(changes[0].fact.section or "", _LONGEST_PLACE)
        return f"{title}: {what} {first.kind} ({size}), such as {_quoted(fact)}"
    if kind in ("table", "passage"):
        what = "table rows" if kind == "table" else "statements"
        return f"{_place(fact)}: {count:,} {what} {first.kind}, such as {_quoted(fact)}"
    opening = {"renumbering": "new ids", "editorial": "editorial edits", "repeated": "places"}
    return f"{count:,} {opening.get(kind, 'changes')}, such as {_place(fact)}: {description}"


def _described(change: Change) -> str:
    fact = change.fact
    if not (change.old and change.new):
        noun = _NOUNS[fact.modality] if fact.modality else "statement"
        return f"{noun} {change.kind}: {_quoted(fact)}"
    if change.kind == "moved":
        return f"moved ({change.summary}): {_quoted(fact)}"
    direction = _direction(change.old, change.new, change.edits)
    edited = f"“{_in_place(change)}”"
    return f"{direction}: {edited}" if direction else edited


def _in_place(change: Change) -> str:
    """Show each edit as [old → new], among the words around it."""
    parts: list[str] = []
    for n, (kind, words) in enumerate(change.words):
        before = change.words[n - 1][0] if n else None
        after = change.words[n + 1][0] if change.words[n + 1 :] else None
        tokens = words.split()
        if kind == "same":
            head, tail = _AROUND if before else 0, 2 * _AROUND if after else 0
            is_long = len(tokens) > head + tail + 1
            parts += [*tokens[:head], "…", *tokens[len(tokens) - tail :]] if is_long else tokens
        elif kind == "removed":
            closing = "" if after == "added" else " ∅]"
            parts.append(f"[{_short(words, _LONGEST_PLACE)} →{closing}")
        else:
            opening = "" if before == "removed" else "[∅ → "
            parts.append(f"{opening}{_short(words, _LONGEST_QUOTE)}]")
    text = " ".join(parts).replace(" .", ".").replace(" ,", ",")
    return _short(text or f"{change.summary}: {change.fact.claim}", 2 * _LONGEST_QUOTE)


def _direction(old: Fact, new: Fact, edits: Sequence[Edit]) -> str:
    """Name the direction of a change, if a modal or the one limit that differs shows it."""
    if {old.modality, new.modality} == {Modality.MANDATORY, Modality.PROHIBITED}:
        return "reversed"
    before, after = (_FORCE.get(fact.modality, 1) if fact.modality else 0 for fact in (old, new))
    if Edit.MODALITY in edits and before != after:
        return "stricter" if after > before else "relaxed"
    old_limits, new_limits = _limits(old), _limits(new)
    if (
        len(old_limits) != len(new_limits)
        or Edit.NEGATION in edits
        or new.modality is Modality.PROHIBITED
    ):
        return ""
    pairs = zip(old_limits, new_limits, strict=True)
    moves = {(compare_values(b, a), compare_values(a, b)) for a, b in pairs}
    moves -= {(Relation.EQUAL, Relation.EQUAL)}
    names = {
        (Relation.WITHIN, Relation.OPEN): "stricter",
        (Relation.OPEN, Relation.WITHIN): "relaxed",
    }
    return names.get(moves.pop(), "") if len(moves) == 1 else ""


def _limits(fact: Fact) -> list[Value]:
    """Return the figures that have a bound. A negation before them would reverse it."""
    language = language_of(fact.quote)
    found = []
    for value in find_values(fact.quote, language):
        loose = loose_bound(fact.quote, value.span)
        if bound := value.bound or (loose and loose[0]):
            found.append(Value(value.span, value.value, value.unit, value.upper, None, bound))
    return found


def _place(fact: Fact) -> str:
    is_id = fact.label and len(fact.label.strip("().")) > 2
    named = fact.label if is_id else fact.section or fact.clause
    return _short(named or PurePosixPath(fact.evidence_path).name, _LONGEST_PLACE).rstrip(":")


def _quoted(fact: Fact) -> str:
    """Quote the claim, or the statement alone if a long lead-in would crowd it out."""
    text = fact.claim if len(fact.claim) <= _LONGEST_QUOTE else fact.quote
    return f"“{_short(text.replace(chr(9), ' | '), _LONGEST_QUOTE)}”"


def _short(text: str, most: int) -> str:
    short = textwrap.shorten(text, most, placeholder=" …")
    return short if short.strip(" …") or not text.strip() else text[:most] + "…"
