"""Read a picture into a layer, or say why it cannot be read."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy
from msgspec import Struct
from msgspec.structs import replace

from factmine_ingest.document import IN_A_DRAWING
from factmine_ingest.gaps import PUT_OFF, WORDLESS, Gap, UnreadableError
from factmine_ingest.layout.page_model import Layer, Rule, TextRun, transform
from factmine_ingest.locators import Box
from factmine_ingest.ocr import language_choice, rapid, tesseract
from factmine_ingest.ocr.cleaning import Cleaned, Survey, clean, clean_figure, survey
from factmine_ingest.ocr.glance import reach_needed
from factmine_ingest.ocr.other_scripts import (
    holds_rapids_script,
    is_rapids_script,
    rapids_lines,
    with_rapids_phrases,
)
from factmine_ingest.ocr.picture import Picture, Word
from factmine_ingest.ocr.squaring import locate, squared
from factmine_ingest.ocr.strips import Strip, cut_strips
from factmine_ingest.ocr.tesseract import Segmentation
from factmine_ingest.ocr.unread import count_letters, unread_lines
from factmine_ingest.ocr.words import as_runs, is_scrap, legibility
from factmine_ingest.read_options import Reach

_LEAST_LETTERS = 3
_LEAST_INSET_LETTERS = 15
_PAGE_OF_LETTERS = 60
"""With this many letters, a picture that yields no words is illegible and not merely blank."""
_FEW_WORDS = 12
"""Fewer unread letters than this are a smudge."""
_UNREAD_SHARE = 0.2
"""A smaller share of a page's letters is a signature, a stamp or a note, and counts as left out."""
_LETTER_POINTS = 5.8
_USUAL_LETTER = 0.01
"""The usual height of a letter, as a share of the page's length."""
_SAMPLE_STRIPS = 4
_LEGIBLE = 0.35
_CLEAR = 0.7
"""Another alphabet, read as Latin, can be legible but is never this clear."""
_ILLEGIBLE = Gap(
    "is too unclear for OCR", "scan it again at 300 dpi, or install and name its language (--lang)"
)
_UNREAD = Gap(
    "holds handwriting or print that OCR could not read",
    "read it yourself; for print, scan it again or name its language (--lang)",
)


class OcrOutcome(Struct, frozen=True):
    layer: Layer | None = None
    gap: Gap | None = None
    left_out: dict[str, int] = {}


class _OcrPass(Struct, frozen=True):
    cleaned: Cleaned
    words: list[Word]
    unread: int
    """The rough number of letters that were not read."""

    @property
    def legibility(self) -> float:
        return legibility(self.words)


