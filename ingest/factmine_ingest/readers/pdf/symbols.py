"""Decode symbol fonts, which often map their glyphs to private codes or to unrelated letters."""

import re
from contextlib import suppress
from functools import lru_cache

import pymupdf

from factmine_ingest.characters import from_symbol_font
from factmine_ingest.readers.pdf.opening import MUPDF_ERRORS

_SYMBOL = re.compile(r"Symbol(?:MT|PS|Std)?(?:[-,].*)?|StandardSym.*", re.IGNORECASE)
_NUMBERED = re.compile(r"CIDFont\+F\d")
_DINGBATS = re.compile(r"wingding|webding|dingbat", re.IGNORECASE)
_NOT_IN_SYMBOL = re.compile(r"[A-Za-z£¥³´¹º»Öå]")
"""The font has no such glyphs, so these are its own codes: `W` is Ω, `m` is μ and `£` is ≤."""
# The ticks and boxes of the two other fonts that forms use, by their codes.
_ZAPF = dict(zip("345678opqr", "✓✔✗✗✗✘☐☐☐☐", strict=True))
_WINGDINGS_2 = dict(zip("OPQRST£*", "✗✓☒☑☒☒☐☐", strict=True))


@lru_cache(maxsize=1024)
def is_symbolic(font: str) -> bool:
    return bool("symbol" in font.lower() or _SYMBOL.fullmatch(font) or _DINGBATS.search(font))


def decode_symbols(text: str, font: str) -> str:
    if not is_symbolic(font):
        return text
    if _DINGBATS.search(font):
        return "".join(_dingbat(character, font.lower()) for character in text)
    if _SYMBOL.fullmatch(font):
        text = _NOT_IN_SYMBOL.sub(lambda code: from_symbol_font(code[0], "symbol"), text)
    return from_symbol_font(text, "symbol", private_only=True)


def _dingbat(character: str, font: str) -> str:
    if "\uf000" <= character <= "\uf0ff":
        character = chr(ord(character) - 0xF000)
    if "dingbat" in font:
        character = _ZAPF.get(character, character)
    elif "wingdings2" in font.replace(" ", "").replace("-", ""):
        character = _WINGDINGS_2.get(character, character)
    else:
        character = from_symbol_font(character, font)
    return character if character == " " or "\u2000" <= character < "\u2c00" else "•"


class FontNames:
    """Printing to PDF on Windows numbers the fonts, and only their own files keep their names."""

    def __init__(self) -> None:
        self._by_xref: dict[int, str] = {}

    def on(self, page: pymupdf.Page) -> dict[str, str]:
        numbered = {
            xref: name for xref, _, _, name, *_ in page.get_fonts() if _NUMBERED.match(name)
        }
        for xref in numbered.keys() - self._by_xref.keys():
            self._by_xref[xref] = numbered[xref]
            with suppress(*MUPDF_ERRORS):
                if content := page.parent.extract_font(xref)[3]:
                    name = pymupdf.Font(fontbuffer=content).name
                    self._by_xref[xref] = name.removesuffix("Regular").replace(" ", "")
        return {name: self._by_xref[xref] for xref, name in numbered.items()}
