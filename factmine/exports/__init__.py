"""Write a result in each format. To add one, add a module and a line to `FORMATS`."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from factmine.exports.context import Context
    from factmine.results import ResultRecord


@dataclass(frozen=True, slots=True)
class Format:
    module: str
    suffixes: tuple[str, ...]
    is_text: bool = True
    """A text writer returns text, or its pieces. Any other takes a `Context`, and returns bytes."""


FORMATS = {
    "table": Format("terminal", ("txt", "text")),
    "json": Format("json", ("json",)),
    "jsonl": Format("json", ("jsonl", "ndjson")),
    "markdown": Format("markdown", ("md", "markdown")),
    "csv": Format("csv", ("csv",)),
    "html": Format("html", ("html", "htm"), is_text=False),
    "xlsx": Format("xlsx", ("xlsx",), is_text=False),
    "docx": Format("docx", ("docx",), is_text=False),
    "reqif": Format("reqif", ("reqif",), is_text=False),
    "yaml": Format("schema", ("yaml", "yml")),
}


def render(name: str, result: "ResultRecord", context: "Context") -> Iterator[bytes]:
    format = FORMATS[name]
    write = getattr(import_module(f"{__name__}.{format.module}"), f"write_{name}")
    if not format.is_text:
        return iter([write(result, context)])
    text = write(result)
    return (
        piece.encode(errors="backslashreplace")
        for piece in ([text] if isinstance(text, str) else text)
    )
