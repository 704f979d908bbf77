"""ReqIF 1.2, with a specification for each source and its sections as a tree."""

from collections import defaultdict
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any

from lxml.builder import ElementMaker
from lxml.etree import tostring

from factmine.exports.attribute_columns import attribute_columns
from factmine.exports.context import Context
from factmine.exports.file_labels import short_names
from factmine.exports.lines import Line, lines_of, rejected_lines
from factmine.exports.summary import closing_lines
from factmine.exports.tabular import answer_columns, answers_of, columns_of
from factmine.results import ResultRecord
from factmine.review_records import REJECTED
from factmine_facts.compare.change import Change
from factmine_facts.outcomes import Fact
from factmine_ingest.characters import clean

_NAMESPACE = "http://www.omg.org/spec/ReqIF/20110401/reqif.xsd"
_XHTML = "http://www.w3.org/1999/xhtml"
_E: Any = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE, "xhtml": _XHTML})
_DIV: Any = ElementMaker(namespace=_XHTML).div
# The names by which requirements tools know these attributes.
_TEXT, _CHAPTER, _LABEL = "ReqIF.Text", "ReqIF.ChapterName", "ReqIF.ForeignID"
_NAME = "ReqIF.Name"
_RICH = (_TEXT, _CHAPTER, _NAME)
_RENAMED = {"Id": _LABEL, "Text": _TEXT, "Title": _NAME}
_Valued = tuple[Line, dict[str, str]]


def write_reqif(result: ResultRecord, context: Context) -> bytes:
    writer = _Writer()
    by_source: defaultdict[str, list[_Valued]] = defaultdict(list)
    sources = [file.source for file in result.coverage.files]
    now_at = {name: source for source, name in short_names(sources).items()}
    for line, values in _with_values(result):
        name = PurePosixPath(line.source).name
        source = now_at.get(name, line.source) if line.of is None else line.source
        by_source["Rejected" if line.sheet == REJECTED else source].append((line, values))
    names = short_names([*sources, *by_source])
    specifications = [
        writer.specification(names[source], lines) for source, lines in by_source.items()
    ]
    header = _E(
        "REQ-IF-HEADER",
        _E("COMMENT", _plain(" ".join(closing_lines(result)))),
        _E("CREATION-TIME", writer.now),
        _E("REQ-IF-TOOL-ID", "factmine"),
        _E("REQ-IF-VERSION", "1.0"),  # ReqIF 1.2 keeps the schema, and this number, of 1.0.
        _E("SOURCE-TOOL-ID", "factmine"),
        _E("TITLE", result.job),
        IDENTIFIER=_id("header", *by_source),
    )
    content = _E(
        "REQ-IF-CONTENT",
        *writer.types(),
        _E("SPEC-OBJECTS", *writer.objects),
        _E("SPECIFICATIONS", *specifications),
    )
    root = _E("REQ-IF", _E("THE-HEADER", header), _E("CORE-CONTENT", content))
    return tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def _with_values(result: ResultRecord) -> list[_Valued]:
    lines = [*lines_of(result), *rejected_lines(result)]
    rows = [{_RENAMED.get(n, n): text for n, text in columns_of(line).items()} for line in lines]
    reserved = {*_RICH, *(name for row in rows for name in row)}
    spread = attribute_columns(
        [line.attributes for line in lines], [*reserved, *answer_columns(result)]
    )
    return [
        (line, row | attributes | answers_of(line, reserved))
        for line, row, attributes in zip(lines, rows, spread, strict=True)
    ]


