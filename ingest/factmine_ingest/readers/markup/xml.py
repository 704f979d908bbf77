"""XML of any schema: records become tables, values take their names, and prose stays prose."""

from collections import Counter
from itertools import groupby
from pathlib import Path

from factmine_ingest.document import Document
from factmine_ingest.locators import Unit
from factmine_ingest.markers import ends_sentence
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.html.html_elements import names_in
from factmine_ingest.readers.html.html_tables import COLUMN
from factmine_ingest.readers.markup.rendering import (
    built,
    in_doubt,
    row_of,
    spans,
    table_of_records,
    tagged,
)
from factmine_ingest.readers.markup.xml_tree import (
    XmlElement,
    children_of,
    first_line,
    last_line,
    name_of,
    parse_xml,
    text_of,
)

# What DocBook, DITA, JATS, TEI and S1000D call the elements that HTML has too.
_INLINE = {
    **dict.fromkeys(("sup", "superscript"), "sup"),
    **dict.fromkeys(("sub", "subscript"), "sub"),
    **dict.fromkeys(("del", "strike", "line-through"), "del"),
    **dict.fromkeys(("br", "lb", "break"), "br"),
}
_PROSE = {
    **dict.fromkeys(("p", "t", "para", "simpara", "paragraph"), "p"),
    **dict.fromkeys(("ul", "itemizedlist", "randomlist"), "ul"),
    **dict.fromkeys(("ol", "orderedlist", "sequentiallist"), "ol"),
    **dict.fromkeys(("li", "listitem", "list-item"), "li"),
    **dict.fromkeys(("pre", "programlisting", "codeblock", "screen"), "pre"),
}
_HARMLESS = names_in(
    """a abbrev acronym b bcp14 bold citetitle cite code codeph command em emph emphasis ext-link
    filename firstterm glossterm hi i ins italic keyword link literal monospace name
    option ph phrase productname q quote ref sc span strong term trademark tt u
    uicontrol ulink underline varname xref"""
)
"""Within a sentence, these change nothing that it says."""
_TARGETS = ("target", "linkend", "rid", "keyref", "href")
_NOTES = ("footnote", "fn")
_CONDITIONS = ("condition", "audience", "product", "platform", "props", "arch", "os", "applicRefId")
_HEADINGS = ("title", "heading", "head")
_ROWS, _CELLS = ("row", "tr", "strow", "sthead"), ("entry", "td", "th", "cell", "stentry")
_UNITS = ("unit", "units", "uom")
_RECORD_DEPTH = 3


def read(path: Path, options: ReadOptions) -> Document:
    root, extent = parse_xml(path)
    return built(_element(root, 1)).finish(Unit.LINE, extent)


def _tag(element: XmlElement) -> str:
    return name_of(element.tag).lower()


def _attributes(element: XmlElement) -> dict[str, str]:
    """Return the attributes, except those for the parser, such as `xsi:type` and `xml:lang`."""
    return {
        name_of(name): value
        for name, value in element.items()
        if not name.startswith("{http://www.w3.org/") or name_of(name) == "id"
    }


def _has_direct_text(element: XmlElement) -> bool:
    return any((text or "").strip() for text in (element.text, *(c.tail for c in element)))


def _element(element: XmlElement, level: int) -> str:
    inner = _content(element, level)
    if element.get("revisionflag") == "deleted":
        return f"<del>{inner}</del>"
    return _conditional(element, inner) if _tag(element) in _PROSE else inner


def _content(element: XmlElement, level: int) -> str:
    tag, first, last = _tag(element), first_line(element), last_line(element)
    if tag in _NOTES:
        return tagged("div", _running(element), first, last)
    if tag in _PROSE:
        is_inline = _has_direct_text(element) or _PROSE[tag] in ("p", "pre")
        inner = _running(element) if is_inline else _children(element, level)
        return tagged(_PROSE[tag], inner, first, last)
    if rows := _rows(element):
        return tagged("table", "".join(map(_row, rows)), first)
    if _has_direct_text(element):
        if tag in _HEADINGS:
            return tagged(f"h{min(level, 6)}", _running(element), first, last)
        if not _is_value(element):
            return _named(element) + tagged("p", _running(element), first, last)
        return tagged("p", f"{name_of(element.tag)}: {_value(element)}", first, last)
    is_section = any(_tag(child) in _HEADINGS for child in children_of(element))
    return _named(element) + _children(element, level + is_section)


def _named(element: XmlElement) -> str:
    """Write a paragraph for each of an element's attributes."""
    return "".join(
        tagged("p", f"{name_of(element.tag)} {name}: {text_of(value)}", first_line(element))
        for name, value in _attributes(element).items()
    )


def _children(element: XmlElement, level: int) -> str:
    parts = []
    for (_, is_record), run in groupby(children_of(element), lambda c: (c.tag, _is_record(c))):
        alike = list(run)
        if is_record and (len(alike) > 1 or "id" in map(str.lower, _attributes(alike[0]))):
            parts.append(table_of_records([_fields(record) for record in alike]))
        else:
            parts += (_element(c, max(level - (_tag(c) in _HEADINGS), 1)) for c in alike)
    return "".join(parts)


def _is_value(element: XmlElement) -> bool:
    return not ends_sentence("".join(element.itertext(with_tail=True)).strip())


