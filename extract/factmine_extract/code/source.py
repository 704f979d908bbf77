"""One file of source code."""

from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from factmine_extract.code.nodes import CLOSURES, ancestors, code_of, field, scope_of
from factmine_extract.excerpt import Excerpt, Place
from factmine_ingest.syntax import Definition, definitions, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

Details = dict[str, bool | int | float | str]


class SourceFile:
    def __init__(self, relative: str, text: str) -> None:
        path = PurePosixPath(relative)
        self.name, self.module, self._suffix = path.name, str(path.with_suffix("")), path.suffix
        self.text, self.lines = text, text.split("\n")

    @cached_property
    def root(self) -> "Node | None":
        return parse(self.text.encode(), self._suffix)

    @cached_property
    def definitions(self) -> list[Definition]:
        return list(definitions(self.root)) if self.root else []

    @cached_property
    def _names(self) -> dict["Node", str]:
        """Map each definition's node to its name. For `const f = () => …`, the key is the arrow."""
        return {field(d.node, "value") or d.node: d.name for d in self.definitions}

    def is_definition(self, function: "Node") -> bool:
        return function in self._names

    def is_public(self, function: "Node") -> bool:
        name = self._names.get(function) or _given_name(function)
        is_inner = function not in self._names and scope_of(function) is not None
        return bool(name) and not is_inner and not any(p[:1] in "_#" for p in name.split("."))

    def name_at(self, node: "Node") -> str:
        """Return the name of the innermost definition around a node, or "" if there is none."""
        return next((self._names[n] for n in ancestors(node) if n in self._names), "")

    def subject(self, node: "Node") -> str:
        """Name the function in which a node stands, as the subject of a claim."""
        scope, outer = scope_of(node), self.name_at(node)
        if scope is None or scope in self._names:
            return f"`{outer or self.name}`"
        if name := _given_name(scope):
            return f"`{name}` in `{outer}`" if outer else f"`{name}`"
        return f"A function inside `{outer or self.name}`"

    def excerpt(self, node: "Node", claim: str, kind: str, places: tuple[Place, ...]) -> Excerpt:
        details: Details = {"module": self.module, "kind": kind, "rests_on": "code"}
        if name := self.name_at(node):
            details["context"] = name
        return Excerpt(places, claim, self.module, details)

    def context(self, line: int) -> Details:
        around = [definition.name for definition in self.definitions if line in definition.lines]
        return {"module": self.module, **({"context": around[-1]} if around else {})}


def _given_name(function: "Node") -> str:
    """Return a function's name, or the name to which an anonymous one is assigned."""
    if (name := field(function, "name")) or function.type not in CLOSURES:
        return text_of(name)
    holder = function.parent
    target = field(holder, "name", "left", "key", "property", "pattern")
    is_value = field(holder, "value", "right") == function
    is_assigned = holder is not None and holder.type not in ("binary_expression", "match_arm")
    return code_of(target) if target and is_value and is_assigned else ""
