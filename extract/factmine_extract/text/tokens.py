"""Cut text into words, numbers and signs."""

import re
from typing import NamedTuple

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Scripts with no spaces between words, in which each character counts as one."""
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_PART = rf"(?:[^\W_{_UNSPACED}]+|[{_UNSPACED}])"
_TOKEN = re.compile(rf"(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*|{_LETTER}+(?:['’]{_LETTER}+)*|\S")
_WORD = re.compile(_PART)
_COMPOUND = re.compile(rf"{_PART}(?:[-._]{_PART})*[+#]*")


class Token(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def is_number(self) -> bool:
        return self.text[-1].isdecimal()

    @property
    def is_word(self) -> bool:
        return self.text[0].isalpha()


def tokens(text: str) -> list[Token]:
    """Return each number, each word, and each other character except spaces."""
    return [Token(found[0], found.start(), found.end()) for found in _TOKEN.finditer(text)]


def words(text: str) -> list[str]:
    """Return the runs of letters and digits in lower case.

    They serve to find text, never to call two texts the same."""
    return _WORD.findall(text.casefold())


def placed_words(text: str) -> list[Token]:
    """Return the same runs as `words`, but as they are written, and with their places."""
    return [Token(found[0], found.start(), found.end()) for found in _WORD.finditer(text)]


def compounds(text: str) -> list[str]:
    """Return the same runs as `words`, but keep names such as PMP-01, 3.2.1 and C++ whole."""
    return _COMPOUND.findall(text.casefold())
