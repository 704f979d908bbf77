"""The ways out of a function: what it returns, raises and asserts, and where it ends the run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from factmine_extract.code.nodes import (
    BLOCKS,
    callee,
    code_of,
    field,
    nodes_in_scope,
    parts,
    unwrapped,
)
from factmine_ingest.syntax import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_STATEMENTS = {
    **dict.fromkeys(("return_statement", "return_expression", "return"), "returns"),
    **dict.fromkeys(("raise_statement", "throw_statement", "throw_expression"), "raises"),
    "assert_statement": "asserts",
}
_MACROS = {
    **dict.fromkeys(("panic", "unreachable", "unimplemented", "todo"), "panics"),
    **dict.fromkeys(("assert", "assert_eq", "assert_ne", "ensure"), "asserts"),
    "bail": "fails",
}
_ENDS_PROCESS = frozenset(
    [
        ".exit",
        "._exit",
        ".abort",
        "sys.exit",
        "os._exit",
        "os.Exit",
        "process.exit",
        "std::process.exit",
        "System.exit",
        "Environment.Exit",
        "std.exit",
        "std.abort",
    ]
)
_FATAL_IN_GO = ("log", "logrus", "klog", "glog", "t", "b", "tb")
_BRANCHING = ("if_expression", "if", "unless", "elsif")
_NO_VALUE = ("while", "until", "for", "loop_expression", "while_expression", "for_expression")
_RUBY_CLAUSES = ("rescue", "ensure", "else")


@dataclass(frozen=True, slots=True)
class Exit:
    node: "Node"
    verb: str
    value: str

    @property
    def deed(self) -> str:
        if not self.value:
            return "raises the error again" if self.verb == "raises" else self.verb
        is_call = self.verb in ("panics", "exits", "fails")
        return f"{self.verb}{' with' if is_call else ''} `{self.value}`"


def exit_at(node: "Node") -> Exit | None:
    if verb := _STATEMENTS.get(node.type):
        value = code_of(node, start=node.children[0].end_byte) if node.children else ""
        return Exit(node, verb, value.rstrip("; "))
    if node.type == "identifier" and node.text == b"raise":
        return Exit(node, "raises", "") if node.parent and node.parent.type != "call" else None
    return _exit_by_call(node)


def _exit_by_call(node: "Node") -> Exit | None:
    receiver, name = callee(node)
    if not name:
        return None
    if node.type == "macro_invocation":
        return Exit(node, _MACROS[name], code_of(node)) if name in _MACROS else None
    given = field(node, "arguments")
    if not receiver and name in ("raise", "fail") and field(node, "method"):
        return Exit(node, "raises", code_of(given) if given else "")
    if (receiver, name) == ("", "panic"):
        return Exit(node, "panics", code_of(node))
    is_go = node.type == "call_expression" and receiver in _FATAL_IN_GO
    # Only C and Ruby have these as bare names; elsewhere they are the program's own.
    is_user_defined = not receiver and given is not None and given.type == "arguments"
    if (f"{receiver}.{name}" in _ENDS_PROCESS and not is_user_defined) or (
        is_go and name in ("Fatal", "Fatalf", "Fatalln")
    ):
        return Exit(node, "exits", code_of(node))
    return None


def exits(function: "Node") -> list[Exit]:
    """List the exits in order, with the implicit returns of Rust, Ruby and arrow functions."""
    ways_out = list(filter(None, map(exit_at, nodes_in_scope(function))))
    body = field(function, "body")
    has_result = (
        (function.type == "function_item" and field(function, "return_type") is not None)
        or (function.type == "arrow_function" and body is not None and body.type not in BLOCKS)
        or (
            function.type in ("method", "singleton_method")
            and text_of(field(function, "name")) != "initialize"
        )
    )
    if has_result and text_of(field(function, "return_type")) != "!":
        last = (node for node in _last_expressions(body) if not exit_at(node))
        ways_out += [Exit(node, "returns", code_of(node)) for node in last]
    return sorted(ways_out, key=lambda way: way.node.start_byte)


def _last_expressions(body: "Node | None") -> Iterator["Node"]:
    pending = [body]
    while pending:
        if (node := pending.pop()) is None or (node.text or b"").endswith(b";"):
            continue
        node = unwrapped(node)
        if (branches := _result_branches(node)) is not None:
            pending += branches
        elif node.type not in _NO_VALUE and not node.type.endswith("_item"):
            yield node


def _result_branches(node: "Node") -> Sequence["Node | None"] | None:
    """Return the parts that may give a block or a branch its value, or None for other nodes."""
    inner = parts(node)
    if node.type in BLOCKS or node.type in ("else", "else_clause", "begin"):
        plain = [part for part in inner if part.type not in _RUBY_CLAUSES]
        last = ([part for part in inner if part.type == "else"] or plain)[-1:]
        return last + [part for part in inner if part.type == "rescue"]
    if node.type in _BRANCHING:
        return [field(node, "consequence"), field(node, "alternative")]
    if node.type == "match_expression":
        return [field(arm, "value") for arm in parts(field(node, "body"))]
    if node.type in ("case", "case_match"):
        return [part for part in inner if part.type in ("when", "in_clause", "else")]
    if node.type in ("when", "in_clause", "rescue", "if_modifier", "unless_modifier"):
        return [field(node, "body")]
    return None
