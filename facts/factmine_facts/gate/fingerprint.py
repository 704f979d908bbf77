"""Spell a text so that only its layout is lost."""

import re
import unicodedata

_STYLES = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛′´`‹›", "'"),
        **dict.fromkeys("“”„‟″«»", '"'),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        "…": "...",
        "™": "TM",
        "µ": "μ",
        "⩽": "≤",
        "⩾": "≥",
        "✔": "✓",
        "☑": "☒",
        "•": " ",
        "\u00ad": None,
        "\ufe0f": None,
    }
)
_LETTER = r"[^\W\d_]"
_HYPHEN = re.compile(rf"-(?<={_LETTER}{_LETTER}-)(?:-|\s?)(?={_LETTER}{_LETTER})")
_TYPED_DASH = re.compile(r" --+ ")
_QUOTE = re.compile(r"""["'](?<!\d.)""")
# A space that keeps two figures apart, or a dash or a full stop apart from the figure after it.
_NEEDED_SPACE = re.compile(r" (?=\.?\d)(?:(?<=\d )|(?<=\d[.,] )|(?<=\D- )|(?<=\D\. ))")
_BETWEEN_WORDS = re.compile(rf"(?<={_LETTER}{_LETTER}) ?- (?={_LETTER}{_LETTER})")
_CLOSING = ".;,:!"


def plain_style(text: str) -> str:
    """Return the text with one style of quote, dash and sign."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_STYLES)


def fingerprint(text: str) -> str:
    """Texts with one fingerprint differ only in spacing, in hyphens between words, in the style
    of quotes and dashes, and in closing punctuation. Every other character counts."""
    text = " ".join(plain_style(text).split()).rstrip(_CLOSING + " ")
    if "- " in text:
        text = _BETWEEN_WORDS.sub("", _TYPED_DASH.sub(" - ", text))
    if "-" in text:
        text = _HYPHEN.sub("", text)
    return _NEEDED_SPACE.sub("_", _QUOTE.sub("'", text)).replace(" ", "")
