"""EPUB, through anydoc's markdown."""

from itertools import count
from pathlib import Path

import anydoc

from factmine_ingest.document import Document
from factmine_ingest.locators import Locator, Paragraph, Unit
from factmine_ingest.options import ReadOptions
from factmine_ingest.readers.html import Element, write_html
from factmine_ingest.readers.markdown import to_html


def read(path: Path, options: ReadOptions) -> Document:
    numbers = count(1)
    current = 1

    def locate(element: Element) -> Locator:
        nonlocal current
        if element.tag not in ("body", "ul", "ol", "blockquote"):
            current = next(numbers)
        return Paragraph(current)

    markdown = anydoc.to_markdown_bytes(path.read_bytes(), "epub")
    builder = write_html(to_html(markdown), locate)
    return builder.finish(Unit.PARAGRAPH, current)
