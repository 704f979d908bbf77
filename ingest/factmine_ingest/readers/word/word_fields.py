"""What Word shows for a field that stores no result."""

import re
from collections import Counter

from factmine_ingest.characters import from_symbol_font, subscript, superscript

UNKNOWN = "\ufffd"
"""A stand-in for what only Word can work out, so that its sentence is not taken as whole."""
_SHOW_NO_WORDS = frozenset(
    {
        *("", "ADDIN", "ADVANCE", "ASK", "BIBLIOGRAPHY", "FORMCHECKBOX", "FORMDROPDOWN"),
        *("FORMTEXT", "HYPERLINK", "INDEX", "MACROBUTTON", "NEXT", "NUMPAGES", "PAGE", "PAGEREF"),
        *("PRINT", "PRIVATE", "RD", "SECTIONPAGES", "SET", "TA", "TC", "TOA", "TOC", "XE"),
    }
)
_SYMBOL = re.compile(r"(0[xX][\dA-Fa-f]{1,4}|\d{1,5})\b")
_FONT = re.compile(r'\\f\s*(?:["“]([^"”]*)|(\S+))', re.IGNORECASE)
_SHIFT = re.compile(r"\\s\s*\\(up|do)\s*\d*\s*\(([^()]*)\)", re.IGNORECASE)
_FRACTION = re.compile(r"\\f\s*\(([^(),;]*)[,;]([^()]*)\)", re.IGNORECASE)


class FieldResults:
    """The results of one document's fields, some of which keep a count."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def of(self, code: str, font: str) -> str:
        name, rest = [*code.split(maxsplit=1), "", ""][:2]
        name = name.upper()
        if name == "SYMBOL":
            return _symbol(rest, font)
        if name == "EQ":
            return _equation(rest.strip())
        if name == "SEQ" and re.fullmatch(r"\w+\s*(?:\\\*\s*(?:ARABIC|MERGEFORMAT)\s*)*", rest):
            self._counts[series := rest.split()[0]] += 1
            return str(self._counts[series])
        if name == "GOTOBUTTON":
            return rest.partition(" ")[2].strip()
        is_silent = name in _SHOW_NO_WORDS or (name == "SEQ" and r"\h" in rest)
        return "" if is_silent else UNKNOWN


def _symbol(arguments: str, font: str) -> str:
    if not (match := _SYMBOL.match(arguments)):
        return UNKNOWN
    code = int(match[1], 16 if "x" in match[1].lower() else 10)
    if named := _FONT.search(arguments):
        font = named[1] or named[2] or font
    if r"\u" in arguments.lower() and code < 0xF000:
        return chr(code)
    if (decoded := from_symbol_font(chr(code), font)) != chr(code):
        return decoded
    if "dings" in font.lower() or r"\j" in arguments.lower():
        return UNKNOWN
    return bytes([code]).decode("cp1252", "replace") if code < 256 else chr(code)


def _equation(code: str) -> str:
    """Spell raised and lowered text, and fractions. A space keeps 1 1/2 from becoming 11/2."""
    code = _SHIFT.sub(lambda m: (superscript if m[1].lower() == "up" else subscript)(m[2]), code)
    code = _FRACTION.sub(
        lambda m: (
            " " + "/".join(p if p.isalnum() else f"({p})" for p in map(str.strip, m.groups()))
        ),
        code,
    )
    return UNKNOWN if "\\" in code else code
