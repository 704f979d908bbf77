"""The numbers that Word generates, which are in no paragraph's text."""

import re
from collections import defaultdict

from factmine_ingest.numerals import spell_number
from factmine_ingest.readers.office.markup import Element
from factmine_ingest.readers.word.word_elements import VAL, W, find, value
from factmine_ingest.readers.word.word_styles import Format, Styles

BULLET = "•"


class Numbering:
    def __init__(self, part: Element | None, styles: Styles) -> None:
        self._styles = styles
        definitions = [] if part is None else part.findall(W + "abstractNum")
        self._definitions = {element.get(W + "abstractNumId"): element for element in definitions}
        lists = [] if part is None else part.findall(W + "num")
        self._lists = {element.get(W + "numId"): element for element in lists}
        self._levels: dict[str, tuple[str | None, dict[int, Element], dict[int, int]]] = {}
        # Lists that share a definition share its counters.
        self._counters: defaultdict[str | None, dict[int, int]] = defaultdict(dict)

    def advance(self, paragraph: Format) -> tuple[str, int] | None:
        """Count a paragraph, and return its marker and depth if it is in a list."""
        list_id = paragraph.get("numId", "0")
        if list_id not in self._lists:
            return None
        if list_id not in self._levels:
            self._levels[list_id] = self._resolve(list_id)
        definition, levels, restarts = self._levels[list_id]
        depth = _depth(paragraph, levels)
        level = levels.get(depth)
        if level is None:
            return None
        counters = self._counters[definition]
        for outer in range(depth):
            counters.setdefault(outer, _start(levels.get(outer)))
        following = counters[depth] + 1 if depth in counters else _start(level)
        counters[depth] = restarts.pop(depth, following)
        for inner in [inner for inner in counters if inner > depth]:
            if depth < int(value(levels.get(inner), "lvlRestart") or inner):
                del counters[inner]
        return _marker(level, levels, counters), depth

    def _resolve(self, list_id: str) -> tuple[str | None, dict[int, Element], dict[int, int]]:
        """Return a list's definition, its levels, and the numbers at which it restarts them."""
        definition = value(self._lists[list_id], "abstractNumId")
        if link := value(self._definitions.get(definition), "numStyleLink"):
            linked = self._lists.get(self._styles.format(link).get("numId"))
            definition = value(linked, "abstractNumId") or definition
        abstract = self._definitions.get(definition)
        levels = {
            _index(level): level
            for level in ([] if abstract is None else abstract.findall(W + "lvl"))
        }
        restarts = {}
        for override in self._lists[list_id].findall(W + "lvlOverride"):
            if (level := find(override, "lvl")) is not None:
                levels[_index(override)] = level
            if (start := value(override, "startOverride")) is not None:
                restarts[_index(override)] = int(start)
        return definition, levels, restarts


def _index(level: Element) -> int:
    return int(level.get(W + "ilvl", "0"))


def _start(level: Element | None) -> int:
    return 1 if level is None else int(value(level, "start") or 0)


def _depth(paragraph: Format, levels: dict[int, Element]) -> int:
    if "ilvl" in paragraph:
        return int(paragraph["ilvl"])
    style = paragraph.get("pStyle")
    return next((i for i, level in levels.items() if style and value(level, "pStyle") == style), 0)


def _marker(level: Element, levels: dict[int, Element], counters: dict[int, int]) -> str:
    if value(level, "numFmt") == "bullet":
        return BULLET
    legal = find(level, "isLgl") is not None

    def spell(placeholder: re.Match[str]) -> str:
        depth = int(placeholder[1]) - 1
        number = counters.get(depth, _start(levels.get(depth)))
        style = next(levels[depth].iter(W + "numFmt"), None) if depth in levels else None
        name = "decimal" if style is None else style.get(VAL, "decimal")
        if style is not None and (padded := re.match(r"0+1", style.get(W + "format", ""))):
            return str(number).zfill(len(padded[0]))
        return spell_number(number, "decimal" if legal and name != "decimalZero" else name)

    return re.sub(r"%([1-9])", spell, value(level, "lvlText") or "").strip()