def _value(element: XmlElement) -> str:
    """Write an element's text, then its unit, then its other attributes."""
    attributes = _attributes(element)
    units = [text_of(attributes.pop(name)) for name in list(attributes) if name.lower() in _UNITS]
    rest = ", ".join(f"{name}: {text_of(value)}" for name, value in attributes.items())
    return " ".join([_running(element), *units, *([f"({rest})"] if rest else [])])


def _running(element: XmlElement) -> str:
    """Write an element's running text, and its notes after it."""
    parts = [text_of(element.text)]
    for child in element:
        if (tag := _tag(child)) and tag not in _NOTES:
            parts.append(_inline(child, tag, element))
        parts.append(text_of(child.tail))
    notes = (_element(child, 6) for child in children_of(element) if _tag(child) in _NOTES)
    return "".join([*parts, *notes])


def _inline(child: XmlElement, tag: str, parent: XmlElement) -> str:
    is_struck = "strike" in child.get("role", "") or child.get("revisionflag") == "deleted"
    if inline := "del" if is_struck else _INLINE.get(tag):
        return f"<{inline}>{_running(child)}" + ("" if inline == "br" else f"</{inline}>")
    if tag in _PROSE or _rows(child):
        return _conditional(child, _element(child, 6))
    inner = _wording(child)
    # Two elements with nothing between them hold two values, not one word.
    if not child.tail and child.getnext() is not None:
        inner += " "
    is_known = tag in _HARMLESS or not _has_direct_text(parent)
    return _conditional(child, inner if is_known else in_doubt(inner, tag))


def _wording(inline: XmlElement) -> str:
    """An empty reference stands for the name of what it points at."""
    target = next(filter(None, map(inline.get, _TARGETS)), None)
    return _running(inline) or (f"[{text_of(target)}]" if target else "")


def _conditional(element: XmlElement, inner: str) -> str:
    """Doubt an element that is published only for some products or readers."""
    condition = next((name for name in _CONDITIONS if element.get(name)), None)
    return in_doubt(inner, condition) if condition else inner


def _is_field(element: XmlElement) -> bool:
    return _has_direct_text(element) or all(_tag(c) in _PROSE for c in children_of(element))


def _is_record(element: XmlElement, depth: int = 1) -> bool:
    """Tell whether an element has named parts, and no paragraphs or list of records."""
    if _tag(element) in (*_PROSE, *_HEADINGS) or _rows(element):
        return False
    if _has_direct_text(element):
        return bool(_attributes(element).keys() - set(_UNITS))
    children = list(children_of(element))
    tags = Counter(child.tag for child in children)
    return bool(children or _attributes(element)) and all(
        _tag(child) not in _PROSE
        and (tags[child.tag] == 1 or not (len(child) or child.attrib))
        and (_is_field(child) or (depth < _RECORD_DEPTH and _is_record(child, depth + 1)))
        for child in children
    )


def _fields(record: XmlElement, prefix: str = "") -> dict[str, tuple[str, int, int]]:
    first = first_line(record)
    fields = {
        prefix + name: (text_of(value), first, first) for name, value in _attributes(record).items()
    }

    def add(name: str, content: str, element: XmlElement) -> None:
        before, start, _ = fields.get(name, ("", first_line(element), 0))
        fields[name] = f"{before}<br>{content}" if before else content, start, last_line(element)

    if _has_direct_text(record):
        add(prefix + name_of(record.tag), _running(record), record)
        return fields
    for child in children_of(record):
        name = prefix + name_of(child.tag)
        if _is_field(child):
            add(name, _value(child), child)
        else:
            fields |= _fields(child, name + " ")
    return fields


def _rows(element: XmlElement) -> list[XmlElement]:
    """Return an element's table rows, or none if it has any other text."""
    rows: list[XmlElement] = []
    for child in children_of(element):
        for row in children_of(child) if _tag(child) in ("thead", "tbody", "tfoot") else [child]:
            if _tag(row) in _ROWS and all(_tag(cell) in _CELLS for cell in children_of(row)):
                if len(row):
                    rows.append(row)
                if _has_direct_text(row):
                    return []
            elif len(row) or _has_direct_text(row):
                return []
    return [] if _has_direct_text(element) else rows


def _row(row: XmlElement) -> str:
    return row_of(
        tagged("td", _running(c), first_line(c), last_line(c), _extent(c)) for c in children_of(row)
    )


def _extent(cell: XmlElement) -> str:
    """A cell of a CALS table may name its column, or the first and the last that it covers."""
    start = cell.get("namest") or cell.get("colname")
    numbers: dict[str | None, int] = {}
    if start and (group := next(cell.iterancestors("{*}tgroup", "{*}table"), None)) is not None:
        number = 0
        for column in group.iterchildren("{*}colspec"):
            numbers[column.get("colname", "")] = number = (
                _count(column.get("colnum", "")) or number + 1
            )
    if start not in numbers:
        return spans(_count(cell.get("colspan", "")) or 1, _depth(cell))
    width = numbers.get(cell.get("nameend"), numbers[start]) - numbers[start] + 1
    return f'{spans(width, _depth(cell))} {COLUMN}="{numbers[start] - 1}"'


def _depth(cell: XmlElement) -> int:
    return _count(cell.get("rowspan", "")) or _count(cell.get("morerows", "")) + 1


def _count(text: str) -> int:
    return int(text) if text.isdecimal() else 0
