"""The tree that a browser builds of a page, with each style on the element that it applies to."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import html

from factmine_ingest import limits
from factmine_ingest.gaps import too_large
from factmine_ingest.readers.html.html_elements import names_in
from factmine_ingest.readers.html.html_styles import (
    AT_TIMES_SHOWN,
    UNKNOWN,
    declarations,
    is_harmless,
)

Element = html.HtmlElement

LINE, TEXT_LINE = "data-source-line", "data-source-text-line"
"""The attributes for the lines on which a start tag begins and ends."""
DEEPEST = 8 * limits.NESTING

_OPENING = re.compile(
    r"<!--.*?(?:-->|\Z)|<(textarea|xmp)\b.*?(?:</\1|\Z)|<([a-z][\w:-]*)(?=[\s/>])([^<>]*)",
    re.I | re.S,
)
_REOPENED = names_in("""a b big code em font i nobr s small strike strong tt u""")
"""Left open, these come again in each later block. Only those with equal attributes are merged."""
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-z][\w:-]*+)((?:\s[^<>]*)?)/>", re.I)
_STATE = re.compile(r"::?(?:before|after|marker|hover|focus[\w-]*|active|target|checked|visited)")
_SCRIPTS = {"msup": ("sup",), "msub": ("sub",), "msubsup": ("sub", "sup")}


def parse_page(markup: str, sheets: str = "") -> Element:
    """`sheets` is the CSS that it links to. Nothing is fetched."""
    root = _cascaded(markup := _SELF_CLOSED.sub(r"<\1\2></\1>", markup), sheets)
    left = "".join(style.text or "" for style in root.iter("style"))
    marks = "".join(_marks_of(left))
    if "@import" in left or (not sheets and root.xpath("//link[contains(@rel, 'stylesheet')]")):
        # Such an element is there for its style alone.
        marks += f"span[class] {{ {UNKNOWN}: link }}"
    return _cascaded(markup, sheets + marks) if marks else root


def parse_rendered(markup: str) -> Element:
    """Parse HTML that is well formed, and has no style sheet."""
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    root = html.document_fromstring(markup.encode() + b"<p>", parser)
    for formula in root.iter("math"):
        _set_in_line(formula)
    return root


def with_line_marks(markup: str) -> str:
    """Write line numbers into the start tags, because the HTML5 parser keeps no positions."""
    line, reached = 1, 0

    def marked(match: re.Match[str]) -> str:
        nonlocal line, reached
        if not match[2] or match[2].lower() in _REOPENED:
            return match[0]
        line, reached = line + markup.count("\n", reached, match.start()), match.start()
        end = line + match[3].count("\n")
        return f"<{match[2]} {LINE}='{line}' {TEXT_LINE}='{end}'{match[3]}"

    return _OPENING.sub(marked, markup)


def too_deep() -> Exception:
    return too_large(f"{DEEPEST} nested elements")


def _cascaded(markup: str, sheets: str) -> Element:
    import css_inline

    # The parser's time grows with the square of the depth.
    lowered = markup.lower()
    if any(lowered.count(f"<{tag}") - lowered.count(f"</{tag}") > 5000 for tag in ("div", "ul")):
        raise too_deep()
    inlined = css_inline.inline(
        markup,
        link_tags="keep",
        media_type="screen",
        keep_uninlined_css="used",
        resolve_css_variables=True,
        extra_css=sheets or None,
    )
    return parse_rendered(inlined)


def _marks_of(rules: Any) -> Iterator[str]:
    """Yield CSS rules that mark whatever a condition or a pseudo-element may change."""
    import tinycss2

    for rule in tinycss2.parse_stylesheet(rules, skip_comments=True, skip_whitespace=True):
        if rule.type == "at-rule" and rule.content and rule.lower_at_keyword != "keyframes":
            yield from _marks_of(rule.content)
        elif rule.type == "qualified-rule":
            selector = tinycss2.serialize(rule.prelude)
            style = declarations(tinycss2.serialize(rule.content))
            if re.search(r":(?:before|after|marker)", selector):
                style = {"content": style.get("content", "none")}
            bare = _STATE.sub("", selector)
            if style.get("display", "none") != "none":
                yield f"{bare} {{ {AT_TIMES_SHOWN}: none }}"
            for name, value in style.items():
                if not is_harmless(name, value) and re.fullmatch(r"[\w-]+", name):
                    yield f"{bare} {{ {UNKNOWN}: {name} }}"


def _set_in_line(formula: Element) -> None:
    """Rewrite MathML's scripts, fractions and roots as HTML."""
    for element in list(formula.iter("*")):
        parts = list(element.iterchildren("*"))
        if parts:
            element.text = (element.text or "").strip()
        for part in parts:
            part.tail = (part.tail or "").strip()
        if element.tag in _SCRIPTS and len(parts) == 1 + len(_SCRIPTS[str(element.tag)]):
            for part, tag in zip(parts[1:], _SCRIPTS[str(element.tag)], strict=True):
                element.replace(part, script := element.makeelement(tag))
                script.append(part)
        elif element.tag == "mfrac" and len(parts) == 2:
            element.text, parts[0].tail, parts[1].tail = "(", ")/(", ")"
        elif element.tag == "msqrt" and parts:
            element.text, parts[-1].tail = "√(", ")"
        else:
            continue
        element.tag = "mrow"
