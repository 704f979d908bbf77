"""Source code: a block to each function and class, and to each stretch of lines between."""

from itertools import pairwise
from pathlib import Path

from factmine_ingest.builder import Builder
from factmine_ingest.document import Document, Kind
from factmine_ingest.locators import Lines, Unit
from factmine_ingest.read_options import ReadOptions
from factmine_ingest.readers.decoding import count_lines, decode_file
from factmine_ingest.syntax import definitions, parse

_MOST_LINES = 120


def read(path: Path, options: ReadOptions) -> Document:
    text, is_guess = decode_file(path)
    lines, extent = text.split("\n"), count_lines(text)
    root = parse(text.encode(), path.suffix)
    defined = list(definitions(root)) if root else []
    cuts = {
        1,
        extent + 1,
        *(n for d in defined for n in (d.lines.start, d.lines.stop) if n <= extent),
    }
    builder = Builder()
    for start, stop in pairwise(sorted(cuts)):
        for first in range(start, stop, _MOST_LINES):
            filled = [
                n for n in range(first, min(first + _MOST_LINES, stop)) if lines[n - 1].strip()
            ]
            numbers = range(filled[0], filled[-1] + 1) if filled else range(0)
            pieces = [
                (lines[n - 1] + ("\n" if n < numbers[-1] else ""), Lines(n, n)) for n in numbers
            ]
            builder.add(Kind.CODE, pieces)
    return builder.finish(Unit.LINE, extent, is_encoding_guessed=is_guess)
