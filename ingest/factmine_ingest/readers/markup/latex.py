"""LaTeX, parsed by pylatexenc. A command that is not known stays in the text as it was typed."""

import logging
import re
from bisect import bisect_left
from collections import Counter
from html import escape
from itertools import takewhile
from pathlib import Path
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from factmine_ingest import limits
from factmine_ingest.document import Document
from factmine_ingest.gaps import too_large
from factmine_ingest.locators import Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.decoding import count_lines, decode_file
from factmine_ingest.readers.markup import latex_commands as known
from factmine_ingest.readers.markup.latex_conditions import is_condition, with_conditions_applied
from factmine_ingest.readers.markup.rendering import built, in_doubt, row_of, spans, tagged

LatexNode = Any

# The library's notes on what it tolerates would reach the user's terminal.
logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)

_SHIFTED = re.compile(r"(?<!\\)([_^])\s*(\{|\\[A-Za-z]+|\w)")
_DEFINING = ("newcommand", "renewcommand", "providecommand", "def")
_MOST_EXPANDED_MEGABYTES = 2


def read(path: Path, options: ReadOptions) -> Document:
    text, is_guess = decode_file(path)
    writer = _LatexWriter(with_conditions_applied(text))
    builder = built(writer.html(), writer.left_out)
    return builder.finish(Unit.LINE, count_lines(text), is_encoding_guessed=is_guess)


def _context() -> Any:
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "factmine",
        prepend=True,
        macros=[macrospec.MacroSpec(*pair) for pair in known.ARGUMENTS.items()],
        environments=[macrospec.EnvironmentSpec(*pair) for pair in known.ENVIRONMENTS.items()],
    )
    return context


def _macro(node: LatexNode) -> str:
    return str(getattr(node, "macroname", ""))


def _environment(node: LatexNode) -> str:
    return str(getattr(node, "environmentname", "")).removesuffix("*")


def _arguments(node: LatexNode) -> list[LatexNode]:
    return list(getattr(node.nodeargd, "argnlist", None) or ())


def _is_alignment(node: LatexNode) -> bool:
    return getattr(node, "specials_chars", "") == "&"


