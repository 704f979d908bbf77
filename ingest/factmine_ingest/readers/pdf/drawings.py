"""The rules that a page's lines and shading amount to."""

from factmine_ingest.layout.drawn_rules import merge_rules, shaded_areas
from factmine_ingest.layout.page_model import Rule, transform
from factmine_ingest.readers.pdf.marks import UPRIGHT, WHITE, Direction, Marks

_DARKEST_TINT = 150
_MOST_PATHS = 20_000
"""Past this a page is a drawing, and its lines part no cells."""


def find_rules(marks: Marks, direction: Direction) -> tuple[list[Rule], list[Rule]]:
    """Return the horizontal and the vertical rules, as text of this direction sees them."""
    if len(marks.strokes) + len(marks.fills) > _MOST_PATHS:
        return [], []
    half_page = marks.width * marks.height / 2
    shading = [
        (box, color)
        for box, color in marks.fills
        if color != WHITE and (box[2] - box[0]) * (box[3] - box[1]) < half_page
    ]
    strokes = marks.strokes
    if marks.slivers:
        # Browsers paint the narrow spacer cells of a row as they do its other cells.
        rows = {(round(box[1]), round(box[3]), color) for box, color in marks.fills}
        spacers = {
            box
            for box, color in marks.slivers
            if (round(box[1]), round(box[3]), color) in rows
            and min(color.to_bytes(3)) > _DARKEST_TINT
        }
        strokes = [box for box in strokes if box not in spacers]
    if direction != UPRIGHT:
        matrix = marks.to_upright(direction)
        strokes = [transform(box, matrix) for box in strokes]
        shading = [(transform(box, matrix), color) for box, color in shading]
    across, down = [], []
    for x0, y0, x1, y1 in strokes:
        if x1 - x0 > y1 - y0:
            across.append(Rule((y0 + y1) / 2, x0, x1))
        else:
            down.append(Rule((x0 + x1) / 2, y0, y1))
    # Shading often skips every other row, so its sides would cut a table into strips.
    for x0, y0, x1, y1 in shaded_areas(shading):
        across += [Rule(y0, x0, x1), Rule(y1, x0, x1)]
    return merge_rules(across), merge_rules(down)
