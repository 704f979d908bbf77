"""Markdown, read through the HTML that it renders to."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from factmine_ingest.document import Document
from factmine_ingest.locators import Lines, Locator, Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.decoding import count_lines, decode_file
from factmine_ingest.readers.html.html_styles import BLOCKS
from factmine_ingest.readers.html.parsing import Element, parse_page
from factmine_ingest.readers.html.walking import write_tree

_TAGS = BLOCKS | {
    *("a", "b", "br", "code", "del", "em", "i", "img", "ins", "kbd"),
    *("s", "script", "span", "strong", "style", "sub", "sup", "u"),
}
_TAG_NAME = re.compile(r"\s*</?([A-Za-z][\w-]*)")


def read(path: Path, options: ReadOptions) -> Document:
    text, is_guess = decode_file(path)
    return write_tree(parse_page(_as_html(text)), _marked_lines).finish(
        Unit.LINE, count_lines(text), is_encoding_guessed=is_guess
    )


def _as_html(text: str) -> str:
    """Render HTML in which each block carries its source lines in `data-lines`."""
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    tokens = parser.parse(text)
    for token in tokens:
        if token.map:
            lines = f"{token.map[0] + 1} {token.map[1]}"
            token.attrSet("data-lines", lines)
            if token.type == "html_block":
                token.content = f'<div data-lines="{lines}">{token.content}</div>'
        for child in token.children or ():
            name = _TAG_NAME.match(child.content) if child.type == "html_inline" else None
            if name and name[1].lower() not in _TAGS:
                child.type = "text"  # As in "shall return <token>", which a browser would hide.
    return str(parser.renderer.render(tokens, parser.options, {}))


def _marked_lines(element: Element) -> Locator:
    for candidate in (element, *element.findall("code"), *element.iterancestors()):
        if match := re.fullmatch(r"(\d+) (\d+)", candidate.get("data-lines", "")):
            first, last = int(match[1]), int(match[2])
            if candidate.tag == "li":
                # Its range would run on over nested lists and the blank line after it.
                item_text = (candidate.text or "") + "".join(
                    child.text_content() + (child.tail or "")
                    for child in candidate
                    if isinstance(child.tag, str) and child.tag not in BLOCKS
                )
                last = first + item_text.strip().count("\n")
            return Lines(first, last)
    return Lines(1, 1)
