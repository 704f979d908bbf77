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
"""Written by benchmarks/fit_brief.py."""
_LEAST_ROWS = 3
Group = tuple[EntryKind, tuple[int, ...]]


def brief_of(
    changes: Sequence[Change], places: Sequence[int], lone_files: Iterable[str]
) -> tuple[BriefEntry, ...]:
    """`places` has the position of each change's statement in its set."""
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
    """For the changes at the positions `kept`. An entry that lost one is worded again."""
    now, left = {old: new for new, old in enumerate(kept)}, [changes[n] for n in kept]
    shrunk = ((entry, tuple(now[n] for n in entry.changes if n in now)) for entry in brief)
    return tuple(
        entry.model_copy(update={"changes": own})
        if len(own) == len(entry.changes)
        else entry_of(left, entry.kind, own)
        for entry, own in shrunk
        if own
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
        elif section := next((own for own in above if own in titles), None):
            groups["section", section].append(n)
        else:
            loose[change.kind, fact.source, headings].append(n)
    found = _with_sections_joined(
        changes, places, [(k, tuple(own)) for (k, _), own in groups.items()]
    )
    found += (group for own in loose.values() for group in _passages(changes, places, own))
    return [(kind if own[1:] or kind == "file" else "change", own) for kind, own in found]


def _with_sections_joined(
    changes: Sequence[Change], places: Sequence[int], groups: list[Group]
) -> list[Group]:
    """Those that came or went one after the other are one stretch of the document."""
    joined: list[Group] = []
    ends: dict[tuple[str, int], int] = {}
    for kind, own in groups:
        way = changes[own[0]].kind
        is_section = kind == "section" and way != "moved"
        at = ends.get((way, places[own[0]] - 1)) if is_section else None
        if at is None:
            at = len(joined)
            joined.append((kind, ()))
        joined[at] = kind, joined[at][1] + own
        ends |= {(way, places[own[-1]]): at} if is_section else {}
    return joined


def _has_own_modal(fact: Fact) -> bool:
    """And not only that of its lead-in."""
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


def _passages(changes: Sequence[Change], places: Sequence[int], own: list[int]) -> list[Group]:
    """What follows on in one section is one passage or table. Each duty opens its own."""
    runs: list[list[int]] = []
    for n in own:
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
