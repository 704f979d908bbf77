"""Where code handles errors, and what it does with them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from factmine_extract.code.exits import exit_at
from factmine_extract.code.guards import HANDLERS, IFS, conditions_of
from factmine_extract.code.nodes import (
    BLOCKS,
    CLOSURES,
    arguments,
    callee,
    code_of,
    field,
    head_of,
    member,
    nodes_in_scope,
    parts,
    scope_of,
    statements,
    unwrapped,
    words_of,
)
from factmine_extract.code.source import SourceFile
from factmine_extract.excerpt import Excerpt, Place
from factmine_ingest.syntax import lines_of, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_LOGGERS = ("log", "logger", "logging", "console", "slog", "klog", "glog", "logrus", "tracing")
_LEVELS = ("trace", "debug", "info", "warn", "warning", "error", "exception", "critical")
_PRINTERS = frozenset(
    [
        "print",
        "println",
        "printf",
        "eprint",
        "eprintln",
        "puts",
        "perror",
        "warn",
        "printStackTrace",
        "print_exc",
        "Print",
        "Printf",
        "Println",
        "Logf",
    ]
)
_NOTHING = ("pass", "continue", "next", "null", "undefined", "nil", "...", "()", "")
_LEAVING = ("raises", "returns", "panics", "exits", "fails", "rejects", "passes an error on")


def handlers(file: SourceFile) -> Iterator[Excerpt]:
    for node in walk(file.root) if file.root else ():
        if found := _handler(node):
            head, body, lines = found
            outcome, priority = _outcome(node, body)
            details = file.context(lines.start) | {"priority": priority, "rests_on": "code"}
            where = f" in {details['context']}" if "context" in details else ""
            if (scope := scope_of(node)) and not file.is_definition(scope) and where:
                where = f" in a function inside {details['context']}"
            yield Excerpt((Place(lines),), f"`{head}`{where} {outcome}.", file.module, details)


def _handler(node: "Node") -> tuple[str, "Node | None", range] | None:
    """Return the opening words, body and lines of an error handler, or None for other nodes."""
    if node.type in HANDLERS:
        body = field(node, "body") or next((c for c in parts(node) if c.type == "block"), None)
    elif node.type in ("if_statement", "if_expression") and _tests_error(node):
        body = field(node, "consequence")
    elif node.type == "match_arm" and _is_err(next(iter(parts(field(node, "pattern"))), None)):
        body = field(node, "value")
    elif node.type == "call_expression" and callee(node)[1] == "catch" and arguments(node):
        callback = arguments(node)[0]
        body = field(callback, "body") if callback.type in CLOSURES else callback
        return ".catch()", body, lines_of(field(node, "arguments") or node)
    else:
        return None
    return head_of(node, body), body, range(lines_of(node).start, lines_of(body or node).stop)


def _is_err(pattern: "Node | None") -> bool:
    return text_of(field(pattern, "type")) in ("Err", "Result::Err")


def _tests_error(statement: "Node") -> bool:
    pending = list(filter(None, [field(statement, "condition")]))
    while pending:
        test = unwrapped(pending.pop())
        operator, (receiver, name) = text_of(field(test, "operator")), callee(test)
        left = field(test, "left")
        if operator in ("&&", "||") or test.type == "let_chain":
            pending += parts(test)
        elif (
            (test.type == "let_condition" and _is_err(field(test, "pattern")))
            or name == "is_err"
            or (receiver == "errors" and name in ("Is", "As"))
            or (test.type == "identifier" and _is_error_parameter(test))
            or (
                left
                and (operator, text_of(field(test, "right"))) == ("!=", "nil")
                and _is_go_error(left, statement)
            )
        ):
            return True
    return False


def _is_error_parameter(name: "Node") -> bool:
    """Node.js hands a callback its error first."""
    scope = scope_of(name) if text_of(name) in ("err", "er", "error") else None
    if scope is None or scope.type not in ("arrow_function", "function_expression"):
        return False
    first = field(scope, "parameter") or next(iter(parts(field(scope, "parameters"))), None)
    is_argument = scope.parent is not None and scope.parent.type == "arguments"
    return is_argument and text_of(field(first, "pattern") or first) == text_of(name)


def _is_go_error(value: "Node", statement: "Node") -> bool:
    """Tell whether a value is declared or returned as an `error`, or is named like one."""
    name, scope = text_of(value), scope_of(statement)
    body = field(statement, "consequence") or statement
    if any(text_of(field(node, "function")) == name for node in nodes_in_scope(body)):
        return False
    for parameter in parts(field(scope, "parameters")):
        if name in map(text_of, parameter.children_by_field_name("name")):
            return text_of(field(parameter, "type")) == "error"
    if words_of(name)[-1:] in (["err"], ["error"]):
        return True
    returned = (parts(s) for s in statements(body) if s.type == "return_statement")
    return words_of(text_of(field(scope, "result")))[-1:] == ["error"] and any(
        text_of(parts(values[0])[-1]) == name for values in returned if values
    )


def _outcome(handler: "Node", body: "Node | None") -> tuple[str, str]:
    """Return what a handler does, and the priority of a look at it."""
    if body is None or all(code_of(s).rstrip(";") in _NOTHING for s in statements(body)):
        return "swallows the error", "high"
    is_callback = handler.type == "call_expression"
    if is_callback and body == arguments(handler)[0]:
        return ("logs" if _logs(*member(body)) else f"hands it to `{code_of(body)}`"), "medium"
    if deeds := _deeds_in(body):
        return _deeds_in_words(deeds, body), "medium" if deeds.keys().isdisjoint(
            _LEAVING
        ) else "low"
    if body.type not in BLOCKS and (is_callback or handler.type == "match_arm"):
        return f"gives `{code_of(body)}`", "medium"
    return "carries on", "medium"


def _deeds_in(body: "Node") -> dict[str, bool]:
    """Map each thing that a handler's body does, in order, to whether it always does it."""
    is_certain: dict[str, bool] = {}
    for node in sorted(nodes_in_scope(body), key=lambda node: node.end_byte):
        if deed := _deed(node):
            around = conditions_of(node, within=body)
            may_be_skipped = deed not in _LEAVING and any(way in _LEAVING for way in is_certain)
            is_plain = around == [] and node.type != "try_expression" and not may_be_skipped
            is_certain[deed] = is_certain.get(deed, False) or is_plain
    return is_certain


