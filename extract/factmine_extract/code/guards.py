"""The conditions under which a statement runs, read from the constructs around it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from factmine_extract.code.nodes import (
    BLOCKS,
    SCOPES,
    ancestors,
    code_of,
    field,
    head_of,
    parts,
    unwrapped,
    words_of,
)
from factmine_ingest.syntax import lines_of, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

HANDLERS = ("except_clause", "except_group_clause", "catch_clause", "rescue")
IFS = frozenset(
    [
        "if_statement",
        "if_expression",
        "elif_clause",
        "if",
        "elsif",
        "unless",
        "if_modifier",
        "unless_modifier",
        "conditional_expression",
        "ternary_expression",
        "conditional",
    ]
)
CASES = frozenset(
    [
        "case_clause",
        "switch_case",
        "switch_default",
        "case_statement",
        "expression_case",
        "type_case",
        "default_case",
        "communication_case",
        "switch_block_statement_group",
        "switch_rule",
        "switch_section",
        "switch_expression_arm",
        "match_arm",
        "when",
        "in_clause",
    ]
)
_CASE_LISTS = ("switch_body", "switch_block", "match_block", "block", "compound_statement")
_TRIES = ("try_statement", "try_with_resources_statement")
# These change nothing about whether their parts run. Any other construct is named in the claim.
_PLAIN = (
    BLOCKS
    | {*_CASE_LISTS, "else", "else_clause", "do", "do_block", "begin"}
    | frozenset(
        [
            "expression_statement",
            "parenthesized_expression",
            "parenthesized_statements",
            "labeled_statement",
            "arrow_expression_clause",
            "module",
            "program",
            "source_file",
            "translation_unit",
            "compilation_unit",
            "return_statement",
            "return_expression",
            "await_expression",
            "variable_declarator",
            "variable_declaration",
            "local_declaration_statement",
            "preproc_else",
        ]
    )
)
_MOST_REFUSED = 3


@dataclass(frozen=True, slots=True)
class Condition:
    kind: Literal["test", "refused", "setting"]
    """A test that holds, that of a branch not taken, or a loop or the like around the statement."""
    words: str
    """Empty for lines that are only cited."""
    lines: range


def conditions_of(node: "Node", within: "Node | None" = None) -> list[Condition] | None:
    """List the conditions, outermost first, or return None if the code did not parse."""
    conditions: list[Condition] = []
    inner, switch = node, None
    for outer in ancestors(node):
        if outer.type in SCOPES or inner == within:
            break
        if outer.type == "ERROR" or any(part.type == "ERROR" for part in outer.children):
            return None
        if outer.type in CASES and (switch := _switch_of(outer)):
            conditions += _case(outer, switch)
        elif outer != switch:
            conditions += reversed(list(_step(outer, inner)))
        inner = outer
    return conditions[::-1]


def in_words(conditions: list[Condition]) -> str:
    """Spell the conditions as the end of a sentence, with any space or comma that leads it."""
    tests = [c.words for c in conditions if c.kind != "setting"]
    if sum(c.kind == "refused" for c in conditions) > _MOST_REFUSED:
        tests = ["no earlier branch is taken", *(c.words for c in conditions if c.kind == "test")]
    settings = "".join(f", {c.words}" for c in conditions if c.kind == "setting" and c.words)
    return (f" when {' and '.join(tests)}" if tests else "") + settings


def _step(outer: "Node", inner: "Node") -> Iterator[Condition]:
    opening = lines_of(outer)[:1]
    is_else = inner.type in ("else", "else_clause")
    operator = text_of(field(outer, "operator"))
    if outer.type in IFS and (test := field(outer, "condition")):
        if inner != test:
            yield from _branch(outer, inner, test)
    elif outer.type in HANDLERS:
        yield Condition("test", f"`{head_of(outer)}` catches an error", opening)
    elif outer.type in _TRIES or any(part.type == "rescue" for part in outer.named_children):
        yield from _attempt(outer, inner)
    elif outer.type == "let_declaration" and inner == field(outer, "alternative"):
        pattern = head_of(outer, inner).removesuffix("else").strip()
        yield Condition("test", f"`{pattern}` does not match", opening)
    elif operator in ("and", "&&", "or", "||", "??") and (left := field(outer, "left")):
        if inner != left:
            state = {"and": "is true", "&&": "is true", "??": "is null"}.get(operator, "is false")
            yield Condition("test", f"`{code_of(left)}` {state}", lines_of(left))
    elif outer.type.startswith("preproc_") and inner == field(outer, "alternative"):
        yield Condition("refused", f"`{head_of(outer)}` is false", opening)
    elif outer.type not in _PLAIN and is_else:
        ending = "takes no other case" if outer.type.startswith("case") else "runs to its end"
        yield Condition("test", f"`{head_of(outer)}` {ending}", opening)
    elif outer.type not in _PLAIN:
        yield Condition("setting", f"inside `{head_of(outer)}`", opening)


def _attempt(outer: "Node", inner: "Node") -> Iterator[Condition]:
    if inner.type in ("else", "else_clause"):
        yield Condition("test", "its `try` raises nothing", lines_of(inner)[:1])
    elif inner.type not in (*HANDLERS, "finally_clause", "ensure") and any(
        part.type in HANDLERS for part in outer.named_children
    ):
        yield Condition("setting", "inside a `try` that has a handler", lines_of(outer)[:1])


def _branch(outer: "Node", inner: "Node", test: "Node") -> Iterator[Condition]:
    others = outer.children_by_field_name("alternative")
    yield _tested(outer, test, holds=(inner in others) == outer.type.startswith("unless"))
    # Python sets each `elif` beside the others, not inside the one before.
    for other in others[: others.index(inner)] if inner in others else ():
        if earlier := field(other, "condition"):
            yield _tested(other, earlier, holds=False)


def _tested(statement: "Node", test: "Node", *, holds: bool) -> Condition:
    words, lines = f"`{code_of(unwrapped(test))}`", lines_of(test)
    if test.type == "let_condition":
        words += " matches" if holds else " does not match"
    else:
        words += " is true" if holds else " is false"
    if source := field(statement, "initializer") or _error_source(statement, test):
        words += f" after `{code_of(source)}`"
        lines = range(lines_of(source).start, lines.stop)
    return Condition("test" if holds else "refused", words, lines)


def _error_source(statement: "Node", test: "Node") -> "Node | None":
    """Go's `err != nil` says little without the call before it."""
    before = statement.prev_named_sibling
    if before is None or before.type not in ("short_var_declaration", "assignment_statement"):
        return None
    last = text_of(parts(field(before, "left"))[-1]) if parts(field(before, "left")) else ""
    is_flag = words_of(last)[-1:] in (["err"], ["ok"])
    return before if is_flag and last in map(text_of, walk(test)) else None


def _switch_of(case: "Node") -> "Node | None":
    return next((outer for outer in ancestors(case) if outer.type not in _CASE_LISTS), None)


def _case(case: "Node", switch: "Node") -> list[Condition]:
    labels, first = [_label(case)], case
    while (before := first.prev_named_sibling) and _falls_through(before):
        labels.insert(0, _label(first := before))
    listed = " or ".join(f"`{label}`" for label in labels)
    opening = lines_of(switch)[:1]
    return [
        Condition(
            "test",
            f"`{head_of(switch)}` takes the branch {listed}",
            range(lines_of(first).start, lines_of(case).start + 1),
        ),
        Condition("setting", "", opening),
    ]


def _label(case: "Node") -> str:
    marks = [c for c in case.children if c.type in (":", "=>", "->", "then")]
    return code_of(case, end=marks[-1].start_byte) if marks else head_of(case)


def _falls_through(case: "Node") -> bool:
    """An empty case shares the next one's statements, except in Go."""
    is_go = case.type in ("expression_case", "type_case", "default_case", "communication_case")
    return case.type in CASES and not is_go and case.children[-1].type == ":"
