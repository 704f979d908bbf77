"""A comparison on one page: its changes in entries, the weightiest first."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from importlib.resources import files

from factmine_extract.text.languages import language_of
from factmine_extract.text.modality import find_modals
from factmine_facts.compare.brief_features import entry_features, is_heading
from factmine_facts.compare.brief_wording import summary_of
from factmine_facts.compare.change import BriefEntry, Change, EntryKind
from factmine_facts.outcomes import Fact

WEIGHTS_FILE = "brief_weights.json"
"""The fitted weights, which benchmarks/fit_brief.py writes."""
_LEAST_ROWS = 3
Group = tuple[EntryKind, tuple[int, ...]]


def brief_of(
    changes: Sequence[Change], places: Sequence[int], lone_files: Iterable[str]
) -> tuple[BriefEntry, ...]:
    """Group and rank changes. `places` has the position of each one's statement in its set."""
    return ranked(changes, list(grouped(changes, places, set(lone_files))))


def ranked(changes: Sequence[Change], groups: Sequence[Group]) -> tuple[BriefEntry, ...]:
    def weight(group: Group) -> float:
        features = entry_features(group[0], [changes[n] for n in group[1]])
        return sum(_weights()[name] * value for name, value in features.items())

    return tuple(entry_of(changes, *group) for group in sorted(groups, key=weight, reverse=True))


def entry_of(changes: Sequence[Change], kind: EntryKind, indices: Sequence[int]) -> BriefEntry:
    summary = summary_of(kind, [changes[n] for n in indices])
    return BriefEntry(summary=summary, kind=kind, changes=tuple(indices))


def without_changes(
    brief: Sequence[BriefEntry], changes: Sequence[Change], kept: Sequence[int]
) -> tuple[BriefEntry, ...]:
    """Keep only the changes at the positions `kept`, and reword each entry that lost one."""
    new_position, left = {old: new for new, old in enumerate(kept)}, [changes[n] for n in kept]
    shrunk = (
        (entry, tuple(new_position[n] for n in entry.changes if n in new_position))
        for entry in brief
    )
    return tuple(
        entry.model_copy(update={"changes": indices})
        if len(indices) == len(entry.changes)
        else entry_of(left, entry.kind, indices)
        for entry, indices in shrunk
        if indices
    )


def grouped(changes: Sequence[Change], places: Sequence[int], lone_files: set[str]) -> list[Group]:
    titles = {
        (c.kind, c.fact.source, c.fact.headings)
        for c in changes
        if is_heading(c.fact) and not (c.old and c.new)
    }
    groups: defaultdict[tuple[EntryKind, Hashable], list[int]] = defaultdict(list)
    loose: defaultdict[Hashable, list[int]] = defaultdict(list)
    for n in sorted(range(len(changes)), key=places.__getitem__):
        change = changes[n]
        fact, headings = change.fact, change.fact.headings or ()
        above = ((change.kind, fact.source, headings[: d + 1]) for d in range(len(headings)))
        if change.old and change.new:
            groups[_key_of_pair(change, n)].append(n)
        elif fact.source in lone_files:
            groups["file", fact.source].append(n)
        elif section := next((path for path in above if path in titles), None):
            groups["section", section].append(n)
        else:
            loose[change.kind, fact.source, headings].append(n)
    found = _with_sections_joined(
        changes, places, [(k, tuple(indices)) for (k, _), indices in groups.items()]
    )
    found += (group for indices in loose.values() for group in _passages(changes, places, indices))
    return [
        (kind if indices[1:] or kind == "file" else "change", indices) for kind, indices in found
    ]


def _with_sections_joined(
    changes: Sequence[Change], places: Sequence[int], groups: list[Group]
) -> list[Group]:
    """Join sections that were added or removed one after the other into one stretch."""
    joined: list[Group] = []
    ends: dict[tuple[str, int], int] = {}
    for kind, indices in groups:
        change_kind = changes[indices[0]].kind
        is_section = kind == "section" and change_kind != "moved"
        at = ends.get((change_kind, places[indices[0]] - 1)) if is_section else None
        if at is None:
            at = len(joined)
            joined.append((kind, ()))
        joined[at] = kind, joined[at][1] + indices
        ends |= {(change_kind, places[indices[-1]]): at} if is_section else {}
    return joined


def _has_own_modal(fact: Fact) -> bool:
    """Return whether the statement itself has a modal, and not only its lead-in."""
    return bool(fact.modality and find_modals(fact.quote, language_of(fact.quote)))


def _key_of_pair(change: Change, position: int) -> tuple[EntryKind, Hashable]:
    assert change.old and change.new
    if change.kind == "moved":
        is_renumbered = change.old.label != change.new.label
        route = change.old.source, change.old.section, change.new.source, change.new.section
        return ("renumbering", None) if is_renumbered else ("section", route)
    if change.edits == ("editorial",):
        return "editorial", None
    swaps = tuple(dict.fromkeys(piece for piece in change.words if piece[0] != "same"))
    return "repeated", swaps or position


def _passages(changes: Sequence[Change], places: Sequence[int], indices: list[int]) -> list[Group]:
    """Group consecutive changes of a section as a passage or table. Each duty starts a group."""
    runs: list[list[int]] = []
    for n in indices:
        if runs and places[n] == places[runs[-1][-1]] + 1 and not _has_own_modal(changes[n].fact):
            runs[-1].append(n)
        else:
            runs.append([n])
    rows = ([n for n in run if changes[n].fact.attributes] for run in runs)
    return [
        ("table" if len(tabled) >= _LEAST_ROWS else "passage", tuple(run))
        for run, tabled in zip(runs, rows, strict=True)
    ]


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads((files(__package__) / WEIGHTS_FILE).read_bytes())
    return weights
