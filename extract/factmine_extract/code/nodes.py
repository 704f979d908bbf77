"""Read the parts of a syntax tree that the grammars spell differently."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from factmine_extract.excerpt import Place
from factmine_ingest.syntax import FUNCTIONS, lines_of, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

CLOSURES = frozenset(
    [
        "arrow_function",
        "function_expression",
        "generator_function",
        "func_literal",
        "closure_expression",
        "async_block",
        "lambda",
        "lambda_expression",
        "anonymous_method_expression",
    ]
)
SCOPES = (
    FUNCTIONS
    | CLOSURES
    | {"local_function_statement", "accessor_declaration", "operator_declaration"}
)
"""The types of node that a `return` leaves."""
CALLS = ("call", "call_expression", "method_invocation", "invocation_expression")
BLOCKS = frozenset(
    [
        "block",
        "statement_block",
        "compound_statement",
        "statement_list",
        "body_statement",
        "block_body",
        "then",
        "constructor_body",
        "unsafe_block",
    ]
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LONGEST_CODE = 200


def words_of(name: str) -> list[str]:
    """Split an identifier into lower-case words: `readErr` and `READ_ERR` give the same two."""
    return [word.lower() for word in _WORD.findall(name)]


def field(node: "Node | None", *names: str) -> "Node | None":
    """Return the first of the named fields that the node has."""
    found = (node.child_by_field_name(name) for name in names) if node else ()
    return next(filter(None, found), None)


def parts(node: "Node | None") -> list["Node"]:
    return [c for c in node.named_children if "comment" not in c.type] if node else []


def statements(node: "Node | None") -> list["Node"]:
    """Return the statements of a block, or else the node itself."""
    if node is None:
        return []
    if node.type not in BLOCKS:
        return [node]
    return [inner for part in parts(node) for inner in statements(part)]


def unwrapped(node: "Node") -> "Node":
    wrappers = ("parenthesized_expression", "condition_clause", "expression_statement")
    while node.type in wrappers and len(inner := parts(node)) == 1:
        node = inner[0]
    return node


def ancestors(node: "Node") -> Iterator["Node"]:
    outer = node.parent
    while outer:
        yield outer
        outer = outer.parent


def scope_of(node: "Node") -> "Node | None":
    return next((outer for outer in ancestors(node) if outer.type in SCOPES), None)


def nodes_in_scope(node: "Node") -> Iterator["Node"]:
    """Yield the node and its descendants, without entering nested functions."""
    pending = [node]
    while pending:
        yield (current := pending.pop())
        if current == node or current.type not in SCOPES:
            pending += reversed(current.named_children)


def callee(node: "Node") -> tuple[str, str]:
    """Return the receiver and the name of a call or a macro, or empty strings for other nodes."""
    if node.type not in (*CALLS, "macro_invocation"):
        return "", ""
    if function := field(node, "function", "macro"):
        return member(function)
    return text_of(field(node, "receiver", "object")), text_of(field(node, "method", "name"))


def member(node: "Node") -> tuple[str, str]:
    """Split `a.b.c` into `a.b` and `c`."""
    name = field(node, "attribute", "property", "field", "name")
    owner = field(node, "object", "operand", "value", "argument", "expression", "path", "scope")
    return (text_of(owner), text_of(name)) if name else ("", text_of(node))


def arguments(node: "Node") -> list["Node"]:
    given = parts(field(node, "arguments"))
    return [parts(a)[-1] if a.type == "argument" and parts(a) else a for a in given]


def code_of(node: "Node", start: int | None = None, end: int | None = None) -> str:
    """Return the node's code between two byte offsets, on one line and without comments."""
    start, end = start or node.start_byte, end or node.end_byte
    source, kept = node.text or b"", []
    offset = node.start_byte
    if re.search(rb"#|//|/\*", source[start - offset : end - offset]):
        for inner in walk(node):
            if inner.start_byte >= end:
                break
            if "comment" in inner.type and inner.start_byte >= start:
                kept.append(source[start - offset : inner.start_byte - offset])
                start = inner.end_byte
    kept.append(source[start - offset : end - offset])
    code = b" ".join(kept).decode(errors="replace").strip()
    code = re.sub(r"(?<=[(\[])\s*\n\s*|,?\s*\n\s*(?=[)\]])", "", code)
    code = re.sub(r"\s*\n\s*", " ", code)
    return code if len(code) <= _LONGEST_CODE else code[:_LONGEST_CODE] + "…"


def head_of(node: "Node", body: "Node | None" = None) -> str:
    """Return the head of a compound statement, such as `for row in rows`."""
    body = body or field(node, "body", "consequence", "block")
    body = body or next((part for part in parts(node) if part.type in BLOCKS), None)
    first_line = (node.text or b"").partition(b"\n")[0]
    has_head = body is not None and body.start_byte > node.start_byte
    end = body.start_byte if body and has_head else node.start_byte + len(first_line)
    return code_of(node, end=end).removesuffix("=>").rstrip(":{ ")


def place_of(node: "Node", lines: range | None = None) -> Place:
    opening = (node.text or b"")[:40].decode(errors="ignore").splitlines()
    return Place(lines or lines_of(node), opening[0].strip() if opening else "")
