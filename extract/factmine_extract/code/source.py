"""One file of source code."""

from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from factmine_ingest.syntax import Definition, definitions, parse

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

    def context(self, line: int) -> Details:
        around = [definition.name for definition in self.definitions if line in definition.lines]
        return {"module": self.module, **({"context": around[-1]} if around else {})}
