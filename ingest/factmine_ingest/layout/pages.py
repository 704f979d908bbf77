"""Lay out a stretch of pages: everything that needs no view of the whole document."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from factmine_ingest import limits, watchdog
from factmine_ingest.debug_log import log
from factmine_ingest.document import Kind
from factmine_ingest.gaps import our_fault
from factmine_ingest.layout.columns import Item, split_columns
from factmine_ingest.layout.contents import split_contents
from factmine_ingest.layout.doubts import settled
from factmine_ingest.layout.furniture import Sheet, strip_furniture
from factmine_ingest.layout.leftovers import leftovers
from factmine_ingest.layout.line_numbers import strip_line_numbers
from factmine_ingest.layout.open_tables import split_open_tables
from factmine_ingest.layout.page_model import (
    BOLD,
    IDENTITY,
    MONO,
    PREPRINTED,
    LaidFigure,
    LaidPage,
    LaidPassage,
    LaidTable,
    Layer,
    Page,
    Part,
    Row,
    TextRun,
    body_size,
    bounds,
    lines_of,
    transform,
)
from factmine_ingest.layout.paragraphs import Column, find_passages
from factmine_ingest.layout.phrases import as_line, find_phrases, find_rows
from factmine_ingest.layout.plot_areas import take_charts, take_labels
from factmine_ingest.layout.reading_order import best_order
from factmine_ingest.layout.ruled_tables import take_ruled_tables
from factmine_ingest.layout.running_margins import new_margins
from factmine_ingest.layout.sidebars import take_sidebar
from factmine_ingest.locators import PageBox
from factmine_ingest.markers import NOTE_START, ends_sentence

_FOOTNOTE_TYPE = 0.93
"""Type under this multiple of the body's size is small print."""
_HIGHEST_FOOTNOTE = 0.55
"""The least distance of a footnote from the top, as a share of the page's height."""


def lay_out(pages: list[Page]) -> list[LaidPage]:
    sheets = [[_sheet(page.number, layer) for layer in page.layers] for page in pages]
    all_sheets = [sheet for page_sheets in sheets for sheet in page_sheets]
    strip_furniture([sheet for sheet in all_sheets if sheet.height])
    strip_line_numbers(all_sheets)
    phrases = [phrase for sheet in all_sheets for row in sheet.rows for phrase in row]
    typewritten = sum(len(p.text) * (1 if p.style & MONO else -1) for p in phrases) > 0
    body = body_size(phrases)
    margins: set[str] = set()
    laid = []
    for page, page_sheets in zip(pages, sheets, strict=True):
        parts: list[Part] = []
        for layer, sheet in zip(page.layers, page_sheets, strict=True):
            watchdog.allow(limits.PAGE_SECONDS, page.number)
            layer_parts = _checked_parts(page, sheet, layer, typewritten)
            _mark_footnotes(layer_parts, body, layer)
            _apply_layer(layer_parts, layer)
            if _is_inset_text(layer, layer_parts) and any(isinstance(p, LaidFigure) for p in parts):
                lines = list(lines_of(layer_parts))  # The titles of the axes stand on end.
                layer_parts = [LaidFigure(lines, bounds(lines))] if lines else []
            apart = new_margins(sheet, margins)
            for line in lines_of([*layer_parts, *apart]):
                _place(line, layer, page.number)
            parts = _interleave(parts, layer_parts) + apart
        laid.append(
            LaidPage(page.number, parts, page.gap, page.left_out, page.comments, page.graphics)
        )
    return laid


def _apply_layer(parts: list[Part], layer: Layer) -> None:
    """Give the parts their layer's doubt, and mark those of a stamp or a picture."""
    for part in parts:
        if not isinstance(part, LaidFigure):
            part.doubt = layer.doubt or part.doubt
        if isinstance(part, LaidPassage):
            part.kind = Kind.NOTE if layer.aside else part.kind
            part.in_picture = layer.height is None and layer.ocr_angle is not None


def _is_inset_text(layer: Layer, parts: list[Part]) -> bool:
    is_turned = layer.height is None and layer.ocr_angle is None
    return is_turned and not any(ends_sentence(line.text) for line in lines_of(parts))


def _sheet(number: int, layer: Layer) -> Sheet:
    phrases = find_phrases(layer.runs, layer.down, loose=layer.ocr_angle is not None)
    return Sheet(number, find_rows(phrases), layer.height or 0, layer.down)


