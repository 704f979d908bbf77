"""Formatting, with what styles inherit from one another resolved."""

from factmine_ingest import limits
from factmine_ingest.readers.office.markup import Element, local_name
from factmine_ingest.readers.word.word_elements import VAL, W, find, value

Format = dict[str, str]
"""Property names, such as `vanish` or `numId`, and their values."""


def direct_format(properties: Element | None) -> Format:
    """Return the settings in a `pPr` or `rPr`, without the former ones of a tracked change."""
    settings: Format = {}
    for child in () if properties is None else properties:
        name = local_name(child)
        if name == "numPr":
            settings |= direct_format(child)
        elif name == "rFonts":
            settings["font"] = child.get(W + "ascii") or child.get(W + "hAnsi") or ""
        elif name == "shd":
            settings[name] = child.get(W + "fill", "auto")
        elif name != "rPr":
            settings[name] = child.get(VAL, "1")
    return settings


class Styles:
    def __init__(self, part: Element | None) -> None:
        styles = [] if part is None else part.findall(W + "style")
        self._by_id = {style.get(W + "styleId"): style for style in styles}
        self._resolved: dict[str | None, Format] = {None: {}}

    def format(self, style_id: str | None) -> Format:
        """Return a style's paragraph and run settings, and its `name` in lower case."""
        if style_id not in self._resolved:
            chain: list[Element] = []
            style = self._by_id.get(style_id)
            while style is not None and len(chain) < limits.NESTING:
                chain.append(style)
                style = self._by_id.get(value(style, "basedOn"))
            resolved: Format = {}
            for style in reversed(chain):
                resolved |= direct_format(find(style, "pPr")) | direct_format(find(style, "rPr"))
                resolved["name"] = (value(style, "name") or "").lower()
            self._resolved[style_id] = resolved
        return self._resolved[style_id]
