"""The defaults of parameters, and the limits and settings that modules and types fix."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from factmine_extract.code.guards import IFS
from factmine_extract.code.nodes import (
    CALLS,
    SCOPES,
    ancestors,
    code_of,
    field,
    nodes_in_scope,
    parts,
    place_of,
    words_of,
)
from factmine_extract.code.source import SourceFile
from factmine_extract.excerpt import Excerpt
from factmine_extract.text.languages import WORDS
from factmine_ingest.syntax import text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_PARAMETERS = frozenset(
    [
        "default_parameter",
        "typed_default_parameter",
        "assignment_pattern",
        "object_assignment_pattern",
        "required_parameter",
        "optional_parameter",
        "keyword_parameter",
        "optional_parameter_declaration",
        "parameter",
    ]
)
_DECLARATIONS = frozenset(
    [
        "assignment",
        "variable_declarator",
        "const_spec",
        "var_spec",
        "const_item",
        "static_item",
        "init_declarator",
        "field_definition",
        "public_field_definition",
        "field_declaration",
        "preproc_def",
    ]
)
_NUMBERS = frozenset(
    [
        "integer",
        "float",
        "number",
        "int_literal",
        "float_literal",
        "integer_literal",
        "number_literal",
        "real_literal",
        "decimal_integer_literal",
        "hex_integer_literal",
        "decimal_floating_point_literal",
    ]
)
_ARITHMETIC = frozenset(
    [
        "binary_operator",
        "binary_expression",
        "binary",
        "unary_operator",
        "unary_expression",
        "unary",
        "parenthesized_expression",
        "expression_list",
    ]
)
_EMPTY = ("None", "null", "nil", "undefined", "nullptr", "NULL", "{}", "...")


def defaults(file: SourceFile) -> Iterator[Excerpt]:
    if file.root is None:
        return
    for node in nodes_in_scope(file.root):
        if node.type in _DECLARATIONS and (pair := _named_value(node)) and _is_setting(*pair):
            name, value = pair
            owner = file.name_at(node)
            claim = f"`{owner}{'.' if owner else ''}{code_of(name)}` is set to `{code_of(value)}`"
            branches = (*IFS, "try_statement", "preproc_if", "preproc_else")
            is_conditional = any(outer.type in branches for outer in ancestors(node))
            claim += " in one branch." if is_conditional else "."
            yield file.excerpt(node, claim, "limit", (place_of(node),))
    for node in walk(file.root):
        if node.type in SCOPES:
            yield from _of_parameters(node, file)


def _of_parameters(function: "Node", file: SourceFile) -> Iterator[Excerpt]:
    listed = field(function, "parameters") or field(field(function, "declarator"), "parameters")
    if listed is None or listed.has_error:
        return
    pairs = (_named_value(node) for node in nodes_in_scope(listed) if node.type in _PARAMETERS)
    told = [
        f"`{code_of(name)}` to `{code_of(value)}`"
        for name, value in filter(None, pairs)
        if text_of(value) not in _EMPTY
    ]
    if told:
        claim = f"{file.subject(listed)} defaults {', '.join(told)}."
        yield file.excerpt(listed, claim, "default", (place_of(listed),))


def _named_value(node: "Node") -> tuple["Node", "Node"] | None:
    name = field(node, "name", "left", "pattern", "declarator", "property")
    value = field(node, "value", "right", "default_value")
    if value is None and any(child.type == "=" for child in node.children):
        value = parts(node)[-1]
    is_one = len(node.children_by_field_name("name")) < 2
    return (name, value) if name and value and is_one and not node.has_error else None


def _is_setting(name: "Node", value: "Node") -> bool:
    """Accept a number, or a plain value whose name calls it a default or a limit."""
    if value.type in _NUMBERS or (value.type == "preproc_arg" and text_of(value)[:1].isdigit()):
        return True
    kinds = {inner.type for inner in walk(value)}
    if value.type in _ARITHMETIC and kinds & _NUMBERS and kinds.isdisjoint(CALLS):
        return kinds.isdisjoint(("composite_literal", "func_literal"))
    is_named = not WORDS.words("code.settings").isdisjoint(words_of(text_of(name)))
    is_import = text_of(value).startswith("require(")
    return is_named and not is_import and kinds.isdisjoint(SCOPES) and text_of(value) not in _EMPTY
