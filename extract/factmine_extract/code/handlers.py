"""Where code handles errors, and what it does with them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from factmine_extract.code.source import SourceFile
from factmine_extract.excerpt import Excerpt, Place
from factmine_ingest.syntax import lines_of, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_CLAUSES = ("except_clause", "except_group_clause", "catch_clause", "rescue")
_TESTS_ERROR = re.compile(r"\b\w*[eE]rr\w* != nil|^let Err\b")
_OUTCOMES = {
    "raises": re.compile(r"\b(?:raise|throw|panic|reject)\b|\b(?:[eE]xit|Fatal\w*)\("),
    "returns": re.compile(r"\breturn\b"),
    "logs": re.compile(r"(?i)\b(?:log\w*|console|e?print\w*|warn\w*|puts)\b"),
}
_NOTHING = re.compile(r"(?:pass|continue|null|undefined|[\W_])*")


def handlers(file: SourceFile) -> Iterator[Excerpt]:
    for node in walk(file.root) if file.root else ():
        if found := _handler(node):
            head, body, lines = found
            code = "" if body is None else _without_comments(body)
            done = [name for name, cue in _OUTCOMES.items() if cue.search(code)]
            is_swallowed = _NOTHING.fullmatch(code) is not None
            outcome = "swallows the error" if is_swallowed else " and ".join(done) or "carries on"
            details = file.context(lines.start) | {
                "priority": "high"
                if is_swallowed
                else "low"
                if {"raises", "returns"} & set(done)
                else "medium",
                "rests_on": "code",
            }
            where = f" in {details['context']}" if "context" in details else ""
            yield Excerpt((Place(lines),), f"`{head}`{where} {outcome}.", file.module, details)


def _handler(node: "Node") -> tuple[str, "Node | None", range] | None:
    """Its opening words, its body and its lines."""
    field = node.child_by_field_name
    if node.type in _CLAUSES:
        body = field("body") or next((c for c in node.named_children if c.type == "block"), None)
    elif node.type in ("if_statement", "if_expression") and _TESTS_ERROR.search(
        text_of(field("condition"))
    ):
        body = field("consequence")
    elif node.type == "match_arm" and text_of(field("pattern")).startswith("Err"):
        body = field("value")
    elif (
        node.type == "call_expression"
        and (callee := field("function"))
        and (arguments := field("arguments"))
    ):
        if (
            text_of(callee.child_by_field_name("property")) != "catch"
            or not arguments.named_children
        ):
            return None
        callback = arguments.named_children[0]
        return ".catch()", callback.child_by_field_name("body") or callback, lines_of(arguments)
    else:
        return None
    opening = (node.text or b"")[: body.start_byte - node.start_byte if body else None]
    head = re.split(r"\s(?:#|//)", opening.decode(errors="replace"))[0]
    return (
        " ".join(head.split()).rstrip(":=> "),
        body,
        range(lines_of(node).start, lines_of(body or node).stop),
    )


def _without_comments(node: "Node") -> str:
    text = text_of(node)
    for inner in walk(node):
        if "comment" in inner.type or "string" in inner.type:
            text = text.replace(text_of(inner), "" if "comment" in inner.type else "text")
    return text
