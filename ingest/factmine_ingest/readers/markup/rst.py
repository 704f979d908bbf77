"""reStructuredText, parsed by docutils."""

import re
from collections import Counter
from html import escape
from itertools import chain
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers.rst import Directive, directives, languages, roles

from factmine_ingest.document import Document
from factmine_ingest.locators import Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.decoding import count_lines, decode_file
from factmine_ingest.readers.markup.rendering import (
    INCLUDED,
    NUMBERING,
    built,
    in_doubt,
    spans,
    tagged,
)

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "line_length_limit": 10**9,
}
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|\n]+\| +)?(\w[\w.:+-]*?) ?::(?:\s|$)")
_ROLE = re.compile(r":(\w[\w.:+-]{0,60}):`")
_OPTION = re.compile(r":([^:\s][^:]*):(?: +(.*))?")
_INCLUDING = ("include", "literalinclude")
_OF_CODE = ("code", "code-block", "sourcecode")
_REMARKS, _COMMENTS = ("todo",), "comments"
_CONDITIONS = ("only", "ifconfig")
_STRIKING = ("strike", "strikethrough", "del", "deleted")
_HARMLESS = re.compile(
    r"\w+:[\w:]+|ref|numref|doc|term|abbr|file|samp|command|option|envvar|guilabel|kbd|dfn|download"
    r"|menuselection|class|func|meth|attr|mod|data|function|method|glossary|seealso|versionadded"
    r"|versionchanged|req|spec|need|requirement|item"
)
"""Sphinx's roles and directives, and those of its extensions for requirements."""
_TAGS: dict[type, str] = {
    nodes.bullet_list: "ul",
    nodes.list_item: "li",
    nodes.table: "div",
    nodes.tgroup: "table",
    nodes.thead: "thead",
    nodes.tbody: "tbody",
    nodes.row: "tr",
    nodes.superscript: "sup",
    nodes.subscript: "sub",
}
_NEARBY_LINES = (0, -1, 1, -2, 2, -3, 3)


def read(path: Path, options: ReadOptions) -> Document:
    text, is_guess = decode_file(path)
    _register_unknown(text)
    writer = _RstWriter(text.expandtabs().split("\n"))
    markup = writer.html(publish_doctree(text, settings_overrides=_SETTINGS))
    builder = built(markup, writer.left_out)
    return builder.finish(Unit.LINE, count_lines(text), is_encoding_guessed=is_guess)


def _register_unknown(text: str) -> None:
    """Register the directives and roles of Sphinx and others, whose text docutils would drop."""
    english: Any = languages.get_language("en")
    for name in {name.lower() for name in _DIRECTIVE.findall(text)}:
        if name not in english.directives or name in (*_INCLUDING, *_OF_CODE):
            directives.register_directive(name, _AnyDirective)
    for name in {name.lower() for name in _ROLE.findall(text)} - set(english.roles):
        roles.register_local_role(name, _any_role)


def _any_role(name: str, typed: str, text: str, *_: Any, **__: Any) -> Any:
    return [nodes.inline(typed, nodes.unescape(text), classes=[name.lower()])], []


class _AnyDirective(Directive):
    """A directive that keeps its argument, its options as fields, and its content."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        if self.name.lower() in _INCLUDING:
            return [nodes.container(classes=[INCLUDED])]
        if self.name.lower() in _OF_CODE:
            code = self.block_text.partition("\n")[2].strip("\n")
            return [nodes.literal_block(code, code)]
        if self.name.lower() in _REMARKS:
            return [nodes.container(classes=[_COMMENTS])]
        content, box = self.content, nodes.container(classes=[self.name.lower()])
        if self.name.lower() in _CONDITIONS:
            content = content[1:]
        # With no blank line after it, the options would run on in the argument's paragraph.
        options = next((n for n, line in enumerate(content) if _OPTION.fullmatch(line)), 0)
        options = options if all(content[:options]) else 0
        self.state.nested_parse(content[:options], self.content_offset, box)
        self.state.nested_parse(content[options:], self.content_offset + options, box)
        return [box]


class _RstWriter:
    def __init__(self, lines: list[str]) -> None:
        self.left_out: Counter[str] = Counter()
        self._lines = lines
        self._reached = 1

    def html(self, node: nodes.Node, level: int = 0) -> str:
        if not isinstance(node, nodes.Element):
            return escape(node.astext(), quote=False)
        if isinstance(node, nodes.Invisible | nodes.comment | nodes.label):
            return ""
        if isinstance(node, nodes.image) or node["classes"] in ([INCLUDED], [_COMMENTS]):
            self.left_out["pictures" if isinstance(node, nodes.image) else node["classes"][0]] += 1
            return ""
        if isinstance(node, nodes.system_message):
            # What could not be parsed, such as a table that is out of line, is kept as typed.
            return "".join(self.html(c) for c in node if isinstance(c, nodes.literal_block))
        if isinstance(node, nodes.footnote_reference):
            return f" [{escape(node.astext())}]"
        if isinstance(node, nodes.field) and len(node[1].children) == 1:
            return self._block("div", node[1].children[0], f"{escape(node[0].astext())}: ")
        if isinstance(node, nodes.TextElement) and not isinstance(node, nodes.Inline):
            return self._block(_text_tag(node, level), node)
        return self._container(node, level + isinstance(node, nodes.section))

    def _container(self, node: nodes.Element, level: int) -> str:
        inner = "".join(self.html(child, level) for child in node.children)
        if isinstance(node, nodes.entry):
            extent = spans(node.get("morecols", 0) + 1, node.get("morerows", 0) + 1)
            return tagged("td", inner, self._reached, 0, extent)
        if isinstance(node, nodes.enumerated_list):
            style = NUMBERING.get(node["enumtype"], "1")
            return f'<ol type="{style}" start="{node.get("start", 1)}">{inner}</ol>'
        if isinstance(node, nodes.Admonition) and not isinstance(node, nodes.admonition):
            return inner.replace(">", f">{node.tagname.capitalize()}: ", 1)
        for name in node["classes"] if isinstance(node, nodes.inline | nodes.container) else ():
            if name in _STRIKING:
                inner = f"<del>{inner}</del>"
            elif not _HARMLESS.fullmatch(name):
                inner = in_doubt(inner, name)
        tag = _TAGS.get(type(node))
        return f"<{tag}>{inner}</{tag}>" if tag else inner

    def _block(self, tag: str, node: nodes.Node, lead: str = "") -> str:
        typed = (getattr(node, "rawsource", "") or node.astext()).strip()
        first = self._line_of(typed.partition("\n")[0].strip(), node.line or self._reached)
        inner = "".join(self.html(child) for child in node.children)
        return tagged(tag, lead + inner, first, min(first + typed.count("\n"), len(self._lines)))

    def _line_of(self, opening: str, hint: int) -> int:
        """Find the line with these words near the line that docutils reports.

        docutils is a line or two off for titles and cells, and counts anew in a CSV table.
        """
        near = (hint + step for step in _NEARBY_LINES if hint + step >= self._reached)
        onward = range(self._reached, min(self._reached + 200, len(self._lines)) + 1)
        back = (hint + step for step in _NEARBY_LINES)
        holding = (
            number
            for number in chain(near, onward, back)
            if 0 < number <= len(self._lines) and opening in self._lines[number - 1]
        )
        self._reached = next(holding, min(max(hint, self._reached), len(self._lines)))
        return self._reached


def _text_tag(node: nodes.Element, level: int) -> str:
    if isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
        return f"h{min(level, 6)}"
    return "pre" if isinstance(node, nodes.FixedTextElement) else "p"
