"""Turn drawn lines and shaded boxes into the rules that part cells."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from operator import attrgetter

from factmine_ingest.layout.page_model import Rule
from factmine_ingest.layout.tolerances import ROUNDING
from factmine_ingest.locators import Box

TOUCH = 3.0
"""Lines this close count as meeting."""
_AT = attrgetter("at")
_SEAM = 0.6
"""The widest gap between the strips of one shaded area, in points. A wider one is a white rule."""


def merge_rules(rules: list[Rule]) -> list[Rule]:
    """Join the pieces of each line, doubled lines too. The result is sorted by position."""
    tracks: list[list[Rule]] = []
    for rule in sorted(rules, key=_AT):
        if tracks and rule.at - tracks[-1][0].at <= TOUCH:
            tracks[-1].append(rule)
        else:
            tracks.append([rule])
    merged: list[Rule] = []
    for track in tracks:
        at = track[len(track) // 2].at
        last = None
        for start, end in sorted([(rule.start, rule.end) for rule in track]):
            if last and start <= last.end + TOUCH:
                last.end = max(last.end, end)
            else:
                last = Rule(at, start, end)
                merged.append(last)
    return [rule for rule in merged if rule.end - rule.start > 2 * TOUCH]


def between(across: list[Rule], top: float, bottom: float) -> list[Rule]:
    return across[bisect_left(across, top, key=_AT) : bisect_right(across, bottom, key=_AT)]


def shaded_areas(fills: list[tuple[Box, int]]) -> list[Box]:
    """Merge fills of one colour that are drawn in parts, such as a strip behind each line."""
    by_color: defaultdict[int, list[Box]] = defaultdict(list)
    for box, color in fills:
        by_color[color].append(box)
    areas: list[Box] = []
    for boxes in by_color.values():
        open_areas: list[Box] = []
        for box in sorted(boxes, key=lambda b: (round(b[1]), b[0] - b[2], b[1] - b[3])):
            areas += [area for area in open_areas if area[3] < box[1] - _SEAM]
            open_areas = [area for area in open_areas if area[3] >= box[1] - _SEAM]
            for index, (x0, y0, x1, y1) in enumerate(open_areas):
                if x0 - ROUNDING <= box[0] and box[2] <= x1 + ROUNDING and box[3] <= y1 + ROUNDING:
                    break
                if abs(x0 - box[0]) < ROUNDING and abs(x1 - box[2]) < ROUNDING:
                    open_areas[index] = (x0, y0, x1, box[3])
                    break
            else:
                open_areas.append(box)
        areas += open_areas
    return areas


def connected(across: list[Rule], down: list[Rule]) -> list[tuple[list[Rule], list[Rule]]]:
    """Return the sets of rules that cross or touch one another."""
    heights = [rule.at for rule in across]
    parent = list(range(len(across)))

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = parent[parent[index]]
            index = parent[index]
        return index

    attached = []
    for post in down:
        reach = range(
            bisect_left(heights, post.start - TOUCH), bisect_right(heights, post.end + TOUCH)
        )
        met = [i for i in reach if across[i].start - TOUCH <= post.at <= across[i].end + TOUCH]
        if met:
            attached.append((met[0], post))
            first = root(met[0])
            for index in met[1:]:
                parent[root(index)] = first
    groups: dict[int, tuple[list[Rule], list[Rule]]] = {}
    for index, post in attached:
        groups.setdefault(root(index), ([], []))[1].append(post)
    for index, rule in enumerate(across):
        if group := groups.get(root(index)):
            group[0].append(rule)
    return list(groups.values())
