"""Split a row that states several things: "A / B | 1 / 2", or a label for each line of its cell."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from operator import or_

from factmine_extract.values.column_roles import FIGURE
from factmine_extract.values.fragments import printed_lines
from factmine_extract.values.label_parts import read_label
from factmine_extract.values.stated import StatedValue, ValueLabel
from factmine_ingest.document import Document, Span
from factmine_ingest.locators import PageBox

_SLASH = re.compile(r" / (?![^()\[\]]*[)\]])")
_SUB_LABEL = re.compile(r"([^\W\d][^\d:]{,30}?) ?[:：] ?")
_LONGEST_SHARED = 2
"""In words. A part this short takes the rest of its name from the other: "voltage / range"."""

_Line = tuple[Span, float | None]
"""A line of a cell, with the height of its middle if it is on a page."""


def parts_of(stated: StatedValue, document: Document) -> list[StatedValue]:
    """Return each thing that a row states, or the row itself if it states only one."""
    if len(stated.values) != 1 or not stated.labels or stated.is_across:
        return [stated]
    (cell,) = stated.values.values()
    ways = (_by_slashes, _by_sub_labels, _by_level_lines)
    splits = (list(way(stated, cell, document)) for way in ways)
    return next((parts for parts in splits if len(parts) > 1), [stated])


def _by_slashes(stated: StatedValue, cell: Span, document: Document) -> Iterator[StatedValue]:
    labels, cells = (_cut(document.text, span) for span in (stated.labels[-1], cell))
    if len(labels) != len(cells) or len(cells) < 2:
        return
    names = [read_label(document.text, label) for label in labels]
    for name, label, value in zip(names, labels, cells, strict=True):
        if not name.names or len(name.names[0].senses) <= _LONGEST_SHARED:
            shared = names[-1] if name is names[0] else names[0]
            both = (ValueLabel(shared.names) | name).names if name.names else shared.names
            name = replace(
                name, names=(*name.names, *both) if name is names[0] else (*both, *name.names)
            )
        yield _part(stated, name, (*stated.labels[:-1], label), value)


def _by_sub_labels(stated: StatedValue, cell: Span, document: Document) -> Iterator[StatedValue]:
    if document.text.count(":", cell.start, cell.end) < 2 and "：" not in document[cell]:
        return
    for line, _ in _lines(document, cell):
        found = _SUB_LABEL.match(document.text, line.start, line.end)
        if found and FIGURE.match(document.text, found.end(), line.end):
            sub = Span(*found.span(1))
            both = read_label(document.text, sub) | stated.name
            name = replace(both, names=(*both.names, *stated.name.names))
            name = replace(name, conditions=(*name.conditions, sub))
            yield _part(stated, name, (*stated.labels, sub), Span(found.end(), line.end))


def _by_level_lines(stated: StatedValue, cell: Span, document: Document) -> Iterator[StatedValue]:
    values = _lines(document, cell)
    if len(values) < 2 or not all(FIGURE.match(document[line]) for line, _ in values):
        return
    labels = _lines(document, stated.labels[-1])
    above, level = labels[: -len(values)], labels[-len(values) :]
    if len(level) < len(values) or not all(map(_are_level, level, values)):
        return
    heads = (*stated.labels[:-1], *(line for line, _ in above))
    for (label, _), (value, _) in zip(level, values, strict=True):
        if document[label][0].isupper():
            name = reduce(or_, (read_label(document.text, span) for span in (*heads, label)))
            yield _part(stated, name, (*heads, label), value)


def _part(
    stated: StatedValue, name: ValueLabel, labels: tuple[Span, ...], cell: Span
) -> StatedValue:
    (role,) = stated.values
    role = role if role in stated.headers else name.which
    beside = (span for span in stated.name.conditions if not stated.labels[-1].overlaps(span))
    name = replace(name, conditions=tuple(dict.fromkeys((*name.conditions, *beside))))
    return replace(
        stated, name=name, labels=labels, values={role: cell}, unit=name.unit or stated.unit
    )


def _cut(text: str, span: Span) -> list[Span]:
    slashes = list(_SLASH.finditer(text, span.start, span.end))
    edges = [span.start, *(at for slash in slashes for at in slash.span()), span.end]
    return [Span(start, end) for start, end in list(pairwise(edges))[::2]]


def _lines(document: Document, cell: Span) -> list[_Line]:
    """Return a cell's lines as they are printed, whether or not the text breaks there."""
    lines: list[_Line] = []
    for match, place in printed_lines(document, cell):
        middle = (place.box[1] + place.box[3]) / 2 if isinstance(place, PageBox) else None
        line = Span(*match.span()), middle
        if lines and middle is not None and _are_level(lines[-1], line):
            line = Span(lines.pop()[0].start, match.end()), middle
        lines.append(line)
    return lines


def _are_level(first: _Line, second: _Line) -> bool:
    return abs((first[1] or 0) - (second[1] or 0)) < 3
