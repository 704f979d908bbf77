"""AsciiDoc. No Python parser of it both keeps lines and leaves other files alone."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from html import escape
from pathlib import Path

from factmine_ingest.document import Document
from factmine_ingest.locators import Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.decoding import check_text_size, count_lines, decode_file
from factmine_ingest.readers.html.html_elements import names_in
from factmine_ingest.readers.markup.rendering import (
    INCLUDED,
    NUMBERING,
    built,
    in_doubt,
    row_of,
    spans,
    tagged,
)

Numbered = list[tuple[int, str]]

_ATTRIBUTE = re.compile(r":(!?)([\w-]+)(!?):(?: +(.*))?")
_CONDITION = re.compile(r"(ifdef|ifndef|ifeval|endif)::([^\[]*)\[(.*)\]")
_MACRO = re.compile(r"(include|image|video|audio|toc)::.*\]")
_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|`{3}\w*")
_TABLE = re.compile(r"[|,:]={3,}")
_UNPRINTED = re.compile(r"={4,}|\*{4,}|_{4,}|--|\+|'''|<<<|\[[^\[\]]*\]|\[\[[^\[\]]*\]\]")
_HEADING = re.compile(r"([=#]{1,6}) +(\S.*)")
_ITEM = re.compile(r"\s*(\*{1,5}|-|\.{1,5}|\d{1,4}\.) +(\S.*)")
_TERM = re.compile(r"(\S.*?)(?::{2,4}|;;)(?: +(.*))?")
_CELL = re.compile(
    r"(?:(?<!\S)(?:(\d{1,3})\*|(\d{1,3})?(?:\.(\d{1,3}))?\+)?[<^>]?(?:\.[<^>])?[adehlms]?)?"
    r"(?<!\\)\|"
)
_COLUMNS = re.compile(r'cols=(?:"([^"]*)"|([^,\]]*))')
_BUILT_IN = {"nbsp": " ", "sp": " ", "empty": "", "plus": "+", "deg": "°", "vbar": "|"}
_ROLE = re.compile(r"\[([\w .-]+)\]##?[^#]+##?")
_BLOCK_ROLE = re.compile(r'(?:\[\w*\.|role="?)([\w. -]+)')
_UNREAD_MACRO = re.compile(r"(?<![</])\b([a-z]+):[^\s\[]*\[[^\[\]]*\]|\+{3}.+?\+{3}")
_HARMLESS_ROLES = names_in(
    """line-through strike del underline overline big small lead nobreak nowrap pre-wrap
    text-left text-right text-center text-justify black blue gray green maroon navy purple red"""
)
_INLINE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\[\.?(?:line-through|strike|del)\]##?([^#]+)##?", r"<del>\1</del>"),
        (r"(?<![\w#])(?:\[[\w .#-]+\])?##?(?=\S)([^#]+)(?<=\S)##?(?![\w#])", r"\1"),
        (r"\[\[[\w:.-]+\]\]|anchor:[\w:.-]+\[\]", ""),
        (r"\bimage:[^\s\[]+\[[^\[\]]*\]", "<img>"),
        (r"footnote:[\w-]*\[([^\[\]]*)\]", r" (\1)"),
        (r"(?:\blink:|\bxref:|\b(?=https?://))[^\s\[]+\[([^\[\]]+)\]", r"\1"),
        (r"&lt;&lt;(?:[\w:.#/-]+, *)?(\w[^&]*)&gt;&gt;", r"\1"),
        (r"(\*\*|__|``)(?=\S)(.{1,500}?)\1", r"\2"),
        (r"(?<![\w*_`])([*_`])(?=\S)(.{1,500}?)(?<=\S)\1(?![\w*_`])", r"\2"),
        (r"\^([^\s^]+)\^", r"<sup>\1</sup>"),
        (r"~([^\s~]+)~", r"<sub>\1</sub>"),
        (r" \+$", "<br>"),
    )
]


def read(path: Path, options: ReadOptions) -> Document:
    text, is_guess = decode_file(path)
    writer = _AsciidocWriter()
    builder = built(writer.html(writer.shown(text)), writer.left_out)
    return builder.finish(Unit.LINE, count_lines(text), is_encoding_guessed=is_guess)


class _AsciidocWriter:
    def __init__(self) -> None:
        self.left_out: Counter[str] = Counter()
        self._attributes = dict(_BUILT_IN)
        self._filled_size = 0
        self._lists: list[str] = []

    def shown(self, text: str) -> Numbered:
        """Return the lines that are not comments or switched off, with attributes filled in."""
        lines: Numbered = []
        conditions: list[bool] = []
        in_comment = False
        for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
            in_comment ^= re.fullmatch(r"/{4,}", line) is not None
            if in_comment or line.startswith("//"):
                continue
            if match := _CONDITION.fullmatch(line):
                kind, names, inline = match.groups()
                if kind == "endif":
                    del conditions[-1:]
                elif kind == "ifeval" or not inline:
                    conditions.append(self._holds(kind, names))
                if not inline or kind == "ifeval" or not self._holds(kind, names):
                    continue
                line = inline
            if not all(conditions):
                self.left_out["conditional text"] += bool(line)
            elif match := _ATTRIBUTE.fullmatch(line):
                self._attributes[match[2]] = self._filled(match[4] or "")
                if match[1] or match[3]:
                    del self._attributes[match[2]]
            else:
                lines.append((number, self._filled(line)))
        return lines

    def _holds(self, kind: str, names: str) -> bool:
        """Evaluate a condition. An `ifeval` counts as false, so what it guards is left out."""
        is_set = (all if "+" in names else any)(
            name in self._attributes for name in re.split(r"[,+]", names)
        )
        return kind != "ifeval" and is_set == (kind == "ifdef")

    def _filled(self, line: str) -> str:
        def value(reference: re.Match[str]) -> str:
            text = self._attributes.get(reference[1], reference[0])
            self._filled_size += len(text)
            check_text_size(self._filled_size)
            return text

        return re.sub(r"(?<!\\)\{([\w-]+)\}", value, line)

    def html(self, lines: Numbered) -> str:
        parts: list[str] = []
        index, style = 0, ""
        while index < len(lines):
            line, end = lines[index][1], index + 1
            if _VERBATIM.fullmatch(line) or _TABLE.fullmatch(line):
                fence = "```" if line.startswith("`") else line
                end = next((n for n in range(end, len(lines)) if lines[n][1] == fence), len(lines))
                parts += self._close_lists(), _fenced(line, style, lines[index + 1 : end])
                end, style = end + 1, ""
            elif macro := _MACRO.fullmatch(line):
                self.left_out[INCLUDED if macro[1] == "include" else "pictures"] += (
                    macro[1] != "toc"
                )
            elif not line or _UNPRINTED.fullmatch(line):
                style += line
            else:
                while end < len(lines) and self._runs_on(line, lines[end][1]):
                    end += 1
                is_attached = bool(self._lists) and lines[index - 1][1] == "+"
                parts.append(self._text(lines[index:end], style, is_attached=is_attached))
                style = style if line.startswith(".") and not _ITEM.fullmatch(line) else ""
            index = end
        return "".join(parts) + self._close_lists()

    def _runs_on(self, first: str, line: str) -> bool:
        if _HEADING.fullmatch(first) or re.match(r"\.[^\s.]", first):
            return False
        breaks = (_VERBATIM, _TABLE, _MACRO, _UNPRINTED, _ITEM, _TERM)
        return bool(line) and not any(pattern.fullmatch(line) for pattern in breaks)

    def _text(self, lines: Numbered, style: str, *, is_attached: bool) -> str:
        text, place = " ".join(line for _, line in lines), (lines[0][0], lines[-1][0])
        if "[comment]" in style:
            return ""
        if match := _ITEM.fullmatch(text):
            return self._item(match[1], style) + tagged("p", _inline(match[2]), *place)
        closed = "" if is_attached else self._close_lists()
        if match := _HEADING.fullmatch(text):
            return closed + tagged(f"h{len(match[1])}", _inline(match[2]), *place)
        if match := _TERM.fullmatch(text):
            text = f"{match[1]}: {match[2] or ''}"
        if match := re.search(r"\[(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]", style):
            text = f"{match[1]}: {text}"
        inner = _inline(re.sub(r"^\.(?=[^\s.\d])", "", text))
        return closed + tagged(
            "p", _under_role(inner, " ".join(_BLOCK_ROLE.findall(style))), *place
        )

    def _item(self, marker: str, style: str) -> str:
        kind = "1." if marker[0].isdigit() else marker
        if kind in self._lists:
            return self._close_lists(self._lists.index(kind) + 1) + "</li><li>"
        self._lists.append(kind)
        if not kind.endswith("."):
            return "<ul><li>"
        given = re.search(r"start=(\d+)", style)
        start = marker[:-1] if kind == "1." else given[1] if given else 1
        named = (t for name, t in NUMBERING.items() if name in style)
        return f'<ol type="{next(named, "1aiAI"[kind.count(".") - 1])}" start="{start}"><li>'

    def _close_lists(self, kept: int = 0) -> str:
        closed, self._lists = self._lists[kept:], self._lists[:kept]
        return "".join("</li></ol>" if k.endswith(".") else "</li></ul>" for k in reversed(closed))


def _inline(text: str) -> str:
    text = escape(text, quote=False)
    text = _ROLE.sub(lambda match: _under_role(match[0], match[1]), text)
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    return _UNREAD_MACRO.sub(lambda match: in_doubt(match[0], match[1] or "pass"), text)


def _under_role(inner: str, roles: str) -> str:
    """Doubt text under a role that Asciidoctor does not define, since a style sheet does."""
    unknown = set(re.findall(r"[\w-]+", roles)) - _HARMLESS_ROLES
    return in_doubt(inner, min(unknown)) if unknown else inner


def _fenced(fence: str, style: str, lines: Numbered) -> str:
    if not lines or "[comment]" in style:
        return ""
    if not _TABLE.fullmatch(fence):
        code = escape("\n".join(line for _, line in lines))
        return tagged("pre", code, lines[0][0], lines[-1][0])
    if fence[0] == "|" and "format=csv" not in style.replace('"', ""):
        return f"<table>{''.join(map(row_of, _rows(lines, style)))}</table>"
    delimiter = ":" if fence[0] == ":" else ","
    rows = (
        row_of(tagged("td", _inline(c), n) for c in next(csv.reader([line], delimiter=delimiter)))
        for n, line in lines
        if line
    )
    return f"<table>{''.join(rows)}</table>"


@dataclass(slots=True)
class _TypedCell:
    first: int
    last: int
    columns: int
    rows: int
    text: str = ""


def _cells(lines: Numbered) -> list[_TypedCell]:
    cells: list[_TypedCell] = []
    latest: list[_TypedCell] = []
    for number, line in lines:
        parts = _CELL.split(line)
        for index in range(0, len(parts), 4):
            if index:
                copies, columns, rows = (int(count or 1) for count in parts[index - 3 : index])
                latest = [_TypedCell(number, number, columns, rows) for _ in range(copies)]
            elif parts[0] and not cells:
                latest = [_TypedCell(number, number, 1, 1)]
            cells += latest if index or not cells else ()
            for cell in latest if parts[index].strip() else ():
                cell.text, cell.last = f"{cell.text} {parts[index].strip()}", number
    return cells


def _rows(lines: Numbered, style: str) -> list[list[str]]:
    """Cells fill the rows in turn, however they are spread over lines."""
    cells = _cells(lines)
    width = _declared_width(style) or sum(c.columns for c in cells if c.first == cells[0].first)
    rows: list[list[str]] = []
    taken: Counter[int] = Counter()
    for cell in cells:
        while not rows or taken[len(rows)] >= max(width, 1):
            rows.append([])
        for below in range(cell.rows):
            taken[len(rows) + below] += cell.columns
        content = _inline(cell.text.replace("\\|", "|"))
        rows[-1].append(
            tagged("td", content, cell.first, cell.last, spans(cell.columns, cell.rows))
        )
    return rows


def _declared_width(style: str) -> int:
    match = _COLUMNS.search(style)
    declared = (match[1] or match[2] or "").strip() if match else ""
    if not declared or declared.isdecimal():
        return int(declared or 0)
    repeats = (re.match(r"\s*(\d+)\*", column) for column in re.split(r"[,;]", declared))
    return sum(int(repeat[1]) if repeat else 1 for repeat in repeats)
