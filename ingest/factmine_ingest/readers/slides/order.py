"""The order in which people read the text boxes of a slide."""

from collections.abc import Sequence

from factmine_ingest.document import Kind
from factmine_ingest.readers.slides.shapes import SlideShape

_ACROSS, _DOWN = 0, 1
_SLACK = 0.15
"""Boxes are drawn larger than their text, so this share at each edge may overlap a neighbour."""
_MOST_SLACK = 360_000
"""A centimetre, in EMU."""

Shapes = list[SlideShape]


def in_reading_order(shapes: Shapes) -> Shapes:
    """Each column is read to its end, so that a list stays under its own lead-in."""
    if len(shapes) < 2:
        return shapes
    bands = _cut(shapes, _DOWN)
    parts: list[Shapes] = []
    runs = [[bands[0]]]
    for band in bands[1:]:
        if _shares_columns([shape for earlier in runs[-1] for shape in earlier], band):
            runs[-1].append(band)
        else:
            runs.append([band])
    for run in runs:
        whole = [shape for band in run for shape in band]
        parts += run if _are_labelled_rows(run) else _cut(whole, _ACROSS)
    if len(parts) == 1:
        return sorted(shapes, key=lambda shape: (_reach(shape, _DOWN), _reach(shape, _ACROSS)))
    return [shape for part in parts for shape in in_reading_order(part)]


def _reach(shape: SlideShape, axis: int) -> tuple[float, float]:
    start, end = shape.box[axis::2] if shape.box else (0, 0)
    slack = min(_SLACK * (end - start), _MOST_SLACK)
    return start + slack, end - slack


def _cut(shapes: Shapes, axis: int) -> list[Shapes]:
    """Divide the shapes wherever a straight line can pass between them."""
    parts: list[Shapes] = []
    reached = float("-inf")
    for shape in sorted(shapes, key=lambda shape: _reach(shape, axis)):
        start, end = _reach(shape, axis)
        if start > reached:
            parts.append([])
        parts[-1].append(shape)
        reached = max(reached, end)
    return parts


def _shares_columns(above: Shapes, band: Shapes) -> bool:
    return len(_cut(above, _ACROSS)) > 1 and len(_cut(above + band, _ACROSS)) > 1


def _are_labelled_rows(bands: Sequence[Shapes]) -> bool:
    """Tell whether each row has a label on its left, and no lead-in or placeholder is on top."""
    rows = [_cut(band, _ACROSS) for band in bands]
    if len(rows) < 2 or any(len(row) < 2 for row in rows):
        return False
    heads = [shape for column in rows[0][1:] for shape in column]
    if any(_is_label(shape) and (shape.role or _leads_in(shape)) for shape in heads):
        return False
    labels = [shape for row in rows for shape in row[0]]
    is_one_list = _leads_in(labels[0]) and not any(map(_leads_in, labels[1:]))
    return all(map(_is_label, labels)) and not is_one_list


def _is_label(shape: SlideShape) -> bool:
    return [kind for kind, _, _ in shape.paragraphs] == [Kind.PARAGRAPH]


def _leads_in(shape: SlideShape) -> bool:
    return any(text.rstrip().endswith(":") for _, text, _ in shape.paragraphs[-1:])
