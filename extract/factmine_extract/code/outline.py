"""What a file of code does, what else it defines, and what its comments say it is for."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from factmine_extract.code.behaviour import behaviour
from factmine_extract.code.defaults import defaults
from factmine_extract.code.entry_points import entry_points
from factmine_extract.code.nodes import CALLS, head_of
from factmine_extract.code.source import SourceFile
from factmine_extract.excerpt import Excerpt, Place
from factmine_extract.text.languages import WORDS
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Span
from factmine_ingest.syntax import Definition, lines_of, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_COMMONPLACE = frozenset(
    [
        "len",
        "str",
        "int",
        "float",
        "list",
        "dict",
        "set",
        "tuple",
        "map",
        "filter",
        "zip",
        "range",
        "any",
        "all",
        "min",
        "max",
        "sum",
        "sorted",
        "next",
        "bool",
        "isinstance",
        "enumerate",
        "print",
        "append",
        "get",
        "join",
        "format",
        "super",
        "frozenset",
        "reversed",
    ]
)
_LISTED = 6


def outline(file: SourceFile) -> Iterator[Excerpt]:
    if file.root is None:
        return
    if opening := _opening_comment(file.root):
        details = {"module": file.module, "rests_on": "comments"}
        yield Excerpt((Place(lines_of(opening[0])),), opening[1], file.module, dict(details))
    stated = [*entry_points(file), *defaults(file), *behaviour(file)]
    yield from sorted(stated, key=lambda excerpt: excerpt.places[0].lines.start)
    # A definition with no excerpt is still listed, except a type that a member's name mentions.
    told = {str(excerpt.details.get("context")) for excerpt in stated}
    public = [d for d in file.definitions if not any(p[:1] in "_#" for p in d.name.split("."))]
    told |= {name.rpartition(".")[0] for name in (*told, *(d.name for d in public))}
    for definition in public:
        name = definition.name.rpartition(".")[2]
        if definition.name not in told:
            details = {"module": file.module, "context": definition.name, "rests_on": "code"}
            details["kind"] = "definition"
            details |= {"comment": said} if (said := _comment_on(definition.node)) else {}
            place = Place(definition.lines, name.partition("<")[0].rpartition(" ")[2])
            yield Excerpt((place,), _describe(definition), file.module, dict(details))


def _opening_comment(root: "Node") -> tuple["Node", str] | None:
    node = next((n for n in root.named_children if not text_of(n).startswith("#!")), None)
    if node is None or not ("comment" in node.type or text_of(node).startswith(('"""', "'''"))):
        return None
    comment = text_of(node).strip("\"'/*#! ")
    sentences = split_sentences(comment, Span(0, len(comment)))
    words = comment[: sentences[0].end] if sentences else ""
    is_notice = WORDS.regex("code.notice").search(words)
    return (node, words) if words.count(" ") > 1 and not is_notice else None


def _comment_on(node: "Node") -> str | None:
    """Return a definition's docstring, or a comment of one paragraph just above it."""
    body, above = node.child_by_field_name("body"), node.prev_named_sibling
    if body and text_of(body).startswith(('"""', "'''")) and (opening := _opening_comment(body)):
        return opening[1]
    if above and "comment" in above.type and lines_of(above).stop == lines_of(node).start:
        return text_of(above).strip("/*# ")[:200]
    return None


def _describe(definition: Definition) -> str:
    node = definition.node
    if definition.is_class:
        return f"Type `{definition.name}` is declared as `{head_of(node)}`."
    called = []
    for inner in walk(node.child_by_field_name("body") or node):
        if inner.type in CALLS:
            fields = (inner.child_by_field_name(name) for name in ("function", "name", "method"))
            called += re.findall(r"[\w.:]*\w$", text_of(next(filter(None, fields), None))[-80:])
    called = [c.lstrip(".") for c in called if c.rpartition(".")[2] not in _COMMONPLACE]
    parameters = text_of(
        (node.child_by_field_name("value") or node).child_by_field_name("parameters")
    )
    signature = definition.name + (parameters if len(parameters) < 120 else "(…)")
    deed = f"calls {_listed(called)}" if called else "is defined"
    return f"Function `{signature}` {deed}."


def _listed(names: list[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _LISTED
    listed = ", ".join(f"`{name}`" for name in distinct[:_LISTED])
    return f"{listed} and {more} more" if more > 0 else listed