def _checked_parts(page: Page, sheet: Sheet, layer: Layer, typewritten: bool) -> list[Part]:
    rows = sheet.rows
    try:
        parts = list(_parts(rows, layer, typewritten))
        parts = list(settled(parts, layer, partial(_prose, layer, typewritten)))
        parts = best_order(parts, layer)
    # One odd page must not cost the file. Its lines are kept, in doubt.
    except Exception as error:
        log("layout failed", sheet.number, error)
        page.gap = page.gap or our_fault(error, "was read as plain text only")
        parts = []
    return parts + leftovers(rows, parts)


def _with_text(phrases: Iterable[TextRun]) -> list[TextRun]:
    """Drop the bullets that `find_rows` has emptied, as it joined them to their phrases."""
    return [phrase for phrase in phrases if phrase.text]


def _parts(rows: list[Row], layer: Layer, typewritten: bool) -> Iterator[Part]:
    charts, phrases = take_charts(_with_text(chain.from_iterable(rows)), layer.across)
    labels, phrases = take_labels(phrases, layer.diagrams)
    ruled, phrases = take_ruled_tables(_with_text(phrases), layer.across, layer.down)
    sidebar, phrases = take_sidebar(phrases, layer.across)
    items: list[Item] = [*_with_text(phrases), *ruled, *charts, *labels]
    for region in chain(split_columns(items, layer.across), split_columns([*sidebar], [])):
        rows = find_rows([item for item in region if isinstance(item, TextRun)])
        tables = sorted((i for i in region if not isinstance(i, TextRun)), key=lambda t: t.box[1])
        if not rows:
            yield from tables
            continue
        column = Column(rows, typewritten=typewritten, scanned=layer.ocr_angle is not None)
        for table in tables:
            above = sum(row[0].middle < table.box[1] for row in rows)
            yield from _flow(rows[:above], layer, column)
            yield table
            rows = rows[above:]
        yield from _flow(rows, layer, column)


def _prose(layer: Layer, typewritten: bool, rows: list[Row]) -> list[LaidPassage]:
    column = Column(rows, typewritten=typewritten, scanned=layer.ocr_angle is not None)
    return find_passages(rows, column)


def _flow(rows: list[Row], layer: Layer, column: Column) -> Iterator[Part]:
    for is_contents, stretch in split_contents(rows):
        if is_contents:
            yield from (LaidPassage(Kind.CONTENTS, [as_line(row)]) for row in stretch)
            continue
        for part in split_open_tables(stretch, layer.across, layer.down):
            yield from [part] if isinstance(part, LaidTable) else find_passages(part, column)


def _mark_footnotes(parts: list[Part], body: float, layer: Layer) -> None:
    """Mark small print that closes a column low on the page, from its first note mark on."""
    small: list[LaidPassage] = []
    for part in [*parts, None]:
        if isinstance(part, LaidPassage) and part.lines[0].size < _FOOTNOTE_TYPE * body:
            small.append(part)
            continue
        first = None if part is None else next(lines_of([part]))
        if small and (first is None or first.base < small[-1].lines[0].base):
            marked = False
            for passage in small:
                line = passage.lines[0]
                low = line.base > _HIGHEST_FOOTNOTE * (layer.height or float("inf"))
                marked = marked or (low and NOTE_START.match(line.text) is not None)
                if marked:
                    passage.kind = Kind.NOTE
        small = []


def _place(line: TextRun, layer: Layer, page: int) -> None:
    box = line.x0, line.top, line.x1, line.bottom
    angle, style = 0.0 if line.by_ocr else layer.ocr_angle, line.style
    if layer.locate:
        box, angle = layer.locate(box)
    elif layer.to_page != IDENTITY:
        box = transform(box, layer.to_page)
    line.place = PageBox(page, box, angle, style & BOLD > 0, style & PREPRINTED > 0)
    for phrase in line.phrases or ():
        _place(phrase, layer, page)


def _top(part: Part) -> float:
    return min(line.place.box[1] for line in lines_of([part]) if line.place)


def _interleave(parts: list[Part], inset: list[Part]) -> list[Part]:
    """Put a further layer, whole, before the first part that begins below its middle."""
    if not parts or not inset:
        return parts or inset
    middle = (_top(inset[0]) + _top(inset[-1])) / 2
    at = next((index for index, part in enumerate(parts) if _top(part) > middle), len(parts))
    return parts[:at] + inset + parts[at:]
