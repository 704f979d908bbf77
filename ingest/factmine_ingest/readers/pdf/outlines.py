"""Find letters that are drawn as shapes, among a page's digital text."""

from collections import defaultdict
from itertools import pairwise

from factmine_ingest.layout.page_model import TextRun
from factmine_ingest.locators import Box
from factmine_ingest.readers.pdf.diagrams import around
from factmine_ingest.readers.pdf.marks import UPRIGHT, Marks

TALLEST_LETTER = 30
_SMALLEST_LETTER = 3
_LEAST_LETTERS = 4
_WORD_GAP = 2.5
"""The widest gap in a line, in letter heights, with room for a letter that hangs below it."""
_LEAST_SEGMENTS = 40
"""The fewest segments in one path that spells a word or more."""
_MARGIN = 0.1
_LONGEST_LOGO = 12
"""The greatest length of a logo, in its own heights."""


def outlined_lines(marks: Marks) -> list[Box]:
    if not marks.shapes:
        return []
    runs = marks.runs.get(UPRIGHT, [])
    lines = [around(chain) for chain in _chains(marks.shapes) if _spells(chain, runs)]
    lines += _whole_paths(marks, runs)
    small = marks.shapes + marks.strokes if lines else []  # A full stop passes for a stroke.
    return [_with_its_ends(line, small) for line in lines]


def is_logo(line: Box, page_height: float) -> bool:
    x0, y0, x1, y1 = line
    is_in_margin = y1 < _MARGIN * page_height or y0 > (1 - _MARGIN) * page_height
    return is_in_margin and x1 - x0 < _LONGEST_LOGO * (y1 - y0)


def fitted(words: list[TextRun], digital: list[TextRun]) -> list[TextRun]:
    """Drop the words that are digital too. A word within a line takes its baseline and size."""
    fresh = []
    for word in words:
        level = [run for run in digital if abs(run.base - word.base) < 0.3 * run.size]
        if any(run.x0 < word.centre < run.x1 for run in level):
            continue
        if level and 0.7 < word.size / level[0].size < 1.4:
            word.base, word.size = level[0].base, level[0].size
        word.text += " "
        fresh.append(word)
    return fresh


def is_read(line: Box, words: list[TextRun]) -> bool:
    x0, y0, x1, y1 = line
    inside = [word for word in words if y0 < word.middle < y1 and x0 < word.centre < x1]
    return sum(word.x1 - word.x0 for word in inside) > 0.6 * (x1 - x0)


def _chains(shapes: list[Box]) -> list[list[Box]]:
    """Group the shapes that stand close together on one baseline."""
    rows: defaultdict[float, list[Box]] = defaultdict(list)
    base = float("-inf")
    for box in sorted(shapes, key=lambda box: box[3]):
        if _SMALLEST_LETTER < box[3] - box[1] < TALLEST_LETTER:
            base = base if box[3] - base < 0.6 else box[3]
            rows[base].append(box)
    chains: list[list[Box]] = []
    for row in rows.values():
        right = float("-inf")
        for box in sorted(row):
            if box[0] - right > _WORD_GAP * (box[3] - box[1]):
                chains.append([])
            chains[-1].append(box)
            right = max(right, box[2])
    return [chain for chain in chains if len(chain) > 1]


def _spells(chain: list[Box], runs: list[TextRun]) -> bool:
    """Letters, unlike bullets or a chart's dots, have several widths. In a sentence, two do."""
    widths = len({round(x1 - x0, 1) for x0, _, x1, _ in chain})
    if len(chain) >= _LEAST_LETTERS and widths > 2:
        return True
    x0, _, x1, base = around(chain)
    return widths > 1 and any(
        abs(run.base - base) < 0.6 and -1 < max(x0 - run.x1, run.x0 - x1) < run.size for run in runs
    )


def _whole_paths(marks: Marks, runs: list[TextRun]) -> list[Box]:
    """Some writers fill a word, a line or a paragraph as one path."""
    wide = [
        (x0, y0, x1, y1)
        for x0, y0, x1, y1 in marks.shapes
        if x1 - x0 > 2 * (y1 - y0) > 2 * _SMALLEST_LETTER
        and not any(y0 < run.middle < y1 and x0 < run.centre < x1 for run in runs)
    ]
    paths = marks.paths if wide else []
    return [
        path["rect"]
        for path in paths
        if "f" in path["type"]
        and len(path["items"]) >= _LEAST_SEGMENTS
        and any(abs(path["rect"][0] - box[0]) + abs(path["rect"][3] - box[3]) < 1 for box in wide)
        and _has_letters(path["items"])
    ]


def _has_letters(segments: list[tuple[object, ...]]) -> bool:
    """Letters make several contours, many of them round.

    A chart's thick curve is straight pieces.
    """
    contours = 1 + sum(a[-1] != b[1] for a, b in pairwise(segments))
    curves = sum(segment[0] == "c" for segment in segments)
    return contours >= _LEAST_LETTERS and curves > len(segments) / 5


def _with_its_ends(line: Box, shapes: list[Box]) -> Box:
    """Letters that hang below the line, and its stops and signs, are in no chain."""
    x0, y0, x1, y1 = line
    height = min(y1 - y0, TALLEST_LETTER)
    near = [
        box
        for box in shapes
        if y0 - 0.5 * height < box[1] < y1 and box[3] < y1 + 0.5 * height
        if x0 - 2 * height < box[0] and box[2] < x1 + 2 * height
    ]
    return around([line, *near])
