"""Part a table that is ruled only across from the text that stands beside it."""

import re
from collections import defaultdict

from factmine_ingest.layout.page_model import Rule, TextRun, without
from factmine_ingest.layout.phrases import find_rows
from factmine_ingest.layout.table_rows import is_figure

_DIGIT = re.compile(r"\d")
_LEAST_GAP = 12
"""In points. The rules of one table's columns leave less between them."""
_LEAST_RULES = 4
_SAME_END = 6
"""The distance in points within which the rules of one table begin and end."""
_IN_STEP = 0.6
"""A side is part of the table if this share of its phrases is on the table's baselines."""
_ABOVE, _BELOW = 3, 2
"""How far a table's header and its last row may stand outside its rules, in type sizes."""


def take_sidebar(phrases: list[TextRun], across: list[Rule]) -> tuple[list[TextRun], list[TextRun]]:
    """Return the sidebar, which is empty on most pages, and the other phrases."""
    stacks: defaultdict[tuple[int, int], list[Rule]] = defaultdict(list)
    for rule in across:
        stacks[round(rule.start / _SAME_END), round(rule.end / _SAME_END)].append(rule)
    for rules in sorted(stacks.values(), key=len, reverse=True):
        if len(rules) < _LEAST_RULES:
            break
        if side := _beside(rules, phrases, list(stacks.values())):
            return side, without(phrases, side)
    return [], phrases


def _beside(rules: list[Rule], phrases: list[TextRun], stacks: list[list[Rule]]) -> list[TextRun]:
    left, right = rules[0].start - _SAME_END, rules[0].end + _SAME_END
    top, bottom = rules[0].at, rules[-1].at
    level = [p for p in phrases if top - _ABOVE * p.size < p.base < bottom + _BELOW * p.size]
    side = [p for p in level if p.x1 < left or p.x0 > right]
    if not side:
        return []
    inside = [p for p in level if left < p.x0 and p.x1 < right]
    if len(side) + len(inside) < len(level):
        return []
    bases = {round(phrase.base) for phrase in inside}
    is_in_step = sum(round(phrase.base) in bases for phrase in side) >= _IN_STEP * len(side)
    if is_in_step and not any(_is_second_table(rules, other, side) for other in stacks):
        return []
    records = sum(
        not is_figure(row[0].text) and any(_DIGIT.search(phrase.text) for phrase in row[1:])
        for row in find_rows(inside)
    )
    return side if records >= _LEAST_RULES else []


def _is_second_table(rules: list[Rule], other: list[Rule], side: list[TextRun]) -> bool:
    """A second table has labelled rows, and rules apart from the first's and not all level."""
    gap = max(other[0].start - rules[0].end, rules[0].start - other[0].end)
    is_apart = len(other) >= _LEAST_RULES and gap > _LEAST_GAP
    labelled = sum(len(row) > 1 and row[0].text[0].isalpha() for row in find_rows(side))
    return is_apart and labelled >= _LEAST_RULES and [r.at for r in rules] != [r.at for r in other]
