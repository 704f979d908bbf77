"""Read a picture into a layer, or say why it cannot be read."""

from collections.abc import Sequence

from msgspec.structs import replace

from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.layout.model import Layer, Rule
from factmine_ingest.locators import Box
from factmine_ingest.ocr import languages, rapid, tesseract
from factmine_ingest.ocr.cleaning import Cleaned, clean, survey
from factmine_ingest.ocr.picture import Picture, Pixels, Word
from factmine_ingest.ocr.words import as_runs, legibility

_LEAST_LETTERS = 3
_LEAST_INSET_LETTERS = 15
_PAGE_OF_LETTERS = 60
"""With this many, a picture that yields no words is illegible and not merely blank."""
_LETTER_POINTS = 5.8
_LEGIBLE = 0.35
_ILLEGIBLE = Gap(
    "is too unclear for OCR", "scan it again at 300 dpi, or install and name its language (--lang)"
)


class OcrReader:
    """Reads the pictures of one document, expecting each in the language of the last."""

    def __init__(self, language: str | None) -> None:
        self._installed = tesseract.installed_languages()
        self._chosen = language
        self._expected = language or languages.first_language(self._installed)

    def read(
        self, picture: Picture, *, skip: Sequence[Box] = (), inset: bool = False
    ) -> tuple[Layer | None, Gap | None]:
        """`skip` holds the page's digital text. An `inset` may be a photograph, so is no gap."""
        _blank_out(picture, skip)
        found = survey(picture.pixels)
        if found.letters < (_LEAST_INSET_LETTERS if inset else _LEAST_LETTERS):
            return None, None
        cleaned = clean(picture, found)
        words = self._recognise(cleaned.picture.pixels)
        if legibility(words) < _LEGIBLE:
            flipped = clean(picture, replace(found, angle=found.angle + 180))
            other = self._recognise(flipped.picture.pixels)
            if legibility(other) > legibility(words):
                cleaned, words = flipped, other
        if legibility(words) < _LEGIBLE and not inset:
            words = max(words, self._in_another_script(cleaned.picture.pixels), key=legibility)
        if legibility(words) >= _LEGIBLE:
            return _layer(cleaned, words, inset=inset), None
        return None, None if inset or found.letters < _PAGE_OF_LETTERS else _ILLEGIBLE

    def _recognise(self, pixels: Pixels) -> list[Word]:
        if not self._installed:
            return rapid.read_words(pixels)
        if missing := set(self._expected.split("+")) - set(self._installed):
            cause = f"needs Tesseract's {', '.join(sorted(missing))} language data"
            remedy = f"install it, or choose --lang among {', '.join(self._installed)}"
            raise UnreadableError(Gap(cause, remedy))
        words = tesseract.read_words(pixels, self._expected)
        likely = self._chosen or languages.language_of(words, self._installed)
        if likely in (None, self._expected):
            return words
        self._expected = likely or self._expected
        return tesseract.read_words(pixels, self._expected)

    def _in_another_script(self, pixels: Pixels) -> list[Word]:
        if self._chosen or not self._installed:
            return []
        names = languages.languages_for(tesseract.detect_script(pixels), self._installed)
        return tesseract.read_words(pixels, names) if names else []


def _blank_out(picture: Picture, boxes: Sequence[Box]) -> None:
    """Digital text is already read, and exactly."""
    scale, _, _, _, left, top = picture.to_page
    for x0, y0, x1, y1 in boxes:
        rows = slice(*(max(round((y - top) / scale), 0) for y in (y0, y1 + 1)))
        columns = slice(*(max(round((x - left) / scale), 0) for x in (x0, x1 + 1)))
        if (area := picture.pixels[rows, columns]).size:
            area[:] = area.max()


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
