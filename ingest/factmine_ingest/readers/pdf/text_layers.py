"""A page's digital text, as layers for layout."""

import pymupdf

from factmine_ingest.layout.page_model import Layer, Rule, TextRun, transform
from factmine_ingest.readers.pdf.diagrams import diagrams_on
from factmine_ingest.readers.pdf.drawings import find_rules
from factmine_ingest.readers.pdf.marks import UPRIGHT, Direction, Marks
from factmine_ingest.readers.pdf.respelling import respell
from factmine_ingest.readers.pdf.splitting import Splitter


def text_layers(marks: Marks) -> list[Layer]:
    """Return a layer for each direction of writing, the one that displays upright first."""
    rotation = marks.page.rotation
    shown_upright = {0: UPRIGHT, 90: (0, -1), 180: (-1, 0), 270: (0, 1)}[rotation]
    directions = sorted((d for d, runs in marks.runs.items() if runs), key=shown_upright.__ne__)
    layers = [_layer(marks, direction) for direction in directions]
    diagrams = diagrams_on(marks)
    for direction, layer in zip(directions, layers, strict=True):
        layer.diagrams = [transform(box, marks.to_upright(direction)) for box in diagrams]
    if len(layers) > 1:
        main = max(layers, key=lambda layer: sum(len(run.text) for run in layer.runs))
        for direction, layer in zip(directions, layers, strict=True):
            if layer is not main and direction != shown_upright:
                _fold_into_cells(layer, main)
                layer.height = None
                layer.aside = len({round(run.base) for run in layer.runs}) < 3
    for run, (x0, _, x1, y1) in marks.slanted:
        flat = TextRun(x0, x1, y1, run.size, run.text)
        turn = marks.page.rotation_matrix
        to_page = turn.a, turn.b, turn.c, turn.d, turn.e, turn.f
        layers.append(Layer([flat], [], [], None, to_page, aside=True))
    return [layer for layer in layers if layer.runs]


def _layer(marks: Marks, direction: Direction) -> Layer:
    across, down = find_rules(marks, direction)
    respell(marks.runs[direction], marks.glyphs(direction))
    runs = Splitter(marks, direction).split(marks.runs[direction], down)
    layer = Layer(runs, across, down, marks.height if direction[0] else marks.width)
    if direction != UPRIGHT or marks.page.rotation:
        back = ~pymupdf.Matrix(marks.to_upright(direction))
        layer.to_page = tuple(back * marks.page.rotation_matrix)
    else:
        layer.suits_model = True
    return layer


def _fold_into_cells(turned: Layer, main: Layer) -> None:
    """Move text that stands on end in a narrow cell, as a column's title, into its table."""
    matrix = tuple(pymupdf.Matrix(turned.to_page) * ~pymupdf.Matrix(main.to_page))
    rest = []
    for run in turned.runs:
        x0, y0, x1, y1 = transform((run.x0, run.top, run.x1, run.bottom), matrix)
        middle = (y0 + y1) / 2
        near = [r for r in main.down if r.start < middle < r.end and abs(r.at - x0) < 4 * run.size]
        if _encloses(near, x0, x1):
            main.runs.append(TextRun(x0, x1, middle, run.size, run.text, run.style, run.color))
        else:
            rest.append(run)
    turned.runs = rest


def _encloses(walls: list[Rule], x0: float, x1: float) -> bool:
    return any(wall.at < x0 + 1 for wall in walls) and any(wall.at > x1 - 1 for wall in walls)
