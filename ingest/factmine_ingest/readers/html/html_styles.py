"""What elements and styles do to their text. Any that is not listed as harmless is a doubt."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from lxml.html import HtmlElement
from msgspec import Struct
from msgspec.structs import replace

from factmine_ingest.builder import Doubted
from factmine_ingest.characters import from_symbol_font, struck, subscript, superscript
from factmine_ingest.readers.html.html_elements import names_in

UNKNOWN, AT_TIMES_SHOWN = "-factmine-unknown", "-factmine-shown"

BLOCKS = names_in(
    """address article aside blockquote body caption center dd dl details div dt fieldset
    figcaption figure footer form header h1 h2 h3 h4 h5 h6 hr li main nav ol p pre ul
    section summary table tbody td tfoot th thead tr"""
)
_REWRITES = {"del": struck, "s": struck, "strike": struck, "sup": superscript, "sub": subscript}
_HARMLESS_TAGS = BLOCKS.union(
    _REWRITES,
    names_in(
        """a abbr acronym b bdi big br button cite code col colgroup data dfn em font hgroup
        html i ins kbd label legend link mark menu meta nobr picture q samp small span
        strong time tt u var wbr math mi mn mo mrow ms mspace mstyle mtext semantics"""
    ),
)
_PLAIN_PREFIXES = ("o:", "w:", "st1:", "ix:")
"""The prefixes of Word's and inline XBRL's elements, which only label their text."""

_HARMLESS_STYLE = re.compile(
    r"""(?:-[a-z]+-)?(?:
      (?:align|animation|appearance|aspect|background|border|box|break|caption|caret|clear|color
        |column|counter|cursor|direction|display|empty|fill|flex|float|font|gap|grid|height|hyphens
        |justify|layout|letter|line|list|margin|max|min|object|orphans|outline|overflow|padding|page
        |place|pointer|position|print|punctuation|quotes|resize|row|scroll|stroke|tab|table|tap
        |touch|transition|user|visibility|white|widows|width|word|z)(?:-[\w-]+)?:.*
      |text-(?:align|autospace|justify|overflow|rendering|shadow|size|transform|under|wrap).*
      |text-decoration[\w-]*:(?!.*(?:line-through|var\()).*
      |(?:text-indent|left|right):(?!-\d{3}).*
      |(?:top|bottom):(?:auto|0[a-z%]*)
      |vertical-align:(?:baseline|top|middle|bottom|inherit|initial|unset|0[a-z%]*)
      |opacity:(?:1|0?\.[1-9]).*
      |content:(?:none|normal|(["'])\W*\1)
      |mso-(?!text-raise|hide).*|--.*|[\w-]+:none
    )""",
    re.VERBOSE | re.DOTALL,
)
_TEXT_FONT = re.compile(
    r"serif|sans|mono|system|inherit|initial|arial|helvetica|times|calibri|cambria|aptos|verdana"
    r"|tahoma|segoe|georgia|courier|consolas|roboto|garamond|palatino|trebuchet|century|gothic"
    r"|mincho|simsun|yahei|[^\0-\x7f]"
)
"""A page that names a generic family to fall back on expects letters of its font."""
_SYMBOL_FONTS = ("symbol", "wingdings")
_FONT = re.compile(r"(?:^|\s)(0|[\d.]+[a-z%]+)(?:\s*/\s*\S+)?\s+(\D.*)")
_NOUGHT = re.compile(r"0*\.?0+[a-z%]*")
_SHIFTS = {"super": superscript, "sub": subscript}
_Color = tuple[float, ...] | None


class Appearance(Struct, frozen=True):
    """What an element's text inherits."""

    rewrites: tuple[Callable[[str], str], ...] = ()
    font: str = ""
    has_no_size: bool = False
    is_invisible: bool = False
    color: _Color = None
    ground: _Color = (1, 1, 1, 1)
    doubt: str = ""

    @property
    def is_unseen(self) -> bool:
        """Whether the text is hidden in a way that an inner element may undo."""
        return self.has_no_size or self.is_invisible

    def shown(self, text: str) -> str:
        doubt = self.doubt
        if (first := self.font.partition(",")[0].strip("\"' ")) in _SYMBOL_FONTS:
            text = " ".join(from_symbol_font(word, first) for word in text.split(" "))
            doubt = doubt or ("" if first == "symbol" else not_known("font", first))
        elif self.font and not _TEXT_FONT.search(self.font):
            doubt = doubt or not_known("font", first)
        if self.color and (self.color == self.ground or not self.color[-1]):
            doubt = doubt or "it has the colour of its background"
        for rewrite in reversed(self.rewrites):
            text = rewrite(text)
        return Doubted.of(text, doubt) if doubt and text.strip() else text


def look_of(element: HtmlElement, outer: Appearance) -> Appearance | None:
    """Return an element's appearance, or None if nothing in it is shown."""
    get = element.get
    if get("hidden") is not None:
        return None
    old = get("face"), get("color"), get("bgcolor")
    return _look(outer, str(element.tag), get("style", ""), old)


def is_harmless(name: str, value: str) -> bool:
    return _HARMLESS_STYLE.fullmatch(f"{name}:{value}") is not None


@lru_cache(maxsize=4096)
def declarations(style: str) -> Mapping[str, str]:
    if not style:
        return {}
    import tinycss2

    parsed = [
        declared
        for declared in tinycss2.parse_blocks_contents(style)
        if declared.type == "declaration"
    ]
    values = {}
    for declared in sorted(parsed, key=lambda declared: declared.important):
        value = tinycss2.serialize(declared.value).strip().lower()
        if declared.lower_name == "font" and (parts := _FONT.search(value)):
            values["font-size"], values["font-family"] = parts.groups()
        values[declared.lower_name] = value
    return values


@lru_cache(maxsize=4096)
def _look(
    outer: Appearance, tag: str, css: str, attributes: tuple[str | None, ...]
) -> Appearance | None:
    old = zip(("font-family", "color", "background-color"), attributes, strict=True)
    style = {name: value.lower() for name, value in old if value} | dict(declarations(css))
    doubt = outer.doubt
    if _is_gone(style):
        if AT_TIMES_SHOWN not in style:
            return None
        doubt = "it is shown only on some screens, or when it is pointed at"
    rewrites = _take_rewrites(tag, style)
    if tag in BLOCKS or tag in ("sup", "sub"):  # Moving these changes no meaning.
        style = {k: v for k, v in style.items() if k not in ("top", "bottom", "vertical-align")}
    doubt = doubt or _doubt_of(tag, style)
    return _inherited(replace(outer, rewrites=(*outer.rewrites, *rewrites), doubt=doubt), style)


def _take_rewrites(tag: str, style: dict[str, str]) -> list[Callable[[str], str]]:
    """Return how an element strikes, raises or lowers text, and remove that from `style`."""
    rewrites: list[Callable[[str], str]] = [_REWRITES[tag]] if tag in _REWRITES else []
    if (shift := _SHIFTS.get(style.get("vertical-align", ""))) and tag not in BLOCKS:
        rewrites = [*(rewrite for rewrite in rewrites if rewrite is struck), shift]
        del style["vertical-align"]
    for name in ("text-decoration", "text-decoration-line"):
        if "line-through" in style.get(name, ""):
            rewrites.insert(0, struck)
            del style[name]
    return rewrites


def _doubt_of(tag: str, style: Mapping[str, str]) -> str:
    unknown = style.get(UNKNOWN) or next((k for k, v in style.items() if not is_harmless(k, v)), "")
    if unknown == "link":
        return "its style is in a file that was not read"
    if unknown:
        return not_known("style", unknown)
    if tag not in _HARMLESS_TAGS and not tag.startswith(_PLAIN_PREFIXES):
        return not_known("markup", tag.rpartition(":")[2])
    return ""


def _is_gone(style: Mapping[str, str]) -> bool:
    is_flat = any(_NOUGHT.fullmatch(style.get(name, "")) for name in ("height", "max-height"))
    return (
        style.get("display") == "none"
        or _NOUGHT.fullmatch(style.get("opacity", "")) is not None
        or (is_flat and style.get("overflow") == "hidden")
    )


def _inherited(look: Appearance, style: Mapping[str, str]) -> Appearance:
    if (size := style.get("font-size")) and not re.search(r"[1-9][\d.]*(?:em|%)|inherit", size):
        look = replace(look, has_no_size=_NOUGHT.fullmatch(size) is not None)
    if (visibility := style.get("visibility")) in ("visible", "hidden", "collapse"):
        look = replace(look, is_invisible=visibility != "visible")
    if (font := style.get("font-family", "inherit")) != "inherit":
        look = replace(look, font=font)
    if "color" in style:
        look = replace(look, color=_color(style["color"]))
    for name in ("background", "background-color", "background-image"):
        if style.get(name, "none") not in ("none", "transparent"):
            look = replace(look, ground=_color(style[name]))
    return look


def _color(value: str) -> _Color:
    from tinycss2.color3 import parse_color

    color = parse_color(value)
    return tuple(color) if isinstance(color, tuple) else None


def not_known(kind: str, name: str) -> str:
    name = re.sub(r"[^\w -]", "", name)[:40]
    return f"it stands under {'' if kind == 'markup' else 'a '}{kind} that is not known ({name})"
