"""How a comment is written."""

from factmine_ingest.builder import Builder
from factmine_ingest.document import Kind
from factmine_ingest.locators import Locator


def add_comment(builder: Builder, author: str | None, text: str, place: Locator) -> None:
    """Add a comment under its author's name, without repeating the name that Excel puts first."""
    if author:
        text = text.removeprefix(f"{author}:")
    if text.strip():
        builder.add(Kind.COMMENT, [(f"{author}: {text.strip()}" if author else text, place)])