class OcrReader:
    """Reads the pictures of one document, expecting each in the language of the last."""

    def __init__(self, language: str | None, reach: Reach = Reach.ALL) -> None:
        self._chosen, self._reach = language, reach

    @cached_property
    def _installed(self) -> tuple[str, ...]:
        return tesseract.installed_languages()

    @cached_property
    def _expected(self) -> str:
        return self._chosen or language_choice.first_language(self._installed)

    def read(
        self, picture: Picture, *, skip: Sequence[Box] = (), inset: bool = False
    ) -> OcrOutcome:
        """Read all but the `skip` boxes, which hold the page's digital text.

        An `inset` may be a photograph, so failing to read it is no gap.
        """
        _blank_out(picture, skip)
        measures = survey(picture.pixels)
        if inset and measures.letters < _LEAST_INSET_LETTERS:
            return OcrOutcome(left_out={WORDLESS: 1})
        needed = reach_needed(measures, picture.pixels.size) if inset else Reach.NONE
        if needed > self._reach:
            return OcrOutcome(left_out={PUT_OFF[needed]: 1})
        outcome = self._read_surveyed(picture, measures, inset=inset)
        if outcome.layer and needed is Reach.ALL:
            outcome.layer.doubt = IN_A_DRAWING
        return outcome

    def _read_surveyed(self, picture: Picture, measures: Survey, *, inset: bool) -> OcrOutcome:
        if measures.letters < _LEAST_LETTERS:
            return OcrOutcome(gap=_UNREAD if _is_handwritten(picture, measures) else None)
        picture, measures, back = squared(picture, measures) or (picture, measures, None)
        best = (
            self._read_figure(picture, measures)
            if inset
            else self._either_way_up(picture, measures)
        )
        if best.legibility < _CLEAR and not inset:
            other = self._in_another_script(best)
            if isinstance(other, Gap):
                return OcrOutcome(gap=other)
            best = other
        if best.legibility < _LEGIBLE:
            return _illegible_outcome(best.unread, picture, measures, inset=inset)
        layer = _layer(best.cleaned, best.words, inset=inset)
        if layer and back is not None:
            layer.locate = partial(locate, back, layer.to_page)
        read = sum(len(word.text) for word in best.words)
        if not inset and best.unread >= max(_PAGE_OF_LETTERS, _UNREAD_SHARE * read):
            return OcrOutcome(layer, _UNREAD)
        is_partial = layer is not None and best.unread >= _FEW_WORDS
        return OcrOutcome(layer, None, {"handwriting or unclear print": 1} if is_partial else {})

    def read_lettering(self, picture: Picture, lines: Sequence[Box]) -> list[TextRun]:
        """Read only these level lines, and return their words in the page's own frame."""
        pixels = numpy.full_like(picture.pixels, 255)
        for window in _windows(picture, lines):
            if (area := picture.pixels[window]).size:
                is_dark = numpy.median(area[[0, -1]]) < area.mean()
                pixels[window] = 255 - area if is_dark else area
        measures = survey(pixels)
        measures = replace(
            measures, angle=0, height=measures.height or _LETTER_POINTS / picture.to_page[0]
        )
        attempt = self._attempt(replace(picture, pixels=pixels), measures)
        layer = _layer(attempt.cleaned, attempt.words, inset=True)
        if layer is None or attempt.legibility < _LEGIBLE:
            return []
        runs = []
        for run in layer.runs:
            x0, _, x1, base = transform((run.x0, run.top, run.x1, run.base), layer.to_page)
            runs.append(TextRun(x0, x1, base, run.size * layer.to_page[0], run.text, by_ocr=True))
        return runs

    def _read_figure(self, picture: Picture, measures: Survey) -> _OcrPass:
        """Read strip by strip. If that fails and yet shows some words, read it as a scan."""
        if not self._installed:
            return self._either_way_up(picture, measures)
        best, strips = self._attempt_in_strips(picture, measures)
        if best.legibility < _LEGIBLE and self._legibility_upside_down(strips) > best.legibility:
            measures = replace(measures, angle=measures.angle + 180)
            best, _ = self._attempt_in_strips(picture, measures)
        return (
            self._attempt(picture, measures, is_figure=True)
            if 0 < best.legibility < _LEGIBLE
            else best
        )

    def _attempt_in_strips(
        self, picture: Picture, measures: Survey
    ) -> tuple[_OcrPass, list[Strip]]:
        cleaned = clean_figure(picture, measures)
        strips = cut_strips(cleaned.picture.pixels, cleaned.letter)
        return _completed(
            cleaned, self._recognise(strips, Segmentation.BLOCK), is_figure=True
        ), strips

    def _legibility_upside_down(self, strips: list[Strip]) -> float:
        longest = sorted(strips, key=lambda strip: -strip.pixels.shape[1])[:_SAMPLE_STRIPS]
        turned = [Strip(strip.pixels[::-1, ::-1]) for strip in longest]
        return legibility(_read_strips(turned, self._expected, Segmentation.BLOCK))

    def _either_way_up(self, picture: Picture, measures: Survey) -> _OcrPass:
        first = self._attempt(picture, measures)
        if first.legibility >= _LEGIBLE:
            return first
        flipped = self._attempt(picture, replace(measures, angle=measures.angle + 180))
        return flipped if flipped.legibility > max(first.legibility, _LEGIBLE) else first

    def _attempt(self, picture: Picture, measures: Survey, *, is_figure: bool = False) -> _OcrPass:
        cleaned = clean(picture, measures)
        pixels = cleaned.picture.pixels
        if not self._installed:
            return _counted(cleaned, rapid.read_words(pixels))
        words = self._recognise([Strip(pixels)], Segmentation.SPARSE)
        return _completed(cleaned, words, is_figure=is_figure)

    def _recognise(self, strips: list[Strip], mode: Segmentation) -> list[Word]:
        if missing := set(self._expected.split("+")) - set(self._installed):
            cause = f"needs Tesseract's {', '.join(sorted(missing))} language data"
            remedy = f"install it, or choose --lang among {', '.join(self._installed)}"
            raise UnreadableError(Gap(cause, remedy))
        words = _read_strips(strips, self._expected, mode)
        likely = self._chosen or language_choice.language_of(words, self._installed)
        if likely in (None, self._expected):
            return words
        self._expected = likely or self._expected
        return _read_strips(strips, self._expected, mode)

    def _in_another_script(self, first: _OcrPass) -> _OcrPass | Gap:
        # Tesseract takes poor Latin print for any script, so a language's words outweigh it.
        if (
            self._chosen
            or not self._installed
            or language_choice.language_of(first.words, self._installed)
        ):
            return first
        pixels = first.cleaned.picture.pixels
        script = tesseract.detect_script(pixels)
        names = language_choice.languages_for(script)
        if installed := [name for name in names if name in self._installed]:
            (words,) = tesseract.read_words([pixels], "+".join(installed), Segmentation.SPARSE)
            other = _counted(first.cleaned, words)
            return max(first, other, key=lambda attempt: attempt.legibility)
        if not names or any(is_rapids_script(word.text) for word in first.words):
            return first
        remedy = f"install Tesseract's data for its language, such as {names[0]}"
        return Gap(f"seems to be in {script} script, which OCR cannot read here", remedy)


