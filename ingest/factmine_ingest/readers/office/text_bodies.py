"""DrawingML text, as slides, charts, SmartArt and the text boxes of sheets hold it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from factmine_ingest.builder import Doubted
from factmine_ingest.characters import from_symbol_font, struck, subscript, superscript
from factmine_ingest.document import Kind
from factmine_ingest.numerals import spell_number
from factmine_ingest.readers.office.equations import equation_text
from factmine_ingest.readers.office.harmless import DRAWING, doubt_about
from factmine_ingest.readers.office.markup import (
    A,
    Element,
    attribute,
    chosen_branch,
    fraction,
    local_name,
)

_BULLETS = (A + "buNone", A + "buChar", A + "buBlip", A + "buAutoNum")
_NUMBER_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}
_NUMBER_FRAMES = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}

BodyParagraph = tuple[Kind, str, int]
"""A paragraph's kind, its text, and its depth in a list."""


def body_text(body: Element | None) -> str:
    texts = [] if body is None else [text for _, text, _ in body_paragraphs(body)]
    why = next((text.why for text in texts if isinstance(text, Doubted)), "")
    return Doubted.of("\n".join(texts), why) if why else "\n".join(texts)


def body_paragraphs(body: Element, inherited: Sequence[Element] = ()) -> Iterator[BodyParagraph]:
    """`inherited` holds the list styles that lie behind the body's own, the nearest first."""
    styles = [*body.findall(A + "lstStyle"), *inherited]
    counters: dict[int, int] = {}
    for paragraph in body.iterfind(A + "p"):
        text = _paragraph_text(paragraph)
        if not text.strip():
            continue
        level = int(attribute(paragraph, A + "pPr", "lvl") or 0)
        looks = [paragraph.find(A + "pPr"), *(s.find(f"{A}lvl{level + 1}pPr") for s in styles)]
        settings = (setting for look in looks if look is not None for setting in look)
        bullet = next((setting for setting in settings if setting.tag in _BULLETS), None)
        is_numbered = bullet is not None and bullet.tag == A + "buAutoNum"
        counters = {depth: n for depth, n in counters.items() if depth < level + is_numbered}
        if bullet is not None and is_numbered:
            counters[level] = counters.get(level, int(bullet.get("startAt", 1)) - 1) + 1
            text = f"{_number(counters[level], bullet.get('type', ''))} {text}"
        is_listed = level > 0 or (bullet is not None and bullet.tag != A + "buNone")
        if doubt := _doubt(paragraph):
            text = Doubted.of(text, doubt)
        yield Kind.ITEM if is_listed else Kind.PARAGRAPH, text, level


def _doubt(paragraph: Element) -> str:
    settings = list(paragraph.iterfind(f"{A}r/{A}rPr/*"))
    fonts = " ".join(
        {setting.get("typeface", "") for setting in settings if setting.tag == A + "latin"}
    )
    return doubt_about(set(map(local_name, [*paragraph, *settings])), DRAWING, fonts)


def _number(count: int, scheme: str) -> str:
    frame = next((frame for end, frame in _NUMBER_FRAMES.items() if scheme.endswith(end)), "{}")
    return frame.format(spell_number(count, _NUMBER_STYLES.get(scheme[:7], "decimal")))


def _paragraph_text(paragraph: Element) -> str:
    parts = []
    for (shift, is_struck), runs in groupby(paragraph, key=_look):
        text = "".join(map(_run_text, runs))
        if shift:
            text = superscript(text) if shift > 0 else subscript(text)
        parts.append(struck(text) if is_struck else text)
    return "".join(parts)


def _look(run: Element) -> tuple[float, bool]:
    shift = fraction(attribute(run, A + "rPr", "baseline") or "0")
    return shift, attribute(run, A + "rPr", "strike") not in (None, "noStrike")


def _run_text(run: Element) -> str:
    name = local_name(run)
    if name == "AlternateContent":
        return _paragraph_text(chosen_branch(run))
    if name == "m":
        return equation_text(run)
    text = "\n" if name == "br" else run.findtext(A + "t") or ""
    if name == "fld" and text.startswith(("<", "‹")):
        return ""  # A stand-in, such as ‹#›, for what each slide fills in.
    for tag in ("latin", "sym"):
        if font := attribute(run, f"{A}rPr/{A}{tag}", "typeface"):
            text = from_symbol_font(text, font, private_only=tag == "sym")
    return text
