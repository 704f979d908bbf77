"""Spell again, from where their glyphs stand, the runs that MuPDF's guesses get wrong."""

import re
import unicodedata
from collections import defaultdict
from itertools import chain, pairwise
from statistics import median

from msgspec.structs import replace

from factmine_ingest.layout.page_model import MONO, TextRun, text_of
from factmine_ingest.layout.right_to_left import RIGHT_TO_LEFT, as_drawn
from factmine_ingest.lexicon import english_words
from factmine_ingest.readers.pdf.glyphs import Glyph, GlyphFinder

_ACCENTS = dict(
    zip(
        "`ˋ´ˊˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0300\u0301\u0301\u0302\u0302\u0303\u0303\u0304\u0304"
        "\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
# The three that are on every keyboard are mostly no accents, so they need a likely letter.
_LOOSE_ACCENT = re.compile(
    r"[ˋ´ˊˆ˜¯ˉ˘˙¨˚˝ˇ¸˛\u0300-\u036f]|[`^~](?:(?<=[^\W\d_].)[aeiounı]|(?<=[aeiou].)[^\W\d_]|$)"
    r"|`[aAE](?!\w*[`'])"
)
_DOTTED = {"ı": "i", "ȷ": "j"}

# Letters become `a`, so that a plain search finds a shape of text in a whole page at once.
# A no-break space is none: some writers put one after every word.
_SHAPES = bytes(
    97 if chr(c).isalpha() or (c > 127 and c != 0xA0) else 32 if c == 32 else 46 for c in range(256)
)
_RUN_TOGETHER = b"a" * 18
"""A string of letters that is longer than nearly every word."""
_SPACED_OUT = b" a a a a"

# Gaps, in type sizes.
_WORD_GAP = 0.15
"""The gap that MuPDF takes for a space."""
_TIGHTEST_SPACE = 0.06
_KERNING = 0.035
_WIDEST_TRACKING = 0.65
_NO_WIDTH = 0.02


def respell(runs: list[TextRun], glyphs: GlyphFinder) -> None:
    """Right-to-left text is left as it is drawn, for layout to turn once its phrases are whole."""
    text = text_of(runs)
    is_ascii = text.isascii()
    if not is_ascii and RIGHT_TO_LEFT.search(text):
        turned = {round(run.base) for run in runs if RIGHT_TO_LEFT.search(run.text)}
        runs[:] = [
            piece
            for run in runs
            for piece in (_as_drawn(run, glyphs.of(run)) if round(run.base) in turned else [run])
        ]
    shape = _shape(" " + text)
    if _RUN_TOGETHER in shape:
        for run in runs:
            if not run.style & MONO and _RUN_TOGETHER in _shape(run.text):
                _part_words(run, glyphs.of(run))
    if _SPACED_OUT in shape:
        _close_up(runs, glyphs)
    if (not is_ascii or "`" in text or "^" in text or "~" in text) and (
        marked := [run for run in runs if _has_loose_accent(run)]
    ):
        _place_accents(marked, runs, glyphs)


def _shape(text: str) -> bytes:
    return text.encode("latin-1", "replace").translate(_SHAPES)


def _has_loose_accent(run: TextRun) -> bool:
    text = run.text
    if text.isascii() and (run.style & MONO or not ("`" in text or "^" in text or "~" in text)):
        return False
    return _LOOSE_ACCENT.search(text) is not None


def _spell(glyphs: list[Glyph], widest: float) -> str:
    """Join the glyphs with the file's own spaces, and one in each gap wider than `widest`."""
    drawn = [glyph for glyph in glyphs if glyph.text and not glyph.is_guessed]
    parts = [glyph.text for glyph in drawn[:1]]
    for left, right in pairwise(drawn):
        is_gap = right.x0 - left.x1 > widest and " " not in (left.text, right.text)
        parts.append(" " + right.text if is_gap else right.text)
    return "".join(parts)


def _part_words(run: TextRun, glyphs: list[Glyph]) -> None:
    """A tight line has gaps of two kinds: none in its words, and one even gap between them."""
    drawn = [glyph for glyph in glyphs if not glyph.is_guessed]
    if len(drawn) < 3 or any(glyph.text == " " for glyph in drawn[1:-1]):
        return  # This writer puts in its own spaces.
    gaps = [(right.x0 - left.x1) / run.size for left, right in pairwise(drawn)]
    usual = median(gaps)
    wide = [gap for gap in gaps if gap > usual + _TIGHTEST_SPACE]
    if len(wide) < 2:
        return
    space = median(wide)
    stray = sum(usual + _KERNING < gap < space - _KERNING for gap in gaps)
    if stray <= len(wide) / 4 and len(wide) < len(gaps) / 3:
        least = max(usual + _TIGHTEST_SPACE, min((usual + space) / 2, _WORD_GAP))
        run.text = _spell(drawn, least * run.size)


def _close_up(runs: list[TextRun], finder: GlyphFinder) -> None:
    """Join the letters of letter-spaced words, which may each be a run."""
    lines: defaultdict[int, list[TextRun]] = defaultdict(list)
    for run in runs:
        lines[round(run.base)].append(run)
    joined: set[int] = set()
    for line in lines.values():
        line.sort(key=lambda run: run.x0)
        stretches = [[line[0]]]
        for left, right in pairwise(line):
            if right.x0 - left.x1 > 2 * right.size or abs(right.size - left.size) > 0.3 * left.size:
                stretches.append([])
            stretches[-1].append(right)
        for stretch in stretches:
            if _SPACED_OUT in _shape(" " + " ".join(text_of(stretch).split())):
                run_glyphs = [finder.of(run) for run in stretch]
                first = stretch[0]
                if all(run_glyphs) and (text := _tracked(list(chain(*run_glyphs)), first.size)):
                    first.text, first.x1 = text, stretch[-1].x1
                    joined.update(map(id, stretch[1:]))
    runs[:] = [run for run in runs if id(run) not in joined]


def _tracked(glyphs: list[Glyph], size: float) -> str | None:
    inked = [glyph for glyph in glyphs if glyph.text != " "]
    gaps = [(right.x0 - left.x1) / size for left, right in pairwise(inked)]
    tracking = median(gaps)
    letters = [glyph.text for glyph in inked if glyph.text.isalpha()]
    # Ticks and grades in narrow columns stand as evenly, but spell nothing.
    if not _TIGHTEST_SPACE < tracking < _WIDEST_TRACKING or len(set(letters)) < 3:
        return None
    text = _spell(inked, (tracking + _WORD_GAP) * size)
    typed = sum(glyph.text == " " and not glyph.is_guessed for glyph in glyphs)
    if typed > len(gaps) / 2 or "".join(letters) == "".join(sorted(letters)):
        # Spaces that somebody typed may as well part a list of letters.
        words = re.findall(r"[^\W\d_]+", text.lower())
        return text if all(word in english_words() for word in words) else None
    return text if len(letters) > len(inked) / 2 else None


def _place_accents(marked: list[TextRun], runs: list[TextRun], finder: GlyphFinder) -> None:
    """TeX and older typesetters draw an accent as a glyph of its own, over or under its letter."""
    near = [run for run in runs if any(run is other or _touches(run, other) for other in marked)]
    glyphs = {id(run): finder.of(run) for run in near}
    changed: dict[int, TextRun] = {}
    for run in marked:
        for accent in glyphs[id(run)]:
            mark = _ACCENTS.get(accent.text, accent.text)
            if len(mark) != 1 or not unicodedata.combining(mark):
                continue
            if accent.x1 - accent.x0 < _NO_WIDTH * run.size:
                continue  # A combining mark proper, which follows its letter.
            if beneath := _letter_under(accent, run, near, glyphs):
                other, letter = beneath
                plain = _DOTTED.get(letter.text, letter.text)
                letter.text, accent.text = unicodedata.normalize("NFC", plain + mark), ""
                changed |= {id(run): run, id(other): other}
    for key, run in changed.items():
        run.text = _spell(glyphs[key], _WORD_GAP * run.size)
        if kept := [glyph for glyph in glyphs[key] if glyph.text and not glyph.is_guessed]:
            run.x0, run.x1 = kept[0].x0, kept[-1].x1
    runs[:] = [run for run in runs if run.text.strip()]


def _letter_under(
    accent: Glyph, run: TextRun, near: list[TextRun], glyphs: dict[int, list[Glyph]]
) -> tuple[TextRun, Glyph] | None:
    """Return the letter that an accent of `run` is drawn on, with the letter's run."""
    beneath = (
        (other, letter)
        for other in near
        if _touches(other, run)
        for letter in glyphs[id(other)]
        if letter.x0 < accent.centre < letter.x1
        and letter.text[:1].isalpha()
        and letter.text not in _ACCENTS
    )
    return next(beneath, None)


def _touches(a: TextRun, b: TextRun) -> bool:
    return abs(a.base - b.base) < 0.5 * b.size and a.x0 < b.x1 and b.x0 < a.x1


def _as_drawn(run: TextRun, glyphs: list[Glyph]) -> list[TextRun]:
    """Cut a run into stretches of touching glyphs.

    One run may hold both ends of a right-to-left line.
    """
    stretches: list[list[Glyph]] = []
    for glyph in _from_left(glyphs, run.size):
        if not stretches or glyph.x0 - stretches[-1][-1].x1 > _WORD_GAP * run.size:
            stretches.append([])
        stretches[-1].append(glyph)
    if not stretches:
        return [replace(run, text=as_drawn(run.text))]
    return [
        replace(run, x0=stretch[0].x0, x1=stretch[-1].x1, text=text)
        for stretch in stretches
        if (text := "".join(glyph.text for glyph in stretch)).strip()
    ]


def _from_left(glyphs: list[Glyph], size: float) -> list[Glyph]:
    """Sort the glyphs by position: files hold them in either order, and MuPDF turns only some."""
    drawn = [glyph for glyph in glyphs if not glyph.is_guessed]
    wide = sorted((g for g in drawn if g.x1 - g.x0 > _NO_WIDTH * size), key=lambda g: g.centre)
    for extra in drawn if wide else ():
        if extra.x1 - extra.x0 > _NO_WIDTH * size or extra.text == " ":
            continue
        # A vowel sign stands on its letter; the second letter of a ligature, at the end of it.
        if unicodedata.combining(extra.text):
            host = min(wide, key=lambda glyph: abs(glyph.centre - 0.1 * size - extra.x0))
        else:
            host = min(wide, key=lambda glyph: abs(glyph.x1 - extra.x0))
        is_turned = RIGHT_TO_LEFT.search(host.text)
        host.text = extra.text + host.text if is_turned else host.text + extra.text
    return wide
