"""Sift recognised words, and give them the baseline and type size that layout needs."""

import re
from statistics import median

from factmine_ingest.layout.page_model import TextRun
from factmine_ingest.layout.right_to_left import as_drawn
from factmine_ingest.ocr.picture import Word

_SURE = 75
_TALL = re.compile(r"[^acegmnopqrsuvwxyz.,:;\-–—_=+~]")
_DEEP = re.compile(r"[gjpqy()\[\]{}/@|]")
_WORDLIKE = re.compile(r"[^\W\d_]{3}|\d.*\d")

# The shares of the type size that letters take up.
_CAPITAL, _SMALL, _DESCENT = 0.72, 0.52, 0.21


def legibility(words: list[Word]) -> float:
    """Return the share of characters that stand in confident words."""
    total = sum(len(word.text) for word in words)
    return sum(len(word.text) for word in words if _is_sure(word)) / total if total else 0.0


def is_scrap(words: list[Word]) -> bool:
    """Return whether the words are the kind that OCR makes of a piece of a drawing."""
    is_short = sum(len(word.text) for word in words) < 3
    return is_short and not any(_stands_alone(word) or _is_sure(word) for word in words)


def as_runs(words: list[Word], letter: float, scale: float) -> list[TextRun]:
    """Leave out specks read as letters. `letter` is in pixels, `scale` in points per pixel."""
    runs = []
    for line in _lines(words, letter):
        if any(map(_is_sure, line)) or all(map(_stands_alone, line)):
            kept = _trimmed(line)
        else:
            kept = [word for word in line if word.confidence > 40 and _WORDLIKE.search(word.text)]
        if kept:
            metrics = [_metrics(word) for word in [w for w in kept if _is_sure(w)] or kept]
            base, size = (median(values) * scale for values in zip(*metrics, strict=True))
            runs += [
                TextRun(w.x0 * scale, w.x1 * scale, base, size, as_drawn(w.text)) for w in kept
            ]
    return _even_out(runs)


def _is_sure(word: Word) -> bool:
    return word.confidence >= _SURE and _WORDLIKE.search(word.text) is not None


def _stands_alone(word: Word) -> bool:
    return word.confidence > 85 and word.text.isalnum()


def _trimmed(line: list[Word]) -> list[Word]:
    """A doubtful word inside a line stays: dropping a `not` or a digit would change its sense."""

    def is_speck(word: Word) -> bool:
        return word.confidence < 40 and len(word.text) < 3 and not any(map(str.isdigit, word.text))

    line = [word for word in line if word.text != "|"]
    while line and is_speck(line[-1]):
        line.pop()
    while line and is_speck(line[0]):
        line.pop(0)
    return line


def _lines(words: list[Word], letter: float) -> list[list[Word]]:
    """Return the chains of words that stand level and close."""
    lines: list[list[Word]] = []
    ends: dict[int, list[list[Word]]] = {}
    for word in sorted(words, key=lambda word: word.x0):
        row = round((word.top + word.bottom) / 2 / letter)
        near = [line for key in (row, row - 1, row + 1) for line in ends.get(key, ())]
        line = next((line for line in near if _follows(line, word)), None)
        if line is None:
            line = []
            lines.append(line)
            ends.setdefault(row, []).append(line)
        line.append(word)
    return lines


def _follows(line: list[Word], word: Word) -> bool:
    model = max(line[-3:], key=lambda other: len(other.text))
    height = max(model.bottom - model.top, word.bottom - word.top)
    offset = abs(model.top + model.bottom - word.top - word.bottom) / 2
    return offset < 0.5 * height and -height < word.x0 - line[-1].x1 < 1.5 * height


def _metrics(word: Word) -> tuple[float, float]:
    descent = _DESCENT if _DEEP.search(word.text) else 0
    ascent = _CAPITAL if _TALL.search(word.text) else _SMALL
    size = max((word.bottom - word.top) / (ascent + descent), 8)
    return word.bottom - descent * size, size


def _even_out(runs: list[TextRun]) -> list[TextRun]:
    """Measured sizes scatter, and layout would take each step for a change of type."""
    if runs:
        body = median(run.size for run in runs)
        for run in runs:
            if 0.8 < run.size / body < 1.22:
                run.size = body
    return runs