class _LatexWriter:
    def __init__(self, source: str) -> None:
        self.left_out: Counter[str] = Counter()
        self._source, self._context = source, _context()
        self._breaks = [match.start() for match in re.finditer("\n", source)]
        self._symbols = latex2text.LatexNodes2Text(strict_latex_spaces=True)
        self._defined: dict[str, LatexNode] = {}
        self._notes: list[str] = []
        self._depth = self._expansions = 0
        self._in_unit = False
        self._open_conditions = 0

    def html(self) -> str:
        nodes = self._parsed(self._source)
        body = next((n for n, node in enumerate(nodes) if _environment(node) == "document"), None)
        if body is not None:
            kept = (*_DEFINING, *known.FRONT_MATTER)
            nodes = [node for node in nodes[:body] if _macro(node) in kept] + [nodes[body]]
        return self._blocks(nodes)

    def _parsed(self, source: str) -> list[LatexNode]:
        walker = latexwalker.LatexWalker(source, self._context, tolerant_parsing=True)
        return list(walker.get_latex_nodes()[0])

    def _tagged(self, tag: str, inner: str, start: int, end: int, attributes: str = "") -> str:
        typed = self._source[start:end]
        start, end = end - len(typed.lstrip()), start + len(typed.rstrip())
        first, last = (bisect_left(self._breaks, offset) + 1 for offset in (start, end - 1))
        return tagged(tag, inner, first, last, attributes)

    def _blocks(self, nodes: list[LatexNode]) -> str:
        parts: list[str] = []
        pieces: list[tuple[str, int, int]] = []

        def flush() -> None:
            if worded := [piece for piece in pieces if piece[0].strip()]:
                text = "".join(piece[0] for piece in pieces)
                text = in_doubt(text, "if") if self._open_conditions else text
                parts.append(self._tagged("p", text, worded[0][1], worded[-1][2]))
            parts.extend(self._notes)
            pieces.clear()
            self._notes.clear()

        for node in nodes:
            if isinstance(node, latexwalker.LatexCharsNode):
                start = node.pos
                for index, text in enumerate(re.split(r"(\n\s*\n)", node.chars)):
                    if index % 2:
                        flush()
                    pieces.append((escape(text), start, start := start + len(text)))
            elif _environment(node) or _macro(node) in (*known.HEADINGS, *known.PARAGRAPHS):
                flush()
                parts.append(self._block(node))
            else:
                pieces.append((self._inline(node), node.pos, node.pos + node.len))
                # The parser gives the line ends after a comment or a command to that node.
                spaces = (getattr(node, f"{kind}_post_space", "") for kind in ("comment", "macro"))
                if "".join(spaces).count("\n") > 1:
                    flush()
        flush()
        return "".join(parts)

    def _block(self, node: LatexNode) -> str:
        name, place = _environment(node), (node.pos, node.pos + node.len)
        if not name:
            level = known.HEADINGS.get(_macro(node))
            inner = self._joined(_arguments(node)[-1:])
            return self._tagged(f"h{level}" if level else "p", inner, *place)
        if name in known.UNREAD_ENVIRONMENTS:
            self.left_out["pictures"] += name != "comment"
            return ""
        if name in known.LISTS:
            return self._list(node)
        if name in known.TABLES:
            return self._table(node.nodelist)
        if name in known.VERBATIM:
            return self._tagged("pre", escape(self._source[slice(*place)]), *place)
        if name in known.EQUATIONS:
            return self._tagged("p", self._math(node), *place)
        titles = [] if name in known.ENVIRONMENTS else _arguments(node)
        inner = self._blocks([*filter(None, titles), *node.nodelist])
        return inner if name in (*known.ENVIRONMENTS, *known.HARMLESS) else in_doubt(inner, name)

    def _list(self, node: LatexNode) -> str:
        items: list[list[LatexNode]] = [[]]
        for child in node.nodelist:
            items += [[]] if _macro(child) == "item" else []
            items[-1].append(child)
        lead = self._blocks(items[0])
        is_numbered = _environment(node) == "enumerate"
        typed = "".join(option.latex_verbatim() for option in filter(None, _arguments(node)))
        style = next((t for name, t in known.COUNTERS.items() if name in typed), "")
        style = style or "1aiA"[min(self._depth, 3)]
        self._depth += is_numbered
        inner = "".join(f"<li>{self._blocks(item)}</li>" for item in items[1:])
        self._depth -= is_numbered
        is_labelled = any(any(_arguments(item[0])) for item in items[1:])
        tag = "ol" if is_numbered and not is_labelled else "ul"
        return f'{lead}<{tag} type="{style}">{inner}</{tag}>'

    def _table(self, nodes: list[LatexNode]) -> str:
        rows: list[list[list[LatexNode]]] = [[[]]] if nodes else []
        for node in nodes:
            if _macro(node) in ("\\", "tabularnewline"):
                rows.append([[]])
            elif _is_alignment(node):
                rows[-1].append([])
            else:
                rows[-1][-1].append(node)
        written = []
        covered: dict[int, int] = {}
        for index, row in enumerate(rows):
            cells, column = [], 0
            for position, cell in enumerate(row):
                across, down = (self._span(cell, name) for name in ("multicolumn", "multirow"))
                worded = [(node, text) for node in cell if (text := self._inline(node))]
                text = "".join(text for _, text in worded)
                # LaTeX wants an empty cell below a tall one, and HTML wants none.
                if text.strip() or covered.get(column, 0) <= index:
                    filled = [node for node, text in worded if text.strip()] or nodes
                    place = filled[0].pos, filled[-1].pos + filled[-1].len
                    down = self._free_rows(rows[index + 1 : index + down], len(row), position)
                    cells.append(self._tagged("td", text, *place, spans(across, down)))
                    covered[column] = index + down
                column += across
            written.append(row_of(cells))
        return f"<table>{''.join(written)}</table>"

    def _free_rows(self, below: list[list[list[LatexNode]]], width: int, position: int) -> int:
        """Count the rows that a tall cell covers, down to the next cell with something in it."""
        free = takewhile(
            lambda row: len(row) == width and not self._joined(row[position]).strip(), below
        )
        return 1 + len(list(free))

    def _span(self, cell: list[LatexNode], command: str) -> int:
        counts = (self._joined(_arguments(node)[:1]) for node in cell if _macro(node) == command)
        return next((int(count) for count in counts if count.isdecimal()), 1)

    def _joined(self, nodes: list[LatexNode]) -> str:
        return "".join(self._inline(node) for node in nodes if node)

    def _inline(self, node: LatexNode) -> str:
        if isinstance(node, latexwalker.LatexCharsNode):
            return escape(node.chars)
        if isinstance(node, latexwalker.LatexCommentNode):
            return ""
        if isinstance(node, latexwalker.LatexMathNode):
            return self._math(node)
        if isinstance(node, latexwalker.LatexGroupNode):
            return self._joined(node.nodelist)
        if _environment(node):
            return self._block(node)
        if _macro(node):
            return self._command(node)
        is_space = node.specials_chars == "~" or _is_alignment(node)
        return " " if is_space else escape(self._symbols.node_to_text(node))

    def _math(self, node: LatexNode) -> str:
        def command(match: re.Match[str]) -> str:
            if match[2] == "\\circ":
                return "°"
            name = "\\textsuperscript" if match[1] == "^" else "\\textsubscript"
            return name + ("{" if match[2] == "{" else f"{{{match[2]}}}")

        typed = "".join(child.latex_verbatim() for child in node.nodelist)
        nodes = self._parsed(_SHIFTED.sub(command, typed.replace("^{\\circ}", "°")))
        return "".join(self._inline(n) + getattr(n, "macro_post_space", "") for n in nodes)

    def _command(self, node: LatexNode) -> str:
        name, arguments = _macro(node), _arguments(node)
        if name == "fi" or is_condition(name):
            self._open_conditions = max(self._open_conditions + (-1 if name == "fi" else 1), 0)
        if name in _DEFINING:
            self._define([argument for argument in arguments if argument])
            return ""
        if name in self._defined:
            return self._expanded(name) + str(node.macro_post_space)
        if self._in_unit and name in known.UNITS:
            return known.UNITS[name]
        if name in known.LEFT_OUT:
            self.left_out[known.LEFT_OUT[name]] += 1
            return ""
        if name == "footnote":
            note = self._joined(arguments[-1:])
            self._notes.append(self._tagged("p", note, node.pos, node.pos + node.len))
            return ""
        if name in known.WORDING:
            outer, self._in_unit = self._in_unit, self._in_unit or name in known.QUANTITIES
            texts = [self._joined([argument]) for argument in arguments]
            self._in_unit = outer
            return known.WORDING[name].format(*texts, *[""] * 5)
        return self._symbol(node)

    def _symbol(self, node: LatexNode) -> str:
        if _macro(node) == "verb":
            return escape(node.nodeargd.verbatim_text)
        rule = self._symbols.latex_context.get_macro_spec(_macro(node))
        # The library would print today's date, and nothing for what it does not know.
        if rule and _macro(node) != "today" and (text := self._symbols.node_to_text(node)):
            return escape(text)
        arguments = " ".join(self._inline(argument) for argument in _arguments(node) if argument)
        return in_doubt(escape(f"\\{_macro(node)} ") + arguments, _macro(node))

    def _define(self, arguments: list[LatexNode]) -> None:
        """Record a definition for later expansion, unless the command has parameters."""
        arguments = [argument for argument in arguments if argument.latex_verbatim() != "*"]
        if len(arguments) == 2 and isinstance(arguments[1], latexwalker.LatexGroupNode):
            self._defined[arguments[0].latex_verbatim().strip("{}\\ ")] = arguments[1]

    def _expanded(self, name: str) -> str:
        self._expansions += self._defined[name].len
        if self._expansions > _MOST_EXPANDED_MEGABYTES * limits.MEGABYTE:
            raise too_large(f"{_MOST_EXPANDED_MEGABYTES} MB of expanded commands")
        # While it is expanded it is unknown, so one that calls itself comes to an end.
        body = self._defined.pop(name)
        text = self._inline(body)
        self._defined[name] = body
        return text
