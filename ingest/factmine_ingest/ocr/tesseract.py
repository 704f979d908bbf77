"""The fast reader."""

import os
import shutil
from functools import cache

import pytesseract

from factmine_ingest import limits
from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.ocr.picture import Pixels, Word

# Its threads double the CPU and save little; the workers are what runs in parallel.
os.environ.setdefault("OMP_THREAD_LIMIT", "1")

_SECONDS = limits.OCR_PAGE_SECONDS // 4
# Sparse mode finds words anywhere and leaves their order to our layout.
_CONFIG = "--psm 11 --dpi 200 -c invert_threshold=0"


@cache
def installed_languages() -> tuple[str, ...]:
    """None at all means that Tesseract is not to be had."""
    if shutil.which("tesseract") is None:
        return ()
    return tuple(sorted(set(pytesseract.get_languages()) - {"osd", "equ"}))


def read_words(pixels: Pixels, language: str) -> list[Word]:
    try:
        table = pytesseract.image_to_data(_as_image(pixels), language, _CONFIG, timeout=_SECONDS)
    except (pytesseract.TesseractError, RuntimeError) as error:
        # An empty list would pass for a blank page.
        cause = f"could not be read by Tesseract ({error})"
        raise UnreadableError(Gap(cause, "check that `tesseract --version` runs")) from error
    words = []
    for row in table.split("\n")[1:]:
        fields = row.split("\t")
        if len(fields) == 12 and fields[11].strip():
            x, y, width, height, confidence = map(float, fields[6:11])
            words.append(Word(fields[11].strip(), x, y, x + width, y + height, confidence))
    return words


def detect_script(pixels: Pixels) -> str | None:
    try:
        found = pytesseract.image_to_osd(_as_image(pixels), output_type="dict", timeout=_SECONDS)
    except (pytesseract.TesseractError, RuntimeError):
        return None  # Too little text to tell, or no `osd` data.
    return str(found["script"])


def _as_image(pixels: Pixels) -> object:
    from PIL import Image

    image = Image.fromarray(pixels)
    image.format = "PPM"  # pytesseract would otherwise spend its time compressing a PNG.
    return image
