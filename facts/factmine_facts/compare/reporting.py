"""Set a change out for people, once the gate has made a fact of each side."""

from collections.abc import Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from factmine_facts.compare.change import Change
from factmine_facts.compare.change_finder import Changed
from factmine_facts.compare.segments import Segment
from factmine_facts.gate.differences import Difference
from factmine_facts.gate.edits import Edit, word_diff
from factmine_facts.outcomes import Confidence, Fact, Placeholder, Reason

_MOST_SUMMARISED = 2
_LONGEST_SIDE = 60


def report(changed: Changed, facts: Mapping[Segment, Fact | Placeholder]) -> Change | Placeholder:
    """Return the change, or a placeholder. `facts` has one for each segment that is garbled."""
    present = [segment for segment in (changed.old, changed.new) if segment]
    outcomes = [facts[segment] for segment in present]
    if changed.faces_gap:
        return _facing_gap(outcomes[0], "new" if changed.old else "old")
    if garbled := [outcome for outcome in outcomes if isinstance(outcome, Placeholder)]:
        question = f"Has the picture at {garbled[-1].evidence[0].evidence_path} changed?"
        return garbled[-1].model_copy(update={"question": question})
    sides = [outcome for outcome in outcomes if isinstance(outcome, Fact)]
    differences = changed.differences
    words, swaps = (
        word_diff(*_shown(changed.shown or present, differences)) if differences else ((), [])
    )
    confidence = max((fact.confidence for fact in sides), key=lambda c: c.doubt)
    if any(segment.is_ocr for segment in present) and _may_be_misread(present, differences, swaps):
        confidence = Confidence.UNCERTAIN
    return Change(
        kind=changed.kind,
        old=sides[0] if changed.old else None,
        new=sides[-1] if changed.new else None,
        confidence=confidence,
        edits=_edits(differences),
        summary=_route(*sides) if changed.kind == "moved" else _summary(sides, differences),
        words=words,
        link=changed.link,
    )


def _edits(found: Sequence[Difference]) -> tuple[Edit, ...]:
    """Return the kinds of edit, the weightiest first. An editorial one counts only if alone."""
    edits = tuple(edit for edit in Edit if any(difference.edit is edit for difference in found))
    return edits[:-1] if edits[1:] and edits[-1] is Edit.EDITORIAL else edits


def _facing_gap(outcome: Fact | Placeholder, other_set: str) -> Placeholder:
    text = outcome.claim if isinstance(outcome, Fact) else outcome.question
    return Placeholder(
        question=f"Is this in the {other_set} set too: “{text}”?",
        reason=Reason.UNREADABLE,
        source=outcome.source,
        why="its place there could not be read",
        evidence=outcome.evidence,
    )


def _shown(sides: Sequence[Segment], found: Sequence[Difference]) -> list[str]:
    """Return each side's text, with the parts of its context that differ."""
    parts = {difference.part for difference in found}
    names = {difference.name for difference in found}
    texts = []
    for side in sides:
        wording = side.wording
        above = [wording.lead_in] if "lead_in" in parts else []
        if "column" in parts:
            above.append(f"{wording.column}:")
        cells = [
            f"{name}: {text}" for name, text in wording.cells if name in names or not wording.text
        ]
        texts.append(" | ".join(filter(None, [" ".join([*above, wording.text]), *cells])))
    return texts


def _may_be_misread(
    sides: list[Segment], found: Sequence[Difference], swaps: list[tuple[str, str]]
) -> bool:
    """Return whether OCR may explain the change: it is a scrap of text, or a few letters.

    One whole figure in place of another is no slip of OCR.
    """
    if not found:
        return len(sides) == 1 and sides[0].text.count(" ") < 3
    if any(d.edit is Edit.QUANTITY and d.old and d.new for d in found):
        return False
    spelled = [(a.replace(" ", "").casefold(), b.replace(" ", "").casefold()) for a, b in swaps]
    return all(Levenshtein.distance(a, b) <= max(2, len(a) // 3) for a, b in spelled)


def _route(old: Fact, new: Fact) -> str:
    if old.label != new.label:
        return f"{old.label or 'no id'} → {new.label or 'no id'}"
    if old.section != new.section and old.section and new.section:
        return _arrow(old.section, new.section)
    return f"{old.evidence_path} → {new.evidence_path}"


def _summary(sides: list[Fact], found: Sequence[Difference]) -> str:
    labels = [fact.label for fact in sides if fact.label]
    route = [_arrow(*labels)] if len(set(labels)) == 2 and found else []
    weightiest = sorted(found, key=lambda difference: list(Edit).index(difference.edit))
    arrows = [(f"{d.name}: " if d.name else "") + _arrow(d.old, d.new) for d in weightiest]
    arrows = list(dict.fromkeys([*arrows[:1], *route, *arrows[1:]]))
    summary = "; ".join(arrows[:_MOST_SUMMARISED])
    return f"{summary} …" if len(arrows) > _MOST_SUMMARISED else summary


def _arrow(old: str, new: str) -> str:
    sides = (
        side if len(side) < _LONGEST_SIDE else side[: _LONGEST_SIDE - 2] + "…"
        for side in (old, new)
    )
    return " → ".join(side or "∅" for side in sides)
