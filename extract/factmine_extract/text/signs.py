"""One spelling for the signs that have several, with every character in its place."""

import unicodedata
from functools import cache

_WIDE_AND_SMALL = (*range(0xFF01, 0xFF5F), *range(0xFE50, 0xFE6C))
_LOOK_ALIKES = {"º": "°", "˚": "°", "〜": "~", "∼": "~", "⁓": "~", "˗": "-", "\u3000": " "}
_KEPT_DASHES = "–—"


def plain_signs(text: str) -> str:
    return text if text.isascii() else text.translate(_plain())


@cache
def _plain() -> dict[int, str]:
    narrow = {code: unicodedata.normalize("NFKC", chr(code)) for code in _WIDE_AND_SMALL}
    dashes = (c for c in map(chr, range(0x2000, 0x3100)) if unicodedata.category(c) == "Pd")
    return (
        {code: sign for code, sign in narrow.items() if len(sign) == 1}
        | {ord(dash): "-" for dash in dashes if dash not in _KEPT_DASHES}
        | {ord(sign): plain for sign, plain in _LOOK_ALIKES.items()}
    )
