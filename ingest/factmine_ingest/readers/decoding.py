"""Bytes to text."""

import re
from pathlib import Path
from typing import NamedTuple

from factmine_ingest import limits
from factmine_ingest.gaps import DamagedError, too_large

_ONE_FOR_EACH_SCRIPT = [
    *("utf-16", "utf-32", "cp1252", "cp1251", "cp1253", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030"),
]
_OTHER_LATIN = ["cp1250", "cp1254", "cp1257"]
_ACCENTED_WORDS = re.compile(rb"[A-Za-z][\x80-\xff]{1,3}[a-z]")
_FEWEST_ACCENTED = 3
"""With fewer accented words to go by, "m³/h" would be taken for Polish."""


class Decoded(NamedTuple):
    text: str
    """Every line ends in a bare line feed."""
    is_guess: bool
    """Whether the code page was guessed, since the file is not Unicode and does not name one."""


def decode_file(path: Path, *, any_size: bool = False, is_markup: bool = False) -> Decoded:
    check_text_size(0 if any_size else path.stat().st_size)
    text, _ = decoded = decode(path.read_bytes(), is_markup=is_markup)
    if text.count("\0") > 2 + len(text) / 1000 or text.startswith(("%PDF-", "{\\rtf")):
        raise DamagedError("it is not plain text, or is UTF-16 with no byte order mark")
    return decoded


def decode(content: bytes, *, is_markup: bool = False) -> Decoded:
    """`is_markup` says that the file may declare its encoding, as HTML does."""
    try:
        text, is_guess = content.decode(), False
    except UnicodeDecodeError:
        import chardet

        has_words = len(set(_ACCENTED_WORDS.findall(content))) >= _FEWEST_ACCENTED
        encodings = _ONE_FOR_EACH_SCRIPT + _OTHER_LATIN if has_words else _ONE_FOR_EACH_SCRIPT
        detected = chardet.detect(content, max_bytes=len(content), include_encodings=encodings)
        encoding = detected["encoding"] or "cp1252"
        text, is_guess = content.decode(encoding, "replace"), "utf" not in encoding.lower()
    # An editor that saves a page as UTF-8 leaves the old declaration in it.
    if is_markup and (is_guess or content.isascii()) and (declared := _as_declared(content)):
        text, is_guess = declared, False
    return Decoded(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), is_guess)


def check_text_size(size: int) -> None:
    if size > limits.TEXT_BYTES:
        raise too_large(f"{limits.TEXT_BYTES // limits.MEGABYTE} MB for a text file")


def _as_declared(content: bytes) -> str | None:
    from w3lib.encoding import html_body_declared_encoding

    encoding = html_body_declared_encoding(content)
    try:
        return content.decode(encoding) if encoding and "utf" not in encoding else None
    except (UnicodeError, LookupError):
        return None


def read_text(path: Path, *, any_size: bool = False) -> str:
    return decode_file(path, any_size=any_size).text


def count_lines(text: str) -> int:
    # Not `splitlines`, which also splits at form feeds.
    return text.count("\n") + (not text.endswith("\n"))
