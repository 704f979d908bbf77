"""ReqIF: a table for each specification, a row for each object, a column for each attribute."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from factmine_ingest.document import Document
from factmine_ingest.gaps import DamagedError, Gap
from factmine_ingest.locators import Unit
from factmine_ingest.markers import OBLIGATION
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.markup.rendering import built, table_of_records, tagged
from factmine_ingest.readers.markup.xml_tree import (
    XmlElement,
    first_line,
    last_line,
    name_of,
    parse_xml,
    text_of,
)

Fields = dict[str, tuple[str, int, int]]

_ID = "ID"
_PLAIN_NAMES = {
    "ReqIF.ForeignID": _ID,
    "ReqIF.ChapterName": "Heading",
    "Object Identifier": _ID,
    "Object Text": "Text",
    "Object Heading": "Heading",
}
"""The standard's names, and those of DOORS, as a person would head a column."""
_DELETED = "ForeignDeleted"
_BUILT_IN_FIELDS = {"LONG-NAME": "Name", "DESC": "Description"}


def read(path: Path, options: ReadOptions) -> Document:
    root, extent = parse_xml(path)
    if name_of(root.tag) != "REQ-IF":
        raise DamagedError("it is XML, but no ReqIF")
    exchange = _Exchange(root)
    builder = built("".join(exchange.parts()))
    if exchange.missing:
        cause = f"lists {len(exchange.missing):,} objects or values that it does not hold"
        builder.gaps.append(Gap(cause, "export it again, whole"))
    return builder.finish(Unit.LINE, extent)


class _Exchange:
    def __init__(self, root: XmlElement) -> None:
        self.missing: set[str] = set()
        self._root = root
        self._known = {
            element.get("IDENTIFIER"): element
            for element in root.iterfind(".//*[@IDENTIFIER]")
            if name_of(element.tag) != "ALTERNATIVE-ID"
        }
        self._objects = {item: self._fields(item) for item in root.iter("{*}SPEC-OBJECT")}

    def parts(self) -> Iterator[str]:
        unlisted = dict(self._objects)
        for specification in self._root.iter("{*}SPECIFICATION"):
            if len(specification) == 0:
                continue  # A reference, in a group of relations.
            line = first_line(specification)
            yield tagged("h1", text_of(specification.get("LONG-NAME")), line)
            for name, (content, first, last) in self._values(specification).items():
                yield tagged("div", f"{name}: {content}", first, last)
            listed = [item for item in self._listed(specification) if item in self._objects]
            yield self._table(listed)
            for item in listed:
                unlisted.pop(item, None)
        if unlisted and len(unlisted) < len(self._objects):
            yield tagged("h1", "Objects in no specification", first_line(next(iter(unlisted))))
        yield self._table(list(unlisted))
        if relations := list(self._root.iter("{*}SPEC-RELATION")):
            yield tagged("h1", "Relations", first_line(relations[0]))
            yield table_of_records([self._relation(relation) for relation in relations])

    def _listed(self, parent: XmlElement) -> Iterator[XmlElement | None]:
        # A node's children may be written before its own object.
        for node in parent.iterfind("{*}CHILDREN/{*}SPEC-HIERARCHY"):
            yield self._target(node.find("{*}OBJECT/*"))
            yield from self._listed(node)

    def _table(self, items: list[XmlElement]) -> str:
        records = _with_shared_columns([self._objects[item] for item in items])
        if not any(_is_id(name) for record in records for name in record):
            records = [
                {_ID: _cell(text_of(item.get("IDENTIFIER")), item)} | record
                for item, record in zip(items, records, strict=True)
            ]
        names = dict.fromkeys(name for record in records for name in record)
        return table_of_records(records, sorted(names, key=lambda name: not _is_id(name)))

    def _target(self, reference: XmlElement | None) -> XmlElement | None:
        if reference is None:
            return None
        identifier = (reference.text or "").strip()
        if identifier not in self._known:
            self.missing.add(identifier)
        return self._known.get(identifier)

    def _name(self, reference: XmlElement | None) -> str:
        target = self._target(reference)
        if target is None:
            return "" if reference is None else (reference.text or "").strip()
        return target.get("LONG-NAME") or target.get("IDENTIFIER", "")

    def _fields(self, item: XmlElement) -> Fields:
        fields = self._values(item)
        for attribute, name in _BUILT_IN_FIELDS.items():
            text = text_of(item.get(attribute))
            if text.strip() and all(text != content for content, _, _ in fields.values()):
                fields[attribute if name in fields else name] = _cell(text, item)
        if fields.get(_DELETED, ("",))[0].strip().lower() in ("true", "1"):
            return {
                name: cell
                if _is_id(name) or name == _DELETED
                else (f"<del>{cell[0]}</del>", *cell[1:])
                for name, cell in fields.items()
            }
        return fields

    def _values(self, item: XmlElement) -> Fields:
        values = {self._target(v.find("{*}DEFINITION/*")): v for v in item.iterfind("{*}VALUES/*")}
        kind = self._known.get((item.findtext("{*}TYPE/*") or "").strip())
        declared = [] if kind is None else kind.findall("{*}SPEC-ATTRIBUTES/*")
        fields: Fields = {}
        uses: Counter[str] = Counter()
        for definition in dict.fromkeys([*declared, *values]):
            name = _column(definition)
            uses[name] += 1
            if uses[name] > 1:
                name += f" ({uses[name]})"
            if (value := values.get(definition)) is not None:
                fields[name] = self._content(value), first_line(value), last_line(value)
            elif definition is not None:
                for default in definition.iterfind("{*}DEFAULT-VALUE/*"):
                    fields[name] = _cell(self._content(default), item)
        return {name: cell for name, cell in fields.items() if cell[0].strip()}

    def _content(self, value: XmlElement) -> str:
        if (rich := value.find("{*}THE-VALUE")) is not None:
            return _xhtml(rich)
        chosen = ", ".join(map(self._name, value.iterfind("{*}VALUES/*")))
        return text_of(value.get("THE-VALUE", chosen)).replace("\n", "<br>")

    def _relation(self, relation: XmlElement) -> Fields:
        def end(side: str) -> str:
            # It may lie in another file of the exchange.
            identifier = (relation.findtext(f"{{*}}{side}/*") or "").strip()
            item = self._known.get(identifier)
            fields = {} if item is None else self._objects.get(item, {})
            return next((fields[name][0] for name in fields if _is_id(name)), text_of(identifier))

        kind = text_of(self._name(relation.find("{*}TYPE/*")))
        ends = {"Source": end("SOURCE"), "Relation": kind, "Target": end("TARGET")}
        return self._fields(relation) | {name: _cell(text, relation) for name, text in ends.items()}


