"""HTML files, cited by their lines."""

from pathlib import Path

from factmine_ingest.document import Document
from factmine_ingest.locators import Lines, Locator, Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.decoding import count_lines, decode_file
from factmine_ingest.readers.html.html_styles import BLOCKS
from factmine_ingest.readers.html.html_tables import number_in
from factmine_ingest.readers.html.parsing import (
    LINE,
    TEXT_LINE,
    Element,
    parse_page,
    with_line_marks,
)
from factmine_ingest.readers.html.walking import write_tree


def read(path: Path, options: ReadOptions) -> Document:
    text, is_guess = decode_file(path, is_markup=True)
    builder = write_tree(parse_page(with_line_marks(text)), _source_lines)
    return builder.finish(Unit.LINE, count_lines(text), is_encoding_guessed=is_guess)


def _source_lines(element: Element) -> Locator:
    """Return the lines from an element's start tag to the end of its own text."""
    first = last = number_in(element, LINE, 1)
    line = number_in(element, TEXT_LINE, 1)
    stretches = [(None, element.text), *((child, child.tail) for child in element)]
    for child, after in stretches:
        text = after or ""
        if child is not None:
            line = max(line, number_in(child, TEXT_LINE, 0))
            if child.tag in BLOCKS:
                line += child.text_content().count("\n") if text.strip() else 0
            else:
                text = (child.text_content() if isinstance(child.tag, str) else "") + text
        if text.strip():
            last = line + text.rstrip().count("\n")
        line += text.count("\n")
    return Lines(first, last)