def _read_strips(strips: list[Strip], language: str, mode: Segmentation) -> list[Word]:
    strip_words = tesseract.read_words([strip.pixels for strip in strips], language, mode)
    return [
        strip.placed(word)
        for strip, words in zip(strips, strip_words, strict=True)
        if len(strips) == 1 or not is_scrap(words)
        for word in words
    ]


def _completed(cleaned: Cleaned, words: list[Word], *, is_figure: bool) -> _OcrPass:
    """Add the lines that Tesseract left unread, if the other engine knows their script."""
    pixels = cleaned.picture.pixels
    unread = unread_lines(pixels, words, cleaned.letter)
    if count_letters(unread) >= _FEW_WORDS and holds_rapids_script(pixels, unread):
        # Its search for lines takes a gigabyte, and a figure's lines are known.
        phrases = rapids_lines(pixels, unread) if is_figure else rapid.read_words(pixels)
        return _counted(cleaned, with_rapids_phrases(phrases, words))
    return _OcrPass(cleaned, words, count_letters(unread))


def _blank_out(picture: Picture, boxes: Sequence[Box]) -> None:
    for window in _windows(picture, boxes):
        if (area := picture.pixels[window]).size:
            area[:] = area.max()


def _illegible_outcome(
    unread: int, picture: Picture, measures: Survey, *, inset: bool
) -> OcrOutcome:
    """Report a picture with no legible words. `unread` counts the letters that OCR left."""
    if inset:
        return OcrOutcome(left_out={WORDLESS: 1} if unread < _PAGE_OF_LETTERS else {})
    if measures.letters >= _PAGE_OF_LETTERS:
        return OcrOutcome(gap=_ILLEGIBLE)
    is_written = unread >= _FEW_WORDS or _is_handwritten(picture, measures)
    return OcrOutcome(gap=_UNREAD if is_written else None)


def _is_handwritten(picture: Picture, measures: Survey) -> bool:
    """Joined writing has no letters to measure, so it is sought at a usual size."""
    height = max(_USUAL_LETTER * max(picture.pixels.shape), 4)
    return (
        _counted(clean(picture, replace(measures, height=height, angle=0)), []).unread >= _FEW_WORDS
    )


def _counted(cleaned: Cleaned, words: list[Word]) -> _OcrPass:
    unread = unread_lines(cleaned.picture.pixels, words, cleaned.letter)
    return _OcrPass(cleaned, words, count_letters(unread))


def _windows(picture: Picture, boxes: Sequence[Box]) -> Iterator[tuple[slice, slice]]:
    """Yield the pixel rows and columns of each box of the page."""
    scale, _, _, _, left, top = picture.to_page
    for x0, y0, x1, y1 in boxes:
        rows = slice(*(max(round((y - top) / scale), 0) for y in (y0, y1 + 1)))
        columns = slice(*(max(round((x - left) / scale), 0) for x in (x0, x1 + 1)))
        yield rows, columns


def _layer(cleaned: Cleaned, words: list[Word], *, inset: bool) -> Layer | None:
    """Layout's tolerances suit ten-point type, and scans often misstate their size."""
    picture = cleaned.picture
    a, b, c, d, e, f = picture.to_page
    scale = _LETTER_POINTS / cleaned.letter
    runs = as_runs(words, cleaned.letter, scale)
    if not runs:
        return None
    across, down = (
        [Rule(rule.at * scale, rule.start * scale, rule.end * scale) for rule in rules]
        for rules in (cleaned.across, cleaned.down)
    )
    height = None if inset else picture.pixels.shape[0] * scale
    to_page = (a / scale, b / scale, c / scale, d / scale, e, f)
    return Layer(runs, across, down, height, to_page, round(picture.angle % 360, 2))