def _with_shared_columns(records: list[Fields]) -> list[Fields]:
    """Put the objects' texts in one column, though each type may have its own name for it."""
    holders: defaultdict[str, set[int]] = defaultdict(set)
    worded: Counter[str] = Counter()
    for number, record in enumerate(records):
        for name, (content, _, _) in record.items():
            holders[name].add(number)
            worded[name] += OBLIGATION.search(content) is not None
    texts = [name for name, numbers in holders.items() if 2 * worded[name] > len(numbers)]
    if len(texts) < 2 or any(holders[a] & holders[b] for a, b in combinations(texts, 2)):
        return records
    shared = "Text" if "Text" in texts or "Text" not in holders else texts[0]
    return [{shared if k in texts else k: cell for k, cell in record.items()} for record in records]


def _cell(content: str, element: XmlElement) -> tuple[str, int, int]:
    return content, first_line(element), first_line(element)


def _column(definition: XmlElement | None) -> str:
    if definition is None:
        return "?"
    name = definition.get("LONG-NAME") or definition.get("IDENTIFIER", "")
    return text_of(_PLAIN_NAMES.get(name) or name.removeprefix("ReqIF."))


def _is_id(column: str) -> bool:
    return column.upper() in (_ID, "UID", "PUID", "IE PUID", "IDENTIFIER") or column.endswith(" ID")


def _xhtml(element: XmlElement) -> str:
    parts = [text_of(element.text)]
    for child in element:
        if tag := name_of(child.tag):
            # A heading would make the table pass for a page's layout.
            tag = "p" if tag in ("h1", "h2", "h3") else tag
            kept = "".join(
                f' {name}="{text_of(value).replace(chr(34), "")}"'
                for name, value in child.items()
                if name in ("style", "start", "type", "colspan", "rowspan", "face")
            )
            parts.append("<br>" if tag == "br" else f"<{tag}{kept}>{_xhtml(child)}</{tag}>")
        parts.append(text_of(child.tail))
    return "".join(parts)