class _Writer:
    def __init__(self) -> None:
        self.now = datetime.now(UTC).isoformat(timespec="seconds")
        self.objects: list[Any] = []
        self._attributes = dict.fromkeys((_LABEL, _TEXT, _CHAPTER))
        self._taken: set[str] = set()

    def specification(self, name: str, lines: list[_Valued]) -> Any:
        name = name or "Open questions"
        branches: dict[tuple[str, ...], Any] = {(): _E("CHILDREN")}
        for line, values in lines:
            path = _headings(line)
            for depth in range(1, len(path) + 1):
                if path[:depth] not in branches:
                    node = self._node(_id(name, *path[:depth]), {_CHAPTER: path[depth - 1]})
                    branches[path[: depth - 1]].append(node)
                    node.append(branches.setdefault(path[:depth], _E("CHILDREN")))
            branches[path].append(self._node(_id(line.lasting_id), values))
        kind = _E("TYPE", _E("SPECIFICATION-TYPE-REF", _id("document")))
        return self._element(
            "SPECIFICATION", self._unique(_id("source", name)), name, kind, branches[()]
        )

    def types(self) -> list[Any]:
        string = self._element("DATATYPE-DEFINITION-STRING", _id("STRING"), "String")
        string.set("MAX-LENGTH", "1000000")
        attributes = (
            self._element(
                f"ATTRIBUTE-DEFINITION-{_kind(name)}",
                _id("attribute", name),
                name,
                _E("TYPE", _E(f"DATATYPE-DEFINITION-{_kind(name)}-REF", _id(_kind(name)))),
            )
            for name in self._attributes
        )
        return [
            _E(
                "DATATYPES",
                string,
                self._element("DATATYPE-DEFINITION-XHTML", _id("XHTML"), "Text"),
            ),
            _E(
                "SPEC-TYPES",
                self._element(
                    "SPEC-OBJECT-TYPE",
                    _id("object"),
                    "Requirement",
                    _E("SPEC-ATTRIBUTES", *attributes),
                ),
                self._element("SPECIFICATION-TYPE", _id("document"), "Document"),
            ),
        ]

    def _node(self, identifier: str, values: dict[str, str]) -> Any:
        identifier = self._unique(identifier)
        filled = {name: _plain(text) for name, text in values.items() if text}
        self._attributes |= dict.fromkeys(filled)
        listed = _E("VALUES", *(_value(name, text) for name, text in filled.items()))
        kind = _E("TYPE", _E("SPEC-OBJECT-TYPE-REF", _id("object")))
        self.objects.append(self._element("SPEC-OBJECT", identifier, "", listed, kind))
        return self._element(
            "SPEC-HIERARCHY",
            _id("node", identifier),
            "",
            _E("OBJECT", _E("SPEC-OBJECT-REF", identifier)),
        )

    def _unique(self, identifier: str) -> str:
        while identifier in self._taken:
            identifier = _id(identifier)
        self._taken.add(identifier)
        return identifier

    def _element(self, tag: str, identifier: str, name: str, *children: Any) -> Any:
        attributes = {"IDENTIFIER": identifier, "LAST-CHANGE": self.now}
        return _E(tag, attributes | ({"LONG-NAME": _plain(name)} if name else {}), *children)


def _headings(line: Line) -> tuple[str, ...]:
    fact = line.of.fact if isinstance(line.of, Change) else line.of
    if isinstance(fact, Fact) and fact.headings:
        return fact.headings
    if line.sheet == "placeholders":
        return ("Placeholders",)
    return (line.section,) if line.section else ()


def _value(name: str, text: str) -> Any:
    definition = _E(
        "DEFINITION", _E(f"ATTRIBUTE-DEFINITION-{_kind(name)}-REF", _id("attribute", name))
    )
    if name in _RICH:
        return _E("ATTRIBUTE-VALUE-XHTML", definition, _E("THE-VALUE", _DIV(text)))
    return _E("ATTRIBUTE-VALUE-STRING", {"THE-VALUE": text}, definition)


def _kind(attribute: str) -> str:
    return "XHTML" if attribute in _RICH else "STRING"


def _id(*parts: str) -> str:
    return "_" + sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:24]


def _plain(text: str) -> str:
    return " ".join(clean(text).split())
