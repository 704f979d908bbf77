"""Find the drawings on a page, whose labels are no part of its prose."""

from typing import Any

from factmine_ingest.locators import Box
from factmine_ingest.readers.pdf.marks import Marks

_REACH = 6
"""The distance in points within which the strokes of one drawing come near each other."""
_LEAST_SHAPES = 3
"""Fewer curves are the rounded corners of a frame, or a tick."""
_LEAST_SIDE = 25
"""In points. Less is an icon."""
_WIDEST_STROKE = 0.45
"""A line longer than this share of the page is a rule or a frame, and joins nothing."""
_MOST_PATHS = 5000


def diagrams_on(marks: Marks) -> list[Box]:
    """Return the box of each cluster of strokes that has curves, slanted lines or arrowheads."""
    if not marks.has_wide_strokes or len(marks.paths) > _MOST_PATHS:
        return []
    longest = _WIDEST_STROKE * max(marks.width, marks.height)
    clusters: list[tuple[Box, int, int]] = []
    for path in sorted(marks.paths, key=lambda path: path["rect"][1]):
        box, shapes, strokes = path["rect"], int(has_shape(path)), int("s" in path["type"])
        if max(box[2] - box[0], box[3] - box[1]) > longest or not (shapes or strokes):
            continue
        for other in [cluster for cluster in clusters if _are_near(cluster[0], box)]:
            clusters.remove(other)
            box, shapes, strokes = around([box, other[0]]), shapes + other[1], strokes + other[2]
        clusters.append((box, shapes, strokes))
    return [
        box
        for box, shapes, strokes in clusters
        if min(shapes, strokes) >= _LEAST_SHAPES
        and min(box[2] - box[0], box[3] - box[1]) > _LEAST_SIDE
    ]


def has_shape(path: dict[str, Any]) -> bool:
    """Return whether a path has a curve or a slanted line, which a table's rules have not."""
    return any(
        kind == "c"
        or (kind == "l" and abs(ends[0][0] - ends[1][0]) > 1 and abs(ends[0][1] - ends[1][1]) > 1)
        for kind, *ends in path["items"]
    )


def around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _are_near(a: Box, b: Box) -> bool:
    return all(a[n] - _REACH < b[n + 2] and b[n] < a[n + 2] + _REACH for n in (0, 1))
