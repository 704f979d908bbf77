"""What each function returns, raises or resets, and under which conditions."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING

from factmine_extract.code.exits import Exit, exits
from factmine_extract.code.guards import CASES, IFS, Condition, conditions_of, in_words
from factmine_extract.code.nodes import (
    BLOCKS,
    CALLS,
    SCOPES,
    ancestors,
    code_of,
    field,
    nodes_in_scope,
    place_of,
    statements,
    unwrapped,
)
from factmine_extract.code.source import SourceFile
from factmine_extract.excerpt import Excerpt, Place
from factmine_ingest.syntax import lines_of, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_ASSIGNMENTS = ("assignment", "assignment_expression", "assignment_statement")
_JUMPS = frozenset(
    [
        "continue_statement",
        "break_statement",
        "goto_statement",
        "continue_expression",
        "break_expression",
        "next",
        "break",
    ]
)
_LONGEST_QUOTE = 30
"""In lines. A condition that is further above its statement is quoted separately."""


def behaviour(file: SourceFile) -> Iterator[Excerpt]:
    for scope in walk(file.root) if file.root else ():
        if scope.type in SCOPES or scope == file.root:
            yield from _of_function(scope, file)


def _of_function(function: "Node", file: SourceFile) -> Iterator[Excerpt]:
    ways_out = exits(function)
    jumps = [node for node in nodes_in_scope(function) if node.type in _JUMPS]
    leaving = [way.node for way in ways_out if way.verb != "asserts"]
    starts = sorted(node.start_byte for node in (*jumps, *leaving))
    deeds = [(way.node, _deed(way), way.verb) for way in ways_out]
    for node, deed, kind in [*deeds, *_resets(function)]:
        if (conditions := conditions_of(node)) is None:
            continue
        is_late = _follows_exit(node, function, starts)
        is_tested = any(condition.kind != "setting" for condition in conditions)
        if kind == "returns" and not is_tested and (deed == kind or not file.is_public(function)):
            continue
        claim = f"{file.subject(node)} {deed}{in_words(conditions)}"
        claim += ", if no earlier exit is taken." if is_late else "."
        if not conditions and function != file.root:
            conditions = [Condition("setting", "", lines_of(function)[:1])]
        yield file.excerpt(node, claim, kind, _places(node, conditions))


def _deed(way: Exit) -> str:
    """Describe an exit. A bare `return` is told with the call before it, often the answer."""
    before = way.node.prev_named_sibling
    if way.deed == "returns" and before and (call := unwrapped(before)).type in CALLS:
        is_in_block = way.node.parent is not None and way.node.parent.type in BLOCKS
        return f"calls `{code_of(call)}` and returns" if is_in_block else way.deed
    return way.deed


def _resets(function: "Node") -> Iterator[tuple["Node", str, str]]:
    """Yield defaults and clamps, as in `if size > 100: size = 100`."""
    for node in nodes_in_scope(function):
        test = field(node, "condition") if node.type in IFS else None
        body = statements(field(node, "consequence", "body")) if test else []
        if test and len(body) == 1 and (only := unwrapped(body[0])).type in _ASSIGNMENTS:
            left, right = field(only, "left"), field(only, "right")
            if (
                left
                and right
                and any(child.type == "=" for child in only.children)
                and text_of(left) in map(text_of, walk(test))
            ):
                yield only, f"sets `{code_of(left)}` to `{code_of(right)}`", "sets"


def _follows_exit(node: "Node", function: "Node", starts: list[int]) -> bool:
    """Tell whether an earlier statement on the node's path may leave the function or skip it."""
    inner = node
    for outer in ancestors(node):
        is_sequence = outer.type in BLOCKS | CASES or outer == function
        if (
            is_sequence
            and inner.type not in (*CASES, "rescue")
            and bisect_left(starts, outer.start_byte) < bisect_left(starts, inner.start_byte)
        ):
            return True
        if outer == function:
            break
        inner = outer
    return False


def _places(node: "Node", conditions: list[Condition]) -> tuple[Place, ...]:
    statement = lines_of(node)
    ranges = [statement, *(condition.lines for condition in conditions)]
    near = [lines for lines in ranges if statement.start - lines.start <= _LONGEST_QUOTE]
    whole = range(min(lines.start for lines in near), max(lines.stop for lines in near))
    far = dict.fromkeys(lines for lines in ranges if lines not in near)
    return place_of(node, whole), *map(Place, far)