def _deeds_in_words(is_certain: dict[str, bool], body: "Node") -> str:
    # Only the first way out is taken.
    ways_out = [deed for deed in is_certain if deed in _LEAVING]
    told = [deed for deed in is_certain if deed not in ways_out]
    told = [deed if is_certain[deed] else f"in some cases {deed}" for deed in told]
    if ways_out:
        always = any(is_certain[deed] for deed in ways_out) or _always_leaves(body)
        told.append(("" if always else "in some cases ") + " or ".join(ways_out))
    return " and ".join(told)


def _always_leaves(body: "Node | None") -> bool:
    """Tell whether a body ends in an exit, or in an `if`/`else` whose every branch does."""
    if not (inner := statements(body)):
        return False
    last = unwrapped(inner[-1])
    if last.type in ("else", "else_clause"):
        return _always_leaves(next(reversed(parts(last)), None))
    others = last.children_by_field_name("alternative")
    if last.type not in IFS or not others or others[-1].type == "elif_clause":
        return exit_at(last) is not None
    branches = (field(b, "consequence") if b.type == "elif_clause" else b for b in others)
    return all(map(_always_leaves, (field(last, "consequence"), *branches)))


def _deed(node: "Node") -> str | None:
    if way := exit_at(node):
        return way.verb
    receiver, name = callee(node)
    if node.type == "try_expression":
        return "returns"
    if name == "reject":
        return "rejects"
    if name == "Err" and not (node.parent and node.parent.type == "return_expression"):
        return "passes an error on"
    if node.type == "macro_invocation" and name in _LEVELS:
        return "logs"
    return "logs" if name and _logs(receiver, name) else None


def _logs(receiver: str, name: str) -> bool:
    owner = words_of(receiver)[-1:]
    if owner and owner[0] in _LOGGERS:
        first = "".join(words_of(name)[:1])
        levels = (*_LEVELS, "log", "print", "verbose", "silly", "notice", "severe", "fatal")
        return any(first in (level, f"{level}f", f"{level}ln") for level in levels)
    is_standard = receiver in ("", "fmt", "warnings", "traceback", "System.out", "System.err", "t")
    return (name in _PRINTERS and (is_standard or name == "printStackTrace")) or (
        name in ("log", "debug") and receiver in ("", "self", "this")
    )
