"""Bytes to text."""

import re
from pathlib import Path

from factmine_ingest import limits
from factmine_ingest.gaps import too_large

# Given every code page to choose from, a detector reads a short "5 µm" as Thai.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_NO_TEXT = re.compile("[\0\ufffd]")


def read_text(path: Path, *, any_size: bool = False) -> str:
    """Every line ends in a bare line feed."""
    if path.stat().st_size > limits.TEXT_BYTES and not any_size:
        raise too_large(f"{limits.TEXT_BYTES // limits.MEGABYTE} MB for a text file")
    import chardet

    content = path.read_bytes()
    guess = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
    text = content.decode(guess["encoding"] or "utf-8", errors="replace")
    is_binary = guess["encoding"] is None and len(_NO_TEXT.findall(text)) > 2 + len(text) / 100
    if is_binary or text.startswith(("%PDF-", "{\\rtf")):
        raise ValueError("it is not plain text")
    return re.sub(r"\r\n?", "\n", text)


def count_lines(text: str) -> int:
    # Not `splitlines`, which also splits at form feeds.
    return text.count("\n") + (not text.endswith("\n"))
