"""Spell each character the way a reader sees it."""

import re
import unicodedata

from factmine_ingest.languages import WORDS

SHOWN_AS = "(shown as "
"""The words between the stored value of a cell and the rounded one that it displays."""

# Unicode noncharacters, which carry markup through a reader to the builder.
STRUCK, NOTE_MARK, END = "\ufdd0", "\ufdd1", "\ufdd2"

_INVISIBLE = [
    *range(0x09),
    *range(0x0E, 0x20),
    *range(0x7F, 0xA0),
    *range(0x202A, 0x202F),
    *range(0x2066, 0x206A),
    *(0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF, 0xFFFE, 0xFFFF),
]
# Ligatures go by name, because NFKC would also turn 10⁶ into 106.
_PLAIN: dict[int, str | None] = {
    **dict.fromkeys(_INVISIBLE),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys((0x2010, 0x2011), "-"),
}

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_RAISED = dict(zip("0123456789+-−–=()n, ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ, ", strict=True))
_LOWERED = dict(zip("0123456789+-−–=() ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ ", strict=True))
# Raising these changes no meaning.
_RAISED_BY_HABIT = re.compile(r"TM|\[\w+\]|[\W_ºª⁰¹²³⁴-⁹]+")

# The Adobe Symbol encoding, from 0x20 and from 0xA1.
_SYMBOL = {
    **dict(
        enumerate(
            " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
            "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
            start=0x20,
        )
    ),
    **dict(
        enumerate(
            "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
            start=0xA1,
        )
    ),
}
_WINGDINGS = {
    **dict.fromkeys((0x6C, 0x6E, 0x75, 0x76, 0x77, 0x9F, 0xA7, 0xD8), "•"),
    **dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8), "☐"),
    **dict(enumerate("①②③④⑤⑥⑦⑧⑨⑩", start=0x81)),
    0x78: "☒",
    0xE0: "→",
    0xE8: "→",
    0xFB: "✗",
    0xFC: "✓",
    0xFD: "☒",
    0xFE: "☑",
}
_SYMBOL_AREA = 0xF000


def clean(text: str) -> str:
    """Compose accents, expand ligatures, and drop control codes and zero-width characters."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _TERMINAL_CODE.sub("", text).translate(_PLAIN))


def squash(text: str) -> str:
    """Keep only the letters and digits, in lower case."""
    return "".join(filter(str.isalnum, clean(text).casefold()))


def struck(text: str) -> str:
    """Mark word by word, so that the marks survive whatever cuts the text at its spaces."""
    return re.sub(r"\S+", rf"{STRUCK}\g<0>{END}", re.sub(f"[{STRUCK}{NOTE_MARK}{END}]", "", text))


def note_mark(label: str) -> str:
    return NOTE_MARK + label + END


def superscript(text: str) -> str:
    core = text.strip()
    if _is_raised_by_habit(core) and core not in _RAISED:
        return text
    return _rewrite(text, _shifted(core, _RAISED, "^"))


def subscript(text: str) -> str:
    return _rewrite(text, _shifted(text.strip(), _LOWERED, "_"))


def from_symbol_font(text: str, font: str, *, private_only: bool = False) -> str:
    """Decode text set in Symbol or Wingdings, whose codes are not Unicode; other text is kept."""
    name = font.lower().removesuffix("mt").removesuffix("-regular")
    table = {"symbol": _SYMBOL, "wingdings": _WINGDINGS}.get(name)
    if table is None:
        return text
    return "".join(
        table.get(ord(c) - _SYMBOL_AREA) or (c if private_only else table.get(ord(c), c))
        for c in text
    )


def _shifted(core: str, forms: dict[str, str], sign: str) -> str:
    if all(c in forms for c in core):
        return "".join(forms[c] for c in core)
    return sign + core if len(core) == 1 else f"{sign}({core})"


def _rewrite(text: str, core: str) -> str:
    """Put `core` in place of the text, keeping the spaces around it."""
    return text.replace(text.strip(), core, 1) if text.strip() else text


def _is_raised_by_habit(text: str) -> bool:
    return bool(_RAISED_BY_HABIT.fullmatch(text)) or text in WORDS.words("layout.raised_endings")
