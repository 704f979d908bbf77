"""Read with rapidocr the scripts that it knows and Tesseract has no data for."""

import re
from collections.abc import Iterable, Iterator

from factmine_ingest.ocr import rapid
from factmine_ingest.ocr.picture import Pixels, Word
from factmine_ingest.ocr.unread import Line

_CHINESE_JAPANESE_OR_GREEK = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[\u0386-\u03ce]{3}")
_SAMPLES = 3
_SAMPLE_LENGTH = 9
"""The length of a sample, in line heights. The engine takes no less time over a shorter one."""
_SURE = 75


def is_rapids_script(text: str) -> bool:
    return _CHINESE_JAPANESE_OR_GREEK.search(text) is not None


def holds_rapids_script(pixels: Pixels, unread: list[Line]) -> bool:
    """Judge by a few sample lines, at a fiftieth of the page's cost."""
    samples = [(x, y, min(w, _SAMPLE_LENGTH * h), h) for x, y, w, h in unread[:_SAMPLES]]
    return any(
        sample.confidence >= _SURE and len(sample.text) > 2 and is_rapids_script(sample.text)
        for sample in rapids_lines(pixels, samples)
    )


def rapids_lines(pixels: Pixels, lines: list[Line]) -> Iterator[Word]:
    for x, y, width, height in lines:
        pad = height // 4
        strip = pixels[max(y - pad, 0) : y + height + pad, max(x - pad, 0) : x + width + pad]
        text, confidence = rapid.rate_line(strip)
        yield Word(text.strip(), x, y, x + width, y + height, confidence)


def with_rapids_phrases(read: Iterable[Word], words: list[Word]) -> list[Word]:
    """Latin lines stay Tesseract's, so that their numbers still get a second reading."""
    phrases = [word for word in read if is_rapids_script(word.text)]
    return phrases + [word for word in words if not any(_overlap(word, p) for p in phrases)]


def _overlap(word: Word, phrase: Word) -> bool:
    slack = 0.3 * (phrase.bottom - phrase.top)
    is_level = phrase.top - slack < (word.top + word.bottom) / 2 < phrase.bottom + slack
    return is_level and word.x0 < phrase.x1 + slack and phrase.x0 - slack < word.x1
