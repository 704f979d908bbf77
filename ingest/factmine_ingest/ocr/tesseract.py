"""Read words with Tesseract, the fast reader."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cache

from factmine_ingest.ocr.picture import Pixels, Word
from factmine_ingest.ocr.tesseract_process import Table, output_of, program, tables_of

_OPTIONS = ("--dpi", "200", "-c", "invert_threshold=0")
_NO_LANGUAGES = {"osd", "equ"}


class Segmentation(StrEnum):
    BLOCK = "6"
    SPARSE = "11"
    """Finds words anywhere, and leaves their order to our layout."""


@cache
def installed_languages() -> tuple[str, ...]:
    """Return the installed languages, or none if Tesseract is missing."""
    import pytesseract

    pytesseract.pytesseract.tesseract_cmd = program()
    try:
        return tuple(sorted(set(pytesseract.get_languages()) - _NO_LANGUAGES))
    except pytesseract.TesseractNotFoundError:
        return ()


def read_words(images: Sequence[Pixels], language: str, mode: Segmentation) -> list[list[Word]]:
    """Return the words of each image."""
    options = ("-l", language, "--psm", mode.value, *_OPTIONS)
    return [_words(table) for table in tables_of([_as_pgm(image) for image in images], options)]


def detect_script(pixels: Pixels) -> str | None:
    """Name the script, or return None with too little text to tell or no `osd` data."""
    report = output_of("stdin", "stdout", "-l", "osd", "--psm", "0", given=_as_pgm(pixels))
    match = re.search(r"^Script: (\w+)", report, re.MULTILINE)
    return match[1] if match else None


def _words(table: Table) -> list[Word]:
    words = []
    for fields in table:
        if len(fields) == 12 and fields[11].strip():
            x, y, width, height, confidence = map(float, fields[6:11])
            words.append(Word(fields[11].strip(), x, y, x + width, y + height, confidence))
    return words


def _as_pgm(pixels: Pixels) -> bytes:
    height, width = pixels.shape
    return b"P5 %d %d 255\n" % (width, height) + pixels.tobytes()
