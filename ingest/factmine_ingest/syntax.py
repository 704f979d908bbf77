"""Parse source code with tree-sitter, and find its functions and classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_GRAMMARS = {
    "python": ".py .pyi",
    "javascript": ".js .jsx .mjs .cjs",
    "typescript:language_typescript": ".ts .mts",
    "typescript:language_tsx": ".tsx",
    "go": ".go",
    "java": ".java",
    "rust": ".rs",
    "c": ".c",
    "cpp": ".cc .cpp .cxx .h .hh .hpp",
    "c_sharp": ".cs",
    "ruby": ".rb",
}
GRAMMAR_OF = {suffix: name for name, suffixes in _GRAMMARS.items() for suffix in suffixes.split()}
FUNCTIONS = frozenset(
    [
        "function_definition",
        "function_declaration",
        "generator_function_declaration",
        "method_definition",
        "method_declaration",
        "constructor_declaration",
        "function_item",
        "method",
        "singleton_method",
    ]
)
_CLASSES = frozenset(
    [
        "class_definition",
        "class_declaration",
        "abstract_class_declaration",
        "interface_declaration",
        "enum_declaration",
        "record_declaration",
        "struct_declaration",
        "struct_item",
        "enum_item",
        "trait_item",
        "impl_item",
        "type_spec",
        "class_specifier",
        "struct_specifier",
        "class",
        "module",
    ]
)
_LAMBDAS = ("arrow_function", "function_expression")


@dataclass(frozen=True, slots=True)
class Definition:
    node: "Node"
    name: str
    """The name, qualified by the classes around it."""
    is_class: bool

    @property
    def lines(self) -> range:
        return lines_of(self.node)


def parse(source: bytes, suffix: str) -> "Node | None":
    """Return the root of the syntax tree, or None for a language with no grammar here."""
    from tree_sitter import Parser

    grammar = GRAMMAR_OF.get(suffix.lower())
    return Parser(_language(grammar)).parse(source).root_node if grammar else None


def lines_of(node: "Node") -> range:
    (first, _), (last, column) = node.start_point, node.end_point
    return range(first + 1, last + 1 + (column > 0 or last == first))


def text_of(node: "Node | None") -> str:
    return " ".join((node.text or b"").decode(errors="replace").split()) if node else ""


def walk(node: "Node") -> Iterator["Node"]:
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending += reversed(current.named_children)


def definitions(root: "Node") -> Iterator[Definition]:
    """Yield the definitions in order. What a function defines inside itself is part of it."""
    pending = [(child, "") for child in reversed(root.named_children)]
    while pending:
        node, outer = pending.pop()
        value = node.child_by_field_name("value") if node.type == "variable_declarator" else None
        is_function = node.type in FUNCTIONS or (value is not None and value.type in _LAMBDAS)
        has_body = node.type == "type_spec" or node.child_by_field_name("body") is not None
        if (is_function or (node.type in _CLASSES and has_body)) and (name := _name(node)):
            yield Definition(node, outer + name, not is_function)
            outer += name + "."
        if not is_function:
            pending += [(child, outer) for child in reversed(node.named_children)]


def _name(node: "Node") -> str:
    while inner := node.child_by_field_name("declarator"):
        node = inner
    if not node.named_child_count or node.type == "qualified_identifier":
        return text_of(node)
    name = text_of(node.child_by_field_name("name") or node.child_by_field_name("type"))
    # A method in Go stands outside its type.
    if receiver := node.child_by_field_name("receiver"):
        owner = next((n for n in walk(receiver) if n.type == "type_identifier"), None)
        return f"{text_of(owner)}.{name}" if owner else name
    return name


@cache
def _language(grammar: str) -> "Language":
    from tree_sitter import Language

    package, _, function = grammar.partition(":")
    return Language(getattr(import_module(f"tree_sitter_{package}"), function or "language")())
